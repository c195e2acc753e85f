"""Writes the pages as a Word document: its sections, each with its paper, columns, header and footer."""

from itertools import groupby
from pathlib import Path

from artifacts.documents.content.details import Details
from artifacts.documents.content.language import Language, language_of
from artifacts.documents.content.selection import some
from artifacts.documents.content.theme import Theme
from artifacts.documents.findings import Finding
from artifacts.documents.formats.ooxml.markup import declared, element, element_for, select
from artifacts.documents.formats.pdf.page_warnings import PageWarnings
from artifacts.documents.formats.pdf_to_word.body import NEW_PAGE, Body
from artifacts.documents.formats.pdf_to_word.fonts import HEI, KAI, MING
from artifacts.documents.formats.pdf_to_word.headings import mark_headings
from artifacts.documents.formats.pdf_to_word.margins import take_footnotes, take_running, usual, words_of
from artifacts.documents.formats.pdf_to_word.model import (
    Line,
    Look,
    Page,
    Paragraph,
    Run,
    Table,
    every_line,
    main_look,
)
from artifacts.documents.formats.pdf_to_word.paragraphs import Prose
from artifacts.documents.formats.pdf_to_word.sections import Section, sections_of
from artifacts.documents.formats.word.writing.design import Design, word_type
from artifacts.documents.formats.word.writing.page_setup import empty_document
from artifacts.documents.formats.word.writing.properties import gap, size_xml, spacing, twips
from artifacts.documents.formats.word.writing.typography import Scale

_LARGEST_PAPER = 1584
# A page that ends with more of its height free was ended on purpose.
_FREE = 0.3


def write_document(pages: list[Page], target: Path, title: str, warnings: PageWarnings) -> list[Finding]:
    size = main_look(run for page in pages for line in every_line(page.items) for run in line.runs).size
    take_running(pages, size)
    take_footnotes(pages, size)
    sections = sections_of(pages)
    items = [item for page in pages for item in page.items]
    lines = [item for item in items if isinstance(item, Line)]
    in_cells = list(every_line(item for item in items if isinstance(item, Table)))
    prose = Prose(lines, in_cells)
    flows = [prose.paragraphs(item for page in one.pages for item in page.items) for one in sections]
    blocks = [block for flow in flows for block in flow]
    mark_headings([one for one in blocks if isinstance(one, Paragraph) and one.look.size], prose.body)
    language = language_of("\n".join(line.text for line in lines + in_cells))
    design, body = _begin(lines + in_cells, prose, title, language)
    body.prepare(blocks, main_look(run for line in in_cells for run in line.runs))
    root = design.package.tree(design.main)
    root[0].clear()
    left_out: dict[str, None] = {}
    for section, flow in zip(sections, flows, strict=True):
        design.width = section.text.width
        margins = _margins(section, design, body, left_out)
        above: Paragraph | Table | None = None
        bands = [(count, list(band)) for count, band in groupby(flow, lambda one: _first(one).columns)]
        for index, (count, band) in enumerate(bands or [(1, [])]):
            starts_page = not index or _starts_page(band[0], above, section)
            for block in band:
                is_new = block is not band[0] and _starts_page(block, above, section)
                if is_new or (block is band[0] and starts_page):
                    # It keeps its distance from the top.
                    first, edge = (
                        _first(block),
                        section.text._replace(bottom=max(section.text.top, _first(block).box.top)),
                    )
                    above = Paragraph([Line(edge, [], page=first.page - getattr(first, "more_pages", 0))], [])
                root[0].extend(element_for(root, xml) for xml in body.xml(block, above, NEW_PAGE * is_new))
                above = block
            if not isinstance(above, Paragraph) or not band:
                root[0].append(element(gap()))
            folio = section.pages[0].folio if not index else None
            end = element(_section_xml(section, margins, count, band, starts_page, folio))
            is_last = section is sections[-1] and index >= len(bands) - 1
            (root[0] if is_last else root[0][-1][0]).append(end)
    for notice in warnings.notices(language):
        runs = body.runs.xml([Run(notice, Look(size=8, is_doubtful=True))], prose.body)
        root[0][-1].addprevious(element(f"<w:p>{runs}</w:p>"))
    design.package.save(target)
    message = f"Headers and footers that only some pages have were left out: {some(list(left_out), 30)}."
    return [Finding("not_kept", message)] * bool(left_out)


