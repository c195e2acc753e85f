"""How a new Word document opens: with its title above the text, or on a cover."""

from artifacts.documents.content.blocks import Align
from artifacts.documents.content.text_width import line_count
from artifacts.documents.content.theme import Manner
from artifacts.documents.formats.ooxml.markup import DRAWING, DRAWINGS, element, emu
from artifacts.documents.formats.word.writing.design import MARGIN
from artifacts.documents.formats.word.writing.figures import picture_run
from artifacts.documents.formats.word.writing.heights import Heights
from artifacts.documents.formats.word.writing.properties import aligned, border, gap, indent, spacing, twips
from artifacts.documents.formats.word.writing.text import Text

_SHAPES = "http://schemas.microsoft.com/office/word/2010/wordprocessingShape"
_LOGO = (170, 56)
# Room for one line more than was estimated.
_BELOW_TITLE = 56


def title_block(text: Text, align: Align | None) -> list[str]:
    design, details, theme = text.design, text.design.details, text.design.theme
    lines = [each for each in (*_titles(text), ("Byline", details.byline)) if each[1]]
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


def cover(text: Text) -> list[str]:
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
    for number, (style, words) in enumerate(lines, 1):
        runs, rules, inset = text.runs(words), "", ""
        if manner is Manner.MODERN and number == 1:
            edge = MARGIN + top + height + _BELOW_TITLE
            runs += _band(text, 0, edge, "accent1") + _band(text, edge, 7, "accent2")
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


def _band(text: Text, top: float, height: float, colour: str) -> str:
    """A rectangle of a theme's colour behind the text, from one edge of the page to the other."""
    number = next(text.design.drawing_ids)
    extent = f'cx="{emu(text.design.width + 2 * MARGIN + 1)}" cy="{emu(height)}"'
    return (
        '<w:r><mc:AlternateContent xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
        f' xmlns:wps="{_SHAPES}"><mc:Choice Requires="wps"><w:drawing>'
        f'<wp:anchor xmlns:wp="{DRAWINGS}/wordprocessingDrawing" distT="0" distB="0" distL="0" distR="0"'
        f' simplePos="0" relativeHeight="{number}" behindDoc="1" locked="1" layoutInCell="1" allowOverlap="1">'
        '<wp:simplePos x="0" y="0"/><wp:positionH relativeFrom="page"><wp:posOffset>0</wp:posOffset></wp:positionH>'
        f'<wp:positionV relativeFrom="page"><wp:posOffset>{emu(top)}</wp:posOffset></wp:positionV>'
        f'<wp:extent {extent}/><wp:wrapNone/><wp:docPr id="{number}" name="Cover {number}"/>'
        f'<a:graphic xmlns:a="{DRAWING}"><a:graphicData uri="{_SHAPES}"><wps:wsp><wps:cNvSpPr/><wps:spPr>'
        f'<a:xfrm><a:off x="0" y="0"/><a:ext {extent}/></a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>'
        f'<a:solidFill><a:schemeClr val="{colour}"/></a:solidFill><a:ln><a:noFill/></a:ln></wps:spPr><wps:bodyPr/>'
        "</wps:wsp></a:graphicData></a:graphic></wp:anchor></w:drawing></mc:Choice></mc:AlternateContent></w:r>"
    )
