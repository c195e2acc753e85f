"""Reads Markdown into blocks. Whatever a parser would drop in silence is kept, reported or refused."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from artifacts.documents.content.markdown.charts import read_chart
from artifacts.documents.content.markdown.dialect import MAX_NESTING, mended, parser
from artifacts.documents.content.markdown.inline import Inline, InlineReader, trimmed
from artifacts.documents.content.numbers.parsing import NO_VALUE, is_year, looks_numeric, names_an_identifier
from artifacts.documents.content.pictures import Pictures
from artifacts.documents.content.written_blocks import (
    Align,
    Block,
    Break,
    Comment,
    Heading,
    Item,
    Paragraph,
    Role,
    Span,
    Table,
    Text,
    plain,
)
from artifacts.documents.errors import InputError
from artifacts.documents.files import ReadFile
from artifacts.documents.findings import Finding

MAX_LIST_LEVEL = 8  # Word and PowerPoint both have nine.

_PAGE_BREAK = re.compile(r"\\?(page[ -]?break|new ?page)", re.IGNORECASE)
_TASK = re.compile(r"\[([ xX])\] ")
_ALERT = re.compile(r"\[!(NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]\s*")
_LEFTOVER = re.compile(
    r"(?<![\w*])\*\*(?!\*)[^\s*]|[^\s*]\*\*(?![\w*])|[^\x00-\x7f]\*\*(?!\*)|^\|.*\|$|</(?:table|ul|ol|a|h\d)>",
    re.MULTILINE,
)


@dataclass
class _List:
    next_number: int | None
    level: int
    indent: int
    awaits_item: bool = False


def read_markdown(text: str, read: ReadFile, findings: list[Finding]) -> list[Block]:
    return _Reader(mended(text), read, findings).blocks()


class _Reader:
    def __init__(self, text: str, read: ReadFile, findings: list[Finding]) -> None:
        self._lines = text.split("\n")
        self._tokens = parser().parse(text)
        self._inline = InlineReader(Pictures(read), findings)
        self._findings = findings
        self._lists: list[_List] = []
        self._just_closed: _List | None = None
        self._quotes = 0
        self._line = 0

    @property
    def _where(self) -> str:
        return f"line {self._line + 1}"

    def blocks(self) -> list[Block]:
        blocks: list[Block] = []
        tokens = iter(self._tokens)
        for token in tokens:
            self._line = token.map[0] if token.map else self._line
            try:
                if token.level >= MAX_NESTING - 1:
                    raise InputError("lists or quotes are nested too deeply.")
                blocks += self._read(token, tokens)
            except InputError as error:
                raise InputError(f"{self._where.capitalize()}: {error}", error.code) from error
        return blocks

    def _read(self, token: Token, rest: Iterator[Token]) -> Iterator[Block]:
        closed, self._just_closed = self._just_closed, None
        match token.type:
            case "heading_open":
                text, others = self._cell(next(rest))
                yield Heading(int(token.tag[1]), text) if text else Break.RULE
                yield from others
            case "inline":
                yield from self._paragraphs(self._inline.read(token.children or (), self._where))
            case "bullet_list_open" | "ordered_list_open":
                self._open_list(token, closed)
            case "bullet_list_close" | "ordered_list_close":
                self._just_closed = self._lists.pop()
            case "list_item_open":
                self._lists[-1].awaits_item = True
            case "list_item_close" if self._lists[-1].awaits_item:
                yield self._item(())
            case "blockquote_open" | "blockquote_close":
                self._quotes += token.nesting
            case "fence" if token.info.strip().lower() == "chart":
                yield read_chart(token.content, "the chart")
            case "fence" | "code_block":
                if token.info.strip().lower() == "mermaid":
                    self._warn("diagram_as_code", "Mermaid is shown as code: use a chart block or a picture.")
                code = Span(token.content.rstrip("\n").expandtabs(4))
                yield Paragraph((code,), Role.CODE, self._depth)
            case "hr":
                yield Break.RULE
            case "html_block":
                comment, closing, after = token.content.strip()[4:].partition("-->")
                if not closing:
                    raise InputError("a comment is opened with <!-- and never closed.")
                tokens = parser().parseInline(after.strip())[0].children or ()
                yield from self._paragraphs(
                    [Comment(comment.strip()), *self._inline.read(tokens, self._where)]
                )
            case "table_open":
                yield from self._table(rest)

    def _warn(self, code: str, message: str) -> None:
        self._findings.append(Finding(code, message, self._where))

    @property
    def _depth(self) -> int:
        return self._lists[-1].level + 1 if self._lists else 0

    def _open_list(self, token: Token, closed: _List | None) -> None:
        line = self._lines[self._line]
        indent, level = len(line) - len(line.lstrip()), self._depth
        # Two spaces under "1." are one too few for CommonMark, but plainly mean a nested list.
        if closed and indent >= closed.indent + 2:
            level = closed.level + 1
        number = int(token.attrs.get("start", 1)) if token.type == "ordered_list_open" else None
        self._lists.append(_List(number, min(level, MAX_LIST_LEVEL), indent))

    def _item(self, text: Text) -> Item | Paragraph:
        current = self._lists[-1]
        number, current.awaits_item = current.next_number, False
        current.next_number = None if number is None else number + 1
        if text and (task := _TASK.match(text[0].text)):
            box = "☐ " if task[1] == " " else "☑ "
            text = (replace(text[0], text=box + text[0].text[task.end() :]), *text[1:])
            if number is None:
                # The box stands in for the bullet.
                return Paragraph(text, depth=self._depth)
        return Item(text, current.level, number)

    def _paragraphs(self, pieces: Sequence[Inline]) -> Iterator[Block]:
        for is_text, group in groupby(pieces, lambda piece: isinstance(piece, Span)):
            run = list(group)
            if not is_text:
                yield from _standalone(run)
            elif text := self._text(run):
                yield self._paragraph(text)

    def _paragraph(self, text: Text) -> Block:
        if self._lists and self._lists[-1].awaits_item:
            return self._item(text)
        if plain(text).startswith("\\") and _PAGE_BREAK.fullmatch(plain(text)):
            return Break.PAGE
        if self._quotes and (alert := _ALERT.match(text[0].text)):
            rest = replace(text[0], text=text[0].text[alert.end() :])
            text = (Span(f"{alert[1].capitalize()}: ", bold=True), rest, *text[1:])
        if text[0].superscript and len(text) > 1 and text[1].text.startswith(":"):
            pairs = zip((Span(""), *text), text, strict=False)
            notes = (replace(b, text=b.text.removeprefix(":")) if a.superscript else b for a, b in pairs)
            return Paragraph(tuple(notes), Role.FOOTNOTE)
        return Paragraph(text, Role.QUOTE if self._quotes else Role.BODY, self._depth)

    def _text(self, pieces: Sequence[Inline]) -> Text:
        text = trimmed([piece for piece in pieces if isinstance(piece, Span)])
        if leftover := _LEFTOVER.search("".join("…" if span.code else span.text for span in text)):
            self._warn(
                "leftover_markdown",
                f"{leftover[0][:40]!r} will show as typed. Put ** tight against its text, give a table a"
                " |---| line with one cell for each header, and use Markdown rather than HTML.",
            )
        return text

    def _cell(self, token: Token) -> tuple[Text, list[Block]]:
        """The text of a cell or heading, and the pictures in it, which are placed after it."""
        pieces = self._inline.read(token.children or (), self._where)
        return self._text(pieces), list(_standalone(pieces))

    def _table(self, tokens: Iterator[Token]) -> Iterator[Block]:
        rows: list[list[Text]] = []
        asked: list[str] = []
        after: list[Block] = []
        for token in tokens:
            if token.type == "table_close":
                break
            if token.type == "tr_open" and token.map:
                self._line = token.map[0]
                rows.append([])
            elif token.type == "th_open":
                asked.append(str(token.attrs.get("style", "")).removeprefix("text-align:"))
            elif token.type == "inline":
                text, others = self._cell(token)
                rows[-1].append(text)
                after += others
            elif token.type == "tr_close":
                line = self._lines[self._line].lstrip("> \t").strip()
                if "|" not in line:
                    # A sentence right below the table, which would otherwise become a row.
                    after.append(Paragraph(rows.pop()[0], depth=self._depth))
                elif any(map(str.strip, escapedSplit(line.removeprefix("|"))[len(asked) :])):
                    raise InputError(
                        f"the row has more cells than the {len(asked)} of its header;"
                        " write a | inside a cell as \\|."
                    )
        columns = zip(*([plain(cell) for cell in row] for row in rows), strict=True)
        aligns = (
            Align(align) if align else _natural(cells) for align, cells in zip(asked, columns, strict=True)
        )
        yield Table(tuple(map(tuple, rows)), tuple(aligns))
        yield from after


def _standalone(pieces: Sequence[Inline]) -> Iterator[Block]:
    for piece in pieces:
        if isinstance(piece, Comment) and _PAGE_BREAK.fullmatch(piece.text):
            yield Break.PAGE
        elif not isinstance(piece, Span):
            yield piece


def _natural(column: Sequence[str]) -> Align:
    """Figures line up on the right."""
    values = [cell for cell in column[1:] if cell not in NO_VALUE]
    is_years = all(map(is_year, values))
    is_figures = not is_years and not names_an_identifier(column[0]) and all(map(looks_numeric, values))
    return Align.RIGHT if is_figures else Align.LEFT
