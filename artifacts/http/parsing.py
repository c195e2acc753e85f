"""Reads requests, refusing an oversized one before any of it is parsed."""

from collections.abc import Iterable, Mapping
from typing import IO, Any

from django.conf import settings
from rest_framework.exceptions import ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from artifacts.http.errors import larger_than

MAX_MULTIPART_MIB = 200


def _refuse_over(limit: int, context: Mapping[str, Any] | None) -> None:
    if context and int(context["request"].META.get("CONTENT_LENGTH") or 0) > limit:
        raise larger_than(limit)


class BoundedJSONParser(JSONParser):
    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        _refuse_over(settings.DATA_UPLOAD_MAX_MEMORY_SIZE, parser_context)
        try:
            parsed = super().parse(stream, media_type, parser_context)
        except RecursionError as error:
            raise ParseError("JSON parse error - nested too deeply") from error
        if parsed is None:
            raise ParseError("JSON parse error - expected an object, not null")
        return parsed


class BoundedMultiPartParser(MultiPartParser):
    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        _refuse_over(MAX_MULTIPART_MIB * 2**20, parser_context)
        return super().parse(stream, media_type, parser_context)


class AnyAccept(DefaultContentNegotiation):
    """An `<img>` or a PDF viewer asks for its own type, and must get the file or a JSON error, not a 406."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
