"""Where a Word document gives the number of a page, and how it spells one."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby

from artifacts.documents.content.numerals import numeral
from artifacts.documents.formats.word.field_results import fields_in
from artifacts.documents.package.elements import Element, local

_PAGE_FIELDS = ("PAGE", "NUMPAGES", "SECTIONPAGES", "PAGEREF")
_NUMERALS = ("lowerRoman", "upperRoman", "taiwaneseCounting")
PAGE_NUMBER = re.compile(r"(\d+|\b[ivxlc]+|\b[IVXLC]+|[一二三四五六七八九十]+)[\s\W]*$")
# What an answer calls one.
PAGE_KIND = "a page number that fills itself in"


def page_numbers(root: Element) -> Iterator[Element]:
    """The elements of a story that hold a page's number, which fills itself in."""
    for field in fields_in(root):
        if field.kind in _PAGE_FIELDS:
            # LibreOffice saves a whole entry of the contents as its page's field.
            tabs = (tab for text in field.texts[1:] for tab in text.itersiblings("{*}tab", preceding=True))
            yield from field.texts if next(tabs, None) is None else ()
        elif field.kind == "TOC" and not field.is_locked:
            for paragraph, texts in groupby(field.texts, lambda node: next(node.iterancestors("{*}p"), node)):
                yield from _typed_page(paragraph, list(texts))


def _typed_page(paragraph: Element, texts: list[Element]) -> list[Element]:
    """LibreOffice and Google Docs write an entry's page as plain text after a tab."""
    nodes = [each for run in paragraph.iter("{*}r") for each in run.iterchildren("{*}t", "{*}tab", "{*}ptab")]
    last_tab = max((index for index, node in enumerate(nodes) if local(node) != "t"), default=len(nodes))
    page = [node for node in nodes[last_tab + 1 :] if node in texts]
    return page if PAGE_NUMBER.fullmatch("".join(node.text or "" for node in page).strip()) else []


def parsed_page(page: str) -> tuple[int, Callable[[int], str]]:
    """Its value, and how to write another like it."""
    if page.isdecimal():
        return int(page), lambda number: numeral(number, "decimal" if page.isascii() else "decimalFullWidth")
    spellings = ((number, style) for number in range(1, 400) for style in _NUMERALS)
    value, style = next((pair for pair in spellings if numeral(*pair) == page), (0, "decimal"))
    return value, lambda number: numeral(number, style)
