"""The properties of a new Word or PowerPoint file."""

from datetime import UTC, datetime

from artifacts.documents.content.details import Details
from artifacts.documents.formats.ooxml.markup import escape
from artifacts.documents.package.parts import Package

_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_MAX_LENGTH = 255


def describe(package: Package, details: Details) -> None:
    """Leaves nothing of a template's own history."""
    # Its thumbnail shows its old first page, and its statistics list its old headings.
    package.drop("", "core-properties", "extended-properties", "thumbnail")
    values = {
        "dc:title": " ".join(details.title.split()),
        "dc:subject": details.subtitle,
        "dc:creator": details.author,
        "cp:lastModifiedBy": details.author,
        "dc:language": details.language.tag,
        "cp:revision": "1",
    }
    xml = "".join(f"<{name}>{escape(value[:_MAX_LENGTH])}</{name}>" for name, value in values.items())
    now = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
    for name in ("dcterms:created", "dcterms:modified"):
        xml += f'<{name} xsi:type="dcterms:W3CDTF">{now}</{name}>'
    package.add(
        "",
        f"{_PACKAGE}/relationships/metadata/core-properties",
        "docProps/core.xml",
        "application/vnd.openxmlformats-package.core-properties+xml",
        f'<cp:coreProperties xmlns:cp="{_PACKAGE}/metadata/core-properties"'
        ' xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:dcterms="http://purl.org/dc/terms/"'
        f' xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">{xml}</cp:coreProperties>',
    )
