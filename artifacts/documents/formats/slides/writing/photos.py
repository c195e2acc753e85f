"""Fits a picture to its place: a photograph may be cropped, but a screenshot, a drawing or a logo stays whole."""

import io
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from artifacts.documents.content.blocks import Align, Caption, Picture
from artifacts.documents.formats.slides.writing.markup import Box

# A small picture is enlarged, but not until it blurs.
_MAX_ENLARGEMENT = 2
_LEAST_KEPT = 0.45
_SAMPLES = 64
# The spread of brightness, out of 255, from which a part of a picture shows something.
_BUSY = 24
_WHOLE = (1.0, 1.0)
_DRAWN = re.compile(
    r"\b(screen ?shot|logo|chart|graph|diagram|map|plan|qr|dashboard|app|e-?mail|interface|mock-?up)s?\b"
    "|截[圖图]|[郵邮]件|[介界]面|メール|アプリ|畫面|画面|[標商][誌標]|圖表|图表|[構程意面地置][圖図]|スクリーン|ロゴ|グラフ",
    re.IGNORECASE,
)
_DESCRIBES = re.compile(
    r"^(?:an? |the )?(?:[\w-]+ )?(?:photo(?:graph)?|picture|image|illustration|screen ?shot|drawing)"
    " (?:of|showing) "
    r"|\b(?:photo|picture|image|illustration|screen ?shot|logo)$|(?:照片|圖片|图片|插[圖图畫]|写真|画像|イラスト)$",
    re.IGNORECASE,
)
_WORD = re.compile(r"[0-9a-zà-ɏ]+|\w")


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


def quietest(picture: Picture, page: Box, places: Sequence[Box]) -> tuple[Box, bool]:
    """The place that hides least of a picture which covers the page. Of equal ones, the first.

    Also whether there is so little in it that nothing would be missed.
    """
    from PIL import Image, ImageFilter, ImageOps, ImageStat

    scale = _SAMPLES * 2 / page.width
    with Image.open(io.BytesIO(picture.data)) as image:
        image.draft("RGB", (_SAMPLES * 4, _SAMPLES * 4))
        shown = ImageOps.fit(
            image.convert("RGBA").convert("RGB"),
            (_SAMPLES * 2, round(page.height * scale)),
            Image.Resampling.BOX,
        )
    # Blurred first, as grain and fine patterns are no subject.
    soft = shown.filter(ImageFilter.GaussianBlur(1))

    def detail(box: Box) -> float:
        left, top, right, bottom = (
            round(each * scale) for each in (box.left, box.top, box.right, box.bottom)
        )
        return sum(ImageStat.Stat(soft.crop((left, top, right, bottom))).stddev) / 3

    best = min(places, key=lambda box: detail(box) // 2)
    return best, detail(best) < _BUSY


def is_only_described(picture: Picture, title: str) -> bool:
    """Whether its caption is alt text that says no more than the picture or the slide's title shows."""
    words = picture.description
    if picture.caption != Caption(words):
        return False
    said = set(_WORD.findall(title.casefold()))
    return bool(_DESCRIBES.search(words)) or said.issuperset(_WORD.findall(words.casefold()))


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
