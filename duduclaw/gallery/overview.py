"""One picture of the gallery: for each firm, a row of its pages and slides."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from PIL import Image, ImageOps

from duduclaw.gallery import Built

# The documents that are shown, each with the number of a page. Slides stand two high.
_COLUMNS = (
    [("quotation", 1)],
    [("report", 1)],
    [("report", 4)],
    [("board-review", 1), ("board-review", 5)],
    [("pitch", 2), ("board-review", 2)],
)
_HEIGHT, _GAP = 480, 20
_GROUND, _EDGE = "#E9ECF0", "#C9CED6"


def draw(documents: Sequence[Built], target: Path) -> bool:
    """False if none of these documents has a page that it shows."""
    firms = groupby(documents, key=lambda each: each.path.parent)
    rows = [row for _, own in firms if (row := _row({each.path.stem: each.pages for each in own}))]
    if not rows:
        return False
    width = max(left + page.width for row in rows for left, _, page in row) + _GAP
    sheet = Image.new("RGB", (width, len(rows) * (_HEIGHT + _GAP) + _GAP), _GROUND)
    for index, row in enumerate(rows):
        for left, top, page in row:
            sheet.paste(page, (left, _GAP + index * (_HEIGHT + _GAP) + top))
    sheet.save(target, optimize=True)
    return True


def _row(pages: dict[str, list[Path]]) -> list[tuple[int, int, Image.Image]]:
    left, row = _GAP, []
    for column in _COLUMNS:
        height = (_HEIGHT + _GAP) // len(column) - _GAP
        paths = [path for name, number in column for path in pages.get(name, [])[number - 1 : number]]
        images = [_framed(path, height) for path in paths]
        row += [(left, index * (height + _GAP), image) for index, image in enumerate(images)]
        left += max((image.width + _GAP for image in images), default=0)
    return row


def _framed(path: Path, height: int) -> Image.Image:
    with Image.open(path) as page:
        page.thumbnail((page.width, height - 2), Image.Resampling.LANCZOS)
        return ImageOps.expand(page.convert("RGB"), 1, _EDGE)
