"""New captions of tables and figures, counted with those that the document has."""

import re

from artifacts.documents.content.spans import cut, joined
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.looks import style_id
from artifacts.documents.formats.word.editing.models import Model
from artifacts.documents.formats.word.editing.new_text import Writer
from artifacts.documents.formats.word.editing.properties import ensure, looks_of, put
from artifacts.documents.formats.word.editing.sites import Site
from artifacts.documents.formats.word.field_results import fields_in
from artifacts.documents.package.elements import Element, attribute, find, local

# A caption's label, its number, and what parts that from its words.
_CAPTION = re.compile(r"([^\W\d]{1,12}\.?)(?:\s*\d+(?:[-.–]\d+)*|(?=[:：]))([\s.:：．、–—-]*)")
_LABELS = ("Table", "Figure", "表", "圖", "图", "図")
_LONGEST_CAPTION = 100


class Captions:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._writer = draft, draft.shared(Writer)

    def for_text(self, text: str, site: Site) -> tuple[Model | None, Element] | None:
        """Its model and its paragraph, if the text is a caption."""
        if model := self._labelled(text, site):
            return model, self._like(model, text, site.part)
        is_first = local(site.holder) == "body" and _label_of(text) in _LABELS
        return (None, self._first(text, site)) if is_first else None

    def for_picture(self, text: str, site: Site) -> Element:
        if found := self.for_text(text, site):
            return found[1]
        model = site.flow.nearest(
            site.gap, "figure's caption", lambda each: each.is_caption and _is_below_drawing(each, site)
        )
        if model:
            return self._like(model, text, site.part)
        paragraph = self._blank(None, site.part)
        paragraph.extend(self._writer.runs(text, self._writer.body_font, site.part))
        return paragraph

    def for_table(self, text: str, site: Site) -> Element:
        """It is counted, like any caption of a table."""
        label = "" if _label_of(text) else f"{self._draft.design.details.language.table}: "
        found = self.for_text(joined(label, text), site)
        paragraph = found[1] if found else self._writer.paragraph(None, text, site.part)
        put(ensure(paragraph, "pPr"), "keepNext")
        return paragraph

    def _blank(self, model: Model | None, part: str) -> Element:
        paragraph = self._writer.paragraph(model, "", part)
        if model is None:
            put(ensure(paragraph, "pPr"), "pStyle", val=style_id(self._draft, "caption"))
        return paragraph

    def _labelled(self, text: str, site: Site) -> Model | None:
        """A caption of the document that begins as this text does, with "Table 3" or "圖 2"."""
        if not (label := _label_of(text)):
            return None
        return site.flow.nearest(
            site.gap,
            ("caption", label),
            lambda each: (
                each.text.startswith(label)
                and (
                    each.is_caption
                    or (label in _LABELS and _label_of(each.text) == label and each.is_ordinary)
                )
            ),
        )

    def _first(self, text: str, site: Site) -> Element:
        """Of its kind, and like those of any other kind."""
        model, match = (
            site.flow.nearest(site.gap, "caption", lambda each: each.is_caption),
            _CAPTION.match(text),
        )
        assert match is not None
        paragraph = self._blank(model, site.part)
        if match[1] in ("Table", "表") and "tablecaption" in self._draft.styles:
            put(ensure(paragraph, "pPr"), "pStyle", val=style_id(self._draft, "Table Caption"))
        writer, looks = self._writer, model.looks if model else self._writer.body_font
        paragraph.append(writer.run(f"{match[1]} ", looks))
        paragraph.extend(
            [
                *writer.field_start(rf"SEQ {match[1]} \* ARABIC", looks),
                writer.run("1", looks),
                writer.field_edge("end", looks),
            ]
        )
        paragraph.extend(writer.runs(cut(text, match.start(2), len(text)), looks, site.part))
        return paragraph

    def _like(self, model: Model, text: str, part: str) -> Element:
        """With the model's own label and counting field, whose number is worked out afterwards."""
        counts = [field for field in fields_in(model.element) if field.kind == "SEQ" and field.texts]
        own, typed = _CAPTION.match(model.text), _CAPTION.match(text)
        if not counts or not own:
            return self._writer.paragraph(model, text, part)
        paragraph, last = self._writer.paragraph(model, "", part), counts[-1].texts[-1]
        is_past = False
        for member in model.element.xpath("*[local-name()='ins']/* | *"):
            if local(member) in ("r", "fldSimple"):
                paragraph.append(looks_of(member))
                is_past = is_past or last in member.iter()
                if is_past and (
                    local(member) == "fldSimple" or attribute(find(member, "fldChar"), "fldCharType") == "end"
                ):
                    break
        words = cut(text, typed.end(), len(text)) if typed and typed[1] == own[1] else text
        paragraph.append(self._writer.run(own[2] or " ", model.looks))
        paragraph.extend(self._writer.runs(words, model.looks, part))
        return paragraph


def _label_of(text: str) -> str:
    """Of a caption. Empty for any other text, such as the sentence "Table 3 shows the sums."."""
    if not (match := _CAPTION.match(text)):
        return ""
    is_sentence = (
        text[match.end() :][:1].islower() or text.endswith((".", "。")) or len(text) > _LONGEST_CAPTION
    )
    is_parted = match[2].strip() or match.end() == len(text) or (match[2] and not is_sentence)
    return match[1] if is_parted else ""


def _is_below_drawing(caption: Model, site: Site) -> bool:
    above = site.flow.beside(caption, -1)
    return above is not None and above.has_drawing
