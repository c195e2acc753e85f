"""Word's own numbering for lists, so that it carries on when someone adds an item."""

from functools import cached_property
from typing import NamedTuple

from artifacts.documents.content.blocks import BULLET, ListItem
from artifacts.documents.content.clause_counts import Count, readings
from artifacts.documents.content.numerals import numeral
from artifacts.documents.content.text_width import text_width
from artifacts.documents.formats.ooxml.markup import declared, element, insert_before, select
from artifacts.documents.formats.word.writing.design import Design
from artifacts.documents.formats.word.writing.properties import colour_xml, indent
from artifacts.documents.formats.word.writing.typography import INDENT
from artifacts.documents.package.elements import integer

_BULLETS = "•–"
_LEVELS = 9
# The room for 2.1 and for 2.1.1.
CLAUSE_HANGS = (31, 39)
# These signs bring their own space.
_SPACED = ("、", "）", "．")


class Numbering:
    """Adds schemes to the document's numbering, and the lists that are their instances."""

    def __init__(self, design: Design) -> None:
        self._root = design.part("numbering", f"<w:numbering {declared('w')}/>")
        taken = select(self._root, "w:num/@w:numId | w:abstractNum/@w:abstractNumId")
        self._last_id = max(map(integer, taken), default=0)

    def define(self, levels: str) -> int:
        self._last_id += 1
        kind = '<w:multiLevelType w:val="multilevel"/>'
        scheme = element(f'<w:abstractNum w:abstractNumId="{self._last_id}">{kind}{levels}</w:abstractNum>')
        insert_before(self._root, scheme, "num", "numIdMacAtCleanup")
        return self._last_id

    def instance(self, scheme: int, override: str = "") -> int:
        self._last_id += 1
        xml = f'<w:num w:numId="{self._last_id}"><w:abstractNumId w:val="{scheme}"/>{override}</w:num>'
        # Not found from the start: a document may have thousands of lists.
        next(self._root.iterchildren("{*}num", "{*}abstractNum", reversed=True)).addnext(element(xml))
        return self._last_id


def numbered(instance: int, level: int = 0) -> str:
    return f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{instance}"/></w:numPr>'


class Stem(NamedTuple):
    """A heading's place in Word's numbering, below which sub-clauses go on, and the `counts` that it shows."""

    instance: int
    counts: tuple[int, ...]


class _Kind(NamedTuple):
    """Of a list. It stands `offset` further in than a plain one of its depth."""

    pattern: str
    format: str
    hang: float
    offset: float


class _Open(NamedTuple):
    kind: _Kind
    instance: int
    next: Count
    edge: float


