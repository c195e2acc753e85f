"""What Word and PowerPoint packages share: the theme, the properties and the zip that holds the parts.

New documents start from parts written here. The libraries' own blanks carry Office 2007's look, a
Japanese default language, and their authors' names.
"""

import io
import re
import zipfile
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from artifacts.documents.content import palette
from artifacts.documents.content.details import Details
from artifacts.documents.content.language import Language, east_asian_tag

EMU_PER_POINT = 12700
DRAWING = "http://schemas.openxmlformats.org/drawingml/2006/main"
RELATED = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
CONTENT = "application/vnd.openxmlformats-officedocument"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_MAX_PROPERTY = 255


def escape(text: str) -> str:
    """For an element's text or a double-quoted attribute."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")


def emu(points: float) -> int:
    return round(points * EMU_PER_POINT)


def zipped(parts: Mapping[str, bytes]) -> io.BytesIO:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as package:
        for name, data in parts.items():
            package.writestr(name, data)
    buffer.seek(0)
    return buffer


def package(
    parts: Mapping[str, tuple[str, str]], links: Mapping[str, Sequence[tuple[str, str]]]
) -> io.BytesIO:
    """`parts` maps a name to its content type and XML. `links` maps a name ("" for the package) to the kinds
    and names of the parts it refers to, as rId1, rId2 and so on."""
    types = "".join(
        f'<Override PartName="/{name}" ContentType="{CONTENT}.{kind}+xml"/>'
        for name, (kind, _) in parts.items()
    )
    files = {name: xml for name, (_, xml) in parts.items()}
    files["[Content_Types].xml"] = (
        f'<Types xmlns="{_PACKAGE}/content-types"><Default Extension="rels"'
        f' ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{types}</Types>'
    )
    for name, targets in links.items():
        folder, _, base = name.rpartition("/")
        entries = "".join(
            f'<Relationship Id="rId{number}" Type="{RELATED}/{kind}" Target="/{target}"/>'
            for number, (kind, target) in enumerate(targets, 1)
        )
        files[f"{folder}/_rels/{base}.rels".lstrip("/")] = (
            f'<Relationships xmlns="{_PACKAGE}/relationships">{entries}</Relationships>'
        )
    return zipped({name: (_DECLARATION + xml).encode() for name, xml in files.items()})


def theme(language: Language) -> str:
    colours = {"dk1": palette.INK, "lt1": palette.WHITE, "dk2": palette.MUTED, "lt2": palette.WASH}
    colours |= {f"accent{number}": colour for number, colour in enumerate(palette.ACCENTS, 1)}
    colours |= {"hlink": palette.LINK, "folHlink": palette.MUTED}
    scheme = "".join(f'<a:{name}><a:srgbClr val="{colour}"/></a:{name}>' for name, colour in colours.items())
    fonts = f'<a:latin typeface="{palette.TEXT_FONT}"/><a:ea typeface="{language.font}"/><a:cs typeface=""/>'
    fill = '<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>'
    line, effect = f'<a:ln w="9525">{fill}</a:ln>', "<a:effectStyle><a:effectLst/></a:effectStyle>"
    return (
        f'<a:theme xmlns:a="{DRAWING}" name="DuDuClaw"><a:themeElements>'
        f'<a:clrScheme name="DuDuClaw">{scheme}</a:clrScheme><a:fontScheme name="DuDuClaw">'
        f"<a:majorFont>{fonts}</a:majorFont><a:minorFont>{fonts}</a:minorFont></a:fontScheme>"
        f'<a:fmtScheme name="DuDuClaw"><a:fillStyleLst>{fill * 3}</a:fillStyleLst>'
        f"<a:lnStyleLst>{line * 3}</a:lnStyleLst><a:effectStyleLst>{effect * 3}</a:effectStyleLst>"
        f"<a:bgFillStyleLst>{fill * 3}</a:bgFillStyleLst></a:fmtScheme></a:themeElements></a:theme>"
    )


def names_east_asian_font(theme_xml: bytes, language: Language) -> bool:
    """Whether a template's theme has chosen a font for this language, which then stands."""
    script = {"zh-TW": b"Hant", "zh-CN": b"Hans", "ja-JP": b"Jpan"}.get(east_asian_tag(language), b"Hang")
    return bool(re.search(rb'<a:(ea|font script="%s") typeface="[^"]' % script, theme_xml))


def accent_of(theme_xml: bytes) -> str:
    """A theme's leading colour."""
    found = re.search(rb'<a:accent1>\s*<a:srgbClr val="([0-9A-Fa-f]{6})"', theme_xml)
    return found[1].decode() if found else palette.ACCENTS[0]


def describe(properties: Any, details: Details) -> None:
    """Set the core properties, leaving nothing of a template's own history."""
    properties.title = " ".join(details.title.split())[:_MAX_PROPERTY]
    properties.subject = details.subtitle[:_MAX_PROPERTY]
    properties.author = properties.last_modified_by = details.author[:_MAX_PROPERTY]
    properties.comments = properties.keywords = ""
    properties.language = details.language.tag
    properties.revision = 1
    properties.created = properties.modified = datetime.now(UTC).replace(microsecond=0, tzinfo=None)


def drop_old_summary(links: Any) -> None:
    """A template's thumbnail shows its old first page, and its statistics list its old headings."""
    for key in [
        key for key, link in links.items() if link.reltype.endswith(("/thumbnail", "/extended-properties"))
    ]:
        links.pop(key)
