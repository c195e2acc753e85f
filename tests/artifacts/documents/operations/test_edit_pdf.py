import io
from pathlib import Path

import pytest
from PIL import Image, ImageOps
from pypdf import PdfReader, PdfWriter

from artifacts.documents.formats.pdf.pages import page_png
from tests.reading import extract
from tests.specimens import pdf, pdf_text

pytestmark = pytest.mark.usefixtures("without_libreoffice")
EDIT = ("edit", "a.pdf", "--out", "out.pdf")
WIDGETS = [
    "/FT /Tx /T (name)",
    "/FT /Btn /T (agree)",
    "/FT /Ch /T (size) /Ff 131072 /Opt [[(S) (Small)] [(L) (Large)]]",
    "/FT /Tx /T (zip) /MaxLen 3",
    "/FT /Tx /T (address) /Ff 4096 /Rect [100 300 300 400]",
]


@pytest.fixture
def form(cli):
    return pdf("a.pdf", "", widgets=WIDGETS)


def values():
    return {name: field["/V"] for name, field in PdfReader("out.pdf").get_fields().items() if "/V" in field}


def ink():
    """The width and height, in points, of all that is drawn on the first page."""
    page = Image.open(io.BytesIO(page_png(Path("out.pdf"), width=595))).convert("L")
    left, top, right, bottom = ImageOps.invert(page).point(lambda dark: dark > 96).getbbox()
    return right - left, bottom - top


def test_files_are_merged_with_their_bookmarks_and_pages_are_kept_in_the_order_given(succeeds):
    pdf("a.pdf", pdf_text("One"), pdf_text("Two"))
    writer = PdfWriter(clone_from=pdf("b.pdf", pdf_text("Three")))
    writer.add_outline_item(title="Appendix", page_number=0)
    writer.write("b.pdf")

    succeeds(*EDIT, "--merge", "b.pdf")
    assert extract(Path("out.pdf")).text == "One\nTwo\nThree"
    succeeds(*EDIT, "--merge", "b.pdf", "--pages", "3,1")
    assert extract(Path("out.pdf")).text == "Three\nOne"
    assert [entry.title for entry in PdfReader("out.pdf").outline] == ["Appendix"]
    assert b"Two" not in Path("out.pdf").read_bytes()


def test_what_a_split_loses_is_said(succeeds):
    writer = PdfWriter(clone_from=pdf("a.pdf", pdf_text("One"), pdf_text("Two")))
    writer.add_attachment("prices.csv", b"1")
    writer.encrypt("", "owner", algorithm="AES-128")
    writer.write("a.pdf")
    out = succeeds(*EDIT, "--pages", "1")
    assert '"prices.csv"' in out
    assert "restrictions" in out


def test_a_form_takes_texts_ticks_and_choices(form, succeeds):
    succeeds(*EDIT, "--fill", "name=Mei (Lin)", "--fill", "agree=yes", "--fill", "size=Large", "--pages", "1")
    assert values() == {"name": "Mei (Lin)", "agree": "/Yes", "size": "L"}


def test_east_asian_text_is_drawn_at_its_full_width_not_as_question_marks(succeeds):
    pdf("a.pdf", "", widgets=WIDGETS[:1])
    succeeds(*EDIT, "--fill", "name=臺灣とカタカナ株式會社")
    assert values() == {"name": "臺灣とカタカナ株式會社"}
    assert ink()[0] == pytest.approx(11 * 12, abs=4)


def test_a_long_value_is_shrunk_or_wrapped_and_never_clipped(succeeds):
    pdf("a.pdf", "", widgets=[WIDGETS[0], WIDGETS[-1]])
    succeeds(*EDIT, "--fill", "name=" + "國" * 24)
    assert ink() == (pytest.approx(24 * 8, abs=3), pytest.approx(8, abs=2))
    succeeds(*EDIT, "--fill", "address=" + "國" * 40)
    assert ink() == (pytest.approx(16 * 12, abs=3), pytest.approx(39, abs=3))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--fill", "nmae=Mei"], 'the PDF has "name", "agree"'),
        (["--fill", "size=Medium"], '"Small"'),
        (["--fill", "zip=10491"], "at most 3 characters"),
        (["--fill", "name=" + "long " * 60], "does not fit"),
        (["--fill", "name=\U0010fffd"], "U+10FFFD"),
        (["--replace", "a", "b"], "cannot be replaced"),
        (["--pages", "2"], "no page 2"),
        (["--merge", "gone.pdf"], "gone.pdf: There is no such file"),
        (["--merge", "notes.pdf"], "notes.pdf: The PDF is damaged"),
    ],
)
def test_an_edit_that_cannot_be_made_writes_nothing(form, arguments, cause, refused):
    Path("notes.pdf").write_text("# Notes")
    assert cause in refused(*EDIT, *arguments)
