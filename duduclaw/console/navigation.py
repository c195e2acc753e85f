"""The menu at the top of every page: the daily work for all staff, and the configuration for superusers."""

from dataclasses import dataclass

from django.http import HttpRequest
from django.urls import reverse
from django.utils.text import capfirst
from django.utils.translation import gettext
from django.utils.translation import gettext_noop as _

_WORK = {
    "admin:artifacts_artifact_changelist": _("files"),
    "admin:artifacts_task_changelist": _("tasks"),
    "admin:delivery_delivery_changelist": _("deliveries"),
    "admin:delivery_chat_changelist": _("chats"),
    "admin:artifacts_tombstone_changelist": _("erased files"),
    "admin:artifacts_chattombstone_changelist": _("erased chats"),
}
_CONFIGURATION = {
    "admin:artifacts_agent_changelist": _("agents"),
    "admin:delivery_channel_changelist": _("channels"),
    "admin:delivery_stranger_changelist": _("senders turned away"),
    "admin:artifacts_apikey_changelist": _("API keys"),
    "admin:auth_user_changelist": _("users"),
    "admin:auth_group_changelist": _("groups"),
    "status": _("service status"),
}


@dataclass(frozen=True)
class Entry:
    label: str
    url: str
    current: bool


@dataclass(frozen=True)
class Menu:
    work: list[Entry]
    configuration: list[Entry]

    @property
    def configuring(self) -> bool:
        return any(entry.current for entry in self.configuration)


def menu_for(request: HttpRequest) -> Menu:
    def entries(labels: dict[str, str]) -> list[Entry]:
        urls = {reverse(route): capfirst(gettext(label)) for route, label in labels.items()}
        return [Entry(label, url, request.path.startswith(url)) for url, label in urls.items()]

    return Menu(entries(_WORK), entries(_CONFIGURATION) if request.user.is_superuser else [])
