"""Keeps the fields and bookmarks of each document in a combined one to that document."""

import re
from collections.abc import Callable, Iterable

from artifacts.documents.formats.word.combining.markup import put
from artifacts.documents.formats.word.field_codes import name_of
from artifacts.documents.package.elements import XML_SPACE, Element, attribute, local

_MAX_NAME = 40
_WORD = re.compile(r"(?<![\\\w])\w+")
# Those whose words are not the names of bookmarks.
_WITHOUT_BOOKMARKS = (
    "MERGEFIELD",
    "SEQ",
    "STYLEREF",
    "DOCPROPERTY",
    "DOCVARIABLE",
    "DATE",
    "TIME",
    "EQ",
    "XE",
)


def rewrite_codes(root: Element, rewritten: Callable[[str], str]) -> None:
    """Word stores a code in as many pieces as it was typed in."""
    pieces: list[Element] = []
    for each in root.iter("{*}instrText", "{*}fldChar", "{*}fldSimple"):
        if local(each) == "fldSimple":
            put(each, instr=rewritten(attribute(each, "instr")))
        elif local(each) == "instrText":
            pieces.append(each)
        elif pieces:
            if (new := rewritten(old := "".join(piece.text or "" for piece in pieces))) != old:
                for piece in pieces:
                    piece.text = new if piece is pieces[0] else ""
                pieces[0].set(XML_SPACE, "preserve")
            pieces = []


def rename_bookmarks(roots: Iterable[Element], number: int) -> None:
    """With whatever refers to them. `number` is the document's."""
    names: dict[str, str] = {}
    for root in (roots := list(roots)):
        for start in root.iter("{*}bookmarkStart"):
            name = attribute(start, "name")
            suffix = f"_{number}" if len(f"{name}_{number}") <= _MAX_NAME else f"_{len(names)}_{number}"
            put(start, name=names.setdefault(name.casefold(), name[: _MAX_NAME - len(suffix)] + suffix))

    def renamed(code: str) -> str:
        if (kind := name_of(code)) in _WITHOUT_BOOKMARKS:
            return code
        start = code.find("\\l") if kind == "HYPERLINK" else code.upper().find(kind) + len(kind)
        # A bookmark's name alone is a reference to it.
        start = 0 if kind.casefold() in names else start
        words = _WORD.sub(lambda word: names.get(word[0].casefold(), word[0]), code[start:])
        return code if start < 0 else code[:start] + words

    for root in roots if names else ():
        rewrite_codes(root, renamed)
        for link in root.iter("{*}hyperlink"):
            if target := names.get(attribute(link, "anchor").casefold()):
                put(link, anchor=target)


def restart_sequences(body: Element) -> None:
    """Figure 1 stays Figure 1 when Word updates its fields."""
    begun: set[str] = set()

    def restarted(code: str) -> str:
        if name_of(code) != "SEQ" or (name := "".join(code.split()[1:2]).casefold()) in begun:
            return code
        begun.add(name)
        return code if re.search(r"\\[rc]", code) else re.sub(r"\\s\s*\d", "", code).rstrip() + " \\r 1 "

    rewrite_codes(body, restarted)


def count_own_pages(root: Element) -> None:
    rewrite_codes(root, lambda code: re.sub(r"(?i)^(\s*)NUMPAGES", r"\1SECTIONPAGES", code))
