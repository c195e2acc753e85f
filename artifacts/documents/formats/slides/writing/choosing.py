"""Chooses the layout of each slide: the one that its heading asks for, or else the one that its content suits."""

from collections.abc import Iterator
from dataclasses import replace

from artifacts.documents.content.blocks import Picture, Role, Table
from artifacts.documents.findings import Finding
from artifacts.documents.formats.slides.writing.composing import Composer, spread
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.pages import Page, Placed, groups, pages
from artifacts.documents.formats.slides.writing.photos import is_only_described
from artifacts.documents.formats.slides.writing.topics import (
    Topic,
)
from artifacts.documents.formats.slides.writing.trimmings import (
    foot_of,
    footnotes_in,
    sources_of,
    texts_in,
    texts_on,
)

# Each layout, with the other names that are taken for it.
_NAMES = {
    "tiles": "tile kpi kpis metrics stats figures numbers big-number key-figures",
    "cards": "card grid comparison compare boxes",
    "columns": "column two-column two-columns three-column three-columns two-cols two-content",
    "rows": "row",
    "process": "steps flow chevrons",
    "timeline": "roadmap milestones",
    "quote": "quotation testimonial",
    "statement": "big fact message center",
    "chart": "chart-text chart-left chart-right",
    "half": "split image-right image-left picture-right picture-left half-picture",
    "full": "full-bleed full-picture full-image background hero",
    "picture": "image photo gallery",
    "table": "",
    "agenda": "side toc contents",
    "bullets": "list text plain content title-and-content",
    "section": "divider section-header chapter",
    "closing": "end thanks cover title",
}
_MEANT = {alias: name for name, others in _NAMES.items() for alias in (name, *others.split())}
_MEANT |= {"auto": "auto", "default": "auto"}


def pages_of(topic: Topic, design: Design, findings: list[Finding], *, is_plain: bool) -> Iterator[Page]:
    pictures = [each for each in topic.content if isinstance(each, Picture)]
    # Several need their captions to be told apart.
    if len(pictures) == 1 and is_only_described(pictures[0], topic.title):
        bare = replace(pictures[0], caption=None)
        topic = replace(topic, content=[bare if each is pictures[0] else each for each in topic.content])
    content, sources = (topic.content, []) if is_plain and not topic.layout else sources_of(topic.content)
    lines = [*sources, *footnotes_in([topic.title, *texts_in(topic.content)])]
    foot = foot_of(lines, design.area, design).box.height + 8 if lines else 0
    if foot > design.area.height / 3:
        # Too many for the foot of a slide: they follow the content.
        content, foot = [*content, *(replace(each, role=Role.FOOTNOTE) for each in lines)], 0
    composer = Composer(replace(topic, content=list(content)), design, lines if foot else [])
    name = _MEANT.get("-".join(topic.layout.lower().replace("_", " ").split()), "")
    page = composer.as_asked(name) if name else None
    # These may take several slides.
    is_flowed = name in ("bullets", "agenda") or (
        name == "table" and any(isinstance(each, Table) for each in content)
    )
    if topic.layout and not (page or is_flowed or name == "auto"):
        findings.append(_not_used(topic, name, composer))
    if not page and not content:
        page = composer.as_asked("section")
    if page := page or (None if is_plain or is_flowed else composer.chosen()):
        yield page
        return
    parts = groups(content)
    for part in parts:
        own = sources * (part is parts[-1])
        notes = [*footnotes_in([topic.title, *texts_in(part)]), *own] if foot else []
        is_tried = is_plain or is_flowed or len(parts) == 1
        if not is_tried and (page := Composer(replace(topic, content=part), design, notes).composed()):
            yield page
            continue
        for page in pages(part, design, foot):
            if not is_plain and len(page.shapes) == 1 and isinstance(text := page.shapes[0], Placed):
                page = replace(page, shapes=[spread(text)])
            notes = [*footnotes_in([topic.title, *texts_on(page)]), *own] if foot else []
            yield replace(page, shapes=[*page.shapes, foot_of(notes, design.area, design)]) if notes else page


def _not_used(topic: Topic, name: str, composer: Composer) -> Finding:
    able = ", ".join(each for each in _NAMES if each == "bullets" or composer.as_asked(each))
    cause = "does not suit or hold this content" if name else f"is not one of {', '.join(_NAMES)}"
    message = f"The layout {topic.layout[:40]!r} {cause}, so another was chosen. This slide can be: {able}."
    return Finding("layout_not_used", message, f'the slide "{topic.title[:60]}"')
