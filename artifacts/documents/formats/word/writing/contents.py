"""The table of contents of a new Word document."""

import math
from collections.abc import Mapping

from artifacts.documents.content.spans import joined, spans_of
from artifacts.documents.content.text_width import text_width
from artifacts.documents.findings import Finding
from artifacts.documents.formats.ooxml.markup import element, select
from artifacts.documents.formats.word.writing.builder import Bookmarked, Builder
from artifacts.documents.formats.word.writing.fields import field, field_mark, field_start, text_run
from artifacts.documents.formats.word.writing.line_breaks import count_lines
from artifacts.documents.formats.word.writing.properties import indent, size_xml, spacing, tab_stop
from artifacts.documents.formats.word.writing.text import Text
from artifacts.documents.formats.word.writing.typography import INDENT
from artifacts.documents.package.elements import Element

LEVELS = 3
# More entries than fit a page are cut to fewer levels.
_ONE_PAGE = 40
# In points: the room for their title, for the document's where it has no cover, and above a chapter's entry.
_TITLE_AND_SLACK, _ABOVE, _LEAST_SPACE, _SMALLEST = 56, 130, 3, 8.5


class Contents:
    """Lists the headings of the builder's latest fragment."""

    def __init__(self, builder: Builder, title: str, *, starts_page: bool) -> None:
        text = builder.text
        levels = LEVELS - (sum(one.heading.level <= LEVELS for one in builder.headings) > _ONE_PAGE)
        listed = [one for one in builder.headings if one.heading.level <= levels]
        self.bookmarks = [one.name for one in listed]
        xml = text.paragraph("TOC Heading", text.runs(title), "<w:pageBreakBefore/>" * starts_page)
        layouts = _layouts(listed, text)
        _close_up(listed, text, is_alone=starts_page or bool(text.design.details.cover))
        for one in listed:
            number = one.heading.number + one.number.gap
            page = field(rf"PAGEREF {one.name} \h", "")
            words = text_run(number) * bool(number) + _words(one.heading.text, text) + text_run("\t")
            entry = f'<w:hyperlink w:anchor="{one.name}">{words}{page}</w:hyperlink>'
            if one is listed[0]:
                entry = field_start(rf'TOC \o "1-{levels}" \h \z \u') + entry
            if one is listed[-1]:
                entry += field_mark("end")
            tabs, inset = layouts[one.heading.level] if one.number.gap == "\t" else ("", "")
            xml += text.paragraph(f"toc {one.heading.level}", entry, tabs + inset)
        gallery = '<w:docPartObj><w:docPartGallery w:val="Table of Contents"/></w:docPartObj>'
        self.element = element(
            f"<w:sdt><w:sdtPr>{gallery}</w:sdtPr><w:sdtContent>{xml}</w:sdtContent></w:sdt>"
        )

    def set_pages(self, root: Element, pages: Mapping[str, int], findings: list[Finding]) -> None:
        """Fill it in within its document, given the page of each of its `bookmarks`."""
        if any(name not in pages for name in self.bookmarks):
            findings.append(Finding("contents_unnumbered", "The pages of the headings were not found."))
            return
        slots = select(root, "w:body/w:sdt//w:hyperlink/w:r[last() - 1]/w:t")
        for slot, name in zip(slots, self.bookmarks, strict=True):
            slot.text = str(pages[name])


def _words(heading: str, text: Text) -> str:
    """On one line, and without its notes and links."""
    spans = (span for span in spans_of(heading) if not span.note)
    return "".join(
        text.runs(joined(span)) if span.math else text_run(span.text.replace("\n", " ")) for span in spans
    )


def _close_up(listed: list[Bookmarked], text: Text, *, is_alone: bool) -> None:
    """Closer and smaller, where that keeps them on one page. Set in the styles, this outlasts an update in Word."""
    design = text.design
    top, chapters = design.type["toc 1"], sum(one.heading.level == 1 for one in listed)
    room = (design.width - 3 * INDENT) / top.size
    lines = sum(count_lines(one.heading.text, design.theme.text_font, room) for one in listed)
    free = design.height - _TITLE_AND_SLACK - _ABOVE * (not is_alone)
    if not design.is_own or lines * top.line + chapters * (top.before + top.after) <= free:
        return
    line = min((free - chapters * _LEAST_SPACE) / lines, top.line)
    lead = 1.45 if design.details.language.is_east_asian else 1.22
    size = min(math.floor(line / lead * 2) / 2, top.size)
    for level in range(1, LEVELS + 1) if size >= _SMALLEST else ():
        name, before = f"toc {level}", _LEAST_SPACE * (level == 1)
        design.type[name] = design.type[name]._replace(size=size, before=before, after=0, line=line)
        style = design.defined(name)
        (former,) = select(style, "w:pPr/w:spacing")
        former.attrib.update(dict(element(spacing(before, 0, line)).attrib))
        style[-1].extend(element(f"<w:rPr>{size_xml(size)}</w:rPr>"))


def _layouts(listed: list[Bookmarked], text: Text) -> dict[int, tuple[str, str]]:
    """For each level, the indent at which its numbers stand below the words of the level above."""
    design, layouts, left = text.design, {}, 0.0
    for level in range(1, LEVELS + 1):
        numbers = (
            one.heading.number for one in listed if one.heading.level == level and one.number.gap == "\t"
        )
        widest = max((text_width(each, design.body.size) for each in numbers), default=0)
        hang = max(widest * design.widening + 8, INDENT)
        left += hang
        layouts[level] = f"<w:tabs>{tab_stop(left)}</w:tabs>", indent(left, hang)
    return layouts
