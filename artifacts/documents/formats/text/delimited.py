"""The one reader of CSV and TSV, as people really save them, for previews and for the skills.

LibreOffice reads every CSV as Western text with commas and turns `00123` into `123`. Here the encoding and
the separator come from the content, and every cell stays the text that was typed.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

import charset_normalizer

from artifacts.documents.errors import DocumentError, Problem

ENCODINGS = ["utf_8", "utf_16", "cp950", "cp932", "gb18030", "cp1252"]
# In order of preference on a tie: where both fit, the comma is a decimal comma.
SEPARATORS = "\t;,|"
SAMPLE_CHARACTERS = 64 * 1024
SAMPLE_ROWS = 200
MAX_TITLE_ROWS = 10

_LEGACY_NAMES = {"cp950": "Big5", "cp932": "Shift_JIS", "gb18030": "GB18030", "cp1252": "Windows-1252"}
_SEPARATOR_LINE = re.compile(r'"?sep=([^\r\n"])"?[,;\t]*(?:\r\n|\r|\n|$)', re.IGNORECASE)
# Read as one more line after the last: it comes back inside a cell when a quote was never closed.
_END = "\0"


def decode(data: bytes) -> str:
    """The text in `data`, without a byte order mark."""
    return str(_best_match(data))


def _best_match(data: bytes) -> charset_normalizer.CharsetMatch:
    matches = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS)
    # They come best first, but the library often ranks the UTF-8 of `José, €5` below its Shift_JIS reading.
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None:
        raise DocumentError(
            Problem.UNREADABLE, "The file is not text in a known encoding; save it again as UTF-8."
        )
    return match


@dataclass(frozen=True)
class Table:
    """A delimited file. `title` holds the lines above the header, and `width` is the usual row's length.

    `encoding` is a guess unless it is ASCII or Unicode: a few words of GB18030 are also valid Big5.
    """

    text: str
    encoding: str
    separator: str
    title: tuple[str, ...]
    width: int

    @property
    def guessed_encoding(self) -> str | None:
        """The name of the legacy encoding that the file was read in, for telling its reader."""
        return _LEGACY_NAMES.get(self.encoding)

    def rows(self) -> Iterator[list[str]]:
        """The header, then each row that is not empty. Rows are at least `width` long, and never cut."""
        for row in islice(_filled_rows(self.text, self.separator), len(self.title), None):
            yield row + [""] * (self.width - len(row))


def read_table(source: bytes | str) -> Table:
    """Find the separator and the title. Rows are parsed only as `Table.rows` is consumed."""
    if isinstance(source, bytes):
        match = _best_match(source)
        text, encoding = str(match), match.encoding
    else:
        text, encoding = source.removeprefix("\ufeff"), "utf_8"
    if "\0" in text:
        raise DocumentError(Problem.UNREADABLE, "The file holds binary data, not separated values.")
    if declared := _SEPARATOR_LINE.match(text):
        # The line break stays, so that messages count lines as an editor does.
        separator, text = declared[1], "\n" + text[declared.end() :]
    else:
        separator = _separator_of(text[:SAMPLE_CHARACTERS])
    head = list(islice(_filled_rows(text, separator), SAMPLE_ROWS))
    title = _title_of(head)
    width = max(map(len, head[len(title) :][:1]), default=0)
    width = max(width, _usual_length(head[len(title) :])[0])
    return Table(text, encoding, separator, tuple(separator.join(row) for row in title), width)


def _reader(lines: Iterator[str], separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", strict=strict)


def _filled_rows(text: str, separator: str) -> Iterator[list[str]]:
    """Rows that hold something, without the empty cells at their end."""
    line = 1
    try:
        for row in _reader(chain(io.StringIO(text, newline=""), [_END]), separator):
            if row and row[-1].endswith(_END):
                if row == [_END]:
                    return
                break
            line += 1
            while row and not row[-1].strip():
                row.pop()
            if row:
                yield row
    except csv.Error as error:
        raise DocumentError(
            Problem.UNREADABLE, f"Row {line} has a cell that is too long, or a quote that is never closed."
        ) from error
    raise DocumentError(Problem.UNREADABLE, f"Row {line} opens a quote that is never closed.")


def _usual_length(rows: list[list[str]]) -> tuple[int, int]:
    """The commonest length among the rows of several cells, and how many rows have it."""
    lengths = Counter(len(row) for row in rows if len(row) > 1)
    return max(lengths.items(), key=lambda item: (item[1], item[0]), default=(0, 0))


def _separator_of(sample: str) -> str:
    """The separator that cuts the most rows to one length. A file of one column counts as having commas."""

    def agreement(separator: str) -> int:
        parsed = _reader(io.StringIO(sample, newline=""), separator)
        rows = list(islice((row for row in parsed if any(row)), SAMPLE_ROWS))
        agreeing = _usual_length(rows)[1]
        # A few semicolons in one column of prose do not make a table.
        return agreeing if agreeing * 3 >= len(rows) else 0

    def follows_closing_quotes(separator: str) -> bool:
        try:
            list(islice(_reader(io.StringIO(sample, newline=""), separator, strict=True), SAMPLE_ROWS))
        except csv.Error as error:
            # The sample may end inside a quoted cell.
            return "end of data" in str(error)
        return True

    fitting = [separator for separator in SEPARATORS if agreement(separator)]
    return max(fitting, key=lambda each: (follows_closing_quotes(each), agreement(each)), default=",")


def _title_of(head: list[list[str]]) -> list[list[str]]:
    """The leading rows that are far narrower than the table below them."""
    usual = _usual_length(head)[0]
    for index, row in enumerate(head[: MAX_TITLE_ROWS + 1]):
        if len(row) > 1 and len(row) * 2 > usual:
            return head[:index]
    return []
