"""What a list or the data holds reaches the filled file unchanged, or the fill says why it cannot."""

import json
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

from tests import reading
from tests.word_specimens import document, p, table


def letter(*paragraphs):
    return document("".join(map(p, paragraphs)), path="t.docx")


def rows(text):
    Path("r.csv").write_text(text, "utf-8")
    return "r.csv"


def book(name, *lines, formats=()):
    made = openpyxl.Workbook()
    for line in lines:
        made.active.append(line)
    for cell, code in zip(made.active[len(lines)], formats, strict=False):
        cell.number_format = code
    made.save(name)
    return name


def extract(name):
    return reading.extract(Path(name))


def first_row(name):
    return [cell.value for cell in openpyxl.load_workbook(name, data_only=True).active[1]]


def merging(template, given, *more):
    return "edit", template, "--each", given, "--out", "out/{{row}}" + Path(template).suffix, *more


def filling(template, **values):
    Path("d.json").write_text(json.dumps(values))
    return "edit", template, "--data", "d.json", "--out", "o" + Path(template).suffix


def test_a_workbook_gets_what_the_lists_cells_hold_and_not_what_they_show(succeeds):
    moment = datetime(2026, 3, 4, 9, 30, 15)
    lines = ["name", "base", "rate", "day", "big"], ["Ann", 40000.4, 0.0517, moment, 1234567]
    given = book("r.xlsx", *lines, formats=["@", "#,##0", "0%", "mmm yyyy", '0.0,,"M"'])
    template = book("t.xlsx", ["{{name}}", "{{base}}", "{{rate}}", "{{day}}", "{{big}}", "=B1*C1"])
    succeeds(*merging(template, given))
    assert first_row("out/1.xlsx") == [*lines[1], pytest.approx(2068.02068)]
    assert "40,000\t5%" in extract("out/1.xlsx").text


@pytest.mark.parametrize("template", [lambda: letter("{{k}} {{a|money}}"), lambda: book("t.xlsx", ["{{a}}"])])
def test_a_point_that_may_part_thousands_is_not_guessed_at(refused, succeeds, template):
    arguments = merging(name := template(), rows("k;a\nA;1.200\nB;950\n"))
    assert "`decimal`" in refused(*arguments)
    succeeds(*arguments, "--decimal", ",")
    assert "1,200" in extract("out/1" + Path(name).suffix).text


def test_such_a_figure_can_still_be_shown_as_it_is(succeeds):
    succeeds(*merging(letter("{{k}} {% if a %}{{a}}{% endif %}"), rows("k;a\nA;1.200\nB;950\n")))
    assert extract("out/1.docx").text == "A 1.200"


def test_results_and_word_s_own_totals_keep_the_lists_decimal_comma(succeeds):
    total = '<w:p><w:fldSimple w:instr="=SUM(ABOVE)"><w:r><w:t>0</w:t></w:r></w:fldSimple></w:p>'
    lines = table([p("{{items.qty * items.price}}"), p("{{items.price}}")], [p("Sum"), total])
    template = document(p("{{no}}") + lines, path="t.docx")
    succeeds(*merging(template, rows("no;qty;price\nA;1;1.200\nA;2;10,50\n"), "--group", "no"))
    assert extract("out/1.docx").text.split() == ["A", "1200", "1.200", "21,00", "10,50", "Sum", "1.210,50"]


def test_words_spell_the_figure_that_the_document_shows(succeeds):
    given = book("r.xlsx", ["name", "net"], ["Ann", 38966.6025], formats=["@", "#,##0"])
    succeeds(*merging(letter("{{name}} {{net|大寫}}", "{{net}}"), given))
    assert extract("out/1.docx").text.split() == ["Ann", "參萬捌仟玖佰陸拾柒元整", "38,967"]
    succeeds(*filling(letter("{{net|大字}}", "{{net|money('JPY')}}"), net=19.6))
    assert extract("o.docx").text.split() == ["弐拾円", "¥20"]


