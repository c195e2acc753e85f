"""New cells and tables that look like those of a table which the document has."""

from artifacts.documents.content.blocks import Align, Table
from artifacts.documents.content.spans import lines_of
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.grid import Grid
from artifacts.documents.formats.word.editing.models import Model
from artifacts.documents.formats.word.editing.new_text import Writer
from artifacts.documents.formats.word.editing.properties import drop, ensure, looks_of, made, put, signature
from artifacts.documents.formats.word.editing.targets import members
from artifacts.documents.formats.word.tables import MAX_COLUMNS
from artifacts.documents.package.elements import Element, attribute, children, find, integer, local

_SIZE, _PADDING = 11, 12


def is_grid(table: Element) -> bool:
    """Rather than a frame or a layout, such as that of a letterhead or of the signatures."""
    grid = Grid(table)
    sides = (side for borders in table.iter("{*}tblBorders", "{*}tcBorders") for side in borders)
    style = attribute(find(table, "tblPr", "tblStyle"), default="TableNormal")
    has_rules = style not in ("TableNormal", "LayoutTable") or any(
        attribute(side) not in ("nil", "none") for side in sides
    )
    return has_rules and len(grid.rows) > 1 and len(grid.slots(grid.rows[1])) > 1


def cell_like(draft: Draft, model: Element, text: str, part: str) -> Element:
    """With the model's span, and merged with nothing above or below."""
    cell = made(model, "tc")
    if (properties := find(model, "tcPr")) is not None:
        cell.append(own := looks_of(properties))
        drop(own, "vMerge")
    targets = draft.targets
    paragraphs = [Model(draft, each) for each in members(model) if local(each) == "p"]
    paragraphs = (
        [each for each in paragraphs if each.text]
        or [each for each in paragraphs if targets.address_of(each.element)]
        or paragraphs
    )
    lines = lines_of(text) if len(paragraphs) > 1 else [text]
    if len(lines) != len(paragraphs):
        looks = [signature(each.looks, "lang") for each in paragraphs]
        paragraphs = [
            each for each, own in zip(paragraphs, looks, strict=True) if own == max(looks, key=looks.count)
        ]
    for index, line in enumerate(lines):
        like = paragraphs[min(index, len(paragraphs) - 1)] if paragraphs else None
        cell.append(draft.shared(Writer).paragraph(like, line, part))
    return cell


def row_like(model: Element) -> Element:
    """As yet without cells."""
    row = made(model, "tr")
    row.extend(looks_of(each) for each in model if local(each) in ("tblPrEx", "trPr"))
    return row


def like(draft: Draft, model: Element, content: Table, part: str, room: float) -> Element:
    from artifacts.documents.content.table_layout import by_column, ends_in_total
    from artifacts.documents.content.text_width import column_widths
    from artifacts.documents.errors import InputError

    grid, count = Grid(model), len(content.rows[0])
    if count > MAX_COLUMNS:
        raise InputError(f"A table has more than the {MAX_COLUMNS} columns that Word allows: make an xlsx.")
    stated = sum(integer(attribute(each, "w")) for each in grid.columns) / 20
    total = (
        stated if room * 0.9 < stated < room * 1.1 or (0 < stated < room and count <= grid.width) else room
    )
    widths = [
        round(each * 20) for each in column_widths(by_column(content), [_SIZE], total, [_PADDING] * count)[1]
    ]
    table, has_total = made(model, "tbl"), ends_in_total(content)
    table.append(made(model, "tblPr") if (own := find(model, "tblPr")) is None else looks_of(own))
    drop(table[0], "tblpPr", "tblCaption", "tblDescription")
    put(table[0], "tblW", w=sum(widths), type="dxa")
    if not has_total:
        _drop_last_row_look(find(table[0], "tblLook"))
    ensure(table, "tblGrid").extend(made(model, "gridCol", w=width) for width in widths)
    last = len(grid.rows) - 1
    body = [
        index for index in range(min(last + 1, 12)) if not (grid.is_header(index) or grid.is_footer(index))
    ]
    bands = _bands(grid, [index for index in body if index] or body or [last])
    for number, texts in enumerate(content.rows):
        if number or any(texts):
            is_total = has_total and number == len(content.rows) - 1 and grid.is_footer(last)
            index = last if is_total else bands[(number - 1) % len(bands)] if number else 0
            table.append(_row(draft, grid, index, texts, content.column_aligns, widths, part, number == 0))
    return table


def _bands(grid: Grid, body: list[int]) -> list[int]:
    """The two rows whose looks take turns, or else one with the commonest."""
    looks = [grid.looks(index) for index in body]
    if len(looks) > 2 and looks[2:] == looks[:-2]:
        return body[:2]
    return [body[looks.index(max(looks, key=looks.count))]]


def _row(
    draft: Draft,
    grid: Grid,
    index: int,
    texts: list[str],
    aligns: tuple[Align, ...],
    widths: list[int],
    part: str,
    is_header: bool,
) -> Element:
    row, slots = row_like(grid.rows[index]), grid.slots(grid.rows[index])
    drop(find(row, "trPr"), "gridBefore", "gridAfter", "wBefore", "wAfter")
    for column, (text, align, width) in enumerate(zip(texts, aligns, widths, strict=True)):
        # The cells at the edges may have borders of their own.
        at = -1 if column == len(texts) - 1 else min(column, max(len(slots) - 2, min(1, len(slots) - 1)))
        at = column if len(slots) == len(texts) else at
        # An empty corner says nothing of how a heading looks.
        at = at if not is_header or slots[at].cell.findtext(".//{*}t") else -1
        row.append(cell := cell_like(draft, slots[at].cell, text, part))
        drop(properties := ensure(cell, "tcPr"), "gridSpan", "hMerge")
        put(properties, "tcW", w=width, type="dxa")
        for paragraph in children(cell, "p"):
            stated = attribute(find(paragraph, "pPr", "jc"))
            is_alike = len(slots) == len(texts) and (align is Align.RIGHT) == _has_figures(grid, column)
            if not is_alike and (stated != "center" or not (is_header or align is Align.LEFT)):
                put(ensure(paragraph, "pPr"), "jc", val=align.value)
    return row


def _has_figures(grid: Grid, column: int) -> bool:
    slot = grid.slot_at(grid.rows[-1], column)
    text = "".join(each.text or "" for each in slot.cell.iter("{*}t")) if slot else ""
    return sum(map(str.isdigit, text)) > sum(map(str.isalpha, text))


def _drop_last_row_look(look: Element | None) -> None:
    for key, value in [] if look is None else look.items():
        if look is not None and str(key).endswith("}lastRow"):
            look.set(key, "0")
        elif (
            look is not None and str(key).endswith("}val") and not str(value).strip("0123456789abcdefABCDEF")
        ):
            look.set(key, f"{int(value or '0', 16) & ~0x40:04X}")
