"""Send…: choose a chat, confirm the recipient and the version, then see the outcome on the delivery's page."""

import uuid

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from artifacts.models import SHARED, Artifact
from artifacts.system.names import showable
from delivery.models import Arrival, Chat, Delivery, Status
from delivery.outbound.replies import send_archived
from duduclaw.api.office_group import SEND
from duduclaw.api.owners import owner_of
from duduclaw.console.chats import chats_matching
from duduclaw.console.files.rows import FileRow, fault_of, rows_for
from duduclaw.console.pages import in_words, page, require, visible_file

MAX_CHATS = 30
MAX_VERSIONS = 10


class Confirmation(forms.Form):
    """`once` is drawn when the page is, so however often that page is submitted, the file goes once."""

    once = forms.UUIDField(initial=uuid.uuid4, widget=forms.HiddenInput)
    in_thread = forms.BooleanField(required=False)

    def __init__(self, request: HttpRequest, versions: QuerySet[Artifact]) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.fields["version"] = forms.ModelChoiceField(versions)

    def clean_version(self) -> Artifact:
        version: Artifact = self.cleaned_data["version"]
        if fault := fault_of(version):
            raise forms.ValidationError(in_words(fault))
        return version


def choose_chat(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, SEND)
    file = visible_file(request, pk)
    [row] = rows_for(request.user, [file])
    typed = showable(request.GET.get("q", "").strip())
    chats = chats_matching(_reachable(request, file), typed)
    own, rest = chats.filter(key=file.chat), chats.exclude(key=file.chat)
    known = rest.filter(pk__in=_correspondents(row))
    others = list(rest.exclude(pk__in=known)[: MAX_CHATS + 1])
    return page(
        request,
        "files/choose_chat",
        title=_("Send a file"),
        row=row,
        typed=typed,
        own=own,
        known=known,
        others=others[:MAX_CHATS],
        more=len(others) > MAX_CHATS,
    )


def confirm_send(request: HttpRequest, pk: int, chat_pk: int) -> HttpResponse:
    require(request, SEND)
    file = visible_file(request, pk)
    chat = get_object_or_404(_reachable(request, file), pk=chat_pk)
    versions = Artifact.objects.versions_of(file)
    thread = _last_thread(versions, chat)
    form = Confirmation(request, versions)
    if form.is_valid():
        version, once = form.cleaned_data["version"], form.cleaned_data["once"]
        thread = thread if form.cleaned_data["in_thread"] else ""
        key = f"console {once} {version.pk} {chat.pk} {form.cleaned_data['in_thread']}"
        delivery = send_archived(version, chat, thread, request.user.get_username(), idempotency_key=key)
        return redirect("admin:delivery_delivery_change", delivery.pk)
    offered = list(versions[:MAX_VERSIONS])
    return page(
        request,
        "files/confirm_send",
        title=_("Send a file"),
        file=file,
        chat=chat,
        warning=owner_of(request.user, file.chat).warning_for(chat.key),
        thread=thread,
        form=form,
        versions=rows_for(request.user, offered if file in offered else [*offered, file]),
        outdated=offered[0] != file,
    )


def _reachable(request: HttpRequest, file: Artifact) -> QuerySet[Chat]:
    """An agent's file goes only to that agent's chats, as it would if the agent sent it."""
    chats = Chat.objects.visible_to(request.user)
    return chats if file.agent_id == SHARED else chats.filter(agent=file.agent_id)


def _correspondents(row: FileRow) -> list[int]:
    """A held file has not been in the chat, and may not be meant for it."""
    chats = [row.received_from, *(each.reply.chat for each in row.deliveries if each.status != Status.HELD)]
    return [chat.pk for chat in chats if chat]


def _last_thread(versions: QuerySet[Artifact], chat: Chat) -> str:
    """Where in `chat` this file was last seen."""
    sent = Delivery.objects.filter(artifact__in=versions, reply__chat=chat).order_by("-pk")
    received = Arrival.objects.filter(artifact__in=versions, turn__chat=chat).order_by("-pk")
    seen = [
        *sent.values_list("reply__thread", flat=True)[:1],
        *received.values_list("turn__thread", flat=True)[:1],
    ]
    return seen[0] if seen else ""
