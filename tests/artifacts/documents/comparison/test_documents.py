import json
import random
from pathlib import Path

import pytest
from PIL import Image

from artifacts.documents.comparison.changes import Fate
from artifacts.documents.comparison.words import spans_of
from artifacts.documents.content.equal_items import equal_items
from tests.specimens import budget, patch, run, text_box, word

CLAUSES = [
    "The Supplier delivers within 30 days of each order.",
    "Payment is due on the last day of the following month.",
    "Either party may end this agreement by written notice.",
    "Disputes go to the district court of Taipei.",
]


@pytest.mark.parametrize(
    ("old", "new", "marked"),
    [
        ("Pay 1,200.50 now", "Pay 1,250.50 now", "Pay {--1,200.50--}{++1,250.50++} now"),
        ("A loss of 5%", "A loss of -5%", "A loss of {--5--}{++-5++}%"),
        ("應於三十日內付款", "應於六十日內付清", "應於{--三十--}{++六十++}日內付{--款--}{++清++}"),
        ("the red old cart", "the big new cart", "the {--red old--}{++big new++} cart"),
    ],
)
def test_changes_are_in_whole_words_and_numbers(old, new, marked, changes):
    assert changes(word("a.docx", old), word("b.docx", new)) == [f"changed paragraph p1: {marked}"]


def test_spans_make_both_texts():
    chance = random.Random(1)
    for _ in range(300):
        old, new = (
            "".join(chance.choices(["a", "b", " ", " ", "1", ",", "-", "付", "\n"], k=20)) for _ in "ab"
        )
        spans = spans_of(old, new)
        assert "".join(span.text for span in spans if span.fate is not Fate.INSERTED) == old
        assert "".join(span.text for span in spans if span.fate is not Fate.DELETED) == new


def test_long_sequences_of_few_values_are_matched():
    old = random.Random(2).choices("YN", k=20_000)
    new = [*old[:500], "Y", *old[500:15_000], *old[15_003:]]
    assert len(equal_items(old, new)) == len(old) - 3


def test_a_paragraph_that_was_moved_and_edited_is_one_change(changes):
    new = word("b.docx", *CLAUSES[1:], CLAUSES[0].replace("30", "45"))
    assert changes(word("a.docx", *CLAUSES), new) == [
        "moved and changed paragraph p1 → p4: The Supplier delivers within {--30--}{++45++} days of each order."
    ]


def test_a_moved_section_is_one_change(changes, created):
    short, long = f"## Delivery\n\n{CLAUSES[0]}\n\n", "## Law\n\n" + "\n\n".join(CLAUSES[1:]) + "\n\n"
    assert changes(created("a.docx", short + long), created("b.docx", long + short)) == [
        "moved section p1 → p5 (with what follows it, to p6): Delivery"
    ]


def test_numbers_that_only_shifted_are_said_once(changes, created):
    def contract(name, clauses):
        return created(name, "\n".join(f"1. {clause}" for clause in clauses))

    assert changes(
        contract("a.docx", CLAUSES), contract("b.docx", ["Words have their usual meaning.", *CLAUSES])
    ) == [
        "inserted list item p1: Words have their usual meaning.",
        "renumbered 4 items from p1 → p2: 1., 2., 3., 4. → 2., 3., 4., 5.",
    ]


def test_rows_columns_and_cells_of_a_table(changes, created):
    old = created("a.docx", "|Item|Price|\n|-|-|\n|Desk|900|\n|Chair|120|\n|Lamp|45|")
    new = created(
        "b.docx", "|Item|Unit|Price|\n|-|-|-|\n|Desk|pc|950|\n|Shelf|m|300|\n|Chair|pc|120|\n|Lamp|pc|45|"
    )
    assert changes(old, new) == [
        "inserted column t1.c2: Unit | pc | m | pc | pc",
        "inserted row t1.r3: Shelf | m | 300",
        "changed cell t1.r2.c2 → t1.r2.c3 (Desk): {--900--}{++950++}",
    ]


def test_footers_and_text_boxes_count(changes, created):
    old, new = (created(f"{year}.docx", f"---\nfooter: Acme {year}\n---\nText") for year in (2025, 2026))
    (line,) = changes(old, new)
    assert line.startswith("changed footer footer1: Acme {--2025--}{++2026++}")
    assert changes(word("a.docx", text_box("Draft one")), word("b.docx", text_box("Draft two"))) == [
        "changed text box textbox1: Draft {--one--}{++two++}"
    ]


@pytest.mark.parametrize(("extension", "at"), [("docx", "picture1"), ("pptx", "slide1.picture1")])
def test_a_swapped_picture_counts(extension, at, changes, created):
    for colour in ("red", "blue"):
        Image.new("RGB", (40, 30), colour).save("logo.png")
        created(f"{colour}.{extension}", "## Logo\n\n![](logo.png)")
    assert changes(f"red.{extension}", f"blue.{extension}") == [f"changed picture {at} (another image)"]


def test_only_identical_files_are_called_so(succeeds):
    old, new = word("a.docx", "Due"), word("b.docx", run("Due", "<w:b/>"))
    assert succeeds("compare", old, old) == "The files are identical, byte for byte.\n"
    said = succeeds("compare", old, new)
    assert "not identical, but nothing differs in what was compared" in said
    assert "Not compared: other formatting" in said


def test_a_long_answer_says_that_it_is_cut(succeeds):
    old, new = (
        word(f"{price}.docx", *(f"Item {n} costs {price}" for n in range(100, 200))) for price in (5, 6)
    )
    answer = json.loads(succeeds("compare", old, new, "--max-chars", 1000, "--format", "json"))
    assert (answer["total"], answer["truncated"], len(answer["changes"])) == (100, True, 10)
    assert answer["changes"][0]["spans"][1:] == [
        {"fate": "deleted", "text": "5"},
        {"fate": "inserted", "text": "6"},
    ]
    assert "Cut: 90 more are not listed" in succeeds("compare", old, new, "--max-chars", 1000)


def test_files_of_two_kinds_or_a_broken_one_are_refused(refused):
    word("a.docx", "Due"), budget("b.xlsx")
    assert "a.docx is a text document and b.xlsx is a workbook" in refused("compare", "a.docx", "b.xlsx")
    patch(word("c.docx", "Due"), "word/document.xml", "</w:body>", "")
    assert refused("compare", "a.docx", "c.docx").startswith("error: c.docx: ")


def test_csv_and_plain_text(changes):
    for name, text in {
        "a.csv": "id,n\n1,5\n2,6",
        "b.csv": "id,n\n1,5\n2,7",
        "a.md": "x[^1]",
        "b.txt": "x y[^1]",
    }.items():
        Path(name).write_text(text)
    assert changes("a.csv", "b.csv") == ["changed cell t1.r3.c2 (2): {--6--}{++7++}"]
    assert changes("a.md", "b.txt") == ["changed paragraph p1: x{++ y++}[^]"]
