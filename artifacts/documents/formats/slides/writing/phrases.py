"""Where lines of Chinese and Japanese should end. Office would end them anywhere, even inside a word."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import accumulate

from artifacts.documents.content.spans import spans_of
from artifacts.documents.content.text_width import text_width

# Longer text is running text, which readers expect to break anywhere.
MOST_LINES = 6
_HAN, _KANA = re.compile("[一-鿿]"), re.compile("[ぁ-ヺ]")
_HAN_RUN = re.compile("[一-鿿]+")
_PAUSE = re.compile("[，、。；：！？]+[」』）]*")
_EDGE = re.compile(
    r"[ \u3000]+|[」』）](?![ぁ-ん])|(?=[「『（])|(?<=[ぁ-ヺ一-鿿])(?=\d)|(?<=[A-Za-z])(?=[ァ-ヺ])"
)
# A figure with its unit, a Latin word, and what may not open or close a line.
_WHOLE = re.compile(
    r"(?:[第約约] ?)?[!-~–]*\d(?:[!-~]| ?[百千万萬億兆]+)*(?: ?[個か]?[ァ-ー一-鿿])?|[!-~]+"
    "|[一二三四五六七八九十兩百每毎各][一-鿿]"
    # Everyday words of business that the model parts.
    "|辦公室?|會議室?|營收|座位|上班族"
)
_NOT_FIRST, _NOT_LAST = "，、。；：！？）」』】・ー％的 \u3000", "（「『【"
_LINE = 3
_ADDRESS = re.compile(r"(?<=[ ：])[!-?A-~]{1,40}@[!-~]+$")
# In ems: lines this long read naturally wherever they end.
_NATURAL = 12


@cache
def _parser(name: str) -> Callable[[str], list[str]]:
    import budoux

    return getattr(budoux, f"load_default_{name}_parser")().parse  # type: ignore[no-any-return]


@lru_cache(maxsize=256)
def _places(text: str) -> dict[int, float]:
    """Where a line may end, and how much that disturbs."""
    if is_japanese := bool(_KANA.search(text)):
        name = "japanese"
    else:
        is_simplified = len(text.encode("gb2312", "ignore")) > len(text.encode("big5", "ignore"))
        name = "simplified_chinese" if is_simplified else "traditional_chinese"
    parts = _parser(name)(text)
    # The Chinese models find words, not phrases, and are least sure of those of one character.
    places = {
        end: 1.5 if is_japanese else 2.5 + 1.5 * (min(len(part), len(following)) == 1)
        for end, part, following in zip(accumulate(map(len, parts)), parts, parts[1:], strict=False)
    }
    # Most of those words have two characters, so a break after an odd number of them is the likelier to be wrong.
    for run in () if is_japanese else _HAN_RUN.finditer(text):
        odd = range(run.start() + 1, run.end(), 2)
        places |= {at: places[at] + 2 for at in odd if at in places and (run.end() - at) % 2}
    places = {each.end(): 3.0 for each in _EDGE.finditer(text)} | places
    places |= {each.end(): float(each[0] == "：") for each in _PAUSE.finditer(text)}
    inside = {at for each in _WHOLE.finditer(text) for at in range(each.start() + 1, each.end())}
    return {
        at: cost
        for at, cost in sorted(places.items())
        if 0 < at < len(text)
        and at not in inside
        and text[at] not in _NOT_FIRST
        and text[at - 1] not in _NOT_LAST
    }


def _is_east_asian(text: str) -> bool:
    """A name in an English sentence does not count."""
    return not text.isascii() and (len(_HAN.findall(text)) + len(_KANA.findall(text))) * 4 >= len(text)


def least_measure(text: str) -> float:
    """In ems, the narrowest column that does not chop the text into scraps."""
    clauses = _PAUSE.sub("\\g<0>\n", text).split("\n") if _is_east_asian(text) else ()
    return min(max((text_width(each, 1) + 0.5 for each in clauses), default=0), _NATURAL)


def are_pauses(text: str, breaks: tuple[int, ...]) -> bool:
    return not any(text[at - 1].isalnum() for at in breaks)


def phrase_breaks(text: str, size: float, width: float) -> tuple[int, ...]:
    """The places at which lines start, after the first. None where the text is better left to wrap by itself."""
    # Office would part an e-mail address at a hyphen.
    if "@" in text and "\n" not in text and (address := _ADDRESS.search(text)):
        parts = (text[: address.start()], address[0])
        if max(text_width(each, size) for each in parts) <= width < text_width(text, size):
            return (address.start(),)
    if not _is_east_asian(text) or any(span.math for span in spans_of(text)):
        return ()
    found: list[int] = []
    start = 0
    for line in text.split("\n"):
        if width < text_width(line, size) <= width * MOST_LINES:
            # With room to spare: a line that wrapped in another font would leave a character or two alone.
            found += (start + at for at in _breaks(line, width / size - 0.25))
        start += len(line) + 1
    return tuple(found)


@lru_cache(maxsize=256)
def _breaks(text: str, ems: float) -> tuple[int, ...]:
    """Few and even lines, which end at pauses if they can."""
    best: dict[int, tuple[float, tuple[int, ...]]] = {0: (0, ())}
    for end, cost in (*_places(text).items(), (len(text), 0)):
        ways = []
        for start, (before, breaks) in reversed(best.items()):
            if (used := text_width(text[start:end].rstrip(), 1)) > ems:
                break
            ways.append((before + _LINE + cost + 3 * (1 - used / ems) ** 2 + 3 * (used < 3), (*breaks, end)))
        if ways:
            best[end] = min(ways)
    return best[len(text)][1][:-1] if len(text) in best else ()
