"""The paragraphs that a document already has, as models for new ones."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from itertools import chain, islice, takewhile, zip_longest

from artifacts.documents.content.blocks import BULLET
from artifacts.documents.content.clause_numbers import number_before, shape_of
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.properties import signature
from artifacts.documents.formats.word.editing.targets import members
from artifacts.documents.formats.word.field_results import fields_in
from artifacts.documents.formats.word.runs import is_on
from artifacts.documents.package.elements import Element, attribute, find, integer, local, namespace

_SPECIAL_STYLE = re.compile(
    r"title|subtitle|byline|caption|toc .*|table of figures|index .*|.*quote|code|rule|figure|date|signature|closing"
    r"|labelled line|company .*|equation"
)
# So many characters are more than a line that stands as a heading has.
_SHORT = 70
_SAMPLED = 300
_LARGER, _DEFAULT_SIZE = 1.25, 20
# Not those of links, deletions and text boxes.
_OWN_TEXTS = (
    "(. | w:ins | w:moveTo | w:smartTag | w:sdt/w:sdtContent | w:fldSimple)/w:r[not(w:rPr/w:vanish)]/w:t"
)


class Model:
    """A paragraph or table as it was read."""

    def __init__(self, draft: Draft, element: Element) -> None:
        self._draft, self._styles, self.element = draft, draft.view.styles, element
        self.at = draft.targets.address_of(element)
        self.is_table = local(element) == "tbl"
        self.properties = find(element, "pPr")
        passage = None if self.is_table else draft.targets.passage_of(element)
        pieces = passage.map.pieces if passage else []
        is_numbered = bool(pieces) and pieces[0].kind == "automatic numbering"
        self._number = pieces[0].text.strip() if is_numbered else ""
        self.pieces = pieces[is_numbered:]
        self.text = "".join(piece.text for piece in self.pieces).strip()

    @cached_property
    def style(self) -> str:
        return self._styles.name(self.properties)

    @cached_property
    def level(self) -> int:
        """Of a heading; otherwise 0."""
        return self._styles.heading_level(self.properties) if self.text else 0

    @cached_property
    def list_id(self) -> str:
        return self._styles.inherited(self.properties, "numPr", "numId").lstrip("0") if self.text else ""

    @cached_property
    def depth(self) -> int:
        return integer(self._styles.inherited(self.properties, "numPr", "ilvl"))

    @cached_property
    def marker(self) -> str:
        """Its automatic number, or a hyphen for any bullet."""
        return self._number or (BULLET if self.list_id in self._draft.list_ids and not self.level else "")

    @cached_property
    def typed_number(self) -> tuple[str, str]:
        number, gap = ("", "") if self.marker else number_before(self.text)
        is_figure = number.isdecimal() and not self.level
        return ("", "") if is_figure or self.style.startswith("toc ") else (number, gap)

    @property
    def number(self) -> str:
        return self._number or self.typed_number[0]

    @cached_property
    def shape(self) -> str:
        return shape_of(self.number)

    @property
    def is_item(self) -> bool:
        return bool(self.marker) and not self.level

    @cached_property
    def has_drawing(self) -> bool:
        return (
            not self.is_table
            and next(self.element.iter("{*}drawing", "{*}pict", "{*}object"), None) is not None
        )

    @cached_property
    def is_blank(self) -> bool:
        """It holds nothing but perhaps a page break."""
        if self.is_table or self.text or self.has_drawing:
            return False
        if any((each.text or "").strip() for each in self.element.iter("{*}t")):
            return False
        return next(self.element.iter("{*}sectPr", "{*}fldChar", "{*}delText"), None) is None

    @cached_property
    def is_caption(self) -> bool:
        return bool(self.text) and (
            self.style in ("caption", "table caption")
            or any(f.kind == "SEQ" for f in fields_in(self.element))
        )

    @cached_property
    def is_bold_line(self) -> bool:
        """A heading in all but its style."""
        if not 0 < len(self.text) < _SHORT or self.level or self.text.endswith(("。", ".", ":", "：")):
            return False
        return all(is_on(find(looks, "b")) for looks, text in self.stretches if text.strip())

    def is_larger_line(self, body: "Model") -> bool:
        """A heading only by the size of its type."""
        return self.is_ordinary and len(self.text) < _SHORT and self._size >= _LARGER * body._size

    @cached_property
    def _size(self) -> int:
        styled = (find(style, "rPr") for style in self._styles.of(self.properties))
        sizes = (attribute(find(each, "sz")) for each in (self.looks, *styled, self._styles.run_defaults))
        return integer(next(filter(None, sizes), ""), _DEFAULT_SIZE)

    @cached_property
    def is_ordinary(self) -> bool:
        is_special = self.level or self.marker or _SPECIAL_STYLE.fullmatch(self.style)
        return bool(self.text) and not (is_special or self.is_bold_line or self.is_caption)

    @cached_property
    def stretches(self) -> list[tuple[Element | None, str]]:
        """The properties and the text of each run of ordinary text."""
        special = {piece.node for piece in self.pieces if piece.kind}
        texts = self.element.xpath(_OWN_TEXTS, namespaces={"w": namespace(self.element)[1:-1]})
        return [
            (find(each.getparent(), "rPr"), each.text) for each in texts if each.text and each not in special
        ]

    @cached_property
    def looks(self) -> Element | None:
        """Of most of its text, leaving aside a label at its start; in an empty one, of its mark."""
        stretches = self.stretches[len(self._label) :]
        weights: Counter[object] = Counter()
        for looks, text in stretches:
            weights[signature(looks, "lang", "noProof")] += len(text)
        if not weights:
            return find(self.properties, "rPr")
        most = weights.most_common(1)[0][0]
        return next(looks for looks, _ in stretches if signature(looks, "lang", "noProof") == most)

    @cached_property
    def _label(self) -> list[tuple[Element | None, str]]:
        label = list(takewhile(lambda each: is_on(find(each[0], "b")), self.stretches))
        rest = "".join(text for _, text in self.stretches[len(label) :])
        return label if rest.strip() and sum(len(text) for _, text in label) < _SHORT else []

    @property
    def label(self) -> tuple[Element | None, str] | None:
        """The looks and the last sign of a bold opening, such as "Payment." or "Name:"."""
        words = "".join(text for _, text in self._label).strip()
        return (self._label[0][0], words[-1]) if words.endswith((".", ":", "：", "）")) else None


class Flow:
    """The paragraphs and tables of the body, or of one cell, note, header or text box."""

    def __init__(self, draft: Draft, holder: Element) -> None:
        self._draft = draft
        self.elements = [each for each in members(holder) if draft.targets.address_of(each)]
        self.positions = {element: index for index, element in enumerate(self.elements)}
        self._models: dict[int, Model] = {}
        self._absent: set[Hashable] = set()

    def __getitem__(self, index: int) -> Model:
        if index not in self._models:
            self._models[index] = Model(self._draft, self.elements[index])
        return self._models[index]

    def get(self, index: int) -> Model | None:
        return self[index] if 0 <= index < len(self.elements) else None

    def beyond(self, index: int, step: int) -> Iterator[Model]:
        """From the one beside `index` on, in this direction."""
        return map(self.__getitem__, range(index + step, len(self.elements) if step > 0 else -1, step))

    def beside(self, model: Model, step: int) -> Model | None:
        """The nearest on that side that is not blank."""
        return next(
            (each for each in self.beyond(self.positions[model.element], step) if not each.is_blank), None
        )

    def nearest(self, gap: int, key: Hashable, is_wanted: Callable[[Model], object]) -> Model | None:
        """To the gap before this index. `key` stands for the question, which is not asked twice in vain."""
        if key not in self._absent:
            around = chain.from_iterable(zip_longest(self.beyond(gap, -1), self.beyond(gap - 1, 1)))
            if found := next((each for each in around if each and is_wanted(each)), None):
                return found
        self._absent.add(key)
        return None

    def blanks_before(self, model: Model) -> list[Element]:
        """Some authors set headings, or all paragraphs, apart with empty ones."""
        index = self.positions[model.element]
        blanks = [
            each.element for each in islice(takewhile(lambda each: each.is_blank, self.beyond(index, -1)), 2)
        ]
        if index and (model.level or model.is_bold_line or model.is_table):
            # More than two only fill a page.
            return blanks[::-1]
        return self.habitual_blank(model)

    def habitual_blank(self, model: Model) -> list[Element]:
        """The empty paragraph that sets this one apart, where each is set apart so."""
        index = self.positions[model.element]
        before, after, earlier = (self.get(index + step) for step in (-1, 1, -3))
        # At an end of the text, the paragraph next but one must show the habit.
        sides = (before or self.get(index + 3), after or earlier)
        spacer = before or after
        is_habit = spacer and all(each and each.is_blank for each in sides) and not model.is_table
        return (
            [spacer.element]
            if spacer and is_habit and next(spacer.element.iter("{*}br"), None) is None
            else []
        )

    @cached_property
    def commonest(self) -> Model | None:
        """The ordinary paragraph that looks like most of the text."""
        step = len(self.elements) // _SAMPLED + 1
        ordinary = [
            each for each in map(self.__getitem__, range(0, len(self.elements), step)) if each.is_ordinary
        ]
        keys: list[object] = [
            (signature(each.properties, "rPr"), signature(each.looks, "lang")) for each in ordinary
        ]
        weights: Counter[object] = Counter()
        for key, model in zip(keys, ordinary, strict=True):
            weights[key] += len(model.text)
        return ordinary[keys.index(weights.most_common(1)[0][0])] if ordinary else None


def holder_of(block: Element) -> Element:
    return next(
        each for each in block.iterancestors() if local(each) not in ("sdt", "sdtContent", "customXml")
    )


def ends_section(block: Element) -> bool:
    return find(block, "pPr", "sectPr") is not None


def is_centred(model: Model) -> bool:
    return attribute(find(model.properties, "jc")) in ("center", "right", "end")
