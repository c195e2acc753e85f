"""The bookmarks on headings and captions, and the fields that count captions and refer to both."""

import re
from collections import Counter
from typing import NamedTuple

from artifacts.documents.content.blocks import Caption
from artifacts.documents.formats.word.writing.design import Design
from artifacts.documents.formats.word.writing.fields import bookmarked, field, text_run

# Or Word would give a reference the looks of the caption when it is updated.
_OWN_LOOKS = r"\h \* MERGEFORMAT"


class Target(NamedTuple):
    """`codes` has the field for each wording of it that Word can keep up to date, the longest first."""

    bookmark: str
    codes: dict[str, str]


class References:
    def __init__(self, design: Design) -> None:
        self._design = design
        self._targets: dict[str, Target] = {}
        self._marks: dict[str, list[tuple[int, str]]] = {}
        self._counts: Counter[str] = Counter()

    def target(self, link: str) -> Target | None:
        return self._targets.get(link[1:].casefold())

    def add_heading(self, anchors: list[str], bookmark: str, number: str) -> None:
        """`number` is the one that Word counts, if any. A reference shows it without its full stop."""
        codes = {number.rstrip("."): rf"REF {bookmark} \n \h"} if number else {}
        for anchor in filter(None, anchors):
            self._targets.setdefault(anchor.casefold(), Target(bookmark, codes))

    def add_caption(self, caption: Caption) -> None:
        if not caption.number or not caption.anchor or caption.anchor.casefold() in self._targets:
            return
        marks = [next(self._design.bookmarks) for _ in range(2)]
        marks = self._marks[caption.anchor] = [(key, name.replace("_Toc", "_Ref")) for key, name in marks]
        (_, label), (_, number) = marks
        codes = {
            caption.label.lower(): rf"REF {label} \* Lower {_OWN_LOOKS}",
            caption.label: f"REF {label} {_OWN_LOOKS}",
            str(caption.number): f"REF {number} {_OWN_LOOKS}",
        }
        self._targets[caption.anchor.casefold()] = Target(label, codes)

    def label(self, caption: Caption, look: str) -> str:
        """The runs of "Table 3", or of a number with no word. One that is out of turn restarts the count."""
        name = re.sub(r"\W+", "_", caption.word).strip("_") or "Equation"
        restart = "" if caption.number == self._counts[name] + 1 else rf" \r {caption.number}"
        self._counts[name] = caption.number
        number = field(rf"SEQ {name} \* ARABIC{restart}", str(caption.number), look)
        word = text_run(f"{caption.word} ", look) if caption.word else ""
        if not (marks := self._marks.pop(caption.anchor, None)):
            return word + number
        return bookmarked(*marks[0], word + bookmarked(*marks[1], number))


def reference_runs(text: str, target: Target, look: str) -> str:
    """With the part of it that is the target's label or number as a field. Empty if it holds neither."""
    for words, code in target.codes.items():
        if found := re.search(rf"(?<![\d.]){re.escape(words)}(?!\.?\d)", text):
            before, after = (
                text_run(each, look) * bool(each) for each in (text[: found.start()], text[found.end() :])
            )
            return before + field(code, words, look) + after
    return ""
