"""New data in a chart: what it shows, what its workbook holds, and that it keeps its looks."""

import io
import zipfile
from copy import deepcopy
from datetime import date, datetime
from pathlib import Path

import openpyxl
import pytest
from pptx import Presentation
from pptx.chart.data import BubbleChartData, CategoryChartData, XyChartData
from pptx.enum.chart import XL_CHART_TYPE as Kind
from pptx.enum.dml import MSO_THEME_COLOR

from artifacts.documents.content.charts import Series
from artifacts.documents.content.requests import ChartChange
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.chart_change import change_chart
from artifacts.documents.formats.ooxml.chart_data import chart_rows
from artifacts.documents.formats.ooxml.chart_sources import range_of, sources_of, stored_in
from artifacts.documents.formats.validity.charts import faults
from artifacts.documents.package.elements import child, remove
from artifacts.documents.package.parts import Package
from tests.specimens import shared
from tests.validity import schema_errors


def drawn(kind=Kind.COLUMN_CLUSTERED, categories=("North", "South", "East"), data=None, **series):
    if data is None:
        data = CategoryChartData()
        data.categories = categories
        for name, values in (series or {"Plan": (1, 2, 3), "Actual": (4, 5, 6)}).items():
            data.add_series(name, values)
    deck = Presentation()
    chart = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_chart(kind, 0, 0, 9**7, 9**7, data).chart
    return deck, chart


class Changed:
    def __init__(self, source, categories=None, title=None, series=None, **named):
        if not isinstance(source, Path):
            source.save("a.pptx")
            source = Path("a.pptx")
        package = Package(io.BytesIO(source.read_bytes()), editable=True)
        part = next(package.parts("chart"))[1]
        books = (io.BytesIO(package.read(book)) for book in package.related(part, "package"))
        had = set().union(*(schema_errors(book) for book in books if zipfile.is_zipfile(book)))
        given = tuple(Series(name, tuple(values)) for name, values in (series or named).items()) or None
        self.said = change_chart(package, part, ChartChange(categories, given, title))
        package.save(Path("b" + source.suffix))
        self.root, self.rows = package.tree(part), chart_rows(package.tree(part))
        workbook = package.read(package.related(part, "package")[0])
        self.book, self.parts = openpyxl.load_workbook(io.BytesIO(workbook)), Package(io.BytesIO(workbook))
        assert not list(faults(self.root, part))
        assert schema_errors(io.BytesIO(workbook)) <= had
        for source in (source for one in self.root.iter("{*}ser") for source in sources_of(one)):
            assert self.cells_of(source) == sorted(filter(None, sum(stored_in(source).levels, ())))

    def cells_of(self, source):
        sheet, (top, left, bottom, right) = range_of(source)
        rows = self.book[sheet].iter_rows(top, bottom, left, right, values_only=True)
        cells = (cell for row in rows for cell in row if cell is not None)
        days = (openpyxl.utils.datetime.to_excel(c) if isinstance(c, datetime) else c for c in cells)
        return sorted(str(cell).removesuffix(".0") for cell in days)

    def all(self, path):
        return [each.get("val") for each in self.root.iterfind(".//{*}" + path.replace("/", "/{*}"))]


def with_cells(chart, **cells):
    book = openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob))
    for name, value in cells.items():
        book.active[name] = value
    book.save(saved := io.BytesIO())
    chart.part.chart_workbook.update_from_xlsx_blob(saved.getvalue())


def paint(fill, accent):
    fill.solid()
    fill.fore_color.theme_color = getattr(MSO_THEME_COLOR, f"ACCENT_{accent}")


def test_series_keep_their_colours_by_name_and_a_new_one_gets_its_own():
    deck, chart = drawn()
    paint(chart.series[0].format.fill, 1)
    paint(chart.series[1].format.fill, 3)
    changed = Changed(deck, ("北", "=1+1"), Actual=(7, None), Plan=(1.5, 2), 預測=(8, 9))
    assert changed.rows == [["", "Actual", "Plan", "預測"], ["北", "7", "1.5", "8"], ["=1+1", "", "2", "9"]]
    assert changed.all("ser/spPr/solidFill/schemeClr") == ["accent3", "accent1", "accent2"]
    assert changed.all("ser/order") == ["0", "1", "2"]
    assert changed.book.active["A3"].data_type == "s"
    assert "Plan: 1, 2, 3" in changed.said
    assert "預測: 8, 9" in changed.said


