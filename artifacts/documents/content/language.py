"""The document's language, which decides its East Asian font, its glyph shapes and the few words we add."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from artifacts.documents.errors import InputError


@dataclass(frozen=True)
class Language:
    """`font` ships with Office."""

    tag: str
    font: str = ""
    contents: str = "Contents"
    continued: str = " (cont.)"
    notes: str = "Notes"
    sheet: str = "Sheet"
    table: str = "Table"
    figure: str = "Figure"
    equation: str = "Equation"
    section: str = "Section {}"
    callouts: tuple[str, ...] = ("Note", "Tip", "Important", "Warning", "Caution")

    @property
    def is_east_asian(self) -> bool:
        return self.tag[:2] in ("zh", "ja", "ko")

    @property
    def latin_tag(self) -> str:
        """The language of the words in Latin letters, for the spelling checker."""
        return "en-US" if self.is_east_asian else self.tag


ENGLISH = Language("en-US")
TRADITIONAL = Language(
    "zh-TW",
    "Microsoft JhengHei",
    "目錄",
    "（續）",
    "說明",
    "工作表",
    "表",
    "圖",
    "式",
    "第 {} 節",
    ("備註", "提示", "重要", "警告", "注意"),
)
SIMPLIFIED = Language(
    "zh-CN",
    "Microsoft YaHei",
    "目录",
    "（续）",
    "说明",
    "工作表",
    "表",
    "图",
    "式",
    "第 {} 节",
    ("备注", "提示", "重要", "警告", "注意"),
)
JAPANESE = Language(
    "ja-JP",
    "Yu Gothic",
    "目次",
    "（続き）",
    "説明",
    "シート",
    "表",
    "図",
    "式",
    "第{}節",
    ("補足", "ヒント", "重要", "警告", "注意"),
)
KOREAN = Language(
    "ko-KR",
    "Malgun Gothic",
    "목차",
    " (계속)",
    "설명",
    "시트",
    "표",
    "그림",
    "식",
    "{}절",
    ("참고", "팁", "중요", "경고", "주의"),
)

SAMPLE_CHARACTERS = 50_000
_CLAUSE = re.compile("[\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af\uff66-\uff9f]+")
_KANA = re.compile("[\u3041-\u30fa\uff66-\uff9f]")
_HANGUL = re.compile("[\uac00-\ud7af]")
# Each national character set opens with the characters in everyday use; these are the codes where that ends.
_EVERYDAY = {TRADITIONAL: ("big5", b"\xc6\x7e"), SIMPLIFIED: ("gb2312", b"\xd7\xf9")}
_EVERYDAY[JAPANESE] = ("shift_jis", b"\x98\x72")


def language_of(text: str, asked: str | None = None) -> Language:
    """The language `asked` for, or else the text's. A mostly English text still gets a font for its CJK."""
    if asked and (named := _named(asked)).is_east_asian:
        return named
    found = _east_asian_language(text[:SAMPLE_CHARACTERS])
    if found is None:
        return named if asked else ENGLISH
    clauses = "".join(_CLAUSE.findall(text[:SAMPLE_CHARACTERS]))
    latin_words = len(re.findall("[A-Za-z]{2,}", text[:SAMPLE_CHARACTERS]))
    if not asked and len(clauses) * 2 >= latin_words:
        return found
    return replace(named if asked else ENGLISH, font=found.font)


def east_asian_tag(language: Language) -> str:
    """The language of the East Asian text in a document, if it has any."""
    return next((known.tag for known in (*_EVERYDAY, KOREAN) if known.font == language.font), "")


def serif_font(language: Language) -> str:
    """What Office has in place of the language's font, in a Ming or Mincho style."""
    fonts = {"zh-TW": "PMingLiU", "zh-CN": "SimSun", "ja-JP": "Yu Mincho", "ko-KR": "Batang"}
    return fonts.get(east_asian_tag(language), "")


def _named(tag: str) -> Language:
    if not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8}){0,3}", tag):
        raise InputError(f"{tag!r} is not a language tag: use one such as en, zh-TW, zh-CN, ja or ko.")
    first, *rest = re.split("[-_]", tag.lower())
    if first == "zh":
        return SIMPLIFIED if {"hans", "cn", "sg"} & set(rest) and "hant" not in rest else TRADITIONAL
    if first == "en" and not rest:
        return ENGLISH
    other = Language("-".join([first, *(part.upper() if len(part) == 2 else part for part in rest)]))
    return {"ja": JAPANESE, "jp": JAPANESE, "ko": KOREAN}.get(first, other)


def _east_asian_language(text: str) -> Language | None:
    clauses = _CLAUSE.findall(text)
    if not clauses:
        return None
    total = sum(map(len, clauses))
    if len(_HANGUL.findall(text)) * 2 > total:
        return KOREAN
    # By clause, so that one Japanese sentence quoted in a Chinese report does not decide.
    with_kana = sum(len(clause) for clause in clauses if _KANA.search(clause))
    if with_kana * 3 > total:
        return JAPANESE
    characters = Counter("".join(clause for clause in clauses if not _KANA.search(clause)))

    def strangeness(language: Language) -> tuple[int, bool]:
        codec, last = _EVERYDAY[language]
        strange = (n for char, n in characters.items() if not b"" < char.encode(codec, "ignore") <= last)
        return sum(strange), not (with_kana and language is JAPANESE)

    return min(_EVERYDAY, key=strangeness)
