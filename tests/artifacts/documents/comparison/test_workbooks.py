import random

import xlsxwriter

HEAD = ["Item", "Qty", "Price", "Amount"]
ITEMS = [["Desk", 2, 900], ["Chair", 8, 120], ["Lamp", 4, 45]]


def book(name, hidden=(), code="General", **sheets):
    """A formula is a pair of itself and its stored result."""
    with xlsxwriter.Workbook(name) as made:
        look = made.add_format({"num_format": code})
        for title, rows in sheets.items():
            sheet = made.add_worksheet(title)
            if title in hidden:
                sheet.hide()
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    if isinstance(cell, tuple):
                        sheet.write_formula(row, column, cell[0], look, cell[1])
                    else:
                        sheet.write(row, column, cell, look)
    return name


def order(items, above=0):
    first, last = above + 2, above + len(items) + 1
    rows = [[*item, (f"=B{n}*C{n}", item[1] * item[2])] for n, item in enumerate(items, first)]
    total = (f"=SUM(D{first}:D{last})", sum(row[3][1] for row in rows))
    return [*[[]] * above, HEAD, *rows, ["Total", None, None, total]]


def test_an_inserted_row_is_one_change_and_formulas_that_followed_are_none(changes):
    old = book("a.xlsx", Order=order(ITEMS), Sum=[["All", ("=Order!$D$5", 2940)]])
    more = [ITEMS[0], ["Shelf", 1, 60], *ITEMS[1:]]
    new = book("b.xlsx", Order=order(more), Sum=[["All", ("=Order!$D$6", 3000)]])
    assert changes(old, new) == [
        "inserted row Order!3:3: Shelf | 1 | 60 | =B3*C3 gives 60",
        "changed result Order!D5 → Order!D6 (Total): 2940 → 3000",
        "changed result Sum!B1 (All): 2940 → 3000",
    ]


def test_a_formula_that_did_not_follow_its_cell_is_a_change(changes):
    total = [["All", ("=Order!D5", 2940)]]
    old, new = (book(f"{above}.xlsx", Order=order(ITEMS, above), Sum=total) for above in (0, 2))
    inserted, stale = changes(old, new)
    assert inserted == "inserted 2 empty rows from Order!1:1"
    assert "it now refers to others" in stale


def test_an_inserted_column_and_a_renamed_sheet(changes):
    old = book("a.xlsx", Order=[HEAD, ["Desk", 2, 900, ("=B2*C2", 1800)]], Sum=[[("=Order!D2", 1800)]])
    rows = [["Item", "Unit", *HEAD[1:]], ["Desk", "pc", 2, 900, ("=C2*D2", 1800)]]
    assert changes(old, book("b.xlsx", Orders=rows, Sum=[[("=Orders!E2", 1800)]])) == [
        "changed sheet name Order! → Orders!: Order → Orders",
        "inserted column Orders!B:B: Unit | pc",
    ]


def test_a_formula_typed_over_and_a_range_cut_short(changes):
    rows = order(ITEMS)
    rows[1][3], rows[4][3] = 1800, ("=SUM(D2:D3)", 2760)
    assert changes(book("a.xlsx", Order=order(ITEMS)), book("b.xlsx", Order=rows)) == [
        "changed formula Order!D2 (Desk): =B2*C2 gives 1800 → 1800",
        "changed formula Order!D5 (Total): =SUM(D2:D4) gives 2940 → =SUM(D2:D3) gives 2760",
    ]


def test_stored_values_count_also_on_hidden_sheets(changes):
    old, new = (
        book(
            f"{name}.xlsx",
            ["Rates"],
            "0.0",
            Front=[["x"]],
            Rates=[["Tax", rate], ["Code", code], ["Sum", noise]],
        )
        for name, rate, code, noise in (("a", 5.01, 7, 0.3), ("b", 5.04, "7.0", 0.1 + 0.2))
    )
    assert changes(old, new) == [
        "changed cell Rates!B1 (Tax): 5.0 (stored as 5.01) → 5.0 (stored as 5.04)",
        "changed cell Rates!B2 (Code; now text): 7.0 (stored as 7) → 7.0",
    ]


def test_another_currency_is_one_change_for_a_column(changes):
    old, new = (book(f"{n}.xlsx", code=f'"{sign}"0', Fees=[[1], [2], [3]]) for n, sign in enumerate("$€"))
    assert changes(old, new) == ["changed 3 number formats from Fees!A1: $1 → €1"]


def test_sheets_that_moved_came_and_went(changes):
    old = book("a.xlsx", One=[[1]], Two=[[2]], Three=[[3]], Four=[[4]])
    assert changes(old, book("b.xlsx", Two=[[2]], Three=[[3]], One=[[1]], Five=[["new"]])) == [
        "deleted sheet Four!: 4",
        "inserted sheet Five!: new",
        "moved sheet One! → One! (from place 1 to place 3)",
    ]


def test_sorting_is_one_change_and_hides_no_edit(changes):
    items = [[f"Item {n}", n % 7 + 1, n] for n in range(1, 600)]
    mixed = random.Random(3).sample(items, len(items))
    mixed[5] = [f"{mixed[5][0]}b", *mixed[5][1:]]
    moved, edited = changes(book("a.xlsx", Order=order(items)), book("b.xlsx", Order=order(mixed)))
    assert "as by sorting" in moved
    assert "Order!A7" in edited


def test_a_new_price_in_every_row_keeps_the_rows_paired(changes):
    old = book("a.xlsx", List=[["Id", "Price"], *([f"A{n}", n] for n in range(500))])
    new = book("b.xlsx", List=[["Id", "Price"], *([f"A{n}", n + 1] for n in range(500) if n != 9)])
    deleted, *cells = changes(old, new)
    assert deleted == "deleted row List!11:11: A9 | 9"
    assert (len(cells), cells[-1]) == (499, "changed cell List!B501 → List!B500 (A499): 499 → 500")
