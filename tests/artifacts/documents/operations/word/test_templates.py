import json
import zipfile
from pathlib import Path

import docx
import pytest
from docx.shared import Cm

from tests import word_specimens
from tests.deck_specimens import picture
from tests.specimens import run, text_box
from tests.word_specimens import KINDS, elements, field, item, p, scheme, story, table

ITEMS = [
    {"name": "Desk", "qty": 2, "price": "1,200", "parts": ["top", "legs"]},
    {"name": "{{x}} <b>", "qty": 1, "price": 50, "parts": []},
]
W14 = 'xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml"'
W15 = 'xmlns:w15="http://schemas.microsoft.com/office/word/2012/wordml"'


def document(body, **more):
    """Without python-docx's styles, which take most of the time of checking a file."""
    made = docx.Document(path := word_specimens.document(body, **more))
    made.styles.element[:] = made.styles.element.xpath("w:docDefaults | w:style[@w:default]")
    for key in [key for key, link in made.part.rels.items() if link.reltype.endswith("stylesWithEffects")]:
        del made.part.rels[key]
    made.save(path)
    return path


def fill(**values):
    return {"op": "fill", "values": values}


def rows(*texts):
    return table(*([p(cell) for cell in row] for row in texts))


def merge(name, switches=""):
    return field(f" MERGEFIELD {name} {switches}", f"«{name}»")


def nested(*code):
    """A field whose code is these words and fields."""
    edge = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    words = '<w:r><w:instrText xml:space="preserve">{}</w:instrText></w:r>'.format
    inner = "".join(each if each.startswith("<") else words(each) for each in code)
    return edge("begin") + inner + edge("separate") + run("old") + edge("end")


def control(tag, kind="<w:showingPlcHdr/><w:text/>", content=None):
    content = content or run("Click here", '<w:color w:val="808080"/>')
    return f'<w:sdt><w:sdtPr><w:tag w:val="{tag}"/><w:id w:val="7"/>{kind}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>'  # noqa: E501


def found(path):
    return docx.Document("b.docx").element.xpath(path)


def test_a_row_is_repeated_with_its_neighbours_and_totals_follow(revised):
    source = document(
        rows(
            ("No", "Item", "Amount"),
            ("{{loop.index}}", "{{items.name}}", "{{ items.qty * items.price | money }}"),
            ("", "{{items.qty}} pieces", ""),
            ("Total", "{{ items.qty | sum }}", field(" =SUM(ABOVE) ", "0")),
        )
    )
    assert revised(source, fill(items=ITEMS, x="no"))[2:] == [
        "| 1 | Desk | 2,400 |",
        "|  | 2 pieces |  |",
        "| 2 | {{x}} <b> | 50 |",
        "|  | 1 pieces |  |",
        "| Total | 3 | 2,450 |",
    ]
    assert "  t1.r2 to t1.r3: now 4 rows" in revised.report.done
    assert revised(source, fill(items=[]))[2:] == ["| Total | 0 | 0 |"]


def test_a_list_within_an_item_repeats_its_own_paragraph(revised):
    body = (
        p("{{items.name}}")
        + item("{{items.parts}}")
        + rows(("Item", "Parts"), ("{{items.qty}}", "{{items.parts}}"))
    )
    lines = revised(
        document(
            p("Start") + body.replace("<w:tbl>", p("Then") + "<w:tbl>"), lists=scheme(("decimal", "%1."))
        ),
        fill(items=ITEMS),
    )
    assert lines[1:5] == ["Desk", "1. top", "2. legs", "{{x}} <b>"]
    assert lines[-2:] == ["| 2 | top<br>legs |", "| 1 |  |"]


def test_a_numbered_list_starts_again_under_each_item(revised):
    source = document(p("{{teams.name}}") + item("{{teams.people}}"), lists=scheme(("decimal", "%1.")))
    teams = [{"name": "A", "people": ["a", "b"]}, {"name": "B", "people": ["c"]}]
    assert revised(source, fill(teams=teams)) == ["A", "1. a", "2. b", "B", "1. c"]


