"""Contents, caption numbers and cross-references after blocks come, go and move."""

from pathlib import Path

import docx
import pytest

from tests.editing import edit
from tests.libreoffice_review import ACCEPT, AS_IT_IS, REJECT, reviewed
from tests.reading import extract
from tests.specimens import patch, run
from tests.word_fields import caption, clause, contents, heading, marked, note, report, written
from tests.word_specimens import field, p

ENTRIES = ["1.\tScope", "1.1\tGoods", "2.\tTerms", "3.\tLaw"]


def lines(file="b.docx"):
    return extract(Path(file)).text.splitlines()


def entries(file="b.docx"):
    return [line for line in lines(file) if "\t" in line]


def codes(answer):
    return [finding.code for finding in answer.findings]


def delete(at):
    return {"op": "delete", "at": at}


def before(at, markdown):
    return {"op": "insert", "before": at, "markdown": markdown}


def move(at, **beside):
    return {"op": "move", "at": at, **beside}


JOBS = {
    "new first": (
        [before("section:Scope", "# Aims")],
        ["1.\tAims", "2.\tScope", "2.1\tGoods", "3.\tTerms", "4.\tLaw"],
    ),
    "new last": ([{"op": "insert", "after": "end", "markdown": "## Courts"}], [*ENTRIES, "3.1\tCourts"]),
    "first gone": ([delete("section:Scope")], ["1.\tTerms", "2.\tLaw"]),
    "last gone": ([delete("section:Law")], ENTRIES[:3]),
    "moved": (
        [move("section:Terms", before="section:Scope")],
        ["1.\tTerms", "2.\tScope", "2.1\tGoods", "3.\tLaw"],
    ),
    "restyled": (
        [{"op": "format", "at": "text:Payment is due", "style": "Heading 2"}],
        None,
    ),
}


@pytest.mark.usefixtures("without_libreoffice")
class TestWithoutPages:
    @pytest.mark.parametrize("maker", ["word", "other"])
    @pytest.mark.parametrize("job", JOBS)
    def test_the_contents_follow_and_tracked_they_can_be_rejected_or_accepted(self, job, maker):
        operations, expected = JOBS[job]
        edit(report(maker, has_pages=False), "b.docx", *operations)
        assert entries() == expected if expected else entries()[3].endswith("Payment is due.")
        edit("a.docx", "c.docx", *operations, track=True)
        for verdict, same in (("reject", "a.docx"), ("accept", "b.docx")):
            assert codes(edit("c.docx", "d.docx", {"op": verdict})) == []
            assert lines("d.docx") == lines(same)
            made, wanted = (docx.Document(name).element for name in ("d.docx", same))
            for path in (".//w:sdt//w:p", ".//w:fldChar", ".//w:ins | .//w:del"):
                assert len(made.xpath(path)) == len(wanted.xpath(path))

    def test_captions_and_references_follow_a_move(self):
        answer = edit(report(has_pages=False), "b.docx", *JOBS["moved"][0])
        assert [line for line in lines() if "Figure" in line] == [
            "Figure 1: Prices",
            "Figure 2: Chairs",
            "See Figure 1 in 1",
        ]
        assert codes(answer) == []

    @pytest.mark.parametrize("track", [False, True])
    def test_a_reference_to_what_was_deleted_is_named(self, track):
        answer = edit(report(has_pages=False), "b.docx", delete("section:Terms"), track=track)
        assert [(each.code, each.where) for each in answer.findings] == [("reference_broken", "p14")] * 2
        assert '"Figure 2" leads to p12 ("Figure 2: Prices")' in answer.findings[0].message

    def test_a_copied_caption_takes_the_next_number_and_joins_the_table_of_figures(self):
        figures = contents(r'TOC \h \n \c "Figure"', (1, "Figure I: Map", "Map", ""))
        written(figures, caption("I", "Map", r"SEQ Figure \* ROMAN"), p("End"))
        edit("a.docx", "b.docx", {"op": "copy", "at": "p3", "after": "p4"})
        assert lines() == ["Figure I: Map", "Figure II: Map", "Figure I: Map", "End", "Figure II: Map"]

    def test_captions_count_within_their_chapter(self):
        def within(chapter, number, words):
            return caption(number, words, r"SEQ Figure \s 1", field(r"STYLEREF 1 \s", chapter) + run("-"))

        written(
            heading(1, "A"),
            within("1", "1", "a"),
            heading(1, "B"),
            within("2", "1", "b"),
            within("2", "2", "c"),
        )
        edit("a.docx", "b.docx", delete("p3"))
        assert lines()[1:] == ["Figure 1-1: a", "Figure 1-2: b", "Figure 1-3: c"]

    def test_what_was_stale_and_is_not_affected_is_left_alone(self):
        stale = contents(r"TOC \o \h \n", (1, "1.\tOld words", "Scope", ""))
        written(stale, heading(1, "Scope"), caption("7", "Map"), heading(1, "Unlisted"), p("End"))
        edit("a.docx", "b.docx", delete("text:End"))
        assert lines() == lines("a.docx")[:-1]

    def test_paragraph_numbers_are_given_alone_in_context_or_in_full(self):
        shown = ((r"\n", "(b)"), (r"\r", "(b)"), (r"\w", "1.1(b)"), (r"\w \p", "1.1(b) above"))
        references = run("; ").join(field(f"REF x {switch}", text) for switch, text in shown)
        start = clause(0, "One"), clause(1, "Two"), clause(2, "Gone"), clause(2, marked("x", run("Meant")))
        written(*start, clause(2, references), p(field(r"REF x \r", "1.1(b)")))
        edit("a.docx", "b.docx", delete("text:Gone"))
        assert lines()[-2].endswith("(a); (a); 1.1(a); 1.1(a) above")
        assert lines()[-1] == "1.1(a)"

    def test_a_reference_within_a_note_follows_the_note_that_it_names(self):
        second = run("As in note ") + field(r"NOTEREF _RefNote2 \h", "2")
        written(*(p(run(f"Claim {key}") + note(key)) for key in (1, 2, 3)), notes=("First", "Second", second))
        edit("a.docx", "b.docx", delete("p1"))
        assert lines()[-1].endswith("As in note 1")

    @pytest.mark.parametrize(
        ("levels", "words", "named"),
        [
            (
                (("decimal", "%1."),),
                "See clause 1, clause 3 and section 3 of the Civil Code.",
                '"clause 3" (3 is now 2)',
            ),
            (
                (("taiwaneseCountingThousand", "第%1條"),),
                "依第一條、第3條及民法第三條。",
                '"第3條" (第三條 is now 第二條)',
            ),
        ],
    )
    def test_typed_references_to_shifted_numbers_are_named(self, levels, words, named):
        written(*(clause(0, text) for text in ("A", "B", "C")), p(words), levels=levels)
        (finding,) = edit("a.docx", "b.docx", delete("p2")).findings
        assert finding.message.endswith(f"check each: p4 {named}.")

    def test_a_locked_field_is_named_and_left(self):
        locked = field("REF x", "Old").replace('"begin"', '"begin" w:fldLock="1"')
        written(p(marked("x", run("Old"))), p(locked))
        answer = edit("a.docx", "b.docx", {"op": "replace", "at": "p1", "old": "Old", "new": "New"})
        assert (lines(), codes(answer)) == (["New", "Old"], ["field_stale"])

    def test_accepting_a_heading_that_someone_inserted_lists_it_with_nothing_left_pending(self):
        mark = '<w:ins w:id="{}" w:author="Mei"'.format
        new = p(f"{mark(1)}>{run('Aims')}</w:ins>", f'<w:pStyle w:val="Heading1"/><w:rPr>{mark(2)}/></w:rPr>')
        written(contents(r"TOC \o \h \n", (1, "1.\tScope", "Scope", "")), new, heading(1, "Scope"))
        edit("a.docx", "b.docx", {"op": "accept"})
        assert lines()[:2] == ["Aims", "1.\tScope"]
        assert not docx.Document("b.docx").element.xpath(".//w:ins")

    def test_a_heading_that_looks_like_a_page_is_not_taken_for_one(self):
        edit(report(has_pages=False), "b.docx", before("section:Law", "# 2024"))
        answer = edit("b.docx", "c.docx", delete("section:Terms"))
        assert (entries("c.docx")[2], "contents_stale" in codes(answer)) == ("2.\t2024", False)

    def test_contents_that_had_no_entries_get_their_first(self):
        written(p(field(r"TOC \o \h \n", "No table of contents entries found.")), p("Words"))
        edit("a.docx", "b.docx", before("p2", "# Aims"))
        assert lines() == ["Aims", "Aims", "Words"]


