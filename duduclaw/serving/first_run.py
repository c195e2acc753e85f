"""Brings the database up to date and sees that someone can sign in. Several machines may start at once."""

import os
import secrets

from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.db import OperationalError

from artifacts.locks import locked

ADMIN = "admin"


def migrate() -> None:
    try:
        with locked("migrate"):
            call_command("migrate", verbosity=0, interactive=False)
    except OperationalError as error:
        raise CommandError(f"The database cannot be used: {error}") from error


def prepare() -> str | None:
    """Returns the first admin's password, if one was generated just now."""
    migrate()
    given = os.environ.pop("DUDUCLAW_ADMIN_PASSWORD", "")
    with locked("migrate"):
        if User.objects.filter(is_superuser=True).exists() or User.objects.filter(username=ADMIN).exists():
            return None
        password = given or secrets.token_hex(10)
        User.objects.create_superuser(ADMIN, password=password)
    return None if given else password
