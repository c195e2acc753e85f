"""Blocks of which a document has no model, such as a callout or a merged table, built as `create` builds them."""

from artifacts.documents.content.block_texts import with_texts
from artifacts.documents.content.blocks import NewBlock
from artifacts.documents.content.spans import spans_of
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.new_text import Writer
from artifacts.documents.formats.word.editing.properties import ensure, looks_of, place
from artifacts.documents.formats.word.writing.builder import Builder
from artifacts.documents.package.elements import Element, find, local


class Boxes:
    """Keep one for a draft."""

    def __init__(self, draft: Draft) -> None:
        self._draft, self._writer = draft, draft.shared(Writer)
        # Bookmarks share their ids with the revisions that this edit makes.
        draft.design.bookmarks = ((int(draft.reviser.next_id()), name) for _, name in draft.design.bookmarks)
        self._builder = Builder(draft.design, draft.report.findings)

    def built(self, block: NewBlock, part: str, width: float) -> Element:
        """It has no caption. Its links and footnotes are the document's, and so is a font that was set by hand."""
        self._draft.design.width = width
        element = self._builder.fragment([with_texts(block, self._linked)], part)[0]
        font = find(self._writer.body_font, "rFonts")
        for run in [each for each in element.iterfind(".//{*}r") if each.prefix == element.prefix]:
            if font is not None and find(run, "t") is not None and find(run, "rPr", "rStyle") is None:
                place(ensure(run, "rPr"), looks_of(font))
            words = "".join({"br": "\n", "tab": "\t"}.get(local(each), each.text or "") for each in run)
            if next(self._writer.marks_in(words, part), None) and (holder := run.getparent()) is not None:
                at = holder.index(run)
                holder[at : at + 1] = list(self._writer.runs(words, find(run, "rPr"), part))
        return element

    def _linked(self, text: str) -> str:
        references = self._builder.text.references
        for link in (span.link for span in spans_of(text) if span.link.startswith("#")):
            if name := self._writer.bookmark_for(link):
                references.add_heading([link[1:]], name, "")
        return text
