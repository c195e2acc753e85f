"""Admits a formula that a model wrote. Excel calls a whole workbook damaged over one that it cannot parse."""

from itertools import pairwise

from artifacts.documents.errors import InputError
from artifacts.documents.formats.sheets.tokens import Kind, Token, tokens

MAX_FORMULA_CHARACTERS = 8_192

_PREFIXES = {2: "_xlfn._xlws."}
# These fetch something or call a program.
_OUTSIDE = {"WEBSERVICE", "DDE", "RTD", "CALL", "REGISTER"}


def stored_formula(formula: str, where: str) -> str:
    """`formula`, which has no leading =, with its functions named as a file names them."""
    found = tokens(formula) if len(formula) <= MAX_FORMULA_CHARACTERS else ()
    words = [token for token in found if token.kind is not Kind.SPACE]
    if _reaches_outside(words):
        raise InputError(f"{where}: ={formula[:60]} reaches outside the workbook; put its data in a sheet.")
    if not _is_complete(words):
        raise InputError(
            f"{where}: ={formula[:60]} is not a complete formula. Close its brackets and quotes, "
            "and put commas between arguments; or start with ' to enter it as text."
        )
    return "".join(map(_stored, found))


def _stored(token: Token) -> str:
    from xlsxwriter.worksheet import FUTURE_FUNCTIONS

    name = token.function
    if not name or token.text.startswith("_") or not name.isascii():
        return str(token)
    prefix = _PREFIXES.get(FUTURE_FUNCTIONS[name], "_xlfn.") if name in FUTURE_FUNCTIONS else ""
    return token.prefix + prefix + name


def _reaches_outside(words: list[Token]) -> bool:
    """A workbook has to stand alone on its recipient's machine, and is calculated on ours. | is a DDE link."""
    return any(
        token.is_external or token.text == "|" or not _OUTSIDE.isdisjoint(token.function.split("."))
        for token in words
    ) or any(
        # Another workbook's sheet that lacks its quotes.
        token.text.startswith("[") and (following.prefix or following.kind is Kind.NAME)
        for token, following in pairwise(words)
    )


def _is_complete(words: list[Token]) -> bool:
    closers: list[str] = []
    wants_operand, after_operator = True, False
    for token in words:
        text, is_operator = token.text, token.kind is Kind.OPERATOR
        # A file spells Sales[@Amount] out, and ; separates only the rows of an array.
        if (
            token.kind is Kind.UNKNOWN
            or (token.prefix and token.kind in (Kind.OPERATOR, Kind.MARK))
            or (token.kind is Kind.TABLE and "[@" in text)
            or (text == ";" and closers[-1:] != ["}"])
            or (wants_operand and is_operator and text not in "+-")
            or (after_operator and text in ",;)}")
            or (text in ")}" and closers[-1:] != [text])
        ):
            return False
        if text in "({":
            closers.append(")" if text == "(" else "}")
        elif text in ")}":
            closers.pop()
        wants_operand, after_operator = is_operator or text in "({,;", is_operator
    return not closers and not wants_operand