def test_a_total_within_an_item_is_that_items_own(revised):
    source = document(
        p("{{orders.no | first}}: {{ orders.lines.qty | sum }} of {{ orders.no | join }} to {{orders.no}}")
    )
    orders = [
        {"no": "A1", "lines": [{"qty": 1}, {"qty": 2}]},
        {"no": "B2"},
        {"no": "C3", "lines": [{"qty": 4}]},
    ]
    lines = revised(source, fill(orders=orders))
    assert [line.partition(" of")[0] for line in lines] == ["A: 3", "B: 0", "C: 4"]
    assert lines[0].endswith("of A1, B2, C3 to A1")


def test_two_lists_side_by_side_are_never_multiplied(revised, refusal):
    values = fill(a=[1, 2], b=["x", "y", "z"])
    assert revised(document(rows(("A", "B"), ("{{a}}", "{{b}}"))), values)[2:] == ["| 1<br>2 | x<br>y<br>z |"]
    assert "{{b}} in p1: it stands beside another list" in refusal(document(p("{{a}} {{b}}")), values)


def test_tables_that_a_loop_repeats_stay_apart(revised):
    revised(document(p("{% for i in items %}") + rows(("{{i.qty}}",)) + p("{% endfor %}")), fill(items=ITEMS))
    assert [each.tag.rpartition("}")[2] for each in found("w:body/*")] == ["tbl", "p", "tbl", "p", "sectPr"]


def test_blocks_span_paragraphs_and_rows_and_leave_no_empty_ones(revised):
    source = document(
        p("{%p if vip %}") + p("Gold") + p("{% else %}") + p("Plain") + p("{%p endif %}")
        + p("{% if vip %}Only for gold{% endif %}")
        + rows(
            ("A", "B"),
            ("{%tr for i in items %}", ""),
            ("{{i.qty}}", "{{who}}"),
            ("{%tr endfor %}", ""),
            ("{% if vip %}Discount", "5{% endif %}"),
            ("{% for i in items %}{{loop.index}}", "{{i.price}}{% endfor %}"),
        )
        + p("End")
    )  # fmt: skip
    lines = revised(source, fill(vip=False, items=ITEMS, who="Mei"))
    assert lines[3:] == ["| 2 | Mei |", "| 1 | Mei |", "| 1 | 1,200 |", "| 2 | 50 |", "End"]
    assert [each.text for each in docx.Document("b.docx").paragraphs] == ["Plain", "End"]


def test_a_loop_within_a_paragraph_keeps_the_formatting_of_its_runs(revised):
    words = (
        run("{% for i in it")
        + run("ems %}")
        + run("{{i.q", "<w:b/>")
        + run("ty}} × {{i.price}}; {% endfor %}")
    )
    assert revised(document(p(words)), fill(items=ITEMS)) == ["2 × 1,200; 1 × 50;"]
    assert found("//w:r[w:rPr/w:b]/w:t/text()") == ["2", "1"]


def test_a_second_fill_finishes_what_the_first_had_no_values_for(revised):
    source = document(p("{% if vip %}") + p("Dear {{name}}") + p("{% endif %}") + p("{{items.qty}}"))
    assert revised(source, fill(name="Mei")) == ["{% if vip %}", "Dear Mei", "{% endif %}", "{{items.qty}}"]
    assert "{% if vip %}" in revised.report.findings[0].message
    assert revised(Path("b.docx").rename("c.docx"), fill(vip=True, items=ITEMS)) == ["Dear Mei", "2", "1"]


def test_other_operations_reach_every_copy(revised, refusal):
    source = document(p("May: {{items.qty}} {{left}}") + p("{{a}}"))
    replace = {"op": "replace", "old": "May", "new": "June"}
    lines = revised(source, fill(items=ITEMS, a="{{items.qty}}"), replace)
    assert lines == ["June: 2 {{left}}", "June: 1 {{left}}", "{{items.qty}}"]
    assert [each.message for each in revised.report.findings] == ["Not filled in: {{left}}."]
    assert "in one `fill`" in refusal(source, fill(items=ITEMS), fill(a=1))


