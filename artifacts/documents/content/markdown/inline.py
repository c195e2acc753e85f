"""Turns the inside of one Markdown paragraph, heading or cell into styled spans and pictures."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise, takewhile
from typing import Any
from urllib.parse import quote, unquote

from markdown_it.token import Token

from artifacts.documents.content.blocks import Break, Equation, Note, Picture
from artifacts.documents.content.markdown.attributes import Attributes, html_attributes, read_attributes
from artifacts.documents.content.markdown.block_rules import MAX_NESTING
from artifacts.documents.content.markdown.comments import read_comment
from artifacts.documents.content.markdown.dialect import parser
from artifacts.documents.content.markdown.footnotes import Footnotes
from artifacts.documents.content.markdown.images import Layout, read_picture
from artifacts.documents.content.markdown.line_starts import begins_anew
from artifacts.documents.content.markdown.source import Source
from artifacts.documents.content.markdown.tags import BLOCKS, INLINE, Tag
from artifacts.documents.content.markdown.tex import equation
from artifacts.documents.content.markdown.text import storable
from artifacts.documents.content.spans import Span, joined
from artifacts.documents.content.text_width import WIDE, text_width

# A line this long that is followed by another was wrapped by an editor. A shorter one was ended on purpose,
# as in an address.
WRAPPED_LINE_EMS = 29
MAX_LINK_LENGTH = 2000

_STYLES = {"strong": "bold", "b": "bold", "em": "italic", "i": "italic", "u": "underline", "code": "code"}
_STYLES |= {"s": "strike", "del": "strike", "kbd": "code", "sup": "superscript", "sub": "subscript"}
_STYLES |= {"strike": "strike", "ins": "underline", "mark": "highlight", "cite": "italic", "tt": "code"}
_BARE_URL = re.compile(r"(https?://[!#-'*-;=?-Z_a-z~]*[\w/=#])", re.ASCII)
_FOLLOWABLE = re.compile(r"(https?://|mailto:|tel:)\S", re.IGNORECASE)
_WIDE_PAIR = re.compile(f"[{WIDE}]{{2}}")

Inline = Span | Picture | Note | Equation | Break | Layout


def _is_whole(span: Span) -> bool:
    return bool(span.note) or span.math or span.reference


def trimmed(spans: Sequence[Span]) -> list[Span]:
    """Neighbours in one style joined, with no blank space at either end."""
    kept: list[Span] = []
    for _, group in groupby(
        (span for span in spans if span.text),
        lambda span: object() if _is_whole(span) else {**vars(span), "text": ""},
    ):
        first, *rest = group
        span = replace(first, text="".join(each.text for each in (first, *rest))) if rest else first
        if kept or span.text.strip(" \n"):
            kept.append(span)
    while kept and not kept[-1].text.strip():
        kept.pop()
    if kept:
        kept[0] = replace(kept[0], text=kept[0].text.lstrip(" \n"))
        kept[-1] = replace(kept[-1], text=kept[-1].text.rstrip())
    return kept


class InlineReader:
    """`tokens` are the source's blocks, among which are the texts of its footnotes."""

    def __init__(self, source: Source, tokens: Sequence[Token] = ()) -> None:
        self._source = source
        self.footnotes = Footnotes(tokens, source, self.text)

    def read(self, markdown: str, is_one_text: bool = False) -> list[Inline]:
        """Amid words, and in one text such as a cell's, an equation gets no line of its own."""
        lines: list[list[Inline]] = [[]]
        for piece in self._pieces(parser().parseInline(markdown, self._source.env)[0].children or []):
            if piece is None:
                lines.append([])
            else:
                lines[-1].append(piece)
        for line in lines:
            is_amid_words = any(isinstance(each, Span) and re.search(r"\w", each.text) for each in line)
            for index, each in enumerate(line):
                if isinstance(each, Equation) and (is_one_text or (is_amid_words and not each.caption)):
                    line[index] = Span(each.tex, math=True)
        result = list(lines[0])
        for previous, line in pairwise(lines):
            result += [_joint(previous, line), *line]
        return result

    def text(self, markdown: str) -> str:
        """For a place that holds only words."""
        pieces = self.read(markdown, is_one_text=True)
        if any(isinstance(piece, Picture) for piece in pieces):
            self._source.skip("A picture in a footnote or title")
        return joined(*trimmed([piece for piece in pieces if isinstance(piece, Span)]))

    def _pieces(self, tokens: Sequence[Token]) -> Iterator[Inline | None]:
        """None stands for the end of a source line."""
        # What is open, each with all the styles that hold within it.
        opened: list[tuple[str, dict[str, Any]]] = [("", {})]
        counts: list[int | None] = []

        def begin(name: str, styles: dict[str, Any]) -> None:
            if len(opened) < MAX_NESTING * 2:
                opened.append((name, opened[-1][1] | styles))

        def end(name: str) -> None:
            if found := [index for index, each in enumerate(opened) if each[0] == name]:
                del opened[found[-1] :]

        def attached(index: int) -> Attributes:
            groups = list(takewhile(lambda each: each.type == "attributes", tokens[index + 1 : index + 5]))
            given = read_attributes(" ".join(group.content for group in groups))
            for group in groups:
                group.content = ""
            return given

        _move_attributes(tokens)
        for index, token in enumerate(tokens):
            styles = opened[-1][1]
            match token.type:
                case "softbreak":
                    yield None
                case "hardbreak":
                    yield Span("\n")
                case "fill":
                    yield Span(" ", fills=True)
                case "code_inline" | "math":
                    yield Span(storable(token.content), **styles | {token.type.removesuffix("_inline"): True})
                case "note_mark":
                    yield self.footnotes.mark(token.content)
                case "note":
                    yield self.footnotes.new(token.content)
                case "equation":
                    given = attached(index)
                    yield equation(token.content, given.take_anchor())
                    given.report(self._source)
                case "reference" if self._source.env["is_edit"]:
                    if not re.match(r"@\w+-", token.content):
                        message = f"{token.content[:60]} stays as typed: only `create` resolves ids. Write its label."
                        self._source.warn("broken_reference", message)
                    yield Span(token.content, **styles)
                case "reference":
                    yield from _references(token, styles)
                case "link_open":
                    link = self._address(str(token.attrs["href"]))
                    if link.startswith("#") and tokens[index + 1].type == "link_close":
                        yield Span(
                            link, **styles | {"link": link, "reference": not self._source.env["is_edit"]}
                        )
                    begin(token.tag, self._styles("", read_attributes(token.content)) | {"link": link})
                case "image":
                    address, title = str(token.attrs["src"]), storable(str(token.attrs.get("title", "")))
                    yield from read_picture(address, _alt(token), title, attached(index), self._source)
                case "attributes":
                    read_attributes(token.content).report(self._source)
                case "comment":
                    yield from read_comment(token.content, self._source)
                case "tag":
                    tag: Tag = token.meta["tag"]
                    given = html_attributes(tag.inside)
                    yield from self._of_tag(tag, given, counts, index > 0 and tokens[index - 1].type == "tag")
                    if tag.is_end:
                        end(f"<{tag.name}")
                    elif not tag.is_empty:
                        begin(f"<{tag.name}", self._styles(tag.name, given))
                case _ if token.nesting > 0:
                    begin(token.tag, self._styles(token.tag, read_attributes(token.content)))
                case _ if token.nesting:
                    end(token.tag)
                case _:
                    if token.type == "skipped":
                        self._source.skip(token.meta["syntax"])
                    text = storable(token.content)
                    if styles.get("underline") and len(text) > 1 and text.isspace():
                        # A blank to fill in, which would be trimmed.
                        text, styles = "_" * len(text.replace("\u3000", "  ")), {}
                    is_plain = styles.get("link") or token.type == "template"
                    for place, part in enumerate([text] if is_plain else _BARE_URL.split(text)):
                        yield Span(part, **styles | ({"link": self._address(part)} if place % 2 else {}))

    def _of_tag(
        self, tag: Tag, given: Attributes, counts: list[int | None], is_after_tag: bool
    ) -> Iterator[Inline]:
        """A block's tag comes here from a cell or a heading, where it can only begin a line."""
        if tag.name == "br":
            yield Span("\n")
        elif tag.name == "img" and (address := given.take("src")):
            yield from read_picture(address, given.take("alt", "title"), "", given, self._source)
        elif tag.name == "input" and given.take("type") in ("checkbox", "radio"):
            yield Span("☑" if "checked" in given.values else "☐")
        elif tag.name in INLINE and given.values.get("float") == "right":
            given.take("float")
            yield Span(" ", fills=True)
        elif tag.name in ("ul", "ol"):
            counts[:] = (
                counts[:-1] if tag.is_end else [*counts[-MAX_NESTING:], 0 if tag.name == "ol" else None]
            )
            yield Span("\n" * (tag.is_end and not counts))
        elif tag.name == "li" and not tag.is_end:
            if counts and counts[-1] is not None:
                counts[-1] += 1
            yield Span(f"\n{counts[-1]}. " if counts and counts[-1] else "\n• ")
        elif tag.name in BLOCKS:
            yield Span("\n" * (tag.name != "li" and not (is_after_tag and not tag.is_end)))
        elif tag.name not in INLINE and not tag.is_end:
            self._source.skip(f"The tag <{tag.name}>", "put it in `backticks` if it is meant to show")
            given.values.clear()

    def _styles(self, name: str, given: Attributes) -> dict[str, Any]:
        styles = given.take_styles() | ({_STYLES[name]: True} if name in _STYLES else {})
        if given.take("background", "background-color") not in ("", "none", "transparent", "white"):
            styles["highlight"] = True
        if name == "a" and (address := given.take("href")):
            styles["link"] = self._address(address)
        given.take("title", "name")
        given.report(self._source)
        return styles

    def _address(self, address: str) -> str:
        if address.startswith("#"):
            return storable(unquote(address))
        if address.startswith("www."):
            address = f"https://{address}"
        encoded = quote(address, safe="%/:?#[]@!$&'()*+,;=")
        if _FOLLOWABLE.match(address) and len(encoded) <= MAX_LINK_LENGTH:
            return encoded
        message = f"A recipient could not follow {address[:80]!r}, so only the link's text was kept."
        self._source.warn("link_dropped", message)
        return ""


