"""The LibreOffice of a command that runs by itself. Most commands need none, so it is imported on first use."""

from contextlib import ExitStack
from functools import cached_property

from artifacts.documents.office import Abridged, Office
from artifacts.system.file_types import Format


class OwnOffice(ExitStack):
    @cached_property
    def _office(self) -> Office:
        import previews.office

        return self.enter_context(previews.office.Office())

    def converted(
        self, data: bytes, format: Format, extension: str, *, abridged: Abridged | None = None
    ) -> bytes:
        return self._office.converted(data, format, extension, abridged=abridged)
