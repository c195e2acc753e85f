"""The `duduclaw` command: Django's management commands with this project's settings."""

import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "duduclaw.settings")
    try:
        # Left to Django, a bad setting would surface as "Unknown command".
        from django.conf import settings

        settings.INSTALLED_APPS  # noqa: B018
    except ImproperlyConfigured as error:
        sys.exit(f"duduclaw: {error}")
    execute_from_command_line(["duduclaw", *sys.argv[1:]])


if __name__ == "__main__":
    main()
