"""Places a file that nothing recorded, if the change ledger leaves no doubt about it."""

import posixpath
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from artifacts.models import Agent, Change, Op, Origin
from artifacts.models.tasks import basename
from artifacts.store.backfill.changes import Line
from artifacts.store.journal import Entry
from artifacts.store.produced_files import working_copy
from artifacts.system.names import sanitize, showable, split_archive_name


class Writes:
    """The successful writes of both ledgers, by agent and by each name that an archived copy could have."""

    def __init__(self, imported: Iterable[Line]) -> None:
        self._by_name: dict[tuple[str, str], list[Line]] = defaultdict(list)
        posted = Change.objects.writes().filter(fingerprint=None).values_list(*Line.__slots__)
        for line in (*imported, *(Line(*values) for values in posted)):
            if line.success and line.op in (Op.WRITE, Op.EDIT):
                name = basename(line.path)
                for spelling in {name, sanitize(name), sanitize(posixpath.basename(line.path))}:
                    self._by_name[line.agent_id, spelling].append(line)

    def only_candidate(self, agent_id: str, archive_name: str, archived_at: datetime) -> Line | None:
        """The last write before `archived_at`, provided that all that fit are of one name and one task."""
        named = self._by_name.get((agent_id, _bare(archive_name)), ())
        earlier = [line for line in named if line.timestamp <= archived_at]
        if len({(basename(line.path), line.task_id) for line in earlier}) != 1:
            return None
        return max(reversed(earlier), key=lambda line: line.timestamp)

    def place(self, entry: Entry) -> Entry | None:
        write = self.only_candidate(*entry.key, entry.produced_at)
        if write is None:
            return None
        name = basename(write.path)
        # Many names sanitize alike, an upload's among them, so then only the bytes can tell.
        sanitized = name != _bare(entry.archived_name)
        if sanitized and not working_copy(Agent(pk=entry.agent_id), write.path, entry.size, entry.sha256):
            return None
        return replace(
            entry,
            origin=Origin.SWEPT,
            display_name=name,
            task_id=write.task_id,
            round=write.round,
            source_path=showable(write.path),
        )


def _bare(archive_name: str) -> str:
    return unicodedata.normalize("NFC", split_archive_name(archive_name)[1])
