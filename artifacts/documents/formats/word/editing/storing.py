"""Stores the staged edits of a Word paragraph, so that Word neither undoes them nor credits them to someone else."""

from collections.abc import Callable
from copy import deepcopy
from functools import cached_property

from artifacts.documents.content.text_map import Passage
from artifacts.documents.findings import Report
from artifacts.documents.formats.word import runs
from artifacts.documents.formats.word.field_results import Field, fields_in
from artifacts.documents.formats.word.revisions import Reviser, insertion_around
from artifacts.documents.formats.word.stories import stories
from artifacts.documents.package.elements import Element, attribute, children, find, local, namespace, remove
from artifacts.documents.package.parts import Package

_CLOCK_FIELDS = ("DATE", "TIME")


class TextStore:
    def __init__(
        self, package: Package, report: Report, reviser: Callable[[], Reviser], is_tracked: bool
    ) -> None:
        self._package, self._report, self._reviser, self._is_tracked = package, report, reviser, is_tracked
        self._reformatted: dict[Element, None] = {}

    def store(self, passage: Passage, changed: list[Element]) -> None:
        """`changed` are the nodes whose text the staged edits change."""
        links = {link for node in changed for link in node.iterancestors("{*}hyperlink")}
        self._stop_clocks(changed, passage.at)
        for node in changed:
            _drop_prompt_style(node)
            if find(node.getparent(), "rPr", "rPrChange") is not None:
                self._reformatted[next(node.iterancestors("{*}p"))] = None
        if self._is_tracked and not passage.is_comment:
            losses = self._reviser().write(passage.map)
        elif any(insertion_around(node) is not None for node in changed):
            losses = self._reviser().write_unmarked(passage.map)
        else:
            losses = passage.write()
        # A link without words cannot be seen or clicked.
        for link in links:
            if all(local(each) == "r" and len(each) == len(children(each, "rPr")) for each in link):
                remove(link)
        for loss in losses:
            self._report.lost(loss, passage.at)

    def finish(self) -> None:
        """A run that was split leaves a copy of its tracked formatting in each part."""
        seen = set()
        for change in (each for paragraph in self._reformatted for each in paragraph.iter("{*}rPrChange")):
            if attribute(change, "id") in seen:
                self._reviser().give_id(change)
            seen.add(attribute(change, "id"))

    def _stop_clocks(self, changed: list[Element], at: str) -> None:
        """Word would put today's date back as soon as it opens the file."""
        for field in filter(None, map(self._clocks.get, changed)):
            field.start.set(namespace(field.start) + "fldLock", "1")
            self._report.lost("A date that followed the calendar is now fixed.", at)

    @cached_property
    def _clocks(self) -> dict[Element, Field]:
        fields = (field for root in stories(self._package) for field in fields_in(root))
        running = (field for field in fields if field.kind in _CLOCK_FIELDS and not field.is_locked)
        return {text: field for field in running for text in field.texts}


def _drop_prompt_style(node: Element) -> None:
    """What takes the place of "Click here to enter text" is not grey like it, but looks as its control says."""
    control = next(node.iterancestors("{*}sdt"), None)
    style = find(node.getparent(), "rPr", "rStyle")
    if style is not None and runs.is_on(find(control, "sdtPr", "showingPlcHdr")):
        looks = next(style.iterancestors())
        if (own := find(control, "sdtPr", "rPr")) is not None:
            looks[:] = list(map(deepcopy, own))
        else:
            remove(style)
