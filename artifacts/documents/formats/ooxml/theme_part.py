"""The theme part of a Word or PowerPoint package: ours for a new one, and what another's has chosen."""

import re

from artifacts.documents.content.language import Language, east_asian_tag
from artifacts.documents.content.theme import Theme
from artifacts.documents.formats.ooxml.markup import CONTENT, DRAWING, escape, select
from artifacts.documents.package.elements import Element

THEME_TYPE = f"{CONTENT}.theme+xml"


def theme_xml(theme: Theme, language: Language) -> str:
    colours = {"dk1": theme.ink, "lt1": theme.paper, "dk2": theme.muted, "lt2": theme.wash}
    colours |= {f"accent{number}": colour for number, colour in enumerate(theme.accents, 1)}
    colours |= {"hlink": theme.link, "folHlink": theme.muted}
    scheme = "".join(f'<a:{name}><a:srgbClr val="{colour}"/></a:{name}>' for name, colour in colours.items())
    others = f'<a:ea typeface="{escape(theme.east_asian_font(language))}"/><a:cs typeface=""/>'
    major, minor = (
        f'<a:latin typeface="{escape(font)}"/>{others}' for font in (theme.heading_font, theme.text_font)
    )
    named = f'name="{escape(theme.name)}"'
    fill = '<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>'
    line, effect = f'<a:ln w="9525">{fill}</a:ln>', "<a:effectStyle><a:effectLst/></a:effectStyle>"
    return (
        f'<a:theme xmlns:a="{DRAWING}" {named}><a:themeElements>'
        f"<a:clrScheme {named}>{scheme}</a:clrScheme><a:fontScheme {named}>"
        f"<a:majorFont>{major}</a:majorFont><a:minorFont>{minor}</a:minorFont></a:fontScheme>"
        f"<a:fmtScheme {named}><a:fillStyleLst>{fill * 3}</a:fillStyleLst>"
        f"<a:lnStyleLst>{line * 3}</a:lnStyleLst><a:effectStyleLst>{effect * 3}</a:effectStyleLst>"
        f"<a:bgFillStyleLst>{fill * 3}</a:bgFillStyleLst></a:fmtScheme></a:themeElements></a:theme>"
    )


def names_east_asian_font(root: Element | None, language: Language) -> bool:
    """Whether a document's theme has chosen a font for this language, which then stands."""
    script = {"zh-TW": "Hant", "zh-CN": "Hans", "ja-JP": "Jpan"}.get(east_asian_tag(language), "Hang")
    return root is not None and any(select(root, f"(//a:ea | //a:font[@script='{script}'])/@typeface"))


def accent_of(root: Element | None) -> str:
    """A document's leading colour, if its theme gives one by value."""
    value = "" if root is None else str(select(root, "string(//a:accent1/a:srgbClr/@val)"))
    return value if re.fullmatch("[0-9A-Fa-f]{6}", value) else ""
