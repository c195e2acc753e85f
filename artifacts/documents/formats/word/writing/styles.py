"""The styles of a Word document. The document's own win; those it lacks are added from here."""

from collections.abc import Collection

from artifacts.documents.content.language import Language, east_asian_tag
from artifacts.documents.content.theme import Manner, Theme
from artifacts.documents.formats.ooxml.markup import WORD, element, escape, insert_before, select
from artifacts.documents.formats.word.writing.properties import (
    KEEP,
    aligned,
    border,
    colour_xml,
    fill_xml,
    size_xml,
    spacing,
    twips,
)
from artifacts.documents.formats.word.writing.typography import Style, header_fill
from artifacts.documents.package.elements import Element, child, find

CELL_PADDING = 6


def _font(name: str) -> str:
    return f'<w:rFonts w:ascii="{escape(name)}" w:hAnsi="{escape(name)}" w:cs="{escape(name)}"/>'


def blank_styles(body: Style, theme: Theme) -> str:
    """With the rules for East Asian lines stated, since Word's own defaults depend on its language.

    LibreOffice reads `overflowPunct` the wrong way round, so this keeps a PDF's punctuation within the margin.
    """
    return (
        f'<w:styles xmlns:w="{WORD}"><w:docDefaults><w:rPrDefault><w:rPr>{_font(theme.text_font)}'
        f"{size_xml(body.size)}</w:rPr></w:rPrDefault><w:pPrDefault/></w:docDefaults>"
        '<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/>'
        "<w:pPr><w:widowControl/><w:kinsoku/><w:overflowPunct/>"
        f"{spacing(0, body.after, body.line)}{aligned(body.align)}</w:pPr></w:style></w:styles>"
    )


def definitions(
    paragraphs: dict[str, Style], theme: Theme, normal: str, *, is_own: bool
) -> dict[str, tuple[str, str]]:
    """Each style's type and properties by its name. They build on the style with the id `normal`, if any."""
    code = f"{_font(theme.code_font)}<w:noProof/>"
    label = theme.ink if theme.manner is Manner.MINIMAL else theme.strong
    characters = {
        "Hyperlink": f'{colour_xml(theme.link, theme)}<w:u w:val="single"/>',
        "Inline Code": code + size_xml(9.5) + fill_xml(theme.wash, theme),
        "footnote reference": '<w:vertAlign w:val="superscript"/>',
        "Label": "<w:b/>" + colour_xml(label, theme),
        "Upright Emphasis": colour_xml(theme.strong, theme),
    }
    return (
        {
            name: ("paragraph", _paragraph(name, each, theme, normal, is_own))
            for name, each in paragraphs.items()
        }
        | {name: ("character", f"<w:rPr>{look}</w:rPr>") for name, look in characters.items()}
        | {name: ("table", look) for name, look in _tables(theme).items()}
    )


def _paragraph(name: str, style: Style, theme: Theme, normal: str, is_own: bool) -> str:
    based_on = f'<w:basedOn w:val="{escape(normal)}"/>' if normal else ""
    stays = style.keep or (style.is_heading and name != "Company Name")
    layout = (
        f"{KEEP}<w:keepLines/>" * stays + f"<w:pBdr>{style.rules}</w:pBdr>" * bool(style.rules) + style.frame
    )
    layout += spacing(style.before, style.after, style.line) + style.inset
    layout += f'<w:ind w:firstLineChars="100" w:firstLine="{twips(style.first)}"/>' * bool(style.first)
    layout += aligned(style.align)
    if name.startswith("heading "):
        layout += f'<w:outlineLvl w:val="{int(name[-1]) - 1}"/>'
    font = theme.code_font if name == "Code" else theme.heading_font if style.is_heading and is_own else ""
    look = _font(font) * bool(font) + "<w:b/>" * style.bold + "<w:noProof/>" * (name == "Code")
    look += colour_xml(style.colour, theme) + f'<w:spacing w:val="{twips(style.tracking)}"/>' * bool(
        style.tracking
    )
    # These are body text, whose size is the document's own.
    if not name.startswith(("Body", "List", "toc", "Labelled", "Signature", "Quote", "Figure", "Equation")):
        look += size_xml(style.size)
    following = based_on.replace("basedOn", "next") * stays
    return f"{based_on}{following}<w:qFormat/><w:pPr>{layout}</w:pPr><w:rPr>{look}</w:rPr>"


