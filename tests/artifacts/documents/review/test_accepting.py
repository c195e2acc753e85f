"""Accepting and rejecting leave what Word would leave."""

import random
from pathlib import Path

import docx
import pytest

from artifacts.documents.formats.word.accepting import accept_all, decide, has_changes, reject_all
from artifacts.documents.formats.word.review.changes import Changes
from artifacts.documents.formats.word.review.revision_kinds import revisable
from artifacts.documents.package.elements import attribute, local
from artifacts.documents.package.parts import Package
from tests.libreoffice_review import ACCEPT, AS_IT_IS, REJECT, reviewed
from tests.reading import extract
from tests.specimens import parts, png, run, shared, text_box, word
from tests.tracked_specimens import (
    by,
    cell,
    ending,
    formerly,
    grid,
    mark,
    moved,
    new,
    old,
    row,
    tracked_row,
    whole,
)
from tests.word_specimens import document, elements, field, p, story


def settled(source, step, target="b.docx"):
    with Path(source).open("rb") as stream:
        package = Package(stream, editable=True)
        step(package)
        package.save(Path(target))
        return package.tree(package.main)


def only(*addresses, accept):
    def step(package):
        changes = Changes(revisable(package)).by_address
        decide(package, {changes[at].revisions[0]: accept for at in addresses})

    return step


def texts(root):
    return ["".join(each.itertext("{*}t")) for each in root.iter("{*}p")]


def values(root, name, key="val"):
    return [attribute(each, key) for each in root.iter("{*}" + name)]


def test_a_deletion_within_an_insertion_goes_either_way():
    source = document(p(run("a") + new(run("b") + old("c", "Ken")) + old("d")))
    assert texts(settled(source, accept_all)) == ["ab"]
    assert texts(settled(source, reject_all)) == ["ad"]
    assert texts(settled(source, only("change2", accept=False))) == ["abc"]


def test_joined_paragraphs_look_like_the_one_whose_mark_stays():
    source = document(p("One ", '<w:jc w:val="center"/>' + ending("ins")) + p("two", '<w:jc w:val="right"/>'))
    root = settled(source, reject_all)
    assert (texts(root), values(root, "jc")) == (["One two"], ["right"])


def test_half_a_move_takes_the_other_half_along():
    source = document(moved("moveFrom", "A") + p("B") + moved("moveTo", "A") + p(new("C")))
    for accept, expected in ((True, ["B", "A", "C"]), (False, ["A", "B", "C"])):
        root = settled(source, only("change1", accept=accept))
        assert texts(root) == expected
        assert [local(each) for each in root.iter() if local(each).startswith(("move", "ins"))] == ["ins"]


def test_a_field_is_never_left_with_one_end():
    begin, _, rest = field("PAGE", "7").partition(run("7"))
    root = settled(document(p(old(begin) + run("7") + old(rest))), only("change1", accept=False))
    assert values(root, "fldChar", "fldCharType") == ["begin", "separate", "end"]
    assert [each.text for each in root.iter("{*}instrText")] == ["PAGE"]


def test_former_formatting_comes_back_without_what_it_does_not_record():
    looks = '<w:jc w:val="center"/>' + ending("ins", "Ken") + formerly("pPr", '<w:jc w:val="right"/>')
    source = document(p(run("a", "<w:b/>" + formerly("rPr", "<w:i/>")), looks) + p("b"))
    root = settled(source, only("change1", "change3", accept=False))
    first = next(root.iter("{*}p"))
    assert [local(each) for each in first.iter()] == ["p", "pPr", "jc", "rPr", "ins", "r", "rPr", "i", "t"]
    assert values(root, "jc") == ["right"]


@pytest.mark.parametrize(
    ("stated", "width"), [("", "2000"), ('<w:tblW w:w="6000" w:type="dxa"/>', "3000")], ids=["auto", "stated"]
)
def test_a_column_that_goes_leaves_the_grid_and_merged_cells_right(stated, width):
    title = row(cell("Title", '<w:gridSpan w:val="3"/>', 6000))
    body = [row("a", cell("b", mark("cellDel")), "c") for _ in range(2)]
    root = settled(document(grid(3, title, *body, properties=stated) + p("")), accept_all)
    assert values(root, "gridCol", "w") == [width] * 2
    assert values(root, "gridSpan") == ["2"]
    assert values(root, "tcW", "w") == [str(2 * int(width)), *[width] * 4]


