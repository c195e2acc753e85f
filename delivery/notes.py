"""What a user is told about a file that did not simply arrive: its name, the reason, its place, a link."""

from collections.abc import Iterable

from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from artifacts.names import showable
from delivery import links
from delivery.models import Delivery, Reply, Status, Trigger, language_of

_HEADLINES = {
    Status.REFUSED: gettext_lazy("⚠️ “%(name)s” was not sent. %(reason)s"),
    Status.FAILED: gettext_lazy("⚠️ “%(name)s” could not be delivered. %(reason)s"),
    Status.RETRYING: gettext_lazy("⏳ “%(name)s” is delayed, and will be tried again. %(reason)s"),
    Status.UNCONFIRMED: gettext_lazy("⚠️ “%(name)s” may not have arrived. %(reason)s"),
    Status.LINKED: gettext_lazy("🔗 “%(name)s” comes as a link. %(reason)s"),
}
NOTEWORTHY = tuple(_HEADLINES)
_MAX_PATH_SHOWN = 500


def with_notes(reply: Reply, text: str, deliveries: Iterable[Delivery]) -> str:
    """`text`, then a paragraph on each of `deliveries` that needs one, in the agent's language."""
    noteworthy = [delivery for delivery in deliveries if delivery.status in NOTEWORTHY and delivery.cause]
    if not noteworthy:
        return text
    with translation.override(language_of(reply.agent_id)):
        return "\n\n".join(filter(None, [text, *(_note(reply, delivery) for delivery in noteworthy)]))


def visible_text(reply: Reply, deliveries: Iterable[Delivery]) -> str:
    """What the user sees of a reply as it stands. What becomes of a swept file never touches it."""
    return with_notes(reply, reply.text, (each for each in deliveries if each.trigger != Trigger.SWEEP))


def _note(reply: Reply, delivery: Delivery) -> str:
    lines = [_HEADLINES[Status(delivery.status)] % {"name": delivery.name or "?", "reason": delivery.reason}]
    if location := _location(delivery):
        lines.append(_("Location: %(path)s") % {"path": showable(location)[:_MAX_PATH_SHOWN]})
    if (url := links.url_of(delivery)) and (reply.channel is None or links.open_from_chats()):
        until = f"{timezone.localtime(delivery.link_expires_at):%Y-%m-%d %H:%M %Z}"
        lines.append(_("Download until %(time)s: %(url)s") % {"time": until, "url": url})
    return "\n".join(lines)


def _location(delivery: Delivery) -> str:
    if delivery.trigger == Trigger.UPLOAD:
        return str(delivery.artifact.path) if delivery.artifact else ""
    return delivery.path
