"""Slows down the guessing of passwords, at the admin's login and at /api/token alike."""

import hashlib
import math
import time
from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.core.cache import caches
from django.http import HttpRequest
from django.utils.translation import gettext as _

from artifacts.http.errors import ApiError
from artifacts.system.locks import locked

WINDOW_SECONDS = 300
MAX_PER_ACCOUNT = 10
"""From one address, so that nobody can lock another person out."""
MAX_PER_ADDRESS = 100


class TooManyFailures(ApiError):
    def __init__(self, seconds: int) -> None:
        sentence = _("Too many failed attempts to sign in. Try again in %(seconds)d seconds.")
        super().__init__(429, "throttled", sentence % {"seconds": seconds}, retry_after=seconds)


class ThrottledBackend(ModelBackend):
    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **kwargs: Any,
    ) -> Any:
        if request is None:
            return super().authenticate(request, username, password, **kwargs)
        address = request.META.get("REMOTE_ADDR", "")
        account = hashlib.sha256(str(username).encode(errors="replace")).hexdigest()
        _refuse_past_limits(address, account)
        user = super().authenticate(request, username, password, **kwargs)
        if user is None:
            with locked("sign-in"):
                caches["sign-in"].set(address, [*_failures(address), (time.time(), account)], WINDOW_SECONDS)
        return user


def _failures(address: str) -> list[tuple[float, str]]:
    return [each for each in caches["sign-in"].get(address, []) if each[0] > time.time() - WINDOW_SECONDS]


def _refuse_past_limits(address: str, account: str) -> None:
    failures = _failures(address)
    own = [each for each in failures if each[1] == account]
    for counted, limit in ((own, MAX_PER_ACCOUNT), (failures, MAX_PER_ADDRESS)):
        if len(counted) >= limit:
            raise TooManyFailures(max(1, math.ceil(counted[-limit][0] + WINDOW_SECONDS - time.time())))
