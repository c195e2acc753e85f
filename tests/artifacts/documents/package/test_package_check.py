import io

import pytest

from artifacts.documents.errors import DocumentError
from artifacts.documents.package.check import faults, is_listed_as, open_as
from artifacts.system.file_types import FORMATS
from tests.documents import docx_bytes, xlsx_bytes
from tests.previews import making
from tests.specimens import parts

DOCX = docx_bytes()


def altered(part, old, new):
    content = parts(io.BytesIO(DOCX))[part]
    assert old in content
    return making.repacked(DOCX, **{part: content.replace(old, new)})


def verdicts(data):
    """What each depth says of the bytes under the name of a docx."""
    format = FORMATS["docx"]
    try:
        opens = open_as(io.BytesIO(data), format).main == "word/document.xml"
    except DocumentError:
        opens = False
    return is_listed_as(io.BytesIO(data), format), opens, not list(faults(io.BytesIO(data), format))


@pytest.mark.parametrize(
    ("data", "passed"),
    [
        (DOCX, (True, True, True)),
        (altered("word/_rels/document.xml.rels", b"styles.xml", b"lost.xml"), (True, True, False)),
        (altered("[Content_Types].xml", b'Extension="jpeg"', b'Extension="gif"'), (True, True, False)),
        (altered("word/document.xml", b"w:document", b"w:workbook"), (True, False, False)),
        (xlsx_bytes(), (False, False, False)),
        (making.odf_bytes("text", "<text:p>Letter</text:p>"), (False, False, False)),
    ],
    ids=["sound", "lost part", "untyped part", "other main part", "workbook", "OpenDocument"],
)
def test_each_depth_sees_more(data, passed):
    assert verdicts(data) == passed


def test_a_misnamed_file_is_told_what_it_holds_in_the_same_words_at_both_depths():
    with pytest.raises(DocumentError, match=r"not the \.docx file .* holds a sheet file") as raised:
        open_as(io.BytesIO(xlsx_bytes()), FORMATS["docx"])
    (finding,) = faults(io.BytesIO(xlsx_bytes()), FORMATS["docx"])
    assert finding.message.startswith(raised.value.message)
