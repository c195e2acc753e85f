"""The chats that agents have talked in, which staff may name or erase, and the list of those that were erased."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import URLPattern, reverse
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from artifacts.models import ChatTombstone
from delivery.models import Chat
from duduclaw.api.office_group import RENAME_CHAT
from duduclaw.console.admin.base import AgentFilter, ForStaff
from duduclaw.console.admin.erased import ErasedAdmin
from duduclaw.console.chat_erasing import erase_chat_page
from duduclaw.console.templatetags.console import chat_name, platform_of


@admin.register(Chat)
class ChatAdmin(ForStaff):
    list_display = ["known_as", "platform", "external_id", "owner", "files"]
    list_select_related = ["channel"]
    list_filter = [AgentFilter]
    search_fields = ["name", "external_id"]
    ordering = ["-pk"]
    readonly_fields = ["platform", "external_id", "owner", "files"]
    fields = ["name", *readonly_fields]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm(RENAME_CHAT)

    def get_urls(self) -> list[URLPattern]:
        return [
            *super().get_urls(),
            self.route("<int:pk>/change/", self.rename, "change"),
            self.route("<int:pk>/history/", self.history, "history"),
            self.route("<int:pk>/erase/", erase_chat_page, "erase"),
        ]

    def rename(self, request: HttpRequest, pk: int) -> Any:
        chat = self.found(request, pk)
        context = {"title": chat_name(chat), "subtitle": None, "show_save_and_continue": False}
        return self.change_view(request, str(pk), extra_context=context)

    def history(self, request: HttpRequest, pk: int) -> Any:
        return self.history_view(request, str(self.found(request, pk).pk))

    @admin.display(description=_("name"), ordering="name")
    def known_as(self, chat: Chat) -> str:
        return chat_name(chat)

    @admin.display(description=_("platform"))
    def platform(self, chat: Chat) -> str:
        return platform_of(chat)

    @admin.display(description=_("agent"))
    def owner(self, chat: Chat) -> str:
        return chat.agent_id

    @admin.display(description=_("files"))
    def files(self, chat: Chat) -> str:
        url = reverse("admin:artifacts_artifact_changelist", query={"chat": chat.pk})
        return format_html('<a href="{}">{}</a>', url, _("Files sent and received"))


@admin.register(ChatTombstone)
class ChatTombstoneAdmin(ErasedAdmin):
    list_display = ["time", "erased_by", "owner", "state"]
    search_fields = ["erased_by"]
    search_help_text = _("The names of erased chats are not kept. Search by who erased one.")
    ordering = ["-erased_at"]

    @admin.display(description=_("status"))
    def state(self, tombstone: ChatTombstone) -> str:
        return gettext("Erased") if tombstone.files_gone else gettext("Not complete yet")
