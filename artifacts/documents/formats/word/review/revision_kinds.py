"""The elements by which Word records a tracked change, and which of them cannot be settled apart."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator

from lxml import etree

from artifacts.documents.formats.ooxml.alternates import ALTERNATE
from artifacts.documents.formats.word.stories import SIDE_STORIES
from artifacts.documents.package.elements import Element, attribute, find, local
from artifacts.documents.package.parts import Package

MOVE_STARTS = ("moveFromRangeStart", "moveToRangeStart")
# These stand at a content control that was itself inserted or deleted, whatever happened to its text.
CONTROL_STARTS = tuple(f"customXml{name}RangeStart" for name in ("Ins", "Del", "MoveFrom", "MoveTo"))
RANGE_ENDS = tuple(name.replace("Start", "End") for name in (*MOVE_STARTS, *CONTROL_STARTS))
NEW = ("ins", "moveTo", "cellIns", "customXmlInsRangeStart", "customXmlMoveToRangeStart")
OLD = ("del", "moveFrom", "cellDel", "customXmlDelRangeStart", "customXmlMoveFromRangeStart")
FORMER_LOOKS = (
    *(f"{name}PrChange" for name in ("r", "p", "sect", "tbl", "tr", "tc")),
    *("tblPrExChange", "tblGridChange", "numberingChange"),
)
RUN_MARKS = ("ins", "del", "moveFrom", "moveTo")
NOTES = ("footnote", "endnote", "comment")
REVISIONS = (*NEW, *OLD, *FORMER_LOOKS, *MOVE_STARTS, "cellMerge")
# Other operations split and copy revisions. Each part takes this attribute along, until it is settled.
VERDICT = "verdict"

_SILENT = ("rPr", "commentReference", "lastRenderedPageBreak", "fldChar", "instrText", "delInstrText")


def revisable(package: Package) -> list[Element]:
    return list(map(package.tree, revisable_parts(package)))


def revisable_parts(package: Package) -> list[str]:
    """The body first."""
    return package.related("", "officeDocument")[:1] + [
        part
        for kind in (*SIDE_STORIES, "styles", "numbering")
        for part in dict.fromkeys(package.related(package.main, kind))
    ]


def named(root: Element, *names: str) -> list[Element]:
    return list(root.iter(*("{*}" + name for name in names)))


def revisions_in(root: Element) -> list[Element]:
    """In the order of the file. Former formatting may repeat a mark, which is then no revision of its own."""
    found = named(root, *REVISIONS)
    repeated = {each for one in found if local(one) in FORMER_LOOKS for each in one.iterdescendants()}
    return [each for each in found if each not in repeated]


def holder_name(element: Element) -> str:
    holder = element.getparent()
    return "" if holder is None else local(holder)


def is_visible(run: Element) -> bool:
    return any(local(each) not in _SILENT and (local(each) != "t" or each.text) for each in run)


def marks_of(element: Element, *names: str) -> list[Element]:
    """The revisions that say of a paragraph's end, a row or a cell that it is new or gone."""
    path = {"p": ("pPr", "rPr"), "tr": ("trPr",), "tc": ("tcPr",)}[local(element)]
    properties = find(element, *path)
    return [] if properties is None else [each for each in properties if local(each) in names]


def control_at(start: Element) -> Element | None:
    """The content control whose opening or closing tag lies in the range that begins here."""
    for following in start.itersiblings():
        if (name := local(following)) in ("sdt", "customXml"):
            return following
        is_own_end = name in RANGE_ENDS and attribute(following, "id") == attribute(start, "id")
        if is_own_end or not name.endswith(("Start", "End")):
            return None
    is_inside = holder_name(start) in ("sdtContent", "customXml")
    return next(start.iterancestors("{*}sdt", "{*}customXml")) if is_inside else None


