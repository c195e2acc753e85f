import subprocess
import sys
from datetime import timedelta

import pytest
from django.utils import timezone
from django_q.models import OrmQ, Schedule
from django_q.scheduler import scheduler
from django_q.signing import SignedPackage

from artifacts.jobs import registry
from artifacts.jobs.recovery import recover, schedule_recovery
from artifacts.jobs.registry import Cluster, enqueue, job
from artifacts.jobs.work_queues import wake
from artifacts.signals import recovering


def test_a_new_process_knows_every_name_that_a_stored_job_may_have():
    """To drop or change one of these, write a migration for the jobs that are queued under it."""
    script = "from artifacts.jobs import registry; print(registry.ENTRY_POINT, *sorted(registry._jobs))"
    command = [sys.executable, "-m", "duduclaw", "shell", "--no-imports", "--command", script]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout.split() == [
        "artifacts.jobs.registry.run",
        "apply_bounce",
        "archive_produced",
        "finish_chat_erasures",
        "finish_erasures",
        "recover",
        "work",
    ]


def test_a_queued_job_holds_only_its_name_and_plain_values(db):
    wake(Cluster.AGENTS)
    task = SignedPackage.loads(OrmQ.objects.get(key="agents").payload)
    assert (task["func"], repr(task["args"])) == (registry.ENTRY_POINT, "('work', 'agents')")


def test_an_object_as_an_argument_and_a_function_with_no_name_are_refused(db):
    with pytest.raises(TypeError):
        enqueue(recover, timezone.now())
    with pytest.raises(KeyError):
        enqueue(print)
    assert not OrmQ.objects.exists()


def test_a_name_cannot_be_given_twice():
    with pytest.raises(ValueError, match="recover"):
        job("recover")(print)


@pytest.mark.django_db(transaction=True)
def test_the_schedule_is_brought_up_to_date_and_runs_recovery(drain, home):
    schedule_recovery()
    Schedule.objects.update(func="somewhere.else", args="", next_run=timezone.now() - timedelta(seconds=1))
    schedule_recovery()
    runs = []

    def note(**kwargs):
        runs.append(1)

    recovering.connect(note)
    try:
        scheduler()
        drain()
    finally:
        recovering.disconnect(note)
    assert runs == [1]
