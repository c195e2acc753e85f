"""Tells which paragraphs are the title, headings and captions."""

import re

from artifacts.documents.content.clause_numbers import number_before, shape_of
from artifacts.documents.formats.pdf_to_word.model import (
    ARTICLE,
    BULLETS,
    CAPTION,
    Look,
    Paragraph,
    is_bold,
)

_LONGEST_HEADING = 140


def mark_headings(paragraphs: list[Paragraph], body: Look) -> None:
    """Tags and bookmarks say their levels. Any other ranks by its size, its weight and the kind of its number."""
    is_told = sum(bool(one.lines[0].level) for one in paragraphs) > 1
    headings = [one for one in paragraphs if one.lines[0].level or _stands_out(one, body, is_told)]
    sizes = sorted((one.look.size for one in headings), reverse=True)
    for title in (
        one
        for one in headings[:3]
        if one.look.size == sizes[0] and one.lines[0].page == paragraphs[0].lines[0].page
    ):
        if sizes[0] > max([*sizes[1:2], 1.25 * body.size]) and not title.lines[0].level and not _shape(title):
            title.style = "Title"
    headings = [one for one in headings if one.style != "Title"]
    told = {_rank(one): one.lines[0].level for one in reversed(headings) if one.lines[0].level}
    # Among those that look alike, the kind of number that comes first is the higher.
    ranks = sorted(dict.fromkeys(map(_rank, headings)), key=lambda rank: rank[:2])
    levels, level, last = {}, 0, None
    for rank in ranks:
        is_alike = last is not None and rank[:2] == last[:2] and not (rank[2] and last[2])
        level = levels[rank] = told.get(rank) or level + (not is_alike)
        last = rank
    for one in headings:
        one.style = f"heading {min(one.lines[0].level or levels[_rank(one)], 6)}"
    for one in paragraphs:
        if one.style == "Body Text" and CAPTION.match(one.text) and one.look != body and len(one.lines) < 4:
            one.style = "caption"


def _shape(paragraph: Paragraph) -> str:
    return shape_of(number_before(paragraph.text)[0])


def _rank(paragraph: Paragraph) -> tuple[float, bool, str]:
    look = paragraph.look
    # OCR only estimates sizes.
    return -(look.size if look.font else look.size // 3), not look.bold, _shape(paragraph)


def _stands_out(paragraph: Paragraph, body: Look, is_told: bool) -> bool:
    text, look, first = paragraph.text, paragraph.look, paragraph.lines[0]
    words = text[len(number_before(text)[0]) :].strip()
    if len(paragraph.lines) > 3 or len(text) > _LONGEST_HEADING or "\t" in words or CAPTION.match(text):
        return False
    if (
        sum(map(str.isalpha, text)) < max(len(words) / 2, 2)
        or text[-1] in ".,;。，；、"
        or text[0] in BULLETS
    ):
        return False
    if look.size > (1.45 if is_told else 1.13) * body.size:
        return True
    is_line = len(paragraph.lines) == 1 and not is_told and look.size > 0.97 * body.size
    is_strong = (
        is_bold(first)
        and not body.bold
        and not re.search("[:：]", text)
        and first.box.left - first.left < (first.right - first.left) / 2
    )
    return is_line and (is_strong or (bool(ARTICLE.match(text)) and len(words) < 20 and "，" not in words))