def _move_attributes(tokens: Sequence[Token]) -> None:
    """Those right after `**bold**` or a link become the content of its opening token."""
    opened: list[Token] = []
    closed: Token | None = None
    for token in tokens:
        if token.nesting > 0:
            opened.append(token)
        if token.type == "attributes" and closed:
            closed.content, token.content = f"{closed.content} {token.content}", ""
        elif token.type != "text" or token.content:
            closed = opened.pop() if token.nesting < 0 and opened else None


def _alt(image: Token) -> str:
    marks = dict.fromkeys(("note_mark", "comment", "attributes", "span_open"), "")
    marks |= {"math": "${}$", "softbreak": " "}
    return storable("".join(marks.get(each.type, "{}").format(each.content) for each in image.children or ()))


def _references(token: Token, styles: dict[str, Any]) -> Iterator[Span]:
    """Each keeps its text as typed until the document is numbered."""
    typed = [token.content] if "key" in token.meta else re.findall(r"-?@[\w:.-]+", token.content)
    for index, each in enumerate(typed):
        yield Span(", " * bool(index), **styles)
        key = token.meta.get("key", each.lstrip("-@"))
        yield Span(each, **styles | {"link": f"#{key}", "reference": True})


def _joint(previous: list[Inline], following: list[Inline]) -> Span:
    """What stands between two source lines of one paragraph."""
    above, below = (
        tuple(piece for piece in line if isinstance(piece, Span) and piece.text)
        for line in (previous, following)
    )
    is_label = bool(below) and (below[0].superscript or (below[0].bold and not (above and above[-1].bold)))
    is_label = is_label or bool(re.match(r"[^\s:：]{1,12}( \w+)?(: |：)", joined(*below)))
    if above and above[-1].text.endswith("\n"):
        return Span("")
    if is_label or not below or begins_anew(above, below) or text_width(joined(*above), 1) < WRAPPED_LINE_EMS:
        return Span("\n")
    gap = "" if _WIDE_PAIR.match(above[-1].text[-1] + below[0].text[0]) else " "
    is_alike = above[-1].link == below[0].link and not _is_whole(above[-1])
    return replace(above[-1], text=gap) if is_alike else Span(gap)
