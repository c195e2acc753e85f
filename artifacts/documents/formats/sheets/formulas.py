"""Admits a formula that a model wrote. Excel calls a whole workbook damaged over one that it cannot parse."""

import re
from itertools import accumulate

from xlsxwriter.worksheet import FUTURE_FUNCTIONS

from artifacts.documents.errors import InputError

MAX_FORMULA_CHARACTERS = 8_192

_QUOTED = r""""[^"]*"|'[^']*'"""
_FUNCTION = re.compile(rf"{_QUOTED}|(?<![\w.])([A-Za-z][A-Za-z0-9.]*)(?=\()")
_MALFORMED = re.compile(r"""["'{};@（），]|^[*/^&=]|[-+*/^&=<>!:]\s*(?:[,)*/^&]|$)|==|!=""")
_PREFIXES = {2: "_xlfn._xlws."}
# Another workbook, a DDE link, or a function that fetches something or calls a program.
_OUTSIDE = re.compile(
    r"\[[^\[\]]*\][^\[\]!(),+*/&-]*!|\||'[^']*[\\/\[][^']*'|(?<![A-Z])(WEBSERVICE|DDE|RTD|CALL|REGISTER\.ID)\s*\(",
    re.IGNORECASE,
)


def stored_formula(formula: str, where: str) -> str:
    """`formula`, which has no leading =, with its functions named as a file names them."""
    bare = re.sub(rf"{_QUOTED}|\{{[^{{}}]*\}}|\[[^\]@]*\]", "x", formula).strip()
    depths = list(accumulate((mark == "(") - (mark == ")") for mark in bare)) or [1]
    if len(formula) > MAX_FORMULA_CHARACTERS or min(depths) < 0 or depths[-1] or _MALFORMED.search(bare):
        raise InputError(
            f"{where}: ={formula[:60]} is not a complete formula. Close its brackets and quotes, "
            "and put commas between arguments; or start with ' to enter it as text."
        )

    def stored(match: re.Match[str]) -> str:
        name = (match[1] or "").upper()
        prefix = _PREFIXES.get(FUTURE_FUNCTIONS[name], "_xlfn.") if name in FUTURE_FUNCTIONS else ""
        return prefix + name or match[0]

    return _FUNCTION.sub(stored, formula)


def refuse_outside(formula: str, where: str) -> None:
    """A new workbook has to stand alone on its recipient's machine, and is calculated on ours."""
    if _OUTSIDE.search(re.sub(r'"[^"]*"', '""', formula)):
        raise InputError(f"{where}: ={formula[:60]} reaches outside the workbook; put its data in a sheet.")
