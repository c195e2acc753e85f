"""`artifacts.jsonl`: a line for each archived file, from which backfill can rebuild the database."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, fields
from datetime import datetime
from pathlib import Path
from typing import BinaryIO

from django.conf import settings

from artifacts.models import SHARED, Artifact, ChatTombstone, Origin, Tombstone
from artifacts.store.jsonl import BadLine, BadValue, Fields, records_in, with_rotated
from artifacts.system.fence import sync_folder
from artifacts.system.locks import locked
from artifacts.system.names import real_name, sanitize, split_archive_name
from artifacts.system.places import MAX_KEY_CHARS, NOT_ONE_CHAT

_DIGEST = re.compile("[0-9a-f]{64}")
_CHAT = re.compile(rf"[a-z0-9*-]{{0,{MAX_KEY_CHARS}}}")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Entry:
    """Where a file came from. A later entry for the same file wins."""

    produced_at: datetime
    agent_id: str
    archived_name: str
    display_name: str
    size: int
    origin: Origin
    task_id: str = ""
    round: int | None = None
    channel: str = ""
    sender: str = ""
    source_path: str = ""
    sha256: str = ""
    predates_ledger: bool = False
    pruned_at: datetime | None = None
    chat: str = ""

    @property
    def key(self) -> tuple[str, str]:
        return self.agent_id, self.archived_name


@dataclass(frozen=True, slots=True)
class Erasure:
    """A Tombstone, as it outlives the database."""

    erased_at: datetime
    erased_by: str
    agent_id: str
    sha256: str
    copy_digest: str
    name_digest: str
    chat: str = ""
    with_working_copy: bool = False


@dataclass(frozen=True, slots=True)
class ChatErasure:
    """A ChatTombstone, as it outlives the database. Each of the chat's files has an `Erasure` besides."""

    chat_erased_at: datetime
    erased_by: str
    agent_id: str
    chat: str


FileRecord = Entry | Erasure
Record = FileRecord | ChatErasure
SHARED_FIELDS = (
    *("produced_at", "agent_id", "display_name", "size", "channel", "sender", "source_path", "sha256"),
    *("predates_ledger", "pruned_at", "chat"),
)
"""What an Entry and an Artifact both hold, under the same name and type."""


def journal_path() -> Path:
    home: Path = settings.DUDUCLAW_HOME
    return home / "artifacts.jsonl"


def entry_for(artifact: Artifact, task_id: str = "", round: int | None = None) -> Entry:
    alike = {field: getattr(artifact, field) for field in SHARED_FIELDS}
    return Entry(
        archived_name=artifact.name, origin=Origin(artifact.origin), task_id=task_id, round=round, **alike
    )


def stored_entry(artifact: Artifact) -> Entry:
    """The entry for a row, with its exact link."""
    link = getattr(artifact, "link", None)
    return entry_for(artifact, link.task_id, link.round) if link else entry_for(artifact)


def erasure_for(tombstone: Tombstone) -> Erasure:
    return Erasure(**{field.name: getattr(tombstone, field.name) for field in fields(Erasure)})


def chat_erasure_for(tombstone: ChatTombstone) -> ChatErasure:
    return ChatErasure(tombstone.erased_at, tombstone.erased_by, tombstone.agent_id, tombstone.chat)


@contextmanager
def journal_lock() -> Iterator[None]:
    """Held by whoever appends to the journal, rewrites it, or gives a file its archive name."""
    with locked("journal"):
        yield


def append(*records: Record) -> None:
    """Add `records` durably. The caller holds `journal_lock`."""
    if not (data := b"".join(map(line_of, records))):
        return
    descriptor = os.open(journal_path(), os.O_RDWR | os.O_APPEND | os.O_CREAT, 0o600)
    with os.fdopen(descriptor, "ab") as file:
        size = os.fstat(descriptor).st_size
        torn = size and os.pread(descriptor, 1, size - 1) != b"\n"
        file.write(b"\n" + data if torn else data)
        file.flush()
        os.fsync(descriptor)
    if not size:
        sync_folder(settings.DUDUCLAW_HOME)


def line_of(record: Record) -> bytes:
    values = ((field.name, getattr(record, field.name)) for field in fields(record))
    row = {key: value for key, value in values if value not in (None, "") and value is not False}
    row["agent_id"] = "" if record.agent_id == SHARED else record.agent_id
    return json.dumps(row, ensure_ascii=False, default=datetime.isoformat).encode() + b"\n"


def read(bad: list[BadLine] | None = None) -> Iterator[FileRecord]:
    """Every record of a file, older first."""
    return (record for record in read_all(bad) if not isinstance(record, ChatErasure))


def read_all(bad: list[BadLine] | None = None) -> Iterator[Record]:
    for name, lines in _snapshot():
        yield from records_in(lines, parse, name, bad)


def read_matching(clue: re.Pattern[bytes]) -> Iterator[Record]:
    """The records on the lines that hold `clue`. No other line is parsed."""
    return records_in((line for _name, lines in _snapshot() for line in lines if clue.search(line)), parse)