def test_a_recorded_grid_comes_back_only_if_it_suits_the_cells():
    former = '<w:tblGridChange w:id="9"><w:tblGrid><w:gridCol w:w="5000"/></w:tblGrid></w:tblGridChange>'
    cells = row("a", cell("b", mark("cellIns")), cell("c", mark("cellIns", "Ken")))
    source = document(grid(3, cells, former=former) + p(""))
    assert values(settled(source, reject_all), "gridCol", "w") == ["5000"]

    def only_mei(package):
        change = Changes(revisable(package)).by_address["change1"]
        decide(package, dict.fromkeys(change.revisions, False))

    assert values(settled(source, only_mei), "gridCol", "w") == ["2000", "2000"]


def test_a_merged_cell_whose_top_goes_starts_again():
    start, rest = '<w:vMerge w:val="restart"/>', "<w:vMerge/>"
    rows = row(cell("a", start)), row(cell("b", start), properties=mark("del")), row(cell("", rest))
    assert values(settled(document(grid(1, *rows) + p("")), accept_all), "vMerge") == ["restart"] * 2


def test_a_tracked_merge_is_made_or_undone():
    rows = (row(cell("a", mark("cellMerge", more=f'w:vMerge="{state}"'))) for state in ("rest", "cont"))
    source = document(grid(1, *rows) + p(""))
    assert values(settled(source, accept_all), "vMerge") == ["restart", "continue"]
    assert values(settled(source, reject_all), "vMerge") == []


def test_an_inserted_content_control_goes_and_an_emptied_one_stays():
    start, end = "<w:customXmlInsRangeStart {}/>", '<w:customXmlInsRangeEnd w:id="{}"/>'
    facts = 'w:id="{}" w:author="Mei"'
    inner = end.format(1) + new("a") + start.format(facts.format(2))
    inserted = (
        f"{start.format(facts.format(1))}<w:sdt><w:sdtContent>{inner}</w:sdtContent></w:sdt>{end.format(2)}"
    )
    source = document(p(inserted + run("b") + f"<w:sdt><w:sdtContent>{new('c')}</w:sdtContent></w:sdt>"))
    assert len(settled(source, accept_all).findall(".//{*}sdt")) == 2
    root = settled(source, reject_all)
    assert (texts(root), len(root.findall(".//{*}sdt"))) == (["b"], 1)
    assert b"customXml" not in parts("b.docx")["word/document.xml"]


def test_an_inserted_fraction_leaves_what_it_was_put_around():
    own = f"<m:fPr><m:ctrlPr><w:ins {by()}><w:rPr/></w:ins></m:ctrlPr></m:fPr>"
    two = f"<m:r><w:ins {by()}><m:t>2</m:t></w:ins></m:r>"
    source = document(
        p(f"<m:oMath><m:f>{own}<m:num><m:r><m:t>x</m:t></m:r></m:num><m:den>{two}</m:den></m:f></m:oMath>")
    )
    assert extract(source, changes=True).markdown.startswith("{--x--}{++x/2++}{>>change1,")
    for step, expected in ((accept_all, "x/2"), (reject_all, "x")):
        settled(source, step)
        assert extract(Path("b.docx")).text == expected


def test_the_second_copy_of_a_text_box_follows():
    source = word("a.docx", text_box("?").replace(run("?"), old("May") + new("June")))
    assert texts(settled(source, only("change1", accept=False)))[1:] == ["MayJune"] * 2


def test_what_only_the_dropped_content_used_goes_with_it():
    made = docx.Document()
    kept, gone = made.add_paragraph("Kept"), made.add_paragraph("Gone")
    gone.add_run().add_picture(png())
    made.add_comment(gone.runs, "About what goes", author="Ken")
    made.add_comment(kept.runs, "About what stays", author="Ken")
    key = made.part.relate_to("https://example.com/", docx.opc.constants.RELATIONSHIP_TYPE.HYPERLINK, True)
    deletion, link = elements(f'<w:ins {by()}/><w:hyperlink r:id="{key}">{new("link")}</w:hyperlink>')
    deletion.extend(list(gone._p))
    gone._p.extend([deletion, link])
    made.save("a.docx")
    root = settled("a.docx", reject_all)
    stored = b"".join(parts("b.docx").values())
    assert root.find(".//{*}hyperlink") is None
    assert [word in stored for word in (b"example.com", b"image1", b"what goes", b"what stays")] == [
        0,
        0,
        0,
        1,
    ]


