import itertools
import random
import re

import pytest

from artifacts.documents.commands.check import check
from artifacts.documents.content.blocks import Aside, plain
from tests.reading import extract

LAYOUTS = ("tiles", "cards", "columns", "rows", "process", "timeline", "quote", "half", "full", "bullets")


def deck(seed, slides):
    """Markdown of any shape. Each `w12` stands once, and each `n12` is in a footnote."""
    dice, numbers, notes = random.Random(seed), itertools.count(), []

    def words(most=6):
        filler = dice.choice(("", "", " and so on", "這是內容"))
        text = " ".join(f"w{next(numbers)}{filler}" for _ in range(dice.randint(1, most)))
        if dice.random() < 0.02:
            notes.append(f"[^{len(notes)}]: n{len(notes)}")
            text += f"[^{len(notes) - 1}]"
        return text

    def several(line, joint="\n", most=7):
        return joint.join(line(at) for at in range(1, dice.randint(1, most) + 1))

    def table():
        columns = dice.randint(1, 5)
        cell = dice.choice((lambda: words(2), lambda: f"{dice.randint(1, 99)}%"))
        rows = [[words(1) for _ in range(columns)], ["-"] * columns]
        rows += [[cell() for _ in range(columns)] for _ in range(dice.choice((1, 1, 3, 14)))]
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    simple = [
        lambda: words(dice.choice((4, 30))),
        lambda: f"**{words(2)}**",
        lambda: f"> {words()}",
        lambda: f"> [!NOTE]\n> {words()}",
        lambda: several(lambda _: f"- {words()}"),
        lambda: several(lambda at: f"{at}. {words(3)}"),
        lambda: several(lambda at: f"{at}. **{words(1)}**: {words()}"),
        lambda: several(lambda at: f"- **{at}0%** {words(2)}"),
        lambda: several(lambda at: f"- 202{at}-03: {words(3)}"),
        lambda: several(lambda _: f"- {words(1)}\n  - {words(3)}"),
        lambda: "![](photo.png)",
        table,
    ]
    kinds = [
        *simple,
        lambda: several(lambda _: f"### {words(2)}\n\n{dice.choice(simple)()}", "\n\n", 4),
        lambda: several(lambda at: f"### Step {at} {words(1)}\n\n- {words(3)}", "\n\n", 5),
        lambda: (
            ":::: columns\n"
            + several(lambda _: f"::: column\n{dice.choice(simple)()}\n:::", most=3)
            + "\n::::"
        ),
    ]

    def slide():
        asked = f" {{layout={dice.choice(LAYOUTS)}}}" * (dice.random() < 0.3)
        return f"## {words(2)}{asked}\n\n" + several(
            lambda _: dice.choice(kinds)(), "\n\n", dice.choice((1, 3))
        )

    return "\n\n".join([*(slide() for _ in range(slides)), *notes]), next(numbers), len(notes)


@pytest.mark.parametrize(("seed", "theme"), [(0, "modern"), (1, "classic"), (2, "minimal")])
def test_no_layout_loses_a_word_or_lets_one_overflow(make, photo, office, seed, theme):
    source, words, notes = deck(seed, 20)
    made = make(source, "pptx", theme=theme)
    shown = (one for one in extract(made.path).blocks if getattr(one, "kind", None) is not Aside.PICTURE)
    text = " ".join(plain(one) for one in shown if getattr(one, "kind", None) is not Aside.FOOTER)
    assert {int(one) for one in re.findall(r"w(\d+)", text)} == set(range(words))
    assert {int(one) for one in re.findall(r"n(\d+)", text)} == set(range(notes))
    assert {*made.codes, *(one.code for one in check(made.path, office))} <= {
        "layout_not_used",
        "nearly_empty",
    }
