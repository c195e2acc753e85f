import pytest
from hypothesis import given
from hypothesis import strategies as st

from artifacts.documents.content.text_map import Edit, Piece, TextMap

MARK = Piece("[^1]", kind="a mark")


def stored(texts, *edits):
    """The texts of the pieces after the edits. None stands for a mark."""
    result = list(texts)
    text_map = TextMap(
        [MARK if text is None else Piece(text, index, result.__setitem__) for index, text in enumerate(texts)]
    )
    for edit in edits:
        text_map.stage(Edit(*edit))
    text_map.write()
    return result


@given(st.lists(st.text("ab五", max_size=4), min_size=1, max_size=6), st.data())
def test_edits_give_the_same_text_however_it_is_cut_into_pieces(texts, data):
    whole = "".join(texts)
    cuts = sorted(data.draw(st.sets(st.integers(0, len(whole)), max_size=4)))
    edits = [
        (start, end, data.draw(st.text("ab\n", max_size=3)))
        for start, end in zip(cuts[::2], cuts[1::2], strict=False)
    ]
    for start, end, new in reversed(edits):
        whole = whole[:start] + new + whole[end:]
    assert "".join(stored(texts, *edits)) == whole


def test_each_side_of_a_mark_keeps_its_side():
    assert stored(["fee", None, " is"], (0, 10, "cost[^1] was")) == ["cost", None, " was"]


def test_a_mark_stays_when_the_text_around_it_goes():
    assert stored(["fee", None, " is"], (0, 10, "price")) == ["price", None, ""]


@pytest.mark.parametrize(
    ("edit", "obstacle"),
    [
        ((5, 6, "2"), "a mark"),
        ((0, 7, "fee[^2]"), "a mark"),
        ((0, 7, "cost[^2] "), "a mark"),
        ((3, 7, "[^1] too"), "a mark"),
        ((0, 7, "cost[^1]"), ""),
        ((0, 7, "cost"), ""),
    ],
)
def test_a_mark_cannot_be_rewritten(edit, obstacle):
    assert TextMap([Piece("fee", 0, print), MARK]).obstacle(Edit(*edit)) == obstacle
