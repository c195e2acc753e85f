"""The rules of a Word document."""

from collections.abc import Iterator

from artifacts.documents.findings import Finding, Severity
from artifacts.documents.formats.validity import order
from artifacts.documents.formats.validity.scope import Scope
from artifacts.documents.package.check import broken, doubled, irregular
from artifacts.documents.package.elements import Element, attribute, children, find, local, namespace
from artifacts.documents.package.parts import Package

STORIES = ("header", "footer", "footnotes", "endnotes", "comments")
_BLOCKS = "p*|tbl*|sdt*|customXml*|altChunk*"
_INLINE = "r*|hyperlink*|fldSimple*|sdt*|smartTag*|ins*|del*|moveFrom*|moveTo*"
STRUCTURE = {
    "document": "background body",
    "body": f"{_BLOCKS} sectPr",
    "p": f"pPr {_INLINE}",
    "r": "rPr t*|delText*|br*|tab*|drawing*|fldChar*|instrText*",
    "tbl": "tblPr tblGrid tr*|sdt*",
    "tr": "tblPrEx trPr tc*|sdt*",
    "tc": f"tcPr {_BLOCKS}",
    "sdt": "sdtPr sdtEndPr sdtContent",
    "numbering": "numPicBullet* abstractNum* num* numIdMacAtCleanup",
}
_SIDES = "top start left bottom end right"
# Word reads these in any order, though stricter programs do not.
PROPERTIES = {
    "pPr": "pStyle keepNext keepLines pageBreakBefore framePr widowControl numPr suppressLineNumbers pBdr shd tabs"
    " suppressAutoHyphens kinsoku wordWrap overflowPunct topLinePunct autoSpaceDE autoSpaceDN bidi adjustRightInd"
    " snapToGrid spacing ind contextualSpacing mirrorIndents suppressOverlap jc textDirection textAlignment"
    " textboxTightWrap outlineLvl divId cnfStyle rPr sectPr pPrChange",
    "tblPr": "tblStyle tblpPr tblOverlap bidiVisual tblStyleRowBandSize tblStyleColBandSize tblW jc tblCellSpacing"
    " tblInd tblBorders shd tblLayout tblCellMar tblLook tblCaption tblDescription tblPrChange",
    "tcPr": "cnfStyle tcW gridSpan hMerge vMerge tcBorders shd noWrap tcMar textDirection tcFitText vAlign hideMark"
    " headers cellIns|cellDel|cellMerge tcPrChange",
    "sectPr": "headerReference*|footerReference* footnotePr endnotePr type pgSz pgMar paperSrc pgBorders lnNumType"
    " pgNumType cols formProt vAlign noEndnote titlePg textDirection bidi rtlGutter docGrid printerSettings"
    " sectPrChange",
    "tblBorders": f"{_SIDES} insideH insideV",
    "tcBorders": f"{_SIDES} insideH insideV tl2br tr2bl",
}
# What cannot stand directly in each of these.
_STRAYS = {
    "body": ("r", "t", "tr", "tc"),
    "tc": ("r", "t", "tr", "tc"),
    "tbl": ("p", "r", "tc"),
    "tr": ("p", "r", "tr"),
    "p": ("p", "t", "tbl"),
    "r": ("p", "r", "tbl"),
}
_NOTES = {"footnote": "footnotes", "endnote": "endnotes", "comment": "comments"}
_SHOWN = ("drawing", "pict", "object", "tbl", "altChunk", "subDoc", "oMath", "sym", "fldChar", "fldSimple")


