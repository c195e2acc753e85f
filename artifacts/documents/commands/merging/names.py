"""The name of each row's file. Whatever the data holds, it is a plain name in the pattern's folder, and its own."""

import re
import unicodedata
from collections import Counter
from pathlib import PurePosixPath

from artifacts.documents.commands.merging.patterns import TAG, Pattern
from artifacts.documents.commands.merging.rows import ROW_NUMBER, Row, Rows
from artifacts.documents.content.selection import some
from artifacts.documents.content.templates.filling import Filling
from artifacts.documents.content.templates.needs import needs
from artifacts.documents.content.templates.tags import tags
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Finding
from artifacts.system.names import showable
from artifacts.system.places import ARCHIVE_FOLDER, PRIVATE_FOLDERS

# A file system takes 255, and an archive's prefix and a namesake's number have to fit too.
_MAX_BYTES = 180
_FORBIDDEN = re.compile(r'[/\\:*?"<>|📎]')
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|conin\$|conout\$|com[0-9¹²³]|lpt[0-9¹²³]) *(?=\.|$)")


def file_names(pattern: Pattern, rows: Rows, reserved: str | None) -> list[str]:
    """`reserved` is the combined file. What had to be changed is added to the rows' findings."""
    names, changed, numbered = [], [], []
    taken = {_identity(str(pattern.folder / PurePosixPath(reserved).name))} if reserved else set()
    repeats: Counter[str] = Counter()
    for row in rows.rows:
        typed = [_filled(part, row, rows) for part in pattern.parts]
        typed[-1] = typed[-1].removesuffix(pattern.suffix)
        parts = [_plain(part, f"row-{row.line}") for part in typed]
        parts[:-1] = [
            f"{part}_" if part.casefold() in (*PRIVATE_FOLDERS, ARCHIVE_FOLDER) else part
            for part in parts[:-1]
        ]
        stem = str(pattern.folder.joinpath(*parts))
        name = stem + pattern.suffix
        while _identity(name) in taken:
            repeats[_identity(stem)] += 1
            name = f"{stem} ({repeats[_identity(stem)] + 1}){pattern.suffix}"
        told = f'row {row.line} is "{PurePosixPath(name).name}"'
        if name != stem + pattern.suffix:
            numbered.append(told)
        elif parts != [unicodedata.normalize("NFC", part) for part in typed]:
            changed.append(told)
        taken.add(_identity(name))
        names.append(name)
    if changed:
        rows.findings.append(
            Finding("renamed", f"Some values cannot be a file's name as they are: {some(changed, 5)}.")
        )
    if numbered:
        message = (
            f"Some rows have the same file name as another, and got a number: {some(numbered, 5)}."
            " If such rows are lines of one document, `group` them."
        )
        rows.findings.append(Finding("same_name", message))
    return names


def _filled(part: str, row: Row, rows: Rows) -> str:
    if not TAG.search(part):
        return part
    has_own = any(column.casefold() == "row" for column in rows.columns)
    filling = Filling(row.values if has_own else {"row": row.values.get(ROW_NUMBER), **row.values})
    try:
        text = filling.text(part)
    except InputError as error:
        raise InputError(f"{row}: out: {error}", error.code) from error
    if filling.left:
        names = [need.name for need in needs(filling.left) if not filling.has(need.name)]
        raise rows.lacking(names or [tag.source for typed in filling.left for tag in tags(typed)], "`out`")
    return text


def _plain(text: str, fallback: str) -> str:
    """One that Windows, a zip and a marker line all take, and that is not hidden."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    text = "".join(each for each in showable(text) if unicodedata.category(each) != "Cf")
    text = _FORBIDDEN.sub("_", text).lstrip(". ~$").encode()[:_MAX_BYTES].decode(errors="ignore").rstrip(". ")
    if device := _DEVICE.match(text):
        text = f"{device[0]}_{text[device.end() :]}"
    return unicodedata.normalize("NFC", text) or fallback


def _identity(name: str) -> str:
    """Many file systems tell neither letter case nor the two ways of writing é apart."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).upper().casefold())
