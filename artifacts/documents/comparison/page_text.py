"""Takes from a PDF's pages what only their breaks put there: running heads, page numbers, repeated header rows."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from artifacts.documents.comparison.parts import Division, Part, Reading

# So many blocks at each end of a page may be running heads, and so many at its end footnotes.
_EDGE, _FEET = 2, 6
_LONGEST_HEAD = 200
_FOOTNOTE = re.compile(r"[\d¹²³⁴-⁹*†]")
_STOPS = ".!?。！？"
_BULLETS = re.compile(r"^[•◦▪‣·] ")
# OCR cannot tell a full-width sign or digit from the plain one.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}

# Header or footer, and its text.
_Head = tuple[str, str]


class PageText:
    """`body` is the running text. `beside` has the heads, the notes and the pictures, each to be compared apart."""

    def __init__(
        self, pages: list[list[Part]], heads: set[_Head], reading: Reading, pictures: list[Part]
    ) -> None:
        self.body: list[Part] = []
        self._feet: set[str] = set()
        self._pieces: dict[str, list[Part]] = {}
        running: dict[str, Part] = {}
        header_row = ""
        for number, page in enumerate(pages, 1):
            own = list(page)
            for what, part in _edges(page):
                readings = _readings(part, number, len(pages))
                text = next((each for each in readings if (what, each) in heads), "")
                if text and part in own:
                    own.remove(part)
                    if re.search(r"\w", text):
                        running.setdefault(text, Part(what, part.at, text))
            if own and self.body and self.body[-1].what == "row" and own[0].text == header_row:
                del own[0]
            for part in own:
                if part.what == "row" and not (self.body and self.body[-1].what == "row"):
                    header_row = part.text
                self._add(part, begins_page=part is own[0])
            self._feet.update(part.at for part in own[-_FEET:])
        notes = [part for part in reading.parts if not part.is_text and part.what != "table"]
        links = {part.text: part for part in notes if part.what == "link"}
        notes = [part for part in notes if part.what != "link"]
        self.beside = [list(running.values()), notes, list(links.values()), pictures]

    def _add(self, part: Part, *, begins_page: bool) -> None:
        last = self.body[-1] if self.body else None
        if (
            begins_page
            and last
            and last.is_text
            and part.what == "paragraph"
            and last.text[-1:] not in _STOPS
        ):
            self._pieces.setdefault(last.at, [last]).append(part)
            self.body[-1] = replace(last, text=f"{last.text} {part.text}")
        else:
            self.body.append(part)

    def is_footnote(self, part: Part) -> bool:
        return part.at in self._feet and _FOOTNOTE.match(part.text) is not None

    def pieces(self, parts: list[Part]) -> list[Part]:
        """Paragraphs that run on over a page's end, as what stands on each page."""
        return [piece for part in parts for piece in self._pieces.get(part.at, [part])]


def page_texts(
    old: Reading, new: Reading, pictures: tuple[list[Part], list[Part]], *, is_ocr: bool = False
) -> tuple[PageText, PageText]:
    """What is a running head in one is so in the other, which may have too few pages to show it."""
    ones, others = ([list(_lines(page)) for page in each.divisions if page.section] for each in (old, new))
    for page in ones + others if is_ocr else ():
        page[:] = [replace(part, text=part.text.translate(_NARROW)) for part in page]
    heads = _heads(ones) | _heads(others)
    return PageText(ones, heads, old, pictures[0]), PageText(others, heads, new, pictures[1])


def _lines(page: Division) -> Iterator[Part]:
    """Whether something is a heading, a list or a table was guessed from its looks, and is not compared."""
    for part in page.parts:
        if part.is_text:
            marker = "" if "[^" in part.numbers else part.numbers
            text = _BULLETS.sub("", " ".join(f"{marker} {part.text}".split()))
            yield replace(part, text=text, numbers="", role="")
        elif part.grid:
            for row in part.grid.rows:
                yield Part(
                    "row", part.grid.row_at(row.number), " ".join(" ".join(map(str, row.values)).split())
                )


def _edges(page: list[Part]) -> Iterator[tuple[str, Part]]:
    """A footer under a table may have been read as its last row."""
    top = [part for part in page[:_EDGE] if not _is_in_table(part, page)]
    for what, parts in (("header", top), ("footer", page[-_EDGE:])):
        yield from ((what, part) for part in parts if len(part.text) <= _LONGEST_HEAD)


def _unpaged(text: str, number: int, total: int) -> str:
    """With # for the page's number and the count of pages. A cover may not have been counted."""
    page = "|".join(str(each) for each in range(max(number - 2, 1), number + 1))
    pattern = (
        rf"(?<![\d.,/-])(?:{page})(?:(\s?/\s?| of |\s?[頁页]\W*共\s?)(?:{total}|{total - 1}))?(?![\d.,/]?\d)"
    )
    found = list(re.finditer(pattern, text))
    if not found:
        return text
    best = max(found, key=lambda each: (bool(each[1]), each[0] == str(number), each.start()))
    return text[: best.start()] + "#" + (f"{best[1]}#" if best[1] else "") + text[best.end() :]


def _heads(pages: list[list[Part]]) -> set[_Head]:
    """What stands at the edge of a third of the pages, and of two at least."""
    seen = defaultdict(set)
    for number, page in enumerate(pages, 1):
        for what, part in _edges(page):
            for text in _readings(part, number, len(pages)):
                seen[what, text].add(number)
    return {head for head, numbers in seen.items() if len(numbers) >= max(len(pages) / 3, 2)}


def _readings(part: Part, number: int, total: int) -> tuple[str, str]:
    """A number in a head, as in "Phase 2", may only happen to be that of the page."""
    return part.text, _unpaged(part.text, number, total)


def _is_in_table(part: Part, page: list[Part]) -> bool:
    table = part.at.rpartition(".")[0] + "."
    return part.what == "row" and sum(each.at.startswith(table) for each in page) > 1
