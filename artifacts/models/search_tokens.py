"""Cuts text into search tokens, the same way for both databases, neither of which can cut Chinese itself.

Words are tokens. In a script that is written without spaces, each character makes a token with the next, and
the last of a run stands alone. So every character begins a token, and any substring is a phrase of tokens.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

MAX_QUERY_CHARS = 200
MAX_INDEXED_CHARS = 500_000
MAX_TOKEN_CHARS = 64
# PostgreSQL refuses a tsvector of more than 1 MiB.
MAX_VOCABULARY_BYTES = 900_000
SHORTEST_STEM = 4

_UNSPACED = (
    "\u0e00-\u0e7f"  # Thai
    "\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff\u3105-\u312f"  # 々〆〇, kana, bopomofo
    "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # Han
    "\uac00-\ud7a3"  # Hangul, whose particles cling to the word
)
_RUN = re.compile(rf"([{_UNSPACED}]+)|[^\W_{_UNSPACED}]+")
_TERM = re.compile(r'["“”「」]([^"“”「」]+)["“”「」]|([^\s"“”「」]+)')
_INVISIBLE = re.compile("[\x00\xad\u200b-\u200d\ud800-\udfff\ufe00-\ufe0f\U000e0100-\U000e01ef]")


def fold(text: str) -> str:
    """`text` without the differences that a person who searches does not mean: case, width, composition."""
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).casefold()


def _tokens(folded: str) -> Iterator[str]:
    for run in _RUN.finditer(folded):
        if unspaced := run[1]:
            yield from (unspaced[start : start + 2] for start in range(len(unspaced)))
        else:
            yield run[0][:MAX_TOKEN_CHARS]


def token_stream(text: str, after: str = "") -> str:
    """What is stored of a document: its tokens in order, with a space between. `after` is stored already."""
    stream = after.split()
    vocabulary = set(stream)
    room = MAX_VOCABULARY_BYTES - sum(len(token.encode()) for token in vocabulary)
    for token in _tokens(fold(text[: max(MAX_INDEXED_CHARS - len(stream), 0)])):
        if token not in vocabulary:
            vocabulary.add(token)
            room -= len(token.encode())
            if room < 0:
                break
        stream.append(token)
    return " ".join(stream)


@dataclass(frozen=True)
class Term:
    """A word or a quoted phrase of a query. If `open_ended`, its last token is only the start of one."""

    text: str
    tokens: tuple[str, ...]
    open_ended: bool


def terms_of(query: str) -> list[Term]:
    found = _TERM.findall(fold(query[:MAX_QUERY_CHARS]))
    return [_term(text) for text in dict.fromkeys(quoted or bare for quoted, bare in found)]


def _term(text: str) -> Term:
    tokens = tuple(_tokens(text))
    if not tokens:
        return Term(text, (), False)
    *_, last = _RUN.finditer(text)
    if not last[1]:
        return Term(text, tokens, last[0].isalpha() and len(last[0]) >= SHORTEST_STEM)
    # In the document the run may go on, and then its last character does not stand alone.
    return Term(text, tokens, True) if len(last[1]) == 1 else Term(text, tokens[:-1], False)
