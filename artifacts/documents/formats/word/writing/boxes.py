"""Callouts, columns and key figures. All are tables, since only a cell can hold lists and tables within one outline."""

import re
from collections.abc import Callable, Sequence

from artifacts.documents.content.blocks import Callout, Columns, NewBlock, Table, shown_text
from artifacts.documents.content.colours import mixed, readable
from artifacts.documents.content.spans import restyled
from artifacts.documents.content.theme import Manner
from artifacts.documents.formats.word.writing.properties import aligned, border, fill_xml, spacing
from artifacts.documents.formats.word.writing.table_widths import shared
from artifacts.documents.formats.word.writing.tables import cell_xml, grid_xml, margins_xml
from artifacts.documents.formats.word.writing.text import Text

# Writes blocks whose ordinary paragraphs have this style.
Write = Callable[[Sequence[NewBlock], str], str]

# These two mean the same whatever the brand.
_SIGNALS = {"warning": "B7791F", "caution": "B3261E"}
_PADDING, _GUTTER = 11, 22
# A box with more characters than this may be split between pages.
_SHORT = 900
_KEY_FIGURE = re.compile(r"([A-Z]{0,3}[$€£¥]|[-+−<>~])?\d[^\n]{0,9}")
_PLAIN = '<w:tblLook w:val="0600"/>'


def callout_xml(callout: Callout, text: Text, write: Write) -> str:
    design, theme = text.design, text.design.theme
    colour = _SIGNALS.get(callout.kind, theme.accent)
    fill = mixed(colour, theme.paper, 0.86) if callout.kind in _SIGNALS else theme.wash
    words, content = shown_text(callout.blocks), ""
    if title := callout.title:
        runs = text.runs(restyled(title, bold=True, color=readable(colour, fill)))
        content = text.paragraph("Callout Text", runs, spacing(after=2), keep=len(words) > _SHORT)
    with design.narrowed(design.width - 2 * _PADDING):
        content += write(callout.blocks, "Callout Text")
    bar = {Manner.MODERN: 3, Manner.MINIMAL: 1.5}.get(theme.manner, 0)
    if not bar:
        rules = border("top", 0.5, colour, theme) + border("bottom", 0.5, colour, theme)
    else:
        rules = border("left", bar, colour, theme)
    look = f"<w:tcBorders>{rules}</w:tcBorders>{fill_xml(fill, theme)}"
    room = 3 + 4 * design.scale.spaces
    margins = margins_xml("tblCellMar", top=room - 1, left=_PADDING, bottom=room - 2, right=_PADDING)
    # Half of the bar lies outside the table's width.
    width = design.width - bar / 2
    row = _row(cell_xml(width, content or "<w:p/>", look), words)
    return grid_xml(design, "Layout Table", [width], [row], margins + _PLAIN)


def columns_xml(columns: Columns, text: Text, write: Write) -> str:
    design, count, cells = text.design, len(columns.columns), ""
    gutter = min(_GUTTER, design.width / count / 4)
    inner = shared(columns.widths, count, design.width - gutter * (count - 1))
    widths = [width + gutter * (number < count) for number, width in enumerate(inner, 1)]
    for blocks, room, width in zip(columns.columns, inner, widths, strict=True):
        with design.narrowed(room):
            cells += cell_xml(width, write(blocks, "") or "<w:p/>", margins_xml("tcMar", right=width - room))
    longest = max(map(shown_text, columns.columns), key=len)
    return grid_xml(design, "Layout Table", widths, [_row(cells, longest)], _PLAIN)


def has_key_figures(table: Table) -> bool:
    """A few figures, each over its meaning. Years or times over words have no % or currency among them."""
    if (
        len(table.rows) != 2
        or not 2 <= len(table.rows[0]) <= 4
        or table.caption
        or table.pictures
        or table.merges
    ):
        return False
    figures, meanings = table.rows
    is_named = all(each[:1].isalpha() for each in meanings) and all(map(_KEY_FIGURE.fullmatch, figures))
    return is_named and bool(re.search("[%$€£¥×]", "".join(figures)))


def key_figures_xml(table: Table, text: Text) -> str:
    design, theme, rows = text.design, text.design.theme, ""
    widths = shared((), len(table.rows[0]), design.width)
    look, between = (
        fill_xml(theme.wash, theme),
        f"<w:tblBorders>{border('insideV', 6, theme.paper, theme)}</w:tblBorders>",
    )
    for row, size, room in zip(table.rows, (22, 0), (spacing(10, 0), spacing(0, 10)), strict=True):
        runs = (text.runs(each, size, "Label" * bool(size)) for each in row)
        lines = (text.paragraph("Table Text", each, room + aligned("center"), bool(size)) for each in runs)
        rows += _row("".join(cell_xml(widths[0], each, look) for each in lines), "")
    return grid_xml(
        design, "Layout Table", widths, [rows], margins_xml("tblCellMar", left=8, right=8) + _PLAIN, between
    )


def _row(cells: str, words: str) -> str:
    return f"<w:tr>{'<w:trPr><w:cantSplit/></w:trPr>' * (len(words) <= _SHORT)}{cells}</w:tr>"
