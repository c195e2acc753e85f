import docx
import pytest

from artifacts.documents.commands.check import check
from artifacts.documents.errors import DocumentError, InputError
from tests.documents import docx_bytes, xlsx_bytes
from tests.specimens import parts, patch, png, zipped

TYPES, MAIN = "[Content_Types].xml", "openxmlformats-officedocument.wordprocessingml.document.main"


@pytest.fixture
def house(tmp_path):
    letter = docx.Document()
    letter.sections[0].header.paragraphs[0].add_run().add_picture(png())
    letter.core_properties.category = "Secret"
    letter.save(tmp_path / "house.docx")
    return tmp_path / "house.docx"


def without(path, name):
    return zipped(path, {part: data for part, data in parts(path).items() if part != name})


def test_a_dotx_makes_an_ordinary_document(make, house):
    patch(house, TYPES, MAIN, MAIN.replace(".document.", ".template."))
    assert docx.Document(make("Text", "docx", template=house.name).path).paragraphs[0].text == "Text"


def test_nothing_of_a_templates_history_or_stray_parts_travels_on(make, house):
    zipped(house, parts(house) | {"word/draft.xml": b"<draft>Secret</draft>"})
    assert not any(b"Secret" in data for data in make("Text", "docx", template=house.name).parts.values())


def test_a_template_with_macros_or_of_another_kind_is_refused(make, house):
    patch(house, TYPES, MAIN, "ms-word.document.macroEnabled.main")
    for data in (house.read_bytes(), xlsx_bytes()):
        house.write_bytes(data)
        with pytest.raises(InputError, match="not a docx file without macros"):
            make("Text", "docx", template=house.name)


def test_a_template_that_is_cut_short_is_refused(make, house):
    house.write_bytes(docx_bytes()[:-100])
    with pytest.raises(DocumentError, match=r"house\.docx cannot be used.*damaged"):
        make("Text", "docx", template=house.name)


@pytest.mark.parametrize("part", ["word/media/image1.png", "word/header1.xml"])
def test_a_template_that_has_lost_a_part_of_its_design_is_refused(make, house, part):
    with pytest.raises(InputError, match="is damaged"):
        make("Text", "docx", template=without(house, part).name)


@pytest.mark.parametrize("part", ["word/fontTable.xml", "word/numbering.xml", "word/styles.xml"])
def test_a_template_that_has_lost_a_part_that_we_can_do_without_is_used(make, house, part, office):
    made = make("- Text", "docx", template=without(house, part).name)
    assert check(made.path, office) == []
    assert docx.Document(made.path).paragraphs[0].style.name == "List Bullet"
