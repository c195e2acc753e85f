"""What the archives, the database and the journal hold as a backfill begins."""

from collections.abc import Iterable
from datetime import datetime

from artifacts.models import Agent, Artifact, Origin
from artifacts.store import journal
from artifacts.store.backfill.report import Report, Skip
from artifacts.store.folders import names_in
from artifacts.store.journal import ChatErasure, Entry, Erasure
from artifacts.store.journal_audit import Key, journalled_facts, stored_facts


class Survey:
    """Read in this order: the archives, the rows, the journal.

    A live delivery writes its entry first, so whatever is seen of it here is seen with its entry.
    """

    def __init__(self, agent_ids: Iterable[str], report: Report) -> None:
        self.report = report
        self.on_disk = {(agent_id, name) for agent_id in agent_ids for name in self._names(agent_id)}
        placeable = Artifact.objects.filter(origin=Origin.UNKNOWN, pruned_at=None)
        self.unknown: dict[Key, datetime] = {
            (agent_id, name): produced_at
            for agent_id, name, produced_at in placeable.values_list(
                "agent", "name", "produced_at"
            ).iterator()
        }
        self.settled = stored_facts(Artifact.objects.exclude(origin=Origin.UNKNOWN, pruned_at=None))
        self.unjournalled = set(self.settled)
        """Rows of which the journal says nothing, or something else."""
        self.entries: dict[Key, Entry] = {}
        """Of the files that are not settled."""
        self.pruned_unseen: dict[Key, datetime] = {}
        """Rows that have yet to learn that their copy was pruned."""
        self.erasures: list[Erasure] = []
        self.chat_erasures: list[ChatErasure] = []
        for record in journal.read_all(report.bad_lines):
            if isinstance(record, Erasure):
                self.erasures.append(record)
            elif isinstance(record, ChatErasure):
                self.chat_erasures.append(record)
            else:
                self._note(record)

    def _names(self, agent_id: str) -> list[str]:
        try:
            names = names_in(Agent(pk=agent_id))
        except OSError:
            self.report.skipped[Skip.BAD_ARCHIVE] += 1
            return []
        storable = list(filter(journal.is_storable, names))
        self.report.skipped[Skip.BAD_NAME] += len(names) - len(storable)
        return storable

    def _note(self, entry: Entry) -> None:
        key = entry.key
        row = self.settled.get(key)
        if row is None:
            self.entries[key] = entry
        elif row.chat != entry.chat or row.differences(journalled_facts(entry)):
            self.unjournalled.add(key)
        else:
            self.unjournalled.discard(key)
        self.pruned_unseen.pop(key, None)
        if entry.pruned_at and key not in self.on_disk and (not row.pruned if row else key in self.unknown):
            self.pruned_unseen[key] = entry.pruned_at
