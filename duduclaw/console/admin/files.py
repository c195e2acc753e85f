"""The routes of the Files page, and the list of what was erased."""

from django.contrib import admin
from django.urls import URLPattern
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from artifacts.models import Artifact, Tombstone
from duduclaw.console.admin.base import ForStaff
from duduclaw.console.admin.erased import ErasedAdmin
from duduclaw.console.files import bundle, erasing, listing, sending, uploading, viewing


@admin.register(Artifact)
class FileAdmin(ForStaff):
    def get_urls(self) -> list[URLPattern]:
        return [
            self.route("", listing.files_page, "changelist"),
            self.route("tasks/", listing.task_choices, "tasks"),
            self.route("chats/", listing.chat_choices, "chats"),
            self.route("zip/", bundle.selected_as_zip, "zip"),
            self.route("upload/", uploading.upload, "upload"),
            self.route("<int:pk>/change/", viewing.story, "change"),
            self.route("<int:pk>/pane/", viewing.pane, "pane"),
            self.route("<int:pk>/send/", sending.choose_chat, "send"),
            self.route("<int:pk>/send/<int:chat_pk>/", sending.confirm_send, "confirm"),
            self.route("<int:pk>/erase/", erasing.erase_file, "erase"),
        ]


@admin.register(Tombstone)
class TombstoneAdmin(ErasedAdmin):
    list_display = ["time", "erased_by", "owner", "digest"]
    search_fields = ["sha256", "erased_by"]
    search_help_text = _(
        "The names of erased files are not kept. Search by who erased one, or by its SHA-256."
    )
    ordering = ["-pk"]

    @admin.display(description="SHA-256")
    def digest(self, tombstone: Tombstone) -> str:
        return format_html("<code>{}</code>", tombstone.sha256)
