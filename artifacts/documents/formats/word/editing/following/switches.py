"""The words of a field's code: what it refers to, and its switches."""

import re
from functools import lru_cache
from typing import NamedTuple

_WORDS = re.compile(r'["“”]([^"“”]*)["“”]|(\\[*#@!a-zA-Z])|([^\s\\"]+)')
_WITH_VALUE = {"SEQ": "rs", "TOC": "abcdflnopst", "REF": "d", "HYPERLINK": "lot"}


class Code(NamedTuple):
    """`switches` has each by its letter, with its value if it has one. `formats` are the values of each \\*."""

    kind: str
    words: tuple[str, ...]
    switches: dict[str, str]
    formats: tuple[str, ...]

    @property
    def subject(self) -> str:
        return self.words[0].casefold() if self.words else ""


@lru_cache(4096)
def parsed(code: str) -> Code:
    words: list[str] = []
    switches, formats, waiting = {}, [], ""
    for quoted, switch, bare in _WORDS.findall(code):
        if switch:
            letter = switch[1].lower()
            switches[letter] = ""
            waiting = letter if letter in "*#@" + _WITH_VALUE.get("".join(words[:1]).upper(), "") else ""
            continue
        if waiting == "*":
            formats.append(quoted or bare)
        elif waiting:
            switches[waiting] = quoted or bare
        else:
            words.append(quoted or bare)
        waiting = ""
    own = tuple(
        each for each in formats if each.upper() not in ("MERGEFORMAT", "CHARFORMAT", "MERGEFORMATINET")
    )
    return Code("".join(words[:1]).upper(), tuple(words[1:]), switches, own)