def header_look(theme: Theme, open_sides: Collection[str] = ()) -> str:
    """The properties of a header's cell. It has no line on a side where the header goes on."""
    rules, fill = {"top": "", "bottom": ""}, header_fill(theme)
    if theme.manner is Manner.MINIMAL:
        rules["bottom"] = border("bottom", 1, theme.ink, theme)
    elif theme.manner is Manner.CLASSIC:
        rules = {
            "top": border("top", 1.25, theme.strong, theme),
            "bottom": border("bottom", 0.5, theme.strong, theme),
        }
        fill = theme.wash
    # LibreOffice draws the table's own line where a merged cell has none.
    lines = "".join(
        border(side, 0.5, fill or theme.paper, theme) if side in open_sides else rule
        for side, rule in rules.items()
    )
    return f"<w:tcBorders>{lines}</w:tcBorders>" * bool(lines) + fill_xml(fill, theme) * bool(fill)


def total_look(theme: Theme, *, is_final: bool = True, is_minor: bool = False) -> str:
    """The properties of a total's cell. A double rule closes an account, and one just above another `is_minor`."""
    rules = border(
        "top", 0.5 if is_minor else 1, theme.ink if theme.manner is Manner.MINIMAL else theme.strong, theme
    )
    if theme.manner is Manner.CLASSIC:
        rules = (
            border("top", 0.5, theme.strong, theme)
            + border("bottom", 0.5, theme.strong, theme, 0, "double") * is_final
        )
    return f"<w:tcBorders>{rules}</w:tcBorders>" + fill_xml(theme.wash, theme) * (
        theme.manner is Manner.MODERN and not is_minor
    )


def _tables(theme: Theme) -> dict[str, str]:
    def table(sides: str, padding: float, regions: str = "") -> str:
        rules = "".join(border(side, 0.5, theme.line, theme) for side in sides.split())
        margins = "".join(f'<w:{side} w:w="{twips(padding)}" w:type="dxa"/>' for side in ("left", "right"))
        borders = f"<w:tblBorders>{rules}</w:tblBorders>" * bool(rules)
        return f"<w:tblPr>{borders}<w:tblCellMar>{margins}</w:tblCellMar></w:tblPr>{regions}"

    regions = (
        f'<w:tblStylePr w:type="firstRow"><w:tcPr>{header_look(theme)}</w:tcPr></w:tblStylePr>'
        f'<w:tblStylePr w:type="lastRow"><w:rPr><w:b/></w:rPr><w:tcPr>{total_look(theme)}</w:tcPr></w:tblStylePr>'
    )
    ruled = "bottom insideH" if theme.manner is Manner.MINIMAL else "top bottom insideH"
    return {
        "Ruled Table": table(ruled, CELL_PADDING, regions),
        "Boxed Table": table("top left bottom right insideH insideV", CELL_PADDING, regions),
        "Layout Table": table("", 0),
    }


def set_language(styles: Element, language: Language, font: str) -> None:
    """Without these, Word picks a Japanese font and Japanese shapes for Chinese text. With no `font`, theirs stays."""
    run = _first(_first(_first(styles, "docDefaults"), "rPrDefault"), "rPr")
    if find(run, "lang") is None:
        insert_before(run, element("<w:lang/>"), "eastAsianLayout", "specVanish", "oMath")
    for tags in select(styles, ".//w:lang"):
        tags.set(f"{{{WORD}}}val", language.latin_tag)
        if language.font:
            tags.set(f"{{{WORD}}}eastAsia", east_asian_tag(language))
    if font:
        for fonts in [_first(run, "rFonts"), *select(styles, ".//w:rFonts[@w:eastAsiaTheme]")]:
            fonts.attrib.pop(f"{{{WORD}}}eastAsiaTheme", None)
            fonts.set(f"{{{WORD}}}eastAsia", font)


def _first(parent: Element, name: str) -> Element:
    """The child that comes first if it is there at all. It is added if it is not."""
    found = find(parent, name)
    return child(parent, name, 0) if found is None else found
