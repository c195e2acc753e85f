"""Finds what may be a word to redact, where OCR misread a character or a font names none."""

import re
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from artifacts.documents.formats.pdf.characters import is_wide
from artifacts.documents.formats.pdf.redaction.matching import DASHES, Match, Wanted, Word, fold, whole

_LOOK_ALIKES = (
    "0o〇 0d 0q 1li 5s 8b 2z 6b 9gq uv 一ー 二ニ 力カ 口ロ 工エ 夕タ 卜ト 八ハ 才オ 千チ干于 へヘ りリ"
    " 內内 己已巳 未末 土士 日曰 人入 戊戌戍 大太犬 王玉 天夭 刀刃 候侯 折拆 茶荼 祟崇 間問 鳥烏 兔免"
    " 台臺 峰峯 群羣 真眞 為爲 裡裏 ッツ ャヤ ュユ ョヨ っつ ゃや ゅゆ ょよ ソン シツ"
)
_ALIKE = {(one, other) for group in fold(_LOOK_ALIKES).split() for one in group for other in group}
# The cost of an alignment counts its errors, then those that OCR was sure of, then those that add or drop a character.
_ERROR, _SURE, _SHIFT = 1_000_000, 1000, 1
# One character off in so many is a misreading sooner than another word, but see `_is_another`.
_LONG = 8
# Of two ideographs' shapes. One pair in 25 has the first by chance, which is too often for a word of two.
_LIKENESS, _CLOSE_LIKENESS = 0.43, 0.75


def near_misses(wanted: Wanted, text: str, doubts: Sequence[bool]) -> Iterator[tuple[Match, bool]]:
    """In a folded text. Each comes with whether it is likely the word, and not just another one that is like it."""
    dashes = {found.start() for found in re.finditer(rf"(?<=\d)[-.{DASHES}](?=\d)", text)}
    places = [at for at, one in enumerate(text) if (one.isalnum() or doubts[at]) and at not in dashes]
    for number, word in enumerate(wanted.words):
        characters = [character for character in word.characters if character.isalnum()]
        size = len(characters)
        found = list(_alignments(characters, [(text[at], doubts[at]) for at in places]))
        taken: set[int] = set()
        for cost, first, last in sorted(found):
            start, end = places[first], places[last] + 1
            if taken.isdisjoint(range(first, last + 1)) and _is_plausible(word, size, cost, text, start, end):
                taken.update(range(first, last + 1))
                read = [text[at] for at in places[first : last + 1]]
                is_clear = not cost % _SURE and not any(doubts[start:end])
                is_slip = size >= _LONG and not (is_clear and _is_another(characters, read))
                yield Match(number, *whole(text, start, end)), is_slip or not cost % _ERROR


def _is_another(characters: list[str], read: list[str]) -> bool:
    """Somebody else's number, or a word with another ending. A letter among digits is a misreading."""
    pairs = list(zip(characters, read, strict=True))
    is_number = 2 * sum(map(str.isdigit, characters)) > len(characters)
    return any(
        one != other
        and (one, other) not in _ALIKE
        and (one + other).isascii()
        and one.isdigit() == other.isdigit()
        for one, other in (pairs if is_number else pairs[-1:])
    )


def _is_plausible(word: Word, size: int, cost: int, text: str, start: int, end: int) -> bool:
    sure = cost % _ERROR // _SURE
    found, is_ideographic = text[start:end], is_wide(word.characters)
    if size >= _LONG:
        # "Creation Bi" of "Creation Biology" is not "creationism".
        is_pieced = word.characters.isalpha() and found.count(" ") > word.breaks and cost >= _ERROR
        return sure <= size // _LONG and not (is_pieced and whole(text, start, end) != (start, end))
    if re.search(r"[\s.:/-]" if word.is_short_number else "[。、,;:!?]", found):
        return False
    if is_ideographic:
        return sure <= (size > 2)
    # Whole words only: "loo" in "look" is not 100.
    stands_alone = not re.search("[a-z0-9]", text[start - 1 : start] + text[end : end + 1])
    return stands_alone and sure <= (size > 4) and (size > 2 or not cost)


def _alignments(characters: list[str], text: list[tuple[str, bool]]) -> Iterator[tuple[int, int, int]]:
    """Sellers's algorithm: the cost, the first and the last place of each stretch that is nearly `characters`."""
    size, shift = len(characters), _ERROR + _SURE + _SHIFT
    most = (max(size // 3, size > 1) + 1) * _ERROR
    likeness = _LIKENESS if size > 2 else _CLOSE_LIKENESS
    column = [(row * shift, 0) for row in range(size + 1)]
    for at, (read, is_doubtful) in enumerate(text):
        before, column = column, [(0, at + 1)]
        for row, character in enumerate(characters):
            (swapped, a), (added, b), (dropped, c) = before[row], before[row + 1], column[row]
            swapped += _cost(character, read, is_doubtful, likeness)
            column.append(min((swapped, a), (added + shift, b), (dropped + shift, c)))
        if size and column[-1][0] < most:
            yield *column[-1], at


def is_misreading(character: str, read: str) -> bool:
    """Or no mistake at all."""
    return _cost(character[:1], read[:1], False, _LIKENESS) <= _ERROR


@cache
def _cost(character: str, read: str, is_doubtful: bool, least_likeness: float) -> int:
    if character == read or (character, read) in _ALIKE:
        return 0
    is_ideographs = all("\u3400" <= one <= "\u9fff" or one >= "\U00020000" for one in character + read)
    is_likely = is_doubtful or (is_ideographs and _are_confused(character, read, least_likeness))
    return _ERROR if is_likely else _ERROR + _SURE


def _are_confused(character: str, read: str, least_likeness: float) -> bool:
    """OCR has one alphabet for three languages, and is sure of 华 where it sees 華. No one language has both."""
    if all(b"?" in (character + read).encode(charset, "replace") for charset in ("big5", "gb2312")):
        return True
    one, other = _shape(character), _shape(read)
    return one is None or other is None or one @ other >= least_likeness


@cache
def _shape(character: str) -> Any:
    """Its blurred strokes as a vector of length 1. None if there is no font to draw it with."""
    import numpy as np
    from PIL import Image, ImageDraw, ImageFilter

    image = Image.new("L", (40, 40))
    if font := _font():
        ImageDraw.Draw(image).text((20, 20), character, 255, font, "mm")
    fine, rough = (
        np.asarray(image.filter(ImageFilter.GaussianBlur(radius)), "f").ravel() for radius in (1.2, 4)
    )
    return (fine - rough) / np.linalg.norm(fine - rough) if image.getbbox() else None


@cache
def _font() -> Any:
    from PIL import ImageFont

    with suppress(OSError, subprocess.SubprocessError):
        command = ["fc-match", "--format=%{index} %{file}", "sans-serif:lang=zh-tw"]
        index, _, file = subprocess.check_output(command, text=True, timeout=30).partition(" ")
        return ImageFont.truetype(file, 32, int(index or 0))
    return None
