"""What the database and the journal each say of a file, in one form, so that the two can be compared."""

from typing import NamedTuple

from artifacts.models import Origin
from artifacts.models.files import ArtifactQuerySet
from artifacts.store.journal import Entry

Key = tuple[str, str]
"""An agent's id and an archive name."""


class FileFacts(NamedTuple):
    origin: Origin
    display_name: str
    task_id: str
    round: int | None
    pruned: bool
    sha256: str
    chat: str

    def differences(self, journalled: "FileFacts") -> list[str]:
        """The fields that the journal has otherwise. Older lines hold no hash or no chat, which is no difference."""
        theirs = journalled
        if not (theirs.sha256 and theirs.chat):
            theirs = theirs._replace(sha256=theirs.sha256 or self.sha256, chat=theirs.chat or self.chat)
        return [] if self == theirs else [f for f in self._fields if getattr(self, f) != getattr(theirs, f)]


def journalled_facts(entry: Entry) -> FileFacts:
    round = entry.round if entry.task_id else None
    return FileFacts(
        entry.origin,
        entry.display_name,
        entry.task_id,
        round,
        bool(entry.pruned_at),
        entry.sha256,
        entry.chat,
    )


def stored_facts(files: ArtifactQuerySet) -> dict[Key, FileFacts]:
    columns = ("agent", "name", "origin", "display_name", "link__task", "link__round", "pruned_at", "sha256")
    origins = {origin.value: origin for origin in Origin}
    return {
        (agent_id, name): FileFacts(
            origins[origin], shown, task_id or "", round, bool(pruned_at), sha256, chat
        )
        for agent_id, name, origin, shown, task_id, round, pruned_at, sha256, chat in files.values_list(
            *columns, "chat"
        ).iterator()
    }
