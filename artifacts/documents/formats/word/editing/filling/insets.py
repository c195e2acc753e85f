"""Fills what stands in a new paragraph besides its words: fields, controls, pictures and links."""

import re
from collections.abc import Mapping
from dataclasses import replace

from artifacts.documents.content.blocks import Picture
from artifacts.documents.content.templates import links
from artifacts.documents.content.templates.filling import Filling
from artifacts.documents.content.templates.scope import CURRENT, Scope
from artifacts.documents.content.templates.tags import has_tags
from artifacts.documents.formats.ooxml.markup import element, require_transitional
from artifacts.documents.formats.word.editing import frames
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.filling import controls, merge_fields
from artifacts.documents.formats.word.editing.filling.fields import Field, fields_of
from artifacts.documents.formats.word.editing.filling.paragraphs import own, run_like, shell
from artifacts.documents.formats.word.editing.properties import set_value
from artifacts.documents.formats.word.review.dropping import unwrap
from artifacts.documents.package.elements import (
    RELATIONSHIP_NAMESPACES,
    Element,
    attribute,
    find,
    integer,
    local,
    remove,
)

_PICTURE_FILE = re.compile(r"(?i).+\.(png|jpe?g|gif|webp|bmp|tiff?)")
# Word's own margins of a cell, in points.
_CELL_MARGINS = 10.8


