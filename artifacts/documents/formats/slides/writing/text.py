"""Paragraphs as a slide's XML. Whatever the layout already says is left for it to say."""

from collections.abc import Sequence
from itertools import pairwise

from artifacts.documents.content.blocks import Align, Heading, ListItem, Paragraph, Role
from artifacts.documents.content.language import east_asian_tag
from artifacts.documents.content.spans import Span, cut, restyled, spans_of
from artifacts.documents.formats.ooxml.markup import emu, escape
from artifacts.documents.formats.ooxml.shape_text import WRAP
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.frames import LINE_HEIGHT, Frame, Level
from artifacts.documents.formats.slides.writing.markup import colour, fill
from artifacts.documents.formats.slides.writing.panels import LEADING
from artifacts.documents.formats.slides.writing.pieces import (
    INDENT,
    NUMBER_ROOM,
    UNIT_SCALE,
    Passage,
)

ALIGNS = {Align.LEFT: "l", Align.CENTER: "ctr", Align.RIGHT: "r"}
_HIGHEST_START = 32_767
_HIGHLIGHT, _ON_HIGHLIGHT = "FFF2A8", "1F2933"


class Typesetter:
    """For one slide, whose part holds its links."""

    def __init__(self, design: Design, part: str) -> None:
        self._design = design
        self._part = part

    def runs(
        self,
        text: str,
        size: float | None = None,
        ink: str = "",
        font: str = "",
        bold_ink: str = "",
        breaks: Sequence[int] = (),
        bold_size: float = 0,
    ) -> str:
        """Lines start at the `breaks`, which are no part of the text."""
        if breaks:
            look = self._look(Span(text[0]), size, "", font).replace("<a:rPr", f'<a:rPr bmk="{WRAP}"')
            lines = (cut(text, start, end) for start, end in pairwise((0, *breaks, len(text))))
            return f"<a:br>{look}</a:br>".join(self.runs(each, size, ink, font, bold_ink) for each in lines)
        xml = ""
        for span in spans_of(text):
            if span.math:
                from artifacts.documents.formats.ooxml.math_writer import slide_math_xml

                marks = f'sz="{round(size * 100)}"' if size else ""
                xml += slide_math_xml(span.text, span.text == text, marks, fill(ink) * bool(ink))
                continue
            look = self._look(
                span, bold_size * span.bold or size, (bold_ink if span.bold else "") or ink, font
            )
            runs = (
                f"<a:r>{look}<a:t>{escape(line)}</a:t></a:r>" * bool(line) for line in span.text.split("\n")
            )
            xml += f"<a:br>{look}</a:br>".join(runs)
        return xml or self._look(Span(""), size, "", "").replace("a:rPr", "a:endParaRPr")

    def _look(self, span: Span, size: float | None, ink: str, font: str) -> str:
        language = self._design.details.language
        tag = language.tag if span.text.isascii() else east_asian_tag(language) or language.tag
        marks = f' lang="{tag}" altLang="{language.latin_tag}"' + (
            f' sz="{round(size * 100)}"' if size else ""
        )
        marks += ' b="1"' * span.bold + ' i="1"' * span.italic + ' u="sng"' * span.underline
        marks += ' strike="sngStrike"' * span.strike
        marks += (
            ' baseline="30000"' if span.superscript or span.note else ' baseline="-25000"' * span.subscript
        )
        if own := span.color.upper() or _ON_HIGHLIGHT * span.highlight:
            ink = colour(own)
        inner = fill(ink) if ink else ""
        inner += f"<a:highlight>{colour(_HIGHLIGHT)}</a:highlight>" * span.highlight
        font = self._design.details.theme.code_font if span.code else font
        inner += f'<a:latin typeface="{escape(font)}"/>' if font else ""
        inner += f'<a:ea typeface="{self._design.font}"/>' if self._design.font else ""
        if span.link and not span.link.startswith("#"):
            key = self._design.package.relate(self._part, "hyperlink", span.link, external=True)
            inner += f'<a:hlinkClick r:id="{key}"/>'
        return f"<a:rPr{marks}>{inner}</a:rPr>"

    def paragraphs(self, passages: Sequence[Passage], frame: Frame | None) -> str:
        """With no `frame` to take after, each says all about itself."""
        xml = ""
        # For each level, the number at which its list began on this slide, and the one that would come next.
        counting: dict[int, tuple[int, int]] = {}
        for passage in passages:
            block, level = passage.block, passage.level
            style = frame.levels[min(level, len(frame.levels) - 1)] if frame else None
            start, expected = counting.get(level, (0, None))
            counting = {above: state for above, state in counting.items() if above < level}
            place, mark = f' marL="{emu(passage.indent)}" indent="{emu(-passage.hang)}"', "<a:buNone/>"
            if isinstance(block, ListItem) and not passage.is_rest:
                if block.number is not None:
                    start = start if block.number == expected else block.number
                    counting[level] = start, block.number + 1
                place, mark = self._marker(passage, style, start)
            align = passage.align or getattr(block, "align", None) or (None if style else Align.LEFT)
            place += f' algn="{ALIGNS[align]}"' if align else ""
            spacing = _spacing(passage, is_first=passage is passages[0], style=style)
            xml += (
                f'<a:p><a:pPr lvl="{level}"{place}>{spacing}{mark}</a:pPr>{self._words(passage, style)}</a:p>'
            )
        return xml

    def _marker(self, passage: Passage, style: Level | None, start: int) -> tuple[str, str]:
        """A list item's indents, and its bullet or number."""
        assert isinstance(passage.block, ListItem)
        hang, mark = INDENT if style else passage.indent / (passage.level + 1), "•–"[passage.level % 2]
        mark = f'<a:buFont typeface="Arial"/><a:buChar char="{mark if not style else "•"}"/>'
        if passage.block.number is not None:
            first = f' startAt="{min(max(start, 1), _HIGHEST_START)}"' * (start != 1)
            hang = INDENT + NUMBER_ROOM
            mark = f'<a:buFontTx/><a:buAutoNum type="arabicPeriod"{first}/>'
        elif style and style.has_bullet:
            return "", ""
        if not style:
            mark = f"<a:buClr>{passage.ink or self._design.palette.strong}</a:buClr>{mark}"
        return f' marL="{emu(passage.indent)}" indent="{emu(-hang)}"', mark

    def _words(self, passage: Passage, style: Level | None) -> str:
        block, text, ink = passage.block, passage.block.text, passage.ink
        role = block.role if isinstance(block, Paragraph) else Role.BODY
        text = restyled(text, bold=True) if isinstance(block, Heading) else text
        text = restyled(text, code=True) if role is Role.CODE else text
        if not ink and (isinstance(block, Heading) or role is Role.QUOTE):
            ink = self._design.palette.strong
        if style:
            size = style.stated(passage.size)
            return self.runs(
                text,
                size,
                ink,
                bold_ink=self._design.palette.strong * self._design.is_own * (not ink),
                breaks=passage.breaks,
            )
        palette = self._design.palette
        font = "+mj-lt" if passage.is_display else palette.font
        if any(passage.unit_lengths):
            edges = (0, passage.unit_lengths[0], len(text) - passage.unit_lengths[1], len(text))
            small = round(passage.size * UNIT_SCALE)
            parts = zip(pairwise(edges), (small, passage.size, small), strict=True)
            return "".join(
                self.runs(cut(text, *ends), size, ink, font) for ends, size in parts if ends[0] < ends[1]
            )
        bold_ink = "" if ink else palette.strong
        return self.runs(
            text, passage.size, ink or palette.ink, font, bold_ink, passage.breaks, passage.bold_size
        )


def _spacing(passage: Passage, *, is_first: bool, style: Level | None) -> str:
    before = f'<a:spcBef><a:spcPts val="{0 if is_first else round(passage.gap * 100)}"/></a:spcBef>'
    after = '<a:spcAft><a:spcPts val="0"/></a:spcAft>'
    if not style:
        return f'<a:lnSpc><a:spcPct val="{round(LEADING / LINE_HEIGHT * 100_000)}"/></a:lnSpc>{before}{after}'
    if passage.is_spread or not style.is_inherited:
        # On the first too, which shows none of it, so that an item inserted beside it is spaced alike.
        return f'<a:spcBef><a:spcPts val="{round(passage.gap * 100)}"/></a:spcBef>{after}'
    return before if isinstance(passage.block, Heading) and not is_first else ""
