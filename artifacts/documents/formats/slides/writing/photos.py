"""Fits a picture to its place: a photograph may be cropped, but a screenshot, a drawing or a logo stays whole."""

import io
import re
from collections import Counter
from functools import lru_cache

from artifacts.documents.content.blocks import Align, Picture
from artifacts.documents.formats.slides.writing.markup import Box

# A small picture is enlarged, but not until it blurs.
_MAX_ENLARGEMENT = 2
_LEAST_KEPT = 0.45
_SAMPLES = 64
_WHOLE = (1.0, 1.0)
_DRAWN = re.compile(
    r"\b(screen ?shot|logo|chart|graph|diagram|map|plan|qr|dashboard|mock-?up)s?\b"
    "|截[圖图]|畫面|画面|[標商][誌標]|圖表|图表|[構程意面地][圖図]|スクリーン|ロゴ|グラフ",
    re.IGNORECASE,
)


def kept_of(picture: Picture, box: Box) -> tuple[float, float]:
    """The shares of its width and height that show when it covers the box."""
    scale = max(box.width / picture.width, box.height / picture.height)
    return box.width / scale / picture.width, box.height / scale / picture.height


def whole_in(picture: Picture, box: Box) -> Box:
    asked = picture.share * box.width / picture.width or (1 if picture.is_sized else _MAX_ENLARGEMENT)
    scale = min(box.width / picture.width, box.height / picture.height, asked)
    width, height = picture.width * scale, picture.height * scale
    share = {Align.LEFT: 0, Align.RIGHT: 1}.get(picture.align or Align.CENTER, 0.5)
    return Box(box.left + (box.width - width) * share, box.top + (box.height - height) / 2, width, height)


def can_cover(picture: Picture, box: Box, *, is_asked: bool = False) -> bool:
    """Where it `is_asked` for, any picture can but a screenshot or the like."""
    if is_asked:
        return not _DRAWN.search(picture.description) and _subject(picture.data) is not _WHOLE
    kept = kept_of(picture, box)
    is_sharp = box.width / (picture.width * kept[0]) <= _MAX_ENLARGEMENT
    if picture.is_sized or picture.share or not is_sharp or min(kept) < _LEAST_KEPT:
        return False
    must_stay = _WHOLE if _DRAWN.search(picture.description) else _subject(picture.data)
    return all(share >= least - 0.005 for share, least in zip(kept, must_stay, strict=True))


@lru_cache(maxsize=8)
def _subject(data: bytes) -> tuple[float, float]:
    """The shares of the width and height, around the middle, that no crop may touch. A photograph has none."""
    from PIL import Image

    with Image.open(io.BytesIO(data)) as image:
        image.draft("RGB", (_SAMPLES * 4, _SAMPLES * 4))
        small = image.resize((_SAMPLES, _SAMPLES), Image.Resampling.NEAREST).convert("RGBA")
    raw = small.tobytes()
    pixels = [raw[at : at + 4] for at in range(0, len(raw), 4)]
    counts = Counter(pixels).most_common(6)
    if min(raw[3::4]) < 128 or sum(min(each[:3]) > 240 for each in pixels) > len(pixels) * 0.35:
        return _WHOLE
    # What was drawn has a few flat colours.
    if sum(count for _, count in counts) < len(pixels) * 0.5:
        return 0, 0
    marked = [divmod(at, _SAMPLES) for at, each in enumerate(pixels) if each != counts[0][0]]
    down, across = (
        max((abs(2 * each[side] + 1 - _SAMPLES) + 6 for each in marked), default=0) for side in (0, 1)
    )
    return min(across / _SAMPLES, 1), min(down / _SAMPLES, 1)
