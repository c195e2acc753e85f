"""The two ways in which a deck stores comments. Both have replies; only the modern one can mark a thread resolved."""

from dataclasses import dataclass, field
from uuid import uuid4

from lxml import etree

from artifacts.documents.formats.ooxml.markup import DRAWING, declared, insert_before
from artifacts.documents.formats.ooxml.shape_text import body_text
from artifacts.documents.formats.slides.layouts import Slide, answered, identity
from artifacts.documents.formats.slides.writing.markup import slides_type
from artifacts.documents.package.elements import (
    RELATIONSHIP_NAMESPACES,
    Element,
    attribute,
    child,
    children,
    find,
    integer,
    local,
)
from artifacts.documents.package.parts import Package

_OFFICE = "http://schemas.microsoft.com/office"
MODERN = f"{_OFFICE}/powerpoint/2018/8/main"
MODERN_TYPE = "application/vnd.ms-powerpoint.comments+xml"
_SLIDE_MARKS, _SHAPE_MARKS = f"{_OFFICE}/powerpoint/2013/main/command", f"{_OFFICE}/drawing/2013/main/command"
_THREADING, _THREADING_URI = f"{_OFFICE}/powerpoint/2012/main", "{C676402C-5697-4E1C-873F-D02D1690AC5C}"
_LINK_URI = "{6950BFC3-D8DA-4A85-94F7-54DA5524770B}"
_MARKS = {"sp": "spMk", "pic": "picMk", "graphicFrame": "graphicFrameMk"}
# The old comments are placed in 576ths of an inch.
_EMU_PER_UNIT = 1587.5


@dataclass
class Entry:
    """A comment or a reply. `place` is on the slide, in EMU."""

    author: str
    date: str
    text: str
    place: tuple[float, float] = (0, 0)
    is_resolved: bool = False
    replies: list["Entry"] = field(default_factory=list)


def read_threads(package: Package, root: Element) -> dict[Element, Entry]:
    lists = map(package.tree, package.related(package.main, "commentAuthors", "authors"))
    names = {author.get("id"): author.get("name", "") for authors in lists for author in authors}
    entries, threads = {}, {}
    for each in root.iter("{*}cm", "{*}reply"):
        unit = 1 if MODERN in str(each.tag) else _EMU_PER_UNIT
        x, y = (integer(attribute(find(each, "pos"), name)) * unit for name in "xy")
        text = each.findtext("{*}text") or body_text(find(each, "txBody"))
        date = each.get("created", each.get("dt", ""))
        entries[each] = Entry(
            names.get(each.get("authorId"), ""), date, text, (x, y), each.get("status") == "resolved"
        )
    for each, entry in entries.items():
        if (parent := answered(each)) is None:
            threads[each] = entry
        else:
            entries[parent].replies.append(entry)
    return threads


def _initials(name: str) -> str:
    return "".join(word[0] for word in name.split()[:3]).upper()


def _guid() -> str:
    return f"{{{str(uuid4()).upper()}}}"


def _part(package: Package, owner: str, kind: str, name: str, content_type: str, xml: str) -> Element:
    """The one that `owner` has of this kind and type, or else a new one."""
    found = (
        each
        for each in package.related(owner, kind.rpartition("/")[2])
        if package.content_type(each) == content_type
    )
    return package.tree(next(found, "") or package.add(owner, kind, name, content_type, xml)[0])


def add_legacy(package: Package, slide: Slide, entry: Entry, parent: Element | None = None) -> Element:
    name, empty = "ppt/commentAuthors.xml", f"<p:cmAuthorLst {declared('p')}/>"
    authors = _part(package, package.main, "commentAuthors", name, slides_type("commentAuthors"), empty)
    author = next((each for each in authors if each.get("name") == entry.author), None)
    if author is None:
        key = str(max((integer(each.get("id")) for each in authors), default=-1) + 1)
        author = child(authors, "cmAuthor", id=key, initials=_initials(entry.author), clrIdx=key)
        author.set("name", entry.author)
    author.set("lastIdx", index := str(integer(author.get("lastIdx")) + 1))
    name, empty = "ppt/comments/comment1.xml", f"<p:cmLst {declared('p')}/>"
    listing = _part(package, slide.part, "comments", name, slides_type("comments"), empty)
    new = child(listing, "cm", authorId=author.get("id", ""), idx=index)
    if entry.date:
        new.set("dt", entry.date)
    child(
        new, "pos", x=str(round(entry.place[0] / _EMU_PER_UNIT)), y=str(round(entry.place[1] / _EMU_PER_UNIT))
    )
    child(new, "text").text = entry.text
    if parent is not None:
        new[0].attrib.update(dict(children(parent, "pos")[0].items()) if children(parent, "pos") else {})
        extension = child(child(new, "extLst"), "ext", uri=_THREADING_URI)
        threading = etree.SubElement(
            extension, f"{{{_THREADING}}}threadingInfo", {"timeZoneBias": "0"}, {"p15": _THREADING}
        )
        child(threading, "parentCm", authorId=parent.get("authorId", ""), idx=parent.get("idx", ""))
        [parent, *(each for each in listing if each is not new and answered(each) is parent)][-1].addnext(new)
    for reply in entry.replies:
        add_legacy(package, slide, reply, new)
    return new


