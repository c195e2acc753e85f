import pptx
from pptx.chart.data import CategoryChartData

from tests.specimens import deck

SLIDES = [
    ["Goals", "Grow in Japan", "Hire two engineers"],
    ["Results", "Revenue rose 12%", "Costs were flat"],
    ["Risks", "A weak yen"],
    ["Next steps", "Sign the lease"],
]


def test_slides_that_came_went_moved_and_changed(changes):
    results = ["Results", "Revenue rose 14%", "Costs were flat"]
    thanks = ["Thanks", "Questions"]
    old = deck("a.pptx", *SLIDES, thanks)
    new = deck("b.pptx", SLIDES[0], SLIDES[3], thanks, results, ["Appendix", "Method"])
    assert changes(old, new) == [
        "deleted slide slide3: Risks ⏎ A weak yen",
        "moved slide slide2 → slide4: Results",
        "changed list item slide2.shape1.p1 → slide4.shape1.p1: Revenue rose {--12--}{++14++}%",
        "inserted slide slide5: Appendix ⏎ Method",
    ]


def test_a_new_title_notes_and_hiding_count(changes):
    edited = pptx.Presentation(deck("a.pptx", *SLIDES))
    edited.slides[0].shapes.title.text = "Aims"
    edited.slides[1].notes_slide.notes_text_frame.text = "Pause here"
    edited.slides[2].element.set("show", "0")
    edited.save("b.pptx")
    assert changes("a.pptx", "b.pptx") == [
        "changed title slide1.title: {--Goals--}{++Aims++}",
        "inserted speaker notes slide2.notes: Pause here",
        "changed slide slide3: shown → hidden",
    ]


def test_a_charts_value_counts_even_where_its_format_hides_the_change(changes):
    for name, values in {"a.pptx": (10.2, 20), "b.pptx": (10.4, 25)}.items():
        made, data = pptx.Presentation(), CategoryChartData(number_format="0")
        data.categories = ["Q1", "Q2"]
        data.add_series("Sales", values)
        made.slides.add_slide(made.slide_layouts[6]).shapes.add_chart(51, 0, 0, 4_000_000, 3_000_000, data)
        made.save(name)
    assert changes("a.pptx", "b.pptx") == [
        "changed cell slide1.chart1.data.r2.c2 (Q1): {--10.2--}{++10.4++}",
        "changed cell slide1.chart1.data.r3.c2 (Q2): {--20--}{++25++}",
    ]


def test_a_rewritten_slide_is_known_by_its_id_but_only_in_a_version_of_the_same_deck(changes):
    old = deck("a.pptx", *SLIDES[:3])
    rewritten = changes(old, deck("b.pptx", SLIDES[0], ["Outcome", "Better than hoped"], SLIDES[2]))
    assert "changed title slide2.title: {--Results--}{++Outcome++}" in rewritten
    unrelated = changes(old, deck("c.pptx", ["Menu", "Soup"], ["Wine", "Red"], ["Bill", "Cash only"]))
    assert sorted(line.partition(" slide ")[0] for line in unrelated) == ["deleted"] * 3 + ["inserted"] * 3
