import io
import json
import subprocess
import sys
import threading
from pathlib import Path

import cv2
import numpy
import pikepdf
import pillow_heif
import pytest
from PIL import Image, ImageFilter

from artifacts.documents import progress
from artifacts.documents.errors import DocumentError
from artifacts.documents.formats.ocr import limits
from artifacts.documents.formats.pdf.page_readings import page_readings
from artifacts.documents.formats.pdf.pages import page_count
from artifacts.system.file_types import FORMATS
from tests.reading import extract
from tests.scans import Sheet, degraded, photographed, saved
from tests.specimens import PDF_PICTURE, pdf, pdf_text

ROWS = [
    ["品名", "數量", "金額"],
    ["辦公椅", "4", "12,800"],
    ["影印紙", "20", "2,700"],
    ["合計", "", "15,500"],
]
PROSE = "This page has real text, and more of it than any stamp would have."


def table(ruled=False):
    sheet = Sheet(620, 300)
    if ruled:
        sheet.draw.rectangle((30, 40, 590, 95), "#c8c8c8")
        for y in range(40, 261, 55):
            sheet.draw.line((30, y, 300, y), "#aaa", 2)
            sheet.draw.line((314, y, 590, y), "#aaa", 2)
        for x in (30, 250, 400, 590):
            sheet.draw.line((x, 40, x, 260), "#aaa", 2)
    for y, (name, count, amount) in zip(range(78, 300, 55), ROWS, strict=False):
        sheet.write(42, y, name).write(390, y, count, right=True).write(578, y, amount, right=True)
    return sheet


def line(text):
    return degraded(Sheet(480, 90).write(20, 55, text).image, tilt=0)


def file(name, data):
    Path(name).write_bytes(data)
    return Path(name)


def tables(extraction):
    return [block.rows for block in extraction.blocks if hasattr(block, "rows")]


def with_picture(content, picture, box):
    """A PDF of one page of real text, with a picture under it."""
    left, bottom, width, height = box
    with (
        pikepdf.open(
            pdf("text.pdf", f"q {width} 0 0 {height} {left} {bottom} cm /Scan Do Q {content}")
        ) as document,
        pikepdf.open(io.BytesIO(saved(picture, format="PDF"))) as other,
    ):
        (image,) = other.pages[0].Resources.XObject.values()
        document.pages[0].add_resource(document.copy_foreign(image), pikepdf.Name.XObject, pikepdf.Name.Scan)
        document.save("a.pdf")
    return Path("a.pdf")


def test_a_sideways_scan_with_faint_broken_rules_is_a_table_and_is_marked(succeeds):
    scan = file("a.pdf", saved(degraded(table(ruled=True).image, turns=1), format="PDF"))
    answer = json.loads(succeeds("extract", scan, "--format", "json"))
    section, found = answer["blocks"]
    assert (section["ocr"], found["rows"]) == (True, ROWS)
    assert "page 1 was read from a picture by OCR" in answer["warnings"][0]


def test_a_photo_in_heic_gives_its_unruled_table_and_can_be_looked_at(succeeds):
    pillow_heif.from_pillow(photographed(table().image, seed=1)).save("a.heic", quality=60)
    extraction = extract(Path("a.heic"))
    assert extraction.markdown.startswith("## Page 1 (read by OCR)\n")
    assert tables(extraction) == [ROWS]
    assert "OCR" not in extraction.text
    succeeds("render", "a.heic", "--out", "look", "--width", "300")
    with Image.open("look/page-001.png") as drawn:
        assert drawn.width == 300


def test_amounts_stay_with_their_items_on_a_curled_receipt():
    rows = [["MILK TWO LITRES", "3.49"], ["WHOLEMEAL BREAD", "2.15"], ["COFFEE BEANS", "11.99"]]
    rows += [
        ["GREEN APPLES", "2.20"],
        ["ORANGE JUICE", "4.75"],
        ["PAPER TOWELS", "6.30"],
        ["TOTAL DUE", "30.88"],
    ]
    sheet = Sheet(560, 360)
    for y, (item, amount) in zip(range(70, 360, 36), rows, strict=False):
        sheet.write(20, y, item, 26).write(540, y, amount, 26, right=True)
    xs, ys = numpy.meshgrid(numpy.arange(560, dtype="f"), numpy.arange(360, dtype="f"))
    bent = ys + 26 * (xs / 560 - 0.5) * numpy.cos((ys - 60) / 35)
    curled = cv2.remap(numpy.asarray(sheet.image), xs, bent, cv2.INTER_LINEAR, borderValue=(255,) * 3)
    extraction = extract(file("a.png", saved(Image.fromarray(curled), format="PNG")))
    assert tables(extraction) == [rows]
    assert any("is not flat" in warning for warning in extraction.warnings)


