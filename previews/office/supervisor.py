"""The one owner of LibreOffice's start, health, recycling and end."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from artifacts.documents.errors import DocumentError
from artifacts.documents.formats.for_libreoffice import prepared
from artifacts.documents.formats.misnamed import as_held
from artifacts.documents.office import Abridged
from artifacts.documents.package import limits
from artifacts.system.file_types import Container, Family, Format, format_of
from artifacts.system.whole_file import written_whole
from previews.office import installation as installations
from previews.office.installation import Installation
from previews.office.one_shot import convert_once
from previews.office.order import Order, require_convertible
from previews.office.process import Allowance
from previews.office.resident import Resident

TIMEOUT_SECONDS = 60
MEMORY_CAP_MIB = 1536
RECYCLE_AFTER_CONVERSIONS = 200
# With the worker itself and the growth during one large file, this stays under 700 MB.
RECYCLE_ABOVE_MIB = 380

logger = logging.getLogger(__name__)


class Office:
    """Converts documents, one at a time, with a LibreOffice of its own that starts on first use."""

    def __init__(
        self,
        *,
        timeout: float = TIMEOUT_SECONDS,
        memory_cap_mib: int = MEMORY_CAP_MIB,
        recycle_after: int = RECYCLE_AFTER_CONVERSIONS,
        recycle_above_mib: int = RECYCLE_ABOVE_MIB,
    ) -> None:
        self._timeout = timeout
        self._memory_cap_mib = memory_cap_mib
        self._recycle_after = recycle_after
        self._recycle_above_mib = recycle_above_mib
        self._lock = threading.RLock()
        self._resident: Resident | None = None

    def __enter__(self) -> "Office":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def convert(self, source: Path, target: Path, *, abridged: Abridged | None = None) -> None:
        """Write `source` to `target` in the format of its extension, or raise `DocumentError`.

        A workbook converted to its own format is recalculated. CSV and TSV targets hold one sheet.
        """
        format, extension = format_of(source), format_of(target).extension
        require_convertible(format, extension)
        with limits.opened(source) as stream:
            result = self.converted(limits.read_whole(stream), format, extension, abridged=abridged)
        with written_whole(target) as stream:
            stream.write(result)

    def converted(
        self,
        data: bytes,
        format: Format,
        extension: str,
        *,
        abridged: Abridged | None = None,
        watch: Callable[[], None] | None = None,
    ) -> bytes:
        """As `convert`, in memory. `watch` is called while LibreOffice works; what it raises ends that."""
        require_convertible(format, extension)
        data, format, *_ = as_held(data, format)
        require_convertible(format, extension)
        installation = installations.require()
        if extension == "pdf":
            # LibreOffice may well draw what our readers take for damaged or too complex.
            with suppress(DocumentError):
                data = prepared(data, format, extension, self)[0]
            if (format.container, format.family) == (
                Container.OOXML,
                Family.DOCUMENT,
            ) and not installation.has_math():
                from artifacts.documents.formats.word.plain_equations import with_equations_as_text

                with suppress(DocumentError):
                    data = with_equations_as_text(data)
        order = Order(data, format, extension, abridged)
        with self._lock:
            allowance = Allowance(self._timeout, self._memory_cap_mib, time.monotonic(), watch)
            try:
                if resident := self._answering(installation, allowance):
                    result = resident.convert(order, allowance)
                else:
                    result = convert_once(installation, order, allowance)
            except BaseException:
                # Whatever went wrong, the next file gets a LibreOffice that never saw this one.
                self.close()
                raise
            if self._resident and self._resident.conversions >= self._recycle_after:
                self.close()
            self._recycle_if_large()
            return result

    def warm(self) -> None:
        """Have a LibreOffice starting or running, without waiting for it. Harmless where there is none."""
        with self._lock:
            if self._resident and not self._resident.tree.running:
                self.close()
            if self._resident is None and (installation := installations.find()) and installation.python:
                self._resident = Resident(installation, warm=True)

    def close(self) -> None:
        """End LibreOffice and remove its files. A later conversion starts another."""
        with self._lock:
            resident, self._resident = self._resident, None
            if resident:
                resident.stop()

    def _answering(self, installation: Installation, allowance: Allowance) -> Resident | None:
        if (
            self._resident
            and self._resident.installation == installation
            and self._resident.answers(allowance)
        ):
            return self._resident
        self.close()
        if installation.python:
            self._resident = Resident(installation, warm=False)
            if self._resident.answers(allowance):
                return self._resident
            logger.info("LibreOffice does not answer over UNO, so it is started for this one file.")
            self.close()
        return None

    def _recycle_if_large(self) -> None:
        if self._resident and self._resident.tree.memory_mib() > self._recycle_above_mib:
            self.close()