def test_headers_text_boxes_and_notes_are_filled_and_copies_have_their_own_ids(revised):
    mark = '<w:bookmarkStart w:id="1" w:name="here"/><w:bookmarkEnd w:id="1"/>'
    note = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    box = text_box("Box {{items.price}}").replace(
        "<mc:AlternateContent>",
        '<mc:AlternateContent xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006">',
    )
    source = document(
        p(mark + run("{{items.qty}}") + note + control("who") + box),
        section='<w:headerReference w:type="default" r:id="header1.xml"/>',
        parts={
            "header1.xml": story("header", p("{% if who %}To {{who}}{% endif %}")),
            "footnotes.xml": story(
                "footnotes", f'<w:footnote w:id="2">{p("At {{items.price}}")}</w:footnote>'
            ),
        },
    )
    text = "\n".join(revised(source, fill(items=ITEMS, who="Mei")))
    assert all(each in text for each in ("To Mei", "At 1,200", "At 50", "Box 1,200", "Box 50"))
    assert "{{" not in text
    assert not revised.report.findings
    assert len(found("//w:bookmarkStart")) == 1
    assert len(set(found("//w:sdtPr/w:id/@w:val"))) == 2


def test_a_value_cannot_change_the_rest_of_a_links_address(revised, refusal):
    made = docx.Document(document(""))
    for address in ("https://example.com/?q=%7b%7bitems.name%7d%7d", "{{site}}"):
        key = made.part.relate_to(address, f"{KINDS}/hyperlink", is_external=True)
        made.element.body[-1].addprevious(
            *elements(p(f'<w:hyperlink r:id="{key}">{run("Open")}</w:hyperlink>'))
        )
    made.save("a.docx")
    revised("a.docx", fill(items=[{"name": "a&b=c"}, {"name": "台"}], site="www.example.org/a"))
    assert [each.hyperlinks[0].address for each in docx.Document("b.docx").paragraphs] == [
        "https://example.com/?q=a%26b%3Dc",
        "https://example.com/?q=%E5%8F%B0",
        "https://www.example.org/a",
    ]
    assert "is no address" in refusal("a.docx", fill(site="file:///c:/a.exe"))


def test_pictures_fill_tags_and_frames_and_a_path_alone_stays_text(revised, refusal):
    Path("seal.png").write_bytes(picture(200, 100, "red").getvalue())
    made = docx.Document(document(""))
    for text in ("{{ path | image(width='3cm') }}", "Seal: {{seal}}", "{{path}}"):
        made.add_paragraph(text)
    made.add_picture(picture(100, 100), Cm(4))._inline.docPr.set("descr", "{{path}}")
    made.save("a.docx")
    lines = revised("a.docx", fill(path="seal.png", seal={"image": "seal.png", "height": "10mm"}))
    sizes = [
        (round(each.width.cm, 1), round(each.height.cm, 1)) for each in docx.Document("b.docx").inline_shapes
    ]
    assert sizes == [(3, 1.5), (2, 1), (4, 2)]
    assert "seal.png" in lines
    assert len([name for name in zipfile.ZipFile("b.docx").namelist() if "media/" in name]) == 1
    assert "no such file" in refusal("a.docx", fill(path="absent.png"))


def test_merge_fields_become_text_and_the_data_source_is_forgotten(revised):
    source = document(
        p(run("Dear ") + merge("Title", r'\f " "') + merge("Last_Name", r"\* Upper \* MERGEFORMAT"))
        + p(merge("Floor", r'\b "Floor "'))
        + p(merge("Due", r'\@ "d MMMM yyyy"') + run(": ") + merge("Sum", r'\# "$#,##0.00"'))
        + p(nested(" IF ", merge("Sum"), ' &gt; 999 "Thanks, ', merge("Last_Name"), '" "Hello" '))
        + p(
            nested(
                " IF ",
                merge("Title"),
                ' = "D*" "One</w:instrText></w:r></w:p><w:p><w:r><w:instrText>Two" "" ',
            )
        )
        + p(merge("Later"))
    )
    made = docx.Document(source)
    asking = (
        '<w:mailMerge><w:mainDocumentType w:val="formLetters"/><w:dataType w:val="native"/></w:mailMerge>'
    )
    made.settings.element.xpath("w:defaultTabStop")[0].addprevious(*elements(asking))
    made.save(source)
    values = {"Title": "Dr", "Last Name": 'O"Neil', "Floor": "", "Due": "2026-03-09", "Sum": "1,200.5"}
    assert revised(source, fill(**values)) == [
        'Dear Dr O"NEIL',
        "9 March 2026: $1,200.50",
        'Thanks, O"Neil',
        "One",
        "Two",
        "«Later»",
    ]
    assert len(docx.Document("b.docx").paragraphs) == 5
    assert [each.message for each in revised.report.findings] == ["Not filled in: «Later»."]
    assert not docx.Document("b.docx").settings.element.xpath("w:mailMerge")