def test_columns_are_read_one_after_the_other():
    left = [
        "The supplier delivers, and",
        "the buyer then pays. Risk",
        "passes on delivery, while",
        "title passes on payment.",
    ]
    right = [
        "Late payment, if any, bears",
        "interest by the day. Either",
        "party may end this, giving",
        "notice to the other one.",
    ]
    sheet = Sheet(700, 220)
    for index, (one, other) in enumerate(zip(left, right, strict=True)):
        sheet.write(20, 45 + 34 * index, one, 24).write(365, 62 + 34 * index, other, 24)
    assert extract(file("a.jpg", saved(sheet.image))).text.split() == " ".join(left + right).split()


def test_a_smudged_number_is_named_whole_and_a_blot_is_named_too():
    sheet = table()
    smudge = (520, 105, 560, 140)
    sheet.image.paste(sheet.image.crop(smudge).filter(ImageFilter.GaussianBlur(3.2)), smudge)
    sheet.draw.ellipse((495, 160, 585, 195), "black")
    extraction = extract(file("a.png", saved(sheet.image, format="PNG")))
    (rows,) = tables(extraction)
    (doubts,) = (
        warning for warning in extraction.warnings if warning.startswith("Doubtful numbers on page 1")
    )
    smudged = [cell for cell in rows[1][2:] if cell]
    assert smudged
    assert all(f'"{cell}" in "辦公椅 4 ' in doubts for cell in smudged)
    assert "15,500" not in doubts
    assert 'a blot near "20" on page 1' in extraction.warnings[-1]


def test_the_real_text_of_a_scan_is_kept_once_and_in_its_place():
    header = "03/15/2026 14:02 FAX +886 2 2345 6789 ACME TRADING CO P.001"
    page = Image.new("RGB", (760, 1075), "white")
    page.paste(table().image, (70, 200))
    extraction = extract(
        with_picture(pdf_text("Page 7", y=30) + pdf_text(header, y=815), page, (0, 0, 595, 842))
    )
    assert tables(extraction) == [ROWS]
    assert [block.text for block in extraction.blocks[1::2]] == [header, "Page 7"]


def test_a_table_pasted_as_a_picture_is_read_where_it_stands():
    path = with_picture(pdf_text(PROSE) + pdf_text("After it.", y=400), table().image, (72, 500, 260, 126))
    extraction = extract(path)
    _, before, found, after = extraction.blocks
    assert (before.text, found.rows, after.text) == (PROSE, ROWS, "After it.")
    assert extraction.warnings[0].startswith("Some text on page 1 was read from a picture by OCR")


def test_a_logo_and_a_photo_load_nothing_of_ocr_and_the_photo_is_named():
    photo = Image.fromarray(numpy.random.default_rng(0).integers(0, 255, (12, 16, 3), "u1")).resize(
        (400, 300)
    )
    logo = PDF_PICTURE.replace("595 0 0 842 0 0", "90 0 0 30 72 780")
    path = with_picture(f"{logo} {pdf_text(PROSE)}", photo, (72, 300, 400, 300))
    script = (
        "import sys, pathlib; from artifacts.documents.formats.reading import extract;"
        "print(extract(pathlib.Path(sys.argv[1]), office=None).warnings, {'numpy', 'cv2'} & set(sys.modules))"
    )
    said = subprocess.check_output([sys.executable, "-c", script, path], text=True)
    assert said == "['Not read: a picture on page 1.'] set()\n"


