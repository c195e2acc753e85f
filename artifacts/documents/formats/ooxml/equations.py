"""Office Math on one line, as it would be typed. Joining its text alone would turn x² into x2."""

from artifacts.documents.content.text_map import Edit, Piece, TextMap
from artifacts.documents.package.elements import Element, attribute, child, children, find, local, remove

LAYOUT = "an equation's layout"


def equation(node: Element) -> Piece:
    return Piece(TextMap(_pieces(node)).text, node, _write, "an equation")


def _sign(text: str) -> list[Piece]:
    return [Piece(text, kind=LAYOUT)]


def _pieces(node: Element | None) -> list[Piece]:
    if node is None:
        return []

    def part(name: str, prefix: str = "") -> list[Piece]:
        pieces = _pieces(find(node, name))
        length = sum(len(piece.text) for piece in pieces)
        return _sign(prefix) + (_sign("(") + pieces + _sign(")") if length > 1 else pieces) if length else []

    def members(separator: str = ", ", name: str = "e") -> list[Piece]:
        return [piece for member in children(node, name) for piece in _sign(separator) + _pieces(member)][1:]

    def setting(name: str, default: str = "") -> str:
        found = find(node, local(node) + "Pr", name)
        return default if found is None else attribute(found)

    match local(node):
        case "t" if node.text == "\u200b":
            return []
        case "t":
            return [Piece(node.text or "", node, lambda node, text: setattr(node, "text", text))]
        case "del" | "Fallback":
            return []
        case "phant" if setting("show") in ("0", "off", "false"):
            return []
        case "f":
            return part("num") + part("den", "¦" if setting("type") == "noBar" else "/")
        case "sSup" | "sSub" | "sSubSup":
            return _pieces(find(node, "e")) + part("sub", "_") + part("sup", "^")
        case "sPre":
            return part("sub", "_") + part("sup", "^") + _sign(" ") + _pieces(find(node, "e"))
        case "limLow" | "limUpp":
            return _pieces(find(node, "e")) + part("lim", "_" if local(node) == "limLow" else "^")
        case "func":
            return _pieces(find(node, "fName")) + _sign(" ") + _pieces(find(node, "e"))
        case "acc":
            return part("e") + _sign(setting("chr", "\u0302"))
        case "bar":
            return part("e") + _sign("\u0305" if setting("pos") == "top" else "\u0332")
        case "rad" if degree := _pieces(find(node, "deg")):
            return _sign("√(") + degree + _sign("&") + _pieces(find(node, "e")) + _sign(")")
        case "rad":
            return part("e", "√")
        case "nary":
            sign = _sign(setting("chr") or "∫")
            return sign + part("sub", "_") + part("sup", "^") + _sign(" ") + _pieces(find(node, "e"))
        case "d":
            inner = members(setting("sepChr", "|"))
            return _sign(setting("begChr", "(")) + inner + _sign(setting("endChr", ")"))
        case "m" if find(node, "mr") is not None:
            return members("; ", "mr")
        case "mr" if attribute(find(node.getparent(), "mPr", "cGp")) == "0":
            return members("")
        case "groupChr":
            return part("e")
        case "mr" | "eqArr":
            return members(", " if local(node) == "mr" else "; ")
        case "oMathPara":
            return members("\n", "oMath")
    return _joined([(local(member), pieces) for member in node if (pieces := _pieces(member))])


def _joined(members: list[tuple[str, list[Piece]]]) -> list[Piece]:
    """Three and a half must not read as 31/2, nor x²y as x^2y."""
    texts = ["", *("".join(piece.text for piece in pieces) for _, pieces in members), ""]
    joined: list[Piece] = []
    for (name, pieces), before, after in zip(members, texts, texts[2:], strict=False):
        runs_on = after[:1].isalnum() or after[:1] == "("
        if name == "f" and (runs_on or before[-1:].isalnum()):
            joined += _sign("(") + pieces + _sign(")")
        else:
            joined += pieces + _sign(" " * (runs_on and name in ("sSup", "sSub", "sSubSup", "rad")))
    return joined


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
