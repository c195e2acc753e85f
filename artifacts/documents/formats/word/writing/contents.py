"""The table of contents of a new Word document."""

from collections.abc import Mapping

from artifacts.documents.content.spans import joined, spans_of
from artifacts.documents.content.text_width import text_width
from artifacts.documents.findings import Finding
from artifacts.documents.formats.ooxml.markup import element, select
from artifacts.documents.formats.word.writing.builder import Bookmarked, Builder
from artifacts.documents.formats.word.writing.fields import field, field_mark, field_start, text_run
from artifacts.documents.formats.word.writing.properties import indent, spacing, tab_stop
from artifacts.documents.formats.word.writing.text import Text
from artifacts.documents.formats.word.writing.typography import INDENT

LEVELS = 3
# More entries than fit a page are cut to fewer levels.
_ONE_PAGE = 40
_TITLE_AND_SLACK, _CLOSEST = 110, 0.78


class Contents:
    """Lists the headings of the builder's latest fragment."""

    def __init__(self, builder: Builder, title: str, *, starts_page: bool) -> None:
        text = builder.text
        levels = LEVELS - (sum(one.heading.level <= LEVELS for one in builder.headings) > _ONE_PAGE)
        listed = [one for one in builder.headings if one.heading.level <= levels]
        self.bookmarks = [one.name for one in listed]
        xml = text.paragraph("TOC Heading", text.runs(title), "<w:pageBreakBefore/>" * starts_page)
        layouts, rooms = _layouts(listed, text), _rooms(listed, text)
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
            layout = tabs + rooms[one.heading.level > 1] + inset
            xml += text.paragraph(f"toc {one.heading.level}", entry, layout)
        gallery = '<w:docPartObj><w:docPartGallery w:val="Table of Contents"/></w:docPartObj>'
        self.element = element(
            f"<w:sdt><w:sdtPr>{gallery}</w:sdtPr><w:sdtContent>{xml}</w:sdtContent></w:sdt>"
        )

    def set_pages(self, pages: Mapping[str, int], findings: list[Finding]) -> None:
        """Fill it in, given the page of each of its `bookmarks`."""
        if len(pages) != len(self.bookmarks):
            findings.append(Finding("contents_unnumbered", "The pages of the headings were not found."))
            return
        slots = select(self.element, ".//w:hyperlink/w:r[last() - 1]/w:t")
        for slot, name in zip(slots, self.bookmarks, strict=True):
            slot.text = str(pages[name])


def _words(heading: str, text: Text) -> str:
    """On one line, and without its notes and links."""
    spans = (span for span in spans_of(heading) if not span.note)
    return "".join(
        text.runs(joined(span)) if span.math else text_run(span.text.replace("\n", " ")) for span in spans
    )


def _rooms(listed: list[Bookmarked], text: Text) -> tuple[str, str]:
    """The spacing of the first level and of the others: closer, where that keeps them on one page."""
    design = text.design
    top, chapters = design.type["toc 1"], sum(one.heading.level == 1 for one in listed)
    share = (design.height - _TITLE_AND_SLACK) / (
        len(listed) * top.line + chapters * (top.before + top.after)
    )
    if not design.is_own or not _CLOSEST <= share < 1:
        return "", ""
    return spacing(top.before * share / 2, 0, top.line * share), spacing(line=top.line * share)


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
