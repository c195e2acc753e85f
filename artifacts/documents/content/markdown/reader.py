"""Reads Markdown into blocks. Whatever a parser would drop in silence is kept, reported or refused."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from artifacts.documents.content.blocks import (
    BULLET,
    Align,
    Aside,
    Break,
    Heading,
    ListItem,
    NewBlock,
    Note,
    Paragraph,
    Role,
    Table,
)
from artifacts.documents.content.markdown.dialect import MAX_NESTING, mended, parser
from artifacts.documents.content.markdown.inline import Inline, InlineReader, trimmed
from artifacts.documents.content.numbers.parsing import NO_VALUE, is_year, looks_numeric, names_an_identifier
from artifacts.documents.content.pictures import Pictures
from artifacts.documents.content.spans import Span, joined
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


def read_markdown(text: str, read: ReadFile, findings: list[Finding]) -> list[NewBlock]:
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

    def blocks(self) -> list[NewBlock]:
        blocks: list[NewBlock] = []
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

    def _read(self, token: Token, rest: Iterator[Token]) -> Iterator[NewBlock]:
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
                yield self._item([])
            case "blockquote_open" | "blockquote_close":
                self._quotes += token.nesting
            case "fence" if token.info.strip().lower() == "chart":
                from artifacts.documents.content.markdown.charts import read_chart

                yield (chart := read_chart(token.content, "the chart"))
                if chart.style.kind.is_round and min(chart.values, default=0) < 0:
                    self._warn("negative_slice", "A negative value is drawn as a positive slice: use bars.")
            case "fence" | "code_block":
                if token.info.strip().lower() == "mermaid":
                    self._warn("diagram_as_code", "Mermaid is shown as code: use a chart block or a picture.")
                yield Paragraph(token.content.rstrip("\n").expandtabs(4), Role.CODE, self._depth)
            case "hr":
                yield Break.RULE
            case "html_block":
                comment, closing, after = token.content.strip()[4:].partition("-->")
                if not closing:
                    raise InputError("a comment is opened with <!-- and never closed.")
                tokens = parser().parseInline(after.strip())[0].children or ()
                yield from self._paragraphs(
                    [Note(Aside.SPEAKER_NOTES, comment.strip()), *self._inline.read(tokens, self._where)]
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

    def _item(self, spans: list[Span]) -> ListItem | Paragraph:
        current = self._lists[-1]
        number, current.awaits_item = current.next_number, False
        current.next_number = None if number is None else number + 1
        if spans and (task := _TASK.match(spans[0].text)):
            box = "☐ " if task[1] == " " else "☑ "
            spans = [replace(spans[0], text=box + spans[0].text[task.end() :]), *spans[1:]]
            if number is None:
                # The box stands in for the bullet.
                return Paragraph(joined(*spans), depth=self._depth)
        return ListItem(current.level, BULLET if number is None else f"{number}.", joined(*spans))

    def _paragraphs(self, pieces: Sequence[Inline]) -> Iterator[NewBlock]:
        for is_text, group in groupby(pieces, lambda piece: isinstance(piece, Span)):
            run = list(group)
            if not is_text:
                yield from _standalone(run)
            elif spans := self._spans(run):
                yield self._paragraph(spans)

    def _paragraph(self, spans: list[Span]) -> NewBlock:
        if self._lists and self._lists[-1].awaits_item:
            return self._item(spans)
        if spans[0].text.startswith("\\") and _PAGE_BREAK.fullmatch(joined(*spans)):
            return Break.PAGE
        if self._quotes and (alert := _ALERT.match(spans[0].text)):
            rest = replace(spans[0], text=spans[0].text[alert.end() :])
            spans = [Span(f"{alert[1].capitalize()}: ", bold=True), rest, *spans[1:]]
        if spans[0].superscript and len(spans) > 1 and spans[1].text.startswith(":"):
            pairs = zip((Span(""), *spans), spans, strict=False)
            notes = (replace(b, text=b.text.removeprefix(":")) if a.superscript else b for a, b in pairs)
            return Paragraph(joined(*notes), Role.FOOTNOTE)
        return Paragraph(joined(*spans), Role.QUOTE if self._quotes else Role.BODY, self._depth)

    def _spans(self, pieces: Sequence[Inline]) -> list[Span]:
        spans = trimmed([piece for piece in pieces if isinstance(piece, Span)])
        if leftover := _LEFTOVER.search("".join("…" if span.code else span.text for span in spans)):
            self._warn(
                "leftover_markdown",
                f"{leftover[0][:40]!r} will show as typed. Put ** tight against its text, give a table a"
                " |---| line with one cell for each header, and use Markdown rather than HTML.",
            )
        return spans

    def _cell(self, token: Token) -> tuple[str, list[NewBlock]]:
        """The text of a cell or heading, and the pictures in it, which are placed after it."""
        pieces = self._inline.read(token.children or (), self._where)
        return joined(*self._spans(pieces)), list(_standalone(pieces))

    def _table(self, tokens: Iterator[Token]) -> Iterator[NewBlock]:
        rows: list[list[str]] = []
        asked: list[str] = []
        after: list[NewBlock] = []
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
        columns = zip(*rows, strict=True)
        aligns = (
            Align(align) if align else _natural(cells) for align, cells in zip(asked, columns, strict=True)
        )
        yield Table(rows, aligns=tuple(aligns))
        yield from after


def _standalone(pieces: Sequence[Inline]) -> Iterator[NewBlock]:
    for piece in pieces:
        if isinstance(piece, Note) and _PAGE_BREAK.fullmatch(piece.text):
            yield Break.PAGE
        elif not isinstance(piece, Span):
            yield piece


def _natural(column: Sequence[str]) -> Align:
    """Figures line up on the right."""
    values = [cell for cell in column[1:] if cell not in NO_VALUE]
    is_years = all(map(is_year, values))
    is_figures = not is_years and not names_an_identifier(column[0]) and all(map(looks_numeric, values))
    return Align.RIGHT if is_figures else Align.LEFT
