"""How the answer to an edit of a docx speaks of what was inserted, moved or deleted."""

from collections.abc import Sequence
from functools import partial

from artifacts.documents.content.change_list import shortened
from artifacts.documents.content.clause_numbers import is_first
from artifacts.documents.formats.ooxml.claims import Use
from artifacts.documents.formats.word.editing.draft import Draft, Step
from artifacts.documents.formats.word.editing.models import Model
from artifacts.documents.formats.word.editing.sites import Site
from artifacts.documents.formats.word.editing.targets import Kind, Target, members


def described(draft: Draft, target: Target) -> str:
    """Its address, and its first and last words."""
    passages = draft.targets.passages_in(target)
    words = (" | " if target.kind in (Kind.ROW, Kind.COLUMN) else " ").join(
        each.map.text for each in passages
    )
    name = target.at
    if target.kind is Kind.SECTION and name.startswith("section:"):
        last = [at for each in members(target.elements) if (at := draft.targets.address_of(each))][-1]
        name += f" (to {last})"
    return f'{name} "{shortened(words)}"' if words.strip(" |") else name


def warn_of_typed_numbers(draft: Draft, site: Site, changed: Sequence[Model]) -> None:
    """Clauses like these came or went there. Numbers that are mere text do not count on by themselves."""
    for shape in {model.shape for model in changed if model.typed_number[0]}:
        near = zip(range(200), site.flow.beyond(site.gap - 1, 1), strict=False)
        later = next((each for _, each in near if each.shape == shape and not each.marker), None)
        if later and not is_first(later.number):
            draft.later(Step.TEXT, partial(_warn, draft, later))


def _warn(draft: Draft, model: Model) -> None:
    passage = draft.targets.passage_of(model.element)
    is_same = passage and passage.map.after(passage.map.edits).strip().startswith(model.number)
    if is_same and not draft.claims.has(model.element, Use.DELETE):
        draft.report.warn(
            "typed_numbers",
            f'Its "{model.number}" and the numbers after it are typed text, and did not change: '
            "renumber them with `replace`, and any references to them, if they should.",
            model.at,
        )
