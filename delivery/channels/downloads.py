"""Fetching a file that somebody sent: under the size cap, from the platform's hosts, and really the file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import BinaryIO

import httpx

from artifacts.system.fence import MAX_FILE_SIZE, too_large
from artifacts.system.file_types import format_of
from artifacts.system.refusal import Cause, Refusal
from delivery.channels.http import Http
from delivery.channels.incoming import Attachment

MAX_REDIRECTS = 5


@dataclass(frozen=True)
class Source:
    url: str
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Hosts:
    """Where a platform keeps files: its `domains` and theirs, over HTTPS, and the channel's `base_url`."""

    domains: tuple[str, ...]
    base_url: str

    def __contains__(self, address: str) -> bool:
        try:
            url = httpx.URL(address)
            if _origin(address) == _origin(self.base_url):
                return True
        except httpx.InvalidURL:
            return False
        own = any(f".{url.host}".endswith(f".{domain}") for domain in self.domains)
        return own and url.scheme == "https" and url.port is None


def fetch(http: Http, source: Source, hosts: Hosts, attachment: Attachment, into: BinaryIO) -> None:
    url = source.url
    for _ in range(MAX_REDIRECTS + 1):
        if url not in hosts:
            raise Refusal(Cause.DOWNLOAD_FAILED, "the address is not one of the platform's own")
        credentials = source.headers if _origin(url) == _origin(source.url) else {}
        with http.stream("GET", url, headers={"Accept-Encoding": "identity", **credentials}) as response:
            if response.next_request is None:
                if response.status_code != httpx.codes.OK:
                    raise http.failure(response)
                _copy(response, attachment, into)
                return
            url = str(response.next_request.url)
    raise Refusal(Cause.DOWNLOAD_FAILED, "too many redirects")


def _copy(response: httpx.Response, attachment: Attachment, into: BinaryIO) -> None:
    if int(response.headers.get("content-length", 0)) > MAX_FILE_SIZE:
        raise too_large()
    size = 0
    for chunk in response.iter_bytes():
        size += len(chunk)
        if size > MAX_FILE_SIZE:
            raise too_large()
        into.write(chunk)
    # People do send HTML, also named .xls. Its announced size, or else its name, tells it from a login page.
    expected = size == attachment.size if attachment.size else format_of(attachment.name).mime == "text/html"
    if response.headers.get("content-type", "").lower().startswith("text/html") and not expected:
        raise Refusal(Cause.DOWNLOAD_FAILED, "the platform sent a login page; check the bot's permissions")


def _origin(address: str) -> tuple[str, str, int | None]:
    url = httpx.URL(address)
    return url.scheme, url.host, url.port
