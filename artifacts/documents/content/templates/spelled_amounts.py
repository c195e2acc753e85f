"""Keeps an amount in words the same as its figure, which a cell's format or a filter may have rounded."""

from decimal import Decimal

from artifacts.documents.content.templates.values import Stored, as_number, rounded

IN_WORDS = frozenset(("大寫", "大写", "大字", "words"))
IN_FIGURES = frozenset(("money", "usd", "twd", "jpy", "eur", "number", "round", "floor", "ceil", "int"))
# No larger amount is spelled.
_MOST = 10**16


class SpelledAmounts:
    """Both are keyed by the exact amount."""

    def __init__(self) -> None:
        self._figures: dict[Decimal, Decimal] = {}
        self._spelled: dict[Decimal, Decimal] = {}

    def see(self, source: object, shown: object) -> None:
        """An amount that is shown in full anywhere is spelled in full."""
        figure = shown.figure if isinstance(shown, Stored) else as_number(shown)
        if (
            figure is None
            or (exact := as_number(source)) is None
            or max(abs(exact), abs(figure)) >= _MOST
            or abs(figure - exact) >= 1
        ):
            # Rounded to thousands, it is an estimate.
            return
        if rounded(figure, 2) == rounded(exact, 2):
            self._figures[exact] = figure
        else:
            self._figures.setdefault(exact, figure)

    def to_spell(self, value: object) -> object:
        if (exact := as_number(value)) is None or abs(exact) >= _MOST:
            return value
        own = value.figure if isinstance(value, Stored) and value.figure is not None else exact
        self._spelled[exact] = self._figures.get(exact, own)
        return self._spelled[exact]

    @property
    def differing(self) -> list[Decimal]:
        """The figures that were shown only after their words had been written otherwise."""
        pairs = ((self._figures.get(exact, words), words) for exact, words in self._spelled.items())
        return [figure for figure, words in pairs if rounded(figure, 2) != rounded(words, 2)]
