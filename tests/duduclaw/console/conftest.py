import io

import pytest
from django.contrib.auth.models import Group
from django.test import Client
from lxml import html

from artifacts.models import Agent, Artifact, Origin
from artifacts.store.archive import Provenance, archive_upload
from duduclaw.api.office_group import create_office_group
from tests.documents import pdf_bytes


class Visitor(Client):
    def read(self, url, **query):
        """The page, parsed."""
        answer = self.get(url, query or None)
        assert answer.status_code == 200, answer
        return html.fromstring(answer.text)

    def words(self, url, **query):
        return " ".join(self.read(url, **query).text_content().split())

    def listed(self, **filters):
        """The names on the Files page."""
        page = self.read("/admin/artifacts/artifact/", **filters)
        return [link.text_content().strip() for link in page.find_class("file")]


@pytest.fixture
def reader(member):
    """A member of staff with no permission."""
    member.is_staff = True
    member.save()
    visitor = Visitor()
    visitor.force_login(member)
    return visitor


@pytest.fixture
def manager(reader, member):
    create_office_group()
    member.groups.add(Group.objects.get(name="Office"))
    return reader


@pytest.fixture
def other_agent(agent):
    other = Agent.objects.create(id="payroll")
    other.make_directory()
    return other


@pytest.fixture
def keep(agent):
    def archive(name, data=None, *, origin=Origin.DECLARED, task=None, owner=agent, **columns):
        file = archive_upload(io.BytesIO(data or pdf_bytes(name)), name, Provenance(owner, origin, task))
        Artifact.objects.filter(pk=file.pk).update(**columns)
        return file

    return archive