def test_what_is_removed_leaves_the_workbook_too():
    changed = Changed(drawn()[0], ("North",), Plan=(9,))
    assert not any(b"Actual" in changed.parts.read(part) for part in changed.parts)
    assert [cell for row in changed.book.active.values for cell in row if cell] == ["Plan", "North", 9]


def test_the_table_in_words_own_workbook_grows_with_the_data():
    changed = Changed(
        shared("corpus/tika_testWORD_2006ml.docx"), ("a", "b"), W=(1, 2), X=(1, 2), Y=(1, 2), Z=(3, 4)
    )
    (table,) = changed.book.active.tables.values()
    assert (table.ref, table.column_names[1:]) == ("A1:E3", ["W", "X", "Y", "Z"])


def test_a_slices_looks_follow_its_category_and_new_slices_get_colours():
    deck, chart = drawn(Kind.PIE, Share=(1, 2, 3))
    for index in range(3):
        paint(chart.series[0].points[index].format.fill, index + 1)
    chart.series[0].points[2].data_label.text_frame.text = "Best: 3"
    changed = Changed(deck, ("South", "East", "West", "Isles"), Share=(2, 1, 5, 6))
    assert changed.all("dPt/spPr/solidFill/schemeClr") == ["accent2", "accent3", "accent1", "accent4"]
    assert 'The typed label "Best: 3"' in changed.said
    assert changed.all("dLbl/tx") == []


def test_a_combination_keeps_each_series_in_its_part_and_drops_an_empty_part():
    deck, chart = drawn()
    bars = chart.plots[0]._element
    line = child(bars.getparent(), "lineChart")
    bars.addnext(line)
    child(line, "grouping", val="standard")
    remove(bars.sers[1].find("{*}invertIfNegative"))
    line.extend([bars.sers[1], *map(deepcopy, bars.findall("{*}axId"))])
    changed = Changed(deck, Plan=(1, 1, 1), Extra=(2, 2, 2), Actual=(3, 3, 3))
    assert (len(changed.all("barChart/ser")), len(changed.all("lineChart/ser"))) == (2, 1)
    assert Changed(deck, Actual=(3, 3, 3)).all("barChart") == []


def test_scatter_series_keep_their_own_x_unless_categories_are_given():
    data = XyChartData()
    for name, start in (("A", 1), ("B", 5)):
        series = data.add_series(name)
        series.add_data_point(start, 1)
        series.add_data_point(start + 1, 2)
    deck, _ = drawn(Kind.XY_SCATTER, data=data)
    assert Changed(deck, A=(7, 8), B=(9, 10)).rows[1] == ["1", "7", "5", "9"]
    assert Changed(deck, ("0.5", "2.0", "3"), A=(7, 8, 9)).rows[1:] == [["0.5", "7"], ["2", "8"], ["3", "9"]]
    with pytest.raises(InputError, match='"May" is no number'):
        Changed(deck, ("1", "May"))


def test_bubbles_take_their_sizes_as_extract_prints_them():
    data = BubbleChartData()
    data.add_series("A").add_data_point(1, 2, 3)
    deck, _ = drawn(Kind.BUBBLE, data=data)
    assert Changed(deck, A=(5,)).rows[1] == ["1", "5", "3"]
    assert Changed(deck, ("1", "2"), series={"A": (5, 6), "A (size)": (7, 8)}).rows[2] == ["2", "6", "8"]
    with pytest.raises(InputError, match=r'add a series "A \(size\)" of 2'):
        Changed(deck, ("1", "2"), A=(5, 6))


@pytest.mark.parametrize("labels", [("Dec-25", "Jan-26"), ("2025-12-01", "2026/1/1")])
def test_dates_stay_dates(labels):
    deck, chart = drawn(Kind.LINE, (date(2025, 11, 1), date(2025, 12, 1)), A=(1, 2))
    chart._chartSpace.find(".//{*}cat//{*}formatCode").text = "mmm-yy"
    changed = Changed(deck, labels)
    assert [row[0] for row in changed.rows[1:]] == ["Dec-25", "Jan-26"]
    assert changed.book.active["A3"].value == datetime(2026, 1, 1)
    assert len(changed.all("dateAx")) == 1
    assert Changed(deck, ("Before", "After")).all("dateAx") == []


def test_grouped_categories_stay_grouped():
    data = CategoryChartData()
    year = data.add_category("2024")
    year.add_sub_category("H1")
    year.add_sub_category("H2")
    data.add_series("A", (1, 2))
    deck, _ = drawn(data=data)
    for labels in (("2024 H1", "H2", "2025 H1"), ("2024 / H1", "2024 / H2", "2025 / H1")):
        rows = list(Changed(deck, labels, A=(1, 2, 3)).book.active.values)
        assert rows[1:] == [("2024", "H1", 1), (None, "H2", 2), ("2025", "H1", 3)]


