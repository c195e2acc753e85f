"""What the rows of a new table are: its items, the headings of groups, and the sums below them."""

import re
from enum import Enum, auto
from itertools import accumulate

from artifacts.documents.content.blocks import Align, Merge, Table
from artifacts.documents.content.numbers.parsing import is_total_label
from artifacts.documents.content.spans import spans_of
from artifacts.documents.formats.word.writing.figures import is_stamp

_SUBTOTAL = re.compile(r"(?i)\bsub-?\s?total\b|小[計计]|未稅|税抜")
_TOTAL = re.compile(
    r"(?i)^\W*((grand|invoice|order|net) )?total\b|\b(amount|balance) (due|payable)|[合總总総][計计]|[總总総][額额價价]"
    r"|請求(金)?額|見積(金)?額|應付金額|합계"
)
_ADJUSTMENT = re.compile(
    r"(?i)\b(tax|vat|gst|discount|shipping|delivery|deposit|paid|less)\b|[稅税]|折[扣讓]|優惠|[値割]引|運費|送料|訂金|対象"
)
_NAMED_SUM = re.compile(r"(?i)^(sub-?)?total\b|\b(sub)?total$|[合總总総小\s][計计]$|[總总総][額额]$")
_FIGURE = re.compile(r"[-+−(▲]?(?:[A-Z]{0,3} ?[$€£¥￥])? ?\d[\d,. ]*[%元円)]?")
_LONGEST_LABEL, _MOST_PARTS = 48, 40


class Row(Enum):
    HEADER = auto()
    ITEM = auto()
    GROUP = auto()
    SUBTOTAL = auto()
    # A tax or a discount, between the sums.
    ADJUSTMENT = auto()
    TOTAL = auto()


SUMS = (Row.SUBTOTAL, Row.ADJUSTMENT, Row.TOTAL)


def kinds_of(table: Table) -> list[Row]:
    kinds = [Row.GROUP if _is_group(row) else Row.ITEM for row in table.rows]
    kinds[0] = Row.HEADER if table.has_header else kinds[0]
    first = table.has_header + 1
    for index in range(first, len(kinds)):
        label = next(filter(None, table.rows[index]), "")
        is_sum = is_total_label(label) or (_NAMED_SUM.search(label) and _adds_up(table, index))
        if is_sum and kinds[index] is Row.ITEM:
            kinds[index] = Row.SUBTOTAL
    last: list[tuple[int, Row]] = []
    for index in reversed(range(first, len(kinds))):
        if (kind := _sum_kind(table.rows[index])) is None:
            break
        last.append((index, kind))
    # "Delivery" above the first sum is an item like any other, unless it has no quantity or price.
    while (
        last
        and last[-1][1] is Row.ADJUSTMENT
        and sum(map(bool, table.rows[last[-1][0]])) >= sum(map(bool, table.rows[first - 1]))
    ):
        last.pop()
    final = next((index for index, kind in last if kind is Row.TOTAL), None)
    for index, kind in last if any(kind is not Row.ADJUSTMENT for _, kind in last) else ():
        kinds[index] = Row.SUBTOTAL if kind is Row.TOTAL and index != final else kind
    # A row of figures that is all bold is a sum too, such as "Gross profit", unless most rows are.
    bold = [index for index in range(first, len(kinds)) if _is_bold_figures(table.rows[index])]
    for index in bold if len(bold) <= len(kinds) / 2 else ():
        kinds[index] = Row.SUBTOTAL if kinds[index] is Row.ITEM else kinds[index]
    if kinds[-1] is Row.SUBTOTAL:
        kinds[-1] = Row.TOTAL
    return kinds


def aligns_for(table: Table, kinds: list[Row]) -> tuple[Align, ...]:
    """A column of figures is one still, when the labels of sums or a second row of headings stand in it."""
    others = [index for index, kind in enumerate(kinds) if index and kind is not Row.ITEM]
    items = [row for row, kind in zip(table.rows, kinds, strict=True) if kind is Row.ITEM]

    def has_figures(column: int) -> bool:
        is_misled = any(
            table.rows[row][column] and not _FIGURE.fullmatch(table.rows[row][column]) for row in others
        )
        texts = [row[column] for row in items if row[column]] if is_misled else []
        return bool(texts) and all(map(_FIGURE.fullmatch, texts))

    return tuple(
        Align.RIGHT if align is Align.LEFT and column and has_figures(column) else align
        for column, align in enumerate(table.column_aligns)
    )


def spans_for(table: Table, kinds: list[Row]) -> list[Merge]:
    """A group's heading lies across its row. The label of a sum reaches to its figure, if it has only one."""
    merged = {row for each in table.merges for row in range(each.row, each.row + each.rows)}
    merges = []
    for index, (row, kind) in enumerate(zip(table.rows, kinds, strict=True)):
        if kind is Row.ITEM or index in merged:
            continue
        filled = [column for column, text in enumerate(row) if text]
        if kind is Row.GROUP:
            merges.append(Merge(index, 0, 1, len(row)))
        elif kind in SUMS and len(filled) == 2 and filled[1] - filled[0] > 1:
            merges.append(Merge(index, filled[0], 1, filled[1] - filled[0]))
    return merges


def is_bold(text: str) -> bool:
    return bool(text) and all(span.bold or span.note or span.text.isspace() for span in spans_of(text))


def _adds_up(table: Table, index: int) -> bool:
    """Whether a figure of this row is the sum of some just above. "Total users" among other measures is not."""
    rows = table.rows[max(index - _MOST_PARTS, table.has_header) : index + 1]
    for column in list(zip(*rows, strict=True))[1:]:
        total, *parts = map(_amount, reversed(column))
        if total and any(abs(total - each) < 1e-6 for each in list(accumulate(parts))[1:]):
            return True
    return False


def _amount(text: str) -> float:
    """Without its separators, which are alike throughout a column."""
    digits = re.sub(r"\D", "", text)[:15]
    return float(digits or 0) * (-1 if text.startswith(tuple("-−(▲△")) else 1)


def _is_bold_figures(row: list[str]) -> bool:
    texts = [text for text in row if text]
    return len(texts) > 1 and all(map(is_bold, texts)) and any(map(_FIGURE.fullmatch, texts[1:]))


def _is_group(row: list[str]) -> bool:
    return len(row) > 2 and not any(row[1:]) and is_bold(row[0])


def is_for_seals(table: Table) -> bool:
    """It has only a box under each heading, which is empty or has its seal."""
    return len(table.rows) == 2 and not any(table.rows[1]) and all(map(is_stamp, table.pictures.values()))


def _sum_kind(row: list[str]) -> Row | None:
    label, *others = [text for text in row if text] or [""]
    if len(label) > _LONGEST_LABEL or not any(re.search(r"\d", text) for text in others):
        return None
    patterns = ((_SUBTOTAL, Row.SUBTOTAL), (_TOTAL, Row.TOTAL), (_ADJUSTMENT, Row.ADJUSTMENT))
    kind = next((kind for pattern, kind in patterns if pattern.search(label)), None)
    return kind or (Row.TOTAL if is_total_label(label) else None)
