from datetime import timedelta
from unittest import mock

import pytest
from django.core.cache import caches
from django.utils import timezone, translation
from django.utils.module_loading import import_string
from django_q.models import OrmQ
from django_q.signing import SignedPackage
from hypothesis import settings as hypothesis_settings
from rest_framework.test import APIClient

from artifacts.models import Agent
from tests.service import Service

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _forget_the_last_request():
    yield
    translation.deactivate()
    for cache in caches.all():
        cache.clear()


@pytest.fixture
def home(settings, tmp_path):
    settings.DUDUCLAW_HOME = tmp_path / "home"
    settings.DUDUCLAW_HOME.mkdir()
    return settings.DUDUCLAW_HOME


@pytest.fixture
def agent(db, home):
    agent = Agent.objects.create(id="sales")
    agent.make_directory()
    return agent


@pytest.fixture
def member(agent, django_user_model):
    user = django_user_model.objects.create_user("member", password="member's password")
    agent.members.add(user)
    return user


@pytest.fixture
def api(member):
    client = APIClient()
    client.force_authenticate(member)
    return client


@pytest.fixture
def drain(db):
    """Runs the queued jobs in this process, and moves the clock on to those that are timed later."""
    real_now, ahead = timezone.now, [timedelta()]

    def run(*, later=True):
        for _ in range(1000):
            job = OrmQ.objects.order_by("lock", "id").first()
            if job is None or (job.lock > timezone.now() and not later):
                return
            ahead[0] = max(ahead[0], job.lock - real_now())
            task = SignedPackage.loads(job.payload)
            job.delete()
            import_string(task["func"])(*task["args"], **task["kwargs"])
        raise AssertionError("The queue never empties.")

    with mock.patch("django.utils.timezone.now", lambda: real_now() + ahead[0]):
        yield run


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("home"), DUDUCLAW_PUBLIC_URL="http://files.example.com") as running:
        yield running
