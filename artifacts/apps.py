from importlib import import_module
from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _

_WITH_RECEIVERS = ["erase", "recovery", "rounds", "scrubbing"]


class ArtifactsConfig(AppConfig):
    name = "artifacts"
    verbose_name = _("Archive")

    def ready(self) -> None:
        post_migrate.connect(_create_standing_rows, sender=self)
        for module in _WITH_RECEIVERS:
            import_module(f"artifacts.{module}")


def _create_standing_rows(**kwargs: Any) -> None:
    from artifacts.models import SHARED, Agent
    from artifacts.queue import schedule_recovery

    Agent.objects.get_or_create(pk=SHARED)
    schedule_recovery()
