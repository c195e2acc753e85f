"""What a field's switches make of its value: \\#, \\@, \\*, \\b and \\f."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from artifacts.documents.content.numerals import numeral
from artifacts.documents.content.templates import amounts_in_words
from artifacts.documents.content.templates.date_formats import dated
from artifacts.documents.content.templates.number_formats import by_picture
from artifacts.documents.content.templates.values import is_blank, number, rounded, shown


def _counted(style: str) -> Callable[[str], str]:
    return lambda text: numeral(int(rounded(number(text), 0)), style)


def _dollars(text: str) -> str:
    words = amounts_in_words.english(text).lower()
    return words if words.endswith("/100") else f"{words} and 00/100"


_FORMATS: dict[str, Callable[[str], str]] = {
    "upper": str.upper,
    "lower": str.lower,
    "caps": lambda text: " ".join(word[:1].upper() + word[1:] for word in text.split(" ")),
    "firstcap": lambda text: text[:1].upper() + text[1:],
    "cardtext": lambda text: amounts_in_words.english(rounded(number(text), 0)).lower(),
    "dollartext": _dollars,
    "ordinal": _counted("ordinal"),
    "ordtext": lambda text: _counted("ordinalText")(text).lower(),
    "roman": _counted("lowerRoman"),
    "ROMAN": _counted("upperRoman"),
    "alphabetic": _counted("lowerLetter"),
    "ALPHABETIC": _counted("upperLetter"),
    "chinesenum2": lambda text: amounts_in_words.traditional(text, ""),
    "dbchar": lambda text: "".join(chr(ord(each) + 0xFEE0) if "!" <= each <= "~" else each for each in text),
}


def switched(value: object, words: Sequence[str]) -> str:
    """`words` are those of the field's code. What is blank stays so, without the words before and after it."""
    if is_blank(value):
        return ""
    text, before, after = shown(value), "", ""
    for switch, argument in pairwise(words):
        match switch.lower():
            case "\\#":
                text = by_picture(number(value), argument, scales=False)
            case "\\@":
                text = dated(value, argument)
            case "\\*" if change := _FORMATS.get(argument) or _FORMATS.get(argument.lower()):
                text = change(text)
            case "\\b":
                before = argument
            case "\\f":
                after = argument
    return before + text + after
