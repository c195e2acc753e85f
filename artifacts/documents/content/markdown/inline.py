"""Turns the inside of one Markdown paragraph, heading or cell into styled spans and pictures."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from urllib.parse import quote, unquote

from markdown_it.token import Token

from artifacts.documents.content.blocks import Aside, Note, Picture
from artifacts.documents.content.markdown.text import storable
from artifacts.documents.content.pictures import Pictures
from artifacts.documents.content.spans import Span, joined
from artifacts.documents.content.text_width import WIDE, text_width
from artifacts.documents.findings import Finding

# A line this long that is followed by another was wrapped by an editor. A shorter one was ended on purpose,
# as in an address.
WRAPPED_LINE_EMS = 29
MAX_LINK_LENGTH = 2000

_STYLES = {"strong": "bold", "b": "bold", "em": "italic", "i": "italic", "u": "underline", "code": "code"}
_STYLES |= {"s": "strike", "del": "strike", "kbd": "code", "sup": "superscript", "sub": "subscript"}
_IGNORED_TAGS = ("div", "span", "p", "center", "font", "small", "mark")
_TAG = re.compile(r"<(/?)([a-z]+)\b", re.IGNORECASE)
_BARE_URL = re.compile(r"(https?://[!#-'*-;=?-Z_a-z~]*[\w/=#])", re.ASCII)
_FOLLOWABLE = re.compile(r"(https?://|mailto:|tel:)\S", re.IGNORECASE)
_POINTS = {"cm": 72 / 2.54, "mm": 72 / 25.4, "in": 72, "pt": 1, "px": 0.75}
_SIZE = re.compile(rf"""\{{ ?(width|height)="?(\d{{1,4}}(?:\.\d+)?) ?({"|".join(_POINTS)})?"? ?\}}""")
_WIDE_PAIR = re.compile(f"[{WIDE}]{{2}}")

Inline = Span | Picture | Note


def trimmed(spans: Sequence[Span]) -> list[Span]:
    """Neighbours in one style joined, with no blank space at either end."""
    kept: list[Span] = []
    for span in spans:
        if kept and replace(kept[-1], text="") == replace(span, text=""):
            span = replace(span, text=kept.pop().text + span.text)
        if span.text.strip(" \n") or (kept and span.text):
            kept.append(span)
    while kept and not kept[-1].text.strip():
        kept.pop()
    if kept:
        kept[0] = replace(kept[0], text=kept[0].text.lstrip(" \n"))
        kept[-1] = replace(kept[-1], text=kept[-1].text.rstrip())
    return kept


class InlineReader:
    def __init__(self, pictures: Pictures, findings: list[Finding]) -> None:
        self._pictures = pictures
        self._findings = findings

    def read(self, tokens: Sequence[Token], where: str) -> list[Inline]:
        lines: list[list[Inline]] = [[]]
        for piece in self._pieces(tokens, where):
            if piece is None:
                lines.append([])
            else:
                lines[-1].append(piece)
        result = list(lines[0])
        for previous, line in pairwise(lines):
            result += [_joint(previous, line), *line]
        return result

    def _pieces(self, tokens: Sequence[Token], where: str) -> Iterator[Inline | None]:
        """None stands for the end of a source line."""
        active: Counter[str] = Counter()
        link = ""

        def span(text: str, **more: bool) -> Span:
            styles = {style: True for style, count in active.items() if count > 0} | more
            return Span(storable(text), link=link, **styles)

        for token, following in zip(tokens, [*tokens[1:], None], strict=False):
            tag = _TAG.match(token.content) if token.type == "html_inline" else None
            name = tag[2].lower() if tag else ""
            if token.type == "softbreak":
                yield None
            elif token.type == "hardbreak" or name == "br":
                yield Span("\n")
            elif token.type == "code_inline":
                yield span(token.content, code=True)
            elif token.type == "footnote":
                yield span(token.content, superscript=True)
            elif token.type == "link_open":
                link = self._address(str(token.attrs["href"]), where)
            elif token.type == "link_close":
                link = ""
            elif token.type == "image":
                alt = storable("".join(child.content for child in token.children or ()))
                title = storable(str(token.attrs.get("title", "")))
                yield _sized(self._pictures.load(str(token.attrs["src"]), alt, title), following)
            elif name == "img" and (source := _attribute(token.content, "src")):
                yield self._pictures.load(source, _attribute(token.content, "alt"), "")
            elif token.nesting:
                active[_STYLES[token.tag]] += token.nesting
            elif tag and name in _STYLES:
                active[_STYLES[name]] += -1 if tag[1] else 1
            elif token.type == "html_inline" and token.content.startswith("<!--"):
                yield Note(Aside.SPEAKER_NOTES, token.content[4:-3].strip())
            elif name not in _IGNORED_TAGS:
                for index, part in enumerate([token.content] if link else _BARE_URL.split(token.content)):
                    yield replace(span(part), link=self._address(part, where)) if index % 2 else span(part)

    def _address(self, address: str, where: str) -> str:
        if address.startswith("#"):
            return storable(unquote(address))
        if address.startswith("www."):
            address = f"https://{address}"
        encoded = quote(address, safe="%/:?#[]@!$&'()*+,;=")
        if _FOLLOWABLE.match(address) and len(encoded) <= MAX_LINK_LENGTH:
            return encoded
        message = f"A recipient could not follow {address[:80]!r}, so only the link's text was kept."
        self._findings.append(Finding("link_dropped", message, where))
        return ""


def _sized(picture: Picture, following: Token | None) -> Picture:
    """By a `{width=3cm}` that begins the following text, and is taken out of it."""
    if following is None or following.type != "text" or not (size := _SIZE.match(following.content)):
        return picture
    following.content = following.content[size.end() :]
    scale = max(float(size[2]) * _POINTS[size[3] or "px"], 1) / getattr(picture, size[1])
    return replace(picture, width=picture.width * scale, height=picture.height * scale)


def _attribute(tag: str, name: str) -> str:
    found = re.search(rf"""\b{name}=(?:"([^"]*)"|'([^']*)')""", tag)
    return storable(html.unescape(found[1] or found[2] or "")) if found else ""


def _joint(previous: list[Inline], following: list[Inline]) -> Span:
    """What stands between two source lines of one paragraph."""
    above, below = (
        tuple(piece for piece in line if isinstance(piece, Span) and piece.text)
        for line in (previous, following)
    )
    is_label = bool(below) and (below[0].superscript or (below[0].bold and not (above and above[-1].bold)))
    is_label = is_label or bool(re.match(r"[^\s:：]{1,12}( \w+)?(: |：)", joined(*below)))
    if is_label or not below or text_width(joined(*above), 1) < WRAPPED_LINE_EMS:
        return Span("\n")
    gap = "" if _WIDE_PAIR.match(above[-1].text[-1] + below[0].text[0]) else " "
    return replace(above[-1], text=gap) if above[-1].link == below[0].link else Span(gap)
