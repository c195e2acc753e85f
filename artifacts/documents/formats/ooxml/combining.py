"""What a combined docx and a combined deck share: the first file, to which the others are added."""

import io
from abc import ABC, abstractmethod
from pathlib import Path

from artifacts.documents.package.parts import Package, relationships_part


class Combined(ABC):
    """All of its files were filled from one template, so a part that is alike has the same name in each."""

    package: Package

    def __init__(self) -> None:
        self._first: Package | None = None
        self._differing: set[str] = set()

    def add(self, data: bytes, label: str) -> None:
        if self._first is None:
            self._first, self.package = Package(io.BytesIO(data)), Package(io.BytesIO(data), editable=True)
            self._properties = _properties(self._first)
            self._begin(label)
        else:
            other = Package(io.BytesIO(data), editable=True)
            self._differing |= {tag for tag, _ in self._properties - _properties(other)}
            self._append(other, label)

    def save(self, target: Path) -> None:
        self._end()
        # What differs between them is one row's, and not the whole file's.
        for part in self.package.related("", "core-properties"):
            for each in self.package.tree(part).iter(
                "{*}title", "{*}subject", "{*}description", "{*}keywords"
            ):
                if each.tag in self._differing:
                    each.text = target.stem if str(each.tag).endswith("title") else ""
        self.package.save(target)

    def is_as_in_first(self, other: Package, part: str) -> bool:
        """The part, and all that it refers to."""
        first, waiting = self._first, [part]
        for name in waiting:
            for each in filter(other.__contains__, (name, relationships_part(name))):
                if first is None or each not in first or _digest(first, each) != _digest(other, each):
                    return False
            links = other.relationships(name).values()
            waiting += {link.target for link in links if not link.external}.difference(waiting)
        return True

    @abstractmethod
    def _begin(self, label: str) -> None: ...

    @abstractmethod
    def _append(self, other: Package, label: str) -> None: ...

    @abstractmethod
    def _end(self) -> None: ...


def _digest(package: Package, part: str) -> tuple[int, int]:
    return package.entry(part).CRC, package.entry(part).file_size


def _properties(package: Package) -> set[tuple[str, str | None]]:
    root = package.related_xml("", "core-properties")
    return set() if root is None else {(str(each.tag), each.text) for each in root}
