"""Amounts as print has them, respelled so that their column can be typed as that of a CSV is."""

import re

from artifacts.documents.content.numbers.parsing import read_number, tidy
from artifacts.documents.formats.pdf.figure_tables.levels import CURRENCY, is_amount
from artifacts.documents.formats.text.delimited import MarkedText

# After an amount: debit or credit, or a till's sign for a rate of tax. Before one: "times", "at", or a filler.
_MARK = re.compile(r"(.*?[\d)元円]) ?([CD][Rr]|TX|T|[*※軽内外]|(?<=\.\d\d )[A-JN-Z])")
_LEAD = re.compile(r"^(?:[@x×X]|\*+) ?(?=[$¥]?\d)|(?<=\d) ?[x×]$|(?<=\d,) (?=\d{3})")
_TRIANGLE = re.compile(r"^([$¥]?)[△▲]")
_SIGNS_APART = re.compile(rf"(?:[-–+△▲(]\s*|{CURRENCY}\s*){{1,2}}(?=\d)")
# It keeps anyone from adding a digit.
_CLOSING_DASH = re.compile(r"(\D*\d[\d,]*[元円]?) ?(\.?)[-–—―ー]")
_YEN_OR_NT = re.compile(r"[¥\\元円]|NT")
_NAMES_A_CODE = re.compile(
    r"(?i)\b(?:ref(?:erence)?|account|acct|a/c|cheque|invoice|voucher|barcode)(?: ?(?:no|number|#))?\.?$"
    r"|品番|型番|口座|[帳账][戶户]|[貨货票編编][號号]|[條条][碼码]"
)
# No amount this large is printed without separators.
_LONG_NUMBER = re.compile(r"\d{10,}")
_GROUPED = re.compile(r"\d,\d{3}\b")
_THREE_DECIMALS = re.compile(r"(?<![\d,])[1-9]\d{0,2}\.\d{3}\b")
_BRACKETED = re.compile(r"([^\d(]*)\((\D{0,4}\d[\d,. ]*\D?)\)")
_INCLUDED_TAX = re.compile(
    r"^\W*(?:[内內]含?|うち)[、 ]?(?:消費|營業)?[税稅]|^\W*(?:税率 ?)?\d+ ?%\W*(?:[内外]?税)?対象"
)
_OF_WHICH = re.compile(
    r"(?i)\bincl(?:\b|ud|us)|\binkl\b|of which|thereof|davon|其中|うち|対象|含[税稅]|税込|^\W*[内內](?![部地销銷装裝])"
    r"|^\W*(?:VAT|GST|消費税等?|營業稅|[税稅][額额])[\W\d]*$"
)


def with_signs_closed_up(text: str) -> str:
    if not (signs := _SIGNS_APART.match(tidy(text))):
        return text
    new = "".join(signs[0].split()) + tidy(text)[signs.end() :]
    return new if " " in signs[0].expandtabs() and is_amount(new) and not signs[0][-2].isalpha() else text


def without_closing_dash(text: str, *, is_cjk: bool) -> str:
    """That of ¥1,000- is no minus, as that of 1,000- is in the West. In doubt, the amount is text."""
    match = _CLOSING_DASH.fullmatch(tidy(text))
    if not match or not (number := read_number(match[1])):
        return text
    if match[2] or _YEN_OR_NT.search(match[1]) or (is_cjk and number.before):
        return match[1] if number.grouped or number.before or number.after else text
    return MarkedText(text) if is_cjk and number.grouped else text


def split_marks(texts: list[str]) -> tuple[list[str], list[str]]:
    """A column's amounts, and the marks after them if it has any."""
    filled = [text for text in map(tidy, texts) if any(map(str.isdigit, text))]
    if 2 * sum(map(is_amount, filled)) <= len(filled):
        return texts, []
    found = [
        match if (match := _MARK.fullmatch(tidy(text))) and is_amount(match[1]) else None for text in texts
    ]
    amounts = [match[1] if match else text for match, text in zip(found, texts, strict=True)]
    bare = [
        new if read_number(_TRIANGLE.sub("", new := _LEAD.sub("", tidy(text)))) else text for text in amounts
    ]
    return bare, [match[2] if match else "" for match in found] if any(found) else []


def with_minus(texts: list[str]) -> list[str]:
    signed = (_TRIANGLE.sub(r"-\1", tidy(text)) for text in texts)
    return [
        new if new[:1] == "-" and read_number(new) else text for new, text in zip(signed, texts, strict=True)
    ]


def triangles_are_minus(texts: list[str], *, is_japanese: bool) -> bool:
    """So they are in Japanese accounts. Elsewhere ▲ also means a rise, most of all beside ▼ or a minus."""
    if not any(map(_TRIANGLE.match, map(tidy, texts))) or any(text[:1] in ("▼", "▽") for text in texts):
        return False
    numbers = list(filter(None, map(read_number, map(tidy, texts))))
    return is_japanese or (bool(numbers) and not any(one.sign or "%" in one.after for one in numbers))


def with_brackets(label: str, text: str, *, is_japanese: bool) -> str:
    """Brackets are a minus in accounts, and "of which" on a receipt or in Japanese. In doubt, the amount is text."""
    if not (match := _BRACKETED.fullmatch(tidy(text))) or not read_number(match[0]):
        return text
    if _INCLUDED_TAX.search(label := tidy(label)):
        return match[1] + match[2]
    return MarkedText(text) if is_japanese or _OF_WHICH.search(label) else text


def with_codes(name: str, texts: list[str]) -> list[str]:
    """Digits that are no amount are marked as text."""
    digits = [text for text in map(tidy, texts) if text.isdecimal()]
    if any(_GROUPED.search(text) for text in texts):
        # One stray code would otherwise make text of all the amounts.
        codes = {text for text in digits if len(text) > 1 and text[0] == "0"}
    else:
        codes = set(digits if _NAMES_A_CODE.search(name) or any(map(_LONG_NUMBER.fullmatch, digits)) else ())
    return [MarkedText(text) if tidy(text) in codes else text for text in texts]


def odd_points(texts: list[str]) -> list[int]:
    """Where OCR has likely taken a comma for a point, or a point for a comma."""
    shapes = [
        [index for index, text in enumerate(texts) if pattern.search(text) and is_amount(text)]
        for pattern in (_THREE_DECIMALS, re.compile(r"\d,\d\d?\b"))
    ]
    amounts = sum(map(is_amount, texts))
    is_european = 2 * len({index for shape in shapes for index in shape}) >= amounts
    return [] if is_european else [index for shape in shapes for index in shape]
