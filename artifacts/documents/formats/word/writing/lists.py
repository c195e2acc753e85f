"""Word's own numbering for lists, so that it carries on when someone adds an item."""

from typing import Any

from artifacts.documents.content.written_blocks import Item
from artifacts.documents.formats.word.writing.styles import INDENT, element, twips

_BULLETS = "•–"
_LEVELS = 9


class Lists:
    def __init__(self, numbering: Any) -> None:
        self._numbering = numbering
        self._last_id = max(
            map(int, numbering.xpath("w:num/@w:numId | w:abstractNum/@w:abstractNumId")), default=0
        )
        self._bullets = self._instance(self._define(numbered=False))
        self._numbers = self._define(numbered=True)
        # For each level of the list being written, its instance and the number that it would show next.
        self._open: dict[int, tuple[int, int]] = {}

    def properties(self, item: Item) -> str:
        instance, expected = self._open.get(item.level, (0, None))
        self._open = {level: state for level, state in self._open.items() if level < item.level}
        if item.number is None:
            instance = self._bullets
        else:
            if item.number != expected:
                start = f'<w:startOverride w:val="{item.number}"/>'
                instance = self._instance(
                    self._numbers, f'<w:lvlOverride w:ilvl="{item.level}">{start}</w:lvlOverride>'
                )
            self._open[item.level] = (instance, item.number + 1)
        return f'<w:numPr><w:ilvl w:val="{item.level}"/><w:numId w:val="{instance}"/></w:numPr>'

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
        self._numbering.insert_element_before(definition, "w:num", "w:numIdMacAtCleanup")
        return self._last_id

    def _instance(self, definition: int, override: str = "") -> int:
        self._last_id += 1
        xml = f'<w:num w:numId="{self._last_id}"><w:abstractNumId w:val="{definition}"/>{override}</w:num>'
        self._numbering.insert_element_before(element(xml), "w:numIdMacAtCleanup")
        return self._last_id
