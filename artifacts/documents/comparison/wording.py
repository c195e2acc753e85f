"""A change as one line of text, with deleted and inserted words marked as `extract --changes` marks them."""

from artifacts.documents.comparison.changes import Change, Fate, Kind, Span
from artifacts.documents.comparison.words import words_of
from artifacts.documents.content.extraction import printable

# So many unchanged characters are quoted on each side of a change, and of a text that was only moved.
_CONTEXT = 50


def line_of(change: Change) -> str:
    what = change.what if change.count == 1 else f"{change.count:,} {_plural(change.what)}"
    places = list(filter(None, (change.old_at, change.new_at)))
    at = " → ".join(places if change.kind is Kind.MOVED else dict.fromkeys(places))
    verb = "moved and changed" if change.kind is Kind.MOVED and change.spans else change.kind
    what = "" if change.kind is Kind.RENUMBERED and change.count == 1 else what
    words = (verb, what, "from" * bool(at and change.count > 1), at, change.remark and f"({change.remark})")
    text = _text(change).replace("\n", " ⏎ ")
    return printable(" ".join(filter(None, words)) + (f": {text}" if text else ""))


def _plural(what: str) -> str:
    return what + ("es" if what.endswith("x") else "" if what.endswith("s") else "s")


def _text(change: Change) -> str:
    if change.spans:
        last = len(change.spans) - 1
        return "".join(_marked(span, at > 0, at < last) for at, span in enumerate(change.spans))
    if change.kind is Kind.MOVED:
        return _marked(Span(Fate.KEPT, change.new), True, False)
    if change.kind in (Kind.CHANGED, Kind.RENUMBERED) and (change.old or change.new):
        return f"{change.old or '(empty)'} → {change.new or '(empty)'}"
    return change.old or change.new


def _marked(span: Span, follows: bool, precedes: bool) -> str:
    if span.fate is not Fate.KEPT:
        return f"{{--{span.text}--}}" if span.fate is Fate.DELETED else f"{{++{span.text}++}}"
    if len(span.text) <= _CONTEXT * (follows + precedes + 0.5):
        return span.text
    head = _first_words(words_of(span.text[: 3 * _CONTEXT])) if follows else []
    tail = _first_words(words_of(span.text[-3 * _CONTEXT :])[::-1]) if precedes else []
    return "".join([*head, "…", *reversed(tail)])


def _first_words(words: list[str]) -> list[str]:
    """Half a number would be another number."""
    room = _CONTEXT
    return [word for word in words if (room := room - len(word)) >= 0]