@pytest.mark.parametrize("how", ["outlines", "garbage"])
def test_words_that_are_only_drawn_are_read_as_they_look(how):
    path = pdf("text.pdf", pdf_text("Invoice total 1,250 euros"))
    with pikepdf.open(path) as document:
        page = document.pages[0]
        page.MediaBox = [50, 670, 250, 730]
        if how == "garbage":
            lost = b"1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfrange <21> <7e> <e021> endbfrange"
            page.Resources.Font.Helv.ToUnicode = document.make_stream(lost)
        else:
            ink = (
                numpy.asarray(Sheet(1600, 480).write(160, 260, "Invoice total 1,250 euros", 96).image)[..., 0]
                < 128
            )
            shapes = cv2.findContours(ink.astype("u1"), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
            paths = (
                " ".join(f"{x} {y} {'l' if n else 'm'}" for n, (x, y) in enumerate(one[:, 0]))
                for one in shapes
            )
            page.Contents = document.make_stream(
                f".125 0 0 -.125 50 730 cm {' h '.join(paths)} h f*".encode()
            )
        document.save("a.pdf")
    extraction = extract(Path("a.pdf"))
    assert (extraction.text, extraction.blocks[0].ocr) == ("Invoice total 1,250 euros", True)


def test_our_own_searchable_pdf_reads_as_the_bare_scan_does(succeeds):
    bare = file("a.pdf", saved(degraded(table(ruled=True).image), format="PDF"))
    succeeds("convert", bare, "--out", "b.pdf")
    assert succeeds("extract", "b.pdf") == succeeds("extract", bare)
    stored = extract(Path("b.pdf"), ocr=False)
    assert "12,800" in stored.text
    assert stored.blocks[0].ocr


@pytest.fixture(params=["PDF", "TIFF"])
def three_pages(request):
    pages = [line(f"Delivery note {number}00 for the buyer") for number in (1, 2, 3)]
    return file(f"a.{request.param.lower()}", saved(*pages, format=request.param))


def test_only_the_pages_that_are_shown_are_read(three_pages, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAGES", 2)
    told = []
    with progress.listening(told.append):
        first = extract(three_pages, max_chars=40)
    assert [(step.done, step.total) for step in told] == [(0, 3)]
    rest = extract(three_pages, start=first.next, pages="1-2")
    assert first.text + rest.text == "Delivery note 100 for the buyer\nDelivery note 200 for the buyer"
    assert "page 1, 2 was read from a picture by OCR" in rest.warnings[0]


def test_too_many_pages_are_refused_before_any_is_read(three_pages, monkeypatch, refused):
    monkeypatch.setattr(limits, "MAX_PAGES", 2)
    with pytest.raises(DocumentError, match=r"3 pages need OCR.* at most 2: ask for `pages` 1-2"):
        next(page_readings(io.BytesIO(three_pages.read_bytes()), FORMATS[three_pages.suffix[1:]]))
    assert "compare parts" in refused("compare", three_pages, pdf("b.pdf", pdf_text("Other")))


def test_without_ocr_the_scans_are_named(three_pages):
    extraction = extract(three_pages, ocr=False)
    assert extraction.text == ""
    assert extraction.warnings[0].startswith("Page 1, 2, 3 is a scan or a picture, and was not read")


def test_other_threads_may_use_pdfium_between_pages():
    path, counted = pdf("a.pdf", pdf_text("One")), []
    for _ in page_readings(io.BytesIO(path.read_bytes()), FORMATS["pdf"]):
        thread = threading.Thread(target=lambda: counted.append(page_count(path)))
        thread.start()
        thread.join(30)
        assert counted == [1]


def test_a_picture_with_no_text_says_so():
    extraction = extract(file("a.gif", saved(Image.linear_gradient("L"), format="GIF")))
    assert extraction.warnings[0].startswith("OCR found no text in the picture on page 1")


def test_a_changed_amount_is_found_between_scans_with_a_warning(succeeds):
    old, new = (file(f"{amount}.jpg", saved(line(f"The deposit is {amount} euros"))) for amount in (500, 800))
    said = succeeds("compare", old, new)
    assert "{--500--}{++800++}" in said
    assert "may be a mistake of OCR" in said


@pytest.mark.parametrize("command", ["extract", "render", "check"])
def test_a_damaged_picture_is_refused(command, refused):
    assert "damaged" in refused(command, file("a.jpg", saved(line("Total 5"))[:3000]))


@pytest.mark.parametrize("command", ["extract", "render"])
def test_a_huge_picture_in_a_pdf_is_refused(command, refused):
    with pikepdf.open(io.BytesIO(saved(line("Total 5"), format="PDF"))) as document:
        (image,) = document.pages[0].Resources.XObject.values()
        image.Width = image.Height = 30_000
        document.save("a.pdf")
    assert "900 megapixels" in refused(command, "a.pdf")


def test_a_picture_that_breaks_off_in_a_pdf_is_named():
    with pikepdf.open(io.BytesIO(saved(line("Total 5"), format="PDF"))) as document:
        (image,) = document.pages[0].Resources.XObject.values()
        image.write(image.read_raw_bytes()[:300], filter=pikepdf.Name.DCTDecode)
        document.save("a.pdf")
    assert any("page 1 is damaged" in warning for warning in extract(Path("a.pdf")).warnings)


def test_check_names_a_scan_and_passes_a_sound_picture(succeeds):
    assert "page 1: Any words in a scan" in succeeds(
        "check", file("a.pdf", saved(line("Total 5"), format="PDF"))
    )
    assert succeeds("check", file("a.jpg", saved(line("Total 5")))) == "No problems found.\n"
