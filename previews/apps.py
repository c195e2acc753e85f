import os
from importlib import import_module
from pathlib import Path

from django.apps import AppConfig
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from artifacts.system import programs

_WITH_RECEIVERS = ["conversions", "health", "indexing", "worker"]


class PreviewsConfig(AppConfig):
    name = "previews"
    verbose_name = _("Previews")

    def ready(self) -> None:
        programs.secrets.add(settings.DUDUCLAW_HOME)
        database = settings.DATABASES["default"]
        if "sqlite" in database["ENGINE"]:
            file = os.path.realpath(database["NAME"])
            programs.secrets.update(Path(file + ending) for ending in ("", "-wal", "-shm", "-journal"))
        for module in _WITH_RECEIVERS:
            import_module(f"previews.{module}")
