"""Erase a chat: a page that lists all that will go, then the erasure. Nothing here may record the chat's name."""

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from artifacts.models import Artifact
from artifacts.store.erase import NotErased
from artifacts.system.places import SHARED_WORKSPACE
from delivery.erasure.chats import erase_chat
from delivery.erasure.walking import workspaces_of
from delivery.models import Chat, Delivery, profile_of
from delivery.workspaces.copies import files_of_chat
from duduclaw.api.office_group import ERASE
from duduclaw.console.files.erasing import in_use, places_of, search_for
from duduclaw.console.pages import page, require

MAX_FILES_LISTED = 50


def erase_chat_page(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, ERASE)
    chat = get_object_or_404(Chat.objects.visible_to(request.user), pk=pk)
    if request.method == "POST":
        try:
            erase_chat(chat, request.user.get_username())
        except NotErased as error:
            messages.error(request, str(error))
        else:
            messages.success(request, _("The chat was erased."))
        return redirect("admin:artifacts_chattombstone_changelist")
    files = list(Artifact.objects.filter(chat=chat.key).newest_first())
    of_its_files = Delivery.objects.filter(artifact__chat=chat.key).values("pk")
    deliveries = Delivery.objects.filter(Q(reply__in=chat.replies.all()) | Q(pk__in=of_its_files))
    return page(
        request,
        "chats/erase",
        title=_("Erase a chat"),
        chat=chat,
        file_count=len(files),
        files=files[:MAX_FILES_LISTED],
        unlisted=max(0, len(files) - MAX_FILES_LISTED),
        message_count=chat.turns.count(),
        reply_count=chat.replies.count(),
        in_use=in_use(deliveries),
        is_answering=chat.turns.unfinished().exists(),
        shares_workspace=profile_of(chat.agent).shared_workspace
        or SHARED_WORKSPACE in workspaces_of(chat.agent),
        only_sent=files_of_chat(chat.key).exclude(chat=chat.key).count(),
        own_files=places_of(request, search_for(files).own_files()),
    )
