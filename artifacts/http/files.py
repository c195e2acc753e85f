"""Sends an open file under its real name, with ETag, 304 and Range."""

import os
import re
from collections.abc import Iterator
from typing import BinaryIO
from urllib.parse import quote

from django.http import FileResponse, HttpRequest, HttpResponseBase, JsonResponse
from django.utils.cache import get_conditional_response
from django.utils.http import quote_etag

from artifacts.system.file_types import format_of
from artifacts.system.names import sanitize

_RANGE = re.compile(r"bytes=(\d{0,18})-(\d{0,18})", re.ASCII)


def file_response(
    request: HttpRequest, stream: BinaryIO, name: str, *, inline: bool = False, etag: str = ""
) -> HttpResponseBase:
    """Takes over `stream`, a real file. `name` decides the type; only what a browser shows goes inline."""
    stat = os.fstat(stream.fileno())
    etag = quote_etag(etag or f"{stat.st_ino:x}-{stat.st_mtime_ns:x}-{stat.st_size:x}")
    kind = format_of(name)
    inline = inline and kind.opens_in_browser
    response: HttpResponseBase | None = get_conditional_response(request, etag=etag)
    wanted = _wanted_range(request, etag, stat.st_size)
    if response is not None:
        stream.close()
    elif wanted is not None and not wanted:
        stream.close()
        response = JsonResponse(
            {"error": "The range lies outside the file.", "code": "bad_range"}, status=416
        )
        response["Content-Range"] = f"bytes */{stat.st_size}"
        return response
    else:
        response = _body(stream, wanted, stat.st_size, kind.mime)
        response["Content-Disposition"] = disposition(name, inline=inline)
    response["ETag"] = etag
    response["Accept-Ranges"] = "bytes"
    response["Cache-Control"] = "private, no-cache"
    response["X-Content-Type-Options"] = "nosniff"
    if not inline:
        response["Content-Security-Policy"] = "sandbox; default-src 'none'"
    return response


def disposition(name: str, *, inline: bool = False) -> str:
    """RFC 6266: the real name, and a plain one for clients that cannot read it."""
    how = "inline" if inline else "attachment"
    return f"{how}; filename=\"{sanitize(name)}\"; filename*=UTF-8''{quote(name, safe='')}"


def _wanted_range(request: HttpRequest, etag: str, size: int) -> range | None:
    """None for the whole file; an empty range if it cannot be satisfied."""
    match = _RANGE.fullmatch(request.headers.get("Range", ""))
    if not match or request.headers.get("If-Range", etag) != etag:
        return None
    first, last = match.groups()
    if not first:
        return range(max(0, size - int(last)), size) if last else None
    if last and int(last) < int(first):
        return None
    return range(int(first), min(int(last) + 1, size) if last else size)


def _body(stream: BinaryIO, wanted: range | None, size: int, mime: str) -> FileResponse:
    stream.seek(0)
    if wanted is None:
        response = FileResponse(stream, content_type=mime)
        response.block_size = 64 * 1024
        return response
    response = FileResponse(_Slice(stream, wanted), content_type=mime, status=206)
    response["Content-Range"] = f"bytes {wanted.start}-{wanted.stop - 1}/{size}"
    response["Content-Length"] = len(wanted)
    return response


class _Slice:
    def __init__(self, stream: BinaryIO, wanted: range) -> None:
        self.stream = stream
        self.wanted = wanted
        self.close = stream.close

    def __iter__(self) -> Iterator[bytes]:
        self.stream.seek(self.wanted.start)
        while chunk := self.stream.read(min(64 * 1024, self.wanted.stop - self.stream.tell())):
            yield chunk
