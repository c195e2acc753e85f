"""Seeded changes to any docx, made straight in its XML as another author's would be."""

import io
import random
from copy import deepcopy
from pathlib import Path

from artifacts.documents.formats.word.accepting import accept_all
from artifacts.documents.formats.word.editing.properties import ensure, put
from artifacts.documents.formats.word.stories import STORIES
from artifacts.documents.formats.word.unreferenced import drop_unreferenced, references
from artifacts.documents.package.elements import XML_SPACE, child, children, find, local, remove
from artifacts.documents.package.parts import Package

WORDS = ["revised", "1,250.00", "三十日內", "shall not", "Ltd."]
# Something elsewhere depends on these.
_TIED = (
    "fldChar",
    "sectPr",
    "commentRangeStart",
    "commentRangeEnd",
    "commentReference",
    "bookmarkStart",
    "bookmarkEnd",
)


def mutated(source, target, seed, count=12):
    chance = random.Random(seed)
    package = Package(io.BytesIO(Path(source).read_bytes()), editable=True)
    accept_all(package)
    before = references(package)
    body = find(package.tree(package.main), "body")
    roots = [package.tree(part) for kind, part in package.parts(*STORIES) if kind != "comments"]
    for _ in range(count):
        change = chance.choice([_reword, _reword, _insert, _delete, _move, _embolden, _centre, _row, _column])
        change(chance, chance.choice(roots) if change is _reword and chance.random() < 0.4 else body)
    drop_unreferenced(package, before)
    package.save(Path(target))
    return Path(target)


def _some(chance, members):
    members = list(members)
    return [chance.choice(members)] if members else []


def _is_free(element, *more):
    return next(element.iter(*("{*}" + name for name in (*_TIED, *more))), None) is None


def _blocks(body):
    """Those that can go without joining two tables, or leaving one last."""
    blocks = [each for each in body if local(each) in ("p", "tbl")]
    return [
        one
        for before, one, after in zip([None, *blocks], blocks, [*blocks[1:], None], strict=False)
        if _is_free(one)
        and before is not None
        and (local(before) == "p" or (after is not None and local(after) == "p"))
    ]


def _texts(root):
    """Not beside a field, whose result LibreOffice works out for itself."""
    paragraphs = (each for each in root.iter("{*}p") if each.find(".//{*}fldChar") is None)
    nodes = (
        node
        for each in paragraphs
        for node in each.iterfind("{*}r/{*}t")
        if "wordprocessingml" in node.tag and node.text
    )
    return [
        node for node in nodes if next(node.iterancestors("{*}sdt", "{*}Fallback", "{*}ruby"), None) is None
    ]


def _reword(chance, root):
    for node in _some(chance, _texts(root)):
        words = node.text.split(" ")
        at = chance.randrange(len(words))
        words[at : at + chance.randrange(3)] = [chance.choice(WORDS)]
        node.text = " ".join(words)
        node.set(XML_SPACE, "preserve")


def _insert(chance, body):
    for beside in _some(chance, children(body, "p")):
        paragraph = child(body, "p")
        child(child(paragraph, "r"), "t").text = " ".join(chance.sample(WORDS, 3))
        beside.addnext(paragraph)


def _delete(chance, body):
    for block in _some(chance, _blocks(body)):
        remove(block)


def _move(chance, body):
    for paragraph in _some(chance, (each for each in _blocks(body) if local(each) == "p")):
        chance.choice([each for each in children(body, "p") if each is not paragraph] or [body[0]]).addnext(
            paragraph
        )
        if chance.random() < 0.5:
            _reword(chance, paragraph)


def _embolden(chance, body):
    for node in _some(chance, _texts(body)):
        put(ensure(node.getparent(), "rPr"), "b")


def _centre(chance, body):
    for paragraph in _some(chance, children(body, "p")):
        put(ensure(paragraph, "pPr"), "jc", val="center")


def _plain_tables(body):
    return [
        table
        for table in children(body, "tbl")
        if _is_free(table, "vMerge", "gridSpan", "sdt", "drawing", "pict")
    ]


def _row(chance, body):
    for table in _some(chance, _plain_tables(body)):
        row = chance.choice(rows := children(table, "tr"))
        if len(rows) > 1 and chance.random() < 0.5:
            remove(row)
        elif _is_free(row, "footnoteReference", "endnoteReference"):
            row.addnext(copy := deepcopy(row))
            _reword(chance, copy)


def _column(chance, body):
    for table in _some(chance, _plain_tables(body)):
        grid, rows = children(find(table, "tblGrid"), "gridCol"), children(table, "tr")
        if len(grid) > 2 and all(len(children(row, "tc")) == len(grid) for row in rows):
            at = chance.randrange(len(grid))
            for each in (grid[at], *(children(row, "tc")[at] for row in rows)):
                remove(each)
