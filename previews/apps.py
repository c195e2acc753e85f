from importlib import import_module

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

_WITH_RECEIVERS_OR_JOBS = ["conversions", "health", "indexing", "scan_indexing", "worker"]


class PreviewsConfig(AppConfig):
    name = "previews"
    verbose_name = _("Previews")

    def ready(self) -> None:
        for module in _WITH_RECEIVERS_OR_JOBS:
            import_module(f"previews.{module}")
