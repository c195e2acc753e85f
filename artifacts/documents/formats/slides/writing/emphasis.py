"""What the source singles out among its like: the option that it recommends, and the rows that sum others up."""

import re
from collections.abc import Sequence

from artifacts.documents.content.blocks import Table
from artifacts.documents.content.numbers.parsing import is_total_label
from artifacts.documents.content.spans import spans_of

_WORDS = (
    "(?:recommended|preferred|our (?:pick|choice)|most popular|best value"
    "|推薦|推荐|推奨|建議|建议|首選|首选|おすすめ|オススメ|お勧め|一番人気)(?:方?案|プラン| option| plan)?"
)
_CHOSEN = re.compile(
    rf"[✅⭐★🌟🏆👍◎]|(?:^|[(（【\[\n]|[-–—:：·,，] ?){_WORDS}(?:[)）】\]:：]|$)", re.IGNORECASE
)
# Beside these a tick means `for`, and not `chosen`.
_AGAINST = re.compile("[❌⚠✗✘👎]")
_AMOUNT = re.compile(r"([(（△▲−–-])?[A-Z]{0,3}[$€£¥￥]? ?(\d[\d,]*(?:\.\d+)?)[^\d%％]{0,3}")


def chosen_among(names: Sequence[str]) -> int | None:
    """The only one that is marked."""
    marked = [at for at, name in enumerate(names) if _CHOSEN.search(name)]
    is_choice = len(marked) == 1 < len(names) and not any(map(_AGAINST.search, names))
    return marked[0] if is_choice else None


def chosen_column(header: Sequence[str]) -> int | None:
    """A header is bold anyway, so making one cell of it bold can only single it out."""
    bold = [at for at, name in enumerate(header) if is_bold(name)]
    return chosen_among(header) or (bold[0] if len(bold) == 1 and bold[0] and len(header) > 2 else None)


def is_bold(*texts: str) -> bool:
    spans = [span for text in texts for span in spans_of(text) if span.text.strip()]
    return bool(spans) and all(span.bold for span in spans)


def _amount(cell: str) -> float | None:
    found = _AMOUNT.fullmatch(cell)
    return float(found[2].replace(",", "")) * (-1 if found[1] else 1) if found else None


def _sums_up(row: Sequence[str], above: Sequence[Sequence[str]]) -> bool:
    """Two columns have to agree, and with more than small counts, or it may be chance."""
    agreeing = 0
    for cell, *cells in list(zip(row, *above, strict=True))[1:]:
        own, *others = amounts = [each for one in (cell, *cells) if (each := _amount(one))] or [0]
        if len(amounts) == len(above) + 1 > 2 and max(map(abs, amounts)) > 20:
            agreeing += any(abs(own - each) < 1e-6 for each in (sum(others), 2 * others[0] - sum(others)))
    return agreeing > 1


def summing_rows(table: Table) -> set[int]:
    """Those that are bold, are called a total, or are what the rows above them come to."""
    found: set[int] = set()
    start = first = int(table.has_header)
    for at, row in enumerate(table.rows[first + 1 :], first + 1):
        is_named = is_total_label(next(filter(None, row), "")) or (sum(map(bool, row)) > 1 and is_bold(*row))
        is_near = at - start <= 12
        if is_named or (is_near and any(_sums_up(row, table.rows[top:at]) for top in (start, start + 1))):
            found.add(start := at)
    return found if len(found) < len(table.rows) - first - 1 or len(found) == 1 else set()
