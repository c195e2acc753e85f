"""The styles of a Word document. A template's own win; those it lacks are added from here."""

from docx.oxml import parse_xml
from docx.oxml.xmlchemy import BaseOxmlElement

from artifacts.documents.content import palette
from artifacts.documents.content.language import Language, east_asian_tag

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
TEXT_SIZE = 10.5
TABLE_SIZE = 10
CELL_PADDING = 6
INDENT = 21

_MUTED = f'<w:color w:val="{palette.MUTED}"/>'
_WASH = f'<w:shd w:val="clear" w:color="auto" w:fill="{palette.WASH}"/>'
_CODE = f'<w:rFonts w:ascii="{palette.CODE_FONT}" w:hAnsi="{palette.CODE_FONT}"/>'
_KEEP = "<w:keepNext/><w:keepLines/>"


def twips(points: float) -> int:
    return round(points * 20)


def element(xml: str) -> BaseOxmlElement:
    """`xml` with the `w` and `r` prefixes declared."""
    related = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    return parse_xml(f'<w:x xmlns:w="{WORD}" xmlns:r="{related}">{xml}</w:x>')[0]


def _size(points: float) -> str:
    return f'<w:sz w:val="{round(points * 2)}"/><w:szCs w:val="{round(points * 2)}"/>'


def _spacing(before: float, after: float, line: float) -> str:
    # A least height, not a multiple: East Asian fonts differ so much that pages would break elsewhere.
    return (
        f'<w:spacing w:before="{twips(before)}" w:after="{twips(after)}" w:line="{twips(line)}"'
        ' w:lineRule="atLeast"/>'
    )


def _border(side: str, eighths: int, colour: str = palette.LINE, space: int = 0) -> str:
    return f'<w:{side} w:val="single" w:sz="{eighths}" w:space="{space}" w:color="{colour}"/>'


def _paragraph_styles(line: float, width: float, accent: str) -> dict[str, tuple[str, str]]:
    """Each style's paragraph and character properties, under the name that Word knows it by."""
    strong = f'<w:b/><w:color w:val="{accent}" w:themeColor="accent1"/>'
    leader = f'<w:tabs><w:tab w:val="right" w:leader="dot" w:pos="{twips(width)}"/></w:tabs>'
    box = "".join(_border(side, 4, palette.WASH, 5) for side in ("top", "left", "bottom", "right"))
    styles = {
        "Title": (_KEEP + _spacing(0, 8, 32), strong + _size(24)),
        "Subtitle": (_KEEP + _spacing(0, 6, 18), _MUTED + _size(13)),
        "Byline": (_spacing(0, 14, line), _MUTED),
        "List Paragraph": (_spacing(0, 3, line), ""),
        "List Bullet": (_spacing(0, 3, line), ""),
        "List Number": (_spacing(0, 3, line), ""),
        "Quote": (
            f"<w:pBdr>{_border('left', 18, palette.ACCENTS[3], 8)}</w:pBdr>{_spacing(8, 8, line)}"
            f'<w:ind w:left="{twips(11)}"/>',
            _MUTED,
        ),
        "Code": (
            f'<w:pBdr>{box}</w:pBdr>{_WASH}{_spacing(8, 10, 12)}<w:ind w:left="110" w:right="110"/>',
            _CODE + "<w:noProof/>" + _size(9),
        ),
        "Rule": (f"<w:pBdr>{_border('bottom', 6)}</w:pBdr>{_spacing(0, 10, 4)}", _size(4)),
        "Figure": (_spacing(8, 8, line) + '<w:jc w:val="center"/>', ""),
        "caption": (_spacing(0, 10, 13) + '<w:jc w:val="center"/>', _MUTED + _size(9)),
        "Table Text": (_spacing(3, 3, 14), _size(TABLE_SIZE)),
        "Table Heading": (
            "<w:keepNext/>" + _spacing(3, 3, 14),
            f'<w:b/><w:color w:val="{palette.WHITE}"/>{_size(TABLE_SIZE)}',
        ),
        "footnote text": (_spacing(4, 2, 12), _MUTED + _size(9)),
        "footer": (_spacing(0, 0, 12), _MUTED + _size(8.5)),
        "TOC Heading": (_KEEP + _spacing(16, 6, 20), strong + _size(15)),
    }
    for level, size in enumerate((15, 12.5, 11, TEXT_SIZE, TEXT_SIZE, TEXT_SIZE), 1):
        paragraph = _KEEP + _spacing(size * 1.15, size * 0.4, size * 1.4)
        character = (strong if level < 3 else "<w:b/>" + _MUTED * (level > 3)) + _size(size)
        styles[f"heading {level}"] = (f'{paragraph}<w:outlineLvl w:val="{level - 1}"/>', character)
    for level in (1, 2, 3):
        indent = f'<w:ind w:left="{twips(14 * (level - 1))}"/>'
        styles[f"toc {level}"] = (leader + _spacing(3 * (level == 1), 1, line) + indent, "")
    return styles