def last_entry(agent_id: str, name: str) -> Entry | None:
    # Every JSON writer leaves these characters as they are.
    clue = max(re.findall(r"[A-Za-z0-9._-]*", name), key=len).encode()
    likely = read_matching(re.compile(re.escape(clue)))
    found = [row for row in likely if isinstance(row, Entry) and row.key == (agent_id, name)]
    return found[-1] if found else None


def tail(size: int) -> Iterator[Record]:
    """The records in the last `size` bytes."""
    with suppress(FileNotFoundError), journal_path().open("rb") as file:
        file.seek(max(0, os.fstat(file.fileno()).st_size - size))
        yield from records_in(file, parse)


def _snapshot() -> Iterator[tuple[str, Iterator[bytes]]]:
    """Each file's name and lines as of now, so that a line which is being appended does not look torn."""
    with ExitStack() as stack:
        with journal_lock():
            files = [stack.enter_context(path.open("rb")) for path in with_rotated(journal_path())]
            sizes = [os.fstat(file.fileno()).st_size for file in files]
        for file, size in zip(files, sizes, strict=True):
            yield Path(file.name).name, _lines(file, size)


def _lines(file: BinaryIO, size: int) -> Iterator[bytes]:
    while size > 0 and (line := file.readline(size)):
        size -= len(line)
        yield line


def drop(clue: re.Pattern[bytes], goes: Callable[[Entry], bool]) -> None:
    """From the lines that hold `clue`, take the entries that go and all that is torn. Needs `journal_lock`."""

    def keep(line: bytes) -> Iterator[bytes]:
        if not clue.search(line):
            yield line
            return
        bad: list[BadLine] = []
        for record in records_in([line], parse, bad=bad):
            if not (isinstance(record, Entry) and goes(record)):
                yield line_of(record) if bad else line

    rewrite(keep)


def rewrite(keep: Callable[[bytes], Iterable[bytes]]) -> None:
    """Put in the place of each line what `keep` leaves of it, atomically. The caller holds `journal_lock`."""
    for path in with_rotated(journal_path()):
        fresh = path.with_name(f".{path.name}.new")
        descriptor = os.open(fresh, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
        with os.fdopen(descriptor, "wb") as out, path.open("rb") as lines:
            for line in lines:
                out.writelines(keep(line))
            out.flush()
            os.fsync(descriptor)
        fresh.replace(path)
    sync_folder(settings.DUDUCLAW_HOME)


def parse(row: Fields) -> Record:
    if row.has("chat_erased_at"):
        if (chat := _chat(row)) in NOT_ONE_CHAT:
            raise BadValue("chat is not a chat's key")
        row.require("agent_id")
        return ChatErasure(
            row.moment("chat_erased_at"), row.text("erased_by")[:255], row.agent("agent_id"), chat
        )
    if row.has("erased_at"):
        row.require("copy_digest")
        sha256, copy, name = (_digest(row, key) for key in ("sha256", "copy_digest", "name_digest"))
        when, by = row.moment("erased_at"), row.text("erased_by")[:255]
        return Erasure(
            when,
            by,
            row.agent("agent_id"),
            sha256,
            copy,
            name,
            _chat(row),
            row.flag("with_working_copy", False),
        )
    row.require("archived_name", "origin", "produced_at")
    name, origin, sha256 = row.exact("archived_name"), row.choice("origin", Origin), _digest(row, "sha256")
    if "/" in name or name.startswith(".") or len(name) > 255 or not is_storable(name):
        raise BadValue("archived_name is not a file name")
    if origin is Origin.PRODUCED:
        raise BadValue("origin is `produced`, which no archived file has")
    source_path = row.text("source_path")
    return Entry(
        produced_at=row.moment("produced_at"),
        agent_id=row.agent("agent_id"),
        archived_name=name,
        display_name=_real_name(row.text("display_name") or split_archive_name(name)[1], source_path),
        size=row.number("size", 2**63 - 1) or 0,
        origin=origin,
        task_id=row.task("task_id"),
        round=row.round(),
        channel=row.text("channel")[:64],
        sender=row.text("sender")[:255],
        source_path=source_path,
        sha256=sha256,
        # The original's rows have no hash.
        predates_ledger=row.flag("predates_ledger", not sha256),
        pruned_at=row.optional_moment("pruned_at"),
        chat=_chat(row),
    )


def is_storable(name: str) -> bool:
    """Whether a database can hold the name as it is: it has no NUL, and its bytes on disk are UTF-8."""
    return not _UNSTORABLE.search(name)


def _chat(row: Fields) -> str:
    if not _CHAT.fullmatch(chat := row.exact("chat")):
        raise BadValue("chat is not a chat's key")
    return chat


def _digest(row: Fields, key: str) -> str:
    digest = row.exact(key).lower()
    if digest and not _DIGEST.fullmatch(digest):
        raise BadValue(f"{key} is not a SHA-256 hash")
    return digest


def _real_name(display_name: str, source_path: str) -> str:
    """The original records a sanitized `display_name`, and the real one only as part of the path."""
    written = source_path.rpartition("/")[2]
    return real_name(
        written if written != display_name and sanitize(written) == display_name else display_name
    )
