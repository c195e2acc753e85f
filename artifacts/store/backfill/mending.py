"""Brings rows that exist and the journal into step again, after one of them was restored from a backup."""

from collections.abc import Iterable

from django.db import transaction

from artifacts.models import Artifact, ChatTombstone, Tombstone
from artifacts.models.files import READ_ATTEMPTS, digest_of
from artifacts.store import journal
from artifacts.store.backfill.survey import Survey
from artifacts.store.erase import finish_erasures
from artifacts.store.importing import erasure_lock, rows_in_batches, was_erased
from artifacts.store.journal_audit import Key
from artifacts.store.prune import mark_pruned
from artifacts.system.refusal import Refusal


def mend(survey: Survey, *, dry_run: bool) -> None:
    report = survey.report
    back = {
        key for key, row in survey.settled.items() if row.pruned and key in survey.on_disk and _is_whole(key)
    }
    erased = _erased_unseen(survey)
    lost = survey.unjournalled - survey.pruned_unseen.keys() - erased - back
    report.returned, report.rejournalled = len(back), len(lost)
    report.removed = len(erased) + len(survey.pruned_unseen)
    if dry_run:
        return
    for rows in rows_in_batches(back):
        rows.update(pruned_at=None, read_attempts_left=READ_ATTEMPTS)
    for rows in rows_in_batches(survey.pruned_unseen):
        with erasure_lock(), transaction.atomic():
            for file in rows:
                mark_pruned(file, survey.pruned_unseen[file.agent_id, file.name])
    _erase_again(erased)
    _journal_again(lost | back)
    _journal_erasures_again(survey)


def _is_whole(key: Key) -> bool:
    try:
        for artifact in Artifact.objects.filter(agent=key[0], name=key[1]):
            artifact.open_unchanged().stream.close()
    except Refusal:
        return False
    return True


def _erased_unseen(survey: Survey) -> set[Key]:
    """The rows of files that are gone, and whose erasure only the journal remembers."""
    erasures = {erasure.copy_digest: erasure for erasure in survey.erasures}
    gone = (survey.settled.keys() | survey.unknown.keys()) - survey.on_disk if erasures else set()
    return {
        (file.agent_id, file.name)
        for rows in rows_in_batches(key for key in gone if digest_of(*key) in erasures)
        for file in rows.filter(tombstone=None)
        if was_erased(journal.entry_for(file), [erasures[digest_of(file.agent_id, file.name)]])
    }


def _erase_again(keys: set[Key]) -> None:
    if not keys:
        return
    with erasure_lock():
        for rows in rows_in_batches(keys):
            for file in rows.filter(tombstone=None):
                own = Tombstone.objects.filter(copy_digest=digest_of(file.agent_id, file.name))
                Tombstone.objects.filter(pk=own.latest("erased_at").pk).update(artifact=file, finished=False)
    finish_erasures()


def _journal_again(keys: Iterable[Key]) -> None:
    """The database is the source of truth, so the journal is told again what it lost or has otherwise."""
    for rows in rows_in_batches(keys):
        with erasure_lock():
            entries = [
                journal.stored_entry(file) for file in rows.filter(tombstone=None).select_related("link")
            ]
            with journal.journal_lock():
                journal.append(*entries)


def _journal_erasures_again(survey: Survey) -> None:
    known = {(erasure.copy_digest, erasure.erased_at) for erasure in survey.erasures}
    done = Tombstone.objects.filter(artifact=None)
    lost: list[journal.Record] = [
        journal.erasure_for(each) for each in done if (each.copy_digest, each.erased_at) not in known
    ]
    chats = map(journal.chat_erasure_for, ChatTombstone.objects.filter(rows_gone=True))
    known_chats = {(erasure.chat, erasure.chat_erased_at) for erasure in survey.chat_erasures}
    lost += [erasure for erasure in chats if (erasure.chat, erasure.chat_erased_at) not in known_chats]
    if lost:
        with journal.journal_lock():
            journal.append(*lost)
