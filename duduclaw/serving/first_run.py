"""Brings the database up to date and sees that someone can sign in. Several machines may start at once."""

import os
import secrets

from django.contrib.auth.models import User

from artifacts.database import migrate
from artifacts.locks import locked

ADMIN = "admin"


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
