"""Seeded random operations on real documents. The schemas are held against all that is written, as in every test."""

import re
from pathlib import Path

import pytest

from tests.documents import SHARED
from tests.libreoffice_review import ACCEPT, REJECT, reviewed
from tests.specimens import changed_parts
from tests.word_operations import edited_at_random, settled_text

FILES = sorted([*SHARED.glob("corpus/*.docx"), *SHARED.glob("cases/office/contract*.docx")])
# No operation has any business with these.
UNTOUCHED = ("theme", "fontTable", "webSettings", "customXml", "docProps", "glossary")


@pytest.mark.usefixtures("without_libreoffice")
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_rejecting_all_gives_the_old_text_and_accepting_all_the_new(path, seed):
    assert edited_at_random(path, seed, count=12)
    assert settled_text("tracked.docx", accept=False) == settled_text(path, accept=False)
    assert settled_text("tracked.docx", accept=True) == settled_text("plain.docx", accept=True)
    for edited in ("tracked.docx", "plain.docx"):
        assert not [part for part in changed_parts(path, edited) if any(name in part for name in UNTOUCHED)]


@pytest.mark.slow
def test_libreoffice_opens_them_all_and_comes_to_the_same_texts():
    jobs = []
    for number, path in enumerate(FILES):
        edited_at_random(path, "LibreOffice")
        tracked, plain = (
            Path(f"{name}.docx").rename(f"{name}{number}.docx") for name in ("tracked", "plain")
        )
        jobs += [(tracked, REJECT), (path, REJECT), (tracked, ACCEPT), (plain, ACCEPT)]
    texts = [words(text) for text in reviewed(*jobs)]
    assert texts[::2] == texts[1::2]


def words(text):
    """Line by line, without the empty cells and unseen blanks that LibreOffice leaves."""
    lines = (
        [word for word in line.split() if word not in "|/"]
        for line in re.sub("[\u200b\u200d]", "", text).splitlines()
    )
    return list(filter(None, lines))
