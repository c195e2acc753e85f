import re

import pytest
from PIL import Image

from artifacts.documents.content.brand import read_brand
from artifacts.documents.content.colours import contrast
from artifacts.documents.content.theme import THEMES
from artifacts.documents.errors import InputError
from artifacts.documents.files import local_files
from tests.validity import schema_errors

SOURCE = "# Plan\n\n## Costs\n\n| Item | Sum |\n|-|-|\n| Tea | 1 |\n| Total | 1 |\n"
BRAND = """
company: Tea & <Co>
lines: [1 Harbour Road, tea@example.com]
logo: logo.png
colors: {primary: "#7A1FA2", secondary: orange}
fonts: {text: Verdana, heading: Georgia}
"""


@pytest.fixture
def brand(tmp_path):
    (tmp_path / "firm").mkdir()
    Image.new("RGB", (300, 100), "purple").save(tmp_path / "firm/logo.png")
    (tmp_path / "firm/brand.yaml").write_text(BRAND)
    return "firm/brand.yaml"


def read(text, findings=None):
    return read_brand(text, "brand.yaml", "", local_files(__file__), [] if findings is None else findings)


def markup(made):
    return "".join(data.decode() for name, data in made.parts.items() if name.endswith(".xml"))


@pytest.mark.parametrize("extension", ["docx", "pptx", "xlsx"])
def test_a_brand_gives_every_format_its_colours_fonts_logo_and_name(make, brand, extension):
    made = make(SOURCE, extension, brand=brand)
    assert (made.findings, schema_errors(made.path)) == ([], set())
    assert re.search('<a:accent1><a:srgbClr val="7A1FA2"/>.*"FFA500"', markup(made))
    assert [word for word in ("Verdana", "Georgia", "Tea &amp;") if word not in markup(made)] == []
    assert any("/media/" in name for name in made.parts)


def test_a_logo_moves_no_cell_of_a_sheet_without_a_title(make, brand):
    made = make("Item,Sum\nTea,1\n", "xlsx", brand=brand)
    assert made.find("xl/worksheets/sheet1.xml", "//x:row/@r") == ["1", "2"]
    assert made.find("xl/worksheets/sheet1.xml", "string(//x:oddHeader)").endswith("Tea && <Co>&R&G")
    assert schema_errors(made.path) == set()


def test_a_brands_template_is_used_until_the_source_asks_for_none(make, tmp_path):
    make("---\ntheme: classic\nfooter: Our paper\n---\n# A", "docx").path.rename(tmp_path / "paper.docx")
    (tmp_path / "brand.yaml").write_text("company: Acme\ntemplates: {docx: paper.docx}")
    on_paper = markup(make(SOURCE, "docx", brand="brand.yaml"))
    plain = markup(make(f"---\ntemplate: none\n---\n{SOURCE}", "docx", brand="brand.yaml"))
    assert ["Our paper" in on_paper, "Our paper" in plain] == [True, False]


@pytest.mark.parametrize("name", THEMES)
def test_a_theme_is_chosen_by_name_and_its_text_can_be_read(make, name):
    theme = THEMES[name]
    assert theme.accent in markup(make(f"---\ntheme: {name.upper()}\n---\n{SOURCE}", "pptx"))
    assert min(contrast(ink, theme.wash) for ink in (theme.ink, theme.muted, theme.link, theme.accent)) >= 4.5


def test_another_programs_theme_is_a_warning(make):
    assert make(f"---\ntheme: gaia\n---\n{SOURCE}", "pptx").codes == ["unknown_setting"]


def test_a_brand_is_read_as_people_write_it():
    findings = []
    brand = read(
        "# Ours\nName: 青禾\nColours:\n  primary: #F2C200  # yellow\n  secondary: 003366\nfont: Georgia\n"
        "lines:\n  - 10 Anson Road #12-01\n  - Tel: 02 2345 6789\nslogan: Go\n",
        findings,
    )
    assert (brand.company.name, brand.company.lines) == (
        "青禾",
        ("10 Anson Road #12-01", "Tel: 02 2345 6789"),
    )
    assert (brand.theme.accents[:2], brand.theme.heading_font) == (("F2C200", "003366"), "Georgia")
    assert [finding.message.split()[0] for finding in findings] == ["slogan"]


@pytest.mark.parametrize("primary", ["FFFF00", "000000", "777777", "E0F7FA", "FF0000"])
def test_one_colour_gives_six_accents_and_text_that_can_be_read(primary):
    theme = read(f"colors: '{primary}'").theme
    assert (theme.accent, len(theme.accents)) == (primary, 6)
    assert min(contrast(ink, theme.wash) for ink in (theme.strong, theme.link, theme.muted)) >= 4.5
    assert contrast(theme.on(primary), primary) >= 4.5


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("colors: {primary: bluish}", '`primary` is "bluish"'),
        ("company: A: B", "not YAML at line 1"),
        ("- a", "must hold keys"),
        ("theme: gaia", "modern, classic, minimal"),
        ('font: Arial"><x', "not the name of one font"),
        ("logo: https://example.com/logo.png", "local files only"),
        ("a: " + "[" * 5000, "not YAML"),
        ("a: " + "b" * 30_000, "more than 20,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_in_a_brand_is_named(text, cause):
    with pytest.raises(InputError, match=f"^brand.yaml: .*{re.escape(cause)}"):
        read(text)