class Companions:
    """Half a move would lose or double its words, and half a field would break the rest of the document."""

    def __init__(self, roots: Collection[Element]) -> None:
        self._groups: dict[Element, list[list[Element]]] = defaultdict(list)
        moves: dict[str, list[Element]] = defaultdict(list)
        self._add(_notes(roots))
        for root in roots:
            for name, revision in moved(root):
                moves[name].append(revision)
            self._add([*_fields(root), *_controls(root), *_copies(root)])
        self._add(moves.values())

    def _add(self, groups: Iterable[list[Element]]) -> None:
        for group in groups:
            for revision in group:
                self._groups[revision].append(group)

    def of(self, revisions: Iterable[Element]) -> list[Element]:
        """These, and all that go with them."""
        found = list(dict.fromkeys(revisions))
        known, seen = set(found), set()
        for revision in found:
            for group in self._groups.get(revision, ()):
                if id(group) not in seen:
                    seen.add(id(group))
                    found += (each for each in dict.fromkeys(group) if each not in known)
                    known.update(group)
        return found


def moved(root: Element) -> Iterator[tuple[str, Element]]:
    """Both halves lie in ranges of one name. Without a range, the same words by the same author are a pair."""
    halves = ("moveFrom", "moveTo")
    if not named(root, *halves, *MOVE_STARTS):
        return
    names = ("p", *(half + edge for half in halves for edge in ("", "RangeStart", "RangeEnd")))
    ranges: dict[str, dict[str, str]] = {half: {} for half in halves}
    latest: dict[tuple[Element | None, str], str] = {}
    for _, element in etree.iterwalk(root, events=("end",), tag=["{*}" + name for name in names]):
        half, _, edge = local(element).partition("Range")
        if half == "p":
            for mark in marks_of(element, *halves):
                around = next(reversed(ranges[local(mark)].values()), None)
                if name := around or latest.get((element, local(mark))):
                    yield name, mark
        elif edge == "Start":
            ranges[half][attribute(element, "id")] = name = attribute(element, "name", "unnamed")
            yield name, element
        elif edge == "End":
            ranges[half].pop(attribute(element, "id"), None)
        elif holder_name(element) != "rPr":
            words = f"{attribute(element, 'author')}\n{_words(element)}"
            name = next(reversed(ranges[half].values()), words)
            latest[next(element.iterancestors("{*}p"), None), half] = name
            yield name, element


def _words(element: Element) -> str:
    return "".join(each.text or "" for each in named(element, "t", "delText"))


def _fields(root: Element) -> Iterator[list[Element]]:
    """A field that is new or gone as a whole: the revisions around its edges and its code."""
    begun: list[dict[str, list[Element]]] = []
    for element in named(root, "fldChar", "instrText", "delInstrText"):
        around = list(element.iterancestors("{*}ins", "{*}del", "{*}moveFrom", "{*}moveTo"))
        if (edge := attribute(element, "fldCharType")) == "begin":
            begun.append({local(revision): [] for revision in around})
        for revision in around if begun else ():
            begun[-1].get(local(revision), []).append(revision)
        if edge == "end" and begun:
            yield from begun.pop().values()


def _notes(roots: Collection[Element]) -> Iterator[list[Element]]:
    """A note that is new or gone: the revision around its mark, and the like ones in its text."""
    kinds = ("footnote", "endnote")
    notes = {(local(note), attribute(note, "id")): note for root in roots for note in named(root, *kinds)}
    for reference in (
        each for root in roots for each in named(root, *(f"{kind}Reference" for kind in kinds))
    ):
        note = notes.get((local(reference).removesuffix("Reference"), attribute(reference, "id")))
        for around in [] if note is None else reference.iterancestors("{*}ins", "{*}del"):
            assert note is not None
            alike = (each for each in revisions_in(note) if each.tag == around.tag)
            yield [
                around,
                *(each for each in alike if attribute(each, "author") == attribute(around, "author")),
            ]


def _controls(root: Element) -> Iterable[list[Element]]:
    groups = defaultdict(list)
    for start in named(root, *CONTROL_STARTS):
        if (control := control_at(start)) is not None:
            groups[control, local(start)].append(start)
    return groups.values()


def _copies(root: Element) -> Iterator[list[Element]]:
    """A text box is stored a second time for old programs, with its revisions."""
    for alternate in root.iter(ALTERNATE):
        groups = defaultdict(list)
        for branch in alternate:
            seen: Counter[tuple[str, str]] = Counter()
            for revision in revisions_in(branch):
                seen[key := (local(revision), attribute(revision, "author"))] += 1
                groups[key, seen[key]].append(revision)
        yield from groups.values()
