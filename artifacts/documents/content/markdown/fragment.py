"""The Markdown of an operation. Its place decides how it is read: as blocks, as one text, or as rows of cells."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from artifacts.documents.content.blocks import Break, NewBlock, Paragraph, Picture, Role
from artifacts.documents.content.clause_numbers import UNKNOWN_TO_MARKDOWN
from artifacts.documents.content.plain_blocks import lowered, lowered_text
from artifacts.documents.content.spans import Span, joined, spans_of
from artifacts.documents.content.text_map import NOTE_MARK
from artifacts.documents.errors import InputError
from artifacts.documents.files import ReadFile
from artifacts.documents.findings import Finding

if TYPE_CHECKING:
    from artifacts.documents.content.markdown.inline import Inline

# What may mean something in Markdown. Without any of it, the parser need not even be loaded.
_MARKUP = re.compile(r"[\\`*_~\[\]<>&|\n\r\t]|://|==|\^|\{[:.#]|^\W|^\d+[.)]|^(?i:new ?page)")
_RULE_ROW = re.compile(r"\s*\|?(\s*:?-+:?\s*\|)+(\s*:?-+:?\s*)?\s*")
# A line that begins with a clause's number is a paragraph of its own, however it is indented, except in code.
_CLAUSE = re.compile(rf"(^```(?s:.*?)^```)|^[ \t]*(?={UNKNOWN_TO_MARKDOWN})", re.MULTILINE)
# That of a filter, as in {{ price | money }}, parts no cells.
_BAR = re.compile(r"(?<!\\)\|(?![^{}]{0,200}[}%]\})")
_NOTE_TEXT = re.compile(r"^ {0,3}\[\^([^\]\s]{1,20})\]:[ \t]*(.*(?:\n(?: {2,}|\t)\S.*)*)\n?", re.MULTILINE)


class Fragment:
    """A mark such as `[^2]` stays in the text as it is typed, and `notes` has the texts that were given for marks."""

    def __init__(self, markdown: str, read: ReadFile, findings: list[Finding]) -> None:
        self._read, self._findings = read, findings
        self.markdown = markdown.replace("\r\n", "\n")
        self._notes = {match[1]: " ".join(match[2].split()) for match in _NOTE_TEXT.finditer(self.markdown)}
        marks = "|".join([NOTE_MARK, *(re.escape(f"[^{label}]") for label in self._notes)])
        self._source = re.sub(rf"(?<!\\)({marks})", r"\\\1", _NOTE_TEXT.sub("", self.markdown)).strip("\n")

    @cached_property
    def notes(self) -> dict[str, str]:
        """Each new footnote's text by its mark."""
        return {f"[^{label}]": self.inline(text) for label, text in self._notes.items()}

    @cached_property
    def blocks(self) -> list[NewBlock]:
        """For an editor that takes only the plain kinds."""
        return lowered(self.rich_blocks)

    @cached_property
    def rich_blocks(self) -> list[NewBlock]:
        if not _MARKUP.search(source := self._source.strip()):
            return [Paragraph(source)] if source else []
        from artifacts.documents.content.markdown.reader import read_markdown

        text = _CLAUSE.sub(lambda match: match[1] or "\n", self._source).lstrip("\n")
        return read_markdown(text, self._read, self._findings, is_edit=True)

    @property
    def is_one_paragraph(self) -> bool:
        """Whether `text` loses nothing, even if the line begins like a heading or an item."""
        source = self._source.strip()
        if (
            "\n" not in source
            and "![" not in source
            and not source.startswith(("|", "<!--", "```", "<table", "<img"))
        ):
            return not any(isinstance(block, Break) for block in self.blocks)
        return [(type(block), getattr(block, "role", None)) for block in self.blocks] in (
            [],
            [(Paragraph, Role.BODY)],
        )

    @cached_property
    def text(self) -> str:
        """All of it as one formatted text, in which `1.` and `#` are only text."""
        return self.inline(re.sub(r"[ \t]*(?:\\|<br ?/?>)?\n", "<br>", self._source.strip()))

    @property
    def plain(self) -> str:
        """For a place that can hold neither formatting nor paragraphs."""
        if re.search(r"\n\s*\n", self._source.strip()):
            raise InputError("`markdown` must be one paragraph here.")
        for span in spans_of(self.text):
            if span not in (Span(span.text), Span(span.text, link=span.text)):
                raise InputError(
                    f'This place holds no formatting: write "{span.text[:40]}" without its marks, '
                    "or put a backslash before each that is text."
                )
        return str(self.text)

    @cached_property
    def rows(self) -> list[list[str]] | None:
        """The cells of each line, if all lines are like `| a | b |`. A line of dashes is passed over."""
        lines = [line.strip() for line in self._source.split("\n") if line.strip()]
        if not lines or not all(_BAR.search(line) for line in lines):
            return None
        rows = []
        for number, line in enumerate(lines):
            if number == 1 and _RULE_ROW.fullmatch(line) and "--" in line:
                continue
            cells = _BAR.split(line)
            cells = cells[not cells[0] : len(cells) - (not cells[-1])]
            rows.append([self.inline(cell.strip().replace("\\|", "|")) for cell in cells])
        return rows

    @property
    def has_only_rows(self) -> bool:
        """Rather than a whole table, which has a line of dashes."""
        lines = self._source.strip().split("\n")
        return all(line.lstrip().startswith("|") for line in lines) and not any(
            _RULE_ROW.fullmatch(line) and "--" in line for line in lines[1:2]
        )

    def unindented(self, blanks: int) -> "Fragment":
        return Fragment(re.sub(f"(?m)^ {{1,{blanks}}}", "", self.markdown), self._read, self._findings)

    def inline(self, source: str) -> str:
        if not _MARKUP.search(source):
            return source
        from artifacts.documents.content.markdown.inline import InlineReader, trimmed
        from artifacts.documents.content.markdown.source import Source

        context = Source(source, self._read, self._findings, is_edit=True)
        context.line = -1
        return lowered_text(joined(*trimmed(_spans(InlineReader(context).read(source, is_one_text=True)))))


def _spans(pieces: Sequence["Inline"]) -> list[Span]:
    if any(isinstance(piece, Picture) for piece in pieces):
        raise InputError("A picture cannot stand in this text: `insert` it, or swap one with `picture`.")
    return [piece for piece in pieces if isinstance(piece, Span)]
