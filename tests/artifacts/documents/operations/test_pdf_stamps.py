"""Watermarks, seals, page numbers and turns land where they were asked for, and leave the rest as it reads."""

import json
import subprocess
from pathlib import Path

import pikepdf
import pypdfium2
import pytest
from PIL import Image, ImageChops, ImageDraw

from tests.pdf_specimens import one_page, text
from tests.reading import extract

EDIT = ("edit", "a.pdf", "--out", "out.pdf")
MM = 72 / 25.4
RED = (200, 0, 0)


def pages(*contents):
    with pikepdf.new() as whole:
        for number, content in enumerate(contents):
            whole.pages.extend(pikepdf.open(one_page(content, name=f"{number}.pdf")).pages)
        whole.save("a.pdf")


def seal(name="seal.png", paper=(0, 0, 0, 0)):
    """A ring of 200 pixels, with a margin."""
    image = Image.new("RGBA"[: len(paper)], (300, 300), paper)
    ImageDraw.Draw(image).ellipse((50, 50, 249, 249), outline=RED, width=30)
    image.save(name)
    return name


def shown(page=1, path="out.pdf"):
    with pypdfium2.PdfDocument(path) as document:
        document.init_forms()
        return document[page - 1].render().to_pil().convert("RGB")


def red(page=1):
    """The box around it, in millimetres from the top left."""
    reds, greens, _ = shown(page).split()
    box = ImageChops.subtract(reds, greens).point(lambda level: 255 * (level > 100)).getbbox()
    return box and pytest.approx([edge / MM for edge in box], abs=1)


def by_poppler():
    return subprocess.check_output(["pdftotext", "out.pdf", "-"], text=True).split("\f")[:-1]


@pytest.mark.parametrize("angle", [(), ("--stamp-angle", "0")])
def test_a_watermark_is_on_every_page_and_stays_out_of_the_table_under_it(angle, succeeds):
    cells = (
        text(f"{row}{column}0", 100 + 150 * column, 450 - 16 * row)
        for row in range(1, 5)
        for column in range(3)
    )
    pages(" ".join(cells), "")
    answer = succeeds(*EDIT, "--stamp", "機密 (Draft) です", *angle)
    assert 'Stamped "機密 (Draft) です" as a watermark on pages 1-2.' in answer
    assert ["機密 (Draft) です" in page for page in by_poppler()] == [True, True]
    table = extract(Path("a.pdf"), pages="1").markdown
    assert "| 200 | 210 | 220 |" in table
    assert extract(Path("out.pdf"), pages="1").markdown == f"{table}\n\n機密 (Draft) です"
    assert 190 < shown(2).convert("L").getextrema()[0] < 230
    assert Path("out.pdf").stat().st_size < 15_000


@pytest.mark.parametrize(
    ("content", "page"),
    [
        ("", "/Rotate 90"),
        ("", "/Rotate 180 /CropBox [100 200 500 700]"),
        ("", "/Rotate 270 /CropBox [100 200 500 700]"),
        ("0.5 0 0 0.5 0 0 cm q 0 0 9 9 re W n q BT", ""),
        ("Q Q 2 0 0 2 0 0 cm", ""),
    ],
)
def test_a_position_is_measured_on_the_page_as_it_is_shown(content, page, succeeds):
    one_page(content, page=page)
    succeeds(*EDIT, "--stamp", seal(), "--stamp-at", "50mm,3cm", "--stamp-size", "20mm")
    assert red() == [40, 20, 60, 40]


def test_a_page_with_a_larger_unit_gets_a_seal_of_the_true_size(succeeds):
    one_page(page="/UserUnit 2")
    succeeds(*EDIT, "--stamp", seal(), "--stamp-at", "100mm,100mm", "--stamp-size", "40mm")
    assert red() == [40, 40, 60, 60]


def test_a_seal_is_stored_once_as_an_artifact_on_the_chosen_pages(succeeds):
    pages("", "", "")
    assert "(30 × 30 mm) at bottom-right on pages 1, 3." in succeeds(
        *EDIT, "--stamp", seal(), "--stamp-pages", "1,last"
    )
    assert [red(1), red(2), red(3)] == [[168, 255, 198, 285], None, [168, 255, 198, 285]]
    with pikepdf.open("out.pdf") as pdf:
        assert sum(isinstance(one, pikepdf.Stream) and "/SMask" in one for one in pdf.objects) == 1
        assert b"/Artifact" in pdf.pages[0].Contents[-1].read_bytes()


