"""Word's own numbering for lists, so that it carries on when someone adds an item."""

from artifacts.documents.content.blocks import ListItem
from artifacts.documents.formats.ooxml.markup import declared, element, insert_before, select
from artifacts.documents.formats.word.writing.design import Design
from artifacts.documents.formats.word.writing.properties import colour_xml, indent
from artifacts.documents.formats.word.writing.typography import INDENT
from artifacts.documents.package.elements import integer

_BULLETS = "•–"
_LEVELS = 9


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


class Lists:
    def __init__(self, design: Design) -> None:
        self._numbering = Numbering(design)
        look = f"<w:rPr>{colour_xml(design.theme.strong, design.theme)}</w:rPr>" * design.is_own
        self._bullets = self._numbering.instance(self._numbering.define(_levels(look, has_numbers=False)))
        self._numbers = self._numbering.define(_levels(look, has_numbers=True))
        # For each level of the list being written, its instance and the number that it would show next.
        self._open: dict[int, tuple[int, int]] = {}

    def close(self) -> None:
        """The next item starts a list of its own, whatever its number."""
        self._open = {}

    def properties(self, item: ListItem) -> str:
        instance, expected = self._open.get(item.depth, (0, None))
        self._open = {level: state for level, state in self._open.items() if level < item.depth}
        if item.number is None:
            instance = self._bullets
        else:
            if item.number != expected:
                start = f'<w:startOverride w:val="{item.number}"/>'
                instance = self._numbering.instance(
                    self._numbers, f'<w:lvlOverride w:ilvl="{item.depth}">{start}</w:lvlOverride>'
                )
            self._open[item.depth] = (instance, item.number + 1)
        return numbered(instance, item.depth)


def _levels(look: str, *, has_numbers: bool) -> str:
    return "".join(
        f'<w:lvl w:ilvl="{level}"><w:start w:val="1"/>'
        f'<w:numFmt w:val="{"decimal" if has_numbers else "bullet"}"/>'
        f'<w:lvlText w:val="{f"%{level + 1}." if has_numbers else _BULLETS[level % 2]}"/><w:lvlJc w:val="left"/>'
        f"<w:pPr>{indent(INDENT * (level + 1), INDENT if has_numbers else INDENT - 7)}</w:pPr>{look}</w:lvl>"
        for level in range(_LEVELS)
    )
