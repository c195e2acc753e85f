import io
import zipfile

import docx
import pptx
import pytest

from artifacts.documents.package.elements import find, remove
from artifacts.documents.package.parts import CONTENT_TYPES, Package
from tests.documents import docx_bytes
from tests.previews import making
from tests.specimens import parts, png

DOCX, PNG, BODY = docx_bytes(), png().getvalue(), "word/document.xml"


def opened(data=DOCX):
    return Package(io.BytesIO(data), editable=True)


def saved(package):
    package.save(out := io.BytesIO())
    return out


def changed(package, data=DOCX):
    old, new = parts(io.BytesIO(data)), parts(saved(package))
    return {name for name in old.keys() | new.keys() if old.get(name) != new.get(name)}


def deck():
    """Both slides show one picture. The second also has notes, and the first links to it."""
    show = pptx.Presentation()
    first, second = (show.slides.add_slide(show.slide_layouts[6]) for _ in range(2))
    link, _ = (slide.shapes.add_picture(png(), 0, 0) for slide in (first, second))
    link.click_action.target_slide = second
    second.notes_slide.notes_text_frame.text = "Secret"
    show.save(out := io.BytesIO())
    return out.getvalue()


def test_parts_that_were_only_read_are_saved_byte_for_byte():
    spaced = making.repacked(
        DOCX, **{BODY: parts(io.BytesIO(DOCX))[BODY].replace(b"<w:body>", b"<w:body  >")}
    )
    package = opened(spaced)
    for part in package:
        if part.endswith((".xml", ".rels")):
            package.tree(part)
    assert changed(package, spaced) == set()


def test_a_changed_tree_is_saved_and_nothing_else_changes():
    package = opened()
    find(package.tree(BODY), "body", "p", "r", "t").text = "Annual report"
    assert changed(package) == {BODY}
    assert docx.Document(saved(package)).paragraphs[0].text == "Annual report"


def test_a_part_that_is_put_replaces_its_tree():
    package = opened()
    package.tree(BODY).clear()
    package.put("/Word/Document.xml", package.read(BODY).replace(b"Quarterly", b"Annual"))
    assert find(package.tree(BODY), "body", "p", "r", "t").text == "Annual report"
    assert changed(package) == {BODY}


def test_a_function_writes_its_part_from_the_old_one_at_each_save():
    package = opened()
    package.put(BODY, lambda out: out.write(package.read(BODY).replace(b"Quarterly", b"Half-Quarterly")))
    assert b"Half" not in package.read(BODY)
    assert [docx.Document(saved(package)).paragraphs[0].text for _ in range(2)] == [
        "Half-Quarterly report"
    ] * 2


def test_added_parts_get_free_names_content_types_and_relationships():
    package = opened()
    added = [package.add(BODY, "image", "word/media/image1.png", "image/png", PNG) for _ in range(2)]
    assert [part for part, _ in added] == package.related(BODY, "image")
    related = docx.Document(saved(package)).part.related_parts
    assert [(related[key].partname, related[key].content_type, related[key].blob) for _, key in added] == [
        ("/word/media/image1.png", "image/png", PNG),
        ("/word/media/image2.png", "image/png", PNG),
    ]


def test_removing_what_was_added_leaves_the_package_as_it_was():
    package = opened()
    chart, key = package.add(BODY, "chart", "word/charts/chart1.xml", "application/chart+xml", "<chart/>")
    package.add(chart, "chartStyle", "word/charts/style1.xml", "application/style+xml", "<style/>")
    package.unrelate(BODY, key)
    assert changed(package) == set()


def test_one_target_has_one_id_until_it_is_unrelated():
    package, url = opened(), "https://example.com/?a=1&b=2"
    (key,) = {package.relate(BODY, "hyperlink", url, external=True) for _ in range(2)}
    package.unrelate(BODY, key)
    other = package.relate(BODY, "hyperlink", "https://example.org/", external=True)
    again = package.relate(BODY, "hyperlink", url, external=True)
    links = docx.Document(saved(package)).part.rels
    assert (links[other].target_ref, links[again].target_ref) == ("https://example.org/", url)


def test_a_removed_slide_takes_its_notes_but_not_what_another_uses():
    package = opened(deck())
    links = package.remove("ppt/slides/slide2.xml")
    assert sorted(owner for owner, _ in links) == ["ppt/presentation.xml", "ppt/slides/slide1.xml"]
    remove(find(package.tree(package.main), "sldIdLst")[1])
    result = parts(saved(package))
    assert parts(io.BytesIO(deck())).keys() - result.keys() == {
        "ppt/slides/slide2.xml",
        "ppt/slides/_rels/slide2.xml.rels",
        "ppt/notesSlides/notesSlide1.xml",
        "ppt/notesSlides/_rels/notesSlide1.xml.rels",
    }
    assert not any(b"slide2.xml" in data or b"notesSlide1" in data for data in result.values())
    assert pptx.Presentation(saved(package)).slides[0].shapes[0].image.blob == PNG


def test_a_picture_goes_with_the_last_part_that_shows_it():
    package = opened(deck())
    package.drop(package.main, "slide")
    assert not [part for part in package if part.startswith(("ppt/media", "ppt/slides/"))]


def test_a_stray_part_stays_until_the_package_is_pruned():
    package = opened(making.repacked(DOCX, **{"word/old.xml": "<old/>"}))
    package.drop("", "thumbnail")
    assert "word/old.xml" in package
    package.prune()
    assert changed(package) == {"docProps/thumbnail.jpeg", "_rels/.rels"}


def test_a_blank_package_becomes_a_document():
    package, kind = Package.blank(), opened().content_type(BODY)
    package.add("", "officeDocument", BODY, kind, opened().read(BODY))
    assert docx.Document(saved(package)).paragraphs[0].text == "Quarterly report"
    assert zipfile.ZipFile(saved(package)).namelist()[0] == CONTENT_TYPES


def test_a_package_opened_for_reading_refuses_a_change_that_it_would_not_save():
    with pytest.raises(TypeError, match="only for reading"):
        Package(io.BytesIO(DOCX)).relate(BODY, "hyperlink", "https://example.com/", external=True)
