"""Whose file it is: the chat that it came from or was made for, in words that claim no more than is known."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from artifacts.models.agents import Agent, Viewer
from artifacts.system.places import EVERY_CHAT, NO_CHAT, TURN_KEY_PREFIX, UNKNOWN_CHAT
from delivery.models import Chat


@dataclass(frozen=True)
class Owner:
    key: str
    chat: Chat | None = None
    """None unless `key` is a chat's, and the viewer may see that chat."""

    @property
    def is_unknown(self) -> bool:
        return self.key == UNKNOWN_CHAT

    @property
    def is_everyone(self) -> bool:
        return self.key == EVERY_CHAT

    @property
    def is_nobody(self) -> bool:
        return self.key == NO_CHAT or self.key.startswith(TURN_KEY_PREFIX)

    def __str__(self) -> str:
        if self.chat:
            return self.chat.name or self.chat.external_id
        if self.is_everyone:
            return _("For all chats")
        if self.is_unknown:
            return _("Chat not known")
        return _("No chat") if self.is_nobody else _("Unlisted chat")

    @property
    def meaning(self) -> str:
        if self.chat:
            return _("The file came from this chat, or was made for it.")
        if self.is_everyone:
            return _("Staff put the file here, and it may be sent to any chat.")
        if self.is_unknown:
            return _("Nothing records which chat the file came from or was made for.")
        if self.is_nobody:
            return _("The file belongs to a task, or to a program that named no chat.")
        return _("The file belongs to a chat that you cannot see, or that has no record here.")

    def warning_for(self, recipient_key: str) -> str:
        """What staff should know before the file goes there. Empty if it is the recipient's own."""
        if self.is_everyone or self.key == recipient_key:
            return ""
        if self.chat:
            doubt = _("This file belongs to another chat: %(name)s.") % {"name": self}
        elif self.is_unknown:
            doubt = _("It is not known whose file this is. It may be another chat's.")
        else:
            doubt = _("This file did not come from this chat, and was not made for it.")
        return _("%(doubt)s Send it only if the recipient may see it.") % {"doubt": doubt}


def owners_of(user: Viewer, keys: Iterable[str]) -> dict[str, Owner]:
    """By key, in one query however many there are."""
    wanted = set(keys)
    # Not `visible_to`: given the agents as well as many keys, SQLite would walk all their chats.
    visible = Exists(Agent.objects.visible_to(user).filter(pk=OuterRef("agent")))
    chats = {
        chat.key: chat for chat in Chat.objects.filter(visible, key__in=wanted).select_related("channel")
    }
    return {key: Owner(key, chats.get(key)) for key in wanted}


def owner_of(user: Viewer, key: str) -> Owner:
    return owners_of(user, [key])[key]
