"""The XML of what stands on our master and layouts: placeholders, their styles, and artwork."""

from artifacts.documents.formats.ooxml.markup import emu, escape
from artifacts.documents.formats.slides.writing.markup import RECTANGLE, SLIDE_NUMBER, Box, fill, outline

_NAMES = {"title": "Title", "ctrTitle": "Title", "ftr": "Footer", "sldNum": "Number", "pic": "Picture"}


def type_look(size: float, ink: str, is_title: bool = False) -> str:
    font = "mj" if is_title else "mn"
    faces = f'<a:latin typeface="+{font}-lt"/><a:ea typeface="+{font}-ea"/>'
    return f'<a:defRPr sz="{round(size * 100)}" b="{is_title:d}">{fill(ink)}{faces}</a:defRPr>'


def space_before(points: float) -> str:
    return f'<a:spcBef><a:spcPts val="{round(points * 100)}"/></a:spcBef>'


def plain(size: float, ink: str, align: str = "l", *, is_title: bool = False, gap: float = 0) -> str:
    """The style of text without bullets."""
    spacing = f'<a:lnSpc><a:spcPct val="100000"/></a:lnSpc>{space_before(gap)}'
    look = type_look(size, ink, is_title)
    return f'<a:lvl1pPr marL="0" indent="0" algn="{align}">{spacing}<a:buNone/>{look}</a:lvl1pPr>'


def level(size: float, gap: float = 12) -> str:
    """The master's bullets, in another size."""
    return f'<a:lvl1pPr>{space_before(gap)}<a:defRPr sz="{round(size * 100)}"/></a:lvl1pPr>'


def _frame(anchor: str, insets: tuple[float, ...] = (0, 0, 0, 0)) -> str:
    sides = " ".join(f'{side}Ins="{emu(inset)}"' for side, inset in zip("ltrb", insets, strict=True))
    return f'<a:bodyPr {sides} anchor="{anchor}"><a:normAutofit/></a:bodyPr>'


def placeholder(
    kind: str,
    index: int,
    box: Box | None = None,
    anchor: str = "t",
    style: str = "",
    paint: str = "",
    insets: tuple[float, ...] = (0, 0, 0, 0),
) -> str:
    """Without a box, it is as the master has it."""
    name = _NAMES.get(kind, "Text")
    words = {"ftr": "", "sldNum": SLIDE_NUMBER.format("‹#›")}.get(kind, f"<a:r><a:t>{name}</a:t></a:r>")
    identity = (f' type="{kind}"' if kind else "") + (f' idx="{index}"' if index else "")
    place = f"<a:xfrm>{box.xml}</a:xfrm>{RECTANGLE}{fill(paint) * bool(paint)}" if box else ""
    return (
        f'<p:sp><p:nvSpPr><p:cNvPr id="{index + 2}" name="{name} {index + 1}"/><p:cNvSpPr>'
        f'<a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph{identity}/></p:nvPr></p:nvSpPr>'
        f"<p:spPr>{place}</p:spPr><p:txBody>{_frame(anchor, insets) if box else '<a:bodyPr/>'}"
        f"<a:lstStyle>{style}</a:lstStyle><a:p>{words}</a:p></p:txBody></p:sp>"
    )


def art(number: int, box: Box, paint: str, shape: str, edge: str = "") -> str:
    return (
        f'<p:sp><p:nvSpPr><p:cNvPr id="{number}" name="Artwork {number}"/><p:cNvSpPr/><p:nvPr userDrawn="1"/>'
        f"</p:nvSpPr><p:spPr><a:xfrm>{box.xml}</a:xfrm>{shape}{fill(paint)}{outline(edge)}</p:spPr></p:sp>"
    )


def label(number: int, box: Box, words: str, style: str) -> str:
    return (
        f'<p:sp><p:nvSpPr><p:cNvPr id="{number}" name="Company"/><p:cNvSpPr txBox="1"/><p:nvPr userDrawn="1"/>'
        f"</p:nvSpPr><p:spPr><a:xfrm>{box.xml}</a:xfrm>{RECTANGLE}</p:spPr><p:txBody>{_frame('ctr')}"
        f"<a:lstStyle>{style}</a:lstStyle><a:p><a:r><a:t>{escape(words)}</a:t></a:r></a:p></p:txBody></p:sp>"
    )
