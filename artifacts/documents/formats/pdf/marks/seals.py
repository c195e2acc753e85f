"""Makes a seal of a picture: ink with no paper, of a likely size."""

import io
from typing import Any

from PIL import Image, ImageChops, ImageFilter, ImageMath, ImageStat
from pypdf import PdfWriter

from artifacts.documents.content.rasters import decoded, open_picture
from artifacts.documents.errors import InputError
from artifacts.documents.formats.pdf.marks.marks import Mark, mark
from artifacts.documents.formats.pdf.marks.places import MM
from artifacts.documents.formats.pdf.objects import added_stream

_MOST_PIXELS = 1200
# The longer side of a company's seal, and of a signature or a line of type.
_SQUARE_MM, _LONG_MM = 30, 45
# A picture's own resolution is believed if it is a scanner's, and gives the size of a seal.
_SCANNED_DPI, _LIKELY_MM = 150, (8, 60)
# Out of 255: paper in poor light is no darker than the first, and its grain no stronger than the second.
_DARKEST_PAPER, _GRAIN = 130, 28
_PAPER_SAMPLES = 48
_COAT = 0.35
# A picture with more is a photo.
_MOST_DRAWN_COLOURS = 4096


def seal(writer: PdfWriter, data: bytes, opacity: float) -> Mark:
    with open_picture(io.BytesIO(data)) as opened:
        source = decoded(opened)
        dpi = source.info.get("dpi", (0,))[0]
        points_across = source.width * 72 / dpi if round(dpi) >= _SCANNED_DPI else 0
        source = source.convert("L") if source.mode == "1" else source
        source.thumbnail((2 * _MOST_PIXELS,) * 2)
        image = source.convert("RGBA")
    if _is_opaque(image) and (paper := _paper(image.convert("RGB"))):
        image = _without(paper, image)
    if not (inked := image.getchannel("A").point(lambda level: 255 * (level > _GRAIN)).getbbox()):
        raise InputError("The picture to stamp is blank.")
    is_ink, points_per_pixel, image = not _is_opaque(image), points_across / image.width, image.crop(inked)
    longer = max(image.size)
    if not _LIKELY_MM[0] <= longer * points_per_pixel / MM <= _LIKELY_MM[1]:
        points_per_pixel = (_LONG_MM if longer > 1.8 * min(image.size) else _SQUARE_MM) * MM / longer
    width, height = (side * points_per_pixel for side in image.size)
    image.thumbnail((_MOST_PIXELS,) * 2)
    # As real ink does, it darkens what is under it and hides nothing. A thin coat makes it show on a dark page.
    states = {"Ink": {"ca": opacity, "BM": "/Multiply" if is_ink else "/Normal"}}
    states |= {"Coat": {"ca": _COAT, "BM": "/Normal"}} if is_ink and opacity == 1 else {}
    operators = f"{width:.3f} 0 0 {height:.3f} {-width / 2:.3f} {-height / 2:.3f} cm"
    operators += "".join(f" /{name} gs /Seal Do" for name in states)
    return mark(writer, operators, width, height, ExtGState=states, XObject={"Seal": _stored(writer, image)})


def _is_opaque(image: Image.Image) -> bool:
    return image.getchannel("A").histogram()[255] == image.width * image.height


def _stored(writer: PdfWriter, image: Image.Image) -> Any:
    width, height = image.size
    shape = {"Type": "/XObject", "Subtype": "/Image", "Width": width, "Height": height, "BitsPerComponent": 8}
    shape["SMask"] = added_stream(writer, image.getchannel("A").tobytes(), ColorSpace="/DeviceGray", **shape)
    colours = image.convert("RGB")
    if colours.getcolors(_MOST_DRAWN_COLOURS):
        return added_stream(writer, colours.tobytes(), ColorSpace="/DeviceRGB", **shape)
    colours.save(jpeg := io.BytesIO(), "JPEG", quality=88, subsampling=0)
    return added_stream(writer, jpeg.getvalue(), ColorSpace="/DeviceRGB", Filter="/DCTDecode", **shape)


def _paper(image: Image.Image) -> Image.Image | None:
    """The colour of the paper at each pixel, shadows and all. None if the picture's corners are not paper."""
    small = image.resize((_PAPER_SAMPLES,) * 2, Image.Resampling.BOX)
    light = small.filter(ImageFilter.MaxFilter(5))
    last = _PAPER_SAMPLES - 1
    corners = [ImageStat.Stat(light.crop((x, y, x + 1, y + 1))).mean for x in (0, last) for y in (0, last)]
    papers = [one for one in corners if min(one) >= _DARKEST_PAPER and max(one) - min(one) < 60]
    if len(papers) < 3:
        # A square seal that was cut out close has its paper inside.
        is_white = ImageChops.darker(*image.split()[1:]).histogram()[235:]
        return (
            Image.new("RGB", image.size, "white") if sum(is_white) > image.width * image.height / 4 else None
        )
    darkest = tuple(int(min(channel)) for channel in zip(*papers, strict=True))
    # Where there is no paper near, as in the middle of a solid seal, it is taken to be no darker than in a corner.
    even = ImageChops.lighter(light.filter(ImageFilter.MinFilter(5)), Image.new("RGB", small.size, darkest))
    return even.resize(image.size, Image.Resampling.BILINEAR)


def _without(paper: Image.Image, image: Image.Image) -> Image.Image:
    """As it would be on white, and clear where that is white."""
    bands = [
        ImageMath.lambda_eval(lambda of: of["ink"] * 255 / of["paper"], ink=ink, paper=ground).convert("L")
        for ink, ground in zip(image.split(), paper.split(), strict=False)
    ]
    darkest = ImageChops.darker(bands[0], ImageChops.darker(*bands[1:]))
    return Image.merge(
        "RGBA", [*bands, darkest.point(lambda level: min(max(255 - level - _GRAIN, 0) * 6, 255))]
    )
