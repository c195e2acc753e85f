"""Our own empty 16:9 presentation: a master and the five layouts that a person would choose from."""

from artifacts.documents.content.details import Details
from artifacts.documents.formats.ooxml.markup import emu
from artifacts.documents.formats.ooxml.theme_part import THEME_TYPE, theme_xml
from artifacts.documents.formats.slides.writing.markup import (
    GROUP,
    MASTER_COLOURS,
    NAMESPACES,
    SLIDE_NUMBER,
    Box,
    fill,
    slides_type,
)
from artifacts.documents.package.parts import Package

WIDTH, HEIGHT = 960, 540
_MARGIN, _GUTTER = 56, 32
_TEXT_WIDTH = WIDTH - 2 * _MARGIN
_TITLE = Box(_MARGIN, 26, _TEXT_WIDTH, 76)
_BODY = Box(_MARGIN, 116, _TEXT_WIDTH, 372)
_FOOTER, _NUMBER = Box(_MARGIN, 502, _TEXT_WIDTH - 90, 22), Box(WIDTH - _MARGIN - 80, 502, 80, 22)
_SIZES = (24, 20, 18, 18, 18, 18, 18, 18, 18)
_FIRST_ID = 2**31
_FLUSH = 'lIns="0" tIns="0" rIns="0" bIns="0"'


def _type(size: float, colour: str, bold: bool = False, font: str = "mn") -> str:
    faces = "".join(f'<a:{tag} typeface="+{font}-{key}"/>' for tag, key in (("latin", "lt"), ("ea", "ea")))
    return f'<a:defRPr sz="{round(size * 100)}" b="{bold:d}">{fill(colour)}{faces}</a:defRPr>'


def _plain(size: float, colour: str, align: str = "l") -> str:
    return f'<a:lvl1pPr marL="0" indent="0" algn="{align}"><a:buNone/>{_type(size, colour)}</a:lvl1pPr>'


def _heading(size: float, colour: str) -> str:
    spacing = '<a:lnSpc><a:spcPct val="100000"/></a:lnSpc>'
    return f'<a:lvl1pPr algn="l">{spacing}{_type(size, colour, True, "mj")}</a:lvl1pPr>'


def _placeholder(kind: str, index: int, box: Box | None = None, anchor: str = "t", style: str = "") -> str:
    """Without a box, it is as the master has it."""
    name = {"title": "Title", "ctrTitle": "Title", "ftr": "Footer", "sldNum": "Number"}.get(kind, "Text")
    words = f"<a:r><a:t>{name}</a:t></a:r>"
    words = {"ftr": "", "sldNum": SLIDE_NUMBER.format("‹#›")}.get(kind, words)
    identity = (f' type="{kind}"' if kind else "") + (f' idx="{index}"' if index else "")
    frame = f'<a:bodyPr {_FLUSH} anchor="{anchor}"><a:normAutofit/></a:bodyPr>' if box else "<a:bodyPr/>"
    place = f'<a:xfrm>{box.xml}</a:xfrm><a:prstGeom prst="rect"/>' if box else ""
    return (
        f'<p:sp><p:nvSpPr><p:cNvPr id="{index + 2}" name="{name} {index + 1}"/><p:cNvSpPr>'
        f'<a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph{identity}/></p:nvPr></p:nvSpPr>'
        f"<p:spPr>{place}</p:spPr><p:txBody>{frame}<a:lstStyle>{style}</a:lstStyle><a:p>{words}</a:p>"
        "</p:txBody></p:sp>"
    )


def _band(number: int, box: Box, colour: str) -> str:
    return (
        f'<p:sp><p:nvSpPr><p:cNvPr id="{20 + number}" name="Band {number}"/><p:cNvSpPr/>'
        f'<p:nvPr userDrawn="1"/></p:nvSpPr><p:spPr><a:xfrm>{box.xml}</a:xfrm><a:prstGeom prst="rect"/>'
        f"{fill(colour)}<a:ln><a:noFill/></a:ln></p:spPr></p:sp>"
    )


