"""Finds the parallel things that a slide's content lists, and says whether they are figures, dates or steps."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import NamedTuple

from artifacts.documents.content.blocks import Heading, ListItem, Paragraph, Role, Table
from artifacts.documents.content.spans import cut, joined, spans_of
from artifacts.documents.content.text_width import text_width
from artifacts.documents.formats.slides.writing.topics import Content, Prose

_NUMERAL = "[0-9０-９一二三四五六七八九十]+"
_MONTH = (
    "(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?"
    r"|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
_YEAR = r"(?:(?:FY ?)?(?:19|20)\d\d(?![\d,%])|FY ?\d\d)"
_PERIOD = (
    rf"(?:(?:Q[1-4]|H[12]|[1-4]Q)(?![0-9A-Za-z])|(?:\d\d? )?{_MONTH}(?: \d\d?\b,?)?|(?:Week|Month|Day|Year)s? \d+"
    rf"|{_NUMERAL} ?月(?: ?\d+ ?日|[上中下]旬|[底初末])?|第 ?{_NUMERAL} ?(?:季度?|四半期|[週周天年]|個月)"
    r"|[上下]半[年期]|\d\d?:\d\d)"
)
_POINT = (
    rf"(?:(?:(?:民國|令和) ?\d+ ?年度?|{_YEAR}(?:[-/.]\d\d?(?!\d)){{0,2}}(?: ?年度?)?)(?:[ -]?{_PERIOD})?"
    rf"|{_PERIOD}(?: {_YEAR})?)"
)
_DATE = re.compile(rf"{_POINT}(?: ?[-–~〜～] ?(?:{_POINT}|\d\d?(?!\d) ?月?))?")
_STAGE = re.compile(
    rf"(?:Step|Phase|Stage|Wave|ステップ|フェーズ|步驟|步骤|階段|阶段) ?(?:{_NUMERAL}|[IV]+\b)"
    rf"|第 ?{_NUMERAL} ?(?:[階阶]段|段階|步|期|フェーズ)",
    re.IGNORECASE,
)
_SEQUENCE = re.compile(
    r"\b(steps?|process|how|workflow|flow|roadmap|journey|phases?|stages?|procedure|onboarding|rollout|pipeline|approach|weeks|days|months)\b"
    "|流程|步[驟骤]|[階阶]段|路[線线][圖图]|如何|手順|流れ|ステップ|プロセス|フロー|ロードマップ|進め方|導入|上線|[週天]內|週間|日間",
    re.IGNORECASE,
)
_FIGURE = re.compile(
    r"(?:[約约近逾<>≈~+±−▲▼△↑↓(#-] ?)?(?:[A-Z]{0,3}[$€£¥￥₩] ?|[A-Z]{3} |新[台臺]幣 ?)?[−-]?\d[\d.,]*"
    r"(?: ?[/:–~〜万萬億-] ?\d[\d.,]*)? ?(?:[^\s\d]{1,7}(?: [^\s\d]{1,2})?)?"
)
# A short dash right before a figure is its sign.
_SEPARATOR = re.compile(r"\s*(?:[:：｜|]|—+|–(?=\s)|-(?= )|\n)\s*|\u3000+")
_LABEL = re.compile(r"[^:：。\n]{1,40}?(?=: |：| [—–] |｜)")
# After a date that is only the first word of a phrase.
_GOES_ON = re.compile("[ぁ-ヺ一-鿿'’0-9A-Za-z]")
_ARROW = re.compile(r"\s*(?:→|->|⇒|➔|➜)\s*")
_TYPED_NUMBER = re.compile(r"\d[.、)] ?\D|[①-⑨]")
# In ems.
_LONGEST_HEAD = 22


class Item(NamedTuple):
    """A `head` may be empty. One that `runs_on` is the start of a sentence, which its body ends."""

    head: str
    body: list[Prose]
    number: int | None = None
    runs_on: bool = False


def is_figure(text: str) -> bool:
    return len(text) <= 18 and _FIGURE.fullmatch(text) is not None and _DATE.fullmatch(text) is None


def is_subheading(block: Content) -> bool:
    """Or a short paragraph in bold, which models write for one."""
    if isinstance(block, Paragraph) and block.role is Role.BODY and not block.depth:
        return 0 < _bold_length(block.text) >= len(block.text.rstrip(":：")) and _is_short(block.text)
    return isinstance(block, Heading)


def headed_parts(blocks: Sequence[Content]) -> list[Sequence[Content]]:
    """Each from one of the highest subheadings to the next, if the content opens with one."""
    first = blocks[0]
    if isinstance(first, Heading):
        starts = [
            at for at, each in enumerate(blocks) if isinstance(each, Heading) and each.level <= first.level
        ]
    else:
        starts = [at for at, each in enumerate(blocks) if is_subheading(each)] if is_subheading(first) else []
    return [blocks[start:end] for start, end in pairwise([*starts, len(blocks)])]


def items_in(blocks: Sequence[Content]) -> list[Item]:
    """Empty unless all of the content is such things."""
    prose = [each for each in blocks if isinstance(each, Prose)]
    if (
        len(prose) < len(blocks)
        or not prose
        or any(getattr(each, "role", None) is Role.CODE for each in prose)
    ):
        return []
    if len(parts := headed_parts(prose)) > 1:
        texts = ([each for each in part if isinstance(each, Prose)] for part in parts)
        return [Item(head.text, body) for head, *body in texts]
    if len(prose) == 1:
        return [Item(step, []) for step in _steps_in(prose[0].text)]
    starts = [at for at, each in enumerate(prose) if not getattr(each, "depth", 0)]
    if starts[:1] != [0] or len({type(prose[at]) for at in starts}) > 1:
        return []
    groups = [prose[start:end] for start, end in pairwise([*starts, len(prose)])]
    items = [item_of(group) for group in groups]
    if all(item.head for item in items):
        return items
    if not isinstance(prose[0], ListItem):
        return []
    return [
        Item("", [Paragraph(first.text), *rest], getattr(first, "number", None)) for first, *rest in groups
    ]


def items_of_table(table: Table) -> list[Item]:
    """A row each, for a table that was asked to be something else. A cell says under which header it stood."""
    names = table.rows[0] if table.has_header else [""] * len(table.rows[0])
    return [
        Item(
            row[0],
            [
                Paragraph(joined(name, ": " * bool(name), cell) if len(row) > 2 else cell)
                for name, cell in zip(names[1:], row[1:], strict=True)
                if cell
            ],
        )
        for row in table.rows[table.has_header :]
    ]


def _is_short(text: str) -> bool:
    return text_width(text, 1) <= _LONGEST_HEAD


def _bold_length(text: str) -> int:
    return sum(len(span.text) for span in takewhile(lambda span: span.bold, spans_of(text)))


def _steps_in(text: str) -> list[str]:
    edges = [0, *(edge for arrow in _ARROW.finditer(text) for edge in arrow.span()), len(text)]
    steps = [cut(text, start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]
    return steps if len(steps) > 2 and all(each and _is_short(each) for each in steps) else []


def item_of(group: Sequence[Prose]) -> Item:
    first, *below = group
    text, number = first.text, getattr(first, "number", None)
    body = [each if isinstance(each, Heading) else replace(each, depth=each.depth - 1) for each in below]
    start = _LABEL.match(text) or _STAGE.match(text) or _DATE.match(text)
    start = None if start and _GOES_ON.match(text, start.end()) else start
    end = len(text[: _bold_length(text)].rstrip(":： ")) or (start.end() if start else 0)
    if body and _is_short(text) and not _SEPARATOR.search(text.rstrip(":：")):
        end = len(text.rstrip(":："))
    if not end or not _is_short(text[:end]):
        return Item("", [])
    separator = _SEPARATOR.match(text, end)
    rest = cut(text, separator.end() if separator else end + (text[end : end + 1] == " "), len(text))
    runs_on = bool(rest) and not separator and text[end - 1] not in ".。"
    return Item(cut(text, 0, end), [Paragraph(rest)] * bool(rest) + body, number, runs_on)


def are_dated(items: Sequence[Item]) -> bool:
    """Each opens with a date, and none with an earlier year or a date that another has."""
    dates = [_DATE.match(item.head) for item in items]
    found = [each[0] for each in dates if each]
    # `2000 customers` and `May need review` are no dates.
    doubtful = (item.runs_on and re.fullmatch(r"\d+|May|March|\d+ ?年", item.head) for item in items)
    years = [year for each in found for year in re.findall(r"(?:19|20)\d\d", each)[:1]]
    quarters = [] if years else [int(one) for each in found for one in re.findall(r"Q(\d)", each)[:1]]
    is_in_order = years == sorted(years) and sum((b - a) % 4 for a, b in pairwise(quarters)) < max(
        len(quarters), 4
    )
    return len(set(found)) == len(items) and not all(doubtful) and is_in_order


def are_steps(items: Sequence[Item], title: str) -> bool:
    """A number alone may be a rank, so the title has to speak of a sequence too."""
    is_numbered = all(item.number is not None or _TYPED_NUMBER.match(item.head) for item in items)
    return all(_STAGE.match(item.head) for item in items) or (is_numbered and bool(_SEQUENCE.search(title)))
