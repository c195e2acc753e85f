"""`redact` on what only OCR can read: scans, screenshots and outlines."""

import io
import re
import struct
import zlib
from functools import cache

import numpy
import pikepdf
import pytest
from fontTools.pens.basePen import BasePen
from fontTools.ttLib import TTFont
from pikepdf import Dictionary, Name
from PIL import Image, ImageOps

from artifacts.documents.errors import DocumentError, InputError
from artifacts.documents.formats.ocr import limits
from artifacts.documents.formats.ocr.recognition import recognise
from artifacts.documents.formats.pdf.redaction import pixels as stored_pixels
from artifacts.documents.formats.pdf.redaction.matching import Wanted, fold
from artifacts.documents.formats.pdf.redaction.near_misses import near_misses
from tests import scans
from tests.redaction import codes, form, is_stored, pdf_of, pixels, redact, shown, text

NAME, SIZE = "王小明", (300, 60)
WHOLE = "q 300 0 0 60 0 0 cm /P Do Q\n"


@cache
def sheet():
    return scans.Sheet(*SIZE).write(20, 42, f"承租人{NAME}先生")


def picture(pdf, data, image=None, **entries):
    width, height = (image or sheet().image).size
    plain = {} if "ImageMask" in entries else {"ColorSpace": Name.DeviceGray, "BitsPerComponent": 8}
    return pdf.make_stream(data, Subtype=Name.Image, Width=width, Height=height, **plain | entries)


def encoded(format, **options):
    sheet().image.convert("L").save(stream := io.BytesIO(), format, **options)
    return stream.getvalue()


def bits():
    return sheet().image.convert("1", dither=Image.Dither.NONE)


def fax():
    ImageOps.invert(bits()).save(stream := io.BytesIO(), "TIFF", compression="group4")
    tags = Image.open(stream).tag_v2
    return stream.getvalue()[tags[273][0] :][: tags[279][0]]


def jbig2():
    """A page, and one region that is coded as a fax is."""
    page, region = struct.pack(">4IBH", *SIZE, 0, 0, 0, 0), struct.pack(">4IBB", *SIZE, 0, 0, 0, 1) + fax()
    parts = enumerate([(48, page), (38, region)])
    return b"".join(
        struct.pack(">IBBBI", number, kind, 0, 1, len(data)) + data for number, (kind, data) in parts
    )


KINDS = {
    "jpeg": lambda pdf: picture(pdf, encoded("JPEG", comment=NAME.encode()), Filter=Name.DCTDecode),
    "jpx": lambda pdf: picture(pdf, encoded("JPEG2000"), Filter=Name.JPXDecode),
    "fax": lambda pdf: picture(
        pdf, fax(), Filter=Name.CCITTFaxDecode, DecodeParms=Dictionary(K=-1, Columns=300), BitsPerComponent=1
    ),
    "jbig2": lambda pdf: picture(pdf, jbig2(), Filter=Name.JBIG2Decode, BitsPerComponent=1),
    "stencil": lambda pdf: picture(pdf, ImageOps.invert(bits()).tobytes(), ImageMask=True, Decode=[1, 0]),
    "soft mask": lambda pdf: picture(
        pdf, bytes(300 * 60), SMask=picture(pdf, ImageOps.invert(sheet().image.convert("L")).tobytes())
    ),
    "mask": lambda pdf: picture(pdf, bytes(300 * 60), Mask=picture(pdf, bits().tobytes(), ImageMask=True)),
}


def page_with(kind, content=WHOLE):
    pdf = pdf_of(content, size=SIZE)
    pdf.pages[0].Resources.XObject = Dictionary(P=KINDS[kind](pdf))
    return pdf


def assert_only_the_name_is_black():
    before, after = numpy.asarray(sheet().image.convert("L"), int), pixels("out.pdf", scale=1)
    for letter, (left, top, right, bottom) in sheet().glyphs[:-1]:
        if letter in NAME:
            assert after[top:bottom, left:right].max() < 50
        else:
            assert abs(after - before)[top:bottom, left + 3 : right - 3].mean() < 30


@pytest.mark.parametrize("kind", KINDS)
def test_the_pixels_are_overwritten_and_the_rest_becomes_searchable(kind):
    pdf = page_with(kind)
    pdf.pages[0].Thumb = KINDS["jpeg"](pdf)

    report = redact(pdf, NAME)

    assert "1 in pictures" in report.done[1]
    assert_only_the_name_is_black()
    assert text() == "承租人 先生"
    assert not is_stored(NAME)


def test_a_picture_within_the_content_is_overwritten():
    inline = f"BI /W 300 /H 60 /BPC 1 /CS /G /F /AHx ID {bits().tobytes().hex()}> EI"

    redact(pdf_of(f"300 0 0 60 0 0 cm {inline}", size=SIZE), NAME)

    assert_only_the_name_is_black()
    assert not is_stored("/AHx")


