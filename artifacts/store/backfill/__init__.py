"""Provenance for files that predate the ledger, and for all files once the database is lost.

It goes only as far as the evidence does. Each batch commits on its own, so it can be cut short and run again.
"""

from django.utils import timezone

from artifacts.models import Agent, Task, Tombstone
from artifacts.signals import imported
from artifacts.store.backfill.changes import new_changes, not_erased, read_changes, store_changes
from artifacts.store.backfill.files import import_files
from artifacts.store.backfill.matching import Writes
from artifacts.store.backfill.mending import mend
from artifacts.store.backfill.report import Report, Skip
from artifacts.store.backfill.survey import Survey
from artifacts.store.backfill.tasks import read_tasks, store_tasks
from artifacts.store.erased_chats import add_chat_tombstones
from artifacts.store.folders import agents_on_disk, remove_stale_temporaries
from artifacts.store.importing import Progress, add_agents, add_tombstones
from artifacts.system.locks import locked

__all__ = ["Report", "backfill"]


def backfill(*, dry_run: bool = False, progress: Progress = lambda done, total: None) -> Report:
    """Waits for any other backfill to end."""
    with locked("backfill"):
        report, began = Report(), timezone.now()
        known_agents = set(Agent.objects.values_list("pk", flat=True))
        on_disk, misnamed = agents_on_disk()
        report.skipped[Skip.BAD_AGENT] += len(misnamed)
        agents = known_agents | on_disk
        if not dry_run:
            add_agents(agents - known_agents)
            for agent_id in agents:
                remove_stale_temporaries(Agent(pk=agent_id))

        survey = Survey(agents, report)
        tasks = read_tasks(report)
        changes = list(
            not_erased(read_changes(report.bad_lines), [*survey.erasures, *Tombstone.objects.all()])
        )
        new = new_changes(changes).values()
        agents |= {task.agent_id for task in tasks} | {change.agent_id for change in new}
        agents |= {entry.agent_id for entry in survey.entries.values() if entry.pruned_at}
        named_tasks = {task.id for task in tasks} | {change.task_id for change in new}
        report.agents, report.changes = len(agents - known_agents), len(new)
        report.tasks = len(named_tasks - set(Task.objects.values_list("pk", flat=True)))
        if not dry_run:
            add_agents(agents - known_agents)
            add_tombstones(survey.erasures)
            add_chat_tombstones(survey.chat_erasures)
            store_tasks(tasks, changes)
            store_changes(new, began)

        import_files(survey, Writes(changes), dry_run=dry_run, progress=progress)
        mend(survey, dry_run=dry_run)
    if not dry_run:
        imported.send(None)
    return report
