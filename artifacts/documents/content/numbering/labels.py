"""The word and number before a caption, as someone types them: Table 2, Fig. 3, 圖1, 表 2-1."""

import re
from typing import NamedTuple

TABLE_WORDS = "Table|Tab\\.|Tabelle|Tableau|Tabla|Tabella|Tabela|附表|表格|表|표"
FIGURE_WORDS = (
    "Figure|Fig\\.?|Abbildung|Abb\\.|Figura|Chart|Diagram|Graph|Photo|Image"
    "|附圖|附图|圖片|照片|写真|グラフ|圖|图|図|그림"
)
WORDS = f"Exhibit|圖表|图表|図表|{TABLE_WORDS}|{FIGURE_WORDS}"
NUMBER = r"(?:[A-Z][-.]?)?\d{1,4}(?:[-.–－]\d{1,3})*(?:[a-z]\b)?"

_LABEL = re.compile(
    rf"[【\[]?((?i:{WORDS}))"
    rf"(?:[ \xa0　]?({NUMBER}|[一二三四五六七八九十]{{1,3}}(?=[\s:：、．】]))[】\]]?|(?= ?[:：]))"
    r"([\s.:：．、|–—-]*)"
)
_SHORT = {"Fig": "Figure", "Fig.": "Figure", "Tab.": "Table", "Abb.": "Abbildung"}
# Without a number these begin a credit, as in "Photo: Reuters".
_CREDITS = ("Photo", "Image", "照片", "圖片", "写真")
_LONGEST = 120


class Label(NamedTuple):
    """`number` is as typed, and empty in `Table: …`. The caption's own words begin at `end`."""

    word: str
    number: str
    end: int

    def suits(self, is_table: bool) -> bool:
        return not re.fullmatch(FIGURE_WORDS if is_table else TABLE_WORDS, self.word)


def word_of(typed: str) -> str:
    return _SHORT.get(typed.capitalize(), typed.capitalize())


def label_of(text: str, is_caption: bool = True) -> Label | None:
    """Unless the text `is_caption` for sure, a sentence such as "Table 3 shows the sums." has none."""
    if not (match := _LABEL.match(text)):
        return None
    if not match[2] and word_of(match[1]) in _CREDITS:
        return None
    rest, gap = text[match.end() :], match[3]
    is_parted = bool(gap.strip(" 、\n")) or "　" in gap or match[0].rstrip().endswith(("】", "]"))
    if rest[:1].islower() and not is_parted:
        return None
    is_sentence = rest.endswith((".", "。", ":", "：")) or len(text) > _LONGEST
    is_sentence = is_sentence or bool(re.match("[はにをのがで]|(?:所示|顯示|显示|列出|為|为|是)", rest))
    if not (is_caption or is_parted or not is_sentence) or (
        rest and not gap and rest[0].isascii() and not is_parted
    ):
        return None
    return Label(word_of(match[1]), match[2] or "", match.end())
