"""Which files have a preview, and for which of them a PDF is made."""

from artifacts.documents.content.rasters import is_heif, is_tiff
from artifacts.models import Artifact
from artifacts.system.file_types import Family, Format

_TEXT = ("txt", "md")


def can_preview(format: Format) -> bool:
    """HTML and SVG have no preview, since a browser would run them."""
    return format.family is not Family.OTHER or format.extension in _TEXT


def is_laid_out(format: Format) -> bool:
    """Whether it has no pages until LibreOffice has made them."""
    return format.is_office or format.extension in _TEXT


def needs_pdf(artifact: Artifact) -> bool:
    """Whether a browser cannot show the file itself. Raises `Refusal`."""
    format = artifact.format
    if format.family is not Family.IMAGE or not format.opens_in_browser:
        return not format.opens_in_browser
    # Phones and scanners save these under .jpg too.
    with artifact.open() as file:
        return is_tiff(file.stream) or is_heif(file.stream)
