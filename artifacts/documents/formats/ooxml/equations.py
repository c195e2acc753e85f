"""Office Math on one line, as it would be typed. Joining its text alone would turn x² into x2."""

from artifacts.documents.content.text_map import Edit, Piece, TextMap
from artifacts.documents.package.elements import Element, attribute, child, children, find, local, remove


def equation(node: Element) -> Piece:
    return Piece(TextMap(_pieces(node)).text, node, _write, "an equation")


def _sign(text: str) -> list[Piece]:
    return [Piece(text, kind="an equation's layout")]


def _pieces(node: Element | None) -> list[Piece]:
    if node is None:
        return []

    def part(name: str, prefix: str = "") -> list[Piece]:
        pieces = _pieces(find(node, name))
        length = sum(len(piece.text) for piece in pieces)
        return _sign(prefix) + (_sign("(") + pieces + _sign(")") if length > 1 else pieces) if length else []

    def members() -> list[Piece]:
        return [piece for member in children(node, "e") for piece in _sign(", ") + _pieces(member)][1:]

    match local(node):
        case "t":
            return [Piece(node.text or "", node, lambda node, text: setattr(node, "text", text))]
        case "del" | "Fallback":
            return []
        case "f":
            return part("num") + part("den", "/")
        case "sSup" | "sSub" | "sSubSup":
            return _pieces(find(node, "e")) + part("sub", "_") + part("sup", "^")
        case "rad":
            return part("deg") + part("e", "√")
        case "nary":
            sign = _sign(attribute(find(node, "naryPr", "chr"), default="∫"))
            return sign + part("sub", "_") + part("sup", "^") + _sign(" ") + _pieces(find(node, "e"))
        case "d":
            opening, closing = find(node, "dPr", "begChr"), find(node, "dPr", "endChr")
            return (
                _sign("(" if opening is None else attribute(opening))
                + members()
                + _sign(")" if closing is None else attribute(closing))
            )
        case "mr" | "eqArr":
            return members() + _sign("; ")
    return [piece for member in node for piece in _pieces(member)]


def _write(node: Element, text: str) -> str | None:
    """Its layout is kept wherever that then reads as `text`: a longer exponent would swallow what follows."""
    inner = TextMap(_pieces(node))
    if text and not inner.obstacle(edit := Edit(0, len(inner.text), text)):
        inner.stage(edit)
        inner.write()
        if equation(node).text == text:
            return None
    first, *others = node.iter("{*}oMath")
    for each in (*first, *others):
        remove(each)
    if not text:
        remove(node)
        return None
    child(child(first, "r"), "t").text = text
    return "An equation's layout could not take its new text, so it is now written on one line."
