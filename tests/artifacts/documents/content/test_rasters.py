import io
import struct
import subprocess
import sys
import zlib

import pillow_heif
import pytest
from PIL import Image, ImageChops, ImageStat, TiffImagePlugin

from artifacts.documents.content import rasters
from artifacts.documents.content.pictures import Pictures
from artifacts.documents.content.rasters import picture_page, picture_pages
from artifacts.documents.errors import DocumentError, InputError, Problem

pillow_heif.register_heif_opener()

# No turn or mirror leaves it the same.
FLAG = Image.new("L", (128, 64), 255)
FLAG.paste(0, (0, 0, 32, 32))
FLAG.paste(128, (32, 0, 96, 32))
DEEP = FLAG.convert("I").point(lambda value: value * 257).convert("I;16")
SIDEWAYS = FLAG.rotate(90, expand=True)


def saved(image, format, *more, **options):
    options |= {"save_all": True, "append_images": more} if more else {}
    image.save(stream := io.BytesIO(), format, **options)
    return stream.getvalue()


def turn(orientation=6):
    exif = Image.Exif()
    exif[0x0112] = orientation
    return exif.tobytes()


def differs(page, expected=FLAG):
    assert (page.mode, page.size) == ("RGB", expected.size)
    return ImageStat.Stat(ImageChops.difference(page.convert("L"), expected.convert("L"))).mean[0] > 3


def ink_on_nothing():
    ink = Image.new("RGBA", FLAG.size, "black")
    ink.putalpha(ImageChops.invert(FLAG))
    return ink


SAVED = {
    "HEIC turned": lambda: saved(SIDEWAYS.convert("RGB"), "HEIF", exif=turn()),
    "HEIC of 10 bits": lambda: saved(DEEP, "HEIF"),
    "HEIC in tiles, with extras": lambda: saved(
        SIDEWAYS, "HEIF", FLAG.convert("RGB"), primary_index=1, tile_size=64, thumbnails=[32]
    ),
    "AVIF": lambda: saved(FLAG.convert("RGB"), "AVIF"),
    "JPEG turned": lambda: saved(SIDEWAYS, "JPEG", exif=turn()),
    "JPEG with mangled EXIF": lambda: saved(FLAG, "JPEG", exif=b"Exif\0\0nonsense"),
    "JPEG in CMYK": lambda: saved(FLAG.convert("CMYK"), "JPEG"),
    "MPO": lambda: saved(FLAG, "MPO", SIDEWAYS),
    "GIF that moves": lambda: saved(FLAG, "GIF", FLAG.rotate(180)),
    "PNG of 16 bits": lambda: saved(DEEP, "PNG"),
    "PNG with no background": lambda: saved(ink_on_nothing(), "PNG"),
    "TIFF of 16 bits": lambda: saved(DEEP, "TIFF"),
    "TIFF of 16 bits from a Mac": lambda: saved(
        Image.frombytes("I;16B", DEEP.size, DEEP.tobytes("raw", "I;16B")), "TIFF"
    ),
    "TIFF of fractions": lambda: saved(FLAG.convert("F").point(lambda value: value / 255), "TIFF"),
    "TIFF in CMYK": lambda: saved(FLAG.convert("CMYK"), "TIFF", compression="tiff_lzw"),
    "TIFF turned": lambda: saved(SIDEWAYS, "TIFF", tiffinfo={0x0112: 6}),
}


@pytest.mark.parametrize("kind", SAVED)
def test_a_picture_is_the_same_one_page_however_it_was_saved(kind):
    stream = io.BytesIO(SAVED[kind]())
    assert picture_pages(stream) == 1
    assert not differs(picture_page(stream))


@pytest.mark.parametrize("kind", SAVED)
def test_a_new_document_takes_it_upright_in_a_form_that_office_shows(kind):
    data = Pictures(lambda name: SAVED[kind]()).load("a.jpg", "", "").data
    with Image.open(io.BytesIO(data), formats=("PNG", "JPEG")) as image:
        assert not image.getexif()
    assert not differs(picture_page(io.BytesIO(data)))


