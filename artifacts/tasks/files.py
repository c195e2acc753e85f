"""A task's Artifacts tab: its archived files and what its ledger says it wrote, versions in one row."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import chain

from artifacts.models import Artifact, Change, Origin, Task
from artifacts.models.files import FROM_AGENT, ArtifactQuerySet, series_of
from artifacts.models.tasks import place_of
from artifacts.store.produced_files import produced_by
from artifacts.system.places import SET_ASIDE, SHARED_WORKSPACE, UNKNOWN_CHAT, workspace_holding
from artifacts.system.refusal import Cause, Refusal
from artifacts.tasks.attribution import Attribution, Link, links_of


@dataclass(frozen=True)
class Row:
    """`artifact` is None where nothing was archived; `refusal` then says why, if review tried."""

    name: str
    origin: Origin
    attribution: Attribution
    round: int | None
    produced_at: datetime
    source_path: str
    chat: str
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
            series = series_of(file, "" if link.inferred else link.task.pk)
            versions[series or file.pk].append(_archived(file, link))
    namesakes: dict[str, list[list[Row]]] = defaultdict(list)
    for archived in versions.values():
        if archived[0].origin in FROM_AGENT:
            namesakes[archived[0].name].append(archived)
    for change in reversed(produced_by(task)):
        row, copies = _produced(change), _copies_of(change, namesakes[change.name])
        if copies is None:
            versions[row.name, row.chat].append(row)
        elif _was_turned_away(row) and row.produced_at > copies[0].produced_at:
            copies.insert(0, row)
    rows = [replace(newest, earlier=tuple(rest)) for newest, *rest in versions.values()]
    return sorted(rows, key=lambda row: row.produced_at, reverse=True)


def _copies_of(change: Change, namesakes: list[list[Row]]) -> list[Row] | None:
    """The archived versions of the file that `change` wrote. An inferred one counts only by its path."""
    workspace = _workspace_of(change)
    exact = [rows for rows in namesakes if not rows[0].inferred]
    by_path = (
        rows
        for rows in (*exact, *namesakes)
        if change.place and any(place_of(change.agent_id, row.source_path) == change.place for row in rows)
    )
    by_name = (rows for rows in exact if workspace in (UNKNOWN_CHAT, rows[0].chat))
    return next(chain(by_path, by_name), None)


def _workspace_of(change: Change) -> str:
    """The key of the chat in whose workspace it was made."""
    name = workspace_holding(change.place.split("/"))
    return UNKNOWN_CHAT if name in (None, SHARED_WORKSPACE, SET_ASIDE) else str(name)


def _was_turned_away(row: Row) -> bool:
    """Whether review met bytes that it could not keep. A file that was moved or overwritten may be the kept one."""
    return row.refusal is not None and row.refusal.cause not in (Cause.NOT_FOUND, Cause.CHANGED)


def _archived(file: Artifact, link: Link) -> Row:
    origin = Origin(file.origin)
    return Row(
        file.display_name,
        origin,
        link.attribution,
        link.round,
        file.produced_at,
        file.source_path,
        file.chat,
        file,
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
        _workspace_of(change),
        None,
        refusal,
    )
