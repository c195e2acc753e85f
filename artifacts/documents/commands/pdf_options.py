"""The options of `edit` that only a PDF takes: the source, or what a docx, xlsx or pptx is printed to."""

from dataclasses import dataclass
from typing import Annotated

from artifacts.documents.commands.arguments import FileList, TextList, TextOrNumber
from artifacts.documents.operations.operation import BaseOperation
from artifacts.documents.operations.redact import Redact
from artifacts.documents.operations.registry import Options


@dataclass(kw_only=True)
class PdfOptions:
    merge: Annotated[list[str] | None, FileList("PDFs to append", metavar="PDF")] = None
    pages: Annotated[
        str | None, TextOrNumber("Split a PDF: keep these pages in this order, such as 1-3,7")
    ] = None
    redact: Annotated[
        list[str] | None,
        TextList("Words to remove from a PDF for good, wherever they are", metavar="TEXT"),
    ] = None

    def finishing(self) -> list[BaseOperation]:
        """What is done once the pages and values are settled, and so after any `ops`."""
        steps: list[BaseOperation] = [] if self.redact is None else [Redact(self.redact)]
        return [Options({}, {}, [], steps)] if steps else []
