"""Brings the database up to date and sees that someone can sign in. Several machines may start at once."""

import os
import secrets

from django.contrib.auth.models import User
from django.db.models import Q

from artifacts.store.database import LOCK, migrate
from artifacts.system.locks import locked

ADMIN = "admin"
_PASSWORD = "DUDUCLAW_ADMIN_PASSWORD"


def prepare() -> str | None:
    """Returns the first admin's password, if one was generated just now."""
    migrate()
    given, generated = os.environ.get(_PASSWORD, ""), None
    with locked(LOCK):
        if not User.objects.filter(Q(is_superuser=True) | Q(username=ADMIN)).exists():
            generated = None if given else secrets.token_hex(10)
            User.objects.create_superuser(ADMIN, password=given or generated)
    os.environ.pop(_PASSWORD, None)
    return generated
