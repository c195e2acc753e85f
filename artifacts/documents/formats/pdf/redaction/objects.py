"""Takes a PDF's objects as they come, of whatever type they turn out to be."""

from typing import Any

import pikepdf
from pikepdf import Array, Dictionary, Name, Stream, String

from artifacts.documents.formats.pdf.geometry import IDENTITY, Box, Matrix

EVERYWHERE = Box(-1e9, -1e9, 1e9, 1e9)


def steps_of(owner: Any) -> list[Any]:
    return list(pikepdf.parse_content_stream(owner))


def part(holder: Any, *keys: Any) -> Any:
    """None where a key is missing, or what should hold it is no dictionary."""
    for key in keys:
        holder = (
            holder.get(key)
            if isinstance(holder, Dictionary | Stream) and isinstance(key, str | Name)
            else None
        )
    return holder


def members(array: Any) -> list[Any]:
    return list(array) if isinstance(array, Array) else []


def matrix_of(numbers: Any) -> Matrix:
    a, b, c, d, e, f = map(float, numbers or IDENTITY)
    return a, b, c, d, e, f


def rectangle(array: Any) -> Box:
    if len(numbers := members(array)) != 4:
        return EVERYWHERE
    left, bottom, right, top = map(float, numbers)
    return Box.around([(left, bottom), (right, top)])


def text_of(string: Any) -> str:
    try:
        return str(string)
    except UnicodeError:
        return bytes(string).decode(errors="replace")


def data_of(stream: Stream) -> bytes | None:
    try:
        return stream.read_bytes(pikepdf.StreamDecodeLevel.specialized)
    except pikepdf.PdfError:
        return None


def is_content(one: Any) -> bool:
    """A form, an appearance or a tiling pattern."""
    return isinstance(one, Stream) and "/BBox" in one and "/ShadingType" not in one


def sort_names(tree: Any) -> None:
    """A tree of names is searched by halves. It becomes one leaf, without what has been emptied."""
    if not isinstance(tree, Dictionary):
        return
    pairs: list[tuple[Any, Any]] = []
    waiting, seen = [tree], set[tuple[int, int]]()
    while waiting:
        names = members(part(node := waiting.pop(), "/Names"))
        pairs += zip(names[::2], names[1::2], strict=False)
        kids = [
            kid
            for kid in members(part(node, "/Kids"))
            if isinstance(kid, Dictionary) and kid.objgen not in seen
        ]
        seen.update(kid.objgen for kid in kids if kid.is_indirect)
        waiting += kids
    for key in list(tree.keys()):
        del tree[key]
    kept = [pair for pair in pairs if isinstance(pair[0], String) and pair[1] != Dictionary()]
    tree.Names = Array([one for pair in sorted(kept, key=lambda pair: bytes(pair[0])) for one in pair])
