"""Copies of a docx's blocks, rows and cells, for the same document or another, with all that they refer to."""

from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from itertools import filterfalse

from artifacts.documents.errors import InputError
from artifacts.documents.formats.word.accepting import decide_within
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.new_blocks import Composer
from artifacts.documents.formats.word.editing.notes import Notes
from artifacts.documents.formats.word.editing.properties import made, set_value
from artifacts.documents.formats.word.review.dropping import loose_edges, unwrap
from artifacts.documents.formats.word.review.revision_kinds import RANGE_ENDS, REVISIONS, named, revisions_in
from artifacts.documents.formats.word.review.threads import ANCHORS
from artifacts.documents.formats.word.vocabulary import UNIQUE_ATTRIBUTES
from artifacts.documents.package.copying import relink
from artifacts.documents.package.elements import Element, attribute, children, find, local, namespace, remove
from artifacts.documents.package.namespaces import declare_like

# These have an id or a name that there may be only once.
_UNIQUE = ("bookmarkStart", "bookmarkEnd", "commentRangeStart", "commentRangeEnd", "permStart", "permEnd")
_PLAIN_CONTROLS = ("text", "date", "dropDownList", "comboBox", "dataBinding")
_NOTES = ("footnoteReference", "endnoteReference")


class Transfer:
    """Copies have no bookmarks or comments, and notes and charts of their own. Keep one for each `origin`."""

    def __init__(self, composer: Composer, origin: Draft) -> None:
        self._composer, self._draft, self._origin = composer, composer.draft, origin
        self._foreign = None
        if origin is not composer.draft:
            from artifacts.documents.formats.word.editing.foreign_styles import ForeignStyles

            if origin.package.is_strict != self._draft.package.is_strict:
                raise InputError(
                    "Only one of the files is Strict Open XML: `convert` that one to a docx first."
                )
            self._foreign = ForeignStyles(composer, origin)

    def copy(
        self,
        elements: Iterable[Element],
        source: str,
        part: str,
        *,
        keeps_revisions: bool = False,
        keeps_comments: bool = False,
        lists: Mapping[str, str] | None = None,
    ) -> list[Element]:
        """From the origin's part `source`, for `part`, with tracked changes accepted unless it `keeps_revisions`.

        `lists` names this document's list for any of another document's that is to join it.
        """
        elements = list(elements)
        holder = _holder_for(elements, map(deepcopy, elements))
        if not keeps_revisions:
            decide_within(root_of(holder), dict.fromkeys(revisions_in(holder), True))
            for section in named(holder, "sectPr"):
                remove(section)
            # LibreOffice reads no tracked change within a control for plain text, and would keep its words.
            for control in named(holder, "sdt") if self._draft.is_tracked else ():
                if any(find(control, "sdtPr", kind) is not None for kind in _PLAIN_CONTROLS):
                    unwrap(control, [each for content in children(control, "sdtContent") for each in content])
        self._make_unique(holder, self._copy_comments(holder) if keeps_comments else set())
        relink(holder, self._origin.package, source, self._draft.package, part)
        for reference in named(holder, *_NOTES):
            self._copy_note(reference, part, keeps_revisions)
        if self._foreign:
            self._foreign.adopt(holder, lists or {})
            declare_like(self._draft.package.tree(part), self._origin.package.tree(source))
        return [each for each in holder if local(each)]

    def _copy_comments(self, holder: Element) -> set[Element]:
        """Returns the marks of the copies."""
        if not (keys := [attribute(each, "id") for each in named(holder, "commentReference")]):
            return set()
        from artifacts.documents.formats.word.editing.comment_parts import CommentParts

        copies = self._draft.shared(CommentParts).copied(keys)
        anchors = [each for each in named(holder, *ANCHORS) if attribute(each, "id") in copies]
        for anchor in anchors:
            set_value(anchor, "id", copies[attribute(anchor, "id")])
        return set(anchors) - set(loose_edges(holder))

    def _make_unique(self, holder: Element, own: set[Element]) -> None:
        draft = self._draft
        for each in filterfalse(own.__contains__, named(holder, *_UNIQUE)):
            remove(each)
        for reference in filterfalse(own.__contains__, named(holder, "commentReference")):
            run = next(reference.iterancestors())
            remove(reference if len(run) > len(children(run, "rPr")) + 1 else run)
        for each in holder.iter("{*}p", "{*}tr", "{*}inline", "{*}anchor"):
            for key in [key for key in each.attrib if str(key).endswith(UNIQUE_ATTRIBUTES)]:
                del each.attrib[key]
        for each in named(holder, "docPr"):
            each.set("id", str(next(draft.drawing_ids)))
        for each in named(holder, "sdtPr"):
            remove(find(each, "id"))
            if self._foreign:
                remove(find(each, "dataBinding"))
                remove(find(each, "placeholder"))
        ids: dict[tuple[str, str], str] = {}
        for each in holder.iter(namespace(holder) + "*"):
            if (name := local(each)) in (*REVISIONS, *RANGE_ENDS):
                old = name.removesuffix("Start").removesuffix("End"), attribute(each, "id")
                set_value(each, "id", ids.setdefault(old, draft.reviser.next_id()))

    def _copy_note(self, reference: Element, part: str, keeps_revisions: bool) -> None:
        kind, package = local(reference).removesuffix("Reference"), self._origin.package
        if part != self._draft.package.main:
            raise InputError(
                f"It has a {kind}, which can stand only in the body: copy its words with `insert`."
            )
        for source in package.related(package.main, f"{kind}s"):
            for note in children(package.tree(source), kind):
                if attribute(note, "id") == attribute(reference, "id"):
                    own_part, own = self._draft.shared(Notes).new_note(kind)
                    own.extend(self.copy(note, source, own_part, keeps_revisions=keeps_revisions))
                    if not keeps_revisions:
                        self._draft.inserted(own)
                    set_value(reference, "id", attribute(own, "id"))
                    return


class Transfers:
    def __init__(self, draft: Draft) -> None:
        self._composer = draft.shared(Composer)
        self._known: dict[Draft, Transfer] = {}

    def of(self, origin: Draft) -> Transfer:
        if origin not in self._known:
            self._known[origin] = Transfer(self._composer, origin)
        return self._known[origin]


def _holder_for(like: list[Element], copies: Iterator[Element]) -> Element:
    """A parent of the right kind, within a body of its own."""
    model = next(each for each in like if local(each))
    holder = made(model, "body")
    for name in {"tr": ("tbl",), "tc": ("tbl", "tr")}.get(local(model), ()):
        holder.append(inner := made(model, name))
        holder = inner
    holder.extend(copies)
    return holder


def root_of(element: Element) -> Element:
    return (element, *element.iterancestors())[-1]


def accepted(elements: list[Element]) -> list[Element]:
    """These very elements, taken out of their tree, with their tracked changes accepted."""
    holder = _holder_for(elements, iter(elements))
    decide_within(root_of(holder), dict.fromkeys(revisions_in(holder), True))
    return list(holder)
