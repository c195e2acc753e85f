from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class ArtifactsConfig(AppConfig):
    name = "artifacts"
    verbose_name = _("Archive")

    def ready(self) -> None:
        post_migrate.connect(_create_standing_rows, sender=self)


def _create_standing_rows(**kwargs: Any) -> None:
    from artifacts.models import SHARED, Agent
    from artifacts.queue import schedule_recovery

    Agent.objects.get_or_create(pk=SHARED)
    schedule_recovery()
