"""Follows content streams, and notes what they draw and where: text, pictures, and shapes that may be lettering."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, repeat
from typing import Any

import pikepdf
from pikepdf import Dictionary, Name, Stream, String

from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.formats.pdf.geometry import IDENTITY, Box, then
from artifacts.documents.formats.pdf.redaction.drawn import Drawn, Outline, Path, Placement, Show, State
from artifacts.documents.formats.pdf.redaction.fonts import Font, Fonts
from artifacts.documents.formats.pdf.redaction.objects import (
    EVERYWHERE,
    is_content,
    matrix_of,
    members,
    part,
    rectangle,
    steps_of,
)

_MOST_OPERATORS, _DEEPEST = 5_000_000, 40
_FILLS = frozenset(("f", "F", "f*", "B", "B*", "b", "b*"))
_PATH_ENDS = _FILLS | {"S", "s", "n"}
_WHITE = {"g": 1, "rg": 1, "sc": 1, "k": 0}
_SHOWS = frozenset(("Tj", "TJ", "'", '"'))
_TEXT_STATE = {
    "Tc": "spacing",
    "Tw": "word_spacing",
    "Tz": "stretch",
    "TL": "leading",
    "Ts": "rise",
    "Tr": "mode",
}


def drawn_by(root: Any, fonts: Fonts) -> Drawn:
    """`root` is a page, with its annotations, or a content stream that no page draws."""
    walk = _Walk(fonts)
    state = State(IDENTITY, fonts.of(None))
    if part(root, "/Subtype") == Name.Image:
        return Drawn(placements=[Placement(root, root, 0, None, IDENTITY, EVERYWHERE, 0, 0)])
    walk.run(root, root.get("/Resources", fonts.form_resources), state)
    for number, annotation in enumerate(members(part(root, "/Annots"))):
        look = part(annotation, "/AP", "/N")
        if isinstance(
            look := look if isinstance(look, Stream) else part(look, part(annotation, "/AS")), Stream
        ):
            inner = rectangle(look.get("/BBox")).moved(matrix_of(look.get("/Matrix")))
            outer = rectangle(annotation.get("/Rect"))
            x, y = outer.width / (inner.width or 1) or 1, outer.height / (inner.height or 1) or 1
            fitted = (x, 0, 0, y, outer.left - x * inner.left, outer.bottom - y * inner.bottom)
            walk.annotation = number
            walk.enter(look, fonts.form_resources, replace(state, matrix=fitted))
        elif members(part(annotation, "/IC")):
            walk.drawn.covers.append(rectangle(annotation.get("/Rect")))
    return walk.drawn


def roots_of(pdf: pikepdf.Pdf, fonts: Fonts) -> Iterator[tuple[int, Any, Drawn]]:
    """Each page with its number, and then with 0 what no page draws: spare pictures, a button's other looks."""
    reached: set[object] = set()
    for number, root in chain(enumerate((page.obj for page in pdf.pages), 1), zip(repeat(0), _drawable(pdf))):
        if number or root.objgen not in reached:
            yield number, root, (drawn := drawn_by(root, fonts))
            reached |= drawn.owners | {placement.key for placement in drawn.placements}


def _drawable(pdf: pikepdf.Pdf) -> Iterator[Any]:
    pictures, masks = [], set()
    for one in pdf.objects:
        if part(one, "/Subtype") == Name.Image and isinstance(one, Stream):
            pictures.append(one)
            masks |= {mask.objgen for key in ("/SMask", "/Mask") if isinstance(mask := one.get(key), Stream)}
        elif is_content(one) or part(one, "/Type") in (Name.Page, Name.Template):
            yield one
        elif isinstance(glyphs := part(one, "/CharProcs"), Dictionary):
            for glyph in glyphs.values():
                if isinstance(glyph, Stream) and re.search(rb"\bBT\s", glyph.read_bytes()):
                    glyph.Resources = glyph.get("/Resources", one.get("/Resources", Dictionary()))
                    yield glyph
    yield from (picture for picture in pictures if picture.objgen not in masks)


