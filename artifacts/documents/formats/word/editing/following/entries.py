"""The entries of a table of contents: how each is read, and how a new one is made in the looks of another."""

import re
from typing import NamedTuple

from artifacts.documents.content.text_width import text_width
from artifacts.documents.formats.word.editing.following.listing import Item, levels_in
from artifacts.documents.formats.word.editing.following.survey import Line, PlacedField, Survey, text_of
from artifacts.documents.formats.word.editing.following.switches import parsed
from artifacts.documents.formats.word.editing.properties import ensure, looks_of, made, put, set_value
from artifacts.documents.formats.word.page_references import PAGE_NUMBER
from artifacts.documents.package.elements import (
    XML_SPACE,
    Element,
    attribute,
    children,
    find,
    integer,
    local,
    remove,
)

# In twentieths of a point, as Word's own styles for contents have them.
_INDENT = 220
_TWIPS = 20
# Until the pages are laid out.
UNKNOWN_PAGE = "?"


class Entry(NamedTuple):
    """`leader` are the nodes between its `label` and its `page`. `level` is 0 unless its style tells it."""

    line: Line
    bookmark: str
    label: list[Element]
    leader: list[Element]
    page: list[Element]
    page_field: PlacedField | None
    is_linked: bool
    level: int

    @property
    def text(self) -> str:
        return text_of(self.label)


def entries_of(survey: Survey, contents: PlacedField) -> list[Entry]:
    inner: dict[Line, list[PlacedField]] = {}
    for field in survey.fields:
        if field.is_in_contents:
            inner.setdefault(field.line, []).append(field)
    switches = parsed(contents.code).switches
    return [
        _entry(survey, line, nodes, inner.get(line, []), switches)
        for line, nodes in survey.stretches(contents.span)
        if text_of(nodes).strip()
    ]


def _entry(
    survey: Survey, line: Line, nodes: list[Element], fields: list[PlacedField], switches: dict[str, str]
) -> Entry:
    """LibreOffice and Google Docs write a link to the heading, and its page as plain text after a tab."""
    page_field = next((each for each in reversed(fields) if each.kind == "PAGEREF"), None)
    links = [attribute(link, "anchor") for link in nodes[0].iterancestors("{*}hyperlink")]
    links += (parsed(each.code).switches.get("l", "") for each in fields if each.kind == "HYPERLINK")
    tab = max((index for index, node in enumerate(nodes) if local(node) in ("tab", "ptab")), default=None)
    bookmark = page_field.bookmark if page_field else next(filter(None, links), "").casefold()
    # LibreOffice saves an entry that Word made with all of its words inside that field.
    if page_field and tab is not None and nodes[tab] in page_field.texts:
        page_field = None
    styled = re.fullmatch(r"(?:toc|contents|目錄|目录|目次) ?([1-9])", survey.style_names.get(line, ""))
    level, separator = int(styled[1]) if styled else 0, switches.get("p", "")
    # Without pages, what follows a number's tab is a heading, even if it reads "2024" or "X".
    is_paged = "n" not in switches or (level or 1) not in levels_in(switches["n"])
    end = len(nodes)
    page: list[Element] = []
    if page_field:
        page, end = page_field.texts, page_field.span.start.offset - line.nodes.index(nodes[0])
    elif is_paged and tab is not None and _is_page(text_of(nodes[tab + 1 :]).strip()):
        page, end = nodes[tab + 1 :], tab + 1
    start = end
    if separator and end and text_of(nodes[end - 1 : end]) == separator:
        start = end - 1
    elif (page or page_field) and tab is not None and tab < end and len(text_of(nodes[tab:end])) < 6:
        start = tab
    return Entry(
        line,
        bookmark,
        nodes[:start],
        nodes[start:end],
        page,
        page_field,
        any(links),
        level,
    )


def _is_page(text: str) -> bool:
    return text == UNKNOWN_PAGE or PAGE_NUMBER.fullmatch(text) is not None


