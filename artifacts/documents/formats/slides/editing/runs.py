"""The runs of a paragraph: how most of them look, new ones that look the same, and those that hold certain words."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import lru_cache

from artifacts.documents.content.spans import Span, cut, joined, spans_of
from artifacts.documents.content.theme import Theme
from artifacts.documents.formats.ooxml.shape_text import text_map
from artifacts.documents.formats.slides.layouts import Slide
from artifacts.documents.formats.slides.properties import looks_of, made, put
from artifacts.documents.package.elements import (
    RELATIONSHIP_NAMESPACES,
    Element,
    attribute,
    child,
    children,
    find,
    is_true,
    local,
    remove,
)

# Gives the id of the relationship to an address on the web.
Linker = Callable[[str], str]

_PROOFING = ("err", "dirty", "smtClean", "smtId", "bmk")
_UNSEEN = (*_PROOFING, "lang", "altLang", "noProof")
_LINKS = ("hlinkClick", "hlinkMouseOver")
_LABEL = re.compile(r"[^:：\n]{1,40}(?:：|:(?=\s|$))")
_EAST_ASIAN = ("zh", "ja", "ko")


def signature(element: Element | None) -> tuple[object, ...]:
    """Equal for properties that look the same."""
    if element is None:
        return (), ()
    marks = tuple(sorted(pair for pair in element.items() if pair[0] not in _UNSEEN))
    return marks, tuple((each.tag, signature(each)) for each in element if local(each) != "extLst")


def usual_look(paragraph: Element) -> Element:
    """A copy of the properties that most of its words have, without what belongs to those words alone."""
    runs = children(paragraph, "r")
    runs = [run for run in runs if find(run, "rPr", "hlinkClick") is None] or runs
    runs = [run for run in runs if run not in _label(runs)]
    if len(runs) > 1:
        weights: Counter[object] = Counter()
        for run in runs:
            weights[signature(find(run, "rPr"))] += len(run.findtext("{*}t") or "")
        runs = [max(runs, key=lambda run: weights[signature(find(run, "rPr"))])]
    return _bare(paragraph, find(runs[0], "rPr") if runs else find(paragraph, "endParaRPr"))


def _bare(paragraph: Element, own: Element | None) -> Element:
    look = made(paragraph, "rPr")
    if own is not None:
        look.attrib.update({name: value for name, value in own.items() if name not in _PROOFING})
        look.extend(deepcopy(each) for each in own if local(each) not in _LINKS)
    return look


def _label(runs: list[Element]) -> list[Element]:
    """The runs of a "Label:" that opens the paragraph in a look of its own."""
    text = ""
    for count, run in enumerate(runs[:-1], 1):
        text += run.findtext("{*}t") or ""
        if signature(find(run, "rPr")) != signature(find(runs[count], "rPr")):
            return runs[:count] if _LABEL.fullmatch(text.strip()) else []
    return []


def write_like(paragraph: Element, text: str, model: Element, link: Linker) -> None:
    """Gives a paragraph that has no runs this text, as it would look in `model`."""
    look, label = usual_look(model), _label(children(model, "r"))
    stretches = [(text, look)]
    if label and (own := _LABEL.match(text)) and own.end() < len(text):
        opening = _bare(model, find(label[0], "rPr"))
        stretches = [(cut(text, 0, own.end()), opening), (cut(text, own.end(), len(text)), look)]
    for words, each in stretches:
        for span in spans_of(words):
            for line in filter(None, re.split("(\n)", span.text)):
                run = child(paragraph, "br" if line == "\n" else "r")
                run.append(deepcopy(each))
                if line != "\n":
                    child(run, "t").text = line
                    mark(run, span, link)
                    name_language(run, text)
    if not text:
        child(paragraph, "endParaRPr", None, **dict(look.items())).extend(look)


def mark(run: Element, span: Span, link: Linker) -> None:
    """Adds what the Markdown says. `extract` shows no formatting, so what the Markdown leaves out is not taken away."""
    if span == Span(span.text):
        return
    looks = looks_of(run)
    height = "30000" if span.superscript else "-25000" * span.subscript
    marks = {"b": "1" * span.bold, "i": "1" * span.italic, "u": "sng" * span.underline, "baseline": height}
    looks.attrib.update(
        {name: value for name, value in (marks | {"strike": "sngStrike" * span.strike}).items() if value}
    )
    if span.code:
        put(looks, made(looks, "latin", typeface=Theme.code_font))
    if span.link and not span.link.startswith("#"):
        space = RELATIONSHIP_NAMESPACES["purl.oclc.org" in str(run.tag)]
        put(looks, made(looks, "hlinkClick")).set(f"{space}id", link(span.link))


def name_language(run: Element, text: str) -> None:
    """East Asian text in a run that names another language gets the glyphs and line breaks of the wrong one."""
    if (run.findtext("{*}t") or "").isascii() or not (tag := _east_asian(str(text))):
        return
    looks = looks_of(run)
    if looks.get("lang", "")[:2] not in _EAST_ASIAN and looks.get("altLang", "")[:2] not in _EAST_ASIAN:
        looks.attrib.update({"altLang": looks.get("lang", "en-US"), "lang": tag})


@lru_cache(maxsize=8)
def _east_asian(text: str) -> str:
    from artifacts.documents.content.language import east_asian_tag, language_of

    return east_asian_tag(language_of(text))


def runs_between(paragraph: Element, start: int, end: int) -> Iterator[Element]:
    """Counted back from the end of the text, which a list number does not shift. Runs are split as needed."""
    text = text_map(paragraph)
    start, end, last = len(text.text) - start, len(text.text) - end, 0
    for piece in text.pieces:
        first, last = last, last + len(piece.text)
        if first < end and start < last and piece.node is not None and local(piece.node) in ("r", "fld"):
            run = piece.node
            if local(run) == "r" and len(run.findtext("{*}t") or "") == len(piece.text):
                _split(run, end - first)
                run = _split(run, start - first)
            yield run


def _split(run: Element, at: int) -> Element:
    """The run that begins there."""
    text = run.findtext("{*}t") or ""
    if not 0 < at < len(text):
        return run
    run.addnext(rest := deepcopy(run))
    children(run, "t")[0].text, children(rest, "t")[0].text = text[:at], text[at:]
    return rest


def clear(paragraph: Element) -> None:
    for each in list(paragraph):
        if local(each) != "pPr":
            remove(each)


def marked_text(page: Slide, holder: Element | None) -> str:
    """The words of a paragraph or body with their links, and with the emphasis that sets some apart from the rest."""
    spans: list[Span] = []
    for paragraph in () if holder is None else holder.iter("{*}p"):
        usual = usual_look(paragraph)
        spans += [Span("\n")] * bool(spans)
        for piece in text_map(paragraph).pieces:
            own = find(piece.node, "rPr")
            bold, italic = (is_true(attribute(own, name)) and not is_true(usual.get(name)) for name in "bi")
            strike = attribute(own, "strike") in ("sngStrike", "dblStrike")
            link = page.package.target(page.part, find(own, "hlinkClick"))
            spans.append(Span(piece.text, bold, italic, strike=strike, link=link * (":" in link)))
    return joined(*spans)
