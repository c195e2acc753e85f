"""A docx's texts with tags, and its merge fields and content controls as the tags that they amount to."""

from collections.abc import Iterator

from artifacts.documents.content.templates import links
from artifacts.documents.formats.word.editing.filling import controls
from artifacts.documents.formats.word.editing.filling.fields import fields_of
from artifacts.documents.formats.word.editing.filling.paragraphs import Paragraph
from artifacts.documents.package.elements import Element, find, local
from artifacts.documents.package.parts import Package

_FILTERS = {"picture": "|image", "date": "|date"}


def template_texts(package: Package) -> list[str]:
    """For `needs`. Empty if it only has controls that are filled in already."""
    texts: list[tuple[str, bool]] = []
    for part in (package.main, *package.related(package.main, "header", "footer", "footnotes", "endnotes")):
        texts += _texts(package, part, package.xml(part)) if package.entry(part).file_size else ()
    return [text for text, _ in texts] if any(is_blank for _, is_blank in texts) else []


def _texts(package: Package, part: str, root: Element) -> Iterator[tuple[str, bool]]:
    """Each, and whether it waits for a value."""
    for each in root.iter("{*}p", "{*}sdt", "{*}docPr", "{*}hyperlink"):
        found = []
        if local(each) == "sdt":
            yield from _control(each)
        elif local(each) == "p":
            found = [Paragraph([each]).text] if any("{" in (t.text or "") for t in each.iter("{*}t")) else []
            for field in (
                fields_of([each]) if next(each.iter("{*}instrText", "{*}fldSimple"), None) is not None else ()
            ):
                kind = "|date" if "\\@" in field.typed else "|number" if "\\#" in field.typed else ""
                found += [
                    links.as_typed(field.typed),
                    *(f"{{{{{name}{kind * bool(field.name)}}}}}" for name in field.names),
                ]
        elif local(each) == "hyperlink":
            found = [links.as_typed(package.target(part, each))]
        else:
            is_picture = each.find("../{*}graphic/{*}graphicData/{*}pic") is not None
            text = each.get("descr") or each.get("title") or ""
            found = [f"{text[:-2]}|image}}}}" if is_picture and text[:2] + text[-2:] == "{{}}" else text]
        yield from ((text, True) for text in found if "{{" in text or "{%" in text)


def _control(control: Element) -> Iterator[tuple[str, bool]]:
    if not (names := controls.names_of(control)):
        return
    sections = [
        each for each in control.iterancestors("{*}sdt") if controls.kind_of(each) == "repeatingSection"
    ]
    holders = [own[0] for each in reversed(sections) if (own := controls.names_of(each))]
    name = names[0] if "." in names[0] else ".".join([*holders, names[0]])
    kind, is_blank = controls.kind_of(control), find(control, "sdtPr", "showingPlcHdr") is not None
    if kind == "repeatingSection":
        yield f"{{% for _ in {name} %}}{{% endfor %}}", True
    elif kind == "checkbox":
        yield f"{{% if {name}|default(false) %}}{{% endif %}}", False
    else:
        yield f"{{{{{name}{'' if is_blank else '|default'}{_FILTERS.get(kind, '')}}}}}", is_blank