def faults(scope: Scope) -> Iterator[Finding]:
    package = scope.package
    for part, root in scope.trees("numbering"):
        yield from (broken(breach, part) for breach in order.disorder(root, STRUCTURE))
    parts = dict.fromkeys([package.main, *package.related(package.main, *STORIES)])
    # They refer to one another, so a change to one can break another.
    if not any(part in scope for part in parts):
        return
    stories = {part: scope.xml(part) for part in parts if package.entry(part).file_size}
    notes = {kind: _ids_of(kind, package, stories) for kind in _NOTES}
    for kind, ids in notes.items():
        yield from doubled(ids, f"{kind} id", next(iter(package.related(package.main, _NOTES[kind])), ""))
    for part, root in stories.items():
        word = namespace(root)
        changed = _changed_blocks(root, *scope.unchanged_paragraphs(part))
        for block in changed:
            breaches = order.disorder(block, STRUCTURE, word, strays=_STRAYS)
            yield from (broken(breach, part) for breach in (*breaches, *_nesting(block, word)))
            yield from (irregular(breach, part) for breach in order.disorder(block, PROPERTIES, word))
        yield from (broken(breach, part) for breach in _fields(root))
        yield from doubled(
            (attribute(one, "id") for one in root.iter(word + "bookmarkStart")), "bookmark id", part
        )
        yield from doubled((one.get("id", "") for one in root.iter("{*}docPr")), "drawing id", part)
        for kind, ids in notes.items():
            used = {attribute(one, "id") for one in root.iter(f"{word}{kind}Reference")}
            yield from (
                broken(f"It refers to {kind} {id}, which is missing.", part) for id in sorted(used - {*ids})
            )
    if not _shows_anything(stories[package.main]):
        # Letter paper is meant to be empty below its header.
        is_paper = any(_shows_anything(root) for root in stories.values() if local(root) == "hdr")
        message = "The document's pages are empty: make it again from a source with content."
        yield Finding("empty_document", message, severity=Severity.WARNING if is_paper else Severity.ERROR)


def _ids_of(kind: str, package: Package, stories: dict[str, Element]) -> list[str]:
    parts = package.related(package.main, _NOTES[kind])
    return [attribute(note, "id") for part in parts for note in children(stories.get(part), kind)]


def _changed_blocks(root: Element, leading: int, trailing: int) -> list[Element]:
    """The whole story, unless all that changed lies in a few of the body's blocks."""
    body, paragraphs = find(root, "body"), list(root.iter("{*}p")) if leading and trailing else []
    if body is None or not paragraphs or len(paragraphs) - leading - trailing > len(paragraphs) // 10:
        return [root]
    ends = (paragraphs[min(leading, len(paragraphs)) - 1], paragraphs[-min(trailing, len(paragraphs))])
    first, last = sorted(body.index([each, *each.iterancestors()][-3]) for each in ends)
    blocks = body[first : last + 1]
    return blocks if all(local(each) in ("p", "tbl", "sdt") for each in blocks) else [root]


def _nesting(root: Element, word: str) -> Iterator[str]:
    blocks = (word + "p", word + "tbl", word + "sdt", word + "customXml", word + "altChunk")
    for cell in root.iter(word + "tc"):
        last = next(cell.iterchildren(*blocks, reversed=True), None)
        if last is None or last.tag == word + "tbl":
            yield "A table cell does not end in a paragraph."
    for row in root.iter(word + "tr"):
        if next(row.iter(word + "tc"), None) is None:
            yield "A table row has no cell."
    for deletion in root.iter(word + "del"):
        if deletion.find(f"{word}r/{word}t") is not None:
            yield "Deleted text is stored as if it were not deleted."


def _fields(root: Element) -> Iterator[str]:
    depth = 0
    for mark in root.iter(namespace(root) + "fldChar"):
        kind = attribute(mark, "fldCharType")
        if kind != "begin" and not depth:
            yield "A field has no beginning."
        else:
            depth += {"begin": 1, "end": -1}.get(kind, 0)
    if depth:
        yield "A field has no end."


def _shows_anything(root: Element) -> bool:
    has_text = any((text.text or "").strip() for text in root.iter("{*}t", "{*}delText"))
    return has_text or next(root.iter(*("{*}" + name for name in _SHOWN)), None) is not None
