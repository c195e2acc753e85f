"""Puts moved blocks or a moved row in their new place, and marks both places if the move is tracked."""

from artifacts.documents.errors import InputError
from artifacts.documents.formats.word.editing import marks
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.transfer import Transfers, accepted
from artifacts.documents.formats.word.review.revision_kinds import VERDICT, revisions_in
from artifacts.documents.package.elements import Element, local, remove


def left_behind(draft: Draft, elements: list[Element], part: str) -> list[Element]:
    """What a tracked move strikes out. The elements themselves go, so that their bookmarks and comments do.

    Where nothing will tie the two places together, each has the comments, lest rejecting the move lose them.
    """
    if not draft.is_tracked:
        return []
    is_move = marks.can_be_moved(elements) and not any(map(revisions_in, elements))
    transfer = draft.shared(Transfers).of(draft)
    return transfer.copy(elements, part, part, keeps_revisions=True, keeps_comments=not is_move)


def put_in_place(
    draft: Draft, at: str, group: list[Element], former: list[Element], marker: Element
) -> list[Element]:
    """Puts the group where the marker is, and marks the move if the draft is tracked."""
    draft.touch(group[0])
    revisions = [each for element in group if local(element) for each in revisions_in(element)]
    is_move = (
        marks.can_be_moved(group) and marks.can_be_moved(former) and all(map(draft.reviser.is_new, revisions))
    )
    if draft.is_tracked and revisions and not is_move:
        if any(VERDICT in each.attrib for each in revisions):
            raise InputError(f"The tracked changes in {at} are settled, and it is moved: edit twice.")
        group = accepted(group)
    for element in group:
        marker.addprevious(element)
    remove(marker)
    draft.refuse_boxed_notes(filter(local, group))
    draft.reshaped([*group, *former])
    if draft.is_tracked and not is_move:
        marks.mark_deleted(draft.reviser, former)
        marks.mark_inserted(draft.reviser, group)
    elif draft.is_tracked:
        marks.mark_moved(draft.reviser, former, group)
    return group