def add_modern(
    package: Package, slide: Slide, slide_id: str, entry: Entry, shape: Element | None = None
) -> Element:
    kind, space = f"{_OFFICE}/2018/10/relationships/comments", f'xmlns:p188="{MODERN}" {declared("a")}'
    name = "ppt/comments/modernComment_1.xml"
    listing = _part(package, slide.part, kind, name, MODERN_TYPE, f"<p188:cmLst {space}/>")
    if next(slide.root.iter("{*}commentRel"), None) is None:
        part = next(each for each in package.related(slide.part, "comments") if package.tree(each) is listing)
        extensions = find(slide.root, "extLst")
        extension = child(
            child(slide.root, "extLst") if extensions is None else extensions, "ext", uri=_LINK_URI
        )
        key = {f"{RELATIONSHIP_NAMESPACES[0]}id": package.relate(slide.part, kind, part)}
        etree.SubElement(extension, f"{{{MODERN}}}commentRel", key, {"p188": MODERN})
    new = _modern(package, listing, "cm", entry)
    new.insert(0, anchor(slide, slide_id, shape))
    if shape is None:
        child(new, "pos", 1, x=str(round(entry.place[0])), y=str(round(entry.place[1])))
    if entry.is_resolved:
        new.set("status", "resolved")
    for reply in entry.replies:
        answer_modern(package, new, reply)
    return new


def answer_modern(package: Package, thread: Element, entry: Entry) -> None:
    replies = find(thread, "replyLst")
    replies = (
        insert_before(thread, child(thread, "replyLst"), "txBody", "extLst") if replies is None else replies
    )
    _modern(package, replies, "reply", entry)


def _modern(package: Package, parent: Element, name: str, entry: Entry) -> Element:
    kind, content_type = (
        f"{_OFFICE}/2018/10/relationships/authors",
        "application/vnd.ms-powerpoint.authors+xml",
    )
    authors = _part(
        package,
        package.main,
        kind,
        "ppt/authors.xml",
        content_type,
        f'<p188:authorLst xmlns:p188="{MODERN}"/>',
    )
    author = next((each for each in authors if each.get("name") == entry.author), None)
    if author is None:
        who = {
            "name": entry.author,
            "initials": _initials(entry.author),
            "userId": entry.author,
            "providerId": "None",
        }
        author = child(authors, "author", id=_guid())
        author.attrib.update(who)
    new = child(
        parent, name, id=_guid(), authorId=author.get("id", ""), created=entry.date or "1970-01-01T00:00:00"
    )
    body = child(new, "txBody")
    for each in ("bodyPr", "lstStyle"):
        etree.SubElement(body, f"{{{DRAWING}}}{each}")
    for line in entry.text.split("\n"):
        child(child(etree.SubElement(body, f"{{{DRAWING}}}p"), "r"), "t").text = line
    return new


def anchor(slide: Slide, slide_id: str, shape: Element | None) -> Element:
    root = f"{{{_SLIDE_MARKS}}}sldMkLst" if shape is None else f"{{{_SHAPE_MARKS}}}deMkLst"
    marks = etree.Element(root, nsmap={"pc": _SLIDE_MARKS, "ac": _SHAPE_MARKS})
    etree.SubElement(marks, f"{{{_SLIDE_MARKS}}}docMk")
    created = attribute(slide.root.find("{*}cSld/{*}extLst/*/{*}creationId"), default="0")
    etree.SubElement(marks, f"{{{_SLIDE_MARKS}}}sldMk", cId=created, sldId=slide_id)
    if shape is not None:
        for group in reversed(list(shape.iterancestors("{*}grpSp"))):
            child(marks, "grpSpMk", id=attribute(identity(group), "id"))
        mark = child(marks, _MARKS[local(shape)], id=attribute(identity(shape), "id"))
        if made := attribute(shape.find("*/{*}cNvPr//{*}creationId"), "id"):
            mark.set("creationId", made)
    return marks
