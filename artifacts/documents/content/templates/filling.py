"""One fill of one document: the data, what each tag comes to, and the account of what was done and left."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from artifacts.documents.content.blocks import Picture
from artifacts.documents.content.placeholders import mistyped_tags
from artifacts.documents.content.selection import quoted, some
from artifacts.documents.content.templates.blocks import Mark
from artifacts.documents.content.templates.expansion import Expansion
from artifacts.documents.content.templates.repetition import first_open
from artifacts.documents.content.templates.scope import Data, Missing, Scope, Wanted
from artifacts.documents.content.templates.tag_values import TagValues
from artifacts.documents.content.templates.tags import has_tags, tags
from artifacts.documents.content.templates.units import Filled, Part, Role, Unit
from artifacts.documents.content.templates.values import is_blank
from artifacts.documents.content.text_map import Edit
from artifacts.documents.errors import InputError
from artifacts.documents.files import ReadFile
from artifacts.documents.findings import Report


class Filling:
    """`values` may nest, and hold `Decimal`s and dates. Pictures are read through `read`, if there is one.

    `count` is the number of places filled, and `left` has the tags that stay, as they were typed.
    `done` are the lines by which a format tells what it repeated or removed.
    """

    def __init__(self, values: Mapping[str, Any], read: ReadFile | None = None) -> None:
        self.data = Data(values)
        self.scope = Scope(self.data, {}, {})
        self.count = 0
        self.done: list[str] = []
        self.left: dict[str, None] = {}
        self.obstacles: dict[str, dict[str, None]] = defaultdict(dict)
        self._read, self._values = read, TagValues(self.data, read)

    def anew(self) -> "Filling":
        """With the same values, for work that has to be done again and is already accounted for."""
        return Filling(self.data.values, self._read)

    def may_expand(self, text: str) -> bool:
        """Whether a document with this text can need more than new words. Most letters do not."""
        return self.data.is_nested or any(sign in text for sign in ("{%", "{％", "|", "｜", "("))

    def fill(self, units: Sequence[Unit], scope: Scope | None = None) -> list[Filled]:
        """What is to stand in place of these siblings. With a `scope`, that of an outer unit, nothing is plain."""
        found = Expansion(self._values, None if scope else self.scope).run(units, scope or self.scope)
        self._tally(found)
        return found

    def take(self, filled: Filled) -> None:
        """Say so of a plain text that the format writes after all, so that it is counted."""
        if filled.is_plain:
            filled.is_plain = False
            self._tally([filled])

    def mentions(self, text: str) -> bool:
        """Whether any tag in it names a value."""
        unit = Unit(None, Role.CELL)
        uses = (use for tag in tags(text) for use in self._values.uses(Mark(tag, unit)))
        return any(use.is_optional or self.has(".".join(use.path)) for use in uses)

    def _tally(self, found: Sequence[Filled]) -> None:
        for filled in found:
            if not filled.is_plain:
                self._tally(filled.children)
                self.left.update(dict.fromkeys(mistyped_tags(filled.unit.text)))
                for part in filled.parts or ():
                    if part.text is not None:
                        self.count += 1
                    elif has_tags(typed := filled.unit.text[part.start : part.end]):
                        self.left[typed] = None

    def _alone(self, text: str, scope: Scope | None, at: str = "") -> Filled:
        unit = Unit(None, Role.CELL, text, at=at)
        return Expansion(self._values, None, repeats=False).run([unit], scope or self.scope)[0]

    def text(
        self, text: str, scope: Scope | None = None, escape: Callable[[str, str], str] | None = None
    ) -> str:
        """A text that stands by itself, such as an address or a file's name, with its tags filled.

        `escape` is given the text so far and a value, and returns what is to stand for that.
        """
        if not has_tags(text):
            return text
        filled = self._alone(text, scope)
        if any(part.picture for part in filled.parts or ()):
            raise InputError(f"{text[:120]}: a picture cannot stand here.")
        self._tally([filled])
        if escape is None:
            return filled.text
        new = ""
        for part in filled.parts or ():
            new += text[part.start : part.end] if part.text is None else escape(new, part.text)
        return new

    def part(self, text: str, scope: Scope | None = None) -> Part | None:
        """What a text that is one tag comes to. None if it is not, or if its value is missing."""
        if only := self._alone(text, scope).only if has_tags(text) else None:
            self.count += 1
        return only

    def value(self, text: str, scope: Scope | None = None) -> object:
        """As `part`, but only the typed value, and None for a null too."""
        return part.value if (part := self.part(text, scope)) else None

    def picture(self, text: str, scope: Scope | None = None) -> Picture | None:
        """For a place that only takes a picture, where a plain path means one too.

        None if its value is missing, which is noted, or null.
        """
        if (part := self.part(text, scope)) is None:
            self.left.update((tag.typed, None) for tag in tags(text))
            return None
        if part.picture or is_blank(part.text):
            return part.picture
        mark = Mark(tags(text)[0], Unit(None, Role.CELL))
        try:
            return self._values.picture({"image": part.value}, mark.tag.source)
        except InputError as error:
            raise mark.error(error) from error

    def list_named(self, text: str, scope: Scope | None = None, at: str = "") -> list[Any] | None:
        """The list for whose items a row with this text would be repeated."""
        unit = Unit(None, Role.CELL, text, at=at)
        uses = [use for tag in tags(text) for use in self._values.uses(Mark(tag, unit))]
        return first_open(uses, scope or self.scope)

    def has(self, name: str, scope: Scope | None = None) -> bool:
        """Whether the data has a value, or a list of them, for a field or control of this name."""
        try:
            (scope or self.scope).get(tuple(name.split(".")))
        except Missing:
            return False
        except Wanted:
            pass
        return True

    def edits(self, text: str, at: str = "") -> Iterator[Edit]:
        """For a text that stays where it is. A tag that they leave is missing a value, or needs `fill`."""
        found = tags(text)
        if any(tag.word for tag in found):
            try:
                parts = self._alone(text, None, at).parts or []
            except InputError:
                # Its block ends in another text, or cannot be read.
                parts = None
            if parts is not None and not any(part.picture for part in parts):
                yield from edits_of(text, parts)
                return
        unit = Unit(None, Role.CELL, text, at=at)
        for tag in found:
            if not tag.word:
                part = self._values.part(Mark(tag, unit), text, self.scope)
                if part.picture:
                    self.obstacles[tag.typed][f"a place that takes no picture ({at or 'unshown text'})"] = (
                        None
                    )
                elif part.text is not None:
                    yield Edit(part.start, part.end, part.text)

    def account(self, report: Report) -> None:
        """Raises if none of the values had a place."""
        values = self.data.values
        unused = [name for name in values if name not in self.data.used]
        left = some(list(self.left), 20)
        if left:
            from artifacts.documents.content.templates.advice import advice

            left = " ".join([f"{left}.", *advice(list(self.left)[:20], self.data, self.has)])
        spared = [
            f"{placeholder} stands in {some(list(obstacles))}, where it was left."
            for placeholder, obstacles in self.obstacles.items()
        ]
        if values and (len(unused) == len(values) or (spared and not self.count)):
            cause = f"There is no placeholder for {quoted(list(values))}; the document has {left or 'none.'}"
            raise InputError(" ".join([cause, *spared]))
        for message in spared:
            report.warn("not_replaced", message)
        if values:
            report.done.append(f"Filled placeholders in {self.count:,} place{'s' * (self.count != 1)}.")
            report.done += self.done
        if unused:
            report.warn("unused_value", f"There is no placeholder for {quoted(unused)}.")
        if blanks := list(self._values.blanks):
            hints = (
                f" To count a blank as 0, write ({name} | default(0))." for name in self._values.blank_terms
            )
            message = f"Left empty, or out of a total, for want of a value: {some(blanks, 20)}."
            report.warn("empty_value", message + next(hints, ""))
        if errors := list(self._values.errors):
            report.warn("error_value", f"A spreadsheet's error stands in place of a value: {some(errors)}.")
        if figures := self._values.amounts.differing:
            message = f"The amount in words differs from the figure {some(figures)}; round both alike."
            report.warn("amounts_differ", message)
        if absent := list(self._values.absent):
            report.warn("empty_value", f"Taken as false or empty, since no item has it: {some(absent, 20)}.")
        # What an earlier operation left unfilled may be filled by now.
        report.findings = [finding for finding in report.findings if finding.code != "leftover_placeholder"]
        if left:
            report.warn("leftover_placeholder", f"Not filled in: {left}")


def edits_of(text: str, parts: Sequence[Part]) -> Iterator[Edit]:
    """The edits that make these parts of a text, for its `TextMap`. What a loop repeats is new words."""
    position, new = 0, ""
    for part in (*parts, Part(len(text), len(text))):
        if part.start < position:
            new += text[part.start : part.end] if part.text is None else part.text
            continue
        if part.start > position or new:
            yield Edit(position, part.start, new)
            new = ""
        if part.text is not None:
            yield Edit(part.start, part.end, part.text)
        position = part.end
