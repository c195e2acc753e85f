"""Gives headings and captions their anchors, and resolves links, `@fig:x` and "Table 1" to them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from artifacts.documents.content.block_texts import caption_of, captioned, with_inner, with_texts
from artifacts.documents.content.blocks import Caption, Equation, Heading, ListItem, NewBlock, every_block
from artifacts.documents.content.details import Details
from artifacts.documents.content.numbering.labels import NUMBER, WORDS, label_of, word_of
from artifacts.documents.content.numbering.typed import Typed
from artifacts.documents.content.spans import Span, anchor_of, joined, spans_of
from artifacts.documents.content.text_width import WIDE
from artifacts.documents.content.title import title_index

# In Chinese only after such a word as 見 or 依: 代表 1 名 names no table, and 民法第三條 no clause of ours.
# Nor does "Section 2 of the Act".
_MENTION = re.compile(
    r"(?<![A-Za-z》」』])(?:(?<![\u4e00-\u9fff])|(?<=[如見见於于在與与和及由從从據据考照閱阅詳详至到或下上的依按約约反])|(?=[A-Z]))"
    rf"(?:({WORDS})[ \xa0]?({NUMBER})(?![\d%]|[,.-]\d| ?[名位個个篇次份張张])"
    r"|(?:(?:[Ss]ection|[Cc]lause|[Cc]hapter|[Aa]rticle)[ \xa0]|§ ?|第 ?)"
    r"(\d{1,3}(?:\.\d{1,3})*+(?![\dA-Za-z])|[一二三四五六七八九十]{1,4})( ?[條条章節节])?)"
    r"(?! (?:of|in) (?:the )?[A-Z]|\(\w+\) of (?:the )?[A-Z])"
)
# These are compiled only when they are needed. The space in 見 @fig:a only sets the @ apart.
_NEEDLESS_SPACE = f"[{WIDE}] [{WIDE}]"
_SECTION_WORD = r"(?i)(\b(section|chapter|clause|article)s?|[第§])\s?$"
_EQUATION_WORD = r"(?i)(\b(equations?|eqs?\.|formula)|(?<![方模形格正])式)\s?$"
_CAPTION_WORD = rf"(?i)(?<![A-Za-z代發发地])({WORDS})s?\s?$"


class _Target(NamedTuple):
    """One that `is_counted` has a number that a field can show."""

    anchor: str
    word: str
    number: str
    text: str
    is_counted: bool
    is_heading: bool = False
    is_equation: bool = False


class References:
    def __init__(self, blocks: Sequence[NewBlock], details: Details, typed: Typed, is_report: bool) -> None:
        self._details, self._typed, self._is_report = details, typed, is_report
        self._asked = {anchor for block in every_block(blocks) if (anchor := _anchor(block))}
        self._given: set[str] = set()
        self._repeats: Counter[str] = Counter()
        # The anchor for each name that a link may use.
        self._names: dict[str, str] = {}
        self._targets: dict[str, _Target] = {}
        self._sections: dict[str, _Target | None] = {}
        self._labels: dict[tuple[str, str], _Target | None] = {}

    def anchored(self, blocks: Sequence[NewBlock]) -> list[NewBlock]:
        """Before headings lose their typed numbers, which links to them have."""
        done = []
        for block in blocks:
            caption = caption_of(block)
            if isinstance(block, Heading):
                block = replace(block, anchor=self._unique(block.anchor, anchor_of(block.text) or "section"))
                for name in (block.text, re.sub(r"^[\d.]+\s*|^\S+[、　]", "", block.text)):
                    self._names.setdefault(_loose(name), block.anchor)
            elif caption and (caption.number or caption.anchor):
                anchor = self._unique(caption.anchor, anchor_of(caption.label))
                block = captioned(block, caption._replace(anchor=anchor))
            done.append(with_inner(block, self.anchored))
        return done

    def _unique(self, asked: str, natural: str) -> str:
        name = anchor = asked.casefold() or natural
        if asked and name in self._given:
            self._typed.warn(
                "anchor_repeated", f"#{asked} names two things; references go to the first.", f"#{asked}"
            )
        while anchor in self._given or (anchor in self._asked and anchor != asked.casefold()):
            self._repeats[name] += 1
            anchor = f"{name}-{self._repeats[name]}"
        self._given.add(anchor)
        return anchor

    def aim_at(self, blocks: Sequence[NewBlock]) -> None:
        at = title_index(blocks, self._details.title)
        for block in every_block(blocks):
            if isinstance(block, Heading):
                # A title is no place to go to.
                anchor = "" if at is not None and block is blocks[at] else block.anchor
                number = block.number
                self._targets[block.anchor] = _Target(
                    anchor, "", number, block.text, bool(number), is_heading=True
                )
                if number := number.rstrip(".:：、"):
                    self._sections[number] = None if number in self._sections else self._targets[block.anchor]
            elif isinstance(block, ListItem) and block.anchor:
                number = block.marker.rstrip(".")
                target = _Target(block.anchor, "", number, "", True, is_heading=True)
                self._sections[number] = None if number in self._sections else target
            elif caption := caption_of(block):
                self._add(caption, isinstance(block, Equation))

    def _add(self, caption: Caption, is_equation: bool) -> None:
        if caption.number:
            target = _Target(
                caption.anchor, caption.word, str(caption.number), "", True, is_equation=is_equation
            )
        elif is_equation:
            target = _Target("", self._details.language.equation, caption.text, "", False, is_equation=True)
        else:
            label = label_of(caption.text)
            target = _Target(
                "", label.word if label else "", label.number if label else "", caption.text, False
            )
        self._targets[caption.anchor] = target
        key = (target.word, target.number)
        self._labels[key] = None if key in self._labels or not target.is_counted else target

    def resolved(self, block: NewBlock) -> NewBlock:
        return with_texts(_tidied(block), self._text)

    def _text(self, text: str) -> str:
        spans = spans_of(text)
        may_mention = self._is_report and bool(self._labels or self._sections) and _MENTION.search(text)
        if not may_mention and not any(span.note or span.link.startswith("#") for span in spans):
            return text
        done: list[Span] = []
        for span in spans:
            if span.note:
                done.append(replace(span, note=self._text(span.note)))
            elif span.link.startswith("#"):
                before = done[-1].text[-20:] if done else ""
                made = list(self._linked(span, before))
                if span.reference and re.match(_NEEDLESS_SPACE, before[-2:] + joined(*made)):
                    done[-1] = replace(done[-1], text=done[-1].text[:-1])
                done += made
            elif may_mention and not (span.link or span.code or span.math):
                done += self._mentions(span)
            else:
                done.append(span)
        return joined(*(span for span in done if span.text))

    def _find(self, name: str) -> _Target | None:
        key = name.casefold()
        for each in (key, re.sub("^[a-z]{2,3}[:-]", "", key)):
            if found := each and (
                self._targets.get(each) or self._targets.get(self._names.get(_loose(each), "?"))
            ):
                return found
        return None

    def _linked(self, span: Span, before: str) -> Iterator[Span]:
        name, plain = span.link[1:], replace(span, link="", reference=False)
        target = self._find(name)
        if target is None:
            if not span.reference:
                message = f"No heading is called {span.link!r}; the link's text was kept."
                self._typed.warn("link_dropped", message, span.link)
            elif not re.match(r"@\w+-", span.text):  # Which may be somebody's handle.
                message = f"Nothing has the id {name}, so ? stands for it: put {{#{name}}} after a heading or caption."
                self._typed.warn("broken_reference", message, span.text)
                plain = replace(plain, text="?")
            yield plain
            return
        linked = replace(plain, link=f"#{target.anchor}" if target.anchor else "")
        if not span.reference:
            mention = _MENTION.fullmatch(span.text)
            typed = (word_of(mention[1]), mention[2]) if mention and mention[1] else None
            is_label = typed == (target.word, target.number)
            if typed and target.word and not is_label:
                message = (
                    f"The link {span.text!r} leads to {target.word} {target.number}: leave its text empty."
                )
                self._typed.warn("broken_reference", message, f"[{span.text}]")
            yield from self._mentions(plain) if is_label and target.is_counted else [linked]
        elif not target.number:
            yield replace(linked, text=str(target.text))
        else:
            word = (
                _SECTION_WORD
                if target.is_heading
                else _EQUATION_WORD
                if target.is_equation
                else _CAPTION_WORD
            )
            is_bare = span.text.startswith(("\\ref", "\\eqref", "-@")) or bool(re.search(word, before))
            yield from self._label(target, replace(linked, reference=target.is_counted), is_bare, before)

    def _label(self, target: _Target, span: Span, is_bare: bool, before: str) -> Iterator[Span]:
        form, text = "{}", target.number
        if target.is_equation:
            form = "{}" if span.text.startswith("\\ref") or before.endswith(("(", "（")) else "({})"
            form = form if is_bare or form == "{}" else f"{target.word}\xa0{form}"
        elif target.is_heading:
            # As Word shows it.
            text = text.rstrip(".")
            form = (
                self._details.language.section
                if re.fullmatch(r"[\dIVXA-Z.]+", text) and not is_bare
                else form
            )
        elif not is_bare:
            text = f"{target.word} {text}"
        lead, _, tail = form.partition("{}")
        plain = replace(span, link="", reference=False)
        yield from (replace(plain, text=lead), replace(span, text=text), replace(plain, text=tail))

    def _mentions(self, span: Span) -> Iterator[Span]:
        at = 0
        for mention in _MENTION.finditer(span.text):
            target, (start, end) = self._mentioned(mention)
            if target:
                yield replace(span, text=span.text[at:start])
                yield replace(span, text=span.text[start:end], link=f"#{target.anchor}", reference=True)
                at = end
        yield replace(span, text=span.text[at:])

    def _mentioned(self, mention: re.Match[str]) -> tuple[_Target | None, tuple[int, int]]:
        """And the part that a field can show: "Fig. 3" and "図1" stay as they are spelled."""
        if not mention[1]:
            if mention[0] in self._sections:
                return self._sections[mention[0]], mention.span()
            is_section = mention[0][0] != "第" or (mention[4] or "").endswith(("章", "節", "节"))
            return self._sections.get(mention[3]) if is_section else None, mention.span(3)
        word, number = word_of(mention[1]), mention[2]
        is_absent = (word, number) not in self._labels and number.isdecimal()
        if is_absent and self._labels.get((word, "1")):
            message = (
                f"The text cites {mention[0]}, but no caption has that number: see that the others are right."
            )
            self._typed.warn("broken_reference", message, mention[0])
        return self._labels.get((word, number)), mention.span(0 if mention[0] == f"{word} {number}" else 2)


def _tidied(block: NewBlock) -> NewBlock:
    """An equation's own tag becomes part of it, and a caption that would show nothing goes."""
    caption = caption_of(block)
    if caption is None or caption.number:
        return with_inner(block, lambda inner: list(map(_tidied, inner)))
    if isinstance(block, Equation):
        return Equation(block.tex + f" \\qquad \\text{{({caption.text})}}" * bool(caption.text))
    return block if caption.text else captioned(block, None)


def _anchor(block: NewBlock) -> str:
    named = block if isinstance(block, Heading) else caption_of(block)
    return named.anchor.casefold() if named else ""


def _loose(name: str) -> str:
    """Programs differ in what they make of a heading's punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())
