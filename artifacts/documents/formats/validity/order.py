"""Which children an element may have and in what order, in a notation short enough to ship.

Names stand in order, and `a|b` share a place. `a!` is required, and `a*` may be repeated. A name that begins with
`~` may stand anywhere, and `...` is the place of all that are not named. Children in another namespace
than their parent's are extensions, and are passed over.
"""

from collections.abc import Collection, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from artifacts.documents.findings import Finding
from artifacts.documents.package.check import broken
from artifacts.documents.package.elements import Element, local, namespace

# The order for each element's name, or for `parent/name` where the name alone does not tell.
Orders = Mapping[str, str]


class _Model(NamedTuple):
    places: dict[str, int]
    anywhere: frozenset[str]
    required: tuple[str, ...]
    repeated: frozenset[str]


@cache
def _model(order: str) -> _Model:
    words = [(word, place) for place, group in enumerate(order.split()) for word in group.split("|")]
    return _Model(
        {word.strip("!*"): place for word, place in words if word[0] != "~"},
        frozenset(word[1:] for word, _ in words if word[0] == "~"),
        tuple(word.strip("!*") for word, _ in words if "!" in word),
        frozenset(word.strip("!*") for word, _ in words if "*" in word),
    )


def places_in(order: str) -> Mapping[str, int]:
    return _model(order).places


def _governed(root: Element, orders: Orders, space: str) -> Iterator[tuple[Element, _Model]]:
    plain = {space + name: _model(order) for name, order in orders.items() if "/" not in name}
    for element in root.iter(*{space + key.rpartition("/")[2] for key in orders}):
        if model := plain.get(str(element.tag)):
            yield element, model
        elif (parent := element.getparent()) is not None and (
            order := orders.get(f"{local(parent)}/{local(element)}")
        ):
            yield element, _model(order)


def disorder(
    root: Element,
    orders: Orders,
    space: str = "",
    *,
    is_closed: bool = False,
    strays: Mapping[str, Collection[str]] | None = None,
) -> Iterator[str]:
    """A sentence for each breach among the elements of the namespace `space`, by default the root's.

    Where the orders are closed, they name every child that there may be. Otherwise only `strays` are out of place.
    """
    space = space or namespace(root)
    # A long document has few different sequences of children.
    judged: dict[tuple[object, ...], list[str]] = {}
    for element, model in _governed(root, orders, space):
        tags = [child.tag for child in element]
        if (key := (element.tag, id(model), *tags)) not in judged:
            names = [tag[len(space) :] for tag in tags if isinstance(tag, str) and tag.startswith(space)]
            parent = local(element)
            judged[key] = list(_breaches(parent, names, model, is_closed))
            misplaced = (name for name in names if name in (strays or {}).get(parent, ()))
            judged[key] += (f"<{name}> does not belong in <{parent}>." for name in misplaced)
        yield from judged[key]


def faults(root: Element, part: str, orders: Orders, space: str = "") -> Iterator[Finding]:
    return (broken(breach, part) for breach in disorder(root, orders, space, is_closed=True))


def _breaches(parent: str, names: list[str], model: _Model, is_closed: bool) -> Iterator[str]:
    seen: set[str] = set()
    last = ""
    for name in names:
        if name not in model.places:
            if is_closed and name not in model.anywhere:
                yield f"<{name}> does not belong in <{parent}>."
            continue
        if name in seen and name not in model.repeated:
            yield f"<{name}> stands twice in <{parent}>."
        elif last and model.places[name] < model.places[last]:
            yield f"<{name}> must come before <{last}> in <{parent}>."
        else:
            last = name
        seen.add(name)
    yield from (f"<{parent}> lacks <{name}>." for name in model.required if name not in seen)


def put_in_order(root: Element, orders: Orders, space: str = "") -> None:
    """Sorts the children that the orders name. Any other stays behind the child that it followed."""
    space = space or namespace(root)
    for element, model in list(_governed(root, orders, space)):
        places, place = [], 0
        for child in element:
            if namespace(child) == space:
                place = model.places.get(local(child), model.places.get("...", place))
            places.append(place)
        if places != sorted(places):
            element[:] = [child for _, child in sorted(zip(places, element, strict=True), key=lambda p: p[0])]
