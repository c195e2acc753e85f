"""Brings the page numbers of the contents, and each "see page 5", up to date.

Word's pages are not LibreOffice's, so each number only moves as far as LibreOffice saw its bookmark move.
"""

import io
from collections.abc import Collection
from typing import NamedTuple

from artifacts.documents.content.numerals import numeral
from artifacts.documents.content.selection import some
from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.formats.word.editing.following.contents import UPDATE
from artifacts.documents.formats.word.editing.following.entries import UNKNOWN_PAGE, entries_of
from artifacts.documents.formats.word.editing.following.former_contents import tables_in
from artifacts.documents.formats.word.editing.following.reflow import can_have_moved
from artifacts.documents.formats.word.editing.following.results import is_gone
from artifacts.documents.formats.word.editing.following.survey import Line, PlacedField, Survey, text_of
from artifacts.documents.formats.word.editing.following.switches import parsed
from artifacts.documents.formats.word.editing.following.versions import Versions
from artifacts.documents.formats.word.page_references import PAGE_NUMBER, parsed_page
from artifacts.documents.package.elements import Element, attribute, find

_Pages = dict[str, int]


class _Reference(NamedTuple):
    line: Line
    bookmark: str
    nodes: list[Element]
    field: PlacedField | None
    is_entry: bool

    @property
    def page(self) -> int | None:
        found = PAGE_NUMBER.search(text_of(self.nodes))
        return parsed_page(found[1])[0] if found else None


def _references(survey: Survey) -> list[_Reference]:
    found = [
        _Reference(entry.line, entry.bookmark, entry.page, entry.page_field, True)
        for contents in tables_in(survey)
        if not contents.is_locked
        for entry in entries_of(survey, contents)
        if entry.page_field or entry.page
    ]
    for field in survey.fields:
        # With \p it may say "above" or "below" instead.
        is_worded = "p" in parsed(field.code).switches and not PAGE_NUMBER.search(text_of(field.texts))
        is_own = field.end is not None and not (field.is_in_contents or field.is_locked or is_worded)
        if field.kind == "PAGEREF" and is_own:
            found.append(_Reference(field.line, field.bookmark, field.texts, field, False))
    return found


def follow_pages(versions: Versions, new_entries: Collection[Element]) -> None:
    survey = versions.after
    references = [
        each
        for each in _references(survey)
        if not each.bookmark or not is_gone(each.bookmark, versions.before, survey)
    ]
    names = list(dict.fromkeys(each.bookmark for each in references if each.bookmark))
    if not references or not (new_entries or can_have_moved(versions.before, survey, names)):
        return
    from artifacts.documents.formats.word.writing.layout import pages_of

    source = versions.draft.source
    source.package.save(edited := io.BytesIO())
    try:
        before = after = pages_of(edited.getvalue(), names, source.office) if names else {}
        old = [each for each in references if each.page and each.line.key not in new_entries]
        # Where all that are stored are still right, the old layout has nothing to add.
        if any(each.page != after.get(each.bookmark, each.page) for each in old):
            source.stream.seek(0)
            former = {name: versions.former_names.get(name, name) for name in names}
            pages = pages_of(source.stream.read(), set(former.values()), source.office)
            before = {name: pages[old] for name, old in former.items() if old in pages}
    except DocumentError as error:
        is_missing = error.problem is Problem.LIBREOFFICE_MISSING
        cause = "is missing" if is_missing else "could not lay out the pages"
        _warn(
            versions,
            f"The page numbers in the contents and references may be out of date, since LibreOffice {cause}",
        )
    else:
        _renumber(versions, references, new_entries, before, after)


def _renumber(
    versions: Versions,
    references: list[_Reference],
    new_entries: Collection[Element],
    before: _Pages,
    after: _Pages,
) -> None:
    changed, unknown, is_estimate = 0, [], False
    # The page that the entry above had, has now, and has in LibreOffice; and how far the two programs differ there.
    above, offset = (0, 0, 0), 0
    for reference in references:
        name, shown, old = reference.bookmark, text_of(reference.nodes), reference.page
        is_new = reference.line.key in new_entries
        if name not in after or (old is None and shown.strip() not in ("", UNKNOWN_PAGE)):
            if before != after or not before or is_new:
                unknown.append(versions.address(reference.line))
            continue
        if reference.is_entry and after[name] < above[2]:
            above, offset = (0, 0, 0), 0
        if old is not None and name in before and not is_new:
            offset = old - before[name]
        page = max(after[name] + offset * (reference.is_entry or (old is not None and name in before)), 1)
        if reference.is_entry:
            page = max(page, above[1]) if is_new or old is None or old >= above[0] else page
            above = (above[0] if is_new else old or 0, page, after[name])
        is_estimate |= page != after[name] and (before != after or is_new)
        if page == old:
            continue
        text = _spelled(versions.after, reference, page, is_new=is_new)
        if is_new:
            reference.nodes[0].text = text
        elif reference.field:
            versions.write_result(reference.field, text)
        else:
            versions.write(reference.nodes, text)
        changed += 1
    if changed:
        versions.report.done.append(f"Brought {changed:,} page number{'s' * (changed > 1)} up to date.")
    if unknown:
        _warn(
            versions, f"The page numbers in {some(unknown)} could not be worked out, and may be out of date"
        )
    if is_estimate:
        message = (
            "LibreOffice breaks the pages elsewhere than the contents said, so their pages are estimates"
        )
        versions.report.warn("contents_estimated", f"{message}: {UPDATE}.")


def _spelled(survey: Survey, reference: _Reference, page: int, *, is_new: bool) -> str:
    """Like the number that it replaces, or else as its section numbers its pages."""
    shown = text_of(reference.nodes)
    if not is_new and (found := PAGE_NUMBER.search(shown)):
        return shown[: found.start(1)] + parsed_page(found[1])[1](page) + shown[found.end(1) :]
    line = survey.target(reference.bookmark)
    style = attribute(find(survey.sections.get(line) if line else None, "pgNumType"), "fmt", "decimal")
    return numeral(page, style)


def _warn(versions: Versions, message: str) -> None:
    versions.report.warn("contents_stale", f"{message}: {UPDATE}.")
