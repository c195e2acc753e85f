"""Parts the boxes of a bill or a form, which stand so close that their rules seem to be one grid."""

from itertools import pairwise

from artifacts.documents.formats.pdf.geometry import Box, extent

# In points: the space between two boxes.
_NARROWEST, _WIDEST = 3, 9
_MOST_RULES = 300


def panels(rules: list[Box], texts: list[Box]) -> list[list[Box]]:
    """The rules of each, if any stand side by side."""
    found = _parted(rules, texts) if len(rules) < _MOST_RULES else []
    boxes = list(map(extent, found))
    return found if any(a.within(b).width < 0 < a.within(b).height for a in boxes for b in boxes) else []


def _parted(rules: list[Box], texts: list[Box]) -> list[list[Box]]:
    for turns in (0, 1):
        if halves := _halves([one.turned(turns) for one in rules], [one.turned(turns) for one in texts]):
            return [part for half in halves for part in _parted([one.turned(-turns) for one in half], texts)]
    return [rules]


def _halves(rules: list[Box], texts: list[Box]) -> list[list[Box]]:
    """On either side of two uprights with nothing between them, one of which runs from top to bottom."""
    frame = extent(rules)
    for a, b in pairwise(sorted(one for one in rules if one.height > frame.height / 2)):
        between = frame._replace(left=a.left, right=b.left)
        if (
            _NARROWEST < between.width < _WIDEST
            and max(a.height, b.height) > 0.95 * frame.height
            and min(a.left - frame.left, frame.right - b.left) > _WIDEST
            and not any(between.holds(*one.centre) for one in texts)
        ):
            return [
                [one._replace(right=min(one.right, a.left)) for one in rules if one.left <= a.left],
                [one._replace(left=max(one.left, b.left)) for one in rules if one.right >= b.left],
            ]
    return []
