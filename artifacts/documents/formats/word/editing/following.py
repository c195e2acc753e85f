"""Has a Word document's contents and cross-references follow an edit."""

import io

from artifacts.documents.content.text_map import Passage
from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.formats.word.contents import Contents
from artifacts.documents.formats.word.cross_references import outdated_quotes, quoted_words
from artifacts.documents.formats.word.editing.draft import Draft


class Following:
    """Made before any operation is applied. `prepare` comes when all are, and before their text is stored."""

    def __init__(self, draft: Draft) -> None:
        self._draft, self._root = draft, draft.package.tree(draft.package.main)
        self._quoted = quoted_words(self._root)

    def prepare(self) -> None:
        self._contents = Contents(self._root, self._draft.lookup.passages, self._draft.report)
        self._contents.follow_headings()
        self._has_moved = self._contents.can_have_moved()

    def finish(self) -> None:
        draft = self._draft
        for text in list(outdated_quotes(self._root, self._quoted)):
            draft.report.done.append(f'A cross-reference follows: "{text.text}" → "{text.after(text.edits)}"')
            draft.store(Passage("", text, place="a cross-reference"))
        if self._has_moved:
            self._renumber(self._contents)

    def _renumber(self, contents: Contents) -> None:
        from artifacts.documents.formats.word.writing.layout import pages_of

        source = self._draft.source
        source.package.save(edited := io.BytesIO())
        source.stream.seek(0)
        try:
            before, after = (
                pages_of(document, contents.bookmarks, source.office)
                for document in (source.stream.read(), edited.getvalue())
            )
        except DocumentError as error:
            is_missing = error.problem is Problem.LIBREOFFICE_MISSING
            contents.leave_unnumbered(
                "LibreOffice is missing" if is_missing else "LibreOffice could not lay out the pages"
            )
        else:
            contents.renumber(before, after, self._draft.store)
