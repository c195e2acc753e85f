"""Appends the pages of one PDF to another, with what they need of the whole file: fields, fonts and layers."""

from itertools import count
from typing import Any

from pypdf import PdfReader, PdfWriter
from pypdf.generic import ArrayObject, BooleanObject, DictionaryObject, NameObject, TextStringObject

from artifacts.documents.content.selection import some
from artifacts.documents.findings import Report
from artifacts.documents.formats.pdf.field_tree import (
    fields_of,
    form_of,
    inherited,
    lineage,
    named_nodes,
    widgets,
)
from artifacts.documents.formats.pdf.tags import Tags


def append(writer: PdfWriter, reader: PdfReader, pages: list[int] | None, report: Report) -> None:
    """`reader` is changed, and of no further use."""
    before = {id(widget): name for name, field in fields_of(reader).items() for widget, _ in field.boxes}
    _name_apart(reader, {name.partition(".")[0] for name in fields_of(writer)})
    renamed = {
        before[id(widget)]: name
        for name, field in fields_of(reader).items()
        for widget, page in field.boxes
        if before[id(widget)] != name and (pages is None or page.page_number in pages)
    }
    append_pages(writer, reader, pages, Tags(writer) if "/StructTreeRoot" in reader.root_object else None)
    if renamed:
        changes = some([f'"{old}" is now "{new}"' for old, new in renamed.items()])
        report.done.append(
            f"Renamed form fields in the added pages, so that each keeps its own value: {changes}."
        )


def append_pages(
    writer: PdfWriter, reader: PdfReader, pages: list[int] | None, tags: Tags | None, bookmark: str = ""
) -> None:
    """Its fields have names of their own already."""
    _pin_defaults(reader)
    if pages is not None:
        _prune_options(reader, pages)
    before = len(writer.pages)
    writer.append(reader, outline_item=bookmark or None, pages=pages)
    _carry_form(writer, reader)
    _carry_layers(writer, reader)
    if tags and "/StructTreeRoot" in reader.root_object:
        tags.carry(reader, list(writer.pages[before:]))


def keep_description(writer: PdfWriter, reader: PdfReader) -> None:
    """The language, and whether viewers show the title."""
    if "/Lang" in reader.root_object:
        writer.root_object[NameObject("/Lang")] = reader.root_object["/Lang"]
    if reader.viewer_preferences and reader.viewer_preferences.get("/DisplayDocTitle") == BooleanObject(True):
        writer.create_viewer_preferences()[NameObject("/DisplayDocTitle")] = BooleanObject(True)


def number_fields(reader: PdfReader, number: int) -> None:
    """For one of many copies of a form, each of which is to keep its own values."""
    for top in _tops(reader):
        first, dot, rest = str(top["/T"]).partition(".")
        top[NameObject("/T")] = TextStringObject(f"{first}_{number}{dot}{rest}")


def _tops(reader: PdfReader) -> list[Any]:
    named = (named_nodes(widget) for widget, _ in widgets(reader))
    return list({id(nodes[-1]): nodes[-1] for nodes in named if nodes}.values())


def _name_apart(reader: PdfReader, taken: set[str]) -> None:
    """Fields of one name are one field. A new name for the topmost node gives all under it new full names."""
    tops = _tops(reader)
    used = taken | {str(top["/T"]).partition(".")[0] for top in tops}
    new_names: dict[str, str] = {}
    for top in tops:
        first, dot, rest = str(top["/T"]).partition(".")
        if first not in taken:
            continue
        if first not in new_names:
            new_names[first] = next(name for number in count(2) if (name := f"{first}_{number}") not in used)
            used.add(new_names[first])
        top[NameObject("/T")] = TextStringObject(new_names[first] + dot + rest)


def _pin_defaults(reader: PdfReader) -> None:
    """The fields would otherwise take the font and alignment of the form that they join."""
    form = form_of(reader)
    for widget, _ in widgets(reader):
        for key in ("/DA", "/Q"):
            if key in form and inherited(widget, key) is None:
                widget[NameObject(key)] = form[key]


def _prune_options(reader: PdfReader, pages: list[int]) -> None:
    """A radio group's options go by the order of its buttons, of which only those on kept pages come along."""
    kept = set(pages)
    for field in fields_of(reader).values():
        group = lineage(field.boxes[0][0])[:2][-1]
        if field.get("/FT") == "/Btn" and "/Opt" in group and "/Kids" in group:
            staying = {id(widget) for widget, page in field.boxes if page.page_number in kept}
            pairs = zip(group["/Kids"], group["/Opt"], strict=False)
            group[NameObject("/Opt")] = ArrayObject(
                option for kid, option in pairs if id(kid.get_object()) in staying
            )


def _part(parent: Any, key: str, empty: Any) -> Any:
    if key not in parent:
        parent[NameObject(key)] = empty
    return parent[key]


def _carry_form(writer: PdfWriter, reader: PdfReader) -> None:
    form, other = form_of(writer), form_of(reader)
    if "/DR" in other and "/Font" in other["/DR"]:
        fonts = _part(_part(form, "/DR", DictionaryObject()), "/Font", DictionaryObject())
        for name, font in other["/DR"]["/Font"].items():
            if name not in fonts:
                fonts[name] = font.clone(writer)
    if other.get("/NeedAppearances") == BooleanObject(True):
        form[NameObject("/NeedAppearances")] = BooleanObject(True)


def _carry_layers(writer: PdfWriter, reader: PdfReader) -> None:
    """A layer that the file does not list is shown, even if it was switched off."""
    if "/OCProperties" not in reader.root_object:
        return
    other: Any = reader.root_object["/OCProperties"]
    view = _part(other, "/D", DictionaryObject())
    groups, on, off = (
        list(_part(parent, key, ArrayObject()))
        for parent, key in ((other, "/OCGs"), (view, "/ON"), (view, "/OFF"))
    )
    if view.get("/BaseState") == "/OFF":
        off += [group for group in groups if group not in on]
    layers = _part(writer.root_object, "/OCProperties", DictionaryObject())
    own_view = _part(layers, "/D", DictionaryObject())
    for parent, key, added in (
        (layers, "/OCGs", groups),
        (own_view, "/ON", [group for group in groups if group not in off]),
        (own_view, "/OFF", off),
        (own_view, "/Order", _part(view, "/Order", ArrayObject())),
        (own_view, "/AS", _part(view, "/AS", ArrayObject())),
    ):
        _part(parent, key, ArrayObject()).extend(item.clone(writer) for item in added)
