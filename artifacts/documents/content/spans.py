"""Formatted text. It is a `str` like any other, so only a writer has to know that it has styles.

Slicing and `+` give a plain `str` again: `cut` and `joined` keep the styles.
"""

import re
from dataclasses import dataclass, replace
from typing import Any


@dataclass(frozen=True)
class Span:
    """Text in one style. A newline in it is a line break.

    The text of `math` is TeX. A footnote's mark is its number, with the `note` that it stands for. A `reference` is
    the label or number of the caption or heading whose anchor its `link` names. A blank that `fills` sends the rest of
    its line to the right margin, where a format can do that.
    """

    text: str
    bold: bool = False
    italic: bool = False
    underline: bool = False
    strike: bool = False
    code: bool = False
    superscript: bool = False
    subscript: bool = False
    link: str = ""
    color: str = ""
    highlight: bool = False
    math: bool = False
    note: str = ""
    reference: bool = False
    fills: bool = False


class _Formatted(str):
    spans: tuple[Span, ...]


def spans_of(text: str) -> tuple[Span, ...]:
    return text.spans if isinstance(text, _Formatted) else (Span(text),) if text else ()


def joined(*pieces: str | Span) -> str:
    spans = tuple(span for one in pieces for span in ((one,) if isinstance(one, Span) else spans_of(one)))
    text = _Formatted("".join(span.text for span in spans))
    text.spans = spans
    return text


def restyled(text: str, **styles: Any) -> str:
    return joined(*(replace(span, **styles) for span in spans_of(text)))


def cut(text: str, start: int, end: int) -> str:
    """The characters from `start` up to `end`, in their styles."""
    spans, at = [], 0
    for span in spans_of(text):
        if part := span.text[max(start - at, 0) : max(end - at, 0)]:
            spans.append(replace(span, text=part))
        at += len(span.text)
    return joined(*spans)


def lines_of(text: str) -> list[str]:
    starts = [0, *(index + 1 for index, each in enumerate(text) if each == "\n")]
    return [
        cut(text, start, end - 1) for start, end in zip(starts, [*starts[1:], len(text) + 1], strict=True)
    ]


def anchor_of(heading: str) -> str:
    """What a link to this heading says after its `#`."""
    return re.sub(r"[^\w -]", "", heading.casefold()).replace(" ", "-")
