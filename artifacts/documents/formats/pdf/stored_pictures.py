"""The pictures of a PDF, how large each is shown, and each as a smaller JPEG.

Samples are taken as they are stored, so a picture's colour space, decoding and mask go on meaning what they did.
"""

import io
import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import pikepdf
from pikepdf import Name
from PIL import Image, ImageChops

from artifacts.documents.content.rasters import MAX_MEGAPIXELS
from artifacts.documents.formats.pdf.geometry import Matrix, then

# An icon would lose more than the file would gain.
_SMALLEST_BYTES = 8_000
_LEAST_SAVING = 0.9
_MAX_DEPTH = 12
# The longer side of A3, in points.
_LARGEST_PAPER = 1191
_MODES = {1: "L", 3: "RGB", 4: "CMYK"}
_CODECS = {"/DCTDecode": "JPEG", "/JPXDecode": "JPEG2000"}
_UNDECODED = (
    pikepdf.PikepdfError,
    NotImplementedError,
    OSError,
    ValueError,
    SyntaxError,
    Image.DecompressionBombError,
)


class Quality(NamedTuple):
    dpi: int
    jpeg: int


class Smaller(NamedTuple):
    stream: Any
    data: bytes
    size: tuple[int, int]
    space: Name | None
    is_downsampled: bool

    def store(self) -> None:
        self.stream.write(self.data, filter=Name.DCTDecode)
        self.stream.Width, self.stream.Height = self.size
        self.stream.BitsPerComponent = 8
        if self.space:
            self.stream.ColorSpace = self.space


@dataclass
class StoredPicture:
    """`size` is in bytes. `dpi` is its resolution where it is shown largest."""

    stream: Any
    size: int
    dpi: float

    def at(self, quality: Quality) -> Smaller | None:
        """None if that would gain little, or it is of a kind that has to stay as it is."""
        # Resampling blurs, which a few dots more or less are not worth.
        scale = quality.dpi / self.dpi if self.dpi > 1.1 * quality.dpi else 1
        size = max(round(self.stream.Width * scale), 1), max(round(self.stream.Height * scale), 1)
        try:
            if (decoded := _decoded(self.stream, size)) is None:
                return None
            image, space = decoded
            # Without the colour planes at half size, red type and seals stay sharp.
            sampling = 0 if quality.jpeg > 80 else 2
            image.resize(size, Image.Resampling.LANCZOS).save(
                jpeg := io.BytesIO(), "JPEG", quality=quality.jpeg, optimize=True, subsampling=sampling
            )
        except _UNDECODED:
            return None
        is_smaller = jpeg.tell() < _LEAST_SAVING * self.size
        return Smaller(self.stream, jpeg.getvalue(), size, space, scale < 1) if is_smaller else None


def stored_pictures(pdf: pikepdf.Pdf) -> list[StoredPicture]:
    """Those that pages show. Black and white ones are already smaller than a JPEG."""
    found: dict[tuple[int, int], StoredPicture] = {}

    def walk(holder: Any, resources: Any, matrix: Matrix, paper: float, above: tuple[Any, ...]) -> None:
        saved = []
        for instruction in pikepdf.parse_content_stream(holder, "q Q cm Do"):
            operator, operands = str(instruction.operator), instruction.operands
            if operator == "q":
                saved.append(matrix)
            elif operator == "Q" and saved:
                matrix = saved.pop()
            elif operator == "cm":
                matrix = _after(operands, matrix)
            elif operator == "Do" and operands:
                shown = resources.get("/XObject", {}).get(str(operands[0]))
                if not isinstance(shown, pikepdf.Stream) or shown.objgen in above:
                    continue
                if shown.get("/Subtype") == Name.Form and len(above) < _MAX_DEPTH:
                    own = _after(shown.get("/Matrix", ()), matrix)
                    walk(shown, shown.get("/Resources", resources), own, paper, (*above, shown.objgen))
                elif _is_reducible(shown):
                    picture = found.setdefault(
                        shown.objgen, StoredPicture(shown, int(shown.Length), math.inf)
                    )
                    picture.dpi = min(picture.dpi, _dpi(shown, matrix, paper))

    for page in pdf.pages:
        unit, box = float(page.get("/UserUnit", 1)), pikepdf.Rectangle(page.mediabox)
        walk(page, page.resources, (unit, 0, 0, unit, 0, 0), unit * max(box.width, box.height), ())
    return list(found.values())


def _after(numbers: Any, matrix: Matrix) -> Matrix:
    try:
        a, b, c, d, e, f = map(float, numbers)
    except (TypeError, ValueError):
        return matrix
    return then((a, b, c, d, e, f), matrix)


def _dpi(picture: Any, matrix: Matrix, paper: float) -> float:
    across, down = math.hypot(*matrix[:2]) or 1, math.hypot(*matrix[2:4]) or 1
    dpi = 72 * min(int(picture.Width) / across, int(picture.Height) / down)
    # Programs that know no better make a page of a photo with a point for each pixel.
    return dpi * paper / _LARGEST_PAPER if dpi < 100 and paper > _LARGEST_PAPER else dpi


def _is_reducible(picture: Any) -> bool:
    width, height, mask = picture.get("/Width"), picture.get("/Height"), picture.get("/SMask")
    return (
        isinstance(width, int)
        and isinstance(height, int)
        and 0 < width * height <= MAX_MEGAPIXELS * 1_000_000
        and picture.get("/Length", 0) >= _SMALLEST_BYTES
        and picture.get("/BitsPerComponent", 8) > 1
        and not picture.get("/ImageMask")
        # These masks go by the exact colours, or pixel for pixel.
        and not isinstance(picture.get("/Mask"), pikepdf.Array)
        and not (isinstance(mask, pikepdf.Stream) and "/Matte" in mask)
        and not picture.get("/SMaskInData")
    )


def _decoded(stream: Any, wanted: tuple[int, int]) -> tuple[Image.Image, Name | None] | None:
    """With the colour space that it then has, if that is another."""
    picture, size = pikepdf.PdfImage(stream), (int(stream.Width), int(stream.Height))
    *outer, last = picture.filters or [""]
    space = stream.get("/ColorSpace")
    if isinstance(space, pikepdf.Array) and space[0] == Name.Indexed:
        return None if "/Decode" in stream else (picture.as_pil_image().convert("RGB"), Name.DeviceRGB)
    if last in _CODECS:
        if any(each and each.get("/ColorTransform") == 0 for each in picture.decode_parms):
            return None
        with pikepdf.new() as scratch:
            data = scratch.make_stream(
                stream.read_raw_bytes(), Filter=[Name(each) for each in outer]
            ).read_bytes()
        image: Image.Image = Image.open(io.BytesIO(data), formats=[_CODECS[last]])
        if image.size != size or image.mode not in (
            ("L", "RGB") if last == "/JPXDecode" else _MODES.values()
        ):
            return None
        image.draft(image.mode, wanted)
        return image, None if space is not None else Name.DeviceGray if image.mode == "L" else Name.DeviceRGB
    if picture.bits_per_component < 8:
        return None
    data = stream.read_bytes(pikepdf.StreamDecodeLevel.specialized)[:: picture.bits_per_component // 8]
    if not (mode := _MODES.get(len(data) // (size[0] * size[1]))):
        return None
    image = Image.frombytes(mode, size, data)
    # Pillow inverts the inks as it reads or writes a JPEG.
    return ImageChops.invert(image) if mode == "CMYK" else image, None
