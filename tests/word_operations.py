"""Seeded random operations for any docx, and what the document says once its tracked changes are settled."""

import io
import random
import re
from pathlib import Path

from artifacts.documents.content.addresses import lineage
from artifacts.documents.content.blocks import Aside, Block
from artifacts.documents.content.printing import as_markdown
from artifacts.documents.content.selection import Selection
from artifacts.documents.content.text_map import Passage
from artifacts.documents.errors import InputError
from artifacts.documents.formats.registry import open_source
from artifacts.documents.formats.source import Source
from artifacts.documents.formats.word import view
from artifacts.documents.formats.word.accepting import accept_all, reject_all
from artifacts.documents.package.parts import Package
from artifacts.system.file_types import FORMATS, Family
from tests.editing import edit
from tests.specimens import png

_WORDS = [
    "alpha",
    "45 days",
    "雙方同意",
    "見積書",
    "**bold**",
    "*slanted*",
    "R&D <5%",
    "[a link](https://example.com/a)",
]
_BLOCKS = [
    "A new paragraph, with **bold** in it.",
    "## A new heading\n\nIts text.[^n]\n\n[^n]: A new note.",
    "- one\n- two\n  - nested",
    "1. first\n2. second",
    "| Item | Price |\n|---|--:|\n| Desk | 1,200 |\n| Total | 1,200 |",
    "![A picture](picture.png)",
    "> Quoted.\n\n第二段文字。",
    '```chart\n{"categories": ["a", "b"], "series": [{"name": "s", "values": [1, 2]}]}\n```',
]
_LOOKS = [
    {"bold": True},
    {"color": "red", "size": 14},
    {"align": "center"},
    {"fill": "yellow"},
    {"style": "Heading 2"},
]


class _Chooser:
    def __init__(self, path, seed):
        self.chance = random.Random(f"{Path(path).name} {seed}")
        with Path(path).open("rb") as stream:
            backend, source = open_source(stream, FORMATS["docx"], None, editable=True)
            items = list(backend.editor_class(source, None).view())
        self.texts = {each.at: each.map.text for each in items if isinstance(each, Passage) and each.at}
        self.addresses = list(dict.fromkeys(at for each in items for at in lineage(getattr(each, "at", ""))))
        self.sections = [f"section:{each.at}" for each in items if hasattr(each, "level")]

    def like(self, pattern):
        return self.chance.choice([at for at in self.addresses if re.fullmatch(pattern, at)] or ["p0"])

    def block(self):
        return self.chance.choice(
            [
                self.like(r"(.*\.)?[pt]\d+"),
                self.like(r"[pt]\d+"),
                *self.chance.choices(self.sections or ["p1"]),
            ]
        )

    def beside(self, at):
        return {self.chance.choice(["before", "after"]): at}

    def cells(self, row):
        cells = [at for at in self.addresses if re.fullmatch(rf"{row}\.c\d+", at)]
        return "| " + " | ".join(self.chance.choice(_WORDS) for _ in cells) + " |"

    def operation(self):
        chance, paragraph = self.chance, self.like(r"(.*\.)?p\d+")
        words = re.findall(r"[^\W\d_]+", self.texts.get(paragraph, "")) or ["none"]
        row, cell = self.like(r".*\.r\d+"), self.like(r".*\.c\d+")
        column, table = re.sub(r"\.r\d+(?=\.c\d+$)", "", cell), re.escape(row.rpartition(".")[0])
        other_column = re.sub(r"\d+$", "1", column)
        reworded = " ".join(each if chance.random() < 0.7 else chance.choice(_WORDS) for each in words)
        carry = chance.choice(["move", "copy"])
        return chance.choice(
            [
                {"op": "set", "at": paragraph, "markdown": reworded},
                {"op": "set", "at": chance.choice([self.block(), cell]), "markdown": chance.choice(_BLOCKS)},
                {"op": "set", "at": row, "markdown": self.cells(row)},
                {"op": "replace", "at": paragraph, "old": chance.choice(words), "new": "changed"},
                {"op": "insert", "markdown": chance.choice(_BLOCKS), **self.beside(self.block())},
                {
                    "op": "insert",
                    "markdown": chance.choice(_BLOCKS),
                    "after": chance.choice(["end", "start", cell]),
                },
                {"op": "insert", "markdown": self.cells(row), **self.beside(row)},
                {"op": "insert", "markdown": "| New |", **self.beside(column)},
                {"op": "delete", "at": self.block()},
                {"op": "delete", "at": chance.choice([row, column, cell, chance.choice(self.addresses)])},
                {"op": carry, "at": self.block(), **self.beside(self.block())},
                {"op": carry, "at": row, **self.beside(self.like(rf"{table}\.r\d+"))},
                {"op": carry, "at": column, **self.beside(other_column)},
                {"op": "format", "at": chance.choice([self.block(), row, column]), **chance.choice(_LOOKS)},
                {"op": "format", "at": paragraph, "text": chance.choice(words), "italic": True},
                {"op": "comment", "at": self.like(r"p\d+"), "comment": "Is this right?"},
                {"op": "picture", "at": self.like(r"picture\d+"), "file": "picture.png"},
            ]
        )


def edited_at_random(source, seed, *, count=8, office=None):
    """Writes tracked.docx and plain.docx with the same operations, less those that are refused. Returns these."""
    Path("picture.png").write_bytes(png().getvalue())
    chooser = _Chooser(source, seed)
    operations = [chooser.operation() for _ in range(count)]
    while operations:
        try:
            edit(source, "tracked.docx", *operations, track=True, office=office)
            edit(source, "plain.docx", *operations, track=False, office=office)
        except InputError as error:
            number = re.match(r"Operation (\d+)", str(error))
            operations.pop(int(number[1]) - 1 if number else -1)
        else:
            break
    return operations


def settled_text(path, *, accept):
    """Without the comments, which are not tracked."""
    package = Package(io.BytesIO(Path(path).read_bytes()), editable=True)
    (accept_all if accept else reject_all)(package)
    items = view.read(Source(None, FORMATS["docx"], None, package, Family.DOCUMENT), Selection())
    blocks = (
        each for each in items if isinstance(each, Block) and getattr(each, "kind", "") != Aside.COMMENT
    )
    return [line for block in blocks for line in as_markdown(block, addresses=False).split("\n")]
