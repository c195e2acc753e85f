"""Finds words in bytes of any encoding, and goes through all that a PDF stores beside its drawing."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import pikepdf
from pikepdf import Array, Dictionary, Name, Stream

from artifacts.documents.formats.pdf.redaction.matching import Wanted, fold

ENCODINGS = ("utf-8", "utf-16-be", "utf-16-le", "cp950", "gb18030", "cp932", "euc_jp", "cp1252")
_ESCAPE = re.compile(r"[\\%]u([0-9a-fA-F]{4})|\\x([0-9a-fA-F]{2})")
# Distiller and Ghostscript copy a title into the metadata as PostScript spelled it.
_BYTES = re.compile(rb"\\([0-3][0-7]{2})|%([0-9A-Fa-f]{2})|\\([\\()])")
_LONGEST_ESCAPED = 10_000
# What they hold is no one's words, and a viewer needs it as it is.
_TECHNICAL = frozenset(("/CIDSystemInfo", "/DA", "/Panose", "/ID", "/CharSet", "/Lang", "/CheckSum"))
_DRAWING = re.compile(
    r"/(Contents|CharProcs|FontFile\d?|ToUnicode|Encoding|UseCMap|CIDToGIDMap|CIDSet"
    r"|ColorSpace|CS|DestOutputProfile|Shading|Function|TR2?|HT|JBIG2Globals)"
)
_KINDS = {
    "/Annots": "annotations",
    "/AcroForm": "form fields",
    "/Outlines": "bookmarks",
    "/Info": "metadata",
    "/Metadata": "metadata",
    "/StructTreeRoot": "tags",
    "/Dests": "destinations",
    "/PageLabels": "page labels",
    "/OCProperties": "layer names",
    "/Properties": "layer names",
    "/JavaScript": "scripts",
    "/JS": "scripts",
    "/EmbeddedFiles": "attachments",
}


def held(wanted: Wanted, data: bytes | str) -> list[int]:
    """The number of a word for each time that it is there, in the spelling that has most."""
    texts = set(_spellings(data))
    if isinstance(data, bytes):
        # In UTF-16 with no mark, 山田 looks like ASCII. One character would be there by chance.
        wide = [word.characters for word in wanted.words if len(word.characters) > 1]
        texts.update(
            data[start:].decode(encoding, "replace")
            for encoding in ("utf-16-be", "utf-16-le")
            for one in wide
            if not one.isascii() and (start := data.find(one[:2].encode(encoding, "replace"))) >= 0
        )
    found = ([match.word for match in wanted.matches(fold(text))] for text in texts)
    return max(found, key=lambda words: (len(set(words)), len(words)))


def _decoded(data: bytes) -> list[str]:
    if data.isascii() and b"\0" not in data:
        return [data.decode()]
    return [*(data.decode(one, "replace") for one in ENCODINGS), data[1:].decode("utf-16-le", "replace")]


def _spellings(data: bytes | str) -> Iterator[str]:
    texts = [data] if isinstance(data, str) else _decoded(data)
    for text in texts:
        yield text
        if re.search(r"[<&\\%]", text):
            plain = html.unescape(_ESCAPE.sub(lambda match: chr(int(match[1] or match[2], 16)), text))
            yield from (plain, html.unescape(re.sub("<[^<>]*>", "", text)))
            if (raw := _BYTES.sub(_unescaped, given := plain.encode(errors="replace"))) != given:
                yield from _decoded(raw) if len(raw) < _LONGEST_ESCAPED else [raw.decode(errors="replace")]
            for run in re.findall(r"<((?:[0-9A-Fa-f]{2}){3,})>", plain):
                yield from _decoded(bytes.fromhex(run))
    # Bytes of another encoding that a writer took for Western letters.
    for encoding in ("latin-1", "cp1252", "pdfdoc_pikepdf") if not texts[0].isascii() else ():
        with suppress(UnicodeError):
            yield from _decoded(texts[0].encode(encoding))


def _unescaped(match: re.Match[bytes]) -> bytes:
    octal, quoted, itself = match.groups()
    return bytes([int(octal, 8)]) if octal else itself or bytes.fromhex(quoted.decode())


def spelled_out(wanted: Wanted) -> re.Pattern[bytes] | None:
    """For binary data, in which a short word or a number is there by chance."""
    needles = set()
    for text, word in zip(wanted.texts, wanted.words, strict=True):
        for encoding in ENCODINGS if word.is_distinctive and not word.characters.isdigit() else ():
            with suppress(UnicodeError):
                if len(text.encode()) >= 6 and len(needle := text.encode(encoding)) >= 6:
                    needles.add(re.escape(needle))
    return re.compile(b"|".join(sorted(needles)), re.IGNORECASE) if needles else None


class Entry(NamedTuple):
    """`under` is the key of the dictionary that holds it, or the array that it is in, and `above` the key before."""

    holder: Any
    key: Any
    value: Any
    under: str
    above: str
    page: int
    kind: str
    is_drawing: bool

    @property
    def is_text_stream(self) -> bool:
        """Neither content, nor a picture, nor a font."""
        value = self.value
        return (
            isinstance(value, Stream)
            and not self.is_drawing
            and "/BBox" not in value
            and "/Width" not in value
        )


def entries(pdf: pikepdf.Pdf) -> Iterator[Entry]:
    """Each once. The caller may change or delete the entry that it was given."""
    pages = [page.obj for page in pdf.pages]
    seen = {page.objgen for page in pages}
    waiting = [(pdf.trailer, "", 0, "other places", False)]
    waiting += reversed([(page, "", number, "other places", False) for number, page in enumerate(pages, 1)])
    while waiting:
        holder, name, page, kind, is_drawing = waiting.pop()
        if is_array := isinstance(holder, Array):
            is_palette = len(holder) == 4 and holder[0] == Name.Indexed
            items: list[Any] = [] if is_palette else list(enumerate(holder))
        else:
            items = list(holder.items())
            kind = "form fields" if "/FT" in holder or holder.get("/Subtype") == Name.Widget else kind
        for key, value in items:
            if not isinstance(value, pikepdf.Object) or key in _TECHNICAL:
                continue
            under = name if is_array else key
            own = (
                _KINDS.get(under, kind),
                (is_drawing or bool(_DRAWING.fullmatch(under))) and under != "/Metadata",
            )
            yield Entry(holder, key, value, under, name, page, *own)
            is_there = isinstance(value, Array | Dictionary | Stream) and (is_array or key in holder)
            if is_there and (not value.is_indirect or value.objgen not in seen):
                seen.add(value.objgen)
                waiting.append((value, under, page, *own))
