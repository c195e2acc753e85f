"""Brings fields such as =SUM(ABOVE) up to date, which Word does only when someone asks it to."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import reduce

from artifacts.documents.content.numbers.parsing import read_number, tidy
from artifacts.documents.content.templates.currencies import common_sign
from artifacts.documents.content.templates.number_formats import grouped
from artifacts.documents.content.templates.scope import Data
from artifacts.documents.content.templates.values import EXACT, Unclear, as_number, rounded, shown
from artifacts.documents.content.text_map import Edit, Passage, TextMap
from artifacts.documents.formats.word import runs
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.filling.fields import Field, fields_of, plain, words
from artifacts.documents.formats.word.editing.filling.paragraphs import run_like, shell
from artifacts.documents.formats.word.editing.filling.switches import switched
from artifacts.documents.formats.word.editing.properties import made
from artifacts.documents.formats.word.review.table_changes import members
from artifacts.documents.package.elements import Element, attribute, find, integer, local

_FORMULA = re.compile(r"(?i)\s*=\s*(SUM|PRODUCT|AVERAGE|COUNT|MIN|MAX)\s*\(\s*(ABOVE|LEFT)\s*\)\s*(\\.*)?")
_OTHER_MARKS = str.maketrans(",.", ".,")


def update(draft: Draft, table: Element, data: Data) -> None:
    # For each column, by its right edge: the text of each cell so far, and whether it is a total.
    columns: dict[int, list[tuple[str, bool]]] = {}
    for row in members(table, "tr"):
        if find(row, "trPr", "del") is not None or runs.is_on(find(row, "trPr", "tblHeader")):
            continue
        edge = integer(attribute(find(row, "trPr", "gridBefore")))
        left: list[str] = []
        for cell in members(row, "tc"):
            edge += integer(attribute(find(cell, "tcPr", "gridSpan")), 1)
            above, is_total = columns.setdefault(edge, []), False
            has_fields = next(cell.iter("{*}fldChar", "{*}fldSimple"), None) is not None
            for field in list(fields_of(list(cell.iterchildren("{*}p")))) if has_fields else ():
                if match := _FORMULA.fullmatch(field.typed):
                    is_total = match[2].upper() == "ABOVE"
                    _calculate(
                        draft,
                        field,
                        match[1].upper(),
                        list(_above(above) if is_total else _left(left)),
                        data.has_decimal_comma,
                    )
                elif field.kind == "=":
                    advice = "a tag such as {{ items.amount | sum }} would be"
                    message = f'The formula "{field.typed.strip()[:60]}" was not worked out again; {advice}.'
                    draft.report.warn("total_outdated", message)
            left.append(_figure("".join(each.text or "" for each in cell.iter("{*}t")).strip(), data))
            above.append((left[-1], is_total))


def _figure(text: str, data: Data) -> str:
    """With a decimal point, whatever mark the data has."""
    if text in data.unclear:
        return Unclear(text)
    has_comma = data.has_decimal_comma and read_number(tidy(text), True)
    return text.translate(_OTHER_MARKS) if has_comma and ("." in text or as_number(text) is None) else text


def _left(texts: list[str]) -> Iterator[str]:
    """As in Word, up to the first words."""
    for text in filter(None, reversed(texts)):
        yield text
        if as_number(text) is None:
            return


def _above(cells: list[tuple[str, bool]]) -> Iterator[str]:
    """No total is counted again. One that a heading or a blank follows ends the part of the table before."""
    is_grand = is_after_gap = False
    for text, is_total in reversed(cells):
        if is_total and is_after_gap and not is_grand:
            return
        is_grand, is_after_gap = is_grand or is_total, as_number(text) is None
        if not is_total:
            yield text


def _calculate(draft: Draft, field: Field, function: str, texts: list[str], has_decimal_comma: bool) -> None:
    if any("{{" in text for text in texts):
        return
    figures = [(text, number) for text in texts if (number := as_number(text)) is not None]
    numbers = [number for _, number in figures]
    last = max((index for index, text in enumerate(texts) if as_number(text) is not None), default=0)
    if others := [text for text in texts[:last] if re.search(r"\d", text) and as_number(text) is None]:
        draft.report.warn(
            "total_outdated", f'"{others[0][:40]}" is no number, and is not in the total of its table.'
        )
    if function not in ("COUNT", "PRODUCT"):
        common_sign(text for text, _ in figures)
    total = reduce(EXACT.add, numbers, Decimal())
    result = {
        "SUM": lambda: total,
        "PRODUCT": lambda: reduce(EXACT.multiply, numbers or [total]),
        "AVERAGE": lambda: rounded(EXACT.divide(total, len(numbers) or 1), 2),
        "COUNT": lambda: Decimal(len(numbers)),
        "MIN": lambda: min(numbers, default=total),
        "MAX": lambda: max(numbers, default=total),
    }[function]()
    code = list(map(plain, words([(field.typed, field.model, False)])))
    is_dressed = "\\#" not in code and function != "COUNT"
    new = _dressed(result, [text for text, _ in figures]) if is_dressed else switched(result, code)
    _write(draft, field, new.translate(_OTHER_MARKS) if is_dressed and has_decimal_comma else new)


def _dressed(result: Decimal, texts: list[str]) -> str:
    """With the currency and the separators of its figures."""
    dresses = [dress for text in texts if (dress := read_number(tidy(text)))]
    model = next((dress for dress in dresses if dress.before or dress.after), None)
    if model and "%" in model.after:
        return f"{shown(result.scaleb(2))}%"
    is_grouped = model or any(dress.grouped for dress in dresses)
    digits = grouped(result.copy_abs()) if is_grouped else shown(result.copy_abs())
    return "-" * (result < 0) + (f"{model.before}{digits}{model.after}" if model else digits)


def _write(draft: Draft, field: Field, text: str) -> None:
    if nodes := [each for each in field.result if local(each) == "t" and each.text]:
        old = TextMap(runs.text(each, "t") for each in nodes)
        if old.text != text:
            old.stage(Edit(0, len(old.text), text))
            draft.store(Passage("", old))
        return
    new, end = run_like(field.model, text), field.nodes[-1]
    if local(end) == "fldSimple":
        end.append(new)
    else:
        run = next(end.iterancestors())
        run.addnext(closing := shell(run))
        closing.extend([end, *end.itersiblings()])
        if not field.has_result:
            run.append(made(run, "fldChar", fldCharType="separate"))
        closing.addprevious(new)
    draft.inserted([new])
