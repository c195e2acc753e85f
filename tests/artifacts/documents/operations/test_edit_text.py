from pathlib import Path

import docx
import pptx
import pytest
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from tests.reading import extract
from tests.specimens import changed_parts, deck, parts, png, run, text_box, word

pytestmark = pytest.mark.usefixtures("without_libreoffice")
EDIT = ("edit", "a.docx", "--out", "b.docx")
EDIT_DECK = ("edit", "a.pptx", "--out", "b.pptx")


def runs():
    return [(piece.text, piece.bold) for piece in docx.Document("b.docx").paragraphs[0].runs if piece.text]


def text():
    return extract(Path("b.docx")).text


def test_a_word_that_spans_two_runs_is_replaced_and_everything_else_is_kept(succeeds, tmp_path):
    document = docx.Document(word("a.docx", run("期限：五", "<w:b/>") + run("月底")))
    document.add_picture(png())
    document.save("a.docx")

    out = succeeds(*EDIT, "--replace", "五月", "六週")

    assert out.splitlines() == [
        'Replaced "五月" with "六週" in 1 place.',
        '  p1: "期限：五月底" → "期限：六週底"',
        f"📎DELIVER:{tmp_path}/b.docx",
    ]
    assert runs() == [("期限：六週", True), ("底", None)]
    assert changed_parts("a.docx", "b.docx") == {"word/document.xml"}
    assert len(docx.Document("b.docx").inline_shapes) == 1


def test_a_bold_label_stays_the_only_bold_text(succeeds):
    word("a.docx", run("Due: ", "<w:b/>") + run("May"))
    succeeds(*EDIT, "--replace", "Due: May", "Due: June")
    assert runs() == [("Due: ", True), ("June", None)]


def test_headers_tables_and_both_copies_of_a_text_box_are_changed(succeeds):
    document = docx.Document(word("a.docx", run("Acme") + text_box("Acme")))
    document.sections[0].header.paragraphs[0].text = "Acme"
    document.add_table(1, 1).cell(0, 0).text = "Acme"
    document.save("a.docx")
    assert "in 4 places" in succeeds(*EDIT, "--replace", "Acme", "R&D <Ltd>")
    assert text().count("R&D <Ltd>") == 4
    assert not any(b"Acme" in part for part in parts("b.docx").values())


def test_two_texts_can_be_swapped(succeeds):
    word("a.docx", "甲方 pays 乙方")
    succeeds(*EDIT, "--replace", "甲方", "乙方", "--replace", "乙方", "甲方")
    assert text() == "乙方 pays 甲方"


def test_placeholders_are_filled_from_flags_and_a_file(succeeds):
    word("a.docx", run("To {{ Cus") + run("tomer }}: {{total}}"), "{{地址}}")
    Path("values.json").write_text('{"customer": "Old", "total": 1.50, "地址": "台北\\n中山區"}', "utf-8-sig")
    succeeds(*EDIT, "--data", "values.json", "--fill", "customer=A={{total}}")
    assert text() == "To A={{total}}: 1.50\n台北\n中山區"


def test_what_was_left_unfilled_or_unused_is_reported(succeeds):
    word("a.docx", "{{name}} {{date}}")
    out = succeeds(*EDIT, "--fill", "name=Mei", "--fill", "data=May")
    assert "Not filled in: {{date}}" in out
    assert 'no placeholder for "data"' in out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "No change was asked for"),
        (["--replace", "Dear", "Hello", "--replace", "absent", "x"], '"absent" was not found'),
        (["--replace", "", "x"], "is empty"),
        (["--replace", "Dear", "\x07"], "U+0007"),
        (["--fill", "other=x"], "the document has {{name}}"),
        (["--fill", "name"], "is not a name, then ="),
        (["--set", "A1=1"], "has no cells"),
        (["--pages", "1"], "only PDFs"),
        (["--replace", "Dear", "x", "--out", "b.odt"], "`convert` changes formats"),
        (["--data", "list.json"], "must hold one object"),
        (["--data", "broken.json"], "line 2: this is not valid JSON"),
        (["--data", "nan.json"], '"name" is nan'),
    ],
)
def test_an_edit_that_cannot_be_made_writes_nothing(arguments, cause, refused):
    word("a.docx", "Dear {{name}}")
    Path("nan.json").write_text('{"name": NaN}')
    Path("list.json").write_text("[1]")
    Path("broken.json").write_text('{"name":\n}')
    assert cause in refused(*EDIT, *arguments)


def test_slides_and_notes_are_changed_and_a_charts_data_is_mentioned(succeeds, refused):
    presentation = pptx.Presentation(deck("a.pptx", ["五月の売上", "{{lead}}"]))
    slide = presentation.slides[0]
    slide.notes_slide.notes_text_frame.text = "五月"
    data = CategoryChartData()
    data.categories = ["五月", "七月"]
    data.add_series("Sales", [1, 2])
    slide.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 100, 100, data)
    presentation.save("a.pptx")

    assert "stands only in a chart's data" in refused(*EDIT_DECK, "--replace", "七月", "八月")
    out = succeeds(*EDIT_DECK, "--replace", "五月", "六月", "--fill", "lead=Mei")

    assert "also stands in a chart's data" in out
    slide = pptx.Presentation("b.pptx").slides[0]
    assert [shape.text for shape in slide.placeholders] == ["六月の売上", "Mei"]
    assert changed_parts("a.pptx", "b.pptx") == {"ppt/slides/slide1.xml", "ppt/notesSlides/notesSlide1.xml"}


def test_new_text_that_overflows_a_slide_is_reported(cli):
    deck("a.pptx", ["Title", "{{body}}"])
    assert "slide 1: The text" in cli(*EDIT_DECK, "--fill", "body=" + "很長的句子。" * 200).out
