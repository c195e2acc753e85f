"""Makes a document's sections stand alone among others: a new page, own headers, and numbers from the start."""

from collections import Counter
from collections.abc import Callable

from artifacts.documents.formats.word.combining.markup import ensured, put
from artifacts.documents.package.elements import Element, attribute, child, children, find, integer, local

_NOTES = ("footnote", "endnote")


def close(body: Element) -> None:
    """Moves the last section's properties into its last paragraph, so that another document can follow."""
    section = children(body, "sectPr")[-1]
    last = section.getprevious()
    if last is None or local(last) != "p" or find(last, "pPr", "sectPr") is not None:
        # As small as can be, lest it take a page of its own after a table that fills one.
        last = child(body, "p")
        ensured(ensured(last, "pPr"), "spacing", before=0, after=0, line=20, lineRule="exact")
    own = ensured(properties := ensured(last, "pPr"), "sectPr")
    properties.replace(own, section)


def stand_alone(body: Element, settings: Element | None, blank: Callable[[Element], None]) -> int:
    """`blank` points a new reference at an empty header or footer. Returns the number of sections."""
    if find(body, "sectPr") is None:
        child(body, "sectPr")
    sections = [*body.iterfind(".//{*}pPr/{*}sectPr"), *children(body, "sectPr")]
    first = sections[0]
    if attribute(find(first, "type")) in ("continuous", "nextColumn"):
        ensured(first, "type", val="nextPage")
    ensured(first, "pgNumType", start=attribute(find(first, "pgNumType"), "start", "1"))
    # A section with no header shows that of the one before, which would be another recipient's.
    for name, pages in sorted(set().union(*map(_margins, sections)) - _margins(first)):
        blank(put(child(first, name, 0), type=pages))
    _restart_notes(body, sections, settings)
    return len(sections)


def _margins(section: Element) -> set[tuple[str, str]]:
    references = section.iterchildren("{*}headerReference", "{*}footerReference")
    return {(local(each), attribute(each, "type", "default")) for each in references}


def _restart_notes(body: Element, sections: list[Element], settings: Element | None) -> None:
    """Word counts on through the whole file or restarts in each section, so a later section is told its start."""
    kinds = [kind for kind in _NOTES if body.find(f".//{{*}}{kind}Reference") is not None]
    counts: Counter[str] = Counter()
    ends = {next(section.iterancestors("{*}p"), section): section for section in sections}
    before = counts.copy()
    for block in body.iter("{*}p", "{*}sectPr") if kinds else ():
        counts.update(
            local(each).removesuffix("Reference")
            for kind in kinds
            for each in block.iterfind(f".//{{*}}{kind}Reference")
            if attribute(each, "customMarkFollows") not in ("1", "true", "on")
        )
        if (section := ends.get(block)) is None:
            continue
        for kind in kinds:
            own, usual = ensured(section, f"{kind}Pr"), find(settings, f"{kind}Pr")
            stated = {
                local(each): attribute(each)
                for holder in (usual, own)
                for each in (() if holder is None else holder)
            }
            if kind == "endnote":
                ensured(own, "pos", val="sectEnd")
            if "numFmt" in stated:
                ensured(own, "numFmt", val=stated["numFmt"])
            if stated.get("numRestart", "continuous") == "continuous":
                ensured(own, "numStart", val=integer(stated.get("numStart"), 1) + before[kind])
                ensured(own, "numRestart", val="eachSect")
        before = counts.copy()
    if "endnote" in kinds and attribute(find(settings, "endnotePr", "pos")) != "sectEnd":
        for section in sections[:-1]:
            ensured(section, "noEndnote")
