"""Photos and scanned pictures as the pages of a PDF."""

import io
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL import Image

# A4 at 300 dpi. A phone's photo has more, and a few of those would be too large to deliver.
_MOST_PIXELS = 8_700_000
# In inches.
_A4_SHORT, _A4_LONG, _A3_LONG = 8.27, 11.69, 16.6
# Cameras and screens state 72 or 96 dpi, which says nothing of the paper.
_LEAST_SCANNED_DPI = 100


def picture_pdf(picture: "Image.Image") -> bytes:
    """One page, as large as the paper that was scanned, or else as A4. Nothing of the camera's notes is kept."""
    inches = _inches(picture)
    colours = {colour for _, colour in picture.getcolors(256) or [(0, (0, 1, 0))]}
    is_bilevel = colours <= {(0, 0, 0), (255, 255, 255)}
    is_grey = all(isinstance(colour, tuple) and len(set(colour)) == 1 for colour in colours)
    picture = picture.convert("1" if is_bilevel else "L" if is_grey else "RGB")
    if not is_bilevel and (scale := (_MOST_PIXELS / (picture.width * picture.height)) ** 0.5) < 1:
        picture.thumbnail((picture.width * scale, picture.height * scale))
    picture.info.clear()
    dpi = (picture.width / inches[0], picture.height / inches[1])
    picture.save(stream := io.BytesIO(), "PDF", dpi=dpi, **({} if is_bilevel else {"quality": 85}))
    return stream.getvalue()


def _inches(picture: "Image.Image") -> tuple[float, float]:
    short, long = sorted(picture.size)
    dpi = float(min(picture.info.get("dpi") or (0,)))
    if not dpi >= _LEAST_SCANNED_DPI or long / dpi > _A3_LONG or short / dpi < 1:
        # A till receipt may run longer than a sheet, and would be too narrow to read on one.
        dpi = max(short / _A4_SHORT, min(long / _A4_LONG, short / 3), long / 200)
    return picture.width / dpi, picture.height / dpi
