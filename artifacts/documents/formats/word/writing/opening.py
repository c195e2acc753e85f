"""How a new Word document opens: with its title above the text, or on a cover."""

import re
from dataclasses import replace

from artifacts.documents.content.blocks import Align, NewBlock, Picture
from artifacts.documents.content.text_width import line_count
from artifacts.documents.content.theme import Manner
from artifacts.documents.formats.ooxml.markup import DRAWING, DRAWINGS, element, emu
from artifacts.documents.formats.word.writing.design import MARGIN
from artifacts.documents.formats.word.writing.figures import is_mark, picture_run
from artifacts.documents.formats.word.writing.heights import Heights
from artifacts.documents.formats.word.writing.properties import aligned, border, gap, indent, spacing, twips
from artifacts.documents.formats.word.writing.text import Text

_SHAPES = "http://schemas.microsoft.com/office/word/2010/wordprocessingShape"
_LOGO = (170, 56)
# Room for one line more than was estimated.
_BELOW_TITLE = 56
# A Japanese form has its name in the middle.
_FORM = re.compile(r"\w{1,9}[書届状録]")


def title_block(text: Text, align: Align | None) -> list[str]:
    design, details, theme = text.design, text.design.details, text.design.theme
    lines = [each for each in (*_titles(text), ("Byline", details.byline)) if each[1]]
    if design.is_own and details.language.tag == "ja-JP" and _FORM.fullmatch(details.title):
        align = align or Align.CENTER
    rule = {
        Manner.MODERN: border("bottom", 1.5, theme.accent, theme, 8),
        Manner.CLASSIC: border("bottom", 0.5, theme.strong, theme, 8, "double"),
    }.get(theme.manner)
    closing = f"<w:pBdr>{rule}</w:pBdr>" * bool(rule) + spacing(
        after=(18 if rule else 20) * design.scale.spaces
    )
    return [
        text.paragraph(
            style, text.runs(words), closing * (design.is_own and number == len(lines)) + aligned(align)
        )
        for number, (style, words) in enumerate(lines, 1)
    ]


def cover_picture(first: NewBlock) -> Picture | None:
    """A wide one with no caption or size, that comes before any text."""
    if not isinstance(first, Picture) or first.caption or first.is_sized or first.share or is_mark(first):
        return None
    return first if first.width >= first.height * 1.5 else None


def cover(text: Text, picture: Picture | None) -> list[str]:
    """The last paragraph is there to end its section."""
    design, theme = text.design, text.design.theme
    lines = [each for each in _titles(text) if each[1]]
    height = sum(
        line_count(words, design.type[style].size * design.widening, design.width) * design.type[style].line
        + 14
        for style, words in lines
    )
    manner = theme.manner if design.is_own else None
    middle = design.height * (0.42 if manner is Manner.MODERN else 0.36)
    foot, paragraphs = _foot(text), []
    # On a page that is turned, the foot leaves little room.
    lowest = design.height - Heights(design).of(map(element, foot), design.width) - height - _BELOW_TITLE - 24
    top = max(min(middle - height * (0.8 if manner is Manner.MODERN else 0.5), lowest), 0)
    above, start = "", 0.0
    if picture and manner is Manner.CLASSIC:
        drawing = picture_run(design, text.part, replace(picture, share=0.9))
        paragraphs.append(text.paragraph("Figure", drawing, spacing(36, 0)))
        top = 56
    elif picture:
        across = design.width + 2 * MARGIN + 1
        with design.narrowed(across):
            above = _behind(picture_run(design, text.part, replace(picture, share=1)), 0)
        start = across * picture.height / picture.width
        top = max(min(start + _BELOW_TITLE, lowest + MARGIN), start + 12) - MARGIN
    for number, (style, words) in enumerate(lines, 1):
        runs, rules, inset = text.runs(words) + above * (number == 1), "", ""
        if manner is Manner.MODERN and number == 1:
            edge = MARGIN + top + height + _BELOW_TITLE - 20 * bool(picture)
            runs += _band(text, start, edge - start, "accent1") + _band(text, edge, 7, "accent2")
        elif manner is Manner.CLASSIC and number == 1:
            rules, inset = border("bottom", 0.5, theme.strong, theme, 16, "double"), indent(36, right=36)
        elif manner is Manner.MINIMAL:
            rules, inset = border("left", 3, theme.accent, theme, 18), indent(21)
        room = spacing(top, 20 if manner is Manner.CLASSIC else None) if number == 1 else ""
        paragraphs.append(
            text.paragraph(style, runs, f"<w:pBdr>{rules}</w:pBdr>" * bool(rules) + room + inset)
        )
    return [*paragraphs, *foot, gap()]


