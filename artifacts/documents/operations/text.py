"""Replaces text and fills placeholders wherever a docx, pptx or xlsx shows text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping

from artifacts.documents.content.placeholders import PLACEHOLDER
from artifacts.documents.content.selection import quoted, some
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Report
from artifacts.documents.formats.ooxml.runs import (
    CellRuns,
    DrawingRuns,
    MarginRuns,
    PlainRuns,
    Runs,
    WordRuns,
)
from artifacts.documents.formats.slides.layouts import placeholder_type
from artifacts.documents.operations.changes import Changes
from artifacts.documents.package.elements import Element, attribute, children, local, namespace
from artifacts.documents.package.parts import Package

# For each text to be replaced, the kinds of place where it still stands.
Remains = dict[str, list[str]]

_TEMPLATES = ("slideLayout", "slideMaster")
# Changed so that they agree with the text, but no place of their own: SmartArt and threads are stored twice.
_ECHOES = ("diagramDrawing", "threadedComment", "core-properties")
_KINDS = (
    *("officeDocument", "header", "footer", "footnotes", "endnotes", "comments"),
    *("slide", "notesSlide", "worksheet", "drawing", "chart", "diagramData"),
    *_TEMPLATES,
    *_ECHOES,
)
# Where other things depend on the exact text: an element, its attribute if any, and what a person calls it.
_LEFT_ALONE = (
    ("f", "", "formulas"),
    ("formula", "", "conditional formats"),
    ("formula1", "", "a cell's list of choices"),
    ("listItem", "displayText", "a drop-down's choices"),
    ("sheet", "name", "a sheet's name"),
    ("instrText", "", "field codes"),
    ("delText", "", "tracked deletions"),
    ("docPr", "descr", "a picture's description"),
    ("cNvPr", "descr", "a picture's description"),
)


def _key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip("{} ").casefold()


class Substitution:
    """All replacements and placeholders in one pass, so that new text is never replaced again."""

    def __init__(self, changes: Changes) -> None:
        if "" in changes.replace:
            raise InputError("The text to replace is empty.")
        self._changes = changes
        self._names = {_key(name): name for name in changes.fill}
        self._olds = sorted(changes.replace, key=len, reverse=True)
        # A no-break space looks like any other to whoever read the text.
        olds = [f"({re.escape(old)})".replace("\\ ", "[ \u00a0]") for old in self._olds]
        self._pattern = re.compile("|".join([*olds, PLACEHOLDER.pattern]))
        self._replaced: Counter[str] = Counter()
        self._filled: Counter[str] = Counter()
        self._unfilled: dict[str, None] = {}

    def apply(self, runs: Runs, places: int = 1) -> bool:
        """Whether the text changed. It is shown in so many `places`."""
        edits = []
        position = 0
        while match := self._pattern.search(runs.text, position):
            new = self._new_text(match, places)
            if new is not None:
                edits.append((*match.span(), new))
            position = match.start() + 1 if new is None else match.end()
        if edits:
            runs.rewrite(edits)
        return bool(edits)

    def _new_text(self, match: re.Match[str], places: int) -> str | None:
        if match["name"] is None:
            old = self._olds[(match.lastindex or 1) - 1]
            self._replaced[old] += places
            return self._changes.replace[old]
        name = match["name"] if match["name"] in self._changes.fill else self._names.get(_key(match["name"]))
        if name is None:
            if places:
                self._unfilled[match[0]] = None
            return None
        self._filled[name] += places
        return self._changes.fill[name]

    def account(self, remains: Remains, report: Report) -> None:
        """An edit that found nothing to change must not pass for done."""
        for old in self._changes.replace:
            if not self._replaced[old]:
                found = f"stands only in {' and '.join(remains[old])}, which a replacement leaves alone"
                absent = "was not found; it must match exactly, within one paragraph or one cell"
                raise InputError(f'"{old}" {found if remains[old] else absent}. Nothing was written.')
            for place in remains[old]:
                report.warn("not_replaced", f'"{old}" also stands in {place}, where it was left.')
        unused = [name for name in self._changes.fill if not self._filled[name]]
        left = some(list(self._unfilled), 20)
        if unused and len(unused) == len(self._changes.fill):
            raise InputError(
                f"There is no placeholder for {quoted(unused)}; the document has {left or 'none'}."
            )
        for old, new in self._changes.replace.items():
            done = f'Replaced "{old}" with "{new}" in {_places(self._replaced[old])}.'
            report.done.append(" ".join(done.splitlines()))
        if self._changes.fill:
            report.done.append(f"Filled placeholders in {_places(self._filled.total())}.")
        if unused:
            report.warn("unused_value", f"There is no placeholder for {quoted(unused)}.")
        if left:
            report.warn("leftover_placeholder", f"Not filled in: {left}.")


def _places(count: int) -> str:
    return "1 place" if count == 1 else f"{count:,} places"


def substitute(package: Package, substitution: Substitution) -> None:
    """Everywhere but in cells, which belong to their workbook."""
    for kind, part in package.parts(*_KINDS):
        for runs in _paragraphs(package.tree(part), kind):
            is_copy = next(runs.paragraph.iterancestors("{*}Fallback"), None) is not None
            substitution.apply(runs, places=0 if is_copy or kind in _ECHOES else 1)


def _paragraphs(root: Element, kind: str) -> Iterator[Runs]:
    if kind == "core-properties":
        yield from map(PlainRuns, root.iter("{*}title", "{*}subject"))
    for margins in children(root, "headerFooter"):
        yield from map(MarginRuns, margins)
    for element in list(root.iter("{*}p", "{*}text")):
        if local(element) == "text":
            yield CellRuns(element) if len(element) else PlainRuns(element)
        elif "wordprocessingml" in namespace(element):
            yield WordRuns(element)
        elif kind not in _TEMPLATES or not _is_prompt(element):
            yield DrawingRuns(element)


def _is_prompt(paragraph: Element) -> bool:
    """Such as a layout's "Click to add title", which no slide shows."""
    return any(placeholder_type(shape) not in ("", "ftr") for shape in paragraph.iterancestors("{*}sp"))


def remains(package: Package, replace: Mapping[str, str], *, own_charts: bool) -> Remains:
    """Charts that draw on the document's `own` cells follow them."""
    found: Remains = {old: [] for old in replace}
    for kind, part in package.parts(*_KINDS) if replace else ():
        links = package.relationships(part).values()
        texts = [(link.target, "a link's address") for link in links if link.external]
        places = _LEFT_ALONE if kind != "chart" else () if own_charts else (("v", "", "a chart's data"),)
        for name, key, place in places:
            elements = package.tree(part).iter("{*}" + name)
            texts += (
                ((attribute(element, key) if key else element.text) or "", place) for element in elements
            )
        for text, place in texts:
            for old, new in replace.items():
                if old in text and not (old in new and new in text) and place not in found[old]:
                    found[old].append(place)
    return found
