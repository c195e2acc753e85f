"""`Authorization: Bearer`, with a user's JWT or an agent's API key."""

from typing import Any

from drf_spectacular.contrib.rest_framework_simplejwt import SimpleJWTScheme
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework_simplejwt.authentication import JWTAuthentication

from artifacts.models import ApiKey


class BearerAuthentication(JWTAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, Any] | None:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme != "Bearer" or not secret.startswith(ApiKey.PREFIX):
            return super().authenticate(request)
        holder = ApiKey.objects.holder(secret.strip())
        if holder is None:
            raise AuthenticationFailed("The API key is unknown or was revoked.", "invalid_api_key")
        return holder, None


class BearerScheme(SimpleJWTScheme):  # type: ignore[no-untyped-call]
    target_class = BearerAuthentication  # type: ignore[assignment]
    name = "bearer"
