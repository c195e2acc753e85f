"""What `prune` takes from workspaces: the copies of pruned files, and the folders of old turns that had no chat."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Q
from django.utils import timezone

from artifacts.models import SHARED, Agent, Artifact
from artifacts.store.importing import batches
from artifacts.store.journal import is_storable
from artifacts.system.places import ARCHIVE_FOLDER, CHATS_FOLDER, turn_id_in
from delivery.erasure.walking import last_written, remove_tree, walk, workspaces_of


@dataclass
class WorkspacePruning:
    """How many folders of turns went, or would go."""

    turns: int = 0
    failures: list[str] = field(default_factory=list)


def prune_workspaces(before: datetime, dry_run: bool) -> WorkspacePruning:
    """Call it after the files were pruned. It goes by their rows, so it also finishes a run that was cut short."""
    outcome = WorkspacePruning()
    for agent in Agent.objects.real():
        for workspace in workspaces_of(agent):
            try:
                if _is_of_an_old_turn(agent, workspace, before):
                    if not dry_run:
                        remove_tree(agent.directory, (CHATS_FOLDER, workspace))
                    outcome.turns += 1
                elif not dry_run:
                    for name in list(_pruned_in(agent, workspace)):
                        remove_tree(agent.directory, (CHATS_FOLDER, workspace, ARCHIVE_FOLDER, name))
            except OSError as error:
                outcome.failures.append(f"{agent.pk}/{CHATS_FOLDER}/{workspace}: {error.strerror}")
    return outcome


def _is_of_an_old_turn(agent: Agent, workspace: str, before: datetime) -> bool:
    if (turn_id := turn_id_in(workspace)) is None:
        return False
    turn = agent.turns.filter(pk=turn_id)
    if not turn.exists():
        # The folder has outlived a database.
        return last_written(agent, workspace) < before.timestamp()
    is_open = Q(closed_at=None, expires_at__gt=timezone.now())
    in_use = Q(replies__due_at__isnull=False) | Q(replies__created_at__gte=before)
    return not turn.filter(Q(received_at__gte=before) | is_open | in_use).exists()


def _pruned_in(agent: Agent, workspace: str) -> Iterator[str]:
    parts = (CHATS_FOLDER, workspace, ARCHIVE_FOLDER)
    items = walk(agent.directory, parts, lambda folder: len(folder.above) < len(parts))
    names = [
        item.name
        for item in items
        if item.is_file and len(item.above) == len(parts) and is_storable(item.name)
    ]
    # Staff may have sent it another agent's file.
    ours = Q(agent__in=[agent.pk, SHARED]) | Q(deliveries__reply__agent=agent)
    for some in batches(names):
        files = Artifact.objects.filter(ours, agent__in=Agent.objects.all(), name__in=some)
        yield from set(files.exclude(pruned_at=None).values_list("name", flat=True))
