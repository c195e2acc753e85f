import io

import pillow_heif
import pytest
from PIL import Image

from artifacts.documents.formats.pdf.pages import open_pdf
from previews import text_pages
from previews.text_pages import text_docx
from tests.previews.looking import colours_of, pages_of, sizes_of, text_of
from tests.previews.making import image_bytes
from tests.reading import extract
from tests.scans import saved

pillow_heif.register_heif_opener()
RED = (255, 0, 0)


@pytest.fixture(autouse=True)
def _without_ocr(monkeypatch):
    monkeypatch.setattr("previews.indexing._text_of", lambda file: ("", None))


def is_red(colour):
    return max(abs(one - other) for one, other in zip(colour, RED, strict=True)) < 20


@pytest.mark.parametrize("name", ["a.heic", "a.jpg"])
def test_a_heic_is_never_shown_as_it_is_whatever_its_name(keep, get, name):
    file = keep(name, image_bytes(RED, size=(128, 64), kind="HEIF"))
    drawn = Image.open(io.BytesIO(get(file, "thumbnail", convert="false").body), formats=["PNG"])
    assert (drawn.size, is_red(drawn.getpixel((9, 9)))) == ((128, 64), True)
    preview = get(file)
    assert (preview["Content-Type"], len(sizes_of(preview.body))) == ("application/pdf", 1)
    assert preview["Content-Disposition"].startswith('inline; filename="a.pdf"')
    assert any(map(is_red, colours_of(preview.body)))
    assert get(file, "download")["Content-Disposition"].startswith("attachment")


def test_every_page_of_a_tiff_is_shown(keep, get):
    file = keep("a.tiff", saved(Image.new("1", (100, 200)), Image.new("CMYK", (200, 100)), format="TIFF"))
    second = get(file, "thumbnail", page=2)
    assert (second["X-Page-Count"], Image.open(io.BytesIO(second.body)).size) == ("2", (200, 100))
    assert get(file, "thumbnail", page=3).json()["code"] == "no_such_page"
    assert [width < height for width, height in sizes_of(get(file).body)] == [True, False]


def test_a_text_is_shown_as_typed_and_its_guessed_encoding_is_named(keep, get):
    words = "# 這是本季最新的報價與數量，請在月底以前回覆。\r\n<b>**1,200**</b>"
    assert pages_of(get(keep("a.txt", words.encode("cp950"))).body) == ["".join(words.split()) + "Big5"]


def test_markdown_is_laid_out_and_nothing_that_it_names_is_opened(keep, get, tmp_path):
    (tmp_path / "red.png").write_bytes(image_bytes(RED))
    source = f"""---
template: {tmp_path}/missing.docx
brand: {tmp_path}/missing.yaml
---
# Minutes

| Item | Sum |
|---|---|
| **Tea** | 980 |

![Local]({tmp_path}/red.png)

![Remote](https://example.invalid/a.png)
"""
    pdf = get(keep("a.md", source.encode())).body
    assert all(words in text_of(pdf) for words in ("Minutes", "ItemSumTea980", "Local", "Remote"))
    assert not any(map(is_red, colours_of(pdf)))


def test_markdown_that_the_builder_refuses_is_shown_as_text(keep, get):
    with open_pdf(get(keep("a.md", b"---\npaper: papyrus\n---\n# **Notes**")).body) as document:
        assert "# **Notes**" in document[0].get_textpage().get_text_range()


def test_binary_data_named_as_text_says_why(keep, get):
    assert get(keep("a.txt", image_bytes())).json()["code"] == "unreadable"


@pytest.mark.parametrize("as_markdown", [False, True])
def test_a_long_text_is_cut_between_lines_and_says_so(monkeypatch, as_markdown):
    monkeypatch.setattr(text_pages, "MAX_CHARACTERS", 14)
    made = text_docx(b"Sum 100\n\nSum 2000\n", "First {shown} of {total}.", as_markdown=as_markdown)
    shown = extract(io.BytesIO(made), "a.docx").text
    assert ("Sum 100" in shown, "Sum 2" in shown, "First 8 of 17." in shown) == (True, False, True)
