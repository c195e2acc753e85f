"""Chooses between characters that look alike, by their neighbours and by the script of the page.

A character gives way only to one that the network itself thought possible there.
"""

import re
from collections import Counter
from functools import cache

from artifacts.documents.formats.ocr.glyphs import Glyph

_TRADITIONAL, _SIMPLIFIED, _JAPANESE = _SCRIPTS = "big5", "gb2312", "shift_jis"
_KATAKANA, _KANA, _HAN = "ァ-ヺー", "ぁ-ゖァ-ヺ", "一-鿿"
_AS_KANA, _AS_HAN = "カロエタニトハオ", "力口工夕二卜八才"
# What is found, and what it then rather is. カ also counts months and places.
_BY_NEIGHBOURS = [
    (
        f"(?<![{_KATAKANA}])[{_AS_KANA}](?![{_KATAKANA}月所国年条])(?:(?<=[{_HAN}].)|(?=[{_HAN}ぁ-ゖ]))",
        _AS_HAN,
    ),
    (f"(?<=[{_KATAKANA}])[{_AS_HAN}](?=[{_KATAKANA}])|(?<![{_HAN}])[{_AS_HAN}](?=[ーッャュョン])", _AS_KANA),
    (f"(?<![{_HAN}])口(?=[{_KATAKANA}]{{3}})", "ロ"),
    (f"(?<=[{_KATAKANA}])[一—–-](?=[{_KATAKANA}])|(?<=[{_KATAKANA}])一(?![{_HAN}つ])", "ー"),
    (r"(?<=[0-9A-Z])[ー一](?=[0-9])|^[ー一](?=[$¥]?[0-9][0-9,.]*$)", "-"),
    (f"(?<=[^{_KANA}])ー(?=[{_HAN}ぁ-ゖ])|^ー(?=[{_HAN}])|(?<=[ぁ-ゖ])ー(?=[{_HAN}])", "一"),
    (r"(?:(?<![A-Za-z])|(?<=NT)|(?<=US)|(?<=HK))S(?=[0-9])", "$"),
    (r"(?<=[0-9])[OolI|](?=[0-9,.OolI]*[0-9])|(?:(?<=[0-9][,.0])|(?<=[$¥€£]))[Oo](?![A-Za-z])", "01"),
    (r"(?<![A-Za-z0-9])[OolI](?=[,.]?[0-9]+(?![A-Za-z]))|^[ilOo]$", "01"),
    (r"(?<=[0-9])\.(?=[0-9]{3}\.[0-9]{1,2}(?![0-9.]))", ","),
]
# Forms of one character that differ by a stroke's end. For these, the least chance will do.
_VARIANTS = "內内 別别 戶户戸 稅税 說说説 吳吴呉 黃黄 溫温 沒没 彥彦 悅悦 銳锐鋭 脫脱 閱阅閲 兌兑 絕绝絶 錄录録 值値 步歩 每毎 姊姉 刪删 冊册 查査 產产産 強强 況况 決决 淨净 換换 虛虚 鄉乡郷 綠绿緑 橫横"  # fmt: skip  # noqa: E501
_FAIR_CHANCE = 0.02


def script_of(text: str) -> str | None:
    """The character set that fits a text clearly better than the others."""
    han = re.findall(f"[{_HAN}]", text)
    if len(re.findall(f"[{_KANA}]", text)) > 1 + len(han) / 20:
        return _JAPANESE
    letters = Counter(letter for letter in han if letter not in _VARIANTS)
    misfits = {script: sum(letters[one] for one in letters if not _is_in(one, script)) for script in _SCRIPTS}
    best, second, _ = sorted(_SCRIPTS, key=misfits.__getitem__)
    return best if misfits[second] > 2 * misfits[best] else None


@cache
def _is_in(letter: str, script: str) -> bool:
    code = letter.encode(script, "ignore")
    # The second half of the Japanese set has the old forms, which are Traditional Chinese.
    return bool(code) and (script != _JAPANESE or code <= b"\x98\x72")


def as_zero(glyphs: list[Glyph]) -> list[Glyph]:
    """A 0 on its own shares its chance with the letter, which is no reason to doubt it."""
    if len(glyphs) != 1 or glyphs[0].text not in "0O":
        return glyphs
    chances = {**dict(glyphs[0].others), glyphs[0].text: glyphs[0].chance}
    if chances.get("0", 0) < 0.25:
        return glyphs
    chance = sum(chances.get(text, 0) for text in "0Oo")
    other_chance = glyphs[0].other_chance - (chance - glyphs[0].chance)
    return [glyphs[0]._replace(text="0", chance=chance, others=(), other_chance=other_chance)]


def respelt(glyphs: list[Glyph], script: str | None) -> list[Glyph]:
    glyphs = list(glyphs)
    for pattern, rather in _BY_NEIGHBOURS:
        for found in re.finditer(pattern, "".join(glyph.text for glyph in glyphs)):
            glyph, is_figure = glyphs[found.start()], rather.isascii()
            rivals = [
                text for text, chance in glyph.others if text in rather and chance > _FAIR_CHANCE * is_figure
            ]
            # A code may really have a letter among its digits.
            is_doubtful = glyph.is_doubtful or (is_figure and (rather != "$" or not rivals))
            glyphs[found.start()] = _as(glyph, rivals)._replace(is_doubtful=is_doubtful)
    # A line may quote another language than its page's, or mix several.
    sure = "".join(glyph.text for glyph in glyphs if glyph.chance > 0.9 and glyph.text not in _VARIANTS)
    for one in (_JAPANESE,) if re.search(f"[{_KANA}]", sure) else (script, script_of(sure)):
        if one and all(_is_in(letter, one) for letter in re.findall(f"[{_HAN}]", sure)):
            return [_in_script(glyph, one) for glyph in glyphs]
    return glyphs


def _in_script(glyph: Glyph, script: str) -> Glyph:
    if not "一" <= glyph.text <= "鿿" or _is_in(glyph.text, script):
        return glyph
    forms = next((forms for forms in _VARIANTS.split() if glyph.text in forms), "")
    likely = [text for text, chance in glyph.others if text in forms or chance > 5 * _FAIR_CHANCE]
    return _as(glyph, [text for text in likely if text >= "一" and _is_in(text, script)])


def _as(glyph: Glyph, rivals: list[str]) -> Glyph:
    if not rivals:
        return glyph
    chance = dict(glyph.others)[rivals[0]]
    return glyph._replace(
        text=rivals[0], chance=glyph.chance + chance, other_chance=glyph.other_chance - chance
    )