def test_fixed_bounds_and_formats_give_way_only_to_values_that_they_would_hide():
    deck, chart = drawn(Kind.COLUMN_STACKED)
    chart.value_axis.minimum_scale, chart.value_axis.maximum_scale = 0, 10
    chart.plots[0].has_data_labels = True
    chart.plots[0].data_labels.number_format = '#,##0" kg"'
    assert Changed(deck, Plan=(1, 1, 1), Actual=(9, 9, 9)).all("scaling/max") == ["10.0"]
    changed = Changed(deck, Plan=(1, 1, 2.5), Actual=(9, 9, 9))
    assert (changed.all("scaling/max"), changed.all("scaling/min")) == ([], ["0.0"])
    assert "fixed at 10" in changed.said
    assert changed.root.find(".//{*}dLbls/{*}numFmt").get("formatCode") == '#,##0.0" kg"'


def test_a_title_is_added_rewritten_in_its_looks_and_removed():
    deck, chart = drawn()
    assert Changed(deck, title="Sales").root.findtext(".//{*}title//{*}t") == "Sales"
    run = chart.chart_title.text_frame.paragraphs[0].add_run()
    run.text, run.font.italic = "Sales 2024", True
    changed = Changed(deck, title="Sales 2025")
    assert changed.said == 'Title "Sales 2024" → "Sales 2025".'
    assert changed.root.find(".//{*}title//{*}rPr").get("i") == "1"
    removed = Changed(deck, title="")
    assert (removed.all("title"), removed.all("autoTitleDeleted")) == ([], ["1"])


def test_other_cells_of_the_workbook_stay():
    deck, chart = drawn()
    with_cells(chart, A5="Source: audit", E2="=SUM(B2:C2)")
    same_shape = Changed(deck, Plan=(7, 8, 9), Actual=(1, 1, 1))
    assert [same_shape.book.active[at].value for at in ("B2", "A5", "E2")] == [
        7,
        "Source: audit",
        "=SUM(B2:C2)",
    ]
    grown = Changed(deck, ("a", "b", "c", "d"), Plan=(1, 2, 3, 4))
    assert grown.book["Sheet1"]["A5"].value == "Source: audit"
    assert grown.book.active.title == "Chart data"
    assert "The old data is still in that workbook" in grown.said


def test_a_linked_chart_gets_a_workbook_of_its_own():
    deck, chart = drawn()
    data = chart._chartSpace.externalData
    kind = chart.part.rels.pop(data.rId).reltype
    data.rId = chart.part.relate_to("file:///C:/sales.xlsx", kind, is_external=True)
    changed = Changed(deck, Plan=(7, 8, 9))
    assert "linked to file:///C:/sales.xlsx" in changed.said
    assert changed.book.active["B2"].value == 7


@pytest.mark.parametrize(
    ("kind", "change", "words"),
    [
        (Kind.LINE, {"categories": ("a",)}, "give `series` too"),
        (Kind.LINE, {"A": (1,)}, r"1 values for 3 categories \(North, South, East\); give `categories`"),
        (Kind.PIE, {"A": (1, 2, 3), "B": (1, 2, 3)}, "shows one series"),
    ],
)
def test_data_that_does_not_fit_is_refused(kind, change, words):
    with pytest.raises(InputError, match=words):
        Changed(drawn(kind, A=(1, 2, 3))[0], **change)


def test_a_workbook_that_cannot_be_written_is_not_replaced():
    deck, chart = drawn()
    chart.part.chart_workbook.update_from_xlsx_blob(b"not a workbook")
    with pytest.raises(InputError, match="not an xlsx workbook"):
        Changed(deck, Plan=(7, 8, 9))


def test_the_format_of_a_pies_shares_is_not_taken_for_that_of_its_values():
    deck, chart = drawn(Kind.PIE, Share=(1, 2, 3))
    labels = chart.series[0].data_labels
    labels.show_percentage, labels.number_format = True, "0%"
    assert Changed(deck, Share=(4, 5, 6)).rows[1] == ["North", "4"]


def test_a_series_without_a_name_or_categories_is_given_them():
    deck, chart = drawn(Kind.LINE, A=(1, 2, 3))
    for name in ("tx", "cat"):
        remove(chart.series[0]._element.find("{*}" + name))
    assert Changed(deck, ("x", "y"), B=(4, 5)).rows == [["", "B"], ["x", "4"], ["y", "5"]]