def test_a_picture_that_is_stored_mirrored_and_squeezed_is_read_as_it_is_shown():
    pdf, stored = (
        pdf_of("300 0 0 -60 0 60 cm /P Do", size=SIZE),
        ImageOps.flip(bits()).convert("L").resize((900, 60)),
    )
    pdf.pages[0].Resources.XObject = Dictionary(P=picture(pdf, stored.tobytes(), stored))

    redact(pdf, NAME)

    assert_only_the_name_is_black()


def test_strips_are_read_together():
    pdf = pdf_of("".join(f"q 300 0 0 6 0 {54 - y} cm /P{y} Do Q " for y in range(0, 60, 6)), size=SIZE)
    strips = {f"/P{y}": sheet().image.convert("L").crop((0, y, 300, y + 6)) for y in range(0, 60, 6)}
    pdf.pages[0].Resources.XObject = {name: picture(pdf, one.tobytes(), one) for name, one in strips.items()}

    redact(pdf, NAME)

    assert_only_the_name_is_black()


@pytest.mark.parametrize("content", [WHOLE + "100 0 200 60 re f", "0 0 100 60 re W n " + WHOLE])
def test_what_was_covered_or_cropped_is_overwritten_and_not_made_searchable(content):
    redact(page_with("fax", content), NAME)

    assert text() == "承租人"
    with pikepdf.open("out.pdf") as pdf:
        stored = pikepdf.PdfImage(pdf.pages[0].Resources.XObject.P).as_pil_image()
    assert stored.crop((106, 20, 186, 42)).getextrema() == (0, 0)


def test_a_tilted_scan_on_its_side_is_not_read_again():
    page = (
        scans.Sheet(460, 150)
        .write(20, 50, f"承租人{NAME}先生")
        .write(20, 110, "Tel 0912 345 678 today")
        .image
    )

    redact(scans.saved(scans.degraded(page, tilt=3, turns=1), format="PDF"), NAME, "0912-345-678")

    again = recognise(Image.fromarray(pixels("out.pdf", scale=4).astype("uint8")))
    assert not set("".join(line.text for line in again.lines)) & set(NAME + "9345678")
    assert all(word in text().replace(" ", "") for word in ("承租人", "today"))


def test_a_scans_own_text_goes_with_the_pixels_however_it_is_spelled():
    layer = "3 Tr " + shown("Tenant", 30, 28) + shown("misread", 125, 28)

    redact(page_with("fax", WHOLE + layer), NAME)

    assert text() == "Tenant"


class _Pen(BasePen):
    operators = ""

    def _add(self, operator, *points):
        self.operators += "".join(f"{x:.0f} {y:.0f} " for x, y in points) + operator + "\n"

    def _moveTo(self, *points):
        self._add("m", *points)

    def _lineTo(self, *points):
        self._add("l", *points)

    def _curveToOne(self, *points):
        self._add("c", *points)


@cache
def outlines():
    """The sheet's characters as paths, in the same places."""
    installed = scans._font("Noto Sans CJK TC", 28)
    font = TTFont(installed.path, fontNumber=installed.index, lazy=True)
    glyphs, names, paths = font.getGlyphSet(), font.getBestCmap(), []
    for letter in f"承租人{NAME}先生":
        glyphs[names[ord(letter)]].draw(pen := _Pen(glyphs))
        paths.append(pen.operators + "f")
    return paths


def outlined():
    return "".join(f"q .028 0 0 .028 {20 + 28 * at} 18 cm {path} Q\n" for at, path in enumerate(outlines()))


def with_nameless_font():
    pdf = pdf_of("BT /N 28 Tf 20 18 Td <0001020304050607> Tj ET", size=SIZE)
    glyphs = {
        f"/g{at}": pdf.make_stream(f"1000 0 0 -120 1000 880 d1 {path}".encode())
        for at, path in enumerate(outlines())
    }
    pdf.pages[0].Resources.Font.N = Dictionary(
        Type=Name.Font,
        Subtype=Name.Type3,
        FontMatrix=[0.001, 0, 0, 0.001, 0, 0],
        FontBBox=[0, -120, 1000, 880],
        CharProcs=glyphs,
        Encoding=Dictionary(Differences=[0, *map(Name, glyphs)]),
        FirstChar=0,
        LastChar=7,
        Widths=[1000] * 8,
    )
    return pdf


def with_lying_font():
    font = (pdf := with_nameless_font()).pages[0].Resources.Font.N
    font.ToUnicode = pdf.make_stream(b"begincmap 1 beginbfrange <00> <07> <0061> endbfrange endcmap")
    return pdf


@pytest.mark.parametrize("make", [lambda: pdf_of(outlined(), size=SIZE), with_nameless_font, with_lying_font])
def test_a_page_whose_words_are_not_text_becomes_a_searchable_picture(make):
    report = redact(make(), NAME)

    assert codes(report) == {"page_redrawn"}
    assert_only_the_name_is_black()
    assert text() == "承租人 先生"
    assert not is_stored(outlines()[3][:40])


