"""Text that does not fit its shape or slide, or was never written, and the flaws of a slide's appearance."""

from collections.abc import Container, Iterator
from typing import BinaryIO, NamedTuple

from artifacts.documents.content.reading_order import Box
from artifacts.documents.findings import Finding, Severity, Survey
from artifacts.documents.formats.ooxml.alternates import chosen
from artifacts.documents.formats.ooxml.code_text import code_in
from artifacts.documents.formats.ooxml.markup import EMU_PER_POINT
from artifacts.documents.formats.slides.appearance import flaws_on, quoted
from artifacts.documents.formats.slides.layouts import (
    TITLES,
    Slide,
    placeholder_type,
    slide_parts,
    slide_size,
)
from artifacts.documents.formats.slides.measuring import LINE_HEIGHT, TextFrame, has_text, row_heights
from artifacts.documents.package.elements import Element, attribute, find, integer
from artifacts.documents.package.parts import Package

# Text may reach a little into the space around it.
SLACK_POINTS = 12
_ADVICE = "shorten it, or move part of it to another slide"


class SlideFault(NamedTuple):
    """`shape` tells it from others of its code. `points` is by how much a shape is too small, or another measure."""

    finding: Finding
    part: str
    shape: str = ""
    points: int = 0


def survey(stream: BinaryIO) -> Survey:
    package = Package(stream)
    faults = faults_on(package, set(slide_parts(package)))
    return Survey([fault.finding for fault in faults], code_in(package))


def faults_on(package: Package, parts: Container[str]) -> Iterator[SlideFault]:
    page = slide_size(package)
    templates: dict[str, Element] = {}
    shown = slide_parts(package)
    for number, part in enumerate(shown, 1):
        if part in parts:
            slide, where = Slide(package, part, templates), f"slide {number}"
            yield from _on_slide(slide, where, page)
            for code, message, key, degree in flaws_on(slide, is_last=number == len(shown)):
                yield SlideFault(Finding(code, message, where), part, key, degree)


def _on_slide(slide: Slide, where: str, page: Box) -> Iterator[SlideFault]:
    for shape, box in slide.placed():
        for excess, message, severity in excess_of(slide, shape, box, page):
            finding = Finding("text_overflow", f"{message}; {_ADVICE}.", where, severity)
            yield SlideFault(finding, slide.part, attribute(shape.find("*/{*}cNvPr"), "id"), _points(excess))
    if any(map(_is_prompting, chosen(slide.tree, "sp"))):
        message = (
            'An empty placeholder shows "Click to add text" to whoever opens the file; fill or remove it.'
        )
        yield SlideFault(Finding("empty_placeholder", message, where), slide.part)


def _is_prompting(shape: Element) -> bool:
    is_for_text = placeholder_type(shape) in (*TITLES, "subTitle", "body", "obj")
    return is_for_text and not has_text(shape)


def excess_of(slide: Slide, shape: Element, box: Box, page: Box) -> Iterator[tuple[float, str, Severity]]:
    slack = SLACK_POINTS * EMU_PER_POINT
    if (table := shape.find(".//{*}tbl")) is not None:
        if (excess := box.top + sum(row_heights(slide, table)) - page.bottom) > slack:
            is_sure = box.top + sum(row_heights(slide, table, LINE_HEIGHT)) - page.bottom > slack
            message = f"The table runs about {_points(excess)} pt off the slide"
            if is_sure:
                yield excess, message, Severity.ERROR
            else:
                yield excess, f"{message} where East Asian lines are tall, as in a PDF", Severity.WARNING
        return
    frame = TextFrame(slide, shape)
    if not frame.text or frame.setting("vert", "horz") != "horz":
        return
    label = quoted(frame.text)
    room = box.bottom - box.top
    drawn = frame.drawn(box)
    excess = drawn.bottom - drawn.top - room
    outside = max(-drawn.left, -drawn.top, drawn.right - page.right, drawn.bottom - page.bottom)
    if excess > max(slack, room / 10) and not frame.grows:
        yield excess, f"The text {label} overflows its box by about {_points(excess)} pt", Severity.ERROR
    elif outside > slack and not integer(attribute(find(shape, "spPr", "xfrm"), "rot")):
        yield outside, f"The text {label} runs about {_points(outside)} pt off the slide", Severity.ERROR


def _points(length: float) -> int:
    return round(length / EMU_PER_POINT)