class Insets:
    def __init__(self, draft: Draft, part: str, filling: Filling) -> None:
        self._draft, self._package, self._part, self._filling = draft, draft.package, part, filling
        self.has_merged = False

    def drawing(self, picture: Picture, place: Element) -> Element:
        """`place` is the template's paragraph. In a cell, a picture of no stated size is no wider than that."""
        from artifacts.documents.formats.word.writing.figures import picture_run

        require_transitional(self._package)
        width = find(next(place.iterancestors("{*}tc"), None), "tcPr", "tcW")
        room = integer(attribute(width, "w")) / 20 - _CELL_MARGINS if attribute(width, "type") == "dxa" else 0
        if room > 0 and not picture.is_sized and (picture.share or picture.width > room):
            scale = room * (picture.share or 1) / picture.width
            picture = replace(
                picture,
                width=picture.width * scale,
                height=picture.height * scale,
                share=0,
                is_sized=bool(picture.share),
            )
        return element(picture_run(self._draft.design, self._part, picture))[0]

    def fill(self, paragraph: Element, place: Element, scope: Scope, scopes: Mapping[Element, Scope]) -> bool:
        """`scopes` are those of what a loop within it repeated. Returns whether a merge field was filled."""

        def scope_of(node: Element) -> Scope:
            return next((scopes[each] for each in (node, *node.iterancestors()) if each in scopes), scope)

        has_merged = False
        for field in list(fields_of([paragraph])):
            has_merged |= self._field(field, place, scope_of(field.nodes[0]))
        for each in own(paragraph, "sdt", "docPr", "hyperlink"):
            if local(each) == "sdt":
                self.control(each, place, scope_of(each))
            elif local(each) == "docPr":
                self._described(each, scope_of(each))
            elif has_tags(links.as_typed(address := self._package.target(self._part, each))):
                if new := links.filled_address(address, self._filling, scope_of(each)):
                    key = self._package.relate(self._part, "hyperlink", new, external=True)
                    each.set(RELATIONSHIP_NAMESPACES[self._package.is_strict] + "id", key)
                else:
                    unwrap(each, list(each))
        self.has_merged |= has_merged
        return has_merged

    def _field(self, field: Field, place: Element, scope: Scope) -> bool:
        filling = self._filling
        if missing := [name for name in field.names if not merge_fields.known(name, filling, scope)]:
            filling.left.update((f"«{name}»", None) for name in missing)
        elif field.kind == "HYPERLINK" and (field.names or has_tags(links.as_typed(field.typed))):
            self._link(field, scope)
        elif field.names and (field.kind == "INCLUDEPICTURE" or self._is_picture(field, scope)):
            tag = f"{{{{{merge_fields.known(field.names[0], filling, scope)}}}}}"
            run = shell(field.model)
            run.extend([self.drawing(picture, place)] if (picture := filling.picture(tag, scope)) else [])
            merge_fields.replace(field, [run])
            return True
        elif field.names and field.kind in merge_fields.KINDS:
            result = merge_fields.result_of(field, filling, scope)
            merge_fields.replace(field, [run_like(model, text) for text, model in result if text])
            return True
        else:
            filling.left.update((f"«{name}» in a {field.kind} field", None) for name in field.names)
        return False

    def _is_picture(self, field: Field, scope: Scope) -> bool:
        name = field.name and merge_fields.known(field.name, self._filling, scope)
        return bool(name) and isinstance(scope.get(tuple(name.split("."))), dict)

    def _link(self, field: Field, scope: Scope) -> None:
        """A link that is stored as a field."""
        code = "".join(
            f"{{{{{merge_fields.known(each.name, self._filling, scope)}}}}}"
            if isinstance(each, Field)
            else each[0]
            for each in field.code
        )
        if not (match := re.search(r'"([^"]*)"|(\{\{.*\}\})', code)):
            return
        address = links.filled_address(match[1] or match[2] or "", self._filling, scope)
        code = f'{code[: match.start()]}"{address}"{code[match.end() :]}'
        if local(field.nodes[0]) == "fldSimple":
            set_value(field.nodes[0], "instr", code)
            return
        for inner in (each for each in field.code if isinstance(each, Field)):
            merge_fields.replace(inner, [])
        first, *others = (
            each for each in field.nodes if local(each) == "instrText" and each.getparent() is not None
        )
        first.text = code
        for each in others:
            remove(each)

    def control(self, control: Element, place: Element, scope: Scope) -> None:
        filling, names = self._filling, controls.names_of(control)
        name = next((name for name in names if filling.has(name, scope)), "")
        # In a section that repeats for plain values, whichever control there is takes the value.
        if not name and names and not isinstance(scope.names.get(CURRENT, {}), dict):
            name = CURRENT
        if not name or next(control.iterdescendants("{*}sdt"), None) is not None:
            if names and not name and find(control, "sdtPr", "showingPlcHdr") is not None:
                filling.left[f"the control {names[0]}"] = None
            return
        tag = f"{{{{{name}}}}}"
        if controls.kind_of(control) == "picture":
            shown = next(frames.pictures_in(control), None)
            if shown is not None and (picture := filling.picture(tag, scope)):
                frames.show(self._package, self._part, shown, [], picture)
                controls.release(control)
            elif filling.has(name, scope):
                for each in list(control.iter("{*}drawing")):
                    remove(each)
                unwrap(
                    control, [each for content in control.iterchildren("{*}sdtContent") for each in content]
                )
        elif part := filling.part(tag, scope):
            drawing = self.drawing(part.picture, place) if part.picture else None
            controls.fill_control(control, name, part.value, drawing)
        else:
            filling.left[f"the control {name}"] = None

    def _described(self, properties: Element, scope: Scope) -> None:
        """A picture whose description is a tag is swapped for the picture that the tag names."""
        filling = self._filling
        drawing = next(properties.iterancestors())
        shown = next(frames.pictures_in(drawing), None)
        for word in ("descr", "title"):
            if not has_tags(text := properties.get(word, "")):
                continue
            count, part = filling.count, filling.part(text, scope)
            filling.count = count
            if (
                shown is None
                or not part
                or not (part.picture or not part.text or _PICTURE_FILE.fullmatch(part.text))
            ):
                new = filling.text(text, scope)
                for each in drawing.iter("{*}docPr", "{*}cNvPr"):
                    each.attrib.update({word: new} if each.get(word) == text else {})
            elif picture := filling.picture(text, scope):
                run = next(drawing.iterancestors("{*}r"))
                frames.show(self._package, self._part, shown, list(frames.twins_of(shown, run)), picture)
            else:
                remove(
                    next(each for each in drawing.iterancestors() if local(next(each.iterancestors())) == "r")
                )