def header_fill(accent: str) -> str:
    """Word follows the theme, and other programs the value."""
    return f'<w:shd w:val="clear" w:color="auto" w:fill="{accent}" w:themeFill="accent1"/>'


def _table_style(accent: str) -> str:
    rules = "".join(_border(side, 4) for side in ("top", "bottom", "insideH"))
    margins = "".join(f'<w:{side} w:w="{twips(CELL_PADDING)}" w:type="dxa"/>' for side in ("left", "right"))
    return (
        f"<w:tblPr><w:tblBorders>{rules}</w:tblBorders><w:tblCellMar>{margins}</w:tblCellMar></w:tblPr>"
        f'<w:tblStylePr w:type="firstRow"><w:tcPr>{header_fill(accent)}</w:tcPr></w:tblStylePr>'
        f'<w:tblStylePr w:type="lastRow"><w:rPr><w:b/></w:rPr><w:tcPr>{_WASH}</w:tcPr></w:tblStylePr>'
    )


def blank_styles(language: Language) -> str:
    fonts = " ".join(f'w:{script}="{palette.TEXT_FONT}"' for script in ("ascii", "hAnsi", "cs"))
    return (
        f'<w:styles xmlns:w="{WORD}"><w:docDefaults><w:rPrDefault><w:rPr><w:rFonts {fonts}/>'
        f"{_size(TEXT_SIZE if language.is_east_asian else 11)}</w:rPr></w:rPrDefault></w:docDefaults>"
        '<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/>'
        f"<w:pPr><w:widowControl/>{_spacing(0, 8, _line(language))}</w:pPr></w:style></w:styles>"
    )


def _line(language: Language) -> float:
    return 18 if language.is_east_asian else 15


def complete(styles: BaseOxmlElement, language: Language, width: float, accent: str) -> dict[str, str]:
    """Add the styles that are missing, and return each one's id by name: a Chinese Word numbers its ids."""
    known = {(style.name_val or "").lower(): style.styleId for style in styles.xpath("w:style")}
    taken = set(known.values())
    based_on = f'<w:basedOn w:val="{known["normal"]}"/>' if "normal" in known else ""
    following = based_on.replace("basedOn", "next")
    wanted = {
        name: (
            "paragraph",
            f"{based_on}{following * paragraph.startswith(_KEEP)}<w:qFormat/>"
            f"<w:pPr>{paragraph}</w:pPr><w:rPr>{character}</w:rPr>",
        )
        for name, (paragraph, character) in _paragraph_styles(_line(language), width, accent).items()
    }
    wanted["Hyperlink"] = (
        "character",
        f'<w:rPr><w:color w:val="{palette.LINK}"/><w:u w:val="single"/></w:rPr>',
    )
    wanted["Inline Code"] = ("character", f"<w:rPr>{_CODE}<w:noProof/>{_size(9.5)}{_WASH}</w:rPr>")
    wanted["Ruled Table"] = ("table", _table_style(accent))
    for name, (kind, definition) in wanted.items():
        if name.lower() not in known:
            style_id = name.title().replace(" ", "")
            known[name.lower()] = style_id = style_id + "_" * (style_id in taken)
            head = f'<w:style w:type="{kind}" w:styleId="{style_id}"><w:name w:val="{name}"/>'
            styles.append(element(f"{head}{definition}</w:style>"))
    return {name: known[name.lower()] for name in wanted}


def set_language(styles: BaseOxmlElement, language: Language, *, keep_font: bool) -> None:
    """Without these, Word picks a Japanese font and Japanese shapes for Chinese text."""
    if not styles.xpath("w:docDefaults/w:rPrDefault/w:rPr"):
        defaults = styles.xpath("w:docDefaults") or [element("<w:docDefaults/>")]
        styles.insert(0, defaults[0])
        for empty in styles.xpath("w:docDefaults/w:rPrDefault"):
            defaults[0].remove(empty)
        defaults[0].insert(0, element("<w:rPrDefault><w:rPr/></w:rPrDefault>"))
    run = styles.xpath("w:docDefaults/w:rPrDefault/w:rPr")[0]
    if not run.xpath("w:lang"):
        run.insert_element_before(element("<w:lang/>"), "w:eastAsianLayout", "w:specVanish", "w:oMath")
    for tags in styles.xpath(".//w:lang"):
        tags.set(f"{{{WORD}}}val", language.latin_tag)
        if language.font:
            tags.set(f"{{{WORD}}}eastAsia", east_asian_tag(language))
    if language.font and not keep_font:
        for fonts in [run.get_or_add_rFonts(), *styles.xpath(".//w:rFonts[@w:eastAsiaTheme]")]:
            fonts.attrib.pop(f"{{{WORD}}}eastAsiaTheme", None)
            fonts.set(f"{{{WORD}}}eastAsia", language.font)
