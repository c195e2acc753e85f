"""Keeps the journal and the tombstones of erased chats in step. The erasing is done where chats are known."""

import re
from collections.abc import Collection

from artifacts.models import Artifact, ChatTombstone
from artifacts.store import journal
from artifacts.store.importing import add_agents, rows_for
from artifacts.store.journal import ChatErasure, Entry

_CHAT_FIELD = re.compile(rb'"chat"')


def add_chat_tombstones(erasures: Collection[ChatErasure]) -> int:
    """For those that the database does not know, which are then due to be carried out. Gives their number."""
    known = set(ChatTombstone.objects.values_list("chat", "erased_at"))
    by_identity = {(erasure.chat, erasure.chat_erased_at): erasure for erasure in erasures}
    new = [
        ChatTombstone(agent_id=erasure.agent_id, chat=chat, erased_at=when, erased_by=erasure.erased_by)
        for (chat, when), erasure in by_identity.items()
        if (chat, when) not in known
    ]
    add_agents({tombstone.agent_id for tombstone in new})
    ChatTombstone.objects.bulk_create(new, ignore_conflicts=True)
    return len(new)


def journal_chat_erasures(tombstones: Collection[ChatTombstone]) -> None:
    """Give each its line, once, and drop the entries of those chats' files that never got into the archive."""
    if not tombstones:
        return
    erased_at = {each.chat: each.erased_at for each in sorted(tombstones, key=lambda each: each.erased_at)}
    clue = re.compile(next(iter(erased_at)).encode()) if len(erased_at) == 1 else _CHAT_FIELD
    records = [record for record in journal.read_matching(clue) if record.chat in erased_at]
    entries = {
        record.key
        for record in records
        if isinstance(record, Entry) and record.produced_at <= erased_at[record.chat]
    }
    rowless = entries - rows_for(entries).keys()
    with journal.journal_lock():
        journal.append(*set(map(journal.chat_erasure_for, tombstones)).difference(records))
        if unarchived := {key for key in rowless if not Artifact(agent_id=key[0], name=key[1]).path.exists()}:
            journal.drop(clue, lambda entry: entry.key in unarchived)
