"""The small pieces that look the same on every page: icons, badges, times and links to a file."""

from datetime import datetime
from typing import Any

from django import template
from django.conf import settings
from django.templatetags.static import static
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from artifacts.http.file_urls import file_url
from artifacts.models import SHARED, Artifact, Op, Origin, Task
from artifacts.system.file_types import format_of
from delivery.models import Chat, Status
from delivery.models.outgoing import Outgoing
from duduclaw.api.owners import Owner, owner_of
from duduclaw.console.navigation import Menu, menu_for
from duduclaw.console.pages import in_words
from previews.states import Preview

register = template.Library()
register.filter(in_words)
register.filter(format_of)

_ORIGINS = {
    Origin.DECLARED: _("The agent handed this file over itself."),
    Origin.SWEPT: _("The agent wrote this file but did not hand it over, so the service collected it."),
    Origin.UPLOADED: _("A person sent this file in."),
    Origin.PRODUCED: _("The task wrote this file, but no copy of it was archived."),
    Origin.UNKNOWN: _("There is no record of where this file came from."),
}
_STATUSES = {
    Status.PENDING: _("It is waiting for its turn."),
    Status.SENDING: _("It is being handed to the platform."),
    Status.SENT: _("The platform confirmed that it has the file."),
    Status.LINKED: _("A download link stands in for the file."),
    Status.RETRYING: _("It did not get through, and will be tried again."),
    Status.UNCONFIRMED: _("It may or may not have arrived. Look in the chat before you send it again."),
    Status.FAILED: _("It did not arrive, and will not be tried again by itself."),
    Status.REFUSED: _("It was neither archived nor sent."),
    Status.HELD: _("It was archived, and deliberately not sent."),
}
_OPERATIONS = {Op.WRITE: _("Wrote"), Op.EDIT: _("Edited"), Op.DELETE: _("Deleted"), Op.SHELL: _("Ran")}
_TONES: dict[str, str] = {
    Status.SENT: "good",
    Status.LINKED: "good",
    Status.RETRYING: "warn",
    Status.UNCONFIRMED: "warn",
    Status.HELD: "warn",
    Status.FAILED: "bad",
    Status.REFUSED: "bad",
}


@register.simple_tag(takes_context=True)
def menu(context: Any) -> Menu:
    return menu_for(context["request"])


@register.simple_tag
def languages() -> list[tuple[str, str]]:
    """Each in its own words. Django's list would translate the names."""
    return list(settings.LANGUAGES)


@register.simple_tag(takes_context=True)
def url_of(context: Any, route: str, file: Artifact) -> str | None:
    return file_url(context["request"], route, file)


@register.simple_tag(takes_context=True)
def whose_file(context: Any, file: Artifact) -> Owner:
    return owner_of(context["request"].user, file.chat)


@register.simple_tag
def icon(name: str) -> SafeString:
    sprite = static("console/icons.svg")
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sprite, name)


@register.filter
def origin_meaning(origin: str) -> str:
    return str(_ORIGINS[Origin(origin)])


@register.filter
def origin_badge(origin: str) -> SafeString:
    badge = '<span class="badge origin-{}" title="{}">{}</span>'
    return format_html(badge, origin, origin_meaning(origin), Origin(origin).label)


@register.filter
def operation(op: str) -> str:
    return str(_OPERATIONS[Op(op)])


@register.filter
def state_of(previews: dict[int, Preview], file: Artifact | None) -> str:
    return previews[file.pk].state if file else ""


@register.filter
def of_key(owners: dict[str, Owner], key: str) -> Owner:
    return owners[key]


@register.filter
def status_meaning(status: str) -> str:
    return str(_STATUSES[Status(status)])


@register.filter
def tone(row: Outgoing) -> str:
    return _TONES.get(row.status, "plain")


@register.filter
def status_badge(row: Outgoing) -> SafeString:
    badge = '<span class="state {}" title="{}">{}</span>'
    return format_html(badge, tone(row), row.reason, row.get_status_display())


@register.filter
def agent_name(agent_id: str) -> str:
    return gettext("Shared") if agent_id == SHARED else agent_id


@register.filter
def chat_name(chat: Chat | None) -> str:
    return (chat.name or chat.external_id) if chat else gettext("Web")


@register.filter
def platform_of(chat: Chat) -> str:
    return chat.channel.get_kind_display() if chat.channel else gettext("Web")


@register.filter
def task_stage(task: Task) -> str:
    if (last := task.last_round) is None:
        return gettext("Not claimed yet")
    stage = (
        gettext("Round %(number)d reviewed") if last.reviewed_at else gettext("Round %(number)d in progress")
    )
    return stage % {"number": last.number}


@register.filter
def when(moment: datetime | None) -> str:
    if moment is None:
        return ""
    local = timezone.localtime(moment)
    near = {0: gettext("Today"), 1: gettext("Yesterday")}
    day = near.get((timezone.localdate() - local.date()).days, local.date().isoformat())
    exact = local.strftime("%Y-%m-%d %H:%M:%S %Z")
    shown = f"{day} {local:%H:%M}"
    return format_html('<time datetime="{}" title="{}">{}</time>', local.isoformat(), exact, shown)