def _begin(lines: list[Line], prose: Prose, title: str, language: Language) -> tuple[Design, Body]:
    """Our blank document, in the source's type and with none of our colours."""
    runs = [run for line in lines for run in line.runs]
    east_asian = main_look(run for run in runs if run.look.font in (KAI, MING, HEI)).font
    latin = main_look(run for run in runs if run.look.font not in (KAI, MING, HEI, "")).font
    latin = latin or ("Times New Roman" if east_asian in (KAI, MING) else "Arial")
    theme = Theme(
        "Converted", ink="000000", accents=("000000", *Theme.accents[1:]), text_font=latin, heading_font=latin
    )
    details = Details(language, title, theme=theme)
    design = empty_document(details, Scale(), None, [])
    body = Body(design, prose)
    body.runs.plain = (latin, east_asian, "")
    (default,) = select(design.styles, "w:docDefaults//w:rPr")
    default[0].attrib.update(dict(element(body.runs.font(east_asian) or "<w:rFonts/>").items()))
    default[1:3] = list(element(f"<w:rPr>{size_xml(prose.body.size)}</w:rPr>"))
    select(design.defined("Normal"), "w:pPr")[0][3:] = [element(spacing(0, 0))]
    return design, body


def _first(block: Paragraph | Table) -> Line | Table:
    return block.lines[0] if isinstance(block, Paragraph) else block


def _starts_page(block: Paragraph | Table, above: Paragraph | Table | None, section: Section) -> bool:
    """Whether the page before had room for it, or was a cover or the end of the contents."""
    first, last = _first(block), above.lines[-1] if isinstance(above, Paragraph) else above
    if last is None or last.page == first.page - getattr(first, "more_pages", 0):
        return False
    text, opening = section.text, section.pages[0]
    is_cover = (
        last.page == opening.number == 1 and sum(len(line.text) for line in every_line(opening.items)) < 400
    )
    ends_contents = _is_entry(last) and not _is_entry(first)
    free, needed = last.box.bottom - text.bottom, 0 if isinstance(first, Table) else first.box.height
    return (
        is_cover or ends_contents or first.box.top < text.centre[1] or free > max(_FREE * text.height, needed)
    )


def _is_entry(item: Line | Table) -> bool:
    return isinstance(item, Line) and any(stop.leader == "dot" for stop in item.stops)


def _margins(section: Section, design: Design, body: Body, left_out: dict[str, None]) -> str:
    """The references to its headers and footers. The first page may have others."""
    pages, xml = section.pages, ""
    for kind, tag in (("header", "hdr"), ("footer", "ftr")):
        own = {"default": usual(pages[1:] or pages, kind)}
        if _has_title_page(section):
            own["first"] = getattr(pages[0], kind)
        for page in pages[1:]:
            for line in getattr(page, kind):
                if (words := words_of([line])) not in words_of(own["default"]):
                    left_out[f'"{words}"'] = None
        for which, lines in own.items():
            # An empty one is needed only to end that of the section before.
            if lines or design.package.related(design.main, kind):
                blank = f"<w:{tag} {declared('wr')}/>"
                part, key = design.package.add(design.main, kind, f"word/{kind}1.xml", word_type(kind), blank)
                body.runs.part = part
                design.package.tree(part).extend(
                    element(f"<w:{tag}>{body.within(lines, kind) or gap()}</w:{tag}>")
                )
                xml += f'<w:{kind}Reference w:type="{which}" r:id="{key}"/>'
    body.runs.part = design.main
    return xml


def _has_title_page(section: Section) -> bool:
    first, *rest = section.pages
    return bool(rest) and any(
        words_of(getattr(first, kind)) != words_of(usual(rest, kind)) for kind in ("header", "footer")
    )


def _section_xml(
    section: Section,
    margins: str,
    columns: int,
    band: list[Paragraph | Table],
    starts_page: bool,
    folio: int | None,
) -> str:
    paper, text = section.paper, section.text
    header, footer = usual(section.pages, "header"), usual(section.pages, "footer")
    sides = {
        "top": paper.top - text.top,
        # Other fonts take a little more room, which must not push a line or two onto a page of their own.
        "right": paper.right - text.right - 1,
        "bottom": max(text.bottom - paper.bottom - 8, footer[0].box.top + 4 - paper.bottom if footer else 0),
        "left": text.left - paper.left,
        "header": paper.top - header[0].box.top if header else 0,
        "footer": footer[-1].box.bottom - paper.bottom if footer else 0,
        "gutter": 0,
    }
    room = " ".join(f'w:{side}="{twips(max(length, 0))}"' for side, length in sides.items())
    width, height = (twips(min(side, _LARGEST_PAPER)) for side in (paper.width, paper.height))
    xml = margins + '<w:type w:val="continuous"/>' * (not starts_page)
    xml += (
        f'<w:pgSz w:w="{width}" w:h="{height}" w:orient="{"landscape" if width > height else "portrait"}"/>'
    )
    xml += f"<w:pgMar {room}/>"
    xml += f'<w:pgNumType w:start="{folio}"/>' * (folio is not None)
    if columns > 1:
        gutter = (text.width - columns * (_first(band[0]).right - _first(band[0]).left + 1)) / (columns - 1)
        xml += f'<w:cols w:num="{columns}" w:space="{twips(max(gutter, 8))}"/>'
    return f"<w:sectPr>{xml}{'<w:titlePg/>' * _has_title_page(section)}</w:sectPr>"
