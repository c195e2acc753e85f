"""Gives a Word paragraph a new text. Words that stay keep their formatting, and the Markdown may add to it."""

import re
from functools import partial
from itertools import accumulate, groupby

from artifacts.documents.content.change_list import ChangeList
from artifacts.documents.content.match_edges import stands_whole
from artifacts.documents.content.spans import Span, cut, joined, spans_of
from artifacts.documents.content.staging import rewrite, warn_of_comment
from artifacts.documents.content.text_map import Passage
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.claims import Use
from artifacts.documents.formats.ooxml.shape_text import SELF_FILLING
from artifacts.documents.formats.word.editing.draft import Draft, Step
from artifacts.documents.formats.word.editing.looks import apply_span
from artifacts.documents.formats.word.editing.models import Model
from artifacts.documents.formats.word.editing.new_text import PAGE_FIELDS, Writer
from artifacts.documents.formats.word.editing.properties import ensure
from artifacts.documents.formats.word.editing.removal import Removal
from artifacts.documents.formats.word.editing.words import Stretch, run_before, runs_of
from artifacts.documents.formats.word.page_references import PAGE_KIND
from artifacts.documents.package.elements import Element, find

_KEPT = ("{*}drawing", "{*}pict", "{*}object", "{*}delText", "{*}delInstrText")


def rewrite_paragraph(draft: Draft, passage: Passage, text: str, changes: ChangeList) -> None:
    located = draft.view.located[passage.at]
    if _has_other_page_numbers(draft, passage, text):
        _write_anew(draft, passage, text, changes)
        return
    typed = text
    text, marks = _without_new_marks(draft, passage, text, located.part)
    edits = rewrite(passage, str(text))
    draft.claims.take(located.elements, Use.CHANGE, passage.at)
    if marks:
        changes.add_whole(passage.at, passage.map.text, typed)
    elif edits:
        changes.add(passage, edits)
        warn_of_comment(passage, draft.report)
    spans = spans_of(text)
    ends = list(accumulate((len(span.text) for span in spans), initial=0))
    whole = Stretch(passage.at, str(text), 0, 0)
    for index, span in enumerate(spans):
        if span != Span(span.text, link=span.link):
            stretch = whole._replace(start=ends[index], end=ends[index + 1])
            draft.later(Step.WORDS, partial(_format, draft, stretch, span))
    for link, group in groupby(range(len(spans)), lambda index: spans[index].link):
        indexes = list(group)
        stretch = whole._replace(start=ends[indexes[0]], end=ends[indexes[-1] + 1])
        words = text[stretch.start : stretch.end]
        if link and not (words == link and words in passage.map.text):
            draft.later(Step.WORDS, partial(_link, draft, stretch, link))
    for index, runs in reversed(marks):
        draft.later(Step.WORDS, partial(_put, draft, whole._replace(start=index, end=index), runs))


def _has_other_page_numbers(draft: Draft, passage: Passage, text: str) -> bool:
    """Whether it is a header's or footer's line whose page numbers cannot simply stay among the new words."""
    numbers = [piece.text for piece in passage.map.pieces if piece.kind in (PAGE_KIND, SELF_FILLING)]
    if not numbers or not passage.at.startswith(("header", "footer")):
        return False
    has_words = any(piece.write for piece in passage.map.pieces)
    is_named = any(mark in text and mark not in numbers for mark in PAGE_FIELDS)
    return is_named or not has_words or not all(stands_whole(number, text) for number in numbers)


