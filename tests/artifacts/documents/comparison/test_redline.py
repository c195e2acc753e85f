import io
import re
from itertools import pairwise
from pathlib import Path

import pytest
from PIL import Image

from artifacts.documents.formats.word.accepting import accept_all, reject_all
from artifacts.documents.package.parts import Package
from tests.documents import SHARED
from tests.libreoffice_review import ACCEPT, AS_IT_IS, REJECT, reviewed
from tests.reading import extract
from tests.specimens import budget, parts, run, text_box, word
from tests.word_mutations import mutated
from tests.word_specimens import document, field, p, story

REAL = sorted(path for folder in ("corpus", "cases/office") for path in (SHARED / folder).glob("*.docx"))
CLAUSES = [
    "The Supplier delivers within 30 days of each order.",
    "Payment is due on the last day of the following month.",
    "Either party may end this agreement by written notice.",
    "Disputes go to the district court of Taipei.",
]
TABLE = "|Item|Colour|Price|\n|-|-|-|\n|Desk|oak|900|\n|Chair|red|120|\n|Lamp|tin|45|\n\nEnd."
SOURCES = {
    "words": ("應於三十日內付款，**逾期**計息。", "應於六十日內付清，**逾期**計息。"),
    "a move": (
        "\n\n".join(CLAUSES),
        "\n\n".join([*CLAUSES[1:3], CLAUSES[0].replace("30", "45"), CLAUSES[3]]),
    ),
    "a move to the end": ("\n\n".join(CLAUSES), "\n\n".join([*CLAUSES[1:], CLAUSES[0]])),
    "clauses": ("\n".join(f"1. {one}" for one in CLAUSES), "\n".join(f"1. {one}" for one in CLAUSES[::2])),
    "a last heading": ("Text.", "Text.\n\n## Annex"),
    "no last list": ("Text.\n\n1. one\n2. two", "Text."),
    "rows": (TABLE, TABLE.replace("|Chair|red|120|\n", "").replace("45|", "50|\n|Shelf|ash|300|")),
    "columns": (TABLE, "|Item|Price|Tax|\n|-|-|-|\n|Desk|900|5%|\n|Lamp|45|0|\n|Mat|9|1%|\n\nEnd."),
    "no table": ("Start.\n\n" + TABLE, "Start.\n\nEnd."),
    "notes": (
        "One[^a] and two[^b].\n\n[^a]: First note.\n[^b]: Due in May.",
        "One and two[^b], or three[^c].\n\n[^b]: Due in June.\n[^c]: Third note.",
    ),
    "no notes": ("One[^a].\n\n[^a]: First note.", "One."),
    "a footer": ("---\nfooter: Acme 2025\n---\nText", "---\nfooter: Acme 2026\n---\nText"),
    "links": (
        "See [terms](https://a.example/1) or [us](https://b.example).",
        "See [terms](https://a.example/2).",
    ),
    "a picture": ("Logo\n\n![](red.png)\n\nEnd.", "Logo\n\n![](blue.png)\n\nEnd."),
    "a last word and a new paragraph": ("Pay in May\n\nEnd.", "Pay in June\n\nNo refunds.\n\nEnd."),
    "a heading": ("Scope\n\nText.", "## Scope\n\nText."),
}


def settled(path, decide=None):
    """The text without comments, which Word cannot track, and the digests of the pictures."""
    package = Package(io.BytesIO(Path(path).read_bytes()), editable=True)
    (decide or accept_all)(package)
    package.save(result := io.BytesIO())
    blocks = extract(result, "a.docx").as_json()["blocks"]
    images = {hash(package.read(part)) for _, part in package.parts("image")}
    return [{**block, "at": ""} for block in blocks if block.get("kind") != "comment"], images


@pytest.fixture
def redline(succeeds):
    def write(old, new, name="redline.docx"):
        said = succeeds("compare", old, new, "--out", name, "--author", "Mei")
        assert said.endswith(f"📎DELIVER:{Path(name).absolute()}\n")
        assert settled(name, accept_all) == settled(new)
        assert settled(name, reject_all) == settled(old)
        return Path(name)

    return write


@pytest.fixture
def versions(created):
    for colour in ("red", "blue"):
        Image.new("RGB", (40, 30), colour).save(f"{colour}.png")
    return lambda case: [created(f"{case} {n}.docx", source) for n, source in enumerate(SOURCES[case])]


def marked(path, name):
    body = parts(path)["word/document.xml"].decode()
    found = re.findall(rf'<w:{name} [^>]*w:author="Mei"[^>]*[^/]>(.*?)</w:{name}>', body)
    return [re.sub("<[^>]*>", "", each) for each in found]


