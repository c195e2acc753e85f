import os
from importlib import import_module
from pathlib import Path
from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _

from artifacts.system.processes import programs

_WITH_RECEIVERS_OR_JOBS = [
    "jobs.recovery",
    "jobs.work_queues",
    "store.erase",
    "store.recovery",
    "store.scrubbing",
    "tasks.rounds",
]


class ArtifactsConfig(AppConfig):
    name = "artifacts"
    verbose_name = _("Archive")

    def ready(self) -> None:
        _hide_the_home_from_commands()
        post_migrate.connect(_create_standing_rows, sender=self)
        for module in _WITH_RECEIVERS_OR_JOBS:
            import_module(f"artifacts.{module}")


def _hide_the_home_from_commands() -> None:
    programs.secrets.add(settings.DUDUCLAW_HOME)
    database = settings.DATABASES["default"]
    if "sqlite" in database["ENGINE"]:
        file = os.path.realpath(database["NAME"])
        programs.secrets.update(Path(file + ending) for ending in ("", "-wal", "-shm", "-journal"))


def _create_standing_rows(**kwargs: Any) -> None:
    from artifacts.jobs.recovery import schedule_recovery
    from artifacts.models import SHARED, Agent

    Agent.objects.get_or_create(pk=SHARED)
    schedule_recovery()
