"""A task's Artifacts tab: its archived files and what its ledger says it wrote, one row for each name."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime

from artifacts.attribution import Attribution, Link, links_of
from artifacts.models import Artifact, Change, Origin, Task
from artifacts.models.files import FROM_AGENT, ArtifactQuerySet, side_of
from artifacts.produced import produced_by
from artifacts.refusal import Cause, Refusal


@dataclass(frozen=True)
class Row:
    """`artifact` is None where nothing was archived; `refusal` then says why, if review tried."""

    name: str
    origin: Origin
    attribution: Attribution
    round: int | None
    produced_at: datetime
    source_path: str
    artifact: Artifact | None = None
    refusal: Refusal | None = None
    earlier: tuple["Row", ...] = ()

    @property
    def inferred(self) -> bool:
        return self.attribution is Attribution.INFERRED


def rows_of(task: Task, visible: ArtifactQuerySet) -> list[Row]:
    """Newest first, from the files in `visible`. Each row holds its earlier versions, newest first too."""
    files = list(visible.of_task(task.pk).newest_first())
    links = links_of(files, within=task.pk)
    versions: dict[object, list[Row]] = defaultdict(list)
    for file in files:
        if link := links.get(file.pk):
            # The name of an unknown file may be a sanitized one, which is no identity.
            name = file.name if file.origin == Origin.UNKNOWN else file.display_name
            versions[side_of(file.origin), name].append(_archived(file, link))
    unarchived: dict[object, list[Row]] = defaultdict(list)
    for change in reversed(produced_by(task)):
        row, archived = _produced(change), versions.get((FROM_AGENT, change.name))
        if archived is None:
            unarchived[change.name].append(row)
        elif _was_turned_away(row) and row.produced_at > archived[0].produced_at:
            archived.insert(0, row)
    rows = [replace(newest, earlier=tuple(rest)) for newest, *rest in (versions | unarchived).values()]
    return sorted(rows, key=lambda row: row.produced_at, reverse=True)


def _was_turned_away(row: Row) -> bool:
    """Whether review met bytes that it could not keep. A file that was moved or overwritten may be the kept one."""
    return row.refusal is not None and row.refusal.cause not in (Cause.NOT_FOUND, Cause.CHANGED)


def _archived(file: Artifact, link: Link) -> Row:
    origin = Origin(file.origin)
    return Row(
        file.display_name, origin, link.attribution, link.round, file.produced_at, file.source_path, file
    )


def _produced(change: Change) -> Row:
    refusal = Refusal(Cause(change.refusal[0]), change.refusal[1]) if change.refusal else None
    return Row(
        change.name,
        Origin.PRODUCED,
        Attribution.EXACT,
        change.round,
        change.timestamp,
        change.path,
        None,
        refusal,
    )
