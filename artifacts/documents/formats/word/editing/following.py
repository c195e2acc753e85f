"""Has a Word document's contents, caption numbers and cross-references follow an edit.

The final document is compared with the one that was read, so no operation needs to know of them.
"""

import re

from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.review.revision_kinds import revisable, revisions_in
from artifacts.documents.formats.word.stories import STORIES
from artifacts.documents.package.elements import Element, attribute

_FOLLOWED = re.compile(r"(?i)\b(TOC|SEQ|(PAGE|NOTE|STYLE)?REF)\b|\\l\b|^\s*\w+\s*(\\|$)")
_UNAFFECTED = re.compile(r"(?i)\s*(PAGE|NUMPAGES|SECTIONPAGES|DATE|TIME|FORM\w+)?\s*(\\|$)")
KEYS = ("{*}p", "{*}fldChar", "{*}fldSimple")


class Following:
    """Made before any operation is applied. It only notes which elements there were, which costs next to nothing."""

    def __init__(self, draft: Draft) -> None:
        self._draft, package = draft, draft.package
        parts = (package.main, *package.related(package.main, *STORIES))
        self._roots = {part: package.tree(part) for part in parts}
        self._as_read = {part: list(root.iter(*KEYS)) for part, root in self._roots.items()}

    def finish(self) -> None:
        has_fields, has_mentions = self._has_fields(), self._has_mentions()
        if not has_fields and not has_mentions:
            return
        from artifacts.documents.formats.word.following import contents, pages, results, typed_references
        from artifacts.documents.formats.word.following.versions import Versions

        has_settled = self._has_settled()
        versions = Versions(self._draft, self._as_read, has_settled=has_settled)
        if has_fields:
            results.follow_results(versions)
        typed_references.warn_of_typed(versions)
        if has_fields:
            pages.follow_pages(versions, contents.follow_contents(versions))

    def _has_settled(self) -> bool:
        if not (had := self._draft.revisions):
            return False
        return not {
            each for root in revisable(self._draft.package) for each in revisions_in(root)
        }.issuperset(had)

    def _all(self, *tags: str) -> list[Element]:
        return [each for root in self._roots.values() for each in root.iter(*tags)]

    def _has_fields(self) -> bool:
        for each in self._all("{*}instrText", "{*}fldSimple", "{*}hyperlink"):
            code = each.text or attribute(each, "instr")
            if attribute(each, "anchor") or (_FOLLOWED.search(code) and not _UNAFFECTED.match(code)):
                return True
        return False

    def _has_mentions(self) -> bool:
        pieces = (piece for passage in self._draft.lookup.passages for piece in passage.map.pieces[:1])
        return any(piece.kind == "automatic numbering" for piece in pieces)
