"""The edit that only sets or removes a password, and leaves the content as it is."""

from pathlib import Path

from artifacts.documents.errors import InputError
from artifacts.documents.findings import Report
from artifacts.documents.package import limits
from artifacts.system.file_types import Container, format_of


def unchanged_copy(source: Path, target: Path) -> Report:
    format, data, report = format_of(source), source.read_bytes(), Report()
    if format_of(target) != format:
        raise InputError(
            f"{target.name}: the name must end in .{format.extension}; `convert` changes formats."
        )
    limits.check(source)
    if format.container is Container.PDF:
        from artifacts.documents.formats.pdf.pages import page_count

        page_count(data)
        if b"/ByteRange" in data:
            report.lost("Its digital signature is no longer valid.")
    target.write_bytes(data)
    return report
