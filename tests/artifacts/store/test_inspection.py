import io
import zipfile

import pillow_heif
import pytest
from PIL import Image

from artifacts.store.inspection import inspect
from artifacts.system.file_types import FORMATS
from artifacts.system.refusal import Cause, Refusal
from tests.documents import SHARED, docx_bytes, pdf_bytes, xlsx_bytes


def verdict(name, content):
    try:
        inspect(io.BytesIO(content), name)
    except Refusal as refusal:
        return refusal.cause
    return None


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("notes.docx", b"# Notes\n\nOnly Markdown."),
        ("notes.DOCX", b"# Notes"),
        ("cut.xlsx", xlsx_bytes()[:-200]),
        ("cut.pdf", pdf_bytes()[:-40]),
        ("sheet.docx", xlsx_bytes()),
        ("sheet.csv", xlsx_bytes()),
        ("letter.odt", docx_bytes()),
        ("film.heic", b"\0\0\0\x14ftypqt  \0\0\0\0qt  " + bytes(64)),
        ("page.pdf", b"<html>Sign in</html>"),
        ("drawing.png", b'<svg xmlns="http://www.w3.org/2000/svg"/>'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_not_what_it_claims_is_refused(name, content):
    assert verdict(name, content) == Cause.WRONG_CONTENT


@pytest.mark.parametrize("name", ["a.docx", "a.csv", "a.txt", "a"])
def test_an_empty_file_is_refused(name):
    assert verdict(name, b"") == Cause.EMPTY


@pytest.mark.parametrize("format", ["TIFF", "HEIF"])
@pytest.mark.parametrize("mode", ["RGB", "I;16"])
def test_a_scanners_or_a_phones_picture_passes_under_any_pictures_name(format, mode):
    pillow_heif.register_heif_opener()
    Image.new(mode, (64, 64)).save(saved := io.BytesIO(), format)
    assert {verdict(name, saved.getvalue()) for name in ("a.tif", "a.HEIC", "a.heif", "a.jpg")} == {None}


def test_a_package_zipped_in_another_order_passes():
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(docx_bytes())) as source, zipfile.ZipFile(out, "w") as target:
        target.writestr("padding.bin", bytes(10_000))
        for part in reversed(source.namelist()):
            target.writestr(part, source.read(part))
    assert verdict("a.docx", out.getvalue()) is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp950", "cp932"])
def test_csv_passes_in_any_encoding(encoding):
    assert verdict("a.CSV", "BM,品名;金額\r\n00123,茶,980\r\n".encode(encoding)) is None


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs the corpus")
def test_every_real_document_passes_the_encrypted_ones_too():
    documents = [path for path in (SHARED / "corpus").rglob("*") if path.suffix[1:].lower() in FORMATS]
    assert len(documents) > 30
    assert [path.name for path in documents if verdict(path.name, path.read_bytes())] == []
