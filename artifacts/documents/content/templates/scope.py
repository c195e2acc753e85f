"""What the names in a tag mean: the data, the item at which each list stands, and the template's own names."""

import math
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from artifacts.documents.content.placeholders import TAG, mistyped_tags
from artifacts.documents.content.templates.values import Stored, Unclear
from artifacts.documents.errors import InputError

MAX_DEPTH = 20
# A fill may take so many steps, and more for each value that it is given, so that its time follows the data's size.
BASE_STEPS, STEPS_PER_VALUE = 300_000, 100

# The name of an item whose fields are meant by their own names, as in a repeating section of Word.
CURRENT = "_item"

Path = tuple[str, ...]
# What stands for one run of a loop, and the index of an item.
Turn = tuple[object, int]


class Missing(Exception):
    """The data has no such name. If it is `of_item`, no later fill could bring it."""

    def __init__(self, path: Path, of_item: bool = False) -> None:
        self.name, self.of_item = ".".join(path), of_item


class Wanted(Exception):
    """One item of this list is meant, and none has been chosen."""

    def __init__(self, items: list[Any]) -> None:
        self.items = items


@lru_cache(4096)
def key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).strip("{} ").casefold().split())


class Data:
    """`used` are the names of the top level that a tag has asked for. `tags` are those that values hold."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self.values = dict(values)
        self.used: set[str] = set()
        self.keys: set[str] = set()
        self.tags: set[str] = set()
        self.has_decimal_comma = False
        self.unclear: set[str] = set()
        self._item_keys: set[str] = set()
        self._folded: dict[int, tuple[object, dict[str, str]]] = {}
        # Whether a path goes on to a further list in any item of a list, which is kept so that its id is too.
        self.leads_on: dict[tuple[int, Path], tuple[bool, object]] = {}
        self.is_nested = any(isinstance(value, list | dict) for value in values.values())
        self._steps = self._allowed = BASE_STEPS + STEPS_PER_VALUE * self._survey(self.values, "", 0, False)

    def _survey(self, value: object, name: str, depth: int, in_list: bool) -> int:
        if isinstance(value, float) and not math.isfinite(value):
            raise InputError(
                f'The value of "{name}" is {value}, which is not a number that can be written down.'
            )
        if isinstance(value, Stored):
            self.has_decimal_comma |= value.has_decimal_comma
        elif isinstance(value, Unclear):
            self.unclear.add(value)
        elif isinstance(value, str) and ("{" in value or "｛" in value):
            self.tags.update((match[0] for match in TAG.finditer(value)), mistyped_tags(value))
        if not isinstance(value, list | dict):
            return 1
        if depth > MAX_DEPTH:
            raise InputError(f'The value of "{name}" nests more than {MAX_DEPTH} deep.', "too_large")
        if isinstance(value, list):
            return 1 + sum(self._survey(item, name, depth + 1, True) for item in value)
        self.keys.update(map(key, value))
        self._item_keys.update(map(key, value) if in_list else ())
        return 1 + sum(self._survey(item, field, depth + 1, in_list) for field, item in value.items())

    def spend(self, steps: int = 1) -> None:
        self._steps -= steps
        if self._steps < 0:
            raise InputError(
                f"The template takes more than {self._allowed:,} steps for this data.", "too_large"
            )

    def field(self, holder: dict[str, Any], path: Path) -> tuple[str, int] | None:
        """The key that begins the path, and how many steps it stands for: a key may have dots itself."""
        for length in range(len(path), 0, -1):
            if (name := ".".join(path[:length])) in holder:
                return name, length
        if id(holder) not in self._folded:
            self._folded[id(holder)] = holder, {key(name): name for name in holder}
        names = self._folded[id(holder)][1]
        for length in range(len(path), 0, -1):
            if (found := names.get(key(".".join(path[:length])))) is not None:
                return found, length
        return None

    def is_item_field(self, name: str) -> bool:
        return key(name) in self._item_keys


class Scope:
    """`items` are the items at which lists stand, by the list's id. `names` are those of `for` and `set`.

    `turns` has, from the outermost, each loop that it lies in and the index of that loop's item.
    """

    __slots__ = ("data", "items", "names", "turns")

    def __init__(
        self, data: Data, items: dict[int, Any], names: dict[str, Any], turns: tuple[Turn, ...] = ()
    ) -> None:
        self.data, self.items, self.names, self.turns = data, items, names, turns

    def each(self, items: list[Any], names: Sequence[str] = ()) -> Iterator["Scope"]:
        """One for each item."""
        length, run = len(items), object()
        for index, item in enumerate(items):
            self.data.spend()
            loop = {
                "index": index + 1,
                "index0": index,
                "revindex": length - index,
                "first": index == 0,
                "last": index == length - 1,
                "length": length,
                "previtem": items[index - 1] if index else None,
                "nextitem": items[index + 1] if index + 1 < length else None,
            }
            # A group of `groupby` is taken apart into its name and its list.
            parts = [item] if len(names) < 2 else list(item.values()) if isinstance(item, dict) else item
            if len(names) > 1 and not (isinstance(parts, list) and len(parts) == len(names)):
                raise InputError(f"an item cannot be taken apart into {', '.join(names)}")
            own = zip(map(key, names), parts, strict=False)
            named = self.names | {"loop": loop, **dict(own)}
            yield Scope(self.data, self.items | {id(items): item}, named, (*self.turns, (run, index)))

    def get(self, path: Path, passed: list[list[Any]] | None = None) -> Any:
        """`passed` collects the lists on the way."""
        if self.names and (name := key(path[0])) in self.names:
            return self.below(self.names[name], path, 1, passed, of_item=True)
        if isinstance(item := self.names.get(CURRENT), dict) and (
            self.data.field(item, path)
            or (self.data.is_item_field(path[0]) and not self.data.field(self.data.values, path))
        ):
            return self.below(item, path, 0, passed, of_item=True)
        if (found := self.data.field(self.data.values, path)) is None:
            raise Missing(path)
        self.data.used.add(found[0])
        return self.below(self.data.values[found[0]], path, found[1], passed)

    def below(
        self, value: Any, path: Path, step: int, passed: list[list[Any]] | None = None, of_item: bool = False
    ) -> Any:
        while True:
            rest = path[step:]
            if isinstance(value, list):
                if rest and rest[0].lstrip("-").isdecimal():
                    index = int(rest[0][:12])
                    value = value[index] if -len(value) <= index < len(value) else None
                    step += 1
                    continue
                if rest in (("length",), ("size",), ("count",)) and not self.data.is_item_field(rest[0]):
                    return len(value)
                if passed is not None:
                    passed.append(value)
                if id(value) in self.items:
                    value, of_item = self.items[id(value)], True
                    continue
                if rest:
                    raise Wanted(value)
            if not rest or value is None:
                return value
            if isinstance(value, dict) and (found := self.data.field(value, rest)):
                value, step = value[found[0]], step + found[1]
            elif of_item and self.data.is_item_field(rest[0]):
                # Other items have it.
                return None
            else:
                raise Missing(path, of_item)

    def lists(self, path: Path) -> tuple[list[list[Any]], bool]:
        """The lists on a path up to the first that stands at no item, and whether the path ends in that one."""
        passed: list[list[Any]] = []
        try:
            return passed, isinstance(self.get(path, passed), list)
        except (Missing, Wanted):
            return passed, False

    def _lacks_list(self, passed: list[list[Any]], path: Path) -> bool:
        """An order with no lines has a total of nothing, and not that of all the other orders."""
        last = passed[-1]
        if id(last) not in self.items:
            return False
        if (known := (id(last), path)) not in self.data.leads_on:
            others = (Scope(self.data, self.items | {id(last): item}, self.names) for item in last)
            self.data.spend(len(last))
            self.data.leads_on[known] = any(len(each.lists(path)[0]) > len(passed) for each in others), last
        return self.data.leads_on[known][0]

    def over_all(self, paths: Sequence[Path]) -> "Scope":
        """For a total: the last list on each path stands at no item."""
        lasts = ((passed, path) for path in paths if (passed := self.lists(path)[0]))
        freed = {id(passed[-1]) for passed, path in lasts if not self._lacks_list(passed, path)}
        return Scope(self.data, {at: item for at, item in self.items.items() if at not in freed}, self.names)
