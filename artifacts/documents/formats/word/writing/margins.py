"""The headers and footers of a new Word document: a letterhead, a running header and page numbers."""

from artifacts.documents.content.text_width import wrap
from artifacts.documents.content.theme import Manner
from artifacts.documents.formats.ooxml.markup import declared, element, escape, insert_before, select
from artifacts.documents.formats.word.writing.design import word_type
from artifacts.documents.formats.word.writing.fields import field, text_run
from artifacts.documents.formats.word.writing.figures import picture_run
from artifacts.documents.formats.word.writing.properties import aligned, border, gap, spacing, tab_stop, twips
from artifacts.documents.formats.word.writing.tables import cell_xml, grid_xml
from artifacts.documents.formats.word.writing.text import Text
from artifacts.documents.package.elements import Element, attribute, find, is_true, remove

_PAGE_FIELDS = "//w:instrText[contains(., 'PAGE')] | //w:fldSimple[contains(@w:instr, 'PAGE')]"
_LOGO, _CENTRED_LOGO = (150, 42), (150, 32)


class Margins:
    """Those of `section`, which later sections take over. A template's own stay, and are added to."""

    def __init__(self, text: Text, section: Element) -> None:
        self._text, self._design, self._section = text, text.design, section
        self._details, self._package = text.design.details, text.design.package
        even = find(self._package.related_xml(self._design.main, "settings"), "evenAndOddHeaders")
        has_even = even is not None and is_true(attribute(even, default="on"))
        self._pages = ("default", "even") if has_even else ("default",)
        # The part of the first page's own header, if it has one.
        self.letterhead = ""

    def write(self, *, is_turned: bool) -> None:
        """`is_turned`: some pages are wider than others."""
        design, details, package = self._design, self._details, self._package
        existing = map(package.tree, package.related(design.main, "header", "footer"))
        is_numbered = any(select(each, _PAGE_FIELDS) for each in existing)
        header = details.header or self._title() * (design.is_own and design.scale.is_long)
        for pages in self._pages:
            if header:
                self._add("header", pages, [self._header(header)])
            if details.footer or not is_numbered:
                is_bare = not self._reference("footer", pages) and details.title not in header
                words = details.footer or (self._title() if is_bare else details.company.name * design.is_own)
                self._add("footer", pages, self._footer(words, is_numbered, is_turned))
        repeats_title = bool(header) and header in (details.title, self._title())
        if design.is_own and not details.cover and (any(details.company) or repeats_title):
            self._set_first_page_apart("" if repeats_title else header)

    def leave_first_page_unnumbered(self) -> None:
        """For a paper of one page. Should it grow, its later pages have their numbers."""
        if self._details.footer:
            # Its words would stand in two footers, of which an edit might change only one.
            return
        # Fitting has put a copy in its place.
        (self._section,) = select(self._package.tree(self._design.main), "w:body/w:sectPr")
        if find(self._section, "titlePg") is None:
            insert_before(self._section, element("<w:titlePg/>"), "docGrid")
            self._share("header")
        for each in self._reference("footer", "first"):
            remove(each)

    def _share(self, kind: str) -> None:
        """The first page shows the same as the rest."""
        for own in self._reference(kind, "default"):
            own.addnext(element(f'<w:{kind}Reference w:type="first" r:id="{select(own, "@r:id")[0]}"/>'))

    def _title(self) -> str:
        first, *more = wrap(" ".join(self._details.title.split()), 8.5, self._design.width - 70)
        return first + "…" * bool(more)

    def _header(self, words: str) -> str:
        return self._text.paragraph("header", text_run(words))

    def _footer(self, words: str, is_numbered: bool, is_turned: bool) -> list[str]:
        design, paragraph = self._design, self._text.paragraph
        numbers = "" if is_numbered else f"{field('PAGE', '1')}{text_run(' / ')}{field('NUMPAGES', '1')}"
        if design.is_own and design.theme.manner is Manner.CLASSIC:
            return [paragraph("footer", text_run(f"{words}  |  ") * bool(words) + numbers, aligned("center"))]
        if is_turned and numbers:
            # A tab stop suits one width only, where a frame finds the margin of any page.
            frame = '<w:framePr w:w="1200" w:wrap="around" w:vAnchor="text" w:hAnchor="margin"'
            frame += ' w:xAlign="right" w:y="1"/>'
            return [
                paragraph("footer", numbers, frame + aligned("right")),
                paragraph("footer", text_run(words)),
            ]
        stops = (
            at for at in select(design.defined("footer"), ".//w:tab/@w:pos") if at != str(twips(design.width))
        )
        tabs = "".join(f'<w:tab w:val="clear" w:pos="{escape(at)}"/>' for at in stops)
        tabs = f"<w:tabs>{tabs}{tab_stop(design.width, 'right')}</w:tabs>"
        return [paragraph("footer", f"{text_run(words)}<w:r><w:tab/></w:r>{numbers}", tabs)]

    def _set_first_page_apart(self, header: str) -> None:
        """It shows the same footer as the rest, but a letter does not number its first page."""
        insert_before(self._section, element("<w:titlePg/>"), "docGrid")
        if self._details.title or self._details.footer:
            self._share("footer")
        if any(self._details.company):
            self._text.part = self.letterhead = self._add("header", "first", [])
            self._add("header", "first", self._letterhead(header))
            self._text.part = self._design.main

    def _letterhead(self, header: str) -> list[str]:
        design, text, theme = self._design, self._text, self._design.theme
        company, is_centred = self._details.company, theme.manner is Manner.CLASSIC
        room = _CENTRED_LOGO if is_centred else _LOGO
        logo = (
            text.paragraph("Company Line", picture_run(design, text.part, company.logo, room))
            if company.logo
            else ""
        )
        side = aligned("right") * (not is_centred)
        name = text.paragraph("Company Name", text.runs(company.name), side * bool(logo)) * bool(company.name)
        parting = "\u3000" if self._details.language.is_east_asian else "  ·  "
        lines = _packed(company.lines, design.width, parting) if is_centred else company.lines
        rest = [text.paragraph("Company Line", text.runs(each), side) for each in lines]
        if is_centred:
            pieces = [each for each in (logo, name, *rest) if each]
        else:
            widths = [design.width * share for share in ((0.36, 0.64) if logo else (0.45, 0.55))]
            contents = (logo or name or gap(), name * bool(logo) + "".join(rest) or gap())
            cells = (
                cell_xml(*each, '<w:vAlign w:val="center"/>') for each in zip(widths, contents, strict=True)
            )
            pieces = [grid_xml(design, "Layout Table", widths, [f"<w:tr>{''.join(cells)}</w:tr>"])]
        # A title has a rule of its own, but in the minimal manner.
        if not self._details.title or theme.manner is Manner.MINIMAL:
            rule = border("bottom", 0.5, theme.line if self._details.title else theme.accent, theme)
            pieces.append(gap(7, f"<w:pBdr>{rule}</w:pBdr>"))
        if header:
            pieces.append(text.paragraph("header", text_run(header), spacing(4)))
        return [*pieces, gap((12 if header else 22) * design.scale.spaces)]

    def _reference(self, kind: str, pages: str) -> list[Element]:
        return list(select(self._section, f"w:{kind}Reference[@w:type='{pages}']"))

    def _add(self, kind: str, pages: str, pieces: list[str]) -> str:
        """Returns the part."""
        package, main = self._package, self._design.main
        if own := self._reference(kind, pages):
            part = package.target(main, own[0])
        else:
            blank = f"<w:{'hdr' if kind == 'header' else 'ftr'} {declared('w')}/>"
            part, key = package.add(main, kind, f"word/{kind}1.xml", word_type(kind), blank)
            place = len(select(self._section, "w:headerReference | w:footerReference"))
            self._section.insert(place, element(f'<w:{kind}Reference w:type="{pages}" r:id="{key}"/>'))
        package.tree(part).extend(map(element, pieces))
        return part


def _packed(lines: tuple[str, ...], width: float, parting: str) -> tuple[str, ...]:
    """As few as the width allows."""
    packed: list[str] = []
    for line in lines:
        if packed and len(wrap(both := packed[-1] + parting + line, 8.5, width * 0.9)) == 1:
            packed[-1] = both
        else:
            packed.append(line)
    return tuple(packed)