@pytest.mark.parametrize("orientation", [1, 6])
def test_a_fax_gets_square_pixels(orientation):
    page = FLAG.point(lambda value: 255 * (value > 0))
    stored = page if orientation == 1 else page.rotate(90, expand=True)
    lines = stored.convert("1").resize((stored.width, stored.height // 2))
    fax = saved(lines, "TIFF", compression="group3", dpi=(200, 100), tiffinfo={0x0112: orientation})
    read = picture_page(io.BytesIO(fax))
    assert (differs(read, page), read.info["dpi"]) == (False, (200, 200))


def test_a_tiff_has_its_pages_without_their_small_copies():
    stream = io.BytesIO()
    with TiffImagePlugin.AppendingTiffWriter(stream) as tiff:
        for image, kind in ((FLAG, 2), (FLAG.reduce(4), 1), (SIDEWAYS.convert("RGB"), 2)):
            image.save(tiff, "TIFF", tiffinfo={254: kind})
            tiff.newFrame()
    assert picture_pages(stream) == 2
    assert not differs(picture_page(stream, 2), SIDEWAYS)


def refusal(data, read=picture_page):
    with pytest.raises(DocumentError) as raised:
        read(io.BytesIO(data))
    return raised.value


def test_a_tiff_of_too_many_pages_is_refused(monkeypatch):
    monkeypatch.setattr(rasters, "MAX_TIFF_PAGES", 3)
    assert picture_pages(io.BytesIO(saved(FLAG, "TIFF", *[FLAG] * 2))) == 3
    assert "more than 3 pages" in refusal(saved(FLAG, "TIFF", *[FLAG] * 3), picture_pages).message


@pytest.mark.parametrize("format", ["PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "HEIF"])
def test_a_picture_that_was_cut_short_is_refused(format):
    data = saved(Image.effect_mandelbrot((128, 128), (-2, -1, 1, 1), 50), format)
    assert {refusal(data[:end]).problem for end in (9, len(data) // 2, len(data) * 9 // 10)} == {
        Problem.UNREADABLE
    }


def test_a_tiff_that_lost_its_last_pages_does_not_pass_for_a_shorter_one():
    data = saved(FLAG, "TIFF", FLAG, FLAG, compression="tiff_lzw")
    assert refusal(data[: len(data) * 3 // 4], picture_pages).problem is Problem.UNREADABLE


@pytest.mark.parametrize("size", [(9000, 9000), (60_000, 60_000), (1, 60_000_000)])
def test_too_many_pixels_are_refused_before_any_is_decoded(size):
    header = b"IHDR" + struct.pack(">II", *size) + saved(FLAG, "PNG")[24:29]
    data = saved(FLAG, "PNG")[:12] + header + struct.pack(">I", zlib.crc32(header)) + saved(FLAG, "PNG")[33:]
    assert refusal(data).problem is Problem.TOO_COMPLEX
    with pytest.raises(InputError, match=r"a\.png: .* more than"):
        Pictures(lambda name: data).load("a.png", "", "")


def test_only_a_heic_loads_its_library():
    code = f"import io, sys, {rasters.__name__} as r; r.picture_page(io.BytesIO(sys.stdin.buffer.read()))"
    code += "; print('pillow_heif' in sys.modules)"
    told = subprocess.check_output([sys.executable, "-c", code], input=saved(FLAG, "TIFF"))
    assert told.strip() == b"False"


def test_a_heic_that_lacks_its_end_is_refused_unopened_but_one_with_a_trailer_is_whole():
    data = saved(FLAG.convert("RGB"), "HEIF", tile_size=64)
    with pytest.raises(DocumentError, match="damaged or incomplete"):
        picture_pages(io.BytesIO(data[:-10]))
    assert not differs(picture_page(io.BytesIO(data + struct.pack(">I4s", 12, b"sefd") + b"SEFT")))
