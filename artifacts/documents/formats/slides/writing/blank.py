"""Our own empty 16:9 presentation: a master, its layouts and its theme."""

from artifacts.documents.content.details import Details
from artifacts.documents.content.theme import Manner
from artifacts.documents.formats.ooxml.markup import emu
from artifacts.documents.formats.ooxml.media import add_picture
from artifacts.documents.formats.ooxml.theme_part import THEME_TYPE, theme_xml
from artifacts.documents.formats.slides.writing.markup import (
    GROUP,
    MASTER_COLOURS,
    NAMESPACES,
    colour,
    fill,
    slides_type,
)
from artifacts.documents.formats.slides.writing.master_shapes import plain, space_before, type_look
from artifacts.documents.formats.slides.writing.own_layouts import HEIGHT, LOGO, WIDTH, Drawn, OwnLayouts
from artifacts.documents.package.parts import Package

_SIZES = (22, 18, 16, 16, 16, 16, 16, 16, 16)
_FIRST_ID = 2**31


def master_name(manner: Manner) -> str:
    """By which `edit` knows a deck of ours, and gives its new slides the same layouts."""
    return f"{manner.title()}, layouts by content"


def _content(name: str, ground: str, shapes: str) -> str:
    background = f"<p:bg><p:bgPr>{fill(ground)}<a:effectLst/></p:bgPr></p:bg>" * bool(ground)
    return f'<p:cSld name="{name}">{background}<p:spTree>{GROUP}{shapes}</p:spTree></p:cSld>'


def _master(own: OwnLayouts, manner: Manner, layouts: int) -> str:
    levels = "".join(
        f'<a:lvl{level}pPr marL="{emu(24 + 26 * (level - 1))}" indent="{emu(-24 if level == 1 else -20)}" algn="l">'
        f'<a:lnSpc><a:spcPct val="105000"/></a:lnSpc>{space_before(14 if level == 1 else 6)}'
        f'<a:buClr>{own.palette.strong}</a:buClr><a:buFont typeface="Arial"/>'
        f'<a:buChar char="{"–•"[level % 2]}"/>{type_look(size, colour("tx1"))}</a:lvl{level}pPr>'
        for level, size in enumerate(_SIZES, 1)
    )
    same = (*(f"accent{number}" for number in range(1, 7)), "hlink", "folHlink")
    colours = 'bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2" ' + " ".join(f'{name}="{name}"' for name in same)
    listed = "".join(f'<p:sldLayoutId id="{_FIRST_ID + n}" r:id="rId{n}"/>' for n in range(1, layouts + 1))
    return (
        f"<p:sldMaster {NAMESPACES}>{_content(master_name(manner), colour('bg1'), own.master())}"
        f"<p:clrMap {colours}/><p:sldLayoutIdLst>{listed}</p:sldLayoutIdLst><p:txStyles>"
        f"<p:titleStyle>{own.title_style()}</p:titleStyle><p:bodyStyle>{levels}</p:bodyStyle>"
        f"<p:otherStyle>{plain(18, colour('tx1'))}</p:otherStyle></p:txStyles></p:sldMaster>"
    )


def _layout(drawn: Drawn) -> str:
    marks = ' showMasterSp="0"' * bool(drawn.ground) + (
        f' type="{drawn.kind}"' if drawn.kind else ' userDrawn="1"'
    )
    content = _content(drawn.name, drawn.ground, drawn.shapes)
    return f'<p:sldLayout {NAMESPACES}{marks} preserve="1">{content}{MASTER_COLOURS}</p:sldLayout>'


def blank(details: Details) -> Package:
    presentation = (
        f'<p:presentation {NAMESPACES}><p:sldMasterIdLst><p:sldMasterId id="{_FIRST_ID}" r:id="rId1"/>'
        f'</p:sldMasterIdLst><p:sldSz cx="{emu(WIDTH)}" cy="{emu(HEIGHT)}"/>'
        '<p:notesSz cx="6858000" cy="9144000"/><p:defaultTextStyle>'
        f'<a:defPPr><a:defRPr lang="{details.language.tag}"/></a:defPPr>{plain(18, colour("tx1"))}'
        "</p:defaultTextStyle></p:presentation>"
    )
    package, own = Package.blank(), OwnLayouts(details)
    layouts, written = list(own.layouts()), {}

    def add(owner: str, kind: str, name: str, xml: str) -> str:
        part, _ = package.add(owner, kind, f"ppt/{name}.xml", slides_type(kind), xml)
        written[part] = xml
        return part

    main, _ = package.add(
        "", "officeDocument", "ppt/presentation.xml", slides_type("presentation.main"), presentation
    )
    # The master and the layouts come first, as their owners' XML counts on rId1 and onwards.
    master = add(
        main, "slideMaster", "slideMasters/slideMaster1", _master(own, details.theme.manner, len(layouts))
    )
    for xml in map(_layout, layouts):
        package.relate(add(master, "slideLayout", "slideLayouts/slideLayout1", xml), "slideMaster", master)
    theme, _ = package.add(
        master, "theme", "ppt/theme/theme1.xml", THEME_TYPE, theme_xml(details.theme, details.language)
    )
    package.relate(main, "theme", theme)
    add(main, "presProps", "presProps", f"<p:presentationPr {NAMESPACES}/>")
    for part, xml in written.items():
        if details.company.logo and LOGO in xml:
            package.put(part, xml.replace(LOGO, add_picture(package, part, details.company.logo)))
    return package
