"""Estimates how much room text takes. The recipient's fonts are unknown, so estimates err on the wide side."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache

# Ideographs, kana, hangul and full-width forms: one em wide, and a line may break between any two.
WIDE = "\u1100-\u11ff\u2e80-\ua4cf\uac00-\ud7af\uf900-\ufaff\ufe30-\ufe4f\uff00-\uff60\uffe0-\uffe6"
WIDE += "\U00020000-\U0003ffff"
_CLOSING = "、。，．：；！？）」』】〉》ー"
_UNBREAKABLE = re.compile(rf"[{WIDE}][{_CLOSING}]*|[^\s{WIDE}]+[{_CLOSING}]*|\s")
_GAP = re.compile(rf"(?<=[{WIDE}])(?=[0-9A-Za-z])|(?<=[0-9A-Za-z%])(?=[{WIDE}])")


@cache
def _ems(character: str) -> float:
    if unicodedata.combining(character):
        return 0
    if character in " .,:;'|!iljI":
        return 0.27
    if character in "ftr()[]-/":
        return 0.36
    if character in "mwMW%@":
        return 0.86
    if character < "\u2000":
        return 0.64 if character.isupper() else 0.54
    return 1


def text_width(text: str, size_pt: float) -> float:
    """In points, on one line. Office programs put a quarter of an em between East Asian and Latin text."""
    gaps = 0 if text.isascii() else len(_GAP.findall(text))
    return (sum(map(_ems, text)) + gaps / 4) * size_pt


def wrap(text: str, size_pt: float, width_pt: float) -> list[str]:
    """The lines that `text` would be broken into. Joined, they give `text` again."""
    lines, used = [""], 0.0
    for word in _UNBREAKABLE.findall(text):
        for piece in word if text_width(word, size_pt) > width_pt else [word]:
            last = lines[-1][-1:]
            width = text_width(last + piece, size_pt) - text_width(last, size_pt)
            if last == "\n" or (last and used + width > width_pt + 0.01 and not piece.isspace()):
                lines.append("")
                used, width = 0.0, text_width(piece, size_pt)
            lines[-1] += piece
            used += width
    return lines


def line_count(text: str, size_pt: float, width_pt: float) -> int:
    if "\n" not in text and text_width(text, size_pt) <= width_pt:
        return 1
    return len(wrap(text, size_pt, width_pt))


def _column_needs(cells: Sequence[str], size_pt: float) -> tuple[float, float]:
    """The width below which a column's words would break, and the width at which none of it wraps."""
    lines = {line for cell in cells for line in cell.split("\n")}
    most = max(size_pt, *(text_width(line, size_pt) for line in lines))
    words = {word for line in lines for word in _UNBREAKABLE.findall(line)}
    word = max((text_width(word, size_pt) for word in words), default=0)
    # East Asian text can break anywhere, but reads badly at under four characters a line; a URL has to break.
    return min(most, max(min(word, 12 * size_pt), 4 * size_pt)), most


def _share_width(needs: Sequence[tuple[float, float]], total: float) -> list[float]:
    """Column widths that fill `total`. Short columns stay on one line, and the long ones share the rest."""
    least, most = sum(need[0] for need in needs), sum(need[1] for need in needs)
    if most <= total:
        return [need[1] + (total - most) / len(needs) for need in needs]
    if least >= total:
        return [need[0] * total / least for need in needs]
    fair = total / len(needs)
    floors = [high if high <= fair else low for low, high in needs]
    if sum(floors) > total:
        floors = [low for low, _ in needs]
    wants = [(high - floor) ** 0.75 for (_, high), floor in zip(needs, floors, strict=True)]
    spare = total - sum(floors)
    return [floor + spare * want / sum(wants) for floor, want in zip(floors, wants, strict=True)]


def column_widths(
    columns: Sequence[Sequence[str]], sizes_pt: Iterable[int], total_pt: float, paddings_pt: Sequence[float]
) -> tuple[int, list[float], bool]:
    """The first of the sizes at which a table breaks no word, its widths, and whether there was such a size."""
    # Headers and totals are bold, and so a little wider.
    ems = [_column_needs(column, 1.06) for column in columns]
    for size in sizes_pt:
        needs = [
            (low * size + pad, high * size + pad) for (low, high), pad in zip(ems, paddings_pt, strict=True)
        ]
        if fits := sum(low for low, _ in needs) <= total_pt:
            break
    return size, _share_width(needs, total_pt), fits
