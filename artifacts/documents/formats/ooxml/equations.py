"""Office Math on one line, as it would be typed. Joining its text alone would turn x² into x2."""

from artifacts.documents.package.elements import Element, attribute, children, find, local


def linear(node: Element | None) -> str:
    if node is None:
        return ""
    name = local(node)

    def part(child: str, prefix: str = "") -> str:
        text = linear(find(node, child))
        return prefix + (f"({text})" if len(text) > 1 else text) if text else ""

    match name:
        case "t":
            return node.text or ""
        case "del":
            return ""
        case "f":
            return part("num") + part("den", "/")
        case "sSup" | "sSub" | "sSubSup":
            return linear(find(node, "e")) + part("sub", "_") + part("sup", "^")
        case "rad":
            return part("deg") + part("e", "√")
        case "nary":
            sign = attribute(find(node, "naryPr", "chr"), default="∫")
            return f"{sign}{part('sub', '_')}{part('sup', '^')} {linear(find(node, 'e'))}"
        case "d":
            opening, closing = find(node, "dPr", "begChr"), find(node, "dPr", "endChr")
            return (
                ("(" if opening is None else attribute(opening))
                + ", ".join(map(linear, children(node, "e")))
                + (")" if closing is None else attribute(closing))
            )
        case "mr" | "eqArr":
            return ", ".join(map(linear, children(node, "e"))) + "; "
    return "".join(map(linear, node))
