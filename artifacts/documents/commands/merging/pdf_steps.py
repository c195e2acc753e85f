"""What a mail merge does to its PDFs. Each row's is stamped and numbered by itself, combined or not."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from artifacts.documents.commands.merging.patterns import TAG
from artifacts.documents.commands.merging.request import Request
from artifacts.documents.content.selection import some
from artifacts.documents.content.templates.filling import Filling
from artifacts.documents.errors import InputError
from artifacts.documents.operations.operation import BaseOperation, PdfOperation
from artifacts.documents.operations.redact import Redact
from artifacts.documents.operations.registry import Options
from artifacts.documents.operations.shrink import Shrink
from artifacts.documents.operations.stamp import Stamp


def require_pdfs(request: Request, endings: Iterable[str | None]) -> None:
    """`endings` are those of the outputs."""
    for step in _steps(request):
        name = step.__struct_config__.tag
        # The words could stay in the files' names, and in the bookmarks of a combined file.
        if isinstance(step, Redact):
            raise InputError(f"{name}: a mail merge does not take it; redact its result in a second call.")
        if any(ending.lower() != ".pdf" for ending in endings if ending):
            raise InputError(f"{name}: only a PDF takes it, so `out` and `combine` must end in .pdf.")


def for_row(operations: list[BaseOperation], values: Mapping[str, object]) -> list[BaseOperation]:
    """A stamp may name its recipient."""

    def filled(step: BaseOperation) -> BaseOperation:
        if isinstance(step, Options):
            return replace(step, after=list(map(filled, step.after)))
        if not isinstance(step, Stamp) or not step.text or not TAG.search(step.text):
            return step
        text = (filling := Filling(values)).text(step.text)
        if filling.left:
            raise InputError(f"stamp: there is no column for {some(list(filling.left))}.")
        return replace(step, text=text)

    return list(map(filled, operations))


def for_whole(request: Request) -> list[BaseOperation]:
    steps: list[BaseOperation] = [step for step in _steps(request) if isinstance(step, Shrink)]
    return [Options({}, {}, [], steps)] if steps else []


def _steps(request: Request) -> list[BaseOperation]:
    lots = (
        [*one.before, *one.after] if isinstance(one, Options) else [one] for one in request.operations({})
    )
    return [step for lot in lots for step in lot if isinstance(step, PdfOperation)]
