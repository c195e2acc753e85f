"""Which chats a file went to."""

from artifacts.models import Artifact
from artifacts.system.places import NO_CHAT, turn_key
from delivery.models import Status


def chats_sent(file: Artifact) -> set[tuple[str, str]]:
    """By agent and key. `NO_CHAT` stands for the callers that named none."""
    sent = file.deliveries.exclude(status=Status.HELD).values_list(
        "reply__agent", "reply__chat__key", "reply__turn"
    )
    return {(agent_id, key or (turn_key(turn) if turn else NO_CHAT)) for agent_id, key, turn in sent}