@pytest.mark.parametrize("maker", ["word", "libreoffice", "resaved"])
def test_a_new_entry_has_its_link_its_page_and_the_looks_of_its_level(maker, office):
    answer = edit(
        report(maker), "b.docx", before("section:Terms", "## Services\n\n" + "line\n\n" * 40), office=office
    )
    assert entries() == ["1.\tScope\t2", "1.1\tGoods\t2", "1.2\tServices\t2", "2.\tTerms\t4", "3.\tLaw\t5"]
    root = docx.Document("b.docx").element
    model, new = root.xpath(".//w:sdt//w:p")[1:3]
    assert new.pPr.xml == model.pPr.xml
    (anchor,) = new.xpath("w:hyperlink/@w:anchor")
    assert root.xpath(f'.//w:p[w:bookmarkStart/@w:name="{anchor}"]')[0].text == "Services"
    assert codes(answer) == []


def test_a_page_reference_follows_without_any_contents(office):
    written(p(run("See page ") + field("PAGEREF _RefLaw", "3")), heading(1, "Terms"), heading(1, "Law"))
    edit("a.docx", "b.docx", delete("section:Terms"), office=office)
    assert lines()[0] == "See page 2"


def test_a_new_entry_spells_its_page_as_its_section_does(office):
    report()
    patch("a.docx", "word/document.xml", "<w:cols", '<w:pgNumType w:fmt="lowerRoman"/><w:cols')
    edit("a.docx", "b.docx", {"op": "insert", "after": "end", "markdown": "## Courts"}, office=office)
    assert entries()[-1] == "3.1\tCourts\tiv"


@pytest.mark.slow
def test_libreoffice_too_rejects_to_the_old_contents_and_accepts_to_the_new():
    jobs = [(report(has_pages=False), AS_IT_IS)]
    chosen = [JOBS[job][0] for job in ("new first", "last gone", "moved")]
    for number, operations in enumerate(chosen):
        edit("a.docx", f"plain{number}.docx", *operations)
        edit("a.docx", tracked := f"tracked{number}.docx", *operations, track=True)
        jobs += [(f"plain{number}.docx", AS_IT_IS), (tracked, ACCEPT), (tracked, REJECT)]
    old, *rest = reviewed(*jobs)
    assert rest[1::3] == rest[::3]
    assert rest[2::3] == [old] * len(chosen)
