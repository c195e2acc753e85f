"""What a table of contents listed before an edit, which tells what the edit affected from what was stale already."""

from collections import defaultdict

from artifacts.documents.formats.word.editing.following.entries import entries_of
from artifacts.documents.formats.word.editing.following.listing import listed
from artifacts.documents.formats.word.editing.following.survey import Line, PlacedField, Survey
from artifacts.documents.formats.word.editing.following.switches import parsed
from artifacts.documents.formats.word.editing.following.versions import Versions
from artifacts.documents.package.elements import Element


def tables_in(survey: Survey) -> list[PlacedField]:
    return [field for field in survey.fields if field.kind == "TOC" and field.end is not None]


def squeezed(text: str) -> str:
    return "".join(text.split())


class Past:
    """The same table in an earlier version: what it should have listed, and the line behind each entry that it had."""

    def __init__(self, versions: Versions, survey: Survey, contents: PlacedField) -> None:
        self.survey = survey
        own = next((each for each in tables_in(survey) if each.key is contents.key), None)
        self.entries = {each.line.key: each for each in entries_of(survey, own)} if own else {}
        self.styles = self._unnamed_styles() if "t" in parsed(contents.code).switches else {}
        self.items = listed(survey, own, self.styles) if own else {}
        self.successors = {line: versions.successor(line, survey) for line in self.items}
        self.origins = {now: line for line, now in self.successors.items() if now}
        by_words = defaultdict(list)
        for line, item in reversed(self.items.items()):
            for text in {squeezed(item.label), squeezed(item.words)}:
                by_words[text].append(line)
        self.sources: dict[Element, Line] = {}
        for key, entry in self.entries.items():
            alike = by_words[squeezed(entry.text)]
            if source := survey.target(entry.bookmark) or (alike.pop() if alike else None):
                self.sources[key] = source

    def _unnamed_styles(self) -> dict[str, int]:
        """A switch may name a style in another language. One whose every paragraph has an entry is taken as named."""
        levels = {self.survey.target(each.bookmark): each.level for each in self.entries.values()}
        found: dict[str, set[int]] = defaultdict(set)
        for line, name in self.survey.style_names.items() if levels else ():
            if line.text.strip():
                found[name].add(levels.get(line, 0))
        return {name: own.pop() for name, own in found.items() if len(own) == 1 and 0 not in own}
