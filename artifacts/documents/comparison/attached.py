"""What a package holds that its text does not tell: pictures, charts' unrounded values, macros, embedded files."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from hashlib import sha256
from typing import IO

from artifacts.documents.comparison.changes import Change, Kind
from artifacts.documents.content.blocks import Table, table_of
from artifacts.documents.formats.ooxml.chart_data import chart_rows
from artifacts.documents.package.elements import Element
from artifacts.documents.package.parts import Package

_FILES = {
    "image": "picture",
    "vbaProject": "macro project",
    "oleObject": "embedded file",
    "package": "embedded file",
    "media": "video or sound",
}


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:16]


class Attached(Package):
    """A package for a view to read, which remembers the part that each element came from."""

    def __init__(self, stream: IO[bytes]) -> None:
        super().__init__(stream)
        self._owners: dict[Element, str] = {}
        self._digests: dict[str, str] = {}
        self.placed: set[str] = set()

    def tree(self, part: str) -> Element:
        root = super().tree(part)
        if next(root.iter("{*}blip"), None) is not None:
            self._owners[root] = part
        return root

    def _digest(self, part: str) -> str:
        if part not in self._digests:
            self._digests[part] = digest(self.read(part) if part in self else part.encode())
        return self._digests[part]

    def picture(self, properties: Element) -> str:
        """The digest of the picture that these properties describe."""
        owner = self._owners.get(properties.getroottree().getroot(), "")
        frame = next(properties.iterancestors("{*}pic", "{*}inline", "{*}anchor"), properties)
        blips = frame.iter("{*}blip") if owner else ()
        found = [
            self._digest(self.target(owner, blip, "embed") or self.target(owner, blip, "link"))
            for blip in blips
        ]
        self.placed.update(found)
        return " ".join(found)

    def stored(self, data: Table) -> list[list[str]]:
        """The same cells of a chart, with its values in no format. Empty if they are not known."""
        found = self._charts.get(str(data.rows))
        return found.pop(0) if found else []

    @cached_property
    def _charts(self) -> dict[str, list[list[list[str]]]]:
        charts = defaultdict(list)
        for _, part in self.parts("chart", "chartEx"):
            shown = table_of(chart_rows(root := self.parse(part)))
            for values in root.iter("{*}val", "{*}yVal", "{*}bubbleSize", "{*}numDim"):
                for each in values.iter("{*}*"):
                    each.attrib.pop("formatCode", "")
                for code in values.iter("{*}formatCode"):
                    code.text = "General"
            for one, other in zip(shown, table_of(chart_rows(root)), strict=False):
                if (one.row_numbers, len(one.rows[0])) == (other.row_numbers, len(other.rows[0])):
                    charts[str(one.rows)].append(other.rows)
        return charts

    def files(self) -> dict[str, tuple[str, str]]:
        """What each is and its part's name, by its digest. A chart's workbook only repeats the chart."""
        charts = (part for _, part in self.parts("chart", "chartEx"))
        repeats = {part for chart in charts for part in self.related(chart, "package", "oleObject")}
        parts = ((kind, part) for kind, part in self.parts(*_FILES) if part not in repeats)
        return {self._digest(part): (_FILES[kind], part) for kind, part in parts}


def file_changes(old: Attached, new: Attached) -> Iterator[Change]:
    """Of those that have no address, such as a background. Call it once both were read."""
    ones, others = old.files(), new.files()
    gone = [file for key, file in ones.items() if key not in others and key not in old.placed]
    come = [file for key, file in others.items() if key not in ones and key not in new.placed]
    for what in dict.fromkeys(what for what, _ in [*gone, *come]):
        went, came = ([part for kind, part in files if kind == what] for files in (gone, come))
        kind = Kind.CHANGED if went and came else Kind.DELETED if went else Kind.INSERTED
        remark = f"stored as {', '.join((came or went)[:5])}"
        yield Change(kind, what, count=max(len(went), len(came)), remark=remark)
