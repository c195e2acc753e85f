"""What a Word document works out from its text stays true through an edit."""

import shutil
from pathlib import Path

import docx
import pytest

from artifacts.documents.errors import InputError
from artifacts.documents.formats.pdf.pages import open_pdf
from tests.editing import edit
from tests.reading import extract
from tests.specimens import parts, patch, run, shared, word

PAGE_OF_LINES = "line\n" * 60
NEW_PAGE = "<w:pPr><w:pageBreakBefore/></w:pPr>"


def replace(old, new, **more):
    return {"op": "replace", "old": old, "new": new, **more}


def mark(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def opening(code):
    return f"{mark('begin')}<w:r><w:instrText> {code} </w:instrText></w:r>{mark('separate')}"


def field(code, shown):
    return opening(code) + run(shown) + mark("end")


def heading(number, words):
    start = f'<w:bookmarkStart w:id="{number}" w:name="_Toc{number}"/>'
    return f'{NEW_PAGE}{start}{run(words)}<w:bookmarkEnd w:id="{number}"/>'


def report_with(first, second, *, typed=False, more=()):
    """Its contents give these pages for two headings, which LibreOffice puts on pages 2 and 3."""

    def entry(number, words, page):
        shown = run(page) if typed else field(rf"PAGEREF _Toc{number} \h", page)
        return f'<w:hyperlink w:anchor="_Toc{number}">{run(words)}<w:r><w:tab/></w:r>{shown}</w:hyperlink>'

    contents = opening(r"TOC \o \h") + entry(1, "Scope", first), entry(2, "Terms", second) + mark("end")
    body = heading(1, "Scope"), "Up to 3 items.", heading(2, "Terms"), *more, *[""] * 4, "Last words"
    return word("a.docx", *contents, *body)


def lines():
    return extract(Path("b.docx")).text.splitlines()


def codes(report):
    return [finding.code for finding in report.findings]


def test_the_contents_of_a_created_report_follow_an_edit_that_adds_pages(succeeds, office):
    for name in ("report.md", "photo_a.png"):
        shutil.copy(shared(f"cases/office/{name}"), name)
    succeeds("create", "report.md", "--toc", "--out", "a.docx")
    longer = replace("1.1 Findings", "1.1 Results", at="section:1.1 Findings")
    report = edit("a.docx", "b.docx", longer, replace("board", PAGE_OF_LINES * 2), office=office)
    succeeds("convert", "b.docx", "--out", "b.pdf")
    with open_pdf(Path("b.pdf")) as pdf:
        entries = [f"{each.get_title()}\t{each.get_dest().get_index() + 1}" for each in pdf.get_toc()]
    # A tab follows the number in the contents, and a space in a bookmark.
    listed = [line.replace("\t", " ", line.count("\t") - 1) for line in lines()]
    assert [line for line in listed if line in entries] == entries
    assert entries[1].startswith("1.1 Results")
    assert not entries[0].endswith("\t2")
    assert codes(report) == []
    assert b"updateFields" not in parts("b.docx")["word/settings.xml"]


@pytest.mark.parametrize(
    ("stored", "typed", "expected", "warned"),
    [
        (("2", "3"), True, ("2", "4"), []),
        (("", ""), False, ("2", "4"), []),
        (("3", "4"), False, ("3", "5"), ["contents_estimated"]),
        (("ii", "iii"), False, ("ii", "iv"), []),
    ],
)
def test_a_page_number_moves_as_far_as_its_heading_did(stored, typed, expected, warned, office):
    source = report_with(*stored, typed=typed, more=[run("See page ") + field("PAGEREF _Toc2", stored[1])])
    report = edit(source, "b.docx", replace("items", PAGE_OF_LINES), office=office)
    assert lines()[:2] == [f"Scope\t{expected[0]}", f"Terms\t{expected[1]}"]
    assert f"See page {expected[1]}" in lines()
    assert codes(report) == warned


def test_pages_that_are_numbered_anew_do_not_move_with_what_comes_before_them(office):
    report_with("1", "2")
    section = "<w:p><w:pPr><w:sectPr/></w:pPr>" + run("Preface") + "</w:p>"
    patch("a.docx", "word/document.xml", f"<w:p>{NEW_PAGE}", f"{section}<w:p>")
    patch("a.docx", "word/document.xml", "<w:cols", '<w:pgNumType w:fmt="upperRoman" w:start="1"/><w:cols')
    report = edit("a.docx", "b.docx", replace("Preface", PAGE_OF_LINES), office=office)
    assert (lines()[:2], codes(report)) == (["Scope\t1", "Terms\t2"], [])


@pytest.mark.usefixtures("without_libreoffice")
class TestWithoutLibreOffice:
    def test_the_words_follow_and_the_numbers_are_doubted(self):
        report = edit(report_with("2", "3"), "b.docx", {"op": "set", "at": "p5", "markdown": "New terms"})
        assert lines()[:2] == ["Scope\t2", "New terms\t3"]
        assert codes(report) == ["contents_stale"]

    def test_a_heading_that_is_replaced_everywhere_changes_its_entry_once(self):
        edit(report_with("2", "3"), "b.docx", replace("Terms", "Terms and fees"))
        assert lines()[1] == "Terms and fees\t3"

    @pytest.mark.parametrize("operation", [replace("3 items", "4 items"), replace("Last words", "The end")])
    def test_it_is_not_needed_where_no_heading_can_have_moved(self, operation):
        assert codes(edit(report_with("2", "3"), "b.docx", operation)) == []

    @pytest.mark.parametrize("typed", [False, True])
    def test_a_page_number_is_no_text_to_replace(self, typed):
        report = edit(report_with("2", "3", typed=typed), "b.docx", replace("3", "7", count=1))
        assert lines()[1:4] == ["Terms\t3", "Scope", "Up to 7 items."]
        assert "a page number" in report.findings[0].message

    def test_nor_is_the_number_of_the_page_itself(self):
        with pytest.raises(InputError, match="only in a page number"):
            edit(word("a.docx", run("Page ") + field("PAGE", "1")), "b.docx", replace("1", "2"))

    def test_a_cross_reference_repeats_the_new_heading(self):
        word("a.docx", heading(1, "Scope"), run("See ") + field(r"REF _Toc1 \h", "Scope"))
        edit("a.docx", "b.docx", replace("Scope", "Purpose", at="p1"))
        assert lines() == ["Purpose", "See Purpose"]

    def test_a_changed_date_is_not_put_back_by_word(self):
        report = edit(word("a.docx", field("DATE", "5 May")), "b.docx", replace("May", "June"))
        assert b'w:fldLock="1"' in parts("b.docx")["word/document.xml"]
        assert codes(report) == ["not_kept"]

    def test_a_filled_content_control_no_longer_looks_like_its_prompt(self):
        prompt = run("Click here", '<w:rStyle w:val="PlaceholderText"/>')
        control = f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{prompt}</w:sdtContent></w:sdt>"
        edit(word("a.docx", control), "b.docx", replace("Click here", "Mei"))
        assert "PlaceholderText" not in docx.Document("b.docx").element.xml
        assert lines() == ["Mei"]
