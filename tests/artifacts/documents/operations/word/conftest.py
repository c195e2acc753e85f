from pathlib import Path

import pytest

from artifacts.documents.errors import InputError
from tests.editing import edit
from tests.reading import extract
from tests.word_operations import settled_text


@pytest.fixture
def revised(without_libreoffice):
    """Writes b.docx and returns its lines. Tracked, the edit must come to the same, and be undone by rejecting it."""

    def run(source, *operations):
        edit(source, "tracked.docx", *operations, track=True)
        run.report = edit(source, "b.docx", *operations, track=False)
        assert settled_text("tracked.docx", accept=False) == settled_text(source, accept=False)
        assert settled_text("tracked.docx", accept=True) == settled_text("b.docx", accept=True)
        return list(filter(None, extract(Path("b.docx")).markdown.split("\n")))

    return run


@pytest.fixture
def refusal(without_libreoffice):
    def run(source, *operations, **review):
        with pytest.raises(InputError) as raised:
            edit(source, "refused.docx", *operations, **review)
        assert not Path("refused.docx").exists()
        return str(raised.value)

    return run
