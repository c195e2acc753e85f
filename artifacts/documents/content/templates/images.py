"""A value that is a picture: `{"image": "seal.png", "width": "3cm"}`, which the filter `image` also makes."""

import re
from dataclasses import replace
from typing import Any

from artifacts.documents.content.blocks import Picture
from artifacts.documents.content.pictures import Pictures
from artifacts.documents.content.templates.values import described, shown
from artifacts.documents.errors import InputError

_POINTS = {"cm": 72 / 2.54, "mm": 72 / 25.4, "in": 72, "pt": 1, "px": 0.75, "": 0.75}
# The longest side of a page in Word.
_MAX_POINTS = 1584
_FIELDS = {"image", "width", "height", "alt"}


def is_image(value: object) -> bool:
    return isinstance(value, dict) and "image" in value and value.keys() <= _FIELDS


def image(value: Any, width: Any = None, height: Any = None, alt: Any = None) -> dict[str, Any]:
    given = value if is_image(value) else {"image": value}
    sizes = {"width": width, "height": height} if width or height else {}
    return given | sizes | ({"alt": alt} if alt else {})


def picture(value: dict[str, Any], pictures: Pictures, name: str) -> Picture:
    """With both a width and a height, it fits within them. It is never distorted."""
    if not isinstance(path := value["image"], str):
        raise InputError(f"{described(path)} is not the path of a picture")
    loaded = pictures.load(path, "", "")
    loaded = replace(loaded, description=shown(value.get("alt")) or name, caption=None)
    if share := re.fullmatch(r"(100|[1-9][0-9]?) ?%", shown(value.get("width"))):
        return replace(loaded, share=int(share[1]) / 100)
    sides = ((value.get("width"), loaded.width), (value.get("height"), loaded.height))
    if not (scales := [_points(asked) / natural for asked, natural in sides if asked]):
        return loaded
    return replace(
        loaded, width=loaded.width * min(scales), height=loaded.height * min(scales), is_sized=True
    )


def _points(length: Any) -> float:
    match = re.fullmatch(r"([0-9]{1,5}(?:\.[0-9]+)?) ?(cm|mm|in|pt|px|)", shown(length).strip().lower())
    if not match or not 1 <= (points := float(match[1]) * _POINTS[match[2]]) <= _MAX_POINTS:
        raise InputError(
            f"{described(length)} is not a size such as 3cm, 25mm, 1in, 80pt or 120px, of at most 55cm"
        )
    return points
