"""Whatever is asked of a deck, it is refused in words or leaves a sound file. DECK_SEEDS asks for more tries."""

import os
import random
import re
from pathlib import Path

import pptx
import pytest

from artifacts.documents.commands.draft_faults import package_errors
from artifacts.documents.content.addresses import lineage
from artifacts.documents.content.blocks import Table
from artifacts.documents.errors import InputError
from artifacts.documents.formats.slides.layouts import slide_parts
from artifacts.documents.package.parts import Package
from artifacts.system.file_types import format_of
from tests.deck_specimens import drawn_by_hand, full, picture
from tests.documents import SHARED
from tests.editing import edit
from tests.reading import extract
from tests.specimens import changed_parts, parts
from tests.validity import schema_errors

SEEDS = range(*map(int, os.environ.get("DECK_SEEDS", "2").split("-")))
REAL = sorted([*SHARED.glob("corpus/*.pptx"), *SHARED.glob("cases/*/*.pptx")])
CHART = '```chart\n{"type": "pie", "categories": ["a", "b"], "series": {"Share": [1, 2]}}\n```'
TEXTS = [
    "Plain words",
    "**Bold** and [linked](https://example.com/a) 繁體中文",
    "- one\n  - two\n- three",
    "3. three\n4. four",
    "First\n\nSecond\nand its next line",
    "A long sentence that goes on and on. " * 12,
    "",
]
BLOCKS = [
    "## Title\n\n- a\n- b\n\nNotes: spoken",
    "# Part",
    "## 表\n\n| a | b |\n|---|---|\n| 1 | 2 |",
    "| a | b |\n|---|---|\n| 1 | 2 |",
    "![Seal](new.png)",
    CHART,
]
LOOKS = {
    "bold": True,
    "italic": False,
    "color": "red",
    "fill": "none",
    "size": 14,
    "font": "Arial",
    "align": "right",
}


def addresses(path):
    """Each with the number of cells that a line beside it needs."""
    found = {}
    for block in extract(path).blocks:
        found |= dict.fromkeys(lineage(block.at), 0) | found
        if isinstance(block, Table):
            width = len(block.rows[0])
            found |= {f"{block.at}.r{row}": width for row in block.row_numbers}
            found |= {f"{block.at}.c{column + 1}": len(block.rows) for column in range(width)}
            found |= {f"{block.at}.r{row}.c{width}": 0 for row in block.row_numbers[:3]}
    slides = [at for at in found if "." not in at and at.startswith("slide")]
    return found | {f"{at}.{name}": 0 for at in slides for name in ("title", "notes")}


def kind(at):
    return re.sub(r"\d+|^slide\d+\.", "", at)


def operation(chance, own, other):
    def any_of(places, like=None):
        wanted = like or chance.choice(sorted({kind(at) for at in places}))
        return chance.choice([at for at in places if kind(at) == wanted] or list(places))

    at, side = any_of(own), chance.choice(["before", "after"])
    line = "|" + "".join(f" {chance.choice(['x', '', '**7**'])} |" for _ in range(own[at]))
    markdown = line if own[at] else chance.choice(TEXTS + BLOCKS)
    foreign = any_of(other, chance.choice([kind(at), "slide"]))
    return chance.choice(
        [
            {"op": "set", "at": at, "markdown": markdown},
            {"op": "set", "at": at, "markdown": markdown},
            {"op": "insert", side: at, "markdown": markdown},
            {"op": "insert", side: chance.choice(["start", "end", at]), "markdown": chance.choice(BLOCKS)},
            {"op": "delete", "at": at},
            {"op": chance.choice(["move", "copy"]), "at": at, side: any_of(own, kind(at))},
            {"op": chance.choice(["move", "copy"]), "at": at, side: any_of(own)},
            {"op": "copy", "at": foreign, "from": "other.pptx", side: any_of(own, kind(foreign))},
            {"op": "replace", "old": chance.choice("aeo"), "new": "ü"} | chance.choice([{}, {"at": at}]),
            {"op": "format", "at": at, **dict(chance.sample(sorted(LOOKS.items()), 2))},
            {"op": "format", "at": at, "text": chance.choice("aet"), "fill": "yellow"},
            {
                "op": "format",
                "at": any_of(own, "slide"),
                "style": chance.choice(["Title Only", "Two Content"]),
            },
            {"op": "picture", "at": any_of(own, "picture"), "file": "new.png"},
            {"op": "chart", "at": any_of(own, "chart"), "categories": ["x"], "series": {"New": [1]}},
            {"op": "comment", "at": at, "comment": "Why?", "resolve": chance.random() < 0.2},
            {"op": "comment", "reply_to": any_of(own, "comment"), "comment": "Because"},
        ]
    )


def revised(source, target, chance):
    """Returns the operations that were left when those that were refused had been taken out."""
    own, other = addresses(source) or {"slide1": 0}, addresses(Path("other.pptx"))
    operations = [operation(chance, own, other) for _ in range(chance.choice([3, 10]))]
    while operations:
        try:
            edit(source, target, *operations)
        except InputError as error:
            del operations[int(re.match(r"Operation (\d+)", str(error))[1]) - 1]
        else:
            break
    return operations


def unreached(path):
    with open(path, "rb") as stream:
        package = Package(stream, editable=True)
        package.prune()
        return parts(path).keys() - set(package)


def untouched(path, operations):
    """The designs, and the slides that no operation names or leaves with a dead link, with their notes and charts."""
    if any(each.get("resolve") or (each["op"] == "replace" and "at" not in each) for each in operations):
        return set()
    named = set(map(int, re.findall(r"slide(\d+)", str(operations))))
    with open(path, "rb") as stream:
        package = Package(stream)
        slides = [part for number, part in enumerate(slide_parts(package), 1) if number not in named]
        slides = [part for part in slides if not package.related(part, "slide")]
        own = [
            each for part in slides for each in (part, *package.related(part, "notesSlide", "chart", "image"))
        ]
        designs = [part for _, part in package.parts("slideLayout", "slideMaster", "theme")]
        return {*own, *(designs if not re.search("layout|master", str(operations)) else ())}


@pytest.mark.parametrize("source", [full, drawn_by_hand, *REAL], ids=lambda one: getattr(one, "stem", None))
def test_random_operations_leave_a_sound_deck(source, office):
    source = source if isinstance(source, Path) else source(Path("source.pptx"))
    Path("new.png").write_bytes(picture(30, 90).getvalue())
    for seed in SEEDS:
        chance, before = random.Random(f"{source.stem} {seed}"), source
        others = [full(Path("other.pptx")), *REAL]
        Path("other.pptx").write_bytes(chance.choice(others).read_bytes())
        for after in (Path("once.pptx"), Path("twice.pptx")):
            if not (operations := revised(before, after, chance)):
                continue
            told = f"seed {seed}: {operations}"
            had = schema_errors(before) | schema_errors("other.pptx")
            assert {_gist(each) for each in schema_errors(after)} <= set(map(_gist, had)), told
            assert [
                each for each in package_errors(after, None, [before]) if each.severity == "error"
            ] == [], told
            assert unreached(after) <= unreached(before), told
            assert len(pptx.Presentation(after).slides) == extract(after).markdown.count("## Slide "), told
            assert changed_parts(before, after) & untouched(before, operations) == set(), told
            before = after
        if seed % 10 == 0 and len(pptx.Presentation(before).slides):
            assert office.converted(before.read_bytes(), format_of(before), "pdf").startswith(b"%PDF")


def _gist(error):
    """A copy of a part has the faults of the original, under another name."""
    return re.sub(r"\d+", "", error)
