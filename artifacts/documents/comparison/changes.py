"""The result of a comparison, as values that a program or a viewer can take."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

# So many rows or values of one change are quoted.
QUOTED = 20


class Kind(StrEnum):
    INSERTED = auto()
    DELETED = auto()
    CHANGED = auto()
    MOVED = auto()
    RENUMBERED = auto()


class Fate(StrEnum):
    KEPT = auto()
    DELETED = auto()
    INSERTED = auto()


@dataclass(frozen=True)
class Span:
    """Words of a changed text. Those not inserted make the old text, and those not deleted the new."""

    fate: Fate
    text: str


@dataclass(frozen=True)
class Change:
    """`what` is a paragraph, row, cell, slide or the like. Where `count` is several, the addresses are the first's.

    A side on which the thing does not exist has no address and no text. A text that was edited, whether or not it
    was also moved, has `spans`.
    """

    kind: Kind
    what: str
    old_at: str = ""
    new_at: str = ""
    old: str = ""
    new: str = ""
    spans: tuple[Span, ...] = ()
    count: int = 1
    remark: str = ""


@dataclass(frozen=True)
class Comparison:
    """No `changes` means that nothing differs in what was `compared`. Only `identical` means more than that."""

    changes: list[Change]
    compared: str
    not_compared: str
    warnings: list[str]
    identical: bool = False


def quoted(texts: Iterable[str], count: int, separator: str = "\n") -> str:
    """The first few of `count` texts, and how many more there are."""
    shown = [text for _, text in zip(range(QUOTED), texts, strict=False)]
    return separator.join([*shown, *([f"… and {count - len(shown):,} more"] if count > len(shown) else [])])


def with_renumbering_joined(changes: Sequence[Change]) -> list[Change]:
    """One new clause gives every later one another number, which is said once, at the end."""
    shifted = [change for change in changes if change.kind is Kind.RENUMBERED]
    if not shifted:
        return list(changes)
    first, count = shifted[0], len(shifted)
    old, new = (quoted((getattr(one, side) for one in shifted), count, ", ") for side in ("old", "new"))
    joined = Change(Kind.RENUMBERED, "item", first.old_at, first.new_at, old, new, count=count)
    return [*(change for change in changes if change.kind is not Kind.RENUMBERED), joined]
