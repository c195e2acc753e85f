"""Adds what LibreOffice leaves out of a tagged PDF: a title, the true language, and the alt text of charts."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from pypdf.generic import (
    ArrayObject,
    BooleanObject,
    DictionaryObject,
    NameObject,
    NumberObject,
    TextStringObject,
)

from artifacts.documents.content.language import language_of
from artifacts.documents.formats.ooxml import literal_tags
from artifacts.documents.formats.pdf.pages import text_of
from artifacts.documents.formats.pdf.patching import Patch

_SAMPLE_PAGES = 5
_MAX_TITLE = 200
_SAME_POINTS = 2
_UNFILLED = re.compile(r"\{\{|\{%|«\w+»")
# What programs call a file or a slide that nobody named.
_NO_TITLE = re.compile(
    r"(?i)(word |microsoft word )?document\s*\d*|pr[eé]senta\w+( \w+)? powerpoint"
    r"|powerpoint[- ]?(pr[eä]senta\w+|簡報|演示文稿|プレゼンテーション)"
    r"|(presentation|untitled|slide|投影片|幻灯片|スライド|無題)\s*\d*|"
)


class Drawing(NamedTuple):
    """Its size is in points. A sheet's chart has none."""

    width: float
    height: float
    alt: str


class Origin(NamedTuple):
    """What the printed file says of itself. `heading` is a title on its page, which gets no bookmark."""

    heading: str = ""
    language: str = ""
    drawings: Sequence[Drawing] = ()
    has_headings: bool = True
    literal_tags: Sequence[str] = ()


def finished(pdf: bytes, origin: Origin, name: str) -> bytes:
    """`name` is the title of a document that has neither one of its own nor a heading."""
    patch = Patch(pdf)
    root: Any = patch.reader.root_object
    _set_title(patch, root, origin, name)
    if language := _language(pdf, origin.language):
        patch.set(root, Lang=TextStringObject(language))
    if "/StructTreeRoot" in root:
        _mend_tree(patch, root["/StructTreeRoot"])
        _describe_figures(patch, list(origin.drawings))
    return patch.saved()


def _set_title(patch: Patch, root: Any, origin: Origin, name: str) -> None:
    info: Any = patch.reader.trailer["/Info"]
    first = root["/Outlines"].get("/First") if "/Outlines" in root else None
    bookmark = first.get_object().get("/Title", "") if first and origin.has_headings else ""
    titles = (" ".join(str(each).split()) for each in (info.get("/Title", ""), origin.heading, bookmark))
    own = (each for each in titles if not _UNFILLED.search(each) and not _NO_TITLE.fullmatch(each))
    title = TextStringObject(next(own, name)[:_MAX_TITLE])
    if title != info.get("/Title"):
        # Viewers prefer this second copy of the properties, which later LibreOffices write.
        patch.set(root, Metadata=None)
    unfilled = {key[1:]: None for key in info if _UNFILLED.search(str(info[key]))}
    noted = (
        {literal_tags.NAME: TextStringObject(" ".join(origin.literal_tags))} if origin.literal_tags else {}
    )
    patch.set(info, **(unfilled | noted | {"Title": title}))
    patch.set(root, ViewerPreferences=DictionaryObject({NameObject("/DisplayDocTitle"): BooleanObject(True)}))
    if not first:
        outline = patch.add(Type=NameObject("/Outlines"), Count=NumberObject(1))
        start = ArrayObject([root["/Pages"]["/Kids"][0], NameObject("/Fit")])
        item = patch.add(Title=title, Parent=outline.indirect_reference, Dest=start).indirect_reference
        patch.set(outline, First=item, Last=item)
        patch.set(root, Outlines=outline.indirect_reference)


def _language(pdf: bytes, declared: str) -> str:
    """LibreOffice states that of the Latin letters, even for a document that has none."""
    found = language_of(text_of(pdf, _SAMPLE_PAGES))
    if declared[:2] in ("zh", "ja", "ko"):
        return declared if found.font else ""
    return found.tag if found.is_east_asian else declared


def _mend_tree(patch: Patch, tree: Any) -> None:
    """Checkers refuse a role that is mapped to itself, and a tree that has no single top."""
    roles = tree.get("/RoleMap", DictionaryObject()).get_object()
    patch.set(tree, RoleMap=DictionaryObject({own: usual for own, usual in roles.items() if own != usual}))
    kids = tree.get("/K", ArrayObject()).get_object()
    if isinstance(kids, list) and [kid.get_object().get("/S") for kid in kids] != ["/Document"]:
        top = patch.add(
            Type=NameObject("/StructElem"),
            S=NameObject("/Document"),
            P=tree.indirect_reference,
            K=ArrayObject(kids),
        ).indirect_reference
        for kid in kids:
            patch.set(kid.get_object(), P=top)
        patch.set(tree, K=ArrayObject([top]))


def _describe_figures(patch: Patch, drawings: list[Drawing]) -> None:
    """A figure is known by its size, and among those of one size by its order."""
    figures = patch.holding(b"/S/Figure")
    numbers = {figure.indirect_reference.idnum for figure in figures}
    if drawings and not any(drawing.width for drawing in drawings):
        # Only a chart holds tagged text. One that is cut by a page's edge comes twice, and then the order is lost.
        charts = [one for one in figures if any(hasattr(kid, "idnum") for kid in _kids(one))]
        for chart, drawing in zip(charts, drawings, strict=True) if len(charts) == len(drawings) else ():
            if drawing.alt and "/Alt" not in chart:
                patch.set(chart, Alt=TextStringObject(drawing.alt))
        return
    for figure in figures:
        layout = figure.get("/A", DictionaryObject()).get_object()
        box = layout.get("/BBox") if isinstance(layout, dict) else None
        if not box:
            # The frame around a picture is tagged as a second figure.
            if any(getattr(kid, "idnum", 0) in numbers for kid in _kids(figure)):
                patch.set(figure, S=NameObject("/P"))
            continue
        width, height = box[2] - box[0], box[3] - box[1]
        alike = (
            one for one in drawings if max(abs(one.width - width), abs(one.height - height)) < _SAME_POINTS
        )
        if "/Alt" in figure:
            alike = (one for one in alike if one.alt and one.alt in figure["/Alt"])
        if found := next(alike, None):
            drawings.remove(found)
            if found.alt and "/Alt" not in figure:
                patch.set(figure, Alt=TextStringObject(found.alt))


def _kids(element: Any) -> list[Any]:
    kids = element.get("/K", [])
    return kids if isinstance(kids, list) else [kids]
