"""PowerPoint presentations: a cover, then a slide for each heading, continued where it is long."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pptx.opc.constants import RELATIONSHIP_TYPE

from artifacts.documents.content.details import Details
from artifacts.documents.content.written_blocks import Block, Paragraph, Span, plain
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Finding
from artifacts.documents.formats.ooxml.template import Template
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.markup import element
from artifacts.documents.formats.slides.writing.pages import Page, fit, pages
from artifacts.documents.formats.slides.writing.slide import Slide
from artifacts.documents.formats.slides.writing.topics import Content, Topic, agenda, read_topics
from artifacts.documents.office import Office

MAX_SLIDES = 500


def write_deck(
    blocks: Sequence[Block],
    target: Path,
    details: Details,
    template: Template | None,
    office: Office,
    findings: list[Finding],
) -> None:
    opening, topics = read_topics(blocks, details.title)
    design = Design(replace(details, title=plain(opening.title)), template, findings)
    contents = [agenda(topics, details.language.contents)] if details.toc and topics else []
    cover, introduction = _cover(opening, design)
    planned = [(opening.title, cover, opening.notes)] if cover else []
    for topic in (*contents, *introduction, *topics):
        for index, page in enumerate(
            pages(topic.content, design) if topic.content else [Page(design.section, [])]
        ):
            continued = (
                (Span(details.language.continued),) if topic.title and (index or topic.continues) else ()
            )
            planned.append((topic.title + continued, page, [] if index else topic.notes))
        if len(planned) > MAX_SLIDES:
            raise InputError(f"The deck would have more than {MAX_SLIDES} slides: split it.", "too_large")
    for title, page, notes in planned:
        Slide(design, page.layout, findings).write(title, page.shapes, notes)
    _list_notes_master(design)
    design.presentation.save(str(target))


def _cover(opening: Topic, design: Design) -> tuple[Page | None, list[Topic]]:
    """The paragraphs that open the deck go under its title while they fit; the rest get a slide."""
    details, frames = design.details, design.cover.bodies[:1]
    byline = "\n".join(filter(None, (details.author, details.date)))
    given: list[Content] = [Paragraph((Span(words),)) for words in (details.subtitle, byline) if words]
    content, shapes = [*given, *opening.content], []
    if opening.title and frames:
        lines = next(
            (at for at, block in enumerate(content) if not isinstance(block, Paragraph)), len(content)
        )
        for count in range(min(lines, 4), 0, -1):
            if shapes := fit([content[:count]], frames) or []:
                content = content[count:]
                break
    introduction = [Topic(opening.title, content, [] if opening.title else opening.notes)] if content else []
    return Page(design.cover, shapes) if opening.title else None, introduction


def _list_notes_master(design: Design) -> None:
    """The library adds a master for notes without listing it, as the format requires."""
    root = design.presentation.element
    for key, link in design.presentation.part.rels.items():
        if link.reltype == RELATIONSHIP_TYPE.NOTES_MASTER and not root.xpath("p:notesMasterIdLst"):
            listing = f'<p:notesMasterIdLst><p:notesMasterId r:id="{key}"/></p:notesMasterIdLst>'
            root.xpath("p:sldMasterIdLst")[0].addnext(element(listing))
