import pytest

from artifacts.documents.content.details import Details
from artifacts.documents.content.language import ENGLISH
from artifacts.documents.content.markdown.reader import read_markdown
from artifacts.documents.content.theme import Theme
from artifacts.documents.formats.sheets.writing import from_blocks
from artifacts.documents.formats.slides.writing import write_deck
from artifacts.documents.formats.word.writing import write_docx
from tests.specimens import parts

SOURCE = """# Plan

## Costs

> See `code` and [the site](https://example.com).

| Item | Sum |
|-|-|
| [Tea](https://example.com/tea) | 1 |
| Total | 1 |

```chart
{"type": "line", "categories": ["a", "b"], "series": {"Plan": [1, 2], "Actual": [2, 3]}}
```
"""
ACCENTS = tuple(f"A0000{number}" for number in range(6))
COLOURS = ("ink", "muted", "line", "wash", "link")
BRAND = Theme(
    "Tea & Co",
    **dict(zip(COLOURS, ("100001", "500002", "D0C0C3", "F8F0F4", "B00006"), strict=True)),
    accents=ACCENTS,
    text_font="Georgia",
    heading_font="Georgia",
    code_font="Menlo",
)


@pytest.mark.parametrize("extension", ["docx", "pptx", "xlsx"])
def test_another_theme_leaves_no_colour_of_the_default_one(extension, tmp_path, office):
    blocks, details, target = (
        read_markdown(SOURCE, None, []),
        Details(ENGLISH, theme=BRAND),
        tmp_path / "made",
    )
    if extension == "xlsx":
        from_blocks(blocks, target, details, [])
    else:
        (write_docx if extension == "docx" else write_deck)(blocks, target, details, None, office, [])
    xml = "".join(data.decode() for name, data in parts(target).items() if name.endswith(".xml"))
    assert [
        value
        for value in (
            Theme.name,
            *(getattr(Theme, name) for name in COLOURS),
            *Theme().accents,
            Theme().code_font,
        )
        if value in xml
    ] == []
    # A slide's lines are a tint of the muted colour, which its theme has.
    line = BRAND.muted if extension == "pptx" else BRAND.line
    assert [value for value in (BRAND.accent, line, BRAND.link, BRAND.text_font) if value not in xml] == []


def test_series_past_the_sixth_go_round_in_other_shades():
    assert len({Theme().series_colour(index) for index in range(18)}) == 18
