"""A file as page images, beside the list or on its own page, where its story is told too."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from PIL import Image

from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.formats.pdf.pages import NoSuchPage
from artifacts.models import Artifact, Scan
from artifacts.system.file_types import Family
from artifacts.system.refusal import Cause, Refusal
from duduclaw.console.files.rows import FileRow, rows_for
from duduclaw.console.pages import page, visible_file
from previews.conversions import NotConverted, request_preview
from previews.kinds import needs_pdf
from previews.states import REASONS, Preview, State, previews_of
from previews.thumbnails import thumbnail

PAGE_WIDTH = 1200
MAX_PAGES = 200
MAX_VERSIONS = 50


@dataclass(frozen=True)
class Pages:
    """`size` is the first page's, and keeps a place for each of the others until it is drawn."""

    preview: Preview
    count: int = 0
    size: tuple[int, int] = (0, 0)
    opens_as_image: bool = False
    width = PAGE_WIDTH

    @property
    def waiting(self) -> bool:
        return self.preview.state in (State.CONVERTING, State.NOT_CONVERTED)

    @property
    def shown(self) -> range:
        return range(1, min(self.count, MAX_PAGES) + 1)


def pane(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "console/files/pane.html", _viewed(request, visible_file(request, pk)))


def story(request: HttpRequest, pk: int) -> HttpResponse:
    file = visible_file(request, pk)
    others = Artifact.objects.versions_of(file).exclude(pk=file.pk)[:MAX_VERSIONS]
    return page(
        request,
        "files/story",
        title=file.display_name,
        versions=rows_for(request.user, list(others)),
        scan=Scan.objects.filter(pk=file.pk).first(),
        changed=_was_changed(file),
        **_viewed(request, file),
    )


def _viewed(request: HttpRequest, file: Artifact) -> dict[str, Any]:
    """Starts the conversion and never waits for it: the page asks again while it is `waiting`."""
    # A request that only asks again must not retry a failure, or the failure would never be shown.
    if "again" not in request.GET or previews_of([file])[file.pk].state == State.NOT_CONVERTED:
        request_preview(file)
    [row] = rows_for(request.user, [file])
    newest = Artifact.objects.versions_of(file).first()
    return {"row": row, "file": file, "pages": _pages_of(row), "newer": newest if newest != file else None}


def _pages_of(row: FileRow) -> Pages | None:
    if not row.present:
        return None
    if row.preview.state != State.READY:
        return Pages(row.preview)
    try:
        opens_as_image = row.file.format.family is Family.IMAGE and not needs_pdf(row.file)
        first = thumbnail(row.file, 1, PAGE_WIDTH, convert=False)
    except NotConverted:
        return Pages(Preview(State.CONVERTING))
    except DocumentError as error:
        return Pages(Preview(State.FAILED, REASONS[error.problem]))
    except (NoSuchPage, Refusal):
        return Pages(Preview(State.FAILED, REASONS[Problem.UNREADABLE]))
    with first.png, Image.open(first.png) as picture:
        return Pages(row.preview, first.page_count, picture.size, opens_as_image)


def _was_changed(file: Artifact) -> bool:
    try:
        with file.open_unchanged():
            return False
    except Refusal as refusal:
        return refusal.cause is Cause.CHANGED
