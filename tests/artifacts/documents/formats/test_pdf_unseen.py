"""Text in a PDF that no viewer shows is left out, and a warning says so."""

import pytest

from tests.pdf_specimens import FIRST, form_object, one_page, text
from tests.reading import extract
from tests.specimens import PDF_PICTURE, shared

SEEN = text("Total 80.00", y=760)
SECRET = text("Margin 35")
BOX = "70 695 100 18 re"
LAYERS = f"/OCProperties << /OCGs [{FIRST} 0 R {FIRST + 1} 0 R] /D << /OFF [{FIRST} 0 R] >> >>"


def read(content, form="/BBox [0 0 595 842]", inside=SECRET, **options):
    resources = (
        f"/Properties << /Off {FIRST} 0 R /On {FIRST + 1} 0 R >> /XObject << /X {FIRST + 2} 0 R >> "
        "/ExtGState << /Clear << /ca 0 >> /Half << /ca 0.5 >> /Marker << /BM /Multiply >> >>"
    )
    layers = ["<< /Type /OCG /Name (Office) >>", "<< /Type /OCG /Name (Customer) >>"]
    return extract(
        one_page(content, *layers, form_object(inside, form), root=LAYERS, resources=resources, **options)
    )


def is_warned(extraction):
    return [
        warning.startswith("Text that cannot be seen was left out of page 1")
        for warning in extraction.warnings
    ] == [True]


def test_the_given_cropped_copy_is_left_out():
    extraction = extract(shared("cases/reading/cropped-a.pdf"))
    assert extraction.text == "Customer copy: total 80.00"
    assert is_warned(extraction)


@pytest.mark.parametrize("rotation", [0, 90])
@pytest.mark.parametrize(
    ("content", "options"),
    [
        pytest.param(SECRET, {"page": "/CropBox [20 730 595 842]"}, id="cropped"),
        pytest.param(text("Margin 35", x=700), {}, id="off the page"),
        pytest.param(f"q 0 0 50 50 re W n {SECRET} Q", {}, id="clipped"),
        pytest.param(f"q 0 0 m 595 0 l 595 842 l h W n {SECRET} Q", {}, id="clipped by a triangle"),
        pytest.param("/X Do", {"form": "/BBox [0 0 50 50]"}, id="outside its form's box"),
        pytest.param("q 0 0 50 50 re W n /X Do Q", {}, id="in a clipped form"),
        pytest.param("q 1 0 0 1 0 300 cm /X Do Q", {}, id="in a form off the page"),
        pytest.param(f"/OC /Off BDC {SECRET} EMC", {}, id="layer"),
        pytest.param("/X Do", {"form": f"/BBox [0 0 595 842] /OC {FIRST} 0 R"}, id="form in a layer"),
        pytest.param(f"q 1 g {SECRET} Q", {}, id="white"),
        pytest.param(f"{BOX} f {SECRET}", {}, id="black on black"),
        pytest.param(f"{SECRET} {BOX} f", {}, id="blacked out"),
        pytest.param(f"{SECRET} q 1 g {BOX} f Q", {"page": "/CropBox [20 300 500 800]"}, id="whited out"),
        pytest.param(
            SECRET + PDF_PICTURE.replace("595 0 0 842 0 0", "100 0 0 20 70 695"), {}, id="under a picture"
        ),
        pytest.param(f"q /Clear gs {SECRET} Q", {}, id="transparent"),
        pytest.param(text("Margin 35", state="3 Tr"), {}, id="invisible"),
        pytest.param(text("Margin 35 percent", size=0.2), {}, id="tiny"),
    ],
)
def test_unseen_text_is_left_out_with_a_warning(content, options, rotation):
    options = options | {"page": f"{options.get('page', '')} /Rotate {rotation}"}
    extraction = read(f"{SEEN} {content}", **options)
    assert extraction.text == "Total 80.00"
    assert is_warned(extraction)


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(f"q {BOX} W n {SECRET} Q", id="inside a clip"),
        pytest.param(f"q 0 0 m 0 842 l 595 842 l h W n {SECRET} Q", id="inside a triangle"),
        pytest.param("q .5 0 0 .5 100 0 cm /X Do Q", id="in a form"),
        pytest.param(f"/OC /On BDC {SECRET} EMC", id="layer"),
        pytest.param(f"{BOX} f q 1 g {SECRET} Q", id="white on black"),
        pytest.param(f"{SECRET} q /Half gs {BOX} f Q", id="under a veil"),
        pytest.param(f"{SECRET} q /Marker gs 1 1 0 rg {BOX} f Q", id="highlighted"),
        pytest.param(f"{SECRET} {BOX} 71 696 98 16 re f*", id="framed"),
        pytest.param(f"q 1 g {text(' ', y=600)} Q {SECRET}", id="beside a white blank"),
    ],
)
def test_text_that_shows_is_read_without_a_warning(content):
    extraction = read(content)
    assert (extraction.text, extraction.warnings) == ("Margin 35", [])


@pytest.mark.parametrize(
    "content", [PDF_PICTURE + "\n{invisible}", "{visible}" + PDF_PICTURE], ids=["over", "under"]
)
def test_the_recognised_words_of_a_scan_are_read_and_marked(content):
    words = "The recognised words of a scanned invoice over 1,200 euros"
    extraction = read(content.format(invisible=text(words, state="3 Tr"), visible=text(words)))
    assert (extraction.text, extraction.blocks[0].ocr) == (words, True)
    assert extraction.warnings == [
        "Text on page 1 is what some earlier OCR stored with a picture, and may hold mistakes."
    ]


def test_of_two_layers_in_one_place_only_the_one_that_is_on_is_read():
    assert (
        read(f"/OC /Off BDC {text('Price 100')} EMC /OC /On BDC {text('Price 180')} EMC").text == "Price 180"
    )


def test_a_correction_typed_over_a_white_box_takes_the_place_of_the_old_figure():
    content = text("Pay 1200 euros") + "q 1 g 95 696 29 15 re f Q " + text("1500", 96)
    assert read(content + SEEN).text == "Pay 1500 euros\nTotal 80.00"


def test_a_number_that_runs_over_an_edge_is_never_halved():
    extraction = read(f"q 0 0 125 842 re W n {text('Sum 1,234,567 before tax')} Q")
    assert extraction.text == "Sum 1,234,567"
    assert is_warned(extraction)