class Maker:
    """Makes the paragraphs of new entries for one table."""

    def __init__(self, survey: Survey, contents: PlacedField) -> None:
        self._survey, self._like, package = survey, contents.start, survey.package
        styles = (each for part in package.related(package.main, "styles") for each in package.tree(part))
        self._ids = {attribute(find(each, "name")).lower(): attribute(each, "styleId") for each in styles}
        self._line, self._switches = contents.line, parsed(contents.code).switches

    def entry(self, item: Item, bookmark: str, model: Entry | None, model_level: int, page: str) -> Element:
        paragraph = made(self._like, "p")
        paragraph.extend(map(looks_of, children(model.line.paragraph, "pPr")) if model else ())
        if model is None or model_level != item.level:
            self._set_level(paragraph, item.level, model, model_level)
        holder = paragraph
        if model.is_linked if model else "h" in self._switches:
            paragraph.append(holder := made(paragraph, "hyperlink", anchor=bookmark, history=1))
        label = model.label if model else []
        words = max(label, key=lambda node: len(node.text or ""), default=None)
        gap = next((node for node in label if local(node) == "tab"), None)
        first, tab, rest = item.label.partition("\t")
        self._add(holder, label[0] if tab and gap is not None else words, "t", first)
        if tab:
            self._add(holder, gap, "tab")
            self._add(holder, words, "t", rest)
            self._stop_after(paragraph, first)
        if "n" not in self._switches or item.level not in levels_in(self._switches["n"]):
            self._add_page(holder, bookmark, model if model and model.leader else None, page)
        return paragraph

    def _add(self, holder: Element, like: Element | None, name: str, text: str | None = None) -> Element:
        """In a run that looks like that of the node `like`."""
        holder.append(run := made(holder, "r"))
        run.extend(map(looks_of, children(None if like is None else like.getparent(), "rPr")))
        run.append(node := made(holder, name))
        if text is not None:
            node.text = text
            node.set(XML_SPACE, "preserve")
        return node

    def _add_page(self, holder: Element, bookmark: str, model: Entry | None, page: str) -> None:
        leader = model.leader[0] if model else None
        like = model.page[0] if model and model.page else leader
        if separator := self._switches.get("p"):
            self._add(holder, leader, "t", separator)
        else:
            tab = self._add(holder, leader, "tab" if leader is None else local(leader))
            tab.attrib.update({} if leader is None else dict(leader.attrib))
        if model and not model.page_field and model.is_linked:
            self._add(holder, like, "t", page or UNKNOWN_PAGE)
            return
        for edge in ("begin", "separate", "end"):
            set_value(self._add(holder, like, "fldChar"), "fldCharType", edge)
            if edge == "begin":
                self._add(holder, like, "instrText", rf" PAGEREF {bookmark} \h ")
            elif edge == "separate":
                self._add(holder, like, "t", page or UNKNOWN_PAGE)

    def _set_level(self, paragraph: Element, level: int, model: Entry | None, model_level: int) -> None:
        """Word adds the style of a level only when it first needs it. Until then an indent does."""
        properties = ensure(paragraph, "pPr")
        is_figures = bool(self._switches.keys() & set("ac"))
        names = ("table of figures",) if is_figures else (f"toc {level}", f"contents {level}")
        if style := next(filter(None, map(self._ids.get, names)), ""):
            put(properties, "pStyle", val=style)
            remove(find(properties, "ind"))
        else:
            indent = self._indent(properties) + _INDENT * (level - (model_level if model else 1))
            put(properties, "ind", left=max(indent, 0))
        for stop in children(find(properties, "tabs"), "tab"):
            if attribute(stop) in ("left", "start"):
                remove(stop)
        if not any(attribute(stop) in ("right", "end") for stop in self._stops(properties)):
            stop = made(paragraph, "tab", val="right", leader="dot", pos=self._text_width())
            ensure(properties, "tabs").append(stop)
        if (stops := find(properties, "tabs")) is not None and not len(stops):
            remove(stops)

    def _sources(self, properties: Element) -> list[Element | None]:
        return [properties, *(find(style, "pPr") for style in self._survey.styles.of(properties))]

    def _stops(self, properties: Element) -> list[Element]:
        return [
            stop for source in self._sources(properties) for stop in children(find(source, "tabs"), "tab")
        ]

    def _indent(self, properties: Element) -> int:
        indents = (find(source, "ind") for source in self._sources(properties))
        return integer(
            next(filter(None, (attribute(e, "left") or attribute(e, "start") for e in indents)), "")
        )

    def _stop_after(self, paragraph: Element, number: str) -> None:
        """Without a stop just past the number, its tab would take the words to where the page belongs."""
        properties = ensure(paragraph, "pPr")
        styles = self._survey.styles
        looks = (*paragraph.iterfind(".//{*}r/{*}rPr"), *(find(s, "rPr") for s in styles.of(properties)))
        sizes = (attribute(find(each, "sz")) for each in (*looks, styles.run_defaults))
        width = text_width(number, integer(next(filter(None, sizes), ""), 22) / 2) * _TWIPS
        end = self._indent(properties) + round(width)
        is_hanging = any(attribute(find(each, "ind"), "hanging") for each in self._sources(properties))
        left = (stop for stop in self._stops(properties) if attribute(stop) in ("left", "start"))
        if not is_hanging and not any(integer(attribute(stop, "pos")) > end for stop in left):
            stops = ensure(properties, "tabs")
            stops.append(made(paragraph, "tab", val="left", pos=(end // _INDENT + 2) * _INDENT))
            stops[:] = sorted(stops, key=lambda stop: integer(attribute(stop, "pos")))

    def _text_width(self) -> int:
        section = self._survey.sections.get(self._line)
        margins = (integer(attribute(find(section, "pgMar"), side), 1440) for side in ("left", "right"))
        return integer(attribute(find(section, "pgSz"), "w"), 11906) - sum(margins)
