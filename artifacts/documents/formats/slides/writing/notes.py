"""The notes page of a new slide, and the master for it where the presentation has none."""

from importlib.util import find_spec
from pathlib import Path

from artifacts.documents.formats.ooxml.markup import element, escape, select
from artifacts.documents.formats.ooxml.theme_part import THEME_TYPE
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.frames import PLACEHOLDERS
from artifacts.documents.formats.slides.writing.markup import GROUP, MASTER_COLOURS, NAMESPACES, slides_type
from artifacts.documents.formats.slides.writing.text import Typesetter
from artifacts.documents.package.elements import find

_NAMES = {"sldImg": "Slide Image", "body": "Notes", "sldNum": "Slide Number"}


def add_notes(design: Design, slide: str, notes: str) -> bool:
    """False, and nothing is added, if the master has no place for text."""
    package, master = design.package, notes_master(design)
    places = [one for one in select(package.tree(master), PLACEHOLDERS) if one.get("type") in _NAMES]
    body = next((one for one in places if one.get("type") == "body"), None)
    if body is None:
        return False
    # Named after its slide, since looking for a free name from the first number takes long in a large deck.
    name = f"ppt/notesSlides/notesSlide{''.join(filter(str.isdecimal, slide)) or 1}.xml"
    part, _ = package.add(slide, "notesSlide", name, slides_type("notesSlide"), b"")
    package.relate(part, "notesMaster", master)
    package.relate(part, "slide", slide)
    lines = "".join(f"<a:p>{Typesetter(design, part).runs(line)}</a:p>" for line in notes.split("\n"))
    shapes = GROUP
    for number, place in enumerate(places, 1):
        same = "".join(
            f' {key}="{escape(value)}"' for key, value in place.items() if key in ("type", "idx", "sz")
        )
        text = f"<p:txBody><a:bodyPr/><a:lstStyle/>{lines}</p:txBody>" * (place is body)
        shapes += (
            f'<p:sp><p:nvSpPr><p:cNvPr id="{number + 1}" name="{_NAMES[place.get("type")]} Placeholder {number}"/>'
            f'<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph{same}/></p:nvPr></p:nvSpPr>'
            f"<p:spPr/>{text}</p:sp>"
        )
    content = f"<p:cSld><p:spTree>{shapes}</p:spTree></p:cSld>"
    package.put(part, f"<p:notes {NAMESPACES}>{content}{MASTER_COLOURS}</p:notes>")
    return True


def _default(name: str) -> bytes:
    """One of python-pptx's own parts. The library itself is slow to load."""
    library = find_spec("pptx")
    assert library is not None
    return (Path(library.origin or "").parent / "templates" / name).read_bytes()


def notes_master(design: Design) -> str:
    package = design.package
    if not (masters := package.related(design.main, "notesMaster")):
        page, theme = _default("notesMaster.xml"), _default("theme.xml")
        name = "ppt/notesMasters/notesMaster1.xml"
        masters = [package.add(design.main, "notesMaster", name, slides_type("notesMaster"), page)[0]]
        package.add(masters[0], "theme", "ppt/theme/theme1.xml", THEME_TYPE, theme)
    # The format requires the entry, which some programs leave out.
    if find(design.root, "notesMasterIdLst") is None:
        entry = f'<p:notesMasterId r:id="{package.relate(design.main, "notesMaster", masters[0])}"/>'
        select(design.root, "p:sldMasterIdLst")[0].addnext(
            element(f"<p:notesMasterIdLst>{entry}</p:notesMasterIdLst>")
        )
    return masters[0]
