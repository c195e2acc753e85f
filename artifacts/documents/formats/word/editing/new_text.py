"""New runs and paragraphs for a docx, with the links, footnotes and page numbers that their Markdown asks for."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from itertools import groupby

from artifacts.documents.content.markdown.fragment import Fragment
from artifacts.documents.content.spans import Span, anchor_of, cut, spans_of
from artifacts.documents.content.text_map import NOTE_MARK
from artifacts.documents.errors import InputError
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.looks import apply_span, style_id
from artifacts.documents.formats.word.editing.models import Model
from artifacts.documents.formats.word.editing.notes import Notes
from artifacts.documents.formats.word.editing.properties import drop, ensure, looks_of, made, put, set_value
from artifacts.documents.formats.word.editing.sites import Sites
from artifacts.documents.package.elements import (
    RELATIONSHIP_NAMESPACES,
    XML_SPACE,
    Element,
    attribute,
    find,
    local,
)

# As `extract` shows the fields that have no stored result.
PAGE_FIELDS = {"[page]": "PAGE", "[pages]": "NUMPAGES"}
# What a model's text may have, and new text must not take from it.
_NOT_INHERITED = ("vanish", "specVanish", "webHidden", "strike", "dstrike", "vertAlign", "highlight", "oMath")


class Writer:
    """`notes` has the texts of the new footnotes of the operation at hand, by their marks."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self.notes: Mapping[str, str] = {}
        self._noted: set[str] = set()

    @contextmanager
    def noting(self, content: Fragment) -> Iterator[None]:
        self.notes, self._noted = content.notes, set()
        yield
        if unused := [mark for mark in self.notes if mark not in self._noted]:
            raise InputError(f"The note {unused[0]} has a text, but no mark stands for it in the new words.")

    def paragraph(self, model: Model | None, text: str, part: str) -> Element:
        paragraph = made(self._draft.body, "p")
        if model and model.properties is not None:
            paragraph.append(properties := looks_of(model.properties))
            drop(properties, "framePr", "divId")
            drop(find(properties, "rPr"), *_NOT_INHERITED)
        looks, (label_looks, sign) = (model.looks, model.label or (None, "")) if model else (None, (None, ""))
        looks = looks if model else self.body_font
        end = text.find(sign, 1, 60) + 1 if sign and not any(span.bold for span in spans_of(text)) else 0
        is_label = (
            0 < end < len(text) and len(text[:end].split()) < 6 and (text[end] == " " or not sign.isascii())
        )
        if is_label and not text[end - 2].isdigit():
            paragraph.extend(self.runs(cut(text, 0, end), label_looks, part))
            text = cut(text, end, len(text))
        paragraph.extend(self.runs(text, looks, part))
        return paragraph

    def runs(self, text: str, looks: Element | None, part: str) -> Iterator[Element]:
        for link, spans in groupby(spans_of(text), lambda span: span.link):
            is_link = bool(link) and self.lead(holder := made(self._draft.body, "hyperlink"), link, part)
            runs = [run for span in spans for run in self._runs(span, looks, part, is_link)]
            if not is_link:
                yield from runs
            else:
                holder.extend(runs)
                yield holder

    def marks_in(self, text: str, part: str) -> Iterator[re.Match[str]]:
        """Those that stand for a note or a field."""
        is_margin = local(self._draft.package.tree(part)) in ("hdr", "ftr")
        own = (*self.notes, *(PAGE_FIELDS if is_margin else ()))
        return re.finditer("|".join([NOTE_MARK, *map(re.escape, own)]), text) if "[" in text else iter(())

    def for_mark(self, mark: str, looks: Element | None, part: str) -> list[Element]:
        if mark in PAGE_FIELDS:
            return [
                *self.field_start(PAGE_FIELDS[mark], looks),
                self.run("1", looks),
                self.field_edge("end", looks),
            ]
        if mark not in self.notes:
            raise InputError(f"{mark} needs its text on a line of its own, as in `{mark}: The note.`")
        if part != self._draft.package.main:
            raise InputError("A footnote can stand only in the body, not in a header, a note or a comment.")
        self._noted.add(mark)
        return [self._footnote(self.notes[mark])]

    def equation(self, tex: str) -> Element:
        from artifacts.documents.formats.ooxml.markup import element, require_transitional
        from artifacts.documents.formats.ooxml.math_writer import math_xml

        require_transitional(self._draft.package)
        return element(f"<w:p>{math_xml(tex)}</w:p>")[0]

    def field_start(self, code: str, looks: Element | None) -> list[Element]:
        run = self.run("", looks)
        run.append(instruction := made(run, "instrText"))
        instruction.text = f" {code} "
        instruction.set(XML_SPACE, "preserve")
        return [self.field_edge("begin", looks), run, self.field_edge("separate", looks)]

    def field_edge(self, kind: str, looks: Element | None) -> Element:
        run = self.run("", looks)
        run.append(made(run, "fldChar", fldCharType=kind))
        return run

    def run(self, text: str, looks: Element | None) -> Element:
        run = made(self._draft.body, "r")
        if looks is not None and len(properties := looks_of(looks)):
            drop(properties, *_NOT_INHERITED)
            run.append(properties)
        for piece in filter(None, re.split("([\t\n])", text)):
            run.append(element := made(run, {"\t": "tab", "\n": "br"}.get(piece, "t")))
            if local(element) == "t":
                element.text = piece
                element.set(XML_SPACE, "preserve")
        return run

    def show_as_link(self, properties: Element) -> None:
        put(properties, "rStyle", val=style_id(self._draft, "Hyperlink"))
        drop(properties, "color")

    def bookmark_for(self, link: str) -> str:
        """The name of a bookmark on the heading that a link such as #warranty means. Empty if there is none."""
        draft = self._draft
        if (heading := self._headings.get(link[1:].casefold())) is None:
            draft.report.warn("link_dropped", f"No heading is called {link!r}; the link's text was kept.")
            return ""
        names = (attribute(each, "name") for each in heading.iter("{*}bookmarkStart"))
        if name := next((each for each in names if each != "_GoBack"), ""):
            return name
        name = f"_Link{(key := draft.reviser.next_id()):0>9}"
        ensure(heading, "pPr").addnext(made(heading, "bookmarkStart", id=key, name=name))
        heading.append(made(heading, "bookmarkEnd", id=key))
        return name

    @cached_property
    def body_font(self) -> Element | None:
        """For text that has no model, where the author set the font by hand and not in the styles."""
        commonest = self._draft.shared(Sites).flow(self._draft.body).commonest
        if commonest is None or (fonts := find(commonest.looks, "rFonts")) is None:
            return None
        (looks := made(fonts, "rPr")).append(looks_of(fonts))
        return looks

    def _footnote(self, text: str) -> Element:
        """Returns the run that refers to it."""
        notes = self._draft.shared(Notes)
        (part, note), model = notes.new_note("footnote"), notes.model
        note.append(paragraph := self.paragraph(model, "", part))
        if model is None:
            put(ensure(paragraph, "pPr"), "pStyle", val=style_id(self._draft, "footnote text"))
        looks = model.looks if model else self.body_font
        paragraph.extend([notes.mark("footnoteRef"), self.run(" ", looks), *self.runs(text, looks, part)])
        self._draft.inserted([paragraph])
        return notes.mark("footnoteReference", id=attribute(note, "id"))

    @cached_property
    def _headings(self) -> dict[str, Element]:
        targets = self._draft.targets
        elements = [
            targets.located[at].elements[0] for at in reversed(targets.levels) if at in targets.located
        ]
        return {anchor_of(Model(self._draft, each).text): each for each in elements}

    def lead(self, holder: Element, link: str, part: str) -> bool:
        """Has a `hyperlink` lead there, if it can."""
        package = self._draft.package
        if not link.startswith("#"):
            holder.attrib.clear()
            key = package.relate(part, "hyperlink", link, external=True)
            holder.set(RELATIONSHIP_NAMESPACES[package.is_strict] + "id", key)
        elif name := self.bookmark_for(link):
            holder.attrib.clear()
            set_value(holder, "anchor", name)
        return bool(holder.attrib)

    def _runs(self, span: Span, looks: Element | None, part: str, is_link: bool) -> Iterator[Element]:
        if span.math:
            yield self.equation(span.text)
            return
        position = 0
        for mark in (*(() if span.code else self.marks_in(span.text, part)), None):
            if words := span.text[position : mark.start() if mark else None]:
                run = self.run(words, looks)
                if span != Span(span.text):
                    apply_span(self._draft, ensure(run, "rPr"), span)
                if is_link:
                    self.show_as_link(ensure(run, "rPr"))
                yield run
            if mark:
                position = mark.end()
                yield from self.for_mark(mark[0], looks, part)
