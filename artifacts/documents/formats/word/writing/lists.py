"""Word's own numbering for lists, so that it carries on when someone adds an item."""

from artifacts.documents.content.blocks import ListItem
from artifacts.documents.formats.ooxml.markup import declared, element, insert_before, select
from artifacts.documents.formats.word.writing.design import Design
from artifacts.documents.formats.word.writing.styles import INDENT, twips
from artifacts.documents.package.elements import integer

_BULLETS = "•–"
_LEVELS = 9


class Lists:
    def __init__(self, design: Design) -> None:
        self._numbering = design.part("numbering", f"<w:numbering {declared('w')}/>")
        taken = select(self._numbering, "w:num/@w:numId | w:abstractNum/@w:abstractNumId")
        self._last_id = max(map(integer, taken), default=0)
        self._bullets = self._instance(self._define(numbered=False))
        self._numbers = self._define(numbered=True)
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
                instance = self._instance(
                    self._numbers, f'<w:lvlOverride w:ilvl="{item.depth}">{start}</w:lvlOverride>'
                )
            self._open[item.depth] = (instance, item.number + 1)
        return f'<w:numPr><w:ilvl w:val="{item.depth}"/><w:numId w:val="{instance}"/></w:numPr>'

    def _define(self, numbered: bool) -> int:
        self._last_id += 1
        levels = "".join(
            f'<w:lvl w:ilvl="{level}"><w:start w:val="1"/>'
            f'<w:numFmt w:val="{"decimal" if numbered else "bullet"}"/>'
            f'<w:lvlText w:val="{f"%{level + 1}." if numbered else _BULLETS[level % 2]}"/><w:lvlJc w:val="left"/>'
            f'<w:pPr><w:ind w:left="{twips(INDENT * (level + 1))}" w:hanging="{twips(INDENT - 3)}"/></w:pPr></w:lvl>'
            for level in range(_LEVELS)
        )
        definition = element(f'<w:abstractNum w:abstractNumId="{self._last_id}">{levels}</w:abstractNum>')
        insert_before(self._numbering, definition, "num", "numIdMacAtCleanup")
        return self._last_id

    def _instance(self, definition: int, override: str = "") -> int:
        self._last_id += 1
        xml = f'<w:num w:numId="{self._last_id}"><w:abstractNumId w:val="{definition}"/>{override}</w:num>'
        # Not found from the start: a document may have thousands of lists.
        next(self._numbering.iterchildren("{*}num", "{*}abstractNum", reversed=True)).addnext(element(xml))
        return self._last_id