def test_content_controls_are_filled_by_their_kind(revised, refusal):
    choices = '<w:dropDownList><w:listItem w:displayText="Express" w:value="x"/></w:dropDownList>'
    bound = '<w:showingPlcHdr/><w:dataBinding w:xpath="/a[1]/city[1]" w:storeItemID="{1}"/><w:text/>'
    source = document(
        p(control("name"))
        + control("day", '<w:date><w:dateFormat w:val="yyyy/M/d"/></w:date>', p("Pick"))
        + p(control("post", choices))
        + p(control("agreed", f'<w14:checkbox {W14}><w14:checked w14:val="0"/></w14:checkbox>', run("☐")))
        + p(control("c1", bound))
    )
    values = {"name": "A\nB", "day": "2026-03-09", "post": "x", "agreed": "yes", "city": "Kobe"}
    assert revised(source, fill(**values)) == ["A", "B", "2026/3/9", "Express", "☒", "Kobe"]
    assert len(found("//w:sdt")) == 5
    assert not found("//w:showingPlcHdr | //w:dataBinding | //w:sdt[.//w:text]//w:color")
    assert 'it has "Express"' in refusal(source, fill(post="slow"))


def test_a_picture_control_takes_a_path(revised):
    Path("seal.png").write_bytes(picture(200, 100, "red").getvalue())
    made = docx.Document(document(""))
    made.add_picture(picture(100, 100), Cm(4))
    paragraph = made.paragraphs[0]._p
    [holder] = elements(control("seal", "<w:showingPlcHdr/><w:picture/>"))
    holder[1][:] = list(paragraph)
    paragraph.append(holder)
    made.save("a.docx")
    revised("a.docx", fill(seal="seal.png"))
    assert found("//w:sdt//wp:extent/@cy") == [str(Cm(2))]
    assert not found("//w:showingPlcHdr")


def test_a_block_that_cuts_a_field_leaves_its_words(revised):
    link = field(' HYPERLINK "https://example.com" ', "See{% if more %} also")
    assert revised(document(p(link) + p("this{% endif %}")), fill(more=False)) == ["See"]
    assert not found("//w:fldChar")


def test_a_loop_cannot_copy_a_large_table_without_end(refusal):
    source = document(p("{% for i in range(n) %}") + rows(*[("a", "b")] * 500) + p("{% endfor %}"))
    assert "steps for this data" in refusal(source, fill(n=10_000))


def test_a_repeating_section_has_an_item_for_each(revised):
    row = f"<w:tr><w:tc>{p(control('name'))}</w:tc>{control('qty', content=f'<w:tc>{p(chr(48))}</w:tc>')}</w:tr>"
    one = control("", f"<w15:repeatingSectionItem {W15}/>", row)
    section = control("items", f"<w15:repeatingSection {W15}/>", one * 3)
    source = document(rows(("Item", "Qty")).replace("</w:tbl>", f"{section}</w:tbl>") + p("End"))
    assert revised(source, fill(items=ITEMS))[2:] == ["| Desk | 2 |", "| {{x}} <b> | 1 |", "End"]
    assert not revised.report.findings


@pytest.mark.usefixtures("without_libreoffice")
def test_extract_lists_what_a_template_needs_and_check_finds_what_is_left(succeeds, cli):
    document(p("{% if vip %}{{items.qty|sum}}{% endif %}") + p(merge("Name") + control("city")))
    assert "vip (condition), items (list: qty (number)), Name, city]" in succeeds("extract", "a.docx")
    needs = json.loads(succeeds("extract", "a.docx", "--format", "json"))["needs"]
    assert needs[1]["fields"] == [{"name": "qty", "kind": "number", "optional": False}]
    assert '"{% if vip %}" was never filled in' in cli("check", "a.docx").out
    assert "template" not in succeeds("extract", str(document(p("Plain"))))
