"""Sets typographic quotes in English, and keeps an amount on the line of its unit. No text changes its length."""

import re
from dataclasses import replace

from artifacts.documents.content.spans import Span, joined, spans_of

# Templates' tags, and whatever else looks like code or an address.
_LITERAL = re.compile(r"\{\{.{0,500}?\}\}|\{[^{}]*\}|<[^<>\n]*>|\w=(?:\"[^\"\n]*\"|'[^'\n]*')|://\S+")
_OPENS = r"(?<![^\s(\[—–/“‘\"])"
# A mark with no partner may stand for feet or inches, and stays. So does the inner one of "a 27" screen".
_DOUBLE = re.compile(
    rf'{_OPENS}"(?=\S)((?:[^"]|(?<=\d)"(?=[^"]{{0,200}}[^\s(\[]"(?!\w))){{1,2000}})(?<=\S)"(?!\w)'
)
_SINGLE = re.compile(rf"{_OPENS}'(?=\S)(?!\d\ds?\b)([^']{{1,500}})(?<=\S)'(?!\w)")
_APOSTROPHE = re.compile(r"(?<=[^\W\d])'(?=[^\W\d])|(?<=[\d.)\0])'(?=s\b)")
_ELISION = re.compile(r"(?<=[^\W\d]s)'(?!\w)|(?<!\S)'(?=\d\ds?\b(?!'))")
_UNIT = re.compile(r"(?<=\d) (?=(?:[mb]illion|trillion|bn|[kMG]W[hp]?|k[gm]|[cm]m|[MGT]B|°[CF])\b)")


def with_quotes(text: str) -> str:
    if "'" not in text and '"' not in text:
        return text
    prose = _DOUBLE.sub(r"“\1”", _APOSTROPHE.sub("’", _prose(text)))
    return _respelled(text, _ELISION.sub("’", _SINGLE.sub(r"‘\1’", prose)))


def with_units_tied(text: str) -> str:
    return _respelled(text, _UNIT.sub("\xa0", _prose(text))) if _UNIT.search(text) else text


def _prose(text: str) -> str:
    """With a null for each character that has to stay."""
    shown = "".join("\0" * len(span.text) if span.code or span.math else span.text for span in spans_of(text))
    return _LITERAL.sub(lambda found: "\0" * len(found[0]), shown)


def _respelled(text: str, prose: str) -> str:
    spans: list[Span] = []
    letters = iter(prose)
    for span in spans_of(text):
        pairs = zip(span.text, letters, strict=False)
        spans.append(replace(span, text="".join(old if new == "\0" else new for old, new in pairs)))
    return joined(*spans)
