"""Has a Word document's contents, caption numbers and cross-references follow an edit.

The final document is compared with the one that was read, so no operation needs to know of them.
"""

import re

from lxml import etree

from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.following.identity import KEYS, heirs, runs_by_paragraph
from artifacts.documents.formats.word.review.revision_kinds import revisable, revisions_in
from artifacts.documents.formats.word.stories import STORIES
from artifacts.documents.package.elements import Element, attribute

# A bookmark's name alone is a reference too.
_FOLLOWED = re.compile(r"(?i)\b(TOC|SEQ|(PAGE|NOTE|STYLE)?REF)\b|\\l\b|^\s*\w+\s*(\\|$)")
_UNAFFECTED = re.compile(r"(?i)\s*(PAGE|NUMPAGES|SECTIONPAGES|DATE|TIME|FORM\w+)?\s*(\\|$)")
# These depend on paragraphs that no bookmark need mark.
_FAR_SEEING = re.compile(r"(?i)TOC\b|PAGEREF|STYLEREF")
_PARAGRAPH_END = re.compile(rb"</(?:\w+:)?p>")
_WATCHED = re.compile(rb"fldChar|fldSimple|bookmark|noteReference")


class Following:
    """Made before any operation is applied. It only notes what there was, which costs next to nothing."""

    def __init__(self, draft: Draft) -> None:
        self._draft, package = draft, draft.package
        parts = (package.main, *package.related(package.main, *STORIES))
        self._roots = {part: package.tree(part) for part in parts}
        self._as_read = {part: list(root.iter(*KEYS)) for part, root in self._roots.items()}
        self._runs = runs_by_paragraph(self._roots.values()) if draft.revisions else {}

    def finish(self) -> None:
        codes = self._codes()
        if not codes and not self._has_typed_references():
            return
        reworded = self._reworded()
        if reworded is not None and not any(map(_FAR_SEEING.search, codes)) and not (codes and any(reworded)):
            return
        from artifacts.documents.formats.word.editing.following import (
            contents,
            moved_bookmarks,
            pages,
            results,
            typed_references,
        )
        from artifacts.documents.formats.word.editing.following.versions import Versions

        has_settled = self._has_settled()
        versions = Versions(self._draft, self._as_read, heirs(self._runs), has_settled=has_settled)
        if has_settled:
            moved_bookmarks.restore_bookmarks(versions)
        if codes and reworded is None and versions.is_tracked:
            moved_bookmarks.leave_bookmarks(versions)
        if codes:
            results.follow_results(versions)
        if reworded is None:
            typed_references.warn_of_typed(versions)
        if codes:
            pages.follow_pages(versions, contents.follow_contents(versions))

    def _all(self, *tags: str) -> list[Element]:
        return [each for root in self._roots.values() for each in root.iter(*tags)]

    def _codes(self) -> list[str]:
        """Of the fields that an edit may affect, and the targets of links within the document."""
        # A code may be cut anywhere, even within its first word.
        codes = [attribute(each, "instr") for each in self._all("{*}fldSimple")]
        for each in self._all("{*}fldChar", "{*}instrText"):
            if each.text and codes:
                codes[-1] += each.text
            else:
                codes.append("")
        links = ("link" for each in self._all("{*}hyperlink") if attribute(each, "anchor"))
        return [*(code for code in codes if _FOLLOWED.search(code) and not _UNAFFECTED.match(code)), *links]

    def _has_typed_references(self) -> bool:
        """Whether there are automatic numbers, and words that may cite them."""
        passages, headings = self._draft.lookup.passages, self._draft.targets.levels
        if not any(piece.kind == "automatic numbering" for each in passages for piece in each.map.pieces[:1]):
            return False
        from artifacts.documents.formats.word.editing.following.mentions import may_mention

        # A heading that begins with "Part 2" names itself.
        return may_mention("\n".join(each.map.text[each.at in headings :] for each in passages))

    def _reworded(self) -> list[bool] | None:
        """For each changed paragraph, whether a field may quote it. None unless only words changed, as most often."""
        found = []
        for part, root in self._roots.items():
            old, new = (
                _PARAGRAPH_END.split(xml)
                for xml in (self._draft.package.as_opened(part), etree.tostring(root, encoding="UTF-8"))
            )
            if len(old) != len(new) or list(root.iter(*KEYS)) != self._as_read[part]:
                return None
            marked = 0
            for one, other in zip(old, new, strict=True):
                if one != other:
                    if _before_words(one) != _before_words(other):
                        return None
                    found.append(marked > 0 or bool(_WATCHED.search(one + other)))
                marked += one.count(b"bookmarkStart ") - one.count(b"bookmarkEnd ")
        return found

    def _has_settled(self) -> bool:
        if not (had := self._draft.revisions):
            return False
        pending = {each for root in revisable(self._draft.package) for each in revisions_in(root)}
        return not pending.issuperset(had)


def _before_words(paragraph: bytes) -> bytes:
    """Its properties, with those of the row and cell that begin with it."""
    return paragraph[: max(map(paragraph.rfind, (b"pPr>", b"trPr>", b"tcPr>"))) + 1]
