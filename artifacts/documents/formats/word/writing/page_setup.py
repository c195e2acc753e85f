"""The empty document that `create` writes into: our own, or a template without its text."""

from artifacts.documents.content.details import Details
from artifacts.documents.content.language import east_asian_tag
from artifacts.documents.findings import Finding
from artifacts.documents.formats.ooxml.markup import WORD, declared, element, select
from artifacts.documents.formats.ooxml.properties import describe
from artifacts.documents.formats.ooxml.template import Template
from artifacts.documents.formats.ooxml.theme_part import THEME_TYPE, names_east_asian_font, theme_xml
from artifacts.documents.formats.validity.mending import mend
from artifacts.documents.formats.word.writing.design import (
    HEADER_MARGIN,
    MARGIN,
    PAPER_SIZES,
    Design,
    word_type,
)
from artifacts.documents.formats.word.writing.properties import twips
from artifacts.documents.formats.word.writing.styles import set_language
from artifacts.documents.formats.word.writing.typography import Scale
from artifacts.documents.package.elements import attribute, children, remove
from artifacts.documents.package.parts import Package

# What a template's design consists of. Its other parts belong to its old text, and must not travel on.
_DESIGN = ("styles", "numbering", "settings", "theme", "fontTable", "stylesWithEffects")
# These too belong to the old text. The last two, which say how it was viewed, are often stored in an invalid form.
_OLD_SETTINGS = ("footnotePr", "endnotePr", "trackRevisions", "docVars", "zoom", "uiCompat97To2003")


def empty_document(
    details: Details, scale: Scale, template: Template | None, findings: list[Finding]
) -> Design:
    if template is None:
        return _prepared(Design(_blank(details, scale), details, scale, is_own=True))
    with template.emptied() as package:
        _empty(package, findings)
        mend(package)
        return _prepared(Design(package, details, scale))


def _prepared(design: Design) -> Design:
    # All of them, so that whoever goes on writing in Word finds each in its gallery.
    for name in design.definitions:
        design.style(name)
    language, theme = design.details.language, design.package.related_xml(design.main, "theme")
    has_font = bool(select(design.styles, "w:docDefaults//w:rFonts/@w:eastAsia"))
    has_font = has_font or names_east_asian_font(theme, language)
    font = design.theme.east_asian_font(language)
    set_language(design.styles, language, font * (design.is_own or not has_font))
    describe(design.package, design.details)
    return design


def _empty(package: Package, findings: list[Finding]) -> None:
    root = package.tree(package.main)
    (body,) = children(root, "body")
    if any(text.strip() for text in select(body, ".//w:t/text()")):
        message = "The template's own text was left out; to fill it in instead, use `edit`."
        findings.append(Finding("template_text_dropped", message))
    last = next(iter(children(body, "sectPr")), element("<w:sectPr/>"))
    # A section shows the headers of those before it, where it has none of its own.
    for reference in reversed(select(body, "w:p//w:headerReference | w:p//w:footerReference")):
        if not any(
            attribute(own, "type") == attribute(reference, "type") for own in last.iter(reference.tag)
        ):
            last.insert(0, reference)
    body[:] = [last]
    for numbering in children(last, "pgNumType"):
        numbering.attrib.pop(f"{{{WORD}}}start", None)
    used, links = set(select(root, "//@r:id")), package.relationships(package.main)
    package.unrelate(
        package.main, *(key for key in links if key not in used and links[key].kind not in _DESIGN)
    )
    for settings in map(package.tree, package.related(package.main, "settings")):
        for setting in select(settings, " | ".join(f"w:{name}" for name in _OLD_SETTINGS)):
            remove(setting)


def _blank(details: Details, scale: Scale) -> Package:
    width, height = sorted(map(twips, PAPER_SIZES[details.paper]), reverse=details.landscape)
    sides = {"top": scale.margin, "right": MARGIN, "bottom": scale.margin, "left": MARGIN}
    sides |= dict.fromkeys(("header", "footer"), HEADER_MARGIN)
    margins = " ".join(f'w:{side}="{twips(room)}"' for side, room in sides.items())
    orientation = "landscape" if details.landscape else "portrait"
    document = (
        f"<w:document {declared('wr')}><w:body><w:sectPr>"
        f'<w:pgSz w:w="{width}" w:h="{height}" w:orient="{orientation}"/>'
        f'<w:pgMar {margins} w:gutter="0"/></w:sectPr></w:body></w:document>'
    )
    east_asian = f' w:eastAsia="{east_asian_tag(details.language)}"' if details.language.font else ""
    settings = (
        f'<w:settings xmlns:w="{WORD}"><w:compat><w:compatSetting w:name="compatibilityMode"'
        ' w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>'
        f'<w:themeFontLang w:val="{details.language.latin_tag}"{east_asian}/></w:settings>'
    )
    package = Package.blank()
    main, _ = package.add("", "officeDocument", "word/document.xml", word_type("document.main"), document)
    package.add(main, "settings", "word/settings.xml", word_type("settings"), settings)
    package.add(
        main, "theme", "word/theme/theme1.xml", THEME_TYPE, theme_xml(details.theme, details.language)
    )
    return package