@pytest.mark.parametrize("content", ["{} 103 5 85 50 re f", "1 g {}", "1 0 0 1 400 0 cm {}"])
def test_outlines_that_are_covered_white_or_off_the_page_go_too(content):
    redact(pdf_of(content.format(outlined()), size=SIZE), NAME)

    assert not is_stored(outlines()[3][:40])


def test_outlines_that_no_page_draws_are_left_out():
    pdf = pdf_of(shown("Smith", y=20), size=SIZE)
    pdf.pages[0].Resources.XObject = Dictionary(Spare=form(pdf, outlined()))

    redact(pdf, "Smith")

    assert is_stored(outlines()[3][:40], "in.pdf")
    assert not is_stored(outlines()[3][:40])


def test_outlines_in_an_annotation_leave_the_page_as_it_is():
    pdf = pdf_of(shown("Kept", 260, 2), size=SIZE)
    look = Dictionary(N=form(pdf, outlined(), BBox=[0, 0, 255, 60]))
    pdf.pages[0].Annots = [Dictionary(Subtype=Name.Stamp, Rect=[0, 0, 255, 60], AP=look)]

    redact(pdf, NAME)

    assert_only_the_name_is_black()
    assert not is_stored(outlines()[3][:40])
    with pikepdf.open("out.pdf") as result:
        assert b"(Kept) Tj" in result.pages[0].Contents.read_bytes()


@pytest.mark.parametrize(
    ("words", "read", "doubtful", "likely"),
    [
        ("內政部", "向内政部申請", "", [True]),
        ("A123456780", "No A12345678O ok", "", [True]),
        ("0912345678", "Tel 091234678", "", [True]),
        ("陳怡君", "由陳怡若簽", "", [True]),
        ("王小華", "由王小华簽", "", [True]),
        (NAME, "由王小美簽", "美", [True]),
        (NAME, "由王小美簽", "", [False]),
        ("0912345678", "Tel 0912345679", "", [False]),
        ("0912345678", "Tel 0912345679", "9", [True]),
        ("0912345678", "Tel 0912一345一6T8", "", [True]),
        ("A123456780", "No B123456780", "", [False]),
        ("creationism", "a creationist", "", [False]),
        ("creationism", "a creatjonism", "", [True]),
        ("creationism", "Creation Biology", "Bi", []),
        ("100", "look at 160", "", []),
        ("Ann", "and Anh", "", []),
    ],
)
def test_a_misreading_is_told_from_another_word(words, read, doubtful, likely):
    found = near_misses(Wanted([words]), fold(read), [one in doubtful for one in read])

    assert [is_likely for _, is_likely in found] == likely


def test_a_line_that_lies_askew_gets_a_box_that_fits_and_keeps_a_word_that_is_like_it():
    page = scans.Sheet(640, 420)
    for y in (40, 80, 120):
        page.write(20, y, "These lines are level and set the direction")
    line = scans.Sheet(420, 50).write(10, 35, "creationism and creationist").image
    page.image.paste(line.rotate(25, Image.Resampling.BICUBIC, expand=True, fillcolor="white"), (60, 170))

    report = redact(scans.saved(page.image, format="PDF"), "creationism")

    assert codes(report) == {"similar_words"}
    black = (pixels("out.pdf", scale=8) < 60).mean() - (pixels("in.pdf", scale=8) < 60).mean()
    assert 150 * 20 < black * 640 * 420 < 170 * 42


def test_a_box_on_a_scan_is_read_as_blocks(succeeds):
    redact(page_with("fax"), NAME)

    assert re.search("承租人 ?█+ ?先生", succeeds("extract", "out.pdf"))


def test_a_near_miss_is_removed_and_told():
    report = redact(page_with("fax"), "王小朋")

    assert codes(report) == {"redacted_near_miss"}
    assert_only_the_name_is_black()


def test_nothing_is_written_if_the_pixels_stay(monkeypatch):
    monkeypatch.setattr(stored_pixels, "painted", lambda image, *_: image)

    with pytest.raises(InputError, match="could not be removed from page 1"):
        redact(page_with("fax"), NAME)


def test_a_picture_that_cannot_be_decoded_stops_the_job():
    pdf = pdf_of(WHOLE + shown("Smith", y=20), size=SIZE)
    pdf.pages[0].Resources.XObject = Dictionary(P=picture(pdf, b"no JPEG", Filter=Name.DCTDecode))

    with pytest.raises(DocumentError, match="damaged"):
        redact(pdf, "Smith")


def test_too_many_scanned_pages_are_refused_at_once():
    pdf = pdf_of(*[WHOLE] * (limits.MAX_PAGES + 1), size=SIZE)
    for number, page in enumerate(pdf.pages):
        data = zlib.compress(bytes([number]) * 300 * 60)
        page.Resources.XObject = Dictionary(P=picture(pdf, data, Filter=Name.FlateDecode))

    with pytest.raises(DocumentError, match="101 pages need OCR"):
        redact(pdf, NAME)