def test_a_note_comes_and_goes_with_its_mark():
    notes = story("footnotes", f'<w:footnote w:id="1">{p(old("Source"))}</w:footnote>')
    source = document(p(run("a") + old('<w:r><w:footnoteReference w:id="1"/></w:r>')), parts={"n.xml": notes})
    assert "{--[footnote: Source]--}" in extract(source, changes=True).markdown
    settled(source, only("change1", accept=False))
    assert extract(Path("b.docx")).markdown == "a[^1]\n\n> Footnote (1): Source"
    settled(source, accept_all)
    assert b"Source" not in parts("b.docx")["word/n.xml"]


def test_a_section_keeps_the_header_that_it_inherited_from_a_deleted_break():
    section = '<w:sectPr><w:headerReference w:type="default" r:id="h.xml"/></w:sectPr>'
    source = document(p("a", ending("del") + section) + p("b"), parts={"h.xml": story("header", p("Top"))})
    settled(source, accept_all)
    assert extract(Path("b.docx")).markdown == "> Header: Top\n\nab"


def revised_at_random(seed):
    """With its text as it was, and as it is to be."""
    chance, words = random.Random(seed), (f"w{number} " for number in range(999))
    xml, sides = "", {"del": "", "ins": ""}

    def add(text, *tags):
        for side in sides:
            sides[side] += text if all(tag == side for tag in tags) else ""

    for _ in range(8):
        author = chance.choice(["Mei", "Ken"])
        content = ""
        for _ in range(chance.randrange(1, 4)):
            tags, text = chance.choice([(), ("ins",), ("del",), ("del", "ins")]), next(words)
            add(text, *tags)
            piece = run(text, chance.choice(["", "<w:b/>" + formerly("rPr", author=author)]))
            for tag in tags:
                piece = (new if tag == "ins" else old)(piece, chance.choice(["Mei", "Ken"]))
            content += piece
        tag = chance.choice(["", "", "ins", "del"])
        add("\n", *filter(None, [tag]))
        xml += p(content, tag and ending(tag, author))
        if not tag and chance.random() < 0.3:
            tag, text = chance.choice(["ins", "del"]), next(words)
            xml += grid(1, row("head"), tracked_row(tag, text, author=author))
            add("head\n")
            add(text + "\n", tag)
    add("end")
    return document(xml + p("end"), path=f"{seed}.docx"), *map(lines, sides.values())


def lines(text):
    return [line.strip(" |") for line in text.splitlines() if line.strip()]


@pytest.mark.parametrize("seed", range(6))
def test_settling_one_change_after_another_ends_where_settling_all_does(seed):
    source, before, after = revised_at_random(seed)
    for accept, expected in ((False, before), (True, after)):

        def one_by_one(package, accept=accept):
            while has_changes(package):
                change = random.Random(seed).choice(list(Changes(revisable(package)).by_address.values()))
                decide(package, dict.fromkeys(change.revisions, accept))

        for step in (one_by_one, accept_all if accept else reject_all):
            assert lines("\n".join(texts(settled(source, step)))) == expected


def test_libreoffice_accepts_and_rejects_to_the_same_text():
    real = (
        "corpus/poi_delins.docx",
        "corpus/tika_testWORD_2006ml.docx",
        "cases/office/contract_tracked.docx",
    )
    rows = row("a", "b"), tracked_row("ins", "c", "d"), tracked_row("del", "e", "f")
    body = moved("moveFrom", "A") + whole("ins", "B") + p(old("C") + new("D")) + moved("moveTo", "A") + p("E")
    jobs = []
    for number, source in enumerate([*map(shared, real), document(body + grid(2, *rows) + p("F"))]):
        for step, theirs in ((accept_all, ACCEPT), (reject_all, REJECT)):
            settled(source, step, ours := f"{theirs}{number}.docx")
            jobs += [(ours, AS_IT_IS), (source, theirs)]
    found = reviewed(*jobs)
    assert found[0::2] == found[1::2]
    assert found[-4::2] == ["B\nD\nA\nE\n| a | b |\n| c | d |\nF", "A\nC\nE\n| a | b |\n| e | f |\nF"]