def _master(layouts: int) -> str:
    shapes = _band(1, Box(0, 0, WIDTH, 8), "accent1")
    shapes += _placeholder("title", 0, _TITLE, "ctr") + _placeholder("body", 1, _BODY)
    shapes += _placeholder("ftr", 3, _FOOTER, "ctr", _plain(11, "tx2"))
    shapes += _placeholder("sldNum", 4, _NUMBER, "ctr", _plain(11, "tx2", "r"))
    levels = "".join(
        f'<a:lvl{level}pPr marL="{emu(26 + 32 * (level - 1))}" indent="{emu(-26 if level == 1 else -22)}" algn="l">'
        '<a:lnSpc><a:spcPct val="105000"/></a:lnSpc>'
        f'<a:spcBef><a:spcPts val="{1500 if level == 1 else 600}"/></a:spcBef>'
        '<a:buClr><a:schemeClr val="accent1"/></a:buClr><a:buFont typeface="Arial"/>'
        f'<a:buChar char="{"–•"[level % 2]}"/>{_type(size, "tx1")}</a:lvl{level}pPr>'
        for level, size in enumerate(_SIZES, 1)
    )
    same = (*(f"accent{number}" for number in range(1, 7)), "hlink", "folHlink")
    colours = 'bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2" ' + " ".join(f'{name}="{name}"' for name in same)
    listed = "".join(f'<p:sldLayoutId id="{_FIRST_ID + n}" r:id="rId{n}"/>' for n in range(1, layouts + 1))
    return (
        f"<p:sldMaster {NAMESPACES}><p:cSld><p:bg><p:bgPr>{fill('bg1')}<a:effectLst/></p:bgPr></p:bg>"
        f"<p:spTree>{GROUP}{shapes}</p:spTree></p:cSld><p:clrMap {colours}/>"
        f"<p:sldLayoutIdLst>{listed}</p:sldLayoutIdLst><p:txStyles>"
        f"<p:titleStyle>{_heading(30, 'accent1')}</p:titleStyle><p:bodyStyle>{levels}</p:bodyStyle>"
        f"<p:otherStyle>{_plain(18, 'tx1')}</p:otherStyle></p:txStyles></p:sldMaster>"
    )


def _layouts() -> list[str]:
    title, margins = _placeholder("title", 0), _placeholder("ftr", 11) + _placeholder("sldNum", 12)
    half = (_TEXT_WIDTH - _GUTTER) / 2
    smaller = '<a:lvl1pPr><a:defRPr sz="2200"/></a:lvl1pPr>'
    columns = "".join(
        _placeholder("", index, _BODY._replace(left=left, width=half), style=smaller)
        for index, left in enumerate((_MARGIN, _MARGIN + half + _GUTTER), 1)
    )
    cover = _band(1, Box(0, 0, WIDTH, 340), "accent1") + _band(2, Box(0, 340, WIDTH, 6), "accent2")
    cover += _placeholder("ctrTitle", 0, Box(72, 70, WIDTH - 144, 236), "b", _heading(42, "bg1"))
    cover += _placeholder("subTitle", 1, Box(72, 376, WIDTH - 144, 130), style=_plain(20, "tx2"))
    section = _band(1, Box(0, 190, WIDTH, 150), "bg2") + _band(2, Box(0, 190, 14, 150), "accent2")
    section += _placeholder("title", 0, Box(72, 200, WIDTH - 144, 130), "ctr", _heading(36, "accent1"))
    designs = (
        ("title", "Title Slide", cover),
        ("obj", "Title and Content", title + _placeholder("", 1) + margins),
        ("secHead", "Section Header", section + margins),
        ("twoObj", "Two Content", title + columns + margins),
        ("titleOnly", "Title Only", title + margins),
    )
    return [
        f'<p:sldLayout {NAMESPACES} type="{kind}" preserve="1"><p:cSld name="{name}"><p:spTree>{GROUP}'
        f"{shapes}</p:spTree></p:cSld>{MASTER_COLOURS}</p:sldLayout>"
        for kind, name, shapes in designs
    ]


def blank(details: Details) -> Package:
    presentation = (
        f'<p:presentation {NAMESPACES}><p:sldMasterIdLst><p:sldMasterId id="{_FIRST_ID}" r:id="rId1"/>'
        f'</p:sldMasterIdLst><p:sldSz cx="{emu(WIDTH)}" cy="{emu(HEIGHT)}"/>'
        '<p:notesSz cx="6858000" cy="9144000"/><p:defaultTextStyle>'
        f'<a:defPPr><a:defRPr lang="{details.language.tag}"/></a:defPPr>{_plain(18, "tx1")}'
        "</p:defaultTextStyle></p:presentation>"
    )
    package, layouts = Package.blank(), _layouts()

    def add(owner: str, kind: str, name: str, xml: str) -> str:
        return package.add(owner, kind, f"ppt/{name}.xml", slides_type(kind), xml)[0]

    main, _ = package.add(
        "", "officeDocument", "ppt/presentation.xml", slides_type("presentation.main"), presentation
    )
    # The master and the layouts come first, as their owners' XML counts on rId1 and onwards.
    master = add(main, "slideMaster", "slideMasters/slideMaster1", _master(len(layouts)))
    for xml in layouts:
        package.relate(add(master, "slideLayout", "slideLayouts/slideLayout1", xml), "slideMaster", master)
    theme, _ = package.add(
        master, "theme", "ppt/theme/theme1.xml", THEME_TYPE, theme_xml(details.theme, details.language)
    )
    package.relate(main, "theme", theme)
    add(main, "presProps", "presProps", f"<p:presentationPr {NAMESPACES}/>")
    return package
