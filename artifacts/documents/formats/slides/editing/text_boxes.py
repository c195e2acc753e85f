"""Makes placeholders of the text boxes that serve as a slide's title and body, so that a layout can take them."""

from artifacts.documents.content.reading_order import Box
from artifacts.documents.formats.slides.editing.paragraphs import Models, depth_of
from artifacts.documents.formats.slides.editing.places import is_seen
from artifacts.documents.formats.slides.editing.prose import Marker, Wanted
from artifacts.documents.formats.slides.layouts import BODIES, MARGINS, TITLES, Slide, placeholder_type
from artifacts.documents.formats.slides.measuring import has_text
from artifacts.documents.package.elements import Element, attribute, child, children, find, integer, local


def content_of(slide: Slide, page: Box) -> dict[Element, Box]:
    """Without footers, and without what is too small to be more than a logo or an ornament."""
    return {
        shape: box
        for shape, box in slide.placed()
        if placeholder_type(shape) not in MARGINS
        and box.top < page.height * 0.88
        and (
            has_text(shape)
            or (box.area > page.area / 25 and not (local(shape) == "sp" and placeholder_type(shape)))
        )
    }


def loose_texts(slide: Slide, page: Box) -> tuple[Element | None, list[Element]]:
    """The text box that is its title, and those that are its body. Labels among pictures or drawings are neither."""
    content = content_of(slide, page)
    boxes = sorted(
        (each for each in content if _is_text_box(each) and each.getparent() is slide.tree),
        key=lambda each: (content[each].top, content[each].left),
    )
    title = None
    if boxes and not any(placeholder_type(each) in TITLES for each in content):
        box, lines = content[boxes[0]], list(filter(has_text, children(find(boxes[0], "txBody"), "p")))
        is_high = box.top < page.height * 0.2 and box.height < page.height * 0.3
        if (
            is_high
            and len(lines) == 1
            and all(box.top < content[each].top for each in content if each is not boxes[0])
        ):
            title = boxes.pop(0)
    others = [each for each in content if each is not title and each not in boxes]
    is_all_text = all(local(each) == "sp" and placeholder_type(each) in (*TITLES, *BODIES) for each in others)
    return title, sorted(boxes, key=lambda each: content[each].left) if is_all_text else []


def _is_text_box(shape: Element) -> bool:
    is_turned = integer(attribute(find(shape, "spPr", "xfrm"), "rot"))
    return (
        local(shape) == "sp"
        and has_text(shape)
        and not (placeholder_type(shape) or is_seen(shape) or is_turned)
    )


def make_placeholder(shape: Element, kind: str) -> None:
    for nature in children(find(shape, "nvSpPr"), "cNvSpPr"):
        nature.attrib.pop("txBox", None)
    for holder in children(find(shape, "nvSpPr"), "nvPr"):
        child(holder, "ph", 0, type=kind)


def markers_of(slide: Slide, shape: Element) -> dict[Element, Marker]:
    paragraphs = children(find(shape, "txBody"), "p")
    models = Models(slide, shape, paragraphs)
    return {each: models.marker(each) for each in paragraphs}


def keep_markers(slide: Slide, shape: Element, markers: dict[Element, Marker]) -> None:
    """Plain paragraphs stay plain and items stay items, whatever the placeholder's own would be."""
    models = Models(slide, shape, list(markers))
    for paragraph, marker in markers.items():
        if not models.has_form(paragraph, wanted := Wanted("", marker, depth_of(paragraph))):
            paragraph[: len(children(paragraph, "pPr"))] = list(models.shaped(paragraph, wanted))