@pytest.mark.parametrize("case", SOURCES)
def test_rejecting_gives_the_old_and_accepting_the_new(case, versions, redline):
    old, new = versions(case)
    redline(old, new)
    redline(new, old)


def test_only_the_words_that_differ_are_marked(versions, redline):
    made = redline(*versions("words"))
    assert (marked(made, "del"), marked(made, "ins")) == (["三十", "款"], ["六十", "清"])


def test_a_move_is_a_move_and_its_edit_an_edit(versions, redline):
    made = redline(*versions("a move"))
    assert (
        "".join(marked(made, "moveFrom")) == "".join(marked(made, "moveTo")) == CLAUSES[0].replace("30", "")
    )
    assert (marked(made, "del"), marked(made, "ins")) == (["30"], ["45"])


def test_formatting_is_a_change_of_formatting(redline):
    made = redline(
        word("a.docx", "Due in May"), word("b.docx", run("Due ") + run("in", "<w:b/>") + run(" May"))
    )
    assert marked(made, "ins") == marked(made, "del") == []
    assert len(marked(made, "rPrChange")) == 1


def test_text_boxes_fields_and_a_header_that_went(redline):
    header = {"header1.xml": story("header", p("Draft"))}
    reference = '<w:headerReference w:type="default" r:id="header1.xml"/>'
    redline(
        document(p(field("REF a", "5")), section=reference, parts=header), word("b.docx", field("REF b", "5"))
    )
    made = redline(word("a.docx", text_box("Draft one")), word("b.docx", text_box("Draft two")))
    assert (marked(made, "del"), marked(made, "ins")) == (["one", "one"], ["two", "two"])


def test_pending_changes_and_comments_are_spoken_of(succeeds):
    if not REAL:
        pytest.skip("The shared documents are not beside the checkout")
    cases = SHARED / "cases/office"
    said = succeeds("compare", cases / "contract_v1.docx", cases / "contract_tracked.docx", "-o", "r.docx")
    assert "The tracked changes of the new file were taken as accepted" in said
    assert "stays if all are rejected: inserted comment" in said
    assert settled("r.docx", reject_all) == settled(cases / "contract_v1.docx")


def test_a_redline_that_would_mislead_is_withheld(cli):
    for name, text in (("a.docx", "Pay 100"), ("b.docx", "Pay 900")):
        page = {"part.html": ("aFChunk", "text/html", f"<p>{text}</p>".encode())}
        document('<w:altChunk r:id="part.html"/>' + p("End"), parts=page, path=name)
    outcome = cli("compare", "a.docx", "b.docx", "-o", "r.docx")
    assert (outcome.status, Path("r.docx").exists()) == (1, False)
    assert "Rejecting all would not give the old file" in outcome.out


def test_only_word_files_have_a_redline(refused):
    word("a.docx", "Due"), word("b.docx", "Paid"), budget("a.xlsx")
    assert "for Word files only" in refused("compare", "a.xlsx", "a.xlsx", "-o", "r.docx")
    assert "must end in .docx" in refused("compare", "a.docx", "b.docx", "-o", "r.pdf")
    assert "overwrite its source" in refused("compare", "a.docx", "b.docx", "-o", "b.docx")


def by_libreoffice(triples):
    """For each old file, new file and redline: the words that it should give each way, and those that it does."""
    steps = AS_IT_IS, AS_IT_IS, REJECT, ACCEPT
    texts = reviewed(
        *(job for old, new, made in triples for job in zip((old, new, made, made), steps, strict=True))
    )
    # It leaves the cells of a deleted column empty, and puts zero-width characters where a shape is tracked.
    texts = [re.findall(r"[^\s|/\u200b\u200d]+", text) for text in texts]
    return [(texts[at : at + 2], texts[at + 2 : at + 4]) for at in range(0, len(texts), 4)]


@pytest.mark.slow
def test_changed_real_documents_by_our_code_and_by_libreoffice(redline):
    triples = []
    for seed, source in enumerate(REAL):
        old, new = mutated(source, f"old{seed}.docx", seed, 0), mutated(source, f"new{seed}.docx", seed)
        triples.append((old, new, redline(old, new, f"redline{seed}.docx")))
    for wanted, got in by_libreoffice(triples):
        assert got == wanted


@pytest.mark.slow
def test_unrelated_real_documents(succeeds):
    """Whether even pages have headers of their own is a setting, which Word cannot track."""
    for old, new in pairwise(REAL):
        said = succeeds("compare", old, new, "-o", "r.docx")
        assert settled("r.docx", accept_all) == settled(new)
        assert settled("r.docx", reject_all) == settled(old) or "Even page header [not_marked]" in said