@pytest.mark.parametrize(
    "typed", ["{{ y }", "{ y }}", "{{y", "{% if x }", "{ if x %}", "｛｛x｝｝", "{ {y}}"]
)
def test_a_tag_with_the_wrong_braces_is_named(succeeds, refused, typed):
    template = letter("{{x}}", typed)
    assert f"Not filled in: {typed}. Mend the braces" in succeeds(*filling(template, x=1))
    assert "wrong braces" in succeeds("check", "o.docx")
    assert typed in refused(*merging(template, rows("x\nAnn\n")))


def test_braces_of_tex_and_json_are_no_tags(succeeds):
    assert "warning" not in succeeds(*filling(letter(r'{{x}} \frac{a}{\sqrt{b}} {"a": {"b": c}}'), x=1))


def test_a_spreadsheets_error_is_no_value(succeeds, refused):
    template = letter("{{x}} {{y}}")
    assert '"y" has no value but #DIV/0! in row 2' in refused(
        *merging(template, rows("x,y\nA,#DIV/0!\nB,5\n"))
    )
    assert "y is #N/A. [error_value]" in succeeds(*filling(template, x=1, y="#N/A"))


def test_two_digits_read_as_a_year_of_the_republic_are_a_guess(succeeds):
    said = succeeds(*merging(letter("{{k}} {{d|date}}"), rows("k,d\nA,115/10/05\nB,26/10/05\n")))
    assert "26/10/05 was read as 1937-10-05" in said


def test_a_vertical_tab_breaks_a_line(succeeds):
    succeeds(*merging(letter("{{k}} {{to}}"), rows("k,to\nA,one\vtwo\n")))
    assert extract("out/1.docx").text == "A one\ntwo"


@pytest.mark.parametrize("blank", [None, "", " "])
def test_a_blank_leaves_a_cell_truly_empty(succeeds, blank):
    succeeds(*filling(book("t.xlsx", ["{{a}}", "{{b}}", "=A1+B1"]), a=5, b=blank))
    assert first_row("o.xlsx") == [5, None, 5]


def test_an_error_that_a_value_causes_is_not_the_templates(succeeds):
    template = book("t.xlsx", ["{{a}}", "{{b}}", "=A1+B1"])
    assert "error: Sheet!C1" in succeeds(*filling(template, a=5, b="soon"), "--accept-errors")
    assert "#VALUE!" not in succeeds(*filling(template, a=5))


@pytest.mark.parametrize(
    "template", [lambda: letter("{{a}} {{b}}"), lambda: book("t.xlsx", ["{{a}}", "{{b}}"])]
)
def test_a_tag_in_a_value_is_text_to_check_too(succeeds, template):
    succeeds(*filling(name := template(), a="{{b}} {% if c %}", b="{{d}"))
    assert "No problems found." in succeeds("check", "o" + Path(name).suffix)


@pytest.mark.parametrize("name", ["o.docx", "o.pdf"])
def test_it_is_so_in_every_row_of_a_combined_file(succeeds, name):
    succeeds("edit", letter("{{a}}"), "--each", rows("a\nAnn\n{{a}}\n"), "--combine", name)
    assert "No problems found." in succeeds("check", name)


def test_what_is_left_says_what_would_fill_it(succeeds):
    template = letter("{{x}} {% if discount %}D{% endif %} {{x + y}}", "{{items.amout}}")
    said = succeeds(*filling(template, x=1, y=None, items=[{"amount": 1}]))
    for hint in ('"amount" for "amout"', '"discount" as false', "(y | default(0))"):
        assert hint in said


def test_a_group_is_advised_by_what_its_columns_hold(refused):
    template, given = letter("{{no}} {{to}} {{items.a|sum}}"), rows("no,to,a\nA,X,1\nA,Y,2\n")
    assert "list it with {{items.to}}" in refused(*merging(template, given, "--group", "no"))
    assert '"No." (nearest: "no")' in refused(*merging(template, given, "--group", "No."))
