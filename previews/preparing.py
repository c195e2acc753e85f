"""Makes the PDF of a file that LibreOffice is not given as it is: a picture, a text or Markdown."""

from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO

from artifacts.documents.errors import DocumentError
from artifacts.documents.package import limits
from artifacts.system.file_types import Format
from previews.child_process import Answer, Child, serve

TEXT_SECONDS = 20


def pdf_of_picture(source: BinaryIO, seconds: float, watch: Callable[[], None]) -> bytes:
    with Child(__name__, "Converting the picture", seconds) as child:
        return child.ask(source, watch=watch, kind="picture").data


def docx_of_text(source: BinaryIO, format: Format, abridged_note: str, watch: Callable[[], None]) -> bytes:
    with Child(__name__, "Laying out the text", TEXT_SECONDS) as child:
        if format.extension == "md":
            # Markdown that the builder refuses is still a text.
            with suppress(DocumentError):
                return child.ask(source, watch=watch, kind="md", note=abridged_note).data
        return child.ask(source, watch=watch, kind="txt", note=abridged_note).data


def _prepare(source: BinaryIO, kind: str, note: str = "") -> Answer:
    # Imported late: the worker, which imports this module too, has no use for them.
    if kind == "picture":
        from previews.images import image_pdf

        return Answer(image_pdf(source))
    from previews.text_pages import text_docx

    return Answer(text_docx(limits.read_whole(source), note, as_markdown=kind == "md"))


if __name__ == "__main__":
    serve(_prepare)
