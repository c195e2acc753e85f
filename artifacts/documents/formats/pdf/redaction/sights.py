"""Reads by OCR what is not stored as text: pictures, and the parts of a page that have outlines."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

import pikepdf
from PIL import Image

from artifacts.documents.formats.ocr.limits import require_within_limit
from artifacts.documents.formats.ocr.recognised import Character, Recognised
from artifacts.documents.formats.pdf.geometry import Matrix, extent, then
from artifacts.documents.formats.pdf.redaction import pixels
from artifacts.documents.formats.pdf.redaction.drawn import UNIT, Placement
from artifacts.documents.formats.pdf.redaction.glyphs import inverse
from artifacts.documents.formats.pdf.redaction.letters import ASCENT, DESCENT, Letter, Quad, at

ADVICE = "redact some at a time with `pages`, and `merge` the results"
# In pixels: nothing lower or narrower can be read.
_LEAST_SIDE = 8
# Of a line's height, along it and across it.
_MARGINS = 0.05, 0.08


@dataclass(eq=False)
class Sight:
    """What was read in a picture. `tiles` are the PDF's pictures that it was made of; none, if it shows a page."""

    recognised: Recognised
    to_page: Matrix
    tiles: Sequence[Placement] = ()

    def letters(self) -> list[Letter]:
        """In the upright picture."""
        letters = []
        for number, line in enumerate(self.recognised.lines):
            for one in line.characters:
                width, height = one.right - one.left, one.bottom - one.top
                if line.is_vertical:
                    corner, along, up = (
                        complex(one.left, -one.top),
                        -1j * height,
                        width / (ASCENT + DESCENT) + 0j,
                    )
                else:
                    corner, along, up = (
                        complex(one.left, -one.bottom),
                        width + 0j,
                        1j * height / (ASCENT + DESCENT),
                    )
                letters.append(
                    Letter(
                        one.text, corner + up * DESCENT, along, up, one.is_doubtful, Seen(self, number, one)
                    )
                )
        return letters

    def quad(self, characters: Sequence[Character]) -> Quad:
        return tuple(at(complex(*corner), self.to_page) for corner in self.recognised.corners(characters))


class Seen(NamedTuple):
    sight: Sight
    line: int
    character: Character


def quads_of(letters: Sequence[Letter]) -> Iterator[tuple[Sight, Quad]]:
    """On the page, one for each line."""
    for (sight, line), group in groupby(letters, key=lambda letter: letter.source[:2]):
        is_vertical = sight.recognised.lines[line].is_vertical
        grown = []
        for letter in group:
            x, y = (abs(letter.up) * margin for margin in (_MARGINS[::-1] if is_vertical else _MARGINS))
            _, left, top, right, bottom, *_ = letter.source.character
            grown.append(Character("", left - x, top - y, right + x, bottom + y))
        yield sight, sight.quad(grown)


class Reader:
    """Reads the same pixels only once, be they a logo on every page or a picture that the proof comes back to."""

    def __init__(self) -> None:
        self._known: dict[bytes, Recognised] = {}
        self._pages: set[int] = set()

    def read(self, image: Image.Image, page: int) -> Recognised:
        key = hashlib.sha256(image.tobytes()).digest() + repr(image.size).encode()
        if key not in self._known:
            found, nothing = None, Image.new("1", (1, 1))
            if min(image.size) >= _LEAST_SIDE and len(image.getcolors(1) or ()) != 1:
                from artifacts.documents.formats.ocr.recognition import recognise

                self._pages.add(page)
                require_within_limit(len(self._pages - {0}), ADVICE)
                found = replace(recognise(image), page=nothing)
            self._known[key] = found or Recognised([], nothing)
        return self._known[key]


def mosaics(placements: Sequence[Placement]) -> list[list[Placement]]:
    """Printer drivers cut a picture into strips or tiles, which are read together."""
    groups: list[list[Placement]] = []
    whole = UNIT
    for placement in placements:
        box = placement.box
        if groups and whole.grown(1).meets(box) and _goes_on(groups[-1][-1], placement):
            groups[-1].append(placement)
            whole = extent([whole, box])
        else:
            groups.append([placement])
            whole = box
    return groups


def _goes_on(last: Placement, placement: Placement) -> bool:
    """As fine as the last, the same way up, and not over it."""
    one, other = (pixels.to_page(pixels.size_of(tile.picture), tile.matrix) for tile in (last, placement))
    a, b, c, d, *_ = then(other, inverse(one))
    shared = UNIT.moved(then(placement.matrix, inverse(last.matrix))).within(UNIT)
    return max(map(abs, (a - 1, b, c, d - 1))) < 0.2 and min(shared.width, shared.height) < 0.5


def layers_of(pdf: pikepdf.Pdf, tiles: list[Placement]) -> Iterator[tuple[Image.Image, Matrix, bytes]]:
    """The colours and then each mask, with the way from its pixels to the first tile's unit square, and its notes."""
    first = tiles[0]
    if len(tiles) == 1:
        for layer in (first.picture, *pixels.masks_of(first.picture)):
            image, notes = pixels.decoded(pdf, layer, first.resources)
            yield image, pixels.to_page(image.size, (1, 0, 0, 1, 0, 0)), notes
        return
    to_unit = pixels.to_page(pixels.size_of(first.picture), (1, 0, 0, 1, 0, 0))
    back = inverse(then(to_unit, first.matrix))
    boxes = [UNIT.moved(then(tile.matrix, back)) for tile in tiles]
    whole = extent(boxes)
    zoom = min(1, (pixels.MAX_MEGAPIXELS * 1e6 / 4 / max(whole.width * whole.height, 1)) ** 0.5)
    masked = any(True for tile in tiles for _ in pixels.masks_of(tile.picture))
    for is_mask in (False, True)[: 1 + masked]:
        canvas = Image.new("RGB", (round(whole.width * zoom) or 1, round(whole.height * zoom) or 1), "white")
        notes = b""
        for tile, box in zip(tiles, boxes, strict=True):
            if (layer := next(pixels.masks_of(tile.picture), None) if is_mask else tile.picture) is not None:
                image, more = pixels.decoded(pdf, layer, tile.resources)
                left, top, right, bottom = (
                    round(zoom * (edge - whole[side % 2])) for side, edge in enumerate(box)
                )
                canvas.paste(image.resize((right - left or 1, bottom - top or 1)), (left, top))
                notes += more
        yield canvas, then((1 / zoom, 0, 0, 1 / zoom, whole.left, whole.bottom), to_unit), notes


def stretch_of(matrix: Matrix) -> float:
    """How much higher than wide it draws a square, roughly. Negative if it mirrors it."""
    a, b, c, d, *_ = matrix
    return float(f"{(a * d - b * c) / (a * a + b * b or 1):.2g}")


def undistorted(image: Image.Image, to_unit: Matrix, matrix: Matrix) -> tuple[Image.Image, Matrix]:
    """As the page shows it: a bitmap may be stored from the bottom up, and a fax's pixels are not square."""
    if (stretch := stretch_of(then(to_unit, matrix))) > 0:
        image = image.transpose(Image.Transpose.FLIP_TOP_BOTTOM)
        to_unit = then((1, 0, 0, -1, 0, image.height), to_unit)
    if 1.3 < max(tall := abs(stretch) or 1, 1 / tall) < 5 and image.width * image.height < 1e7:
        size = round(image.width / min(tall, 1)), round(image.height * max(tall, 1))
        to_unit = then((image.width / size[0], 0, 0, image.height / size[1], 0, 0), to_unit)
        image = image.resize(size)
    return image, to_unit
