"""The net for a file that an agent wrote and forgot to declare. What it finds goes the way of a declared file."""

import logging
import os
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from django.db.models import Q

from artifacts.archive import archive
from artifacts.fence import FencedFile
from artifacts.locks import locked
from artifacts.models import Artifact, Origin, Tombstone
from artifacts.models.files import sha256_of
from artifacts.names import real_name, sanitize, showable
from artifacts.places import ARCHIVE_FOLDER, PRIVATE_FOLDERS
from artifacts.refusal import Refusal
from delivery.models import Delivery, Reply, Status, Trigger, Trouble, Turn

logger = logging.getLogger(__name__)

EXTENSIONS = (".docx", ".xlsx", ".pptx", ".pdf", ".csv", ".odt", ".ods", ".odp")
WINDOW = timedelta(minutes=15)
MAX_DEPTH = 3
MAX_FILES = 3
SKIPPED_FOLDERS = PRIVATE_FOLDERS | {ARCHIVE_FOLDER, "node_modules"}
# The kernel stamps files from a coarser clock than ours, and a shared home from another host's.
_CLOCK_TICK = timedelta(milliseconds=10)
_CLOCK_SKEW = timedelta(seconds=2)


def sweep_undeclared_deliverables(reply: Reply) -> None:
    """Archive the newest files that nobody was given, and add a delivery for each. Safe to repeat."""
    try:
        with locked(f"sweep-{reply.agent_id}"):
            _sweep(reply)
    except Exception:
        logger.exception("reply=%s The sweep broke", reply.pk)


def _sweep(reply: Reply) -> None:
    since = reply.created_at - WINDOW
    if reply.turn is not None:
        since = max(since, reply.turn.began_at - _CLOCK_TICK)
    found = recent_files(str(reply.agent.directory), since, reply.created_at + _CLOCK_SKEW)
    contested = _contested_since(reply)
    # Held files have a cap of their own, so that they never crowd out this chat's.
    taken = Counter(delivery.status == Status.HELD for delivery in reply.deliveries.all())
    for written, path in sorted(found, reverse=True):
        held = contested is not None and written >= contested.timestamp()
        if taken[held] < MAX_FILES:
            try:
                taken[held] += _take(reply, path, held=held)
            except Refusal as refusal:
                logger.info("reply=%s The sweep skipped a file: %s", reply.pk, refusal.cause)
            except Exception:  # Whatever is wrong with one file, the others still go.
                logger.exception("reply=%s The sweep broke on a file", reply.pk)


def recent_files(folder: str, since: datetime, until: datetime) -> Iterator[tuple[float, str]]:
    """The time and path of each office file written in the period. Follows no link."""
    earliest, latest = since.timestamp(), until.timestamp()
    folders = [(folder, 0)]
    while folders:
        path, depth = folders.pop()
        for entry in _entries(path):
            name = entry.name.lower()
            if entry.is_dir(follow_symlinks=False):
                if depth < MAX_DEPTH and name not in SKIPPED_FOLDERS and not name.startswith("."):
                    folders.append((entry.path, depth + 1))
            elif name.endswith(EXTENSIONS) and not name.startswith((".", "~$")) and not entry.is_symlink():
                try:
                    written = entry.stat(follow_symlinks=False).st_mtime
                except OSError:
                    continue
                if earliest <= written <= latest:
                    yield written, entry.path


def _entries(folder: str) -> Iterator[os.DirEntry[str]]:
    try:
        yield from os.scandir(folder)
    except OSError as error:
        logger.info("The sweep skipped a folder: %s", error.strerror)


def _contested_since(reply: Reply) -> datetime | None:
    """From when on another chat's open turn could have written a file."""
    others = Turn.objects.filter(agent=reply.agent).open_since(reply.created_at)
    if reply.turn_id and reply.chat is None:
        others = others.exclude(pk=reply.turn_id)  # Two turns that name no chat may be two people's.
    else:
        others = others.exclude(chat=reply.chat)
    began = others.order_by("began_at").values_list("began_at", flat=True).first()
    return began.astimezone(UTC) - _CLOCK_TICK if began else None


def _take(reply: Reply, path: str, *, held: bool) -> bool:
    """Whether the file was new, and now has a delivery."""
    with reply.agent.fence.open(path) as file:
        digest = sha256_of(file)
        copies = _copies(reply, file, digest)
        if any(_was_given(copy, reply) for copy in copies):
            return False
        if Tombstone.objects.bars(reply.agent_id, digest):
            return False
        kept = next((copy for copy in copies if copy.pruned_at is None), None)
        artifact = kept or archive(file, reply.provenance(Origin.SWEPT))
    state = {"status": Status.HELD, "cause": Trouble.OTHER_TURN, "next_attempt_at": None} if held else {}
    Delivery.objects.create(
        reply=reply, trigger=Trigger.SWEEP, path=showable(path), artifact=artifact, **state
    )
    return True


def _copies(reply: Reply, file: FencedFile, digest: str) -> list[Artifact]:
    """Name and size find an archived copy; its bytes confirm it."""
    name = real_name(file.path.name)
    # A file that predates the ledger is known only by its sanitized name.
    alike = reply.agent.artifacts.filter(
        Q(sha256=digest) | Q(sha256=""), size=file.stat.st_size, display_name__in=[name, sanitize(name)]
    )
    return [copy for copy in alike if copy.sha256 or _holds(copy, digest)]


def _holds(copy: Artifact, digest: str) -> bool:
    try:
        with copy.open() as archived:
            return sha256_of(archived) == digest
    except Refusal:
        return False


def _was_given(copy: Artifact, reply: Reply) -> bool:
    if copy.origin == Origin.UPLOADED or copy.predates_ledger:
        return True
    return copy.deliveries.filter(~Q(status=Status.HELD) | Q(reply=reply)).exists()
