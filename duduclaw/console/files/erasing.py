"""Erase: a page that lists all that will go, then the erasure. Nothing here may record the file's name."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from artifacts.models import Agent, Artifact
from artifacts.store.erase import NotErased, erase, other_versions
from artifacts.store.journal import is_storable
from artifacts.system.names import showable
from artifacts.system.places import workspace_holding
from delivery.erasure.copies import Copy, Original, Search
from delivery.models import Delivery, Status
from duduclaw.api.office_group import ERASE
from duduclaw.console.pages import page, require, visible_file
from duduclaw.console.templatetags.console import chat_name
from previews.states import previews_of


@dataclass(frozen=True)
class InUse:
    links: int
    unsent: int


@dataclass
class Places:
    """Paths to show. Those of agents that are not the reader's are only counted."""

    paths: list[str] = field(default_factory=list)
    unlisted: int = 0

    def __len__(self) -> int:
        return len(self.paths) + self.unlisted


def places_of(request: HttpRequest, copies: Iterable[Copy], but: Places | None = None) -> Places:
    visible, places = set(Agent.objects.visible_to(request.user)), Places()
    # What cannot be searched now is reported by the erasure itself.
    with suppress(OSError):
        for copy in copies:
            if copy.agent not in visible:
                places.unlisted += 1
            elif (path := showable(_in_words(copy))) not in (but.paths if but else ()):
                places.paths.append(path)
    places.paths.sort()
    places.unlisted -= but.unlisted if but else 0
    return places


def _in_words(copy: Copy) -> str:
    """A workspace's name is a digest, so its chat's is shown."""
    key = None if copy.is_own else workspace_holding(copy.item.parts)
    chat = copy.agent.chats.filter(key=key).first() if key and is_storable(key) else None
    if chat:
        return f"{chat_name(chat)}: {'/'.join(copy.item.parts[2:])}"
    return str(copy.path) if copy.is_own else f"{copy.agent.pk}: {'/'.join(copy.item.parts)}"


def search_for(files: list[Artifact]) -> Search:
    return Search([Original.of(file) for file in files], files)


def erase_file(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, ERASE)
    file = visible_file(request, pk)
    failure = ""
    if request.method == "POST":
        try:
            count = len(
                erase(
                    file,
                    request.user.get_username(),
                    versions="versions" in request.POST,
                    working_copy="working_copy" in request.POST,
                )
            )
        except NotErased as error:
            failure = str(error)
        else:
            done = ngettext("%(count)d file was erased.", "%(count)d files were erased.", count)
            messages.success(request, done % {"count": count})
            return redirect("admin:artifacts_artifact_changelist")
    versions = other_versions(file)
    alone, with_versions = search_for([file]), search_for([file, *versions] if versions else [])
    copies, own_files = places_of(request, alone.copies()), places_of(request, alone.own_files())
    return page(
        request,
        "files/erase",
        title=_("Erase a file"),
        file=file,
        state=previews_of([file])[file.pk].state,
        copies=copies,
        own_files=own_files,
        in_use=in_use(file.deliveries.all()),
        versions=versions,
        version_copies=versions and places_of(request, with_versions.copies(), copies),
        version_own_files=versions and places_of(request, with_versions.own_files(), own_files),
        versions_in_use=in_use(Delivery.objects.filter(artifact__in=versions)),
        failure=failure,
    )


def in_use(deliveries: QuerySet[Delivery]) -> InUse:
    links = deliveries.filter(link_id__isnull=False, link_revoked=False, link_expires_at__gt=timezone.now())
    unsent = deliveries.filter(status__in=(Status.PENDING, Status.RETRYING, Status.HELD))
    return InUse(links.count(), unsent.count())
