"""One PDF of the pages of several pictures and PDFs, for `convert` to go on from."""

from pathlib import Path

from artifacts.documents.commands.naming_errors import named
from artifacts.documents.content.rasters import picture_page, picture_pages
from artifacts.documents.content.selection import page_numbers
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Finding
from artifacts.documents.formats.ocr.limits import require_within_limit
from artifacts.documents.formats.pdf.pages import page_count
from artifacts.documents.formats.pdf.picture_pages import picture_pdf
from artifacts.documents.office import Office
from artifacts.documents.operations.editing import edit
from artifacts.documents.operations.merge import Merge
from artifacts.documents.operations.operation import BaseOperation
from artifacts.documents.operations.pages import Pages
from artifacts.system.file_types import Family, format_of


def gather(sources: list[Path], pages: str | None, target: Path, office: Office) -> list[Finding]:
    """`pages` are those of a single source. A PDF by itself needs some."""
    if pages is not None and len(sources) > 1:
        raise InputError("pages: they are chosen from one file; `edit --pages` takes them from the result.")
    chosen = [(source, _chosen(source, pages)) for source in sources]
    pictured = sum(len(numbers) for source, numbers in chosen if _is_picture(source))
    require_within_limit(pictured, "convert some at a time, and join the results with `edit --merge`")
    parts: dict[str, bytes] = {}
    for source, numbers in chosen:
        with named(source), source.open("rb") as stream:
            made = (picture_pdf(picture_page(stream, number)) for number in numbers)
            for part in made if _is_picture(source) else [stream.read()]:
                parts[source.name if source.name not in parts else f"{source.name} ({len(parts) + 1})"] = part
    first, *rest = parts
    operations: list[BaseOperation] = [Merge(name) for name in rest]
    operations += [Pages(pages)] if pages is not None and not pictured else []
    (start := target.with_name("first.pdf") if operations else target).write_bytes(parts[first])
    return edit(start, target, operations, parts.__getitem__, office).findings if operations else []


def _is_picture(source: Path) -> bool:
    return format_of(source).family is Family.IMAGE


def _chosen(source: Path, pages: str | None) -> list[int]:
    if not _is_picture(source) and format_of(source).family is not Family.PDF:
        raise InputError(
            f"{source.name}: only pictures and PDFs are put together; `convert` it to a PDF first."
        )
    with named(source), source.open("rb") as stream:
        return page_numbers(pages, picture_pages(stream) if _is_picture(source) else page_count(stream))
