"""The answers for requests that reach no view, or break one: JSON for programs, a page for people."""

import sys
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from artifacts.http.errors import no_room
from artifacts.system import disk_space
from duduclaw.throttling import TooManyFailures

_FOR_PROGRAMS = ("/api", "/webhooks", "/healthz", "/metrics")
_NEW_WORK = ("/api/replies", "/api/turns", "/api/documents", "/api/files")


def _answer(request: HttpRequest, status: int, code: str, title: str, advice: str) -> HttpResponse:
    if request.path.startswith(_FOR_PROGRAMS):
        return JsonResponse({"error": advice, "code": code}, status=status)
    return HttpResponse(render_to_string("notice.html", {"title": title, "advice": advice}), status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = _("The request is malformed or too large, or names a host that is not served here.")
    return _answer(request, 400, "invalid", _("Bad request"), advice)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _answer(request, 404, "not_found", _("Not found"), _("There is nothing at this address."))


def disk_full(request: HttpRequest) -> HttpResponse:
    response = _answer(request, 503, disk_space.CODE, _("The disk is full"), str(no_room().detail))
    response["Retry-After"] = str(disk_space.RETRY_AFTER_SECONDS)
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    if disk_space.is_lack_of_room(
        sys.exception()
    ):  # In a middleware, such as the one that saves the session.
        return disk_full(request)
    advice = _("Something went wrong in the service; its log has the details.")
    return _answer(request, 500, "internal", _("Server error"), advice)


def _brings_work(request: HttpRequest) -> bool:
    """Refused before the disk is quite full, so that its caller keeps it and none is left half done.

    Erasing makes room, and not every platform delivers a webhook again: those are tried while they can succeed.
    """
    return request.method == "POST" and request.path.startswith(_NEW_WORK)


class FailuresMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        # Django reads a body of unstated length as empty, and would then complain of missing fields.
        if "HTTP_TRANSFER_ENCODING" in request.META and not request.META.get("CONTENT_LENGTH"):
            advice = _("The request has no Content-Length header.")
            return _answer(request, 411, "length_required", _("Bad request"), advice)
        if _brings_work(request) and disk_space.is_short():
            return disk_full(request)
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if disk_space.is_lack_of_room(error):
            return disk_full(request)
        if not isinstance(error, TooManyFailures):
            return None
        response = _answer(request, 429, "throttled", _("Please wait"), str(error.detail))
        response["Retry-After"] = str(error.wait)
        return response
