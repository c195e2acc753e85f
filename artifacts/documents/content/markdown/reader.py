"""Reads Markdown into blocks. Whatever a parser would drop in silence is kept, reported or refused."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from markdown_it.token import Token

from artifacts.documents.content.blocks import BULLET, Break, ListItem, NewBlock, Paragraph, Role
from artifacts.documents.content.markdown.attributes import (
    GROUP,
    Attributes,
    html_attributes,
    read_attributes,
    split_attributes,
)
from artifacts.documents.content.markdown.block_rules import MAX_NESTING, TOO_DEEP
from artifacts.documents.content.markdown.boxes import Box, Definition, Item, Loose, NoteText, Tree
from artifacts.documents.content.markdown.callouts import KINDS
from artifacts.documents.content.markdown.comments import read_comment
from artifacts.documents.content.markdown.containers import MAX_LIST_LEVEL, Containers, aligned, styled
from artifacts.documents.content.markdown.dialect import mended, parser
from artifacts.documents.content.markdown.fences import read_fence
from artifacts.documents.content.markdown.headings import read_heading, turned_back, without_note_texts
from artifacts.documents.content.markdown.images import Layout
from artifacts.documents.content.markdown.inline import Inline, InlineReader, trimmed
from artifacts.documents.content.markdown.neighbours import with_layouts
from artifacts.documents.content.markdown.source import Source
from artifacts.documents.content.markdown.tables import read_pipe_table
from artifacts.documents.content.spans import Span, joined
from artifacts.documents.errors import InputError
from artifacts.documents.files import ReadFile
from artifacts.documents.findings import Finding

_CONTENTS = re.compile(r"\[toc\]|\[\[_?toc_?\]\]|\{:toc\}", re.IGNORECASE)
_PAGE_BREAK = re.compile(r"\\(page[ -]?break|new ?page)|\{\{< ?pagebreak ?>\}\}", re.IGNORECASE)
_TASK = re.compile(r"\[([ xX])\] ")
_LEFTOVER = re.compile(
    r"(?<![\w*])\*\*(?!\*)[^\s*]|[^\s*]\*\*(?![\w*])|[^\x00-\x7f]\*\*(?!\*)|^\|(?!\|\|$).*\|$", re.MULTILINE
)
_ALIGNED = re.compile(r"""(?i)<(?:(center)>|(?:div|p) [^<>]*align[=: "']+(center|right))""")
_DIV = re.compile(r"([\w-]*)\s*(?:\[(.*)\]|(?!\{)([^{]*))?\s*(\{.*)?")


@dataclass
class _List:
    next_number: int | None
    level: int
    indent: int
    awaits_item: bool = False


def read_markdown(
    text: str, read: ReadFile, findings: list[Finding], is_edit: bool = False
) -> list[NewBlock]:
    """Captions, references and headings' numbers stay as typed: see `numbering`."""
    text = mended(text.replace("\r\n", "\n").replace("\r", "\n"))
    return _Reader(text, Source(text, read, findings, is_edit)).blocks()


class _Reader:
    def __init__(self, text: str, source: Source) -> None:
        self._lines = text.split("\n")
        self._source = source
        self._tokens = parser().block.parse(text, parser(), source.env, []) or []
        self._inline = InlineReader(source, self._tokens)
        self._tree = Tree(source)
        self._lists: list[_List] = []
        self._just_closed: _List | None = None

    def blocks(self) -> list[NewBlock]:
        source, tokens = self._source, iter(self._tokens)
        try:
            for token in tokens:
                source.line = token.map[0] if token.map else source.line
                if token.level >= MAX_NESTING - 1:
                    raise InputError(TOO_DEEP)
                for item in self._read(token, tokens):
                    self._tree.add(item)
            items = without_note_texts(self._tree.finish(), self._inline.footnotes, source)
            return turned_back(with_layouts(Containers(source).flat(items)))
        except InputError as error:
            raise InputError(f"{source.where.capitalize()}: {error}", error.code) from error

    def _read(self, token: Token, rest: Iterator[Token]) -> Iterator[Item]:
        closed, self._just_closed = self._just_closed, None
        source, line = self._source, self._source.line
        match token.type:
            case "heading_open":
                markdown, given = split_attributes(next(rest).content, is_heading=True)
                if named := re.search(r"""<(?:a|span) (?:name|id)=["']([^"'<>]+)""", markdown):
                    given.anchor = given.anchor or named[1]
                if side := _ALIGNED.match(markdown):
                    given.values.setdefault("align", (side[1] or side[2]).lower())
                text, others = self._cell(markdown)
                yield from read_heading(int(token.tag[1]), text, given, source)
                yield from others
            case "inline":
                yield from self._paragraphs(token.content)
            case "bullet_list_open" | "ordered_list_open":
                self._open_list(token, closed)
            case "bullet_list_close" | "ordered_list_close":
                self._just_closed = self._lists.pop()
            case "list_item_open":
                self._lists[-1].awaits_item = True
            case "list_item_close" if self._lists[-1].awaits_item:
                yield self._item([])
            case "blockquote_open":
                self._tree.open(Box(">", line=line))
            case "blockquote_close":
                self._tree.close(">")
            case "open":
                self._tree.open(self._box(token))
            case "close":
                self._tree.close(token.tag)
            case "fence" | "code_block":
                yield from read_fence(token.info.strip(), token.content, self._depth, source)
            case "raw" if token.tag == "pre":
                from html import unescape

                code = unescape(re.sub(r"</?(code|span)\b[^<>]*>", "", token.content))
                yield Paragraph(code.strip("\n").expandtabs(4), Role.CODE, self._depth)
            case "raw":
                source.skip(f"<{token.tag}> with all that it holds")
            case "hr":
                yield Break.RULE
            case "html_block":
                remark, closing, after = token.content.strip()[4:].partition("-->")
                if not closing:
                    raise InputError("a comment is opened with <!-- and never closed.")
                is_above = self._has_text(line + 1) and not self._has_text(line - 1)
                for piece in read_comment(remark.strip(), source):
                    yield piece._replace(is_above=is_above) if isinstance(piece, Layout) else piece
                yield from self._paragraphs(after.strip())
            case "note":
                yield NoteText(line, token.tag, token.content)
            case "definition":
                markdown, given = split_attributes(token.content)
                text, others = self._cell(markdown)
                yield Definition(text, self._has_text(line - 1), Loose(given, line, 0))
                yield from others
            case "attributes":
                is_above = not self._has_text(line - 1) and self._has_text(line + 1)
                yield Loose(read_attributes(token.content), line, 1 if is_above else -1)
            case "table_open":
                yield from read_pipe_table(rest, self._lines, self._cell, self._paragraphs, source)

    def _has_text(self, line: int) -> bool:
        return 0 <= line < len(self._lines) and bool(self._lines[line].strip())

    def _box(self, token: Token) -> Box:
        if token.tag not in (":::", "!!!"):
            return Box(token.tag, html_attributes(token.content), self._source.line)
        parts = _DIV.match(token.content)
        assert parts is not None
        name, title, group = parts[1], (parts[2] or parts[3] or "").strip(), parts[4] or ""
        if not name.isascii() and name not in KINDS:
            # No class is called so: these are the author's words.
            name, title = "", f"{name} {title}".strip()
        if GROUP.fullmatch(f"{{{title}}}"):
            title, group = "", f"{title} {group}"
        title = self._inline.text(re.sub(r"""^["'“](.*)["'”]$""", r"\1", title))
        return Box(token.tag, read_attributes(f"{name} {group}"), self._source.line, title)

    @property
    def _depth(self) -> int:
        return self._lists[-1].level + 1 if self._lists else 0

    def _open_list(self, token: Token, closed: _List | None) -> None:
        line = self._lines[self._source.line]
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

    def _paragraphs(self, markdown: str) -> Iterator[Item]:
        if _CONTENTS.fullmatch(markdown) or _PAGE_BREAK.fullmatch(markdown):
            yield Break.CONTENTS if _CONTENTS.fullmatch(markdown) else Break.PAGE
            return
        markdown, given = split_attributes(markdown)
        has_attributes, align = given != Attributes(), given.take_align()
        is_item = bool(self._lists) and self._lists[-1].awaits_item
        pieces = self._inline.read(
            markdown, is_one_text=is_item and "\n" not in markdown and "#eq" not in markdown
        )
        for is_text, group in groupby(pieces, lambda piece: isinstance(piece, Span)):
            run = list(group)
            if not is_text:
                yield from (piece for piece in run if not isinstance(piece, Span))
            elif spans := self._spans(run):
                block = self._item(spans) if is_item else Paragraph(joined(*spans), depth=self._depth)
                is_item = False
                yield from styled([aligned(block, align)], given) if has_attributes else [block]
        if has_attributes:
            yield Loose(given, self._source.line, 0)

    def _spans(self, pieces: Sequence[Inline]) -> list[Span]:
        spans = trimmed([piece for piece in pieces if isinstance(piece, Span)])
        text = "".join("…" if span.code or span.math else span.text for span in spans)
        if leftover := _LEFTOVER.search(re.sub(r"\{\{[^{}]*\}\}", "…", text)):
            self._source.warn(
                "leftover_markdown",
                f"{leftover[0][:40]!r} will show as typed. Put ** tight against its text, and give a table a"
                " |---| line with one cell for each header.",
            )
        return spans

    def _cell(self, markdown: str) -> tuple[str, list[Item]]:
        """The text of a cell or heading, and what else is in it."""
        pieces = self._inline.read(markdown, is_one_text=True)
        return joined(*self._spans(pieces)), [piece for piece in pieces if not isinstance(piece, Span)]
