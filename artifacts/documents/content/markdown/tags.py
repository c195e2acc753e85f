"""Tells an HTML tag from what only looks like one: `List<String>`, `<Company name>`, `<address>`."""

import re
from collections.abc import Collection
from typing import NamedTuple

TAG = re.compile(r"""<(/?)([A-Za-z][\w:-]{0,30}+)((?:\s(?:[^<>"']|"[^"<]*"|'[^'<]*'){0,1000}+)?)(/?)>""")
_BLOCK_NAMES = (
    "div p center section article header footer main aside nav address blockquote figure figcaption details summary "
    "table caption colgroup col thead tbody tfoot tr td th ul ol li dl dt dd h1 h2 h3 h4 h5 h6 hr html body"
)
BLOCKS = frozenset(_BLOCK_NAMES.split())
_INLINE_NAMES = (
    "b strong i em cite u ins s del strike code kbd tt sup sub mark span font a small big abbr time label nobr "
    "br wbr img picture"
)
INLINE = frozenset(_INLINE_NAMES.split())
# What these hold is not Markdown.
RAW = frozenset(("style", "script", "head", "svg", "pre"))
EMPTY = frozenset(("br", "hr", "img", "col", "wbr"))
# These need no end tag to be taken for tags.
_SURE = EMPTY | {
    "div",
    "p",
    "center",
    "li",
    "tr",
    "td",
    "th",
    "dt",
    "dd",
    "b",
    "i",
    "u",
    "em",
    "strong",
    "span",
}
_FLAGS = re.compile(r"\b(open|markdown|nowrap|border|hidden|controls|checked|disabled|scoped)\b|[/\s]")


class Tag(NamedTuple):
    name: str
    inside: str
    is_end: bool
    is_empty: bool


def tag_of(match: re.Match[str] | None, closed: Collection[str]) -> Tag | None:
    """`closed` names the tags that the source ends somewhere."""
    if not match:
        return None
    name, inside = match[2].lower(), match[3]
    is_empty = name in EMPTY or bool(match[4]) or inside.endswith("/")
    has_values = bool(re.search(r"""[\w-]\s?=\s?["']""", inside)) or (
        "=" in inside and name in _SURE | BLOCKS
    )
    is_known = name in closed or name in EMPTY or match[2] in _SURE or is_empty
    if has_values or (is_known and ("=" in inside or not _FLAGS.sub("", inside))):
        return Tag(name, inside.removesuffix("/"), bool(match[1]), is_empty)
    return None
