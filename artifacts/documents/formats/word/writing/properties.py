"""The XML of the properties that styles, paragraphs, runs and cells share. Lengths are in points."""

from artifacts.documents.content.theme import Theme

KEEP = "<w:keepNext/>"


def twips(points: float) -> int:
    return round(points * 20)


def size_xml(points: float) -> str:
    return f'<w:sz w:val="{round(points * 2)}"/><w:szCs w:val="{round(points * 2)}"/>'


def spacing(before: float | None = None, after: float | None = None, line: float | None = None) -> str:
    """A line has a least height, not a multiple: East Asian fonts differ so much that pages would break elsewhere."""
    given = {"before": before, "after": after, "line": line}
    values = "".join(f' w:{name}="{twips(value)}"' for name, value in given.items() if value is not None)
    rule = "" if line is None else ' w:lineRule="atLeast"'
    return f"<w:spacing{values}{rule}/>" if values else ""


def indent(left: float, hanging: float = 0, right: float = 0) -> str:
    given = {"left": left, "right": right, "hanging": hanging}
    values = "".join(f' w:{name}="{twips(value)}"' for name, value in given.items() if value)
    return f"<w:ind{values}/>" if values else ""


def aligned(side: str | None) -> str:
    return f'<w:jc w:val="{side}"/>' if side else ""


def tab_stop(position: float, side: str = "left", leader: str = "none") -> str:
    return f'<w:tab w:val="{side}" w:leader="{leader}" w:pos="{twips(position)}"/>'


def _themed(attribute: str, colour: str, theme: Theme) -> str:
    """Word follows the theme, and other programs the value."""
    return f' w:{attribute}="accent1"' if colour == theme.accent else ""


def colour_xml(colour: str, theme: Theme) -> str:
    return f'<w:color w:val="{colour}"{_themed("themeColor", colour, theme)}/>' if colour else ""


def fill_xml(colour: str, theme: Theme) -> str:
    return f'<w:shd w:val="clear" w:color="auto" w:fill="{colour}"{_themed("themeFill", colour, theme)}/>'


def border(side: str, width: float, colour: str, theme: Theme, space: int = 0, kind: str = "single") -> str:
    return (
        f'<w:{side} w:val="{kind}" w:sz="{round(width * 8)}" w:space="{space}" w:color="{colour}"'
        f"{_themed('themeColor', colour, theme)}/>"
    )


def gap(points: float = 1, flow: str = "") -> str:
    """An empty paragraph of this height: Word joins tables that touch, and wants a paragraph after the last."""
    height = f'<w:spacing w:before="0" w:after="0" w:line="{twips(points)}" w:lineRule="exact"/>'
    return f"<w:p><w:pPr>{flow}{height}</w:pPr></w:p>"
