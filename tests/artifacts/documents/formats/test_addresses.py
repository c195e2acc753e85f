import io
import json
import random
from pathlib import Path

import docx
import pytest

from artifacts.documents.content.blocks import Section, Table
from artifacts.documents.errors import DocumentError
from tests.documents import SHARED
from tests.reading import extract
from tests.specimens import budget, deck, pdf, pdf_text, png, run, word, workbook

pytestmark = pytest.mark.usefixtures("without_libreoffice")


@pytest.fixture
def contract():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Acme Ltd"
    document.sections[0].footer.paragraphs[0].text = "Confidential"
    document.add_heading("Payment", 1)
    document.add_paragraph("Payment is due in 30 days.")
    document.add_paragraph("")
    table = document.add_table(4, 2)
    for row, texts in zip(
        table.rows, [("Item", "Price"), ("", ""), ("Office chair", "120"), ("Desk", "300")], strict=True
    ):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    document.add_heading("Warranty", 1)
    document.add_paragraph("保固期間為兩年。")
    document.add_heading("Exclusions", 2)
    document.add_picture(png())
    document.add_heading("Warranty claims", 1)
    document.save("a.docx")
    return "a.docx"


def test_each_block_stands_after_its_address(succeeds, contract):
    assert succeeds("extract", contract, "--addresses").split("\n\n") == [
        "[header1] > Header: Acme Ltd",
        "[p1] # Payment",
        "[p2] Payment is due in 30 days.",
        "[t1]\n| Item | Price | [t1.r1]\n|---|---|\n| Office chair | 120 | [t1.r3]\n| Desk | 300 | [t1.r4]",
        "[p4] # Warranty",
        "[p5] 保固期間為兩年。",
        "[p6] ## Exclusions",
        "[picture1] > Picture: ",
        "[p8] # Warranty claims",
        "[footer1] > Footer: Confidential\n",
    ]


def test_in_json_every_block_has_its_address_and_a_table_says_which_rows_it_left_out(succeeds, contract):
    blocks = json.loads(succeeds("extract", contract, "--format", "json"))["blocks"]
    assert [block["at"] for block in blocks] == [
        "header1",
        "p1",
        "p2",
        "t1",
        "p4",
        "p5",
        "p6",
        "p8",
        "footer1",
    ]
    assert blocks[3]["row_numbers"] == [1, 3, 4]


@pytest.mark.parametrize(
    ("at", "text"),
    [
        ("p2", "Payment is due in 30 days."),
        (" [P2] ", "Payment is due in 30 days."),
        ("header1.p1", "Acme Ltd"),
        ("t1.r3", "| Office chair | 120 |\n|---|---|"),
        ("t1.r3.c2", "120"),
        ("text:is  due", "Payment is due in 30 days."),
        ("text：兩年", "保固期間為兩年。"),
        ("text:DESK", "Desk"),
        ("row:Office chair | 120", "| Office chair | 120 |\n|---|---|"),
        ("section:p4", "# Warranty\n\n保固期間為兩年。\n\n## Exclusions"),
        ("section:claims", "# Warranty claims"),
        ("p3", "[warning: No text was found.]"),
    ],
)
def test_one_part_is_read(at, text, succeeds, contract):
    assert succeeds("extract", contract, "--at", at) == text + "\n"


@pytest.mark.parametrize(
    ("at", "cause"),
    [
        ("p99", "There is no p99; the document has header1, p1 to p8, t1, picture1, footer1."),
        ("t1.r9.c1", "t1 has t1.r1 to t1.r4."),
        (
            "section:Warranty",
            '2 headings hold "Warranty"; give more words, or one address: section:p4 "Warranty", ',
        ),
        ("text:Paymnet is due", 'the nearest: p2 "Payment is due in 30 days."'),
        ("row:Payment", 'No table row holds "Payment"'),
        ("text:", "needs some words"),
        ("Payment is due!", "There is no Payment is due!"),
        ("section:p2", "p2 is no heading"),
        ("#3", "is not an address"),
    ],
)
def test_an_address_that_names_nothing_or_too_much_says_what_there_is(at, cause, refused, contract):
    assert cause in refused("extract", contract, "--at", at)


