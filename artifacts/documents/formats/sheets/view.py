"""Reads an xlsx: each sheet's values as they are shown, then its comments, text boxes and charts."""

import re
from collections.abc import Iterator

from artifacts.documents.content.blocks import Aside, Block, Caveat, Item, Note, Section, Unit
from artifacts.documents.content.cell_references import cell_name
from artifacts.documents.content.grid import Grid, chosen_sheets
from artifacts.documents.content.selection import Selection
from artifacts.documents.formats.ooxml import drawing
from artifacts.documents.formats.sheets.calculator import Calculator
from artifacts.documents.formats.sheets.cells import Sheet, Workbook, string_text, unescaped
from artifacts.documents.package.elements import Element, find, integer, is_true, local
from artifacts.documents.package.parts import Package

MARGIN_CODE = re.compile(r'&(?:"[^"]*"|K[0-9A-Fa-f+-]{6}|\d+|.)')
_MARGIN_TEXT = {"&&": "&", "&L": " ", "&C": " ", "&R": " ", "&P": "[page]", "&N": "[pages]", "&D": "[date]"}
_CALCULATED = Caveat(
    "The file stores no value for some formulas; those shown were calculated by LibreOffice."
)


def read(package: Package, selection: Selection, calculator: Calculator) -> Iterator[Item]:
    workbook = Workbook(package)
    sheets = workbook.sheets
    indexes, caveats = chosen_sheets([s.name for s in sheets], [s.hidden for s in sheets], selection)
    yield from caveats
    for index in indexes:
        sheet = sheets[index]
        yield Section(Unit.SHEET, index + 1, len(sheets), sheet.name, sheet.hidden)
        # An Excel 4 macro sheet has no part.
        if sheet.part:
            yield from _sheet(workbook, sheet, selection, calculator)
            yield from _comments(package, sheet)
            yield from _drawings(package, sheet)


def _sheet(workbook: Workbook, sheet: Sheet, selection: Selection, calculator: Calculator) -> Iterator[Item]:
    grid = Grid(sheet.name, selection)
    notes: list[Note] = []
    for element, cells in workbook.walk(sheet, "col", "hyperlink", "headerFooter"):
        for cell in cells:
            known = cell if workbook.has_value(cell) else None
            if known is None and selection.calculate and (known := calculator.calculated(sheet, cell)):
                yield _CALCULATED
            grid.put(
                cell.row, cell.column, workbook.shown(known or cell), cell.formula, calculated=bool(known)
            )
            if cell.style in workbook.struck_styles:
                grid.struck.append(cell_name(cell.row, cell.column))
        if cells and is_true(element.get("hidden")):
            grid.hidden_rows.add(cells[0].row)
        if grid.is_full:
            break
        match local(element):
            case "col" if is_true(element.get("hidden")):
                grid.hidden_columns.append(
                    range(integer(element.get("min")), integer(element.get("max")) + 1)
                )
            case "hyperlink":
                notes += drawing.link(element.get("ref", ""), workbook.package.target(sheet.part, element))
            case "headerFooter":
                notes += _margins(element, sheet)
    yield from grid.items()
    yield from dict.fromkeys(notes)


def _margins(element: Element, sheet: Sheet) -> Iterator[Note]:
    replacements = _MARGIN_TEXT | {"&A": sheet.name}
    for margin in element:
        text = MARGIN_CODE.sub(lambda code: replacements.get(code[0], ""), unescaped(margin.text or ""))
        if text.strip():
            yield Note(Aside.HEADER if local(margin).endswith("Header") else Aside.FOOTER, text.strip())


def _comments(package: Package, sheet: Sheet) -> Iterator[Note]:
    def note(cell: str, author: str, text: str) -> Note:
        return Note(Aside.COMMENT, text.strip(), ", ".join(filter(None, (cell, author))))

    threaded = set()
    for part in package.related(sheet.part, "threadedComment"):
        people = package.related_xml(package.main, "person")
        names = {p.get("id"): p.get("displayName", "") for p in (() if people is None else people)}
        for comment in package.xml(part).iterchildren("{*}threadedComment"):
            threaded.add(comment.get("ref"))
            author = names.get(comment.get("personId"), "")
            yield note(comment.get("ref", ""), author, comment.findtext("{*}text") or "")
    for part in package.related(sheet.part, "comments"):
        root = package.xml(part)
        authors = {str(index): author.text or "" for index, author in enumerate(root.iter("{*}author"))}
        for comment in root.iter("{*}comment"):
            # A thread is stored a second time, as a plain note for older versions of Excel.
            if comment.get("ref") not in threaded:
                author = authors.get(comment.get("authorId", ""), "")
                yield note(comment.get("ref", ""), author, string_text(find(comment, "text")))


def _drawings(package: Package, sheet: Sheet) -> Iterator[Block]:
    for part in package.related(sheet.part, "drawing"):
        for element in package.xml(part).iter("{*}txBody", "{*}chart", "{*}relIds", "{*}pic"):
            if local(element) == "pic":
                yield from drawing.description(find(element, "nvPicPr", "cNvPr"))
            elif local(element) != "txBody":
                yield from drawing.graphic(package, part, element)
            elif text := drawing.body_text(element):
                yield Note(Aside.TEXT_BOX, text)
