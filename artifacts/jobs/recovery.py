"""Takes up what a crash left unfinished: when a cluster starts, when a worker dies, and every minute."""

import logging

from django_q.models import Schedule

from artifacts.jobs.registry import ENTRY_POINT, job, name_of
from artifacts.signals import recovering

logger = logging.getLogger(__name__)


@job("recover")
def recover() -> None:
    for step, outcome in recovering.send_robust(None):
        if isinstance(outcome, Exception):
            logger.error("Recovery step %s.%s failed", step.__module__, step.__qualname__, exc_info=outcome)


def schedule_recovery() -> None:
    call = {"func": ENTRY_POINT, "args": repr(name_of(recover))}
    every_minute = {"schedule_type": Schedule.MINUTES, "minutes": 1}
    Schedule.objects.update_or_create(name="recovery", defaults=call | every_minute)
