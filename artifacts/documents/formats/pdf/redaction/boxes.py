"""The black boxes. Each is a run of █, so that whoever reads the text sees that something stood there."""

from collections.abc import Iterator, Sequence
from typing import Any

import pikepdf
from pikepdf import Array, ContentStreamInstruction, Dictionary, Name, Operator, String

from artifacts.documents.formats.pdf.redaction.letters import ASCENT, DESCENT, Line, Quad, is_inside, quad_of

BLOCK = "█"
_FONT = Name("/DuDuClawRedacted")
# Each block but the last runs on under the next, or a seam would show between them.
_REACHES = {"/a": 1200, "/b": 1000}
_TO_UNICODE = (
    "/CIDInit /ProcSet findresource begin 12 dict begin begincmap /CMapName /Blocks def /CMapType 2 def\n"
    "1 begincodespacerange <00> <FF> endcodespacerange\n2 beginbfchar <61> <2588> <62> <2588> endbfchar\n"
    "endcmap CMapName currentdict /CMap defineresource pop end end"
)


def operation(operator: str, *operands: Any) -> Any:
    return ContentStreamInstruction(list(operands), Operator(operator))


def box_in_line(line: Line) -> list[Any]:
    """Shown just before the first of these glyphs, so that it is read in their place. It leaves the pen there.

    Nothing, unless they run forwards from it.
    """
    first, state = line[0], line[0].source.show.state
    top_left, _, bottom_right, bottom_left = quad_of(line)
    along, up = bottom_right - bottom_left, (top_left - bottom_left) / (ASCENT + DESCENT)
    offset = abs(bottom_left + up * DESCENT - first.start) + abs(
        (along / (first.along or 1)).imag * first.along
    )
    if state.font_name is None or state.font.is_vertical or not first.along or offset >= abs(up) / 20:
        return []
    # One for each em, which tells no more than the box's width does.
    blocks = b"b".rjust(min(round(abs(along / up)), 1000), b"a")
    size = state.size * state.font.em * abs(up / first.up)
    width = abs(along / first.along) * state.font.signs[first.source.show.items[first.source.item]].advance
    return [
        operation("Tf", _FONT, round(size, 4)),
        operation("Tc", 0),
        operation("Tz", round(state.stretch * width * state.size / size / len(blocks), 3)),
        operation("TJ", Array([String(blocks), 1000 * len(blocks)])),
        operation("Tf", state.font_name, state.size),
        operation("Tc", state.spacing),
        operation("Tz", state.stretch),
    ]


def box_alone(quad: Quad) -> Iterator[Any]:
    """One stretched block: a reader would part several where the line leans."""
    top_left, _, bottom_right, bottom_left = quad
    along, up = bottom_right - bottom_left, (top_left - bottom_left) / (ASCENT + DESCENT)
    matrix = (along, up, bottom_left + up * DESCENT)
    yield from (
        operation("q"),
        operation("BT"),
        operation("Tf", _FONT, 1),
        operation("Tc", 0),
        operation("Tz", 100),
        operation("Ts", 0),
    )
    yield operation("Tm", *(round(part, 4) for point in matrix for part in (point.real, point.imag)))
    yield from (operation("Tr", 0), operation("Tj", String("b")), operation("ET"), operation("Q"))


def plain_box(quad: Quad, *, is_black: bool) -> Iterator[Any]:
    yield from [operation("q"), *[operation("g", 0)] * is_black]
    yield from (
        operation("l" if at else "m", round(one.real, 3), round(one.imag, 3)) for at, one in enumerate(quad)
    )
    yield from (operation("f"), operation("Q"))


def add_boxes(pdf: pikepdf.Pdf, root: Any, quads: Sequence[Quad]) -> None:
    """Over a page whose pictures are black there already. Several layers may have had the same words."""
    own = [
        quad for at, quad in enumerate(quads) if not any(is_inside(sum(quad) / 4, one) for one in quads[:at])
    ]
    if own and give_font(pdf, root):
        steps = [one for quad in own for one in box_alone(quad)]
        pikepdf.Page(root).contents_add(b"q\n", prepend=True)
        pikepdf.Page(root).contents_add(b"\nQ\n" + pikepdf.unparse_content_stream(steps))


def give_font(pdf: pikepdf.Pdf, owner: Any) -> bool:
    """False for a form that borrows the resources of whatever draws it."""
    if not isinstance(resources := owner.get("/Resources"), Dictionary):
        return False
    bottom, top = round(-1000 * DESCENT), round(1000 * ASCENT)
    glyphs = {
        name: pdf.make_stream(f"1000 0 d0 0 g 0 {bottom} {reach} {top - bottom} re f".encode())
        for name, reach in _REACHES.items()
    }
    font = Dictionary(
        Type=Name.Font,
        Subtype=Name.Type3,
        BaseFont=_FONT,
        FontMatrix=[0.001, 0, 0, 0.001, 0, 0],
        FontBBox=[0, bottom, max(_REACHES.values()), top],
        CharProcs=glyphs,
        Encoding=Dictionary(Differences=[ord("a"), *map(Name, glyphs)]),
        FirstChar=ord("a"),
        LastChar=ord("b"),
        Widths=[1000, 1000],
        ToUnicode=pdf.make_stream(_TO_UNICODE.encode()),
    )
    if not isinstance(resources.get("/Font"), Dictionary):
        resources.Font = Dictionary()
    resources.Font[_FONT] = pdf.make_indirect(font)
    return True