def cover_border(text: Text) -> str:
    """Of its section."""
    theme = text.design.theme
    if theme.manner is not Manner.CLASSIC or not text.design.is_own:
        return ""
    sides = "".join(
        border(side, 0.5, theme.strong, theme, 28, "double") for side in ("top", "left", "bottom", "right")
    )
    return f'<w:pgBorders w:offsetFrom="page">{sides}</w:pgBorders>'


def _titles(text: Text) -> list[tuple[str, str]]:
    return [("Title", text.design.details.title), ("Subtitle", text.design.details.subtitle)]


def _foot(text: Text) -> list[str]:
    """Who wrote it and for whom, in a frame that stays at the foot of the page however long the title grows."""
    design, details = text.design, text.design.details
    frame = (
        f'<w:framePr w:w="{twips(design.width)}" w:wrap="notBeside" w:vAnchor="margin" w:hAnchor="margin"'
        ' w:xAlign="center" w:yAlign="bottom"/>'
    )
    company, lines = details.company, []
    byline = [
        each
        for each in (details.author, details.date)
        if each and (each != company.name or not design.is_own)
    ]
    for number, words in enumerate(byline, 1):
        is_above = number == len(byline) and design.is_own and any(company)
        lines.append(("Byline", text.runs(words), spacing(after=48 if is_above else 2)))
    if design.is_own:
        if company.logo:
            lines.append(
                ("Company Line", picture_run(design, text.part, company.logo, _LOGO), spacing(after=8))
            )
        lines += [("Company Name", text.runs(company.name), "")] * bool(company.name)
        lines += [("Company Line", text.runs(each), "") for each in company.lines]
    return [text.paragraph(style, runs, frame + layout) for style, runs, layout in lines]


def _behind(run: str, top: float) -> str:
    """Takes a drawing out of its line, and puts it behind the text at the left edge of the page."""
    place = (
        ' simplePos="0" relativeHeight="1" behindDoc="1" locked="1" layoutInCell="1" allowOverlap="1">'
        '<wp:simplePos x="0" y="0"/><wp:positionH relativeFrom="page"><wp:posOffset>0</wp:posOffset></wp:positionH>'
        f'<wp:positionV relativeFrom="page"><wp:posOffset>{emu(top)}</wp:posOffset></wp:positionV>'
    )
    run = re.sub("(</?wp:)inline", r"\1anchor", run).replace("><wp:extent", f"{place}<wp:extent")
    return run.replace("<wp:docPr", "<wp:wrapNone/><wp:docPr")


def _band(text: Text, top: float, height: float, colour: str) -> str:
    """A rectangle of a theme's colour behind the text, from one edge of the page to the other."""
    number = next(text.design.drawing_ids)
    extent = f'cx="{emu(text.design.width + 2 * MARGIN + 1)}" cy="{emu(height)}"'
    run = (
        '<w:r><mc:AlternateContent xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
        f' xmlns:wps="{_SHAPES}"><mc:Choice Requires="wps"><w:drawing>'
        f'<wp:inline xmlns:wp="{DRAWINGS}/wordprocessingDrawing" distT="0" distB="0" distL="0" distR="0">'
        f'<wp:extent {extent}/><wp:docPr id="{number}" name="Cover {number}"/>'
        f'<a:graphic xmlns:a="{DRAWING}"><a:graphicData uri="{_SHAPES}"><wps:wsp><wps:cNvSpPr/><wps:spPr>'
        f'<a:xfrm><a:off x="0" y="0"/><a:ext {extent}/></a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>'
        f'<a:solidFill><a:schemeClr val="{colour}"/></a:solidFill><a:ln><a:noFill/></a:ln></wps:spPr><wps:bodyPr/>'
        "</wps:wsp></a:graphicData></a:graphic></wp:inline></w:drawing></mc:Choice></mc:AlternateContent></w:r>"
    )
    return _behind(run, top)