class _Walk:
    def __init__(self, fonts: Fonts) -> None:
        self.drawn = Drawn()
        self.annotation: int | None = None
        self._fonts, self._count = fonts, 0
        self._open: list[tuple[int, int]] = []

    def enter(self, form: Any, resources: Any, state: State) -> None:
        if isinstance(form, Stream) and form.objgen not in self._open:
            matrix = then(matrix_of(form.get("/Matrix")), state.matrix)
            clip = state.clip.within(rectangle(form.get("/BBox")).moved(matrix))
            self.run(
                form,
                form.get("/Resources", resources),
                replace(state, matrix=matrix, clip=clip, font_name=None),
            )

    def run(self, owner: Any, resources: Any, state: State) -> None:
        steps = steps_of(owner)
        self._count += len(steps)
        if self._count > _MOST_OPERATORS or len(self._open) > _DEEPEST:
            raise DocumentError(Problem.TOO_COMPLEX, "A page of the PDF draws too much to be redacted.")
        self._open.append(owner.objgen)
        self.drawn.owners.add(owner.objgen)
        base, saved, path, line, is_new_line = state, [], Path(), IDENTITY, True
        spans: list[tuple[int, str] | None] = [None]
        # A state is replaced and never changed, since each `Show` keeps its own.
        for step, instruction in enumerate(steps):
            operator, operands = str(instruction.operator), instruction.operands
            try:
                if operator in _SHOWS:
                    if operator == '"':
                        state = replace(state, word_spacing=float(operands[0]), spacing=float(operands[1]))
                    if operator in "'\"":
                        line, is_new_line = then((1, 0, 0, 1, 0, -state.leading), line), True
                    items = list(items_of(operands[-1], state.font))
                    start, is_new_line = line if is_new_line else None, False
                    self.drawn.shows.append(
                        Show(
                            owner,
                            step,
                            state,
                            start,
                            items,
                            spans[-1],
                            self.annotation,
                            len(self.drawn.covers),
                        )
                    )
                elif operator in ("Td", "TD", "T*"):
                    x, y = (0, -state.leading) if operator == "T*" else map(float, operands[-2:])
                    state = replace(state, leading=-y) if operator == "TD" else state
                    line, is_new_line = then((1, 0, 0, 1, x, y), line), True
                elif operator in ("BT", "Tm"):
                    line, is_new_line = matrix_of(list(operands)[-6:] if operator == "Tm" else None), True
                elif operator == "Tf":
                    font = self._fonts.of(part(resources, "/Font", operands[-2]))
                    state = replace(state, font=font, size=float(operands[-1]), font_name=operands[-2])
                elif operator in _TEXT_STATE:
                    state = replace(state, **{_TEXT_STATE[operator]: float(operands[-1])})  # type: ignore[arg-type]
                elif operator == "q":
                    saved.append(state)
                elif operator == "Q":
                    state = saved.pop()
                elif operator == "cm":
                    state = replace(state, matrix=then(matrix_of(list(operands)[-6:]), state.matrix))
                elif operator in _PATH_ENDS:
                    state, path = self._painted(path, operator, state), Path()
                elif operator in ("BMC", "BDC", "DP"):
                    if isinstance(operands[-1], Dictionary) and operands[-1].keys() != {"/MCID"}:
                        self.drawn.marks.append((owner, step, instruction))
                    given = part(resources, "/Properties", operands[-1]) or operands[-1]
                    actual = part(given, "/ActualText")
                    if operator != "DP":
                        spans.append((step, str(actual)) if isinstance(actual, String) else spans[-1])
                elif operator == "EMC":
                    spans = spans[:-1] or [None]
                elif operator in ("Do", "INLINE IMAGE"):
                    drawn = (
                        part(resources, "/XObject", operands[0]) if operator == "Do" else instruction.iimage
                    )
                    if operator == "Do" and part(drawn, "/Subtype") != Name.Image:
                        self.enter(drawn, resources, state)
                    else:
                        before = len(self.drawn.shows), len(self.drawn.covers)
                        placed = Placement(drawn, owner, step, resources, state.matrix, state.clip, *before)
                        self.drawn.placements.append(placed)
                        self.drawn.covers += [placed.box.within(state.clip)] * placed.is_opaque
                elif operator in _WHITE:
                    state = replace(state, is_white=all(one == _WHITE[operator] for one in operands))
                elif operator in ("scn", "SCN"):
                    self._pattern(part(resources, "/Pattern", operands[-1]), resources, base)
                elif operator == "gs":
                    given = part(resources, "/ExtGState", operands[0])
                    self.enter(part(given, "/SMask", "/G"), resources, state)
                    if font_and_size := members(part(given, "/Font")):
                        state = replace(
                            state,
                            font=self._fonts.of(font_and_size[0]),
                            size=float(font_and_size[1]),
                            font_name=None,
                        )
                else:
                    path.add(operator, operands)
            except (IndexError, TypeError, ValueError):
                continue  # As a viewer does.
        self._open.pop()

    def _pattern(self, pattern: Any, resources: Any, base: State) -> None:
        if isinstance(pattern, Stream) and pattern.objgen not in self.drawn.owners:
            before = len(self.drawn.outlines)
            self.enter(pattern, resources, base)
            if len(self.drawn.outlines) > before:
                self.drawn.outlines.append(Outline(EVERYWHERE, self.annotation, _MOST_OPERATORS))

    def _painted(self, path: Path, operator: str, state: State) -> State:
        if not path.points:
            return state
        box = Box.around(path.points).moved(state.matrix)
        if path.may_be_lettering and (operator != "n" or path.clips):
            self.drawn.outlines.append(
                Outline(box, self.annotation, len(self.drawn.covers), not state.is_white)
            )
        elif operator in _FILLS:
            self.drawn.covers.append(box.within(state.clip))
        return replace(state, clip=state.clip.within(box)) if path.clips else state


def items_of(shown: Any, font: Font) -> Iterator[bytes | float]:
    for item in members(shown) or [shown]:
        if isinstance(item, String):
            font.used.update(codes := font.codes(bytes(item)))
            yield from codes
        elif not isinstance(item, pikepdf.Object | None):
            yield float(item)