def _write_anew(draft: Draft, passage: Passage, text: str, changes: ChangeList) -> None:
    """Its pictures stay. A page's number that is repeated as it was shown is still the page's number."""
    located, old = draft.view.located[passage.at], passage.map
    if old.edits or old.is_rewritten:
        raise InputError(f"An earlier operation already changes {passage.at}.")
    old.is_rewritten, paragraph = True, located.elements[-1]
    draft.claims.take(located.elements, Use.CHANGE, passage.at)
    shown = next(piece.text for piece in old.pieces if piece.kind in (PAGE_KIND, SELF_FILLING))
    if "[page]" not in text and (found := re.search(rf"(?<![\d,.]){re.escape(shown)}(?![\d,.]?\d)", text)):
        text = joined(cut(text, 0, found.start()), "[page]", cut(text, found.end(), len(text)))
    runs = [
        each
        for one in located.elements
        for each in one.iter("{*}r")
        if next(each.iterancestors("{*}p")) is one
    ]
    gone = [run for run in runs if next(run.iter(*_KEPT), None) is None]
    looks = next((find(run, "rPr") for run in gone if find(run, "t") is not None), None)
    paragraph.extend(new := list(draft.shared(Writer).runs(text, looks, located.part)))
    draft.inserted(new)
    draft.shared(Removal).add([*paragraph.iter("{*}fldSimple"), *gone])
    changes.add_whole(passage.at, old.text, text)


def _without_new_marks(
    draft: Draft, passage: Passage, text: str, part: str
) -> tuple[str, list[tuple[int, list[Element]]]]:
    """And for each new footnote, page number or equation, its place in that text and its runs."""
    writer, new, spans = draft.shared(Writer), [], spans_of(text)
    for mark in writer.marks_in(text, part):
        if mark[0] in passage.map.text and mark[0] in writer.notes:
            raise InputError(
                f"{passage.at} has a note {mark[0]} already: give a new note another mark, such as [^new]."
            )
        if mark[0] not in passage.map.text and (mark[0] in writer.notes or not mark[0].startswith("[^")):
            looks = Model(draft, draft.view.located[passage.at].elements[-1]).looks
            new.append((mark.start(), mark.end(), writer.for_mark(mark[0], looks, part)))
    for span, end in zip(spans, accumulate(len(each.text) for each in spans), strict=True):
        if span.math:
            new.append((end - len(span.text), end, [writer.equation(span.text)]))
    kept, marks, position = [], [], 0
    for start, end, runs in sorted(new, key=lambda each: each[0]):
        kept.append(cut(text, position, start))
        marks.append((sum(map(len, kept)), runs))
        position = end
    return (joined(*kept, cut(text, position, len(text))) if marks else text), marks


def _format(draft: Draft, stretch: Stretch, span: Span) -> None:
    for run in runs_of(draft, stretch):
        with draft.changing(ensure(run, "rPr")) as properties:
            apply_span(draft, properties, span)


def _link(draft: Draft, stretch: Stretch, link: str) -> None:
    """As a field, whose beginning and end can be tracked."""
    writer, runs = draft.shared(Writer), runs_of(draft, stretch)
    part = draft.view.located[stretch.at].part
    if holders := {each: None for run in runs for each in run.iterancestors("{*}hyperlink")}:
        for holder in (each for each in holders if draft.package.target(part, each) != link):
            if draft.is_tracked:
                raise InputError(
                    f"Word cannot track a change to where a link in {stretch.at} leads: use --no-track."
                )
            writer.lead(holder, link, part)
        return
    bookmark = writer.bookmark_for(link) if link.startswith("#") else ""
    if not runs or (link.startswith("#") and not bookmark):
        return
    for run in runs:
        with draft.changing(ensure(run, "rPr")) as properties:
            writer.show_as_link(properties)
    start = writer.field_start(f'HYPERLINK \\l "{bookmark}"' if bookmark else f'HYPERLINK "{link}"', None)
    _put(draft, stretch._replace(start=stretch.end), [writer.field_edge("end", None)])
    _put(draft, stretch, start)


def _put(draft: Draft, stretch: Stretch, runs: list[Element]) -> None:
    """Where the stretch starts."""
    previous = run_before(draft, stretch)
    for run in runs:
        if previous is None:
            ensure(draft.view.located[stretch.at].elements[0], "pPr").addnext(run)
        else:
            draft.reviser.put_after(previous, run)
        previous = run
    draft.inserted(runs)
