"""On every real docx, pptx and xlsx: whatever `extract` shows, `edit` can address."""

import random
import re
from pathlib import Path

import openpyxl
import pytest

from artifacts.documents.content.addresses import cells_of, lineage
from artifacts.documents.content.blocks import Aside, Note, Section, Table
from artifacts.documents.content.match_edges import Edges
from artifacts.documents.errors import DocumentError, InputError
from tests.documents import SHARED
from tests.editing import edit
from tests.reading import extract

FILES = [
    path
    for folder in ("corpus", "samples")
    for path in sorted(SHARED.glob(f"{folder}/*"))
    if path.suffix in (".docx", ".pptx", ".xlsx")
]
PLACES = 60
# What a view prints among the words, and which is no text of the document.
_MARKS = re.compile(r"\[\^e?\d+\]|\[(?:page|pages|date|time|file|folder|picture)\]|; |^untitled$")


def blocks_of(path, **options):
    try:
        return extract(path, hidden_sheets=True, **options).blocks
    except DocumentError as error:
        pytest.skip(str(error))


def texts_of(blocks):
    """Each text that is shown, by its address."""
    texts = {}
    for block in blocks:
        if isinstance(block, Table):
            texts.update(cells_of(block))
        elif not isinstance(block, Section):
            texts[block.at] = block.text
    return texts


def is_worked_out(at, blocks):
    """Whether it is no typed text, but the result of a formula, the data of a chart, or a remark of ours."""
    return any(
        (isinstance(block, Table) and at.rpartition("!")[2] in block.formulas)
        or (isinstance(block, Table) and block.at.endswith(".data") and block.at in lineage(at))
        or (isinstance(block, Note) and block.at == at and block.kind in (Aside.LINK, Aside.STRUCK_OUT))
        for block in blocks
    )


def numbers_of(path):
    """A workbook's numbers and dates are set, not replaced."""
    book = openpyxl.load_workbook(path, read_only=True) if path.suffix == ".xlsx" else ()
    cells = ((sheet, cell) for sheet in book for row in sheet.iter_rows() for cell in row)
    return {
        f"{sheet.title}!{cell.coordinate}" for sheet, cell in cells if not isinstance(cell.value, str | None)
    }


def refusal(path, out, operations):
    try:
        edit(path, out, *operations)
    except InputError as error:
        return str(error)
    return ""


def phrase_of(text, chance):
    lines = [line for line in _MARKS.sub("\n", text).splitlines() if line.strip()]
    line = chance.choice(lines or [""])
    start = chance.randrange(len(line) or 1)
    start, end = Edges(line).widened(start, min(start + chance.randint(1, 40), len(line)))
    return line[start:end].strip() or line.strip()


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_every_block_has_an_address_of_its_own_at_which_it_is_read(path):
    blocks = blocks_of(path)
    assert len({block.at for block in blocks} - {""}) == len(blocks)
    for block in random.Random(path.name).sample(blocks, min(len(blocks), 6)):
        assert block in blocks_of(path, at=block.at)


@pytest.mark.filterwarnings("ignore:Cannot parse header")
@pytest.mark.usefixtures("without_libreoffice")
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_any_phrase_that_is_shown_can_be_changed_at_its_address(path):
    chance = random.Random(path.name)
    blocks, out = blocks_of(path), f"out{path.suffix}"
    shown = texts_of(blocks)
    typed = [at for at in shown if not is_worked_out(at, blocks)]
    numbers, operations = numbers_of(path), []
    for at in chance.sample(typed, min(len(typed), PLACES)):
        if at in numbers:
            operations.append({"op": "set", "at": at, "value": f"«{len(operations)}»{shown[at]}"})
        elif old := phrase_of(shown[at], chance):
            operations.append({"op": "replace", "at": at, "old": old, "new": f"«{len(operations)}»{old}"})
    while operations and (cause := refusal(path, out, operations)):
        failed = operations.pop(int(re.match(r"Operation (\d+)", cause)[1]) - 1)
        assert re.search(
            "automatic numbering|a field that|a page number|a chart's data|can be tracked", cause
        ), failed
    if not operations:
        return
    now = texts_of(blocks_of(Path(out)))
    changed = {operation["at"]: operation for operation in operations}
    for at, operation in changed.items():
        # An entry of the contents follows its heading, if that was changed too.
        assert operation.get("new", operation.get("value")) in now[at] or re.search(r"«.*\t\d+$", now[at])
    for at in typed:
        assert re.sub(r"«\d+»", "", now[at]) == shown[at]
