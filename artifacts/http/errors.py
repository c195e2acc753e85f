"""Every error is the same JSON: a sentence that names the cause, and a code."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.utils.translation import gettext
from rest_framework import exceptions, serializers
from rest_framework.response import Response

from artifacts.system import disk_space
from artifacts.system.refusal import Cause, Refusal


class ApiError(exceptions.APIException):
    def __init__(self, status: int, code: str, message: str, *, retry_after: int | None = None) -> None:
        super().__init__(message, code)
        self.status_code = status
        self.wait = retry_after


def not_found(what: str) -> ApiError:
    """Also the answer for what exists and is someone else's."""
    return ApiError(404, "not_found", f"There is no such {what}.")


def larger_than(limit: int) -> ApiError:
    return ApiError(413, "too_large", f"The request is larger than the limit of {limit // 2**20} MiB.")


def no_room() -> ApiError:
    sentence = gettext("The service's disk is full. Please try again once room has been made.")
    return ApiError(503, disk_space.CODE, sentence, retry_after=disk_space.RETRY_AFTER_SECONDS)


def render_error(error: Exception, context: dict[str, Any]) -> Response | None:
    from rest_framework.views import exception_handler  # It imports our parsers, which import this module.

    if disk_space.is_lack_of_room(error):
        error = no_room()
    elif isinstance(error, Refusal):
        error = _from_refusal(error)
    elif isinstance(error, RequestDataTooBig):
        error = larger_than(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    elif isinstance(error, SuspiciousOperation):
        error = ApiError(400, "invalid", "The request has too many fields or files, or a malformed one.")
    response = exception_handler(error, context)
    if response is None:
        return None
    if isinstance(error, exceptions.ValidationError):
        response.data = {"error": " ".join(_sentences(error.detail)), "code": "invalid"}
    else:
        detail = response.data["detail"]
        response.data = {"error": str(detail), "code": str(response.data.get("code", detail.code))}
    return response


def _from_refusal(refusal: Refusal) -> ApiError:
    """A refusal that a view lets through concerns an archived copy that is gone or was tampered with."""
    if refusal.cause is Cause.NOT_FOUND:
        return ApiError(404, "missing", "The file is missing from the archive.")
    return ApiError(404, refusal.cause.value, str(refusal))


def _sentences(detail: Any, field: str = "") -> Iterator[str]:
    if isinstance(detail, Mapping):
        for key, inner in detail.items():
            yield from _sentences(inner, field if key == "non_field_errors" else f"{field}.{key}".lstrip("."))
    elif isinstance(detail, list):
        for inner in detail:
            yield from _sentences(inner, field)
    else:
        yield f"{field}: {detail}" if field else str(detail)


class ErrorSerializer(serializers.Serializer[Any]):
    error = serializers.CharField(help_text="A sentence that names the cause.")
    code = serializers.CharField()


def responses(successes: Mapping[Any, Any], *errors: int) -> dict[Any, Any]:
    """The `responses` of a view's schema: its own, the errors of every route, and `errors`."""
    return {**successes, **dict.fromkeys(sorted({400, 401, 403, 413, 415, 503, *errors}), ErrorSerializer)}
