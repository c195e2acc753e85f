"""Pairs footnotes' marks with their texts, and numbers them in the order of their first marks."""

from bisect import bisect_left
from collections.abc import Callable, Iterable

from markdown_it.token import Token

from artifacts.documents.content.markdown.source import Source
from artifacts.documents.content.spans import Span, joined, spans_of


class Footnotes:
    def __init__(self, tokens: Iterable[Token], source: Source, read: Callable[[str], str]) -> None:
        self._source, self._read = source, read
        self._texts: dict[str, list[tuple[int, str]]] = {}
        for token in tokens:
            if token.type == "note" and token.map:
                self._texts.setdefault(token.tag.casefold(), []).append((token.map[0], token.content))
        self._marks: dict[int, Span] = {}
        self._count = 0
        self._is_in_note = False

    def is_used(self, line: int) -> bool:
        return line in self._marks

    def mark(self, label: str) -> Span:
        """A label that is defined again, as in each chapter, means the next definition."""
        texts = self._texts.get(label.casefold())
        if not texts:
            if (not self._texts and not label[-1].isdigit()) or "-" in label[1:2]:
                return Span(f"[^{label}]")  # A pattern, such as [^a-z].
            self._source.warn(
                "missing_footnote", f"[^{label}] was left out: add a line `[^{label}]: its text`."
            )
            return Span("")
        line, text = texts[min(bisect_left(texts, (self._source.line, "")), len(texts) - 1)]
        if self._is_in_note:
            # Word has no notes on notes. One without a mark of its own is kept as a paragraph.
            return Span(f"[{self._marks[line].text}]" if line in self._marks else "")
        if line not in self._marks:
            here, self._source.line = self._source.line, line
            self._marks[line] = self.new(text)
            self._source.line = here
        return self._marks[line]

    def new(self, markdown: str) -> Span:
        if self._is_in_note:
            return Span(f" ({markdown})")
        self._is_in_note = True
        text = self.text(markdown)
        self._is_in_note = False
        if not spans_of(text):
            return Span("")
        self._count += 1
        return Span(str(self._count), superscript=True, note=text)

    def text(self, markdown: str) -> str:
        paragraphs = [self._read(each) for each in markdown.split("\n\n") if each.strip()]
        return joined(*[piece for each in paragraphs for piece in ("\n", each)][1:])
