"""The `shrink` operation."""

import re
from typing import Annotated

from msgspec import Meta

from artifacts.documents.errors import InputError
from artifacts.documents.operations.operation import Context, PdfOperation
from artifacts.system.fence import MAX_FILE_MIB

LIMIT = f"{MAX_FILE_MIB}MiB"
# The smaller megabyte fits a limit in either.
_BYTES = {"k": 1000, "kb": 1000, "kib": 2**10, "": 10**6, "m": 10**6, "mb": 10**6, "mib": 2**20}


class Shrink(PdfOperation, frozen=True):
    """Make a PDF fit a size, once all else is done. Pictures lose no more than that needs, and text stays text."""

    to: Annotated[str, Meta(description="Such as 5MB or 800kB; by default what can be delivered")] = LIMIT

    def apply(self, context: Context) -> None:
        match = re.fullmatch(r"(\d{0,6}\.?\d{1,3}) ?([a-z]*)", self.to.strip().lower())
        most = int(float(match[1]) * _BYTES.get(match[2], 0)) if match else 0
        if not 0 < most <= 10**9:
            raise InputError(f'"{self.to[:40]}" is no size to shrink to; give one such as 5MB or 800kB.')
        context.pdf.shrink(most)
