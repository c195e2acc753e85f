"""Brings the caption numbers and cross-references that an edit affected up to date, and leaves all others alone."""

from collections.abc import Iterator
from functools import cached_property

from artifacts.documents.content.selection import some
from artifacts.documents.formats.word.editing.following.survey import Line, PlacedField, Survey, text_of
from artifacts.documents.formats.word.editing.following.switches import parsed
from artifacts.documents.formats.word.editing.following.values import Spellings, Values, code_of, style_named
from artifacts.documents.formats.word.editing.following.versions import Versions
from artifacts.documents.package.elements import Element

_REFERENCES = ("REF", "NOTEREF")
_SHOWN = 40
_LONGEST = 80


def follow_results(versions: Versions) -> None:
    """Captions come first, since references quote them. A reference may quote another, too."""
    earlier = [_Earlier(survey) for survey in versions.earlier]
    for kinds, what in ((("SEQ", "STYLEREF"), "Caption numbers"), (_REFERENCES, "Cross-references")):
        changes = list(_update(versions, earlier, kinds))
        versions.look_again()
        if (
            changes
            and any(field.kind in kinds for field in _quoted_fields(versions.after))
            and "REF" in kinds
        ):
            changes += _update(versions, earlier, kinds)
            versions.look_again()
        if changes:
            versions.report.done.append(f"{what} follow: {some(changes, _SHOWN)}.")
    _report_broken(versions)


class _Earlier:
    def __init__(self, survey: Survey) -> None:
        self.survey, self.values = survey, Values(survey)
        self.fields = {field.key: field for field in survey.fields}

    @cached_property
    def styled(self) -> dict[str, list[Line]]:
        found: dict[str, list[Line]] = {}
        for line, name in self.survey.style_names.items():
            found.setdefault(name, []).append(line)
        return found


def _quoted_fields(survey: Survey) -> Iterator[PlacedField]:
    names = {code_of(field, survey).subject for field in survey.fields if field.kind == "REF"}
    lines = {survey.target(name) for name in names}
    return (field for field in survey.fields if field.line in lines)


def _update(versions: Versions, earlier: list[_Earlier], kinds: tuple[str, ...]) -> Iterator[str]:
    survey = versions.after
    values = Values(survey)
    fields = [
        field
        for field in survey.fields
        if code_of(field, survey).kind in kinds and field.end is not None and not field.is_in_contents
    ]
    # Each field's spelling, and that of its kind for the new ones.
    habits: dict[Element | tuple[object, ...], int] = {}
    had: dict[PlacedField, list[Spellings]] = {}
    for field in fields:
        olds = [(each, each.fields[field.key]) for each in earlier if field.key in each.fields]
        had[field] = [each.values.of(old) for each, old in olds]
        for (_, old), spellings in zip(olds, had[field], strict=True):
            if (index := _index(text_of(old.texts), spellings)) is not None:
                habits.setdefault(field.key, index)
                habits.setdefault(_kind(field), index)
    # All are worked out before any is written.
    wanted = [
        (field, values.of(field) or _of_margin(versions, earlier[0], values, field)) for field in fields
    ]
    for field, spellings in wanted:
        shown, code = text_of(field.texts), code_of(field, survey)
        is_same = bool(had[field]) and all(each == spellings for each in had[field])
        if is_same or (code.kind in _REFERENCES and is_gone(code.subject, earlier[0].survey, survey)):
            continue
        index = habits.get(field.key, habits.get(_kind(field), 0))
        text = spellings[index if index < len(spellings) else 0] if spellings else None
        # What a reference quoted may be gone from a paragraph that stays.
        text = None if text == "" and code.kind == "REF" else text
        if text is not None and (_same(text, shown) or (had[field] and _is_kept(had[field], index, text))):
            continue
        at = versions.address(field.line)
        is_foreign = "p" in code.switches and had[field] and field.key not in habits
        if text is None or field.is_locked or is_foreign or "\r" in text + survey.text(field.span):
            cause = "is locked" if field.is_locked else "could not be worked out"
            if text is not None or any(had[field]) or code.kind == "SEQ":
                message = f'"{shown[:_LONGEST]}" is a field that {cause}, and is out of date: in Word, press F9 on it.'
                versions.report.warn("field_stale", message, at)
        else:
            versions.write_result(field, text)
            place = versions.draft.targets.address_of(field.line.key) or "a new paragraph's"
            yield f'{place} "{shown[:_LONGEST]}" → "{text[:_LONGEST]}"'


def _is_kept(had: list[Spellings], index: int, text: str) -> bool:
    """Only spellings that the document does not use have changed."""
    return all(each[index : index + 1] == (text,) for each in had)


def _kind(field: PlacedField) -> tuple[object, ...]:
    code = parsed(field.code)
    return code.kind, code.formats, *sorted(code.switches.keys() - {"h", "*"})


def _same(one: str, other: str) -> bool:
    """Word puts marks of direction before a number, and has several hyphens."""
    return _plain(one) == _plain(other)


def _plain(text: str) -> list[str]:
    return text.replace("\u200e", "").replace("\u200f", "").replace("\u2011", "-").split()


def _index(shown: str, spellings: Spellings) -> int | None:
    return next((index for index, text in enumerate(spellings) if _same(text, shown)), None)


def _of_margin(versions: Versions, before: _Earlier, values: Values, field: PlacedField) -> Spellings:
    """A running head differs from page to page. What is stored follows the heading that it repeats."""
    code, shown = parsed(field.code), text_of(field.texts)
    for line in before.styled.get(style_named(code.subject), ()) if code.kind == "STYLEREF" else ():
        index = _index(shown, before.values.of_line(line, code, line))
        if index is not None and (now := versions.successor(line, before.survey)):
            return values.of_line(now, code, now)[index : index + 1]
    return ()


def is_gone(bookmark: str, before: Survey, after: Survey) -> bool:
    """A bookmark may outlast what it marked."""
    if (line := after.target(bookmark)) is None:
        return True
    if after.text(after.bookmarks[bookmark]):
        return False
    if (old := before.target(bookmark)) is None:
        # Its deletion was pending, and may have been rejected.
        return bookmark in before.bookmarks and line.key is not before.bookmarks[bookmark].start.line.key
    if old.key is line.key:
        # Words may be rewritten from end to end, and their paragraph still be the one that is meant.
        return bool(old.text) and not line.text
    return bool(before.text(before.bookmarks[bookmark])) or line.key in before.by_key


def _report_broken(versions: Versions) -> None:
    after = versions.after
    known = {field.key for field in versions.before.fields}
    references = [(line, name, "A link", True) for line, name in after.links]
    for field in after.fields:
        code = code_of(field, versions.before)
        name = code.subject if code.kind in (*_REFERENCES, "PAGEREF") else ""
        if code.kind == "HYPERLINK" and not code.words:
            name = code.switches.get("l", "").casefold()
        if name and not field.is_in_contents:
            what = f'The reference "{text_of(field.texts)[:_LONGEST]}"'
            references.append((field.line, name, what, field.key in known))
    for line, name, what, is_old in references:
        earlier = next((each for each in versions.earlier if each.target(name)), None)
        if earlier and is_gone(name, earlier, after):
            old = earlier.bookmarks[name].start.line
            target = f'{versions.address(old)} ("{old.text.strip()[:_LONGEST]}"), which is gone'
        elif not is_old and name != "_top" and after.target(name) is None:
            target = "something that is not in this document"
        else:
            continue
        message = f"{what} leads to {target}: rewrite or delete it."
        versions.report.warn("reference_broken", message, versions.address(line))