@pytest.mark.parametrize(("name", "paper"), [("a.png", (0, 0, 0, 0)), ("a.jpg", (215, 210, 195))])
def test_neither_the_ink_nor_the_paper_of_a_seal_hides_what_is_under_it(name, paper, succeeds):
    one_page("0 418 595 6 re f")
    succeeds(*EDIT, "--stamp", seal(name, paper), "--stamp-at", "center")
    assert shown().convert("L").crop((0, 420, 595, 422)).getextrema()[1] < 40
    assert (shown().getpixel((297, 405)), red()) == ((255, 255, 255), [90, 133.5, 120, 163.5])


def test_a_seal_goes_beside_words_and_their_place_is_never_guessed(succeeds, refused):
    pages(text("甲方簽章：", y=400) + text("乙方簽章：", y=200), text("乙方簽章"))
    stamp = (*EDIT, "--stamp", seal(), "--stamp-at")
    assert "is on pages 1-2: choose the pages" in refused(*stamp, "text:乙方簽章")
    assert "on page 1 2 times" in refused(*stamp, "text:簽章", "--stamp-pages", "1")
    assert "is not on pages 1-2" in refused(*stamp, "text:丙方")
    succeeds(*stamp, "text:甲方簽章")
    assert [red(1), red(2)] == [[48.5, 139.5, 78.5, 169.5], None]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--stamp seal.png", "seal.png: There is no such file"),
        ("--stamp a\U0010fffd", "U+10FFFD"),
        ("--stamp سري", "Stamp a picture of it"),
        ("--stamp a --stamp-at 10,10", "with units"),
        ("--stamp a --stamp-at 30cm,1cm", "off the page"),
        ("--stamp a --stamp-size 300%", "give another size"),
        ("--stamp a --stamp-opacity 0", "such as 0.3"),
        ("--stamp a --stamp-pages 2", "no page 2"),
        ("--stamp-at top", "it goes with `stamp`"),
        ("--page-numbers {page}", "{n}"),
        ("--rotate 45", "90, 180 or 270"),
        ("--shrink small", "such as 5MB"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(options, cause, refused):
    one_page()
    assert cause in refused(*EDIT, *options.split())


def test_pages_are_numbered_and_turned_as_they_stand_after_merging_and_splitting(succeeds):
    pages(text("One"), text("Two"))
    Path("ops.json").write_text(json.dumps([{"op": "rotate", "degrees": -90, "pages": "last"}]))
    numbers = ("--page-numbers", "第{n}頁，共{total}頁", "--number-pages", "2-", "--number-first", "9")
    succeeds(*EDIT, *numbers, "--merge", "a.pdf", "--pages", "2-4", "--ops", "ops.json")
    assert [sorted(page.split()) for page in by_poppler()] == [
        ["Two"],
        ["One", "第9頁，共10頁"],
        ["Two", "第10頁，共10頁"],
    ]
    assert [shown(page).size for page in (2, 3)] == [(595, 842), (842, 595)]
    assert shown(3).convert("L").crop((380, 550, 460, 570)).getextrema()[0] < 100


def test_page_numbers_keep_clear_of_a_footer_or_say_that_they_cannot(succeeds):
    pages(text("Page 7 of the annex", 250, 30))
    answer = succeeds(*EDIT, "--page-numbers")
    assert ("at bottom-right" in answer, "[numbered_twice]" in answer, "[overlap]" in answer) == (
        True,
        True,
        False,
    )
    pages(text("x" * 80, 40, 30) + text("x" * 80, 40, 15))
    assert "[overlap]" in succeeds(*EDIT, "--page-numbers")


def test_a_document_that_is_edited_to_pdfs_takes_the_same_options(succeeds, refused):
    Path("a.md").write_text("Dear {{name}}")
    Path("rows.csv").write_text("name\nMei\nRen\n")
    succeeds("create", "a.md", "--out", "a.docx")
    succeeds("edit", "a.docx", "--out", "out.pdf", "--fill", "name=Mei", "--stamp", "COPY")
    assert sorted(by_poppler()[0].split()) == ["COPY", "Dear", "Mei"]
    merge = ("edit", "a.docx", "--each", "rows.csv", "--stamp", "For-{{name}}")
    succeeds(*merge, "--combine", "out.pdf")
    assert [sorted(page.split()) for page in by_poppler()] == [
        ["Dear", "For-Mei", "Mei"],
        ["Dear", "For-Ren", "Ren"],
    ]
    assert "must end in .pdf" in refused(*merge, "--combine", "out.docx")
    assert "second call" in refused(*merge, "--combine", "out.pdf", "--redact", "Mei")
    assert "Only a PDF" in refused("edit", "a.docx", "--out", "b.docx", "--page-numbers")
