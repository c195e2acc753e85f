"""What the lists of erased files and of erased chats have in common."""

from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from artifacts.models import ChatTombstone, Tombstone
from duduclaw.console.admin.base import AgentFilter, ForStaff
from duduclaw.console.templatetags.console import agent_name, when


class ErasedAdmin(ForStaff):
    list_display_links = None
    list_filter = [AgentFilter]

    @admin.display(description=_("erased at"), ordering="erased_at")
    def time(self, tombstone: Tombstone | ChatTombstone) -> str:
        return when(tombstone.erased_at)

    @admin.display(description=_("agent"))
    def owner(self, tombstone: Tombstone | ChatTombstone) -> str:
        return agent_name(tombstone.agent_id)
