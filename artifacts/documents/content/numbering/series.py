"""Counts tables, figures and equations. A number that was typed is never changed, since the text may cite it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from artifacts.documents.content.block_texts import caption_of, captioned, with_inner
from artifacts.documents.content.blocks import (
    Caption,
    Equation,
    Heading,
    NewBlock,
    Paragraph,
    Picture,
    Table,
    every_block,
)
from artifacts.documents.content.language import Language
from artifacts.documents.content.numbering.labels import Label, label_of
from artifacts.documents.content.numbering.typed import Typed
from artifacts.documents.content.spans import cut

_USUAL = {True: ("Table", "表", "표"), False: ("Figure", "圖", "图", "図", "그림")}


class _Entry(NamedTuple):
    """One that `is_optional` has only a picture's alt text, which does not ask for a number."""

    place: int
    caption: Caption
    label: Label | None
    is_optional: bool

    @property
    def typed(self) -> str:
        return self.label.number if self.label else ""

    @property
    def words(self) -> str:
        text = self.caption.text
        return cut(text, self.label.end, len(text)) if self.label else text


def with_counts(
    blocks: Sequence[NewBlock], language: Language, typed: Typed, is_report: bool, is_asked: bool
) -> list[NewBlock]:
    every = list(every_block(blocks))
    found = [(block, caption) for block in every if (caption := caption_of(block))]
    labels = [None if isinstance(block, Equation) else label_of(caption.text) for block, caption in found]
    words = {True: language.table, False: language.figure}
    for (block, _), label in zip(found, labels, strict=True):
        if label and label.number and label.word in _USUAL[isinstance(block, Table)]:
            words[isinstance(block, Table)] = label.word
    series: dict[str, list[_Entry]] = defaultdict(list)
    for place, ((block, caption), label) in enumerate(zip(found, labels, strict=True)):
        if isinstance(block, Equation):
            series[language.equation].append(
                _Entry(place, caption, Label("", caption.text, len(caption.text)), False)
            )
            continue
        word = label.word if label and label.number else words[isinstance(block, Table)]
        is_optional = not (label or caption.anchor) and (isinstance(block, Picture) or not is_report)
        series[word].append(
            _Entry(place, caption, label, is_optional or (not is_report and not caption.anchor))
        )
    # A label that belongs to nothing here, such as a heading's, has used its number.
    texts = (block.text for block in every if isinstance(block, Heading | Paragraph))
    strays = (label_of(text, is_caption=False) for text in texts if "\n" not in text)
    used = {label.word for label in strays if label and label.number}
    done: dict[int, Caption] = {}
    for word, entries in series.items():
        mentions = re.findall(rf"(?<![A-Za-z代發发地試试意]){re.escape(word)} ?(\d{{1,4}})", typed.source)
        asked = sum(not entry.is_optional for entry in entries)
        is_formal = is_report and len(entries) > 1 and (words[True] in series or is_asked)
        # Where the text cites numbers, no more are given than it takes to reach them.
        has_cause = max(map(int, mentions)) > asked if mentions else is_formal or (is_report and asked > 0)
        done |= _counted(word, entries, has_cause, word in used, typed)
    captions = (done[place] for place in range(len(found)))
    return _given(blocks, captions)


def _counted(
    word: str, entries: list[_Entry], has_cause: bool, is_used: bool, typed: Typed
) -> dict[int, Caption]:
    with_number = [entry for entry in entries if entry.typed]
    wanted = [entry for entry in entries if entry.typed or not entry.is_optional]
    choices = (wanted, entries, with_number) if with_number else (entries if has_cause else wanted,)
    counted = next(filter(_runs, choices), []) if with_number or not is_used else []
    numbers = {entry.place: number for number, entry in enumerate(counted, 1)}
    for number, count in Counter(entry.typed for entry in with_number).items():
        if count > 1:
            message = f"{count} captions are {word} {number}: renumber them, or type no numbers."
            typed.warn(
                "caption_numbers",
                message,
                next(e.caption.text for e in with_number if e.typed == number)[:12],
            )
    done = {}
    for entry in entries:
        if entry.place in numbers:
            done[entry.place] = Caption(entry.words, word, numbers[entry.place], entry.caption.anchor)
        else:
            done[entry.place] = entry.caption if entry.typed else entry.caption._replace(text=entry.words)
    return done


def _runs(entries: list[_Entry]) -> bool:
    return all(
        not entry.typed or (entry.typed.isdecimal() and int(entry.typed) == number)
        for number, entry in enumerate(entries, 1)
    )


def _given(blocks: Sequence[NewBlock], captions: Iterator[Caption]) -> list[NewBlock]:
    return [
        captioned(block, next(captions))
        if caption_of(block)
        else with_inner(block, lambda inner: _given(inner, captions))
        for block in blocks
    ]
