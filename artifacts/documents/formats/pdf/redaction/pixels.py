"""The pixels of a PDF's pictures, however cropped or covered, which are written back with parts blacked out."""

import io
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from typing import Any

import pikepdf
from pikepdf import ContentStreamInstruction, Dictionary, Name, Operator, Stream
from PIL import Image, ImageDraw, JpegImagePlugin

from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.formats.pdf.geometry import IDENTITY, Matrix, then
from artifacts.documents.formats.pdf.pages import open_pdf
from artifacts.documents.formats.pdf.redaction.drawn import Placement
from artifacts.documents.formats.pdf.redaction.fonts import as_stored
from artifacts.documents.formats.pdf.redaction.glyphs import Rewriting, inverse
from artifacts.documents.formats.pdf.redaction.letters import Quad, at
from artifacts.documents.formats.pdf.redaction.objects import members, part

MAX_MEGAPIXELS = 80
_LOSSY = (Name.DCTDecode, Name.JPXDecode)
_ENCODING = ("/Decode", "/DecodeParms", "/SMaskInData", "/Matte", "/Alternates", "/Metadata")


def size_of(picture: Any) -> tuple[int, int]:
    entries = picture if isinstance(picture, Stream) else picture.obj
    width, height = (max(int(entries.get(key, 1)), 1) for key in ("/Width", "/Height"))
    if width * height > MAX_MEGAPIXELS * 1e6:
        message = f"A picture in the PDF has more than {MAX_MEGAPIXELS} megapixels, too many to redact."
        raise DocumentError(Problem.TOO_COMPLEX, message)
    return width, height


def to_page(size: tuple[int, int], matrix: Matrix) -> Matrix:
    """From the pixels of a picture that is drawn with `matrix`."""
    return then((1 / size[0], 0, 0, -1 / size[1], 0, 1), matrix)


def masks_of(picture: Any) -> Iterator[Stream]:
    return (mask for key in ("/SMask", "/Mask") if isinstance(mask := part(picture, key), Stream))


def decoded(pdf: pikepdf.Pdf, picture: Any, resources: Any = None) -> tuple[Image.Image, bytes]:
    """Without its masks, and with the notes that a JPEG file carries. PDFium decodes every kind there is."""
    width, height = size_of(picture)
    with pikepdf.new() as probe:
        page = probe.add_blank_page()
        page.MediaBox, page.Resources = [0, 0, width, height], Dictionary()
        if isinstance(picture, Stream):
            page.Resources.XObject = Dictionary(P=(copy := probe.copy_foreign(picture)))
            for key in ("/SMask", "/OC", "/Interpolate", *["/Mask"] * isinstance(copy.get("/Mask"), Stream)):
                if key in copy:
                    del copy[key]
            drawing = b"/P Do"
        else:
            drawing = picture.unparse()
            if (spaces := part(resources, "/ColorSpace")) is not None:
                page.Resources.ColorSpace = probe.copy_foreign(pdf.make_indirect(spaces))
        page.Contents = probe.make_stream(b"%d 0 0 %d 0 0 cm\n%b" % (width, height, drawing))
        data = as_stored(probe)
    with open_pdf(data) as document, closing(document[0]) as shown:
        drawn = next(shown.get_objects(), None)
        if drawn is None or not (depth := drawn.get_metadata().bits_per_pixel):
            raise DocumentError(
                Problem.UNREADABLE, "A picture in the PDF is damaged, so it cannot be redacted."
            )
        is_grey = (
            depth <= 8
            and part(picture, "/ColorSpace") in (None, Name.DeviceGray)
            and isinstance(picture, Stream)
        )
        notes = _notes(bytes(drawn.get_data(decode_simple=True))) if _is_lossy(picture) else b""
        with closing(shown.render(1, grayscale=is_grey)) as bitmap:
            return bitmap.to_pil().convert("L" if is_grey else "RGB"), notes


def _is_lossy(picture: Any) -> bool:
    filters = part(picture, "/Filter")
    return any(one in _LOSSY for one in members(filters) or [filters])


def _notes(file: bytes) -> bytes:
    with suppress(SyntaxError, OSError):
        segments = JpegImagePlugin.JpegImageFile(io.BytesIO(file)).applist
        return b"\n".join(data for kind, data in segments if kind not in ("APP0", "APP2", "APP14"))
    return file[: max(file.find(b"\xff\x90"), 0)]  # JPEG 2000, up to its first tile.


def black_out(pdf: pikepdf.Pdf, placement: Placement, quads: Sequence[Quad], rewriting: Rewriting) -> None:
    """`quads` are in the picture's unit square. A mask is made opaque there, since it has the shape of the words."""
    picture = placement.picture
    image = painted(decoded(pdf, picture, placement.resources)[0], quads, IDENTITY)
    if not isinstance(picture, Stream):
        stream = pdf.make_stream(b"", ImageMask=bool(picture.obj.get("/ImageMask")))
        resources = placement.resources
        if resources is None:
            resources = placement.owner.Resources = Dictionary()
        resources.XObject = resources.get("/XObject", Dictionary())
        resources.XObject[name := Name(f"/Inline{stream.objgen[0]}")] = picture = stream
        rewriting.replace(placement.owner, placement.step, ContentStreamInstruction([name], Operator("Do")))
    for key in ("/SMask", "/Mask"):
        if isinstance(mask := picture.get(key), Stream):
            ink = "white" if key == "/SMask" else "black"
            store(mask, painted(decoded(pdf, mask)[0], quads, IDENTITY, ink).convert("L"))
        elif mask is not None:
            del picture[key]  # A range of colours in the old encoding.
    store(picture, image)


def painted(image: Image.Image, quads: Sequence[Quad], matrix: Matrix, ink: str = "black") -> Image.Image:
    """`matrix` takes the picture's unit square to where `quads` are."""
    back = then(inverse(matrix), (image.width, 0, 0, -image.height, 0, image.height))
    draw = ImageDraw.Draw(image)
    for quad in quads:
        draw.polygon([(point.real, point.imag) for point in (at(corner, back) for corner in quad)], ink, ink)
    return image


def store(picture: Any, image: Image.Image) -> None:
    """As a JPEG only what was one."""
    if image.mode == "RGB" and image.getchannel(0) == image.getchannel(1) == image.getchannel(2):
        image = image.getchannel(0)
    if picture.get("/ImageMask") or (image.mode == "L" and not any(image.histogram()[1:-1])):
        image = image.convert("1", dither=Image.Dither.NONE)
    if _is_lossy(picture) and image.mode != "1":
        image.save(stream := io.BytesIO(), "JPEG", quality=88)
        picture.write(stream.getvalue(), filter=Name.DCTDecode)
    else:
        picture.write(zlib.compress(image.tobytes()), filter=Name.FlateDecode)
    for key in _ENCODING:
        if key in picture:
            del picture[key]
    picture.Type, picture.Subtype = Name.XObject, Name.Image
    picture.Width, picture.Height = image.size
    picture.BitsPerComponent = 1 if image.mode == "1" else 8
    if not picture.get("/ImageMask"):
        picture.ColorSpace = Name.DeviceRGB if image.mode == "RGB" else Name.DeviceGray
