"""What a docx, xlsx or pptx asks for if it is a template. Other files cost a search of their text, and no more."""

import re
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING

from artifacts.documents.content.blocks import Aside, Block, Note, Table, plain
from artifacts.documents.content.extraction import Extraction
from artifacts.documents.package.opening import open_package
from artifacts.system.file_types import Container, Family, format_of

if TYPE_CHECKING:
    from artifacts.documents.content.templates.needs import Need

_STORY = re.compile(r"word/(document|header|footer)\d*\.xml")
_BLANKS = (b"MERGE", b"showingPlcHdr", b"repeatingSection")


def template_needs(source: Path, found: Extraction) -> list["Need"]:
    """`source` has passed the limits, and `found` is its text."""
    if format_of(source).container is not Container.OOXML or not zipfile.is_zipfile(source):
        return []
    has_tags = "{{" in found.markdown or "{%" in found.markdown
    if not (has_tags or (format_of(source).family is Family.DOCUMENT and _has_blanks(source))):
        return []
    from artifacts.documents.content.templates.needs import needs

    with source.open("rb") as stream:
        opened = open_package(stream)
        if opened and (opened.container, opened.family) == (Container.OOXML, Family.DOCUMENT):
            from artifacts.documents.formats.word.editing.filling.blanks import template_texts

            return needs(template_texts(opened.package))
    return needs(text for block in found.blocks for text in _texts(block))


def _has_blanks(source: Path) -> bool:
    with zipfile.ZipFile(source) as package:
        parts = map(package.read, filter(_STORY.fullmatch, package.namelist()))
        return any(mark in xml for xml in parts for mark in _BLANKS)


def _texts(block: Block) -> list[str]:
    if isinstance(block, Table):
        return [cell for row in block.rows for cell in row if "{" in cell]
    return [] if isinstance(block, Note) and block.kind is Aside.COMMENT else [plain(block)]
