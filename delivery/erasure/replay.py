"""Carries out, in a home that was restored from a backup, the erasures that other journals tell of."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from django.utils.translation import gettext

from artifacts.models import Agent, Artifact, Origin, Tombstone
from artifacts.models.files import digest_of, sha256_of
from artifacts.store import erase, journal
from artifacts.store.erase import NotErased
from artifacts.store.erased_chats import add_chat_tombstones
from artifacts.store.folders import names_in
from artifacts.store.importing import add_agents, erasure_lock, rows_in_batches, was_erased
from artifacts.store.journal import ChatErasure, Entry, Erasure
from artifacts.store.journal_audit import Key
from artifacts.store.jsonl import BadLine, records_in, with_rotated
from artifacts.system.names import real_name, split_archive_name
from artifacts.system.refusal import Refusal
from delivery.erasure.chats import carry_out_chat_erasures
from delivery.erasure.copies import remove_copies


@dataclass(frozen=True)
class Replayed:
    """How many erasures were news to the restored home, and the lines that could not be read."""

    files: int
    chats: int
    bad_lines: list[BadLine]


def erase_again(journal_paths: Iterable[Path]) -> Replayed:
    """Each keeps its who and when. Not for use in a transaction. After `NotErased` it can be run again."""
    bad_lines: list[BadLine] = []
    records = list(_erasures_in(journal_paths, bad_lines))
    of_files = {(each.copy_digest, each.erased_at): each for each in records if isinstance(each, Erasure)}
    with erasure_lock():
        known = set(Tombstone.objects.values_list("copy_digest", "erased_at"))
        try:
            _erase_files(of_files.values(), known)
        except OSError as error:
            raise erase.not_erased(error) from None
        chats = add_chat_tombstones([each for each in records if isinstance(each, ChatErasure)])
    if not carry_out_chat_erasures():
        raise NotErased(gettext("The database was too busy to be scrubbed of what was erased."))
    return Replayed(len(of_files.keys() - known), chats, bad_lines)


def _erasures_in(paths: Iterable[Path], bad: list[BadLine]) -> Iterator[Erasure | ChatErasure]:
    for path in dict.fromkeys(each for given in paths for each in with_rotated(Path(given))):
        with path.open("rb") as lines:
            for record in records_in(lines, journal.parse, str(path), bad):
                if not isinstance(record, Entry):
                    yield record


def _erase_files(erasures: Collection[Erasure], known: Collection[tuple[str, object]]) -> None:
    add_agents({erasure.agent_id for erasure in erasures})
    standing = {digest_of(file.agent_id, file.name): file for file in _candidates(erasures)}
    begun, fileless = list(Tombstone.objects.exclude(artifact=None)), []
    for erasure in sorted(erasures, key=lambda erasure: erasure.erased_at):
        file = standing.get(erasure.copy_digest)
        if file is not None and was_erased(journal.entry_for(file), [erasure]):
            del standing[erasure.copy_digest]
            if file.pk is None:
                file.save()
            if all(tombstone.artifact_id != file.pk for tombstone in begun):
                same = {"copy_digest": erasure.copy_digest, "erased_at": erasure.erased_at}
                values = asdict(erasure) | {"artifact": file, "finished": False}
                tombstone = Tombstone.objects.filter(**same).first() or Tombstone()
                for field, value in values.items():
                    setattr(tombstone, field, value)
                tombstone.save()
                begun.append(tombstone)
        elif (erasure.copy_digest, erasure.erased_at) not in known:
            fileless.append(erasure)
    erase.carry_out(begun)
    # The backup may hold what the agent wrote, and be older than its archived copy.
    tombstones = [Tombstone(**asdict(erasure), finished=True) for erasure in fileless]
    remove_copies(tombstones)
    with journal.journal_lock():
        journal.append(*fileless)
    Tombstone.objects.bulk_create(tombstones)


def _candidates(erasures: Collection[Erasure]) -> Iterator[Artifact]:
    """The files whose archive names were erased. One that is on disk and has no row is given unsaved."""
    digests = {erasure.copy_digest for erasure in erasures}
    agents = {erasure.agent_id for erasure in erasures}
    rows = Artifact.objects.filter(agent__in=agents).values_list("agent", "name")
    with_row = {key for key in rows.iterator() if digest_of(*key) in digests}
    for files in rows_in_batches(with_row):
        yield from files
    on_disk = {(agent_id, name) for agent_id in agents for name in names_in(Agent(pk=agent_id))}
    entries = {
        entry.key: entry
        for entry in journal.read()
        if isinstance(entry, Entry) and digest_of(*entry.key) in digests
    }
    for key in (on_disk | entries.keys()) - with_row:
        if (
            journal.is_storable(key[1])
            and digest_of(*key) in digests
            and (file := _without_row(key, entries.get(key)))
        ):
            yield file


def _without_row(key: Key, entry: Entry | None) -> Artifact | None:
    file = Artifact(
        agent_id=key[0], name=key[1], mtime=0, size=0, origin=Origin.UNKNOWN, predates_ledger=True
    )
    file.display_name = real_name(split_archive_name(key[1])[1])
    if entry is not None:
        file.origin = entry.origin
        for field in journal.SHARED_FIELDS:
            setattr(file, field, getattr(entry, field))
    if not file.sha256:
        try:
            with file.open() as opened:
                file.size, file.sha256 = opened.stat.st_size, sha256_of(opened)
        except Refusal:
            return None
    return file
