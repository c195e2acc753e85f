from typing import Any

from django.core.management.base import BaseCommand

from duduclaw.serving.cluster import run_cluster


class Command(BaseCommand):
    help = "Runs the one django-q cluster that Q_CLUSTER_NAME names. `serve` starts these itself."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        run_cluster()
