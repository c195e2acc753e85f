"""A file that is open for reading or for change, as every format's view and editor gets it."""

from dataclasses import dataclass
from typing import BinaryIO

from artifacts.documents.office import Office
from artifacts.documents.package.parts import Package
from artifacts.system.file_types import Family, Format


@dataclass(frozen=True)
class Source:
    """It has passed the limits. `format` is what its name claims, and `family` what it holds."""

    stream: BinaryIO
    format: Format
    office: Office
    opened: Package | None
    family: Family

    @property
    def package(self) -> Package:
        assert self.opened is not None, "Only the formats that are zips ask for it."
        return self.opened
