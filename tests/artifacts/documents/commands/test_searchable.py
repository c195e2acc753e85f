"""`convert` of scans and photos to a PDF in which any viewer finds the words."""

import re
import subprocess
from pathlib import Path

import pikepdf
import pytest
from PIL import ExifTags, Image

from artifacts.documents.formats.pdf.pages import page_png, text_of
from artifacts.documents.formats.pdf.text_layer import Words, add_text_layer
from tests.documents import pdf_bytes
from tests.scans import Sheet, degraded, saved

CHINESE = "承租人應於每月五日前給付租金，不得拖延或拒絕"
ENGLISH = "The monthly rent is NT$28,500 and is paid by transfer"


def notice(**how):
    return degraded(Sheet(900, 260).write(50, 90, CHINESE, 32).write(50, 170, ENGLISH).image, **how)


def pdftotext(name, *options):
    return subprocess.check_output(["pdftotext", *options, name, "-"], text=True)


def pictures(name):
    with pikepdf.open(name) as pdf:
        return [image.read_raw_bytes() for page in pdf.pages for image in page.Resources.XObject.values()]


def test_a_tilted_scan_looks_the_same_and_its_lines_are_found_whole(succeeds):
    Path("scan.pdf").write_bytes(saved(notice(tilt=3), format="PDF"))
    assert "[ocr]" in succeeds("convert", "scan.pdf", "--out", "a.pdf")
    for text in (pdftotext("a.pdf"), text_of(Path("a.pdf").read_bytes())):
        assert CHINESE in text
        assert ENGLISH in text
    assert pictures("a.pdf") == pictures("scan.pdf")
    assert page_png(Path("a.pdf")) == page_png(Path("scan.pdf"))
    assert "[no_ocr_needed]" in succeeds("convert", "a.pdf", "--out", "b.pdf")
    assert pdftotext("b.pdf").count("28,500") == 1


def test_a_sideways_page_is_set_upright_and_a_word_lies_on_its_ink(succeeds):
    sheet = Sheet(900, 260).write(50, 90, CHINESE, 32).write(50, 170, ENGLISH)
    Path("scan.pdf").write_bytes(saved(degraded(sheet.image, tilt=0, turns=1), format="PDF"))
    assert "[turned]" in succeeds("convert", "scan.pdf", "--out", "a.pdf")
    word = re.search(r"<word ([^>]*)>NT\$28,500<", pdftotext("a.pdf", "-bbox"))
    left, top, right, bottom = (float(one) * 200 / 72 for one in re.findall('"(.*?)"', word[1]))
    ink = next(box for letter, box in sheet.glyphs if letter == "$")
    assert left < ink[0] < ink[2] < right < left + 200
    assert top < (ink[1] + ink[3]) / 2 < bottom < top + 60


def test_photos_and_a_pdf_become_one_in_order_without_the_place_where_they_were_taken(succeeds):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.ImageDescription] = 6, "Taken at home"
    notice(turns=1).save("1.JPG", exif=exif)
    Path("2.pdf").write_bytes(pdf_bytes())
    Sheet(500, 160).write(40, 90, "領収書 お買い上げ").image.save("3.png")
    assert "turned" not in succeeds("convert", "1.JPG", "2.pdf", "3.png", "--out", "a.pdf")
    first, second, third, _ = pdftotext("a.pdf").split("\f")
    assert CHINESE in first
    assert second == pdftotext("2.pdf").strip("\f")
    assert "お買い上げ" in third
    assert b"Taken at home" not in Path("a.pdf").read_bytes()


def test_only_the_chosen_pages_are_kept_and_one_with_no_text_is_named(succeeds):
    blank = Image.new("RGB", (400, 300), "white")
    Path("fax.tif").write_bytes(saved(notice(), blank, notice(), format="TIFF"))
    assert "no text in the picture on page 1" in succeeds("convert", "fax.tif", "-o", "a.pdf", "--pages", "2")
    assert pdftotext("a.pdf") == "\f"


@pytest.mark.parametrize("name", ["long.tif", "long.pdf"])
def test_too_many_pages_are_refused_with_the_way_to_go_on(refused, name):
    page = Sheet(200, 100).write(10, 50, "頁").image.convert("L")
    Path(name).write_bytes(saved(*[page] * 101, format="PDF" if name.endswith("pdf") else "TIFF"))
    assert "edit --merge" in refused("convert", name, "--out", "a.pdf")
    assert not Path("a.pdf").exists()


def test_a_damaged_picture_among_several_is_named(refused):
    Path("1.jpg").write_bytes(whole := saved(notice()))
    Path("2.jpg").write_bytes(whole[: len(whole) // 2])
    assert "2.jpg: The image is damaged" in refused("convert", "1.jpg", "2.jpg", "--out", "a.pdf")


def test_one_page_of_a_tiff_becomes_a_picture_that_opens_anywhere(succeeds, refused):
    Path("a.tif").write_bytes(
        saved(*(Image.new("RGB", (40, 30), one) for one in ("red", "blue")), format="TIFF")
    )
    assert "choose it with `pages`" in refused("convert", "a.tif", "--out", "a.png")
    succeeds("convert", "a.tif", "--out", "a.png", "--pages", "2")
    assert Image.open("a.png").getcolors() == [(1200, (0, 0, 255))]


@pytest.mark.parametrize("lean", [0, 12])
def test_hidden_text_stays_text_whatever_its_characters(lean):
    text = "𠮷田) Tj (\\>>"
    with pikepdf.new() as pdf:
        corners = (50, 712), (250, 712 + lean), (250, 700 + lean), (50, 700)
        add_text_layer(pdf, pdf.add_blank_page(), [Words(text, corners)])
        pdf.save("a.pdf")
    assert pdftotext("a.pdf").split() == text.split()
