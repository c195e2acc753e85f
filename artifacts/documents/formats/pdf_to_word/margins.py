"""Takes out of the body what stands in a page's margins: running headers and footers, page numbers and footnotes."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import product

from artifacts.documents.formats.pdf_to_word.model import Line, Page, Run, Table, commonest, cut, every_line

# The share of a page's height, at its top and at its foot, in which they are looked for.
_MARGIN = 0.13
# The share of the pages that a header or footer of the whole document is on.
_MOST = 0.4
_FOLIO = re.compile(
    r"(?i)(?:\bpage|\bseite|\bp\.|頁次?[:：]?|ページ)\s*(\d{1,4})\b|第\s*(\d{1,4})(?=\s*[頁页])"
    r"|(?:^|\t|[|·•–—-]\s*)(\d{1,4})(?=\s*(?:/\s*\d{1,4}|of \d{1,4}|[頁页]|ページ)?\s*(?:$|\t|[|·•–—-]\s|[–—-]$))"
)
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

_Key = tuple[bool, str, int | None]


def take_running(pages: list[Page], size: float) -> None:
    """`size` is that of the body's text."""
    texts = Counter(text for page in pages for text in {line.text for line in every_line(page.items)})
    # A number that is the same on many pages is a year or a code.
    constant = {text for text, count in texts.items() if count >= max(2, _MOST * len(pages))}
    keyed = [
        [
            (line, _key(line, page, is_top, constant))
            for is_top in (True, False)
            for line in _outermost(page, is_top, size)
        ]
        for page in pages
    ]
    counts = Counter(key for lines in keyed for key in {key for _, key in lines})
    seen: dict[_Key, int] = {}
    for (index, page), is_top in product(enumerate(pages), (True, False)):
        own = []
        for line, key in (one for one in keyed[index] if one[1][0] == is_top):
            is_folio = key[2] == 0 and (len(line.text) < 20 or line.look.size < 0.92 * size)
            if counts[key] < min(max(2, _MOST * len(pages)), 4) and not is_folio:
                break
            own.append((line, key, is_folio or counts[key] >= _MOST * len(pages)))
        # From the edge inwards, as far as there is a gap before the body.
        while own and not _is_apart(own[-1][0], page, is_top, size):
            own.pop()
        for line, key, is_usual in own:
            if is_usual:
                if key[2] is not None:
                    page.folio = page.number + key[2]
                    _number(line, len(pages))
                taken = page.header if is_top else page.footer
                taken.insert(len(taken) * is_top, line)
            # That of a chapter, or of one customer's pages, stays in the body where it first stands.
            if is_usual or index - seen.get(key, -3) < 3:
                page.items = [item for item in page.items if item is not line]
            seen[key] = index


def _outermost(page: Page, is_top: bool, size: float) -> Iterator[Line]:
    paper = page.paper.turned(0 if is_top else 2)
    for item in sorted(page.items, key=lambda item: -item.box.top if is_top else item.box.bottom):
        box = item.box.turned(0 if is_top else 2)
        if isinstance(item, Table) or box.bottom < paper.top - _MARGIN * paper.height or item.level:
            return
        yield item


def _is_apart(line: Line, page: Page, is_top: bool, size: float) -> bool:
    own = line.box.turned(0 if is_top else 2)
    boxes = (item.box.turned(0 if is_top else 2) for item in page.items)
    gap = min((own.bottom - box.top for box in boxes if box.top < own.top - 1), default=size * 2)
    return line.look.size <= 1.15 * size and (gap > 0.9 * size or (gap > 0 and line.look.size < 0.92 * size))


def _key(line: Line, page: Page, is_top: bool, constant: set[str]) -> _Key:
    """Equal on all pages that repeat it. No number may differ but the page's own."""
    text = line.text + "".join(str(len(run.figure.data)) for run in line.runs if run.figure)
    if line.text in constant or not (folio := _folio(line)):
        return is_top, "".join(text.split()) or f"rule {line.box.top / 3:.0f}", None
    return (
        is_top,
        "".join((text[: folio[0]] + text[folio[1] :]).split()),
        int(text[slice(*folio)]) - page.number,
    )


def _folio(line: Line) -> tuple[int, int] | None:
    matches = list(_FOLIO.finditer(line.text))
    return matches[-1].span(matches[-1].lastindex or 0) if matches else None


def _number(line: Line, total: int) -> None:
    start, end = _folio(line) or (0, 0)
    fields = [(start, end, "PAGE")]
    if last := re.compile(rf"\s*(?:/|of|[頁页]\W*共)\s*({total})(?!\d)").match(line.text, end):
        fields.append((*last.span(1), "NUMPAGES"))
    for start, end, code in reversed(fields):
        shown = Run(line.text[start:end], cut(line.runs, start)[0].look, code=code)
        line.runs = [*cut(line.runs, 0, start), shown, *cut(line.runs, end)]


def words_of(lines: list[Line]) -> str:
    """Without the page's number."""
    return " ".join(
        "".join("#" if run.code else run.text for line in lines for run in [*line.runs, Run(" ")]).split()
    )


def usual(pages: list[Page], kind: str) -> list[Line]:
    """The header or footer that most of them have."""
    own: list[list[Line]] = [getattr(page, kind) for page in pages if getattr(page, kind)]
    words = commonest(map(words_of, own), "")
    return next((lines for lines in own if words_of(lines) == words), [])


def take_footnotes(pages: list[Page], size: float) -> None:
    """Only while Word, which counts them from 1, would give each the number that it has."""
    count = 0
    for page in pages:
        start = len(page.items)
        while start and isinstance(last := page.items[start - 1], Line) and 0 < last.look.size < 0.97 * size:
            start -= 1
        small = list(every_line(page.items[start:]))
        marks = [
            (line, at)
            for line in every_line(page.items[:start])
            for at, run in enumerate(line.runs)
            if run.look.shift == "superscript"
        ]
        notes: list[list[Run]] = []
        for index, line in enumerate(small):
            number = str(count + 1)
            opening = re.match(
                rf"({number}|{number.translate(_RAISED)})(?![\d,%]|\.\d)\.?\s*",
                line.runs[0].text
                + " " * (line.runs[0].look.shift != "")
                + line.text[len(line.runs[0].text) :],
            )
            mark = next(((one, at) for one, at in marks if one.runs[at].text.strip() == number), None)
            if opening and mark:
                if not notes:
                    del page.items[start + index :]
                notes.append(cut(line.runs, len(line.text) - len(line.text[len(number) :].lstrip(". \t"))))
                mark[0].runs[mark[1]] = mark[0].runs[mark[1]]._replace(note=notes[-1])
                count += 1
            elif notes:
                notes[-1] += [Run(" " * line.text[0].isascii(), line.look), *line.runs]
        if notes and page.items and isinstance(last := page.items[-1], Line) and last.rule:
            page.items.pop()
