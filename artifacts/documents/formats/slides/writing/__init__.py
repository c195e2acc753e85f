"""PowerPoint presentations: a cover, then a slide for each heading, continued where it is long."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from artifacts.documents.content.blocks import NewBlock
from artifacts.documents.content.details import Details
from artifacts.documents.findings import Finding
from artifacts.documents.formats.ooxml.markup import select
from artifacts.documents.formats.ooxml.properties import describe
from artifacts.documents.formats.ooxml.template import Template
from artifacts.documents.formats.slides.contrast import make_readable
from artifacts.documents.formats.slides.layouts import Slide
from artifacts.documents.formats.slides.writing.blank import blank
from artifacts.documents.formats.slides.writing.builder import Builder, Planned
from artifacts.documents.formats.slides.writing.covers import cover
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.topics import read_topics, with_agenda
from artifacts.documents.formats.validity.mending import mend
from artifacts.documents.office import Office
from artifacts.documents.package.elements import Element, remove
from artifacts.documents.package.parts import Package


def write_deck(
    blocks: Sequence[NewBlock],
    target: Path,
    details: Details,
    template: Template | None,
    office: Office,
    findings: list[Finding],
) -> None:
    opening, topics = read_topics(blocks, details.title)
    details = replace(details, title=str(opening.title))
    if template is None:
        design = Design(blank(details), details)
    else:
        with template.emptied() as package:
            _empty(package, findings)
            mend(package)
            design = Design(package, details)
    describe(design.package, details)
    topics = with_agenda(topics, details.language.contents, details.toc)
    if details.header and not any(each.kind == "ftr" for each in design.content.margins):
        message = "The template's slides have no header or footer, so the header was left out."
        findings.append(Finding("not_kept", message))
    page, introduction = cover(opening, design)
    builder = Builder(design, findings)
    first = [Planned(opening.title, page, opening.notes)] if page else []
    parts = builder.write(chain(first, builder.plan([*introduction, *topics])))
    templates: dict[str, Element] = {}
    for slide in (Slide(design.package, part, templates) for part in parts):
        make_readable(slide, slide.root.iter("{*}sp", "{*}graphicFrame"))
    design.package.save(target)


def _empty(package: Package, findings: list[Finding]) -> None:
    main = package.main
    if any(select(package.parse(slide), ".//a:t") for slide in package.related(main, "slide")):
        message = "The template's own slides were left out; to fill them in instead, use `edit`."
        findings.append(Finding("template_text_dropped", message))
    listings = "p:sldIdLst/* | p:custShowLst | p:extLst/*[*[local-name()='sectionLst']]"
    for listing in select(package.tree(main), listings):
        remove(listing)
    package.drop(main, "slide", "commentAuthors", "authors", "viewProps", "changesInfo")
