"""The styles of a Word document. The document's own win; those it lacks are added from here."""

from artifacts.documents.content.language import Language, east_asian_tag
from artifacts.documents.content.theme import Theme
from artifacts.documents.formats.ooxml.markup import WORD, element, escape, insert_before, select
from artifacts.documents.package.elements import Element, child, find

TEXT_SIZE = 10.5
TABLE_SIZE = 10
CELL_PADDING = 6
INDENT = 21

_KEEP = "<w:keepNext/><w:keepLines/>"


def twips(points: float) -> int:
    return round(points * 20)


def _size(points: float) -> str:
    return f'<w:sz w:val="{round(points * 2)}"/><w:szCs w:val="{round(points * 2)}"/>'


def _spacing(before: float, after: float, line: float) -> str:
    # A least height, not a multiple: East Asian fonts differ so much that pages would break elsewhere.
    return (
        f'<w:spacing w:before="{twips(before)}" w:after="{twips(after)}" w:line="{twips(line)}"'
        ' w:lineRule="atLeast"/>'
    )


def _border(side: str, eighths: int, colour: str, space: int = 0) -> str:
    return f'<w:{side} w:val="single" w:sz="{eighths}" w:space="{space}" w:color="{colour}"/>'


def _wash(theme: Theme) -> str:
    return f'<w:shd w:val="clear" w:color="auto" w:fill="{theme.wash}"/>'


def _code(theme: Theme) -> str:
    return f'<w:rFonts w:ascii="{escape(theme.code_font)}" w:hAnsi="{escape(theme.code_font)}"/><w:noProof/>'


def _paragraph_styles(line: float, width: float, theme: Theme) -> dict[str, tuple[str, str]]:
    """Each style's paragraph and character properties, under the name that Word knows it by."""
    muted = f'<w:color w:val="{theme.muted}"/>'
    strong = f'<w:b/><w:color w:val="{theme.accent}" w:themeColor="accent1"/>'
    leader = f'<w:tabs><w:tab w:val="right" w:leader="dot" w:pos="{twips(width)}"/></w:tabs>'
    box = "".join(_border(side, 4, theme.wash, 5) for side in ("top", "left", "bottom", "right"))
    styles = {
        "Title": (_KEEP + _spacing(0, 8, 32), strong + _size(24)),
        "Subtitle": (_KEEP + _spacing(0, 6, 18), muted + _size(13)),
        "Byline": (_spacing(0, 14, line), muted),
        "List Paragraph": (_spacing(0, 3, line), ""),
        "List Bullet": (_spacing(0, 3, line), ""),
        "List Number": (_spacing(0, 3, line), ""),
        "Quote": (
            f"<w:pBdr>{_border('left', 18, theme.accents[3], 8)}</w:pBdr>{_spacing(8, 8, line)}"
            f'<w:ind w:left="{twips(11)}"/>',
            muted,
        ),
        "Code": (
            f'<w:pBdr>{box}</w:pBdr>{_wash(theme)}{_spacing(8, 10, 12)}<w:ind w:left="110" w:right="110"/>',
            _code(theme) + _size(9),
        ),
        "Rule": (f"<w:pBdr>{_border('bottom', 6, theme.line)}</w:pBdr>{_spacing(0, 10, 4)}", _size(4)),
        "Figure": (_spacing(8, 8, line) + '<w:jc w:val="center"/>', ""),
        "caption": (_spacing(0, 10, 13) + '<w:jc w:val="center"/>', muted + _size(9)),
        "Table Text": (_spacing(3, 3, 14), _size(TABLE_SIZE)),
        "Table Heading": (
            "<w:keepNext/>" + _spacing(3, 3, 14),
            f'<w:b/><w:color w:val="{theme.paper}"/>{_size(TABLE_SIZE)}',
        ),
        "footnote text": (_spacing(4, 2, 12), muted + _size(9)),
        "footer": (_spacing(0, 0, 12), muted + _size(8.5)),
        "TOC Heading": (_KEEP + _spacing(16, 6, 20), strong + _size(15)),
    }
    for level, size in enumerate((15, 12.5, 11, TEXT_SIZE, TEXT_SIZE, TEXT_SIZE), 1):
        paragraph = _KEEP + _spacing(size * 1.15, size * 0.4, size * 1.4)
        character = (strong if level < 3 else "<w:b/>" + muted * (level > 3)) + _size(size)
        styles[f"heading {level}"] = (f'{paragraph}<w:outlineLvl w:val="{level - 1}"/>', character)
    for level in (1, 2, 3):
        indent = f'<w:ind w:left="{twips(14 * (level - 1))}"/>'
        styles[f"toc {level}"] = (leader + _spacing(3 * (level == 1), 1, line) + indent, "")
    return styles


