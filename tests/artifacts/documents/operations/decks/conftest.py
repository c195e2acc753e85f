from pathlib import Path

import pptx
import pytest

from artifacts.documents.errors import InputError
from tests import deck_specimens
from tests.editing import edit
from tests.reading import extract


@pytest.fixture(scope="session")
def full(tmp_path_factory):
    return deck_specimens.full(tmp_path_factory.mktemp("decks") / "full.pptx")


class Revised:
    """A deck after some operations. Slides are counted from 1."""

    def __init__(self, source, operations, name):
        self.path = Path(name)
        report = edit(source, self.path, *operations)
        self.done, self.codes = "\n".join(report.done), [finding.code for finding in report.findings]
        self.deck = pptx.Presentation(self.path)
        self.blocks = extract(self.path).blocks

    def __getitem__(self, number):
        return self.deck.slides[number - 1]

    @property
    def titles(self):
        return [slide.shapes.title.text for slide in self.deck.slides]

    def lines(self, at):
        """As `extract` shows them."""
        found = (block for block in self.blocks if f"{block.at}.".startswith(f"{at}."))
        return [
            f"{'  ' * getattr(one, 'depth', 0)}{getattr(one, 'marker', '')} {one.text}".removeprefix(
                " " * (not hasattr(one, "marker"))
            )
            for one in found
        ]

    def rows(self, at):
        return next(block.rows for block in self.blocks if block.at == at)


@pytest.fixture
def revise(full):
    Path("new.png").write_bytes(deck_specimens.picture(100, 200, "purple").getvalue())

    def run(*operations, source=full, out="out.pptx"):
        return Revised(source, operations, out)

    return run


@pytest.fixture
def refusal(revise):
    def run(*operations, **options):
        with pytest.raises(InputError) as raised:
            revise(*operations, **options)
        assert not Path(options.get("out", "out.pptx")).exists()
        return str(raised.value)

    return run
