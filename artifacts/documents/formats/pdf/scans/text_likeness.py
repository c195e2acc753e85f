"""Tells a picture of text from a photo or a chart at a glance, so that OCR is not loaded for those."""

import re

from PIL import Image, ImageChops, ImageFilter

# In pixels, at about 100 to the inch.
_STRIP = 48
_LINE = re.compile(rb"(?<=\0)\x01{5,24}(?=\0)")
_LEAST_LINES = 3


def text_pieces(picture: Image.Image) -> int:
    """How many pieces of a line it seems to show, each of about a word. None in a photo or a chart."""
    grey = picture.convert("L")
    # It may lie on its side, or be a small screenshot that was pasted large.
    return _pieces(grey) or _pieces(grey.transpose(Image.Transpose.ROTATE_90)) or _pieces(grey.reduce(2))


def _pieces(grey: Image.Image) -> int:
    """A line of text is a low band full of upright edges, with none just above or below it.

    Narrow strips are looked at one by one, since a page may be tilted, or lie on a table.
    """
    steps = ImageChops.difference(grey, ImageChops.offset(grey, 2, 0)).filter(ImageFilter.BoxBlur((0, 0.5)))
    edges = steps.point([255 * (level > 28) for level in range(256)])
    strips = edges.resize((max(grey.width // _STRIP, 1), grey.height), Image.Resampling.BOX)
    busy = strips.point([level > 42 for level in range(256)]).transpose(Image.Transpose.TRANSPOSE).tobytes()
    rows = (b"\0" + busy[start : start + grey.height] + b"\0" for start in range(0, len(busy), grey.height))
    counts = [len(_LINE.findall(row)) for row in rows]
    # One strip of them is the labels of a chart's axis.
    return sum(counts) if sum(count >= _LEAST_LINES for count in counts) > 2 else 0
