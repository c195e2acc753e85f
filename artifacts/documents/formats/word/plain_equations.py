"""A docx for a LibreOffice without its Math module, which would leave out every equation without a word."""

import io

from artifacts.documents.formats.ooxml.equations import equation
from artifacts.documents.package.elements import XML_SPACE, child, local, namespace
from artifacts.documents.package.opening import damage_reported
from artifacts.documents.package.parts import Package


def with_equations_as_text(data: bytes) -> bytes:
    """Each on one line, as `extract` reads it."""
    with damage_reported():
        return _rewritten(Package(io.BytesIO(data), editable=True)) or data


def _rewritten(package: Package) -> bytes:
    is_changed = False
    for part in (package.main, *package.related(package.main, "footnotes", "endnotes", "header", "footer")):
        root = package.tree(part)
        for node in list(root.iter("{*}oMathPara", "{*}oMath")):
            parent = node.getparent()
            if parent is not None and local(parent) not in ("oMathPara", "rPr"):
                text = child(run := node.makeelement(namespace(root) + "r"), "t")
                text.text, is_changed = equation(node).text.replace("\n", "; "), True
                text.set(XML_SPACE, "preserve")
                parent.replace(node, run)
    if not is_changed:
        return b""
    package.save(copy := io.BytesIO())
    return copy.getvalue()
