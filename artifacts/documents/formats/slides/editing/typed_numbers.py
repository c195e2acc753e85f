"""Keeps a list counting whose numbers its author typed."""

import re
from collections.abc import Sequence

from artifacts.documents.content.text_map import Edit
from artifacts.documents.formats.ooxml.shape_text import text_map
from artifacts.documents.package.elements import Element

_NUMBER = re.compile(r"\s*([0-9]{1,3})(?:[.)．](?![0-9])|、)")


def renumber(old: Sequence[str], paragraphs: Sequence[Element]) -> bool:
    """Only where the `old` texts counted up by one throughout. Returns whether any number changed."""
    numbers = [int(found[1]) for found in map(_NUMBER.match, old) if found]
    if len(numbers) < 2 or numbers != list(range(numbers[0], numbers[0] + len(numbers))):
        return False
    items = ((text, found) for text in map(text_map, paragraphs) if (found := _NUMBER.match(text.text)))
    is_changed = False
    for number, (text, found) in enumerate(items, numbers[0]):
        if int(found[1]) != number:
            text.stage(Edit(*found.span(1), str(number)))
            text.write()
            is_changed = True
    return is_changed
