"""For work on a chat that may be erased while the work goes on."""

from collections.abc import Iterator
from contextlib import contextmanager

from artifacts.signals import outlived_its_chat
from delivery.models import Chat


@contextmanager
def unless_erased(chat_id: int | None, instead: Exception | None = None) -> Iterator[None]:
    """Work that breaks because its chat's rows went ends quietly, or with `instead`. What it left is erased.

    Not for use in a transaction.
    """
    try:
        yield
    except Exception:
        if not _was_erased(chat_id):
            raise
    else:
        if not _was_erased(chat_id):
            return
    outlived_its_chat.send(Chat)
    if instead is not None:
        raise instead


def _was_erased(chat_id: int | None) -> bool:
    return chat_id is not None and not Chat.objects.filter(pk=chat_id).exists()
