"""Puts a picture in the place of what cannot be changed glyph by glyph, and invisible text over a picture."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby
from typing import Any

import pikepdf
import pypdfium2
from pikepdf import Dictionary

from artifacts.documents.formats.ocr.recognised import TextLine
from artifacts.documents.formats.pdf.geometry import Box, BoxIndex, then
from artifacts.documents.formats.pdf.page_pictures import page_picture
from artifacts.documents.formats.pdf.redaction import pixels
from artifacts.documents.formats.pdf.redaction.drawn import Drawn
from artifacts.documents.formats.pdf.redaction.letters import Letter, Quad, box_of, quad_of, words_of
from artifacts.documents.formats.pdf.redaction.objects import rectangle
from artifacts.documents.formats.pdf.redaction.sights import Sight
from artifacts.documents.formats.pdf.text_layer import Words, placed_words

_DPI = 250


def redraw(
    pdf: pikepdf.Pdf, page: Any, shown: pypdfium2.PdfPage, quads: Sequence[Quad], annotation: Any = None
) -> None:
    """The page's own content, or else one of its annotations, as it looks but for `quads`."""
    part = None if annotation is None else rectangle(annotation.get("/Rect"))
    image, to_page = page_picture(shown, _DPI, annotations=annotation is not None, part=part)
    matrix = then((image.width, 0, 0, -image.height, 0, image.height), to_page)
    pixels.store(picture := pdf.make_stream(b""), pixels.painted(image, quads, matrix))
    content = pdf.make_stream(f"q {' '.join(f'{number:.4f}' for number in matrix)} cm /Picture Do Q".encode())
    resources = Dictionary(XObject=Dictionary(Picture=picture))
    if part is None:
        page.Contents, page.Resources = content, resources
    else:
        content.Subtype, content.BBox, content.Resources = pikepdf.Name.Form, list(part), resources
        annotation.AP = Dictionary(N=content)


def stored_words(letters: Sequence[Letter]) -> Iterator[Words]:
    for word in words_of(letters):
        a, b, c, d = ((corner.real, corner.imag) for corner in quad_of(word))
        yield Words("".join(letter.text for letter in word), (a, b, c, d))


def seen_words(sights: Sequence[Sight], page: Box, taken: Sequence[Box], drawn: Drawn) -> list[Words]:
    """What OCR read, but for what is out of view or within `taken`. Layers that hold the same words give them once."""
    index = BoxIndex[Box](page)
    words = []
    for sight in sights:
        for box in taken:
            index.add(box, box)
        view = page.within(sight.tiles[0].clip) if len(sight.tiles) == 1 else page
        # Nothing that someone had covered up becomes searchable.
        covers = BoxIndex[Box](page)
        for box in drawn.covers[sight.tiles[-1].covers + sight.tiles[-1].is_opaque :] if sight.tiles else ():
            covers.add(box, box)
        lines, taken = [], []
        for line in sight.recognised.lines:
            boxes = [box_of(sight.quad([one])) for one in line.characters]
            free = [
                view.holds(*box.centre)
                and not any(other.holds(*box.centre) for other in chain(index.near(box), covers.near(box)))
                for box in boxes
            ]
            for is_free, group in groupby(zip(free, line.characters, strict=True), key=lambda pair: pair[0]):
                if is_free and (kept := TextLine([one for _, one in group], line.is_vertical)).text.strip():
                    lines.append(kept)
            taken += boxes
        words += placed_words(replace(sight.recognised, lines=lines), sight.to_page)
    return words
