"""Removes the attached files that hold the words, or cannot be shown not to: all but plain text."""

import re
from typing import Any

import pikepdf
from pikepdf import Array, Dictionary, Name, Stream

from artifacts.documents.formats.pdf.redaction.objects import data_of, members, part, sort_names, text_of
from artifacts.documents.formats.pdf.redaction.stored_text import entries
from artifacts.documents.formats.pdf.redaction.tally import Tally

_MOST_BYTES = 5_000_000
# Binary, or with parts in an encoding of their own, as mail has.
_NOT_PLAIN = re.compile(
    rb"[\0-\x08\x0e-\x1f]|[A-Za-z0-9+/]{60}|(?:=[0-9A-F]{2}){2}|=\?\S+\?[BbQq]\?|^%PDF|^\{\\rtf|<svg"
)


def remove_attachments(pdf: pikepdf.Pdf, tally: Tally) -> None:
    count = len(tally.lost)
    for entry in entries(pdf):
        files = part(entry.value, "/EF")
        if isinstance(files, Dictionary) and not all(
            _is_clean(one, entry.page, tally) for one in files.values()
        ):
            name = text_of(entry.value.get("/UF", entry.value.get("/F", "")))
            name = tally.replaced(name) if tally.found(name, entry.page, "attachments") else name
            tally.lost.append(f'The attached file "{name}" was removed: it holds the words, or may.')
            for key in list(entry.value.keys()):
                del entry.value[key]
    if len(tally.lost) == count:
        return
    sort_names(part(pdf.Root, "/Names", "/EmbeddedFiles"))
    for holder in (pdf.Root, *(page.obj for page in pdf.pages)):
        for key in {"/Annots", "/AF"} & holder.keys():
            holder[key] = Array([one for one in members(holder[key]) if not _is_emptied(one)])


def _is_clean(file: Any, page: int, tally: Tally) -> bool:
    data = data_of(file) if isinstance(file, Stream) else None
    if data is None or len(data) > _MOST_BYTES:
        return False
    return not tally.found(data, page, "attachments") and not _NOT_PLAIN.search(data)


def _is_emptied(one: Any) -> bool:
    file = part(one, "/FS") if part(one, "/Subtype") == Name.FileAttachment else one
    return isinstance(file, Dictionary) and not file.keys()
