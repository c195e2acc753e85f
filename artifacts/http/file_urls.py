"""The URL by which a route of the API is asked for one file."""

from urllib.parse import urlencode

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from artifacts.models import Artifact


def file_url(request: HttpRequest | None, route: str, file: Artifact) -> str | None:
    """Absolute. None for a pruned file, rather than a dead link."""
    if file.pruned_at is not None:
        return None
    base = (
        request.build_absolute_uri(reverse(route))
        if request
        else settings.DUDUCLAW_PUBLIC_URL + reverse(route)
    )
    return f"{base}?{urlencode({'agent': file.agent_id, 'name': file.name})}"