class Lists:
    def __init__(self, design: Design) -> None:
        self._design = design
        self._schemes: dict[_Kind, int] = {}
        self._bullets: dict[_Kind, int] = {}
        # For each level of the list being written.
        self._open: dict[int, _Open] = {}
        self._stem: Stem | None = None
        self._counts: tuple[int, ...] = ()

    def close(self) -> None:
        """The next item starts a list of its own, whatever its number."""
        self._open = {}

    def below(self, stem: Stem | None) -> None:
        self._stem, self._counts = stem, stem.counts if stem else ()

    def edge(self, depth: int) -> float:
        """Where the words of the item begin that holds what lies this deep."""
        return self._open[depth - 1].edge if depth - 1 in self._open else INDENT * depth

    def properties(self, item: ListItem, inset: float = 0) -> str:
        """`inset` is for a list at the margin."""
        depth, counts = item.depth, readings(item.marker) or [Count("{}.", "decimal", item.number or 0)]
        last = self._open.get(depth)
        count = last.next if last and last.next in counts else counts[0]
        if item.marker == BULLET:
            count = Count("", "bullet", 0)
        hang, start = self._hang(count), self.edge(depth) or inset
        kind = _Kind(count.pattern, count.format, hang, start - INDENT * depth)
        level = depth
        if self._stem and self._goes_on(item, start):
            instance, level = self._stem.instance, len(self._counts) - 1
            kind = kind._replace(format="")
        elif item.marker == BULLET:
            if kind not in self._bullets:
                self._bullets[kind] = self._numbering.instance(self._scheme(kind))
            instance = self._bullets[kind]
        elif last and (last.kind, last.next) == (kind, count):
            instance = last.instance
        else:
            first = (
                f'<w:lvlOverride w:ilvl="{depth}"><w:startOverride w:val="{count.value}"/></w:lvlOverride>'
            )
            instance = self._numbering.instance(self._scheme(kind), first)
        self._open = {each: state for each, state in self._open.items() if each < depth}
        self._open[depth] = _Open(kind, instance, count.plus(1), start + hang)
        return numbered(instance, level)

    def _goes_on(self, item: ListItem, start: float) -> bool:
        """Whether the heading's own numbering would show its number next. If so, it is counted."""
        assert self._stem is not None
        level, counts = len(self._stem.counts) + item.depth, self._counts
        if item.depth >= len(CLAUSE_HANGS) or level > len(counts) or start != sum(CLAUSE_HANGS[: item.depth]):
            return False
        counts = (*counts[:level], sum(counts[level : level + 1]) + 1)
        if is_next := item.marker == ".".join(map(str, counts)):
            self._counts = counts
        return is_next

    def _hang(self, count: Count) -> float:
        if count.parent:
            return CLAUSE_HANGS["." in count.parent]
        if count.pattern.endswith(_SPACED):
            return text_width(count.pattern.format(numeral(1, count.format)), self._design.body.size)
        return INDENT + 3 * count.pattern.startswith("(") + 4 * count.format.endswith("Roman")

    @cached_property
    def _numbering(self) -> Numbering:
        return Numbering(self._design)

    def _scheme(self, kind: _Kind) -> int:
        if kind not in self._schemes:
            self._schemes[kind] = self._numbering.define(
                "".join(self._level(kind, each) for each in range(_LEVELS))
            )
        return self._schemes[kind]

    def _level(self, kind: _Kind, level: int) -> str:
        """A clause's number is part of its text, and has the text's colour."""
        design, is_bullet = self._design, kind.format == "bullet"
        is_marked = design.is_own and (is_bullet or kind[:2] == ("{}.", "decimal"))
        shown = _BULLETS[level % 2] if is_bullet else kind.pattern.format(f"%{level + 1}")
        left = max(INDENT * level + kind.offset, 0) + kind.hang
        return (
            f'<w:lvl w:ilvl="{level}"><w:start w:val="1"/><w:numFmt w:val="{format_in(design, kind.format)}"/>'
            + '<w:suff w:val="nothing"/>' * kind.pattern.endswith(_SPACED)
            + f'<w:lvlText w:val="{shown}"/><w:lvlJc w:val="left"/>'
            + f"<w:pPr>{indent(left, kind.hang - 7 * is_bullet)}</w:pPr>"
            + f"<w:rPr>{colour_xml(design.theme.strong, design.theme)}</w:rPr>" * is_marked
            + "</w:lvl>"
        )


def format_in(design: Design, format: str) -> str:
    is_japanese = design.details.language.tag == "ja-JP"
    return "japaneseCounting" if is_japanese and format == "taiwaneseCountingThousand" else format


def clause_levels(depth: int) -> str:
    """Those that follow a scheme of headings which has this many."""
    return "".join(
        f'<w:lvl w:ilvl="{level}"><w:start w:val="1"/><w:numFmt w:val="decimal"/>'
        f'<w:lvlText w:val="{".".join(f"%{each + 1}" for each in range(level + 1))}"/><w:lvlJc w:val="left"/>'
        f"<w:pPr>{indent(sum(CLAUSE_HANGS[: level - depth + 1]), hang)}</w:pPr></w:lvl>"
        for level, hang in enumerate(CLAUSE_HANGS, depth)
    )
