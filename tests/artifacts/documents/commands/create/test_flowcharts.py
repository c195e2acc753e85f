import random
from itertools import combinations, pairwise

import pytest

from artifacts.documents.content.flow_layout.fitting import lay_out
from artifacts.documents.content.flow_layout.geometry import Box
from artifacts.documents.content.flowcharts import Direction, Edge, Shape, Stroke
from artifacts.documents.content.markdown.mermaid import read_flowchart, read_mermaid
from artifacts.documents.errors import InputError

APPROVAL = """flowchart TD
    A([Start]) --> B[Submit] --> C{Approved?}
    C -->|Yes| D[(Ledger)]
    C -. No .-> B
"""


def test_the_spellings_that_models_use_are_read():
    chart = read_flowchart(
        """%%{init: {"theme": "base"}}%%
        graph LR;
        a["Pay (net)<br/>#quot;30#quot;"]:::hot -- 是 --> b{OK?} ==>|"a|b"| c & d(Ship (air))
        subgraph team [Our team]
          c --- d
        end
        d <-.-> a; classDef hot fill:#f96; click a "https://example.com"
        """
    )
    assert chart.direction is Direction.RIGHT
    assert [node[1:] for node in chart.nodes] == [
        ('Pay (net)\n"30"', Shape.BOX, ""),
        ("OK?", Shape.DECISION, ""),
        ("c", Shape.BOX, "team"),
        ("Ship (air)", Shape.ROUNDED, "team"),
    ]
    assert chart.edges == (
        Edge("a", "b", "是"),
        Edge("b", "c", "a|b", Stroke.THICK),
        Edge("b", "d", "a|b", Stroke.THICK),
        Edge("c", "d", head=""),
        Edge("d", "a", "", Stroke.DOTTED, ">", ">"),
    )


def test_a_pie_becomes_a_chart():
    chart = read_mermaid('pie title Pets\n "Dogs" : 386\n "Cats" : 85.5')
    assert (chart.style.title, chart.categories, chart.values) == ("Pets", ("Dogs", "Cats"), [386, 85.5])


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("classDiagram\nA <|-- B", "classDiagram"),
        ("graph TD\nA --> B\nB -> C", "B -> C"),
        ("graph TD\nsubgraph S\nA", "lacks its end"),
        ("graph TD\n" + " --> ".join(f"n{each}" for each in range(60)), "50 boxes"),
    ],
)
def test_what_cannot_be_drawn_is_named(source, cause):
    with pytest.raises(InputError, match=cause):
        read_mermaid(source)


def random_chart(seed):
    chance = random.Random(seed)
    count = chance.randrange(4, 10)
    lines = [f"graph {chance.choice(['TD', 'LR', 'BT', 'RL'])}"]
    for node in range(count):
        opening, closing = chance.choice(["[]", "[]", "{}"])
        lines.append(f"n{node}{opening}{chance.choice(['Go', 'Check the order', '確認訂單內容'])}{closing}")
    pairs = [(chance.randrange(max(node - 3, 0), node), node) for node in range(1, count)]
    pairs += [(chance.randrange(count), chance.randrange(count)) for _ in range(count // 3)]
    lines += [f"n{start} -->{chance.choice(['', '|yes|', '|資料不全|'])} n{end}" for start, end in pairs]
    return read_flowchart("\n".join(lines + ["subgraph Team", "n1 & n2", "end"] * (seed % 3 == 0)))


def test_no_arrow_runs_through_a_box_or_another_label_and_nothing_overlaps():
    for chart in map(random_chart, range(25)):
        drawing = lay_out(chart, 450, 560, 10)
        boxes = [drawing.boxes[node.key] for node in chart.nodes]
        labels = [arrow.label for arrow in drawing.arrows if arrow.label]
        assert sorted(arrow.edge[:3] for arrow in drawing.arrows) == sorted(edge[:3] for edge in chart.edges)
        assert not any(one.meets(other) for one, other in combinations(boxes + labels, 2))
        for arrow in drawing.arrows:
            for stretch in (Box.around(list(pair)) for pair in pairwise(arrow.points)):
                assert min(stretch.width, stretch.height) < 0.1
                assert not any(stretch.meets(box) for box in boxes + labels if box != arrow.label)


def test_a_long_row_is_folded_to_keep_its_type():
    chart = read_flowchart("graph LR\n" + " --> ".join(f"n{each}[需求訪談]" for each in range(10)))
    drawing = lay_out(chart, 450, 560, 10)
    assert drawing.size >= 9
    assert drawing.bounds.width <= 450
    assert 1 < len({round(box.y) for box in drawing.boxes.values()}) < 4


def test_a_report_has_one_drawing_that_says_what_it_shows(make):
    made = make(f"```mermaid\n{APPROVAL}```", "docx")
    (description,) = made.find("word/document.xml", "//*[local-name()='docPr']/@descr")
    assert "Approved? → Submit (No)" in description
    texts = made.find("word/document.xml", "//w:txbxContent//w:t/text()")
    assert texts == ["Start", "Submit", "Approved?", "Ledger", "Yes", "No"]


def test_a_slides_connectors_are_glued_to_their_boxes(make):
    made, slide = make(f"## Approval\n\n```mermaid\n{APPROVAL}```", "pptx"), "ppt/slides/slide1.xml"
    names = {own.get("id"): own.get("name") for own in made.find(slide, "//p:cNvPr")}
    starts, ends = (map(names.get, made.find(slide, f"//a:{tag}/@id")) for tag in ("stCxn", "endCxn"))
    assert set(zip(starts, ends, strict=True)) == {
        ("Start", "Submit"),
        ("Submit", "Approved?"),
        ("Approved?", "Ledger"),
        ("Approved?", "Submit"),
    }


def test_a_loops_label_is_in_its_middle_and_widens_no_gap():
    drawing = lay_out(read_flowchart("graph LR\nA --> B --> C --> D\nD -->|Next building| A"), 450, 560, 10)
    xs = [drawing.boxes[key].x for key in "ABCD"]
    assert len({round(b - a) for a, b in pairwise(xs)}) == 1
    assert drawing.arrows[-1].label.x == pytest.approx((xs[0] + xs[-1]) / 2)


@pytest.mark.parametrize("direction", ["LR", "TD"])
def test_each_answer_leaves_by_its_own_corner(direction):
    chart = read_flowchart(
        f"graph {direction}\nA{{Valid?}} -->|No| B\nA -->|Yes| C{{Covered?}}\nC -->|No| D\n"
        "C -->|Yes| E{Large?}\nE -->|Yes| F\nE -->|No| G"
    )
    drawing = lay_out(chart, 900, 900, 10)
    assert len({arrow.points[0] for arrow in drawing.arrows}) == 6
    assert len({round(drawing.boxes[key].width) for key in "ACE"}) == 1
