"""The `set` operation."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Annotated

from msgspec import UNSET, Meta, UnsetType

from artifacts.documents.content.text_map import Edit, TextMap
from artifacts.documents.errors import InputError
from artifacts.documents.operations.operation import Address, BaseOperation, Context, Value, as_typed
from artifacts.documents.operations.staging import before_and_after, stage

# Words and whole numbers, and each character of a script that has no spaces.
_WORD = r"\[\^e?\d+\]|\d+(?:[.,]\d+)*|[A-Za-z\u00c0-\u052f]+|[\s\S]"
_BLOCK_MARK = re.compile(r"^\s*(?:#+|[-*>|])\s|\n\s*\n", re.MULTILINE)
_BREAKS = ("softbreak", "hardbreak")


class Set(BaseOperation, frozen=True):
    """Enter a `value` in a workbook's cell, or rewrite one paragraph of a docx or pptx as `markdown`."""

    at: Address
    value: Annotated[Value, Meta(description="A number, date, text or =formula")] | UnsetType = UNSET
    markdown: Annotated[str, Meta(description="Plain text; words that stay keep their formatting")] | None = (
        None
    )

    def apply(self, context: Context) -> None:
        if (self.value is UNSET) == (self.markdown is None):
            raise InputError("Give either `value`, for a workbook's cell, or `markdown`, for a paragraph.")
        if self.markdown is None:
            context.editor.set_cell(self.at, as_typed(self.value, self.at))
        else:
            _rewrite(context, self.at, _plain(self.markdown))


def _plain(markdown: str) -> str:
    from artifacts.documents.content.markdown.dialect import parser

    tokens = parser().parseInline(markdown.strip())[0].children or []
    if _BLOCK_MARK.search(markdown.strip()) or any(token.type not in ("text", *_BREAKS) for token in tokens):
        raise InputError("`markdown` must be one paragraph with no formatting of its own.")
    return "".join("\n" if token.type in _BREAKS else token.content for token in tokens)


def _rewrite(context: Context, at: str, text: str) -> None:
    editor = context.editor
    found = [passage.at for passage in editor.passages(at, str.strip)]
    if len(found) != 1:
        raise InputError(
            f"{at} holds {len(found)} paragraphs of text; name one{f', such as {found[0]}' if found else ''}."
        )
    for passage in editor.passages(at, str.strip):
        if not any(piece.write for piece in passage.map.pieces):
            raise InputError(f"{at} is {passage.map.pieces[0].kind}, which cannot be rewritten.")
        edits = list(_differences(passage.map, text))
        editor.report.done += [f"Set {passage.at}.", before_and_after(passage, edits)] if edits else []
        stage(passage, edits)


def _differences(old: TextMap, text: str) -> Iterator[Edit]:
    """Word by word. What cannot be written, such as a clause's number, is one word, and stays in any case."""
    from difflib import SequenceMatcher

    fixed = {piece.text for piece in old.pieces if not piece.write and piece.text}
    word = re.compile("|".join([*map(re.escape, fixed), _WORD]))
    before, after = word.findall(old.text), word.findall(text)
    starts = [0, *accumulate(map(len, before))]
    for change, first, last, start, end in SequenceMatcher(
        None, before, after, autojunk=len(before) > 2000
    ).get_opcodes():
        if change != "equal":
            yield Edit(starts[first], starts[last], "".join(after[start:end]))