def test_a_part_keeps_the_remark_that_it_is_struck_out(succeeds):
    word("a.docx", "Offer", run("100", "<w:strike/>") + run(" 80"))
    assert succeeds("extract", "a.docx", "--at", "p2") == "100 80\n\n> Struck out: 100\n"


def test_an_outline_gives_headings_with_sizes(succeeds, contract):
    assert succeeds("extract", contract, "--outline").splitlines() == [
        "[header1] - Before the first heading (8 characters)",
        "[p1] - Payment (71 characters)",
        "[p4] - Warranty (28 characters)",
        "[p6]     - Exclusions (10 characters)",
        "[p8] - Warranty claims (15 characters)",
    ]


def test_a_deck_is_addressed_by_slide_and_shape(succeeds, refused):
    deck("a.pptx", ["Sales", "Up", "Down"], ["Costs", "Flat"])
    assert "[slide1.shape1.p2] - Down" in succeeds("extract", "a.pptx", "--addresses")
    assert succeeds("extract", "a.pptx", "--at", "slide2.title") == "### Costs\n"
    assert succeeds("extract", "a.pptx", "--at", "section:Costs") == "## Slide 2\n\n### Costs\n\n- Flat\n"
    assert "[slide2] - Slide 2: Costs (10 characters)" in succeeds("extract", "a.pptx", "--outline")
    assert "not among the slides 1" in refused("extract", "a.pptx", "--at", "slide2", "--pages", 1)
    assert "the last is slide 2" in refused("extract", "a.pptx", "--at", "slide3.title")


@pytest.mark.parametrize(
    ("at", "columns", "rows"),
    [
        ("Budget!B2", ["B"], [["1,200"]]),
        ("'budget'!$a$2:b3", ["A", "B"], [["Rent", "1,200"], ["Travel", "300"]]),
        ("Budget!4:9", ["A", "B"], [["Total", "1,500"]]),
        ("1!B3", ["B"], [["300"]]),
        ("Budget!C:D", ["C"], [["4"]]),
        ("text:Travel", ["A"], [["Travel"]]),
        ("row:Travel", ["A", "B", "C"], [["Travel", "300", ""]]),
    ],
)
def test_a_workbook_is_addressed_by_range(at, columns, rows):
    _, table = extract(budget("a.xlsx"), at=at).blocks
    assert (table.columns, table.rows) == (columns, rows)


def test_a_range_far_down_a_sheet_is_read_whatever_the_limit(succeeds):
    with workbook("a.xlsx", "銷售 1.2") as (_, sheet):
        sheet.write_column("A1", range(1, 3001))
    assert "| 2999 | 2999 |" in succeeds("extract", "a.xlsx", "--at", "銷售 1.2!A2999", "--max-chars", 100)
    assert "| 7 | 7 |" in succeeds("extract", "a.xlsx", "--sheet", 1, "--at", "A7")
    assert "(A1:A3000, 3,000 rows, 1 column, " in succeeds(
        "extract", "a.xlsx", "--outline", "--max-chars", 100
    )


def test_formats_that_are_only_read_have_addresses_too(succeeds, refused):
    pdf("a.pdf", pdf_text("One"), pdf_text("Two"))
    Path("a.csv").write_text("name,sum\n" + "".join(f"n{n},{n}\n" for n in range(2, 500)))
    assert (
        succeeds("extract", "a.pdf", "--at", "page2", "--addresses")
        == "[page2] ## Page 2\n\n[page2.p1] Two\n"
    )
    assert succeeds("extract", "a.csv", "--at", "t1.r400.c1", "--max-chars", 50) == "n400\n"
    assert "the table has 499 rows" in refused("extract", "a.csv", "--at", "t1.r500")


