"""Finishes or clears away what a crash left of archiving a file. Backfill, at each start, reads further back."""

from collections.abc import Iterator
from typing import Any

from django.dispatch import receiver

from artifacts.models import Agent, Artifact
from artifacts.signals import recovering
from artifacts.store import journal
from artifacts.store.folders import remove_stale_temporaries
from artifacts.store.importing import Found, add_agents, batches, rows_for, store
from artifacts.store.journal import Entry
from artifacts.system.refusal import Refusal

TAIL_BYTES = 2 * 1024 * 1024
"""Some thousands of entries: far more than are written between two runs."""


@receiver(recovering)
def recover_archives(**kwargs: Any) -> None:
    # First, since a file that still has its temporary name as well is a hard link, which nothing opens.
    for agent in Agent.objects.all():
        remove_stale_temporaries(agent)
    for batch in batches(_without_rows()):
        add_agents({found.entry.agent_id for found in batch})
        store(batch)


def _without_rows() -> Iterator[Found]:
    latest = {record.key: record for record in journal.tail(TAIL_BYTES) if isinstance(record, Entry)}
    own = {key: entry for key, entry in latest.items() if not entry.predates_ledger and not entry.pruned_at}
    for agent_id, name in own.keys() - rows_for(own).keys():
        try:
            with Artifact(agent_id=agent_id, name=name).open() as file:
                mtime = file.stat.st_mtime_ns // 10**6
        except Refusal:
            continue  # The crash came before the file got its name.
        yield Found(own[agent_id, name], mtime)
