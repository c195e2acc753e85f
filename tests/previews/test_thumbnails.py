import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject

from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.formats.pdf.pages import MAX_HEIGHT
from previews import thumbnails
from previews.page_drawing import Painter
from tests.documents import docx_bytes
from tests.previews import making
from tests.previews.looking import own_processes
from tests.waiting import until


def size_of(png):
    with Image.open(io.BytesIO(png), formats=["PNG"]) as image:
        return image.size


def slow_pdf():
    """One page that takes minutes to draw."""
    writer, out, content = PdfWriter(), io.BytesIO(), DecodedStreamObject()
    content.set_data(b"0 0 m 600 1 l 599 800 l 1 799 l B\n" * 400_000)
    writer.add_blank_page(600, 800).replace_contents(content.flate_encode())
    writer.write(out)
    return out.getvalue()


def test_any_page_comes_at_the_width_asked_for_with_the_page_count(keep, get):
    file = keep("a.pdf", making.blank_pdf((400, 800), (800, 400), (400, 400)))
    answers = [get(file, "thumbnail", page=page, width=200) for page in (1, 2, 3)]
    assert [size_of(answer.body) for answer in answers] == [(200, 400), (200, 100), (200, 200)]
    assert {(answer["Content-Type"], answer["X-Page-Count"]) for answer in answers} == {("image/png", "3")}
    beyond = get(file, "thumbnail", page=4)
    assert (beyond.status_code, beyond.json()["code"]) == (404, "no_such_page")


def test_an_office_file_is_converted_and_drawn_once(keep, get, monkeypatch):
    file = keep("a.docx", docx_bytes())
    first = get(file, "thumbnail")
    assert Image.open(io.BytesIO(first.body)).convert("L").getextrema()[0] < 100, "The page is blank."
    monkeypatch.setattr(thumbnails, "painter", None)
    assert get(file, "thumbnail").body == first.body
    unchanged = get(file, "thumbnail", headers={"If-None-Match": first["ETag"]})
    assert (unchanged.status_code, unchanged["X-Page-Count"]) == (304, "1")


def test_a_photo_is_upright_and_never_enlarged(keep, get):
    turned = Image.Exif()
    turned[0x0112] = 6
    file = keep("a.jpg", making.image_bytes(size=(400, 200), kind="JPEG", exif=turned))
    assert [size_of(get(file, "thumbnail", width=width).body) for width in (100, 900)] == [
        (100, 200),
        (200, 400),
    ]


def test_a_strip_of_a_page_is_drawn_narrower_rather_than_endless(keep, get):
    assert size_of(get(keep("a.pdf", making.blank_pdf((10, 14000))), "thumbnail").body)[1] == MAX_HEIGHT


@pytest.mark.parametrize(
    "query", [{"page": 0}, {"page": "x"}, {"page": 10**30}, {"width": 1}, {"width": 2401}]
)
def test_a_bad_page_or_width_is_named(keep, get, query):
    response = get(keep("a.pdf", making.blank_pdf((9, 9))), "thumbnail", **query)
    assert (response.status_code, response.json()["error"].split(":")[0]) == (400, *query)


@pytest.mark.parametrize(
    ("name", "data", "code"),
    [
        ("a.pdf", making.blank_pdf((9, 9), password="secret"), "password_protected"),
        ("a.pdf", b"%PDF-1.7\nnothing\n%%EOF", "unreadable"),
        ("a.png", making.image_bytes()[:80], "unreadable"),
    ],
    ids=["locked", "pdf", "png"],
)
def test_what_cannot_be_drawn_says_why(keep, get, name, data, code):
    response = get(keep(name, data), "thumbnail")
    assert (response.status_code, response.json()["code"]) == (422, code)


def test_a_page_that_never_ends_is_given_up_once_and_holds_up_no_other(keep, get, monkeypatch):
    slow, impatient = keep("slow.pdf", slow_pdf()), Painter(timeout=0.3)
    with monkeypatch.context() as patch:
        patch.setattr(thumbnails, "painter", impatient)
        assert get(slow, "thumbnail", width=2400).json()["code"] == "timeout"
        patch.setattr(thumbnails, "painter", None)
        assert get(slow, "thumbnail", width=2399).status_code == 504
    assert get(keep("a.pdf", making.blank_pdf((9, 9))), "thumbnail").status_code == 200


def test_threads_share_one_painter_which_is_replaced_when_it_dies(tmp_path):
    painter, before = Painter(timeout=300), own_processes()

    def height_of(height):
        (tmp_path / str(height)).write_bytes(making.blank_pdf((100, height)))
        with (tmp_path / str(height)).open("rb") as source:
            return size_of(painter.paint(source, 1, 100, is_pdf=True).png)[1]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(height_of, range(50, 90))) == list(range(50, 90))
    # The tether and bubblewrap have its name in their command lines too.
    started = [child for child in own_processes() - before if "previews.page_drawing" in child.cmdline()]
    (process,) = [child for child in started if not child.children()]
    process.kill()
    until(lambda: not any(each.is_running() and each.status() != "zombie" for each in started))
    assert height_of(70) == 70
    painter.close()


def test_an_image_of_too_many_pixels_is_refused(tmp_path):
    Image.new("1", (9000, 9000)).save(tmp_path / "a.png")
    with (tmp_path / "a.png").open("rb") as source, pytest.raises(DocumentError) as raised:
        thumbnails.painter.paint(source, 1, 100, is_pdf=False)
    assert raised.value.problem is Problem.TOO_COMPLEX
