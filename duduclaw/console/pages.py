"""What each of the console's own pages begins and ends with: finding what was asked for, and the frame."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.utils.translation import gettext

from artifacts.models import Artifact
from artifacts.system.refusal import SENTENCES, Refusal


def page(request: HttpRequest, template: str, **context: Any) -> TemplateResponse:
    return TemplateResponse(request, f"console/{template}.html", admin.site.each_context(request) | context)


def with_menu_if_not_found(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """The browser's Back button after an erasure leads to a 404, and the site's own has no way on."""

    @wraps(view)
    def answer(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        try:
            return view(request, **arguments)
        except Http404:
            response = page(request, "not_found", title=gettext("Not found"))
            response.status_code = 404
            return response

    return answer


def require(request: HttpRequest, permission: str) -> None:
    if not request.user.has_perm(permission):
        raise PermissionDenied


def visible_file(request: HttpRequest, pk: int) -> Artifact:
    return get_object_or_404(Artifact.objects.visible_to(request.user), pk=pk)


def in_words(refusal: Refusal) -> str:
    """In the reader's language."""
    return gettext(SENTENCES[refusal.cause]) % {"detail": refusal.detail}
