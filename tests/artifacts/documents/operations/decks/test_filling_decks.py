"""A list in a fill repeats the row, list item or slide that names it."""

from pathlib import Path

import pptx
import pytest
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

from artifacts.documents.errors import InputError
from tests.deck_specimens import full, picture
from tests.editing import edit

REGIONS = [
    {"name": "North", "best": True, "stores": [{"name": "A", "sales": 5}, {"name": "B", "sales": 7}]},
    {"name": "{{year}}", "best": False, "stores": [{"name": "C", "sales": 3}]},
]


@pytest.fixture
def deck():
    return pptx.Presentation()


def slide(deck, title, body=None, layout=None):
    new = deck.slides.add_slide(deck.slide_layouts[layout or (1 if body else 5)])
    new.shapes.title.text = title
    if body:
        new.placeholders[1].text = body
    return new


def table(on, *rows):
    frame = on.shapes.add_table(len(rows), len(rows[0]), *map(Inches, (0.5, 1.6, 4, 0.4 * len(rows))))
    for row, texts in zip(frame.table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    return frame.table


def box(on, text, top=6):
    on.shapes.add_shape(1, *map(Inches, (0.5, top, 3, 0.5))).text_frame.text = text


def fill(deck, *later, **values):
    deck.save("a.pptx")
    edit("a.pptx", "b.pptx", {"op": "fill", "values": values}, *later)
    return list(pptx.Presentation("b.pptx").slides)


def texts(on):
    return [shape.text_frame.text for shape in on.shapes if shape.has_text_frame]


def rows(on):
    found = next(shape.table for shape in on.shapes if getattr(shape, "has_table", False))
    return [[cell.text for cell in row.cells] for row in found.rows]


def test_a_list_item_is_repeated_and_a_condition_drops_one(deck):
    slide(deck, "Plan {{year}}", "{{regions.name}}\n{% if draft %}Draft{% endif %}\nEnd")
    assert texts(fill(deck, regions=REGIONS, year=2026, draft=False)[0]) == [
        "Plan 2026",
        "North\n{{year}}\nEnd",
    ]


def test_each_item_has_a_slide_with_its_own_table_chart_notes_and_shapes(deck):
    own = slide(deck, "{{regions.name}}")
    table(own, ["Store"], ["{{regions.stores.name}}"])
    box(own, "{% if regions.best %}Best{% endif %}")
    own.notes_slide.notes_text_frame.text = "On {{regions.name}}"
    data = CategoryChartData()
    data.categories = ["{{regions.stores.name}}"]
    data.add_series("Sales {{regions.stores.sales}}", [1])
    chart = own.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *map(Inches, (5, 2, 4, 4)), data).chart
    chart.chart_title.text_frame.text = "In {{regions.name}}"
    slide(deck, "End {{year}}")
    slides = fill(deck, regions=REGIONS, year=2026)
    assert list(map(texts, slides)) == [["North", "Best"], ["{{year}}"], ["End 2026"]]
    assert list(map(rows, slides[:2])) == [[["Store"], ["A"], ["B"]], [["Store"], ["C"]]]
    assert [each.notes_slide.notes_text_frame.text for each in slides[:2]] == ["On North", "On {{year}}"]
    charts = [shape.chart for each in slides for shape in each.shapes if getattr(shape, "has_chart", False)]
    shown = [(c.chart_title.text_frame.text, c.series[0].name, c.series[0].values) for c in charts]
    assert shown == [("In North", "Sales", (5, 7)), ("In {{year}}", "Sales", (3,))]


def test_a_block_from_a_title_or_notes_takes_whole_slides(deck):
    slide(deck, "{% if draft %}Internal", "Secret")
    slide(deck, "{% for r in regions %}{{r.name}}")
    slide(deck, "Stores", "{{r.stores.name}}").notes_slide.notes_text_frame.text = "{% endfor %}"
    slides = fill(deck, regions=REGIONS, draft=False)
    assert list(map(texts, slides)) == [["North"], ["Stores", "A\nB"], ["{{year}}"], ["Stores", "C"]]


def test_a_long_table_goes_on_under_its_header_and_clear_of_what_is_under_it(deck):
    own = slide(deck, "Prices")
    table(own, ["Item", "Sum"], ["{{items.n}}", "{{items.n}}"], ["Total", "{{ items.n | sum }}"])
    box(own, "Without tax", top=3)
    slides = fill(deck, items=[{"n": n} for n in range(1, 31)])
    assert [texts(each)[0] for each in slides] == ["Prices", *["Prices (cont.)"] * (len(slides) - 1)]
    assert {tuple(rows(each)[0]) for each in slides} == {("Item", "Sum")}
    assert [row[1] for each in slides for row in rows(each)[1:]] == [*map(str, range(1, 31)), "465"]
    for _, frame, note in (each.shapes for each in slides):
        assert frame.top + frame.height <= note.top <= deck.slide_height - note.height


def test_a_merged_label_covers_its_own_group(deck):
    grid = table(slide(deck, "Stores"), ["{{regions.name}}", "All"], ["", "{{regions.stores.name}}"])
    grid.cell(0, 0).merge(grid.cell(1, 0))
    found = fill(deck, regions=REGIONS)[0].shapes[1].table
    assert [found.cell(row, 0).span_height for row in (0, 3)] == [3, 2]


def test_pictures_fill_placeholders_shapes_and_pictures_undistorted(deck):
    Path("tall.png").write_bytes(picture(40, 80).getvalue())
    own = slide(deck, "{{people.name}}", layout=8)
    own.placeholders[1]._element.nvSpPr.cNvPr.set("descr", "{{people.photo}}")
    own.shapes.add_picture(picture(), 0, 0)._element.nvPicPr.cNvPr.set("descr", "{{people.photo}}")
    box(own, "{{ people.photo | image }}")
    slides = fill(deck, people=[{"name": "a", "photo": "tall.png"}, {"name": "b", "photo": None}])
    shown = [[round(s.height / s.width, 2) for s in each.shapes if hasattr(s, "image")] for each in slides]
    assert (shown, len(slides[1].shapes)) == ([[2, 2, 2], []], 2)


def test_a_later_operation_sees_the_filled_deck(deck):
    slide(deck, "{{regions.name}}", "Old")
    slides = fill(deck, {"op": "set", "at": "slide2.shape1", "markdown": "New"}, regions=REGIONS)
    assert [texts(each)[1] for each in slides] == ["Old", "New"]


def test_every_kind_of_slide_can_be_repeated():
    full("full.pptx")
    deck = pptx.Presentation("full.pptx")
    for each in deck.slides:
        box(each, "{{regions.name}}")
    slides = fill(deck, regions=REGIONS)
    assert [texts(each)[-1] for each in slides] == ["North"] * len(deck.slides) + ["{{year}}"] * len(
        deck.slides
    )


def test_a_deck_is_not_left_without_slides(deck):
    slide(deck, "{{regions.name}}")
    with pytest.raises(InputError, match="no slide is left"):
        fill(deck, regions=[])
