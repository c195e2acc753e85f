from pathlib import Path

from tests.reading import extract
from tests.specimens import deck, opendocument


def test_a_text_has_its_headings_numbers_and_notes():
    styles = (
        '<text:list-style style:name="L"><text:list-level-style-number text:level="1" '
        'style:num-format="一, 二, 三" style:num-suffix="、"/></text:list-style>'
    )
    body = (
        '<text:h text:outline-level="2">條款</text:h><text:list text:style-name="L">'
        "<text:list-item><text:p>付款</text:p></text:list-item><text:list-item><text:p>交貨"
        "<text:note><text:note-citation>1</text:note-citation>"
        "<text:note-body><text:p>五月</text:p></text:note-body></text:note></text:p></text:list-item></text:list>"
    )
    markdown = extract(opendocument(Path("a.odt"), "text", body, styles)).markdown
    assert markdown == "## 條款\n\n一、 付款\n二、 交貨[^1]\n\n> Footnote (1): 五月"


def sheet(cell, repeats=1):
    row = f'<table:table-row table:number-rows-repeated="{repeats}">{cell}</table:table-row>'
    return opendocument(Path("a.ods"), "spreadsheet", f'<table:table table:name="S">{row}</table:table>')


def test_a_sheet_gives_what_its_cells_show_where_they_are():
    cells = (
        '<table:table-cell table:number-columns-repeated="2"/><table:table-cell office:value="0.125" '
        'table:formula="of:=[.A1]/8"><text:p>12.5%</text:p></table:table-cell>'
    )
    table = extract(sheet(cells)).blocks[1]
    assert (table.rows, table.formulas) == ([["12.5%"]], {"C1": "=A1/8"})


def test_a_cell_repeated_a_billion_times_is_cut_not_expanded():
    cell = '<table:table-cell table:number-columns-repeated="1000"><text:p>x</text:p></table:table-cell>'
    assert extract(sheet(cell, 1_000_000), max_chars=50_000).truncated


def test_a_presentation_reads_like_the_pptx_it_was_saved_from(office):
    source = deck("a.pptx", ["One", "a"], ["Two", "b", "c"])
    office.convert(source, Path("a.odp"))
    assert extract(Path("a.odp")).text == extract(source).text == "One\na\nTwo\nb\nc"
