"""A formula in ordinary formatted text, for a program that cannot draw it. Brackets keep its meaning."""

import re
import unicodedata
from dataclasses import replace

from artifacts.documents.content.spans import Span
from artifacts.documents.content.tex.formula import TEXT, Layout, Row, Run
from artifacts.documents.content.tex.grouping import OPERATOR_SIGNS, RELATION_SIGNS

_SPACED = RELATION_SIGNS | OPERATOR_SIGNS
_ALPHABETS = {"double-struck": "DOUBLE-STRUCK", "script": "SCRIPT", "fraktur": "FRAKTUR"}


def linear(row: Row, display: bool = False) -> list[Span]:
    """On `display`, each line of a formula that has several is followed by a span of one line break."""
    match row:
        case [Layout("m", _, settings) as table] if display and settings["columns"][:2] in ("rl", "c"):
            return _table(table, "\n")
    spans: list[Span] = []
    for index, node in enumerate(row):
        before, after = row[index - 1] if index else None, row[index + 1] if index + 1 < len(row) else None
        if isinstance(node, Run):
            is_between = node.text in RELATION_SIGNS or not (before is None or _is_sign(before, "(,"))
            is_spaced = node.text in _SPACED and not node.is_words and is_between
            text = f" {node.text} " if is_spaced else _lettered(node)
            if text in (",", ";") and not (_is_digit(before) and _is_digit(after)):
                text += " "
            weight = node.style.removeprefix(TEXT).strip()
            is_italic = weight in ("i", "bi") or not node.style
            spans.append(Span(text, bold=weight in ("b", "bi"), italic=is_italic))
        elif node.kind == "f" and not (_stands_off(before) and _stands_off(after)):
            spans += [Span("("), *_layout(node), Span(")")]
        else:
            is_named = node.kind in ("func", "nary") and before is not None and not _is_sign(before)
            spans += [Span(" ")] * is_named + _layout(node)
    return spans


def _is_sign(node: Run | Layout, others: str = "") -> bool:
    return isinstance(node, Run) and (node.text in _SPACED or node.text in others)


def _is_digit(node: Run | Layout | None) -> bool:
    return isinstance(node, Run) and node.text.isdigit()


def _stands_off(node: Run | Layout | None) -> bool:
    """Whether a fraction beside this needs no brackets."""
    return node is None or (_is_sign(node, ",.;\u2003\u2003") and node[0] != "÷")


def _lettered(run: Run) -> str:
    if (alphabet := _ALPHABETS.get(run.style)) and run.text.isascii() and run.text.isupper():
        for name in (f"MATHEMATICAL {alphabet}", alphabet.replace("FRAKTUR", "BLACK-LETTER")):
            try:
                return unicodedata.lookup(f"{name} CAPITAL {run.text}")
            except KeyError:
                continue
    return run.text


def _whole(row: Row) -> list[Span]:
    """In brackets, unless it is one number, name or bracket."""
    spans = linear(row)
    match row:
        case [Layout(kind)] if kind not in ("f", "nary", "m", "func", "borderBox", "groupChr"):
            return spans
        case [Run(text, style)] if style.startswith(TEXT) and not re.search(r"[-+−×÷/*＋－]", text):
            return spans
    is_name = all(isinstance(node, Run) and node.style for node in row)
    # Brackets round an amount would read as a minus, and capitals side by side are an abbreviation.
    if all(isinstance(node, Run) for node in row) and re.fullmatch(
        r"[A-Z]{3,}|[A-Z]{0,2}[$£€¥][\d.,]+", "".join(span.text for span in spans)
    ):
        return spans
    if len(spans) == 1 and len(spans[0].text) == 1:
        return spans
    is_one = is_name and re.fullmatch(r"[\d.,]+%?|[^\W\d]+", "".join(span.text for span in spans))
    return spans if is_one else [Span("("), *spans, Span(")")]


def _script(row: Row, is_raised: bool) -> list[Span]:
    """Text has one level of scripts, so those within one are written with ^ and _."""
    spans: list[Span] = []
    level = ""
    for span in [*linear(row), Span("")]:
        own = "^(" if span.superscript else "_(" if span.subscript else ""
        if own != level:
            spans.append(Span(")" * bool(level) + own))
        level = own
        spans.append(replace(span, text=span.text.strip()) if span.text.strip() in _SPACED else span)
    return [replace(span, superscript=is_raised, subscript=not is_raised) for span in spans if span.text]


def _table(table: Layout, between: str) -> list[Span]:
    beside = "" if table.settings["columns"].startswith("rl") else "\u2003"
    spans: list[Span] = []
    for line in table.part("rows"):
        for index, (_, cell) in enumerate(line.parts if isinstance(line, Layout) else ()):
            spans += [Span(beside if index % 2 else "\u2003" if index else between), *linear(cell)]
    return [span for span in spans[1:] if span.text]


def _layout(node: Layout) -> list[Span]:
    base, settings = node.part("e"), node.settings
    scripts = _script(node.part("sub"), False) + _script(node.part("sup"), True)
    match node.kind:
        case "d" if (settings["begChr"], settings["endChr"]) == ("{", ""):
            return [Span("{ "), *linear(base), Span(" }")]
        case "f":
            sign = " choose " if settings else " / "
            return [*_whole(node.part("num")), Span(sign), *_whole(node.part("den"))]
        case "rad":
            degree = _script(node.part("deg"), True)
            return [*[Span(" ")] * bool(degree), *degree, Span("√"), *_whole(base)]
        case "d":
            return [Span(settings["begChr"]), *linear(base), Span(settings["endChr"])]
        case "nary":
            return [Span(settings["chr"]), *scripts, Span(" "), *linear(base)]
        case "func":
            is_bracketed = bool(base) and isinstance(base[0], Layout) and base[0].kind == "d"
            return [*linear(node.part("fName")), *[Span(" ")] * (not is_bracketed), *linear(base)]
        case "limLow" | "limUpp":
            return linear(base) + _script(node.part("lim"), node.kind == "limUpp")
        case "acc" | "bar":
            mark = settings.get("chr", "").replace("\u0305", "\u0304") or (
                "\u0305" if settings["pos"] == "top" else "\u0332"
            )
            return [replace(span, text="".join(each + mark for each in span.text)) for span in linear(base)]
        case "m":
            return _table(node, ";\u2003")
        case "groupChr":
            return _whole(base)
        case "borderBox":
            return linear(base)
    return (_whole(base) if base else []) + scripts
