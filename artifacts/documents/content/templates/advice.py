"""Why tags were left unfilled, where the cause is likely a slip."""

from collections.abc import Callable, Iterable, Iterator
from difflib import get_close_matches

from artifacts.documents.content.placeholders import mistyped_tags
from artifacts.documents.content.selection import some
from artifacts.documents.content.templates.needs import Need, needs
from artifacts.documents.content.templates.scope import Data, key


def advice(left: list[str], data: Data, has: Callable[[str], bool]) -> Iterator[str]:
    if any(map(mistyped_tags, left)):
        yield "Mend the braces in the template: a tag is {{name}} or {% if name %}, in plain ASCII braces."
    parts = (tag.strip("{} ").split("-") for tag in left)
    if any(len(names) > 1 and all(map(has, names)) for names in parts):
        yield "To subtract, put spaces around the minus."
    asked = list(_flat(needs(left)))
    spare = sorted(data.keys - {key(name) for name in (*data.used, *(need.name for need in asked))})
    lacking = [need for need in asked if key(need.name) not in data.keys]
    if nearest := [
        f'"{near}" for "{need.name}"'
        for need in lacking
        for near in get_close_matches(key(need.name), spare, 1, 0.75)
    ]:
        yield f"The nearest in the data: {some(nearest)}."
    if conditions := [f'"{need.name}"' for need in lacking if need.kind == "condition"]:
        yield f"A condition stays until it has a value: give {some(conditions)} as false to leave its part out."


def _flat(found: Iterable[Need]) -> Iterator[Need]:
    for need in found:
        yield need
        yield from _flat(need.fields.values())