def header_fill(accent: str) -> str:
    """Word follows the theme, and other programs the value."""
    return f'<w:shd w:val="clear" w:color="auto" w:fill="{accent}" w:themeFill="accent1"/>'


def _table_style(theme: Theme) -> str:
    rules = "".join(_border(side, 4, theme.line) for side in ("top", "bottom", "insideH"))
    margins = "".join(f'<w:{side} w:w="{twips(CELL_PADDING)}" w:type="dxa"/>' for side in ("left", "right"))
    return (
        f"<w:tblPr><w:tblBorders>{rules}</w:tblBorders><w:tblCellMar>{margins}</w:tblCellMar></w:tblPr>"
        f'<w:tblStylePr w:type="firstRow"><w:tcPr>{header_fill(theme.accent)}</w:tcPr></w:tblStylePr>'
        f'<w:tblStylePr w:type="lastRow"><w:rPr><w:b/></w:rPr><w:tcPr>{_wash(theme)}</w:tcPr></w:tblStylePr>'
    )


def blank_styles(language: Language, theme: Theme) -> str:
    fonts = " ".join(f'w:{script}="{escape(theme.text_font)}"' for script in ("ascii", "hAnsi", "cs"))
    return (
        f'<w:styles xmlns:w="{WORD}"><w:docDefaults><w:rPrDefault><w:rPr><w:rFonts {fonts}/>'
        f"{_size(TEXT_SIZE if language.is_east_asian else 11)}</w:rPr></w:rPrDefault></w:docDefaults>"
        '<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/>'
        f"<w:pPr><w:widowControl/>{_spacing(0, 8, _line(language))}</w:pPr></w:style></w:styles>"
    )


def _line(language: Language) -> float:
    return 18 if language.is_east_asian else 15


def definitions(language: Language, width: float, theme: Theme, normal: str) -> dict[str, tuple[str, str]]:
    """Each style's type and properties by its name. They build on the style with the id `normal`, if any."""
    based_on = f'<w:basedOn w:val="{escape(normal)}"/>' if normal else ""
    following = based_on.replace("basedOn", "next")
    return {
        name: (
            "paragraph",
            f"{based_on}{following * paragraph.startswith(_KEEP)}<w:qFormat/>"
            f"<w:pPr>{paragraph}</w:pPr><w:rPr>{character}</w:rPr>",
        )
        for name, (paragraph, character) in _paragraph_styles(_line(language), width, theme).items()
    } | {
        "Hyperlink": ("character", f'<w:rPr><w:color w:val="{theme.link}"/><w:u w:val="single"/></w:rPr>'),
        "Inline Code": ("character", f"<w:rPr>{_code(theme)}{_size(9.5)}{_wash(theme)}</w:rPr>"),
        "Ruled Table": ("table", _table_style(theme)),
    }


def set_language(styles: Element, language: Language, *, keep_font: bool) -> None:
    """Without these, Word picks a Japanese font and Japanese shapes for Chinese text."""
    run = _first(_first(_first(styles, "docDefaults"), "rPrDefault"), "rPr")
    if find(run, "lang") is None:
        insert_before(run, element("<w:lang/>"), "eastAsianLayout", "specVanish", "oMath")
    for tags in select(styles, ".//w:lang"):
        tags.set(f"{{{WORD}}}val", language.latin_tag)
        if language.font:
            tags.set(f"{{{WORD}}}eastAsia", east_asian_tag(language))
    if language.font and not keep_font:
        for fonts in [_first(run, "rFonts"), *select(styles, ".//w:rFonts[@w:eastAsiaTheme]")]:
            fonts.attrib.pop(f"{{{WORD}}}eastAsiaTheme", None)
            fonts.set(f"{{{WORD}}}eastAsia", language.font)


def _first(parent: Element, name: str) -> Element:
    """The child that comes first if it is there at all. It is added if it is not."""
    found = find(parent, name)
    return child(parent, name, 0) if found is None else found
