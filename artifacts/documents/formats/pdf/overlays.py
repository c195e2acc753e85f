"""Draws over a page's own content, whatever state that has left behind."""

from collections import Counter
from itertools import count
from typing import Any

import pikepdf
from pypdf import PageObject, PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, NameObject

from artifacts.documents.formats.pdf.geometry import Matrix
from artifacts.documents.formats.pdf.objects import added_stream, as_object

# What each of these operators opens is closed by the other.
_CLOSERS = {"BT": "ET", "BMC": "EMC", "BDC": "EMC", "q": "Q"}


def placed(name: str, matrix: Matrix) -> str:
    return f"q {' '.join(f'{number:.5f}' for number in matrix)} cm {name} Do Q\n"


def resource(page: PageObject, kind: str, value: Any) -> str:
    """Its name on the page. Pages may share their resources, and need not share this one."""
    resources = DictionaryObject(_entries(page.get_inherited("/Resources")))
    named = DictionaryObject(_entries(resources.get(kind)))
    name = next(name for number in count(len(named)) if (name := f"/Over{number}") not in named)
    named[NameObject(name)] = as_object(value)
    resources[NameObject(kind)] = named
    page[NameObject("/Resources")] = resources
    return name


def _entries(value: Any) -> dict[Any, Any]:
    found = value.get_object() if value is not None else None
    return found if isinstance(found, dict) else {}


def overlay(writer: PdfWriter, page: PageObject, operators: str) -> None:
    own: Any = page.get("/Contents", ArrayObject()).get_object()
    streams = [one.get_object() for one in (own if isinstance(own, list) else [own])]
    streams = [one for one in streams if hasattr(one, "get_data")]
    mended, closers = _balanced(b"\n".join(one.get_data() for one in streams))
    if mended is not None:
        streams = [added_stream(writer, mended)]
    ending = added_stream(writer, f"\n{closers} Q\n{operators}".encode())
    page[NameObject("/Contents")] = as_object([added_stream(writer, b"q\n"), *streams, ending])


def _balanced(content: bytes) -> tuple[bytes | None, str]:
    """The content anew if it restores a state that it never saved, and the operators that close what it leaves open."""
    with pikepdf.new() as scratch:
        stream = scratch.make_stream(content)
        depths: Counter[str] = Counter()
        has_excess = False
        for instruction in pikepdf.parse_content_stream(stream, " ".join([*_CLOSERS, *_CLOSERS.values()])):
            has_excess |= _is_excess(str(instruction.operator), depths)
        closers = " ".join(closer for closer in ("ET", "EMC", "Q") for _ in range(depths[closer]))
        if not has_excess:
            return None, closers
        depths.clear()
        kept = [
            one for one in pikepdf.parse_content_stream(stream) if not _is_excess(str(one.operator), depths)
        ]
        return pikepdf.unparse_content_stream(kept), closers


def _is_excess(operator: str, depths: Counter[str]) -> bool:
    if operator in _CLOSERS:
        depths[_CLOSERS[operator]] += 1
    elif depths[operator]:
        depths[operator] -= 1
    elif operator == "Q":
        return True
    return False
