"""What a screen reader and a viewer's side panel find in a PDF."""

from collections import defaultdict

import pypdf


def outline(reader):
    def titles(items):
        return [titles(each) if isinstance(each, list) else each.title for each in items]

    return titles(reader.outline)


def elements(node):
    """Every element under it, in reading order."""
    for kid in _kids(node):
        if isinstance(kid, dict) and "/S" in kid:
            assert kid.raw_get("/P") == node.indirect_reference
            yield kid
            yield from elements(kid)


def marked_text(path):
    """The text that each element marks itself. Every mark must lead back to its element, as viewers look it up."""
    reader = pypdf.PdfReader(path, strict=True)
    tree = reader.root_object["/StructTreeRoot"]
    numbers = tree["/ParentTree"]["/Nums"]
    parents = dict(zip(numbers[::2], numbers[1::2], strict=True))
    texts = {page.indirect_reference.idnum: _texts(page) for page in reader.pages}
    found = []
    for element in elements(tree):
        marks = [kid for kid in _kids(element) if isinstance(kid, int)]
        for mark in marks:
            assert parents[element["/Pg"]["/StructParents"]].get_object()[mark] == element.indirect_reference
        found.append("".join(texts[element.raw_get("/Pg").idnum][mark] for mark in marks).strip())
    return list(filter(None, found))


def _kids(node):
    kids = node.get("/K", pypdf.generic.ArrayObject()).get_object()
    return [kid.get_object() for kid in (kids if isinstance(kids, list) else [kids])]


def _texts(page):
    texts, mark = defaultdict(str), [None]

    def at_operator(operator, operands, *_):
        if operator == b"BDC":
            mark[0] = operands[1].get("/MCID")

    def at_text(text, *_):
        texts[mark[0]] += text

    page.extract_text(visitor_operand_before=at_operator, visitor_text=at_text)
    return texts
