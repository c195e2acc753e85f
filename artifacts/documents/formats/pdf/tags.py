"""Carries the tags of appended pages along, which pypdf leaves behind."""

from collections.abc import Iterator
from typing import Any

from pypdf import PdfReader, PdfWriter
from pypdf.generic import (
    ArrayObject,
    BooleanObject,
    DictionaryObject,
    IndirectObject,
    NameObject,
    NullObject,
    NumberObject,
)

# What ties an element to its own file's tree. Ids and classes could clash with those of the file that it joins.
_TIES = ("/P", "/K", "/Pg", "/ID", "/Ref", "/C")
_MAX_DEPTH, _MAX_MARKS = 200, 1_000_000


class Tags:
    """The structure tree of a file that pages are appended to."""

    def __init__(self, writer: PdfWriter) -> None:
        self._writer, root = writer, writer.root_object
        if "/StructTreeRoot" not in root:
            _set(root, StructTreeRoot=self._new(Type=NameObject("/StructTreeRoot")).indirect_reference)
            _set(root, MarkInfo=DictionaryObject({NameObject("/Marked"): BooleanObject(True)}))
        tree: Any = root["/StructTreeRoot"]
        self._tree = tree
        kids = _listed(self._tree)
        if [kid.get_object().get("/S") for kid in kids] == ["/Document"]:
            self._top = kids[0].get_object()
            kids = _listed(self._top)
        else:
            self._top = self._new(S=NameObject("/Document"), P=self._tree.indirect_reference)
            for kid in kids:
                _set(kid.get_object(), P=self._top.indirect_reference)
            _set(self._tree, K=ArrayObject([self._top.indirect_reference]))
        _set(self._top, K=ArrayObject(kids))
        self._parents = ArrayObject(_entries(tree.get("/ParentTree", DictionaryObject()).get_object()))
        _set(self._tree, ParentTree=self._new(Nums=self._parents).indirect_reference)

    def carry(self, reader: PdfReader, pages: list[Any]) -> None:
        """`pages` are the copies that were just appended. What was tagged on them becomes a part of the whole."""
        tree: Any = reader.root_object["/StructTreeRoot"]
        self._pages = {page.original_page.indirect_reference.idnum: page for page in pages}
        self._annotations = {
            int(each["/StructParent"]): each
            for page in pages
            for each in (one.get_object() for one in page.get("/Annots", ()))
            if "/StructParent" in each
        }
        for annotation in self._annotations.values():
            del annotation["/StructParent"]
        self._marks: dict[int, ArrayObject] = {}
        self._seen: set[int] = set()
        self._roles = tree.get("/RoleMap", DictionaryObject()).get_object()
        kids = _listed(tree)
        is_whole = [kid.get_object().get("/S") for kid in kids] == ["/Document"]
        whole = kids[0].get_object() if is_whole else DictionaryObject({NameObject("/K"): ArrayObject(kids)})
        if part := self._copy(whole, self._top, None, 0):
            _set(part.get_object(), S=NameObject("/Part"))
            if "/Lang" in reader.root_object and "/Lang" not in whole:
                _set(part.get_object(), Lang=reader.root_object["/Lang"])
            self._top["/K"].append(part)
        _set(self._tree, ParentTreeNextKey=NumberObject(self._parents[-2] + 1 if self._parents else 0))

    def _copy(self, element: Any, parent: Any, page: Any, depth: int) -> Any:
        """None if nothing of it is on a page that came along."""
        if id(element) in self._seen or depth > _MAX_DEPTH:
            return None
        self._seen.add(id(element))
        page, copy = element.get("/Pg", page), self._new(P=parent.indirect_reference)
        kids = [self._kid(kid.get_object(), copy, page, depth) for kid in _listed(element)]
        own = self._pages.get(getattr(page, "idnum", 0))
        if all(kid is None for kid in kids) and (kids or own is None):
            self._writer._objects[copy.indirect_reference.idnum - 1] = NullObject()
            return None
        copy.update({key: value.clone(self._writer) for key, value in element.items() if key not in _TIES})
        _set(copy, K=ArrayObject(kid for kid in kids if kid is not None))
        if own is not None:
            _set(copy, Pg=own.indirect_reference)
        # Two files may mean different things by one role of their own.
        if (role := copy.get("/S")) in self._roles:
            _set(copy, S=self._roles[role])
        return copy.indirect_reference

    def _kid(self, kid: Any, parent: Any, page: Any, depth: int) -> Any:
        if isinstance(kid, dict) and "/S" in kid:
            return self._copy(kid, parent, page, depth + 1)
        entries = kid if isinstance(kid, dict) else {"/MCID": kid}
        if (own := self._pages.get(getattr(entries.get("/Pg", page), "idnum", 0))) is None:
            return None
        copy = DictionaryObject({NameObject("/Pg"): own.indirect_reference})
        if "/Obj" in entries:
            if (annotation := self._annotations.get(entries["/Obj"].get("/StructParent"))) is None:
                return None
            _set(annotation, StructParent=self._listed_as_parent(parent.indirect_reference))
            return _set(copy, Type=NameObject("/OBJR"), Obj=annotation.indirect_reference)
        if not isinstance(mark := entries.get("/MCID"), int) or not 0 <= mark < _MAX_MARKS:
            return None
        holder = entries["/Stm"].clone(self._writer) if "/Stm" in entries else own
        if id(holder) not in self._marks:
            self._marks[id(holder)] = ArrayObject()
            _set(holder, StructParents=self._listed_as_parent(self._marks[id(holder)]))
        marks = self._marks[id(holder)]
        marks += [NullObject()] * (mark + 1 - len(marks))
        marks[mark] = parent.indirect_reference
        if holder is not own:
            _set(copy, Stm=holder.indirect_reference)
        return _set(copy, Type=NameObject("/MCR"), MCID=mark) if entries is kid else mark

    def _listed_as_parent(self, value: Any) -> NumberObject:
        key = NumberObject(self._parents[-2] + 1 if self._parents else 0)
        self._parents += [key, value]
        return key

    def _new(self, **entries: Any) -> Any:
        return self._writer._add_object(_set(DictionaryObject(), **entries)).get_object()


def _set(holder: Any, **entries: Any) -> Any:
    holder.update({NameObject(f"/{key}"): value for key, value in entries.items()})
    return holder


def _listed(element: Any) -> list[Any]:
    kids = element.get("/K", ArrayObject())
    listed = kids.get_object() if isinstance(kids.get_object(), list) else [kids]
    return [kid for kid in listed if not isinstance(kid, IndirectObject) or kid.get_object() is not None]


def _entries(node: Any, depth: int = 0) -> Iterator[Any]:
    """The keys and values of a number tree, in turn."""
    yield from node.get("/Nums", ArrayObject()).get_object()
    for kid in node["/Kids"] if "/Kids" in node and depth < _MAX_DEPTH else ():
        yield from _entries(kid.get_object(), depth + 1)
