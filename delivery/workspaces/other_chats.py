"""Whether an agent has more than one chat. While it has not, whatever it holds can only be that chat's."""

import os
from contextlib import suppress

from artifacts.models import Agent
from artifacts.system.places import CHATS_FOLDER, NO_CHAT, is_chat_key, turn_key


def has_other_chats(agent: Agent, chat_key: str) -> bool:
    """Than this one. For `NO_CHAT`, which may stand for any one of them, whether it has several."""
    keys = {*agent.chats.values_list("key", flat=True)[:2], chat_key} - {NO_CHAT}
    if len(keys) < 2:
        chatless = agent.turns.filter(chat=None).values_list("pk", flat=True)[:2]
        keys |= set(map(turn_key, chatless))
    if len(keys) < 2:
        # A file whose chat is unknown may be that of a chat which was erased.
        keys |= set(agent.chat_tombstones.values_list("chat", flat=True))
        # Workspaces outlive a lost database.
        with suppress(OSError):
            keys |= set(filter(is_chat_key, os.listdir(agent.directory / CHATS_FOLDER)))
    return len(keys) > 1
