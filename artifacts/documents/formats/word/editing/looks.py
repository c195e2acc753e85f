"""Formatting as Word stores it, and the document's styles by the names that people give them."""

import re

from artifacts.documents.content.requests import Formatting
from artifacts.documents.content.selection import folded, some
from artifacts.documents.content.spans import Span
from artifacts.documents.errors import InputError
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.properties import drop, ensure, put, set_value
from artifacts.documents.formats.word.runs import is_on
from artifacts.documents.package.elements import Element, attribute, find

_EAST_ASIAN_FONT = re.compile(
    r"[^\x00-\x7f]|Ming|Mincho|(MS|Yu|UD|BIZ|Malgun|Nanum).*Gothic|Hei|Song|Kai|S[iu][mn]Sun|CJK|Meiryo|PingFang|Hiragino"
    r"|Batang|Gulim|Dotum|DengXian|Source Han|\b(TC|SC|JP|KR|HK)$"
)
# What Word calls its built-in styles in other languages. The file has the English names.
_TRANSLATED = (
    (r"(?:標題|标题|見出し|제목|h)(\d)", r"heading\1"),
    ("內文|正文|標準|body", "normal"),
    ("標題|标题|表題", "title"),
)


def apply_to_run(properties: Element, formatting: Formatting) -> None:
    for names, state in (
        (("b", "bCs"), formatting.bold),
        (("i", "iCs"), formatting.italic),
        (("strike",), formatting.strike),
    ):
        if state is not None and not (state and is_on(find(properties, names[0]))):
            for name in names:
                put(properties, name, **({} if state else {"val": 0}))
    if formatting.underline is not None:
        put(properties, "u", val="single" if formatting.underline else "none")
    if formatting.color is not None:
        put(properties, "color", val=formatting.color or "auto")
    if formatting.size is not None:
        for name in ("sz", "szCs"):
            put(properties, name, val=round(formatting.size * 2))
    if formatting.fill is not None:
        drop(properties, "highlight")
        shade(properties, formatting.fill)
    if formatting.font is not None:
        fonts = ensure(properties, "rFonts")
        for slot in ("ascii", "hAnsi", "cs", *["eastAsia"] * bool(_EAST_ASIAN_FONT.search(formatting.font))):
            for key in [key for key in fonts.attrib if str(key).lower().endswith(f"}}{slot}theme".lower())]:
                del fonts.attrib[key]
            set_value(fonts, slot, formatting.font)


def shade(properties: Element, colour: str) -> None:
    put(properties, "shd", val="clear", color="auto", fill=colour or "auto")


def apply_span(draft: Draft, properties: Element, span: Span) -> None:
    """Markdown only adds to the looks of its place."""
    bold, italic, underline, strike = (
        each or None for each in (span.bold, span.italic, span.underline, span.strike)
    )
    apply_to_run(properties, Formatting(bold=bold, italic=italic, underline=underline, strike=strike))
    if span.color:
        put(properties, "color", val=span.color)
    if span.highlight:
        put(properties, "highlight", val="yellow")
    if span.superscript or span.subscript:
        put(properties, "vertAlign", val="superscript" if span.superscript else "subscript")
    if span.code:
        put(properties, "rStyle", val=style_id(draft, "Inline Code"))
        drop(properties, "rFonts")


def style_id(draft: Draft, name: str) -> str:
    """Of the document's style of this name, or of ours, which is then added."""
    own = draft.styles.get(_key(name))
    return draft.design.style(name) if own is None else attribute(own, "styleId")


def named_style(draft: Draft, name: str) -> tuple[str, str]:
    """The id and the type of the style that someone asks for."""
    keys = [_key(name), *(re.sub(f"^(?:{typed})$", own, _key(name)) for typed, own in _TRANSLATED)]
    for key in keys:
        if (style := draft.styles.get(key)) is not None and attribute(style, "type") != "numbering":
            return attribute(style, "styleId"), attribute(style, "type", "paragraph")
    for ours, (kind, _) in draft.design.definitions.items():
        if _key(ours) in keys:
            return draft.design.style(ours), kind
    used = {attribute(each) for each in draft.body.iter("{*}pStyle", "{*}rStyle", "{*}tblStyle")}
    styles = sorted(
        dict.fromkeys(draft.styles.values()), key=lambda each: attribute(each, "styleId") not in used
    )
    names = [attribute(find(each, "name")) for each in styles]
    raise InputError(f'The document has no style "{name[:60]}"; it has {some(names, 25) or "none"}.')


def _key(name: str) -> str:
    return folded(name).replace(" ", "")
