"""Names the references that were typed as plain words, such as "see clause 7", when that number has moved on."""

from collections import defaultdict
from typing import NamedTuple

from artifacts.documents.content.selection import some
from artifacts.documents.formats.word.editing.following.mentions import (
    key_of,
    may_mention,
    mentions_in,
    unit_of,
)
from artifacts.documents.formats.word.editing.following.survey import Line, Survey, text_of
from artifacts.documents.formats.word.editing.following.switches import parsed
from artifacts.documents.formats.word.editing.following.values import Values
from artifacts.documents.formats.word.editing.following.versions import Versions

_SHOWN = 30


class _Numbered(NamedTuple):
    line: Line
    shown: str
    unit: str
    is_caption: bool


def _numbered(survey: Survey) -> dict[Line, _Numbered]:
    found = {}
    for line, number in survey.numbers.items():
        # An article is cited without its chapter.
        shown = number.marker if unit_of(number.marker) else number.spelled()
        found[line] = _Numbered(line, shown, unit_of(shown), False)
    for field in Values(survey).counts:
        shown = text_of(field.line.nodes[: field.span.end.offset]).strip()
        unit = unit_of(shown) or unit_of(parsed(field.code).subject)
        found.setdefault(field.line, _Numbered(field.line, shown, unit, True))
    return found


def _counts(survey: Survey) -> list[object]:
    numbers = [(line.key, number.scheme, number.counts) for line, number in survey.numbers.items()]
    return [*numbers, *((field.key, count) for field, count in Values(survey).counts.items())]


def warn_of_typed(versions: Versions) -> None:
    before, after = versions.before, versions.after
    if _counts(before) == _counts(after):
        return
    old, new = _numbered(before), _numbered(after)
    shifted: dict[Line, str] = {}
    by_key = defaultdict(list)
    for line, own in old.items():
        by_key[key_of(own.shown)].append(own)
        now = versions.successor(line, before)
        if now not in new or new[now].shown != own.shown:
            shifted[line] = f"now {new[now].shown}" if now in new else "now unnumbered" if now else "now gone"
    if not shifted:
        return
    in_fields = {node for field in after.fields for node in field.texts if field.kind != "HYPERLINK"}
    found = []
    for line in after.by_key.values():
        # Words that this edit wrote may mean the new numbers.
        if (was := before.by_key.get(line.key)) is None or not may_mention(line.text):
            continue
        typed = "".join("\0" if node in in_fields else text_of([node]) for node in line.nodes)
        for words, unit, number in mentions_in(typed):
            meant = _meant(before, by_key.get(key_of(number), []), unit) if words in was.text else []
            if moved := next((each for each in meant if each.line in shifted), None):
                found.append(f'{versions.address(line)} "{words}" ({moved.shown} is {shifted[moved.line]})')
    if found:
        message = "Numbers have shifted, and these references are typed text that cannot follow; check each"
        versions.report.warn("typed_references", f"{message}: {some(list(dict.fromkeys(found)), _SHOWN)}.")


def _meant(survey: Survey, candidates: list[_Numbered], unit: str) -> list[_Numbered]:
    """Those that bear its very word, or else headings, or else any paragraph of that number."""
    if same := [each for each in candidates if unit and each.unit == unit]:
        return same
    if unit in ("fig", "tab", "equ", "圖", "表"):
        return []
    plain = [each for each in candidates if not each.is_caption and (not each.unit or each.unit.isascii())]
    return [each for each in plain if survey.styles.heading_level(each.line.properties)] or plain
