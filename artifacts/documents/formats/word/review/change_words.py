"""What a tracked change is called, beside the text that shows it and in the answer to `accept` and `reject`."""

from collections.abc import Iterable, Iterator

from lxml import etree

from artifacts.documents.content.change_list import shortened
from artifacts.documents.content.change_markup import PARAGRAPH_END
from artifacts.documents.formats.ooxml.alternates import descendants, is_fallback
from artifacts.documents.formats.word.review.changes import Change
from artifacts.documents.formats.word.review.revision_kinds import CONTROL_STARTS, FORMER_LOOKS, NEW, OLD
from artifacts.documents.formats.word.runs import is_on
from artifacts.documents.package.elements import Element, attribute, find, integer, local

_SWITCHES = {"b": "bold", "i": "italic", "strike": "strikethrough", "caps": "capitals", "vanish": "hidden"}
_VALUES = {
    "rStyle": "style",
    "pStyle": "style",
    "color": "colour",
    "highlight": "highlight",
    "u": "underline",
    "sz": "size",
    "jc": "alignment",
    "vertAlign": "position",
    "lang": "language",
}
_OTHERS = {"rFonts": "font", "ind": "indent", "spacing": "spacing", "numPr": "numbering", "shd": "shading"}
_SUBJECTS = {
    "rPrChange": "formatting",
    "pPrChange": "paragraph formatting",
    "sectPrChange": "page setup",
    "numberingChange": "numbering",
}


def label(change: Change, revisions: Iterable[Element]) -> str:
    """Such as `change3: row deleted, Mei, 2025-04-02`. Plain insertions and deletions show what they are."""
    what = "; ".join(described(change, revisions))
    return ", ".join(
        filter(None, (f"{change.at}: {what}" if what else change.at, change.author, change.date))
    )


def described(change: Change, revisions: Iterable[Element]) -> list[str]:
    revisions = list(revisions)
    content = [each for each in revisions if local(each) in (*NEW, *OLD)]
    # The formatting of what is new or gone is no news.
    return list(dict.fromkeys(filter(None, (_what(change, each) for each in content or revisions))))


def _what(change: Change, revision: Element) -> str:
    name, holder = local(revision), next(revision.iterancestors())
    verb = "inserted" if name in NEW else "deleted"
    if name in ("moveFrom", "moveTo"):
        return "moved away" if name == "moveFrom" else "moved here"
    if name in ("cellIns", "cellDel"):
        others = (each for each in change.revisions if local(each) == name and each is not revision)
        return f"{'cell' if next(others, None) is None else 'column'} {verb}"
    if local(holder) == "trPr" and name in ("ins", "del"):
        return f"{change.part or 'row'} {verb}"
    if name in CONTROL_STARTS:
        return f"content control {verb}"
    if local(holder) == "numPr":
        return "numbering"
    if name == "cellMerge":
        return "cells merged" if attribute(revision, "vMerge") else "cells split"
    if name not in FORMER_LOOKS:
        return ""
    subject = _SUBJECTS.get(name, "table formatting")
    if (style := next(revision.iterancestors("{*}style"), None)) is not None:
        subject = f"style {attribute(find(style, 'name'))}"
    details = ", ".join(dict.fromkeys(_differences(holder, find(revision, local(holder)))))
    return f"{subject} ({details})" if details and name in ("rPrChange", "pPrChange") else subject


def _differences(now: Element, former: Element | None) -> Iterator[str]:
    new, old = ({local(each): each for each in ([] if side is None else side)} for side in (now, former))
    for name in {**new, **old}:
        after, before = new.get(name), old.get(name)
        if name in _SWITCHES and is_on(after) != is_on(before):
            yield _SWITCHES[name] if is_on(after) else f"not {_SWITCHES[name]}"
        elif name in _VALUES and attribute(after) != attribute(before):
            yield f"{_VALUES[name]} {_value(before)} → {_value(after)}"
        elif name in _OTHERS and _settings(after) != _settings(before):
            yield _OTHERS[name]


def _value(setting: Element | None) -> str:
    if setting is not None and local(setting) == "sz":
        return f"{integer(attribute(setting)) / 2:g}"
    return attribute(setting, default="default")


def _settings(element: Element | None) -> list[object]:
    return [] if element is None else [(each.tag, dict(each.items())) for each in element.iter(etree.Element)]


def summary(change: Change, revisions: list[Element]) -> str:
    """Such as `"May" → "June"`, or `row deleted "Chair 120"`."""
    what = "; ".join(described(change, revisions))
    old, new = (_words(revisions, *names) for names in (("del", "moveFrom"), ("ins", "moveTo")))
    if "moved" in what:
        return f'moved "{old or new}"'
    if old and new:
        return f'{what} "{old}" → "{new}"'.lstrip()
    what = what or ("deleted" if any(local(each) in OLD for each in revisions) else "inserted")
    return f'{what} "{words}"' if (words := old or new or _words(revisions, "rPrChange")) else what


def _words(revisions: list[Element], *names: str) -> str:
    texts = []
    for revision in (each for each in revisions if local(each) in names and not is_fallback(each)):
        holder = next(revision.iterancestors("{*}r", "{*}pPr", "{*}p"), revision)
        if local(holder) == "pPr":
            texts.append(PARAGRAPH_END * (local(revision) != "rPrChange"))
        else:
            source = holder if local(holder) == "r" else revision
            texts += (each.text or " " for each in descendants(source, "t", "delText", "tab", "br"))
    return shortened("".join(texts))
