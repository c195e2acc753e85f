import shutil
from pathlib import Path

import pytest

from artifacts.documents.commands.draft_faults import package_errors
from artifacts.documents.findings import Severity
from tests.specimens import patch, word


@pytest.mark.parametrize("number", [0, 1, 50, 98, 99])
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("<w:p/>", "<p> does not belong in <r>"),
        ("</w:r></w:p><w:r/><w:p><w:r>", "<r> does not belong in <body>"),
        ('<w:fldChar w:fldCharType="begin"/>', "A field has no end"),
    ],
)
def test_a_fault_is_found_wherever_an_edit_of_a_long_document_makes_it(number, fault, cause):
    source = Path(word("a.docx", *(f"Paragraph {each}." for each in range(100))))
    text = f"Paragraph {number}.</w:t>"
    patch(shutil.copy(source, "b.docx"), "word/document.xml", text, text + fault)
    (error,) = package_errors(Path("b.docx"), source, [source])
    assert cause in error.message
    assert error.severity is Severity.ERROR
