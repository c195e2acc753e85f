"""Marks the words and the formatting in which two versions of a paragraph differ."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from artifacts.documents.comparison.redline.marking import Marking
from artifacts.documents.comparison.redline.placing import put, whole
from artifacts.documents.comparison.redline.strands import Strand, Word, runs_in
from artifacts.documents.comparison.words import Difference, differences
from artifacts.documents.package.elements import Element, find, local


class Stretches(NamedTuple):
    """By characters: where the two differ, and where they are the same."""

    different: list[Difference]
    same: list[Difference]


def stretches(marking: Marking, old: Strand, new: Strand) -> Stretches:
    different = []
    if old.key != new.key or marking.old.codes:
        ones, others = old.words(marking.old.codes), new.words(marking.new.codes)
        starts, places = ([0, *accumulate(len(word.text) for word in words)] for words in (ones, others))
        for gone, come in differences(list(map(_spelled, ones)), list(map(_spelled, others))):
            different.append(
                Difference(
                    range(starts[gone.start], starts[gone.stop]), range(places[come.start], places[come.stop])
                )
            )
    ends = Difference(range(0), range(0)), Difference(range(len(old.text), 0), range(len(new.text), 0))
    same = (
        Difference(range(one.old.stop, other.old.start), range(one.new.stop, other.new.start))
        for one, other in pairwise([ends[0], *different, ends[1]])
    )
    return Stretches(different, [each for each in same if each.new])


def _spelled(word: Word) -> str:
    return f"{word.text}\0{word.more}" if word.more else word.text


def kept_objects(old: Strand, new: Strand, found: Stretches) -> Iterator[tuple[Element, Element]]:
    if others := new.objects():
        ones = old.objects()
        for before, after in found.same:
            yield from (
                (ones[one], others[other])
                for one, other in zip(before, after, strict=True)
                if other in others
            )


def mark_paragraph(marking: Marking, old: Strand, new: Strand, found: Stretches) -> None:
    restyled = list(_restyled(marking, old, new, found.same))
    old.cut(edge for gone, _ in found.different for edge in (gone.start, gone.stop))
    changed = [*(come for _, come in found.different), *(stretch for stretch, _ in restyled)]
    new.cut(edge for stretch in changed for edge in (stretch.start, stretch.stop))
    for stretch, former in restyled:
        for run in new.runs(stretch):
            marking.restyle(run, "rPr", former)
    went, came = [], []
    for gone, come in found.different:
        if originals := whole(old.runs(gone), old.paragraph, runs_in):
            went += (copies := marking.bring(originals))
            was_held = all(each.getparent() is not old.paragraph for each in originals)
            put(copies, new.paragraph, new.run_at(come.start - 1), new.run_at(come.start), was_held=was_held)
        came += new.runs(come)
    marking.deleted(went)
    marking.inserted(whole(came, new.paragraph, runs_in))
    # LibreOffice crashes on rejecting the formatting of an empty paragraph that ends a section or a cell.
    following = next(new.paragraph.itersiblings("{*}p", "{*}tbl", "{*}sdt"), None)
    is_last = following is None or local(following) != "p" or find(following, "pPr", "sectPr") is not None
    if old.text or new.text or not is_last:
        marking.restyle(new.paragraph, "pPr", old.paragraph)


def _restyled(
    marking: Marking, old: Strand, new: Strand, same: list[Difference]
) -> Iterator[tuple[range, Element]]:
    """Each stretch of the new text whose formatting differs, with a run that has the former."""
    for before, after in same:
        ones, others = dict(old.looks(before.start, before.stop)), dict(new.looks(after.start, after.stop))
        one, other = ones[0], others[0]
        for start, end in pairwise([*sorted(ones.keys() | others.keys()), len(after)]):
            one, other = ones.get(start, one), others.get(start, other)
            if local(other) == "r" and marking.differ(find(one, "rPr"), find(other, "rPr")):
                yield after[start:end], one
