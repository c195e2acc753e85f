from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate


class ConsoleConfig(AppConfig):
    name = "duduclaw.console"

    def ready(self) -> None:
        from duduclaw.api.office_group import create_office_group

        # The signal is sent only for apps that have models.
        post_migrate.connect(create_office_group, sender=apps.get_app_config("delivery"))
