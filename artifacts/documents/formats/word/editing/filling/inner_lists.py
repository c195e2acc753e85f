"""A numbered list that is repeated for each item of an outer loop counts from its start each time."""

from collections import defaultdict
from collections.abc import Sequence

from artifacts.documents.content.templates.scope import Scope
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.properties import ensure, put
from artifacts.documents.package.elements import Element, find, integer


def restart_lists(draft: Draft, paragraphs: Sequence[tuple[Element, Scope]], taken: set[Element]) -> None:
    """Not one that also numbers the outer items, whose inner levels start again by themselves, nor one
    that goes on outside what is `taken` from the template."""
    lists: dict[str, list[tuple[Element, int, Scope]]] = defaultdict(list)
    for paragraph, scope in paragraphs if any(len(scope.turns) > 1 for _, scope in paragraphs) else ():
        key, depth = (
            draft.view.styles.inherited(find(paragraph, "pPr"), "numPr", each) for each in ("numId", "ilvl")
        )
        if key in draft.list_ids:
            lists[key].append((paragraph, integer(depth), scope))
    for key, items in lists.items():
        if (loops := min(len(scope.turns) for _, _, scope in items)) < 2 or min(
            depth for _, depth, _ in items
        ):
            continue
        staying = (
            each for each in draft.body.iter("{*}p") if taken.isdisjoint((each, *each.iterancestors()))
        )
        if any(draft.view.styles.inherited(find(each, "pPr"), "numPr", "numId") == key for each in staying):
            continue
        from artifacts.documents.formats.word.editing.new_blocks import Composer

        keys = {items[0][2].turns[: loops - 1]: key}
        for paragraph, level, scope in items:
            if (outer := scope.turns[: loops - 1]) not in keys:
                keys[outer] = draft.shared(Composer).lists.restarted(key, 0, 1)
            numbering = ensure(paragraph, "pPr", "numPr")
            put(numbering, "ilvl", val=level)
            put(numbering, "numId", val=keys[outer])