def words(blocks):
    """All that the blocks say, but for the spaces and cell borders that a cut may fall on."""
    texts = []
    for block in blocks:
        if isinstance(block, Table):
            texts += (cell for row in block.rows for cell in row)
        else:
            texts.append(str(block) if isinstance(block, Section) else block.text)
    return "".join("".join(texts).split())


def in_parts(read, limit):
    blocks, start = [], None
    while True:
        part = read(max_chars=limit, start=start)
        assert len(part.markdown) <= limit
        blocks += part.blocks
        if not part.truncated:
            return blocks
        assert part.next not in (None, start)
        start = part.next


READ_HERE = (".docx", ".pptx", ".xlsx", ".pdf", ".csv", ".odt", ".ods", ".odp", ".md")


@pytest.mark.parametrize(
    "path",
    [
        path
        for folder in ("corpus", "samples")
        for path in sorted(SHARED.glob(f"{folder}/*"))
        # That one is a book, and each part reads it from its start.
        if path.suffix in READ_HERE and path.stem != "odftoolkit_Text1"
    ],
    ids=lambda path: path.name,
)
def test_a_real_document_read_in_parts_loses_and_repeats_nothing(path):
    try:
        whole = extract(path)
    except DocumentError as error:
        pytest.skip(str(error))
    widest = max(len(line) for line in whole.markdown.splitlines() or [""])
    limit = max(len(whole.markdown) // random.Random(path.name).randint(3, 6), min(widest, 1500) * 2 + 100)
    assert words(in_parts(lambda **options: extract(path, **options), limit)) == words(whole.blocks)


@pytest.mark.parametrize("limit", [40, 41, 97, 330])
@pytest.mark.parametrize("name", ["a.docx", "a.csv", "a.xlsx", "a.txt"])
def test_a_paragraph_or_row_longer_than_the_limit_is_continued_inside_it(name, limit):
    long = " ".join(f"{number:,}" for number in range(1000, 1100))
    rows = [["a", "b"], ["c", long], ["d", "e"], [long, "f"], ["g", "h"]]
    Path("a.csv").write_text("".join(f'"{one}","{two}"\n' for one, two in rows))
    Path("a.txt").write_text("\n\n".join(map(" ".join, rows)))
    word("a.docx", *map(" ".join, rows))
    with workbook("a.xlsx") as (_, sheet):
        for index, row in enumerate(rows):
            sheet.write_row(index, 0, row)

    blocks = in_parts(lambda **options: extract(Path(name), **options), limit)

    assert words(blocks) == words(extract(Path(name)).blocks)
    shown = [word for block in blocks if hasattr(block, "text") for word in block.text.split()]
    assert {word for word in shown if word[0] in ",0123456789"} <= set(long.split())


def test_a_cut_among_the_remarks_on_a_table_does_not_repeat_the_table():
    document = docx.Document()
    for cell in document.add_table(3, 1).columns[0].cells:
        cell.paragraphs[0].add_run("cancelled").font.strike = True
    document.save("a.docx")
    assert (
        in_parts(lambda **options: extract(Path("a.docx"), **options), 50) == extract(Path("a.docx")).blocks
    )


def test_a_cut_names_the_option_that_continues_it(succeeds, contract):
    assert succeeds("extract", contract, "--max-chars", 110).endswith("Go on with --start t1.r4]\n")
    assert succeeds("extract", contract, "--start", "t1.r4").startswith("| Desk | 300 |")
    assert succeeds("extract", contract, "--start", "section:claims").startswith(
        "# Warranty claims\n\n> Footer"
    )


def test_a_limit_that_lets_nothing_through_offers_no_way_on():
    cut = extract(io.BytesIO(b"123456,654321\n1,2\n"), "a.csv", max_chars=5)
    assert (cut.truncated, cut.next) == (True, None)
    assert "raise --max-chars" in cut.warnings[0]
