"""Lets what is copied from one part stand in another, whose root may not know its newer namespaces."""

from lxml import etree

from artifacts.documents.package.elements import COMPATIBILITY, Element

_IGNORABLE = COMPATIBILITY + "Ignorable"


def declare_like(root: Element, origin: Element) -> None:
    """Declares the prefixes of `origin` on `root`, and lets old programs ignore the same ones."""
    own = root.nsmap
    lacking = {prefix: name for prefix, name in origin.nsmap.items() if prefix and prefix not in own}
    if lacking:
        # A prefix may be in use only within an attribute's value, where lxml does not see it.
        kept = {found[0] for _, found in etree.iterwalk(root, events=("start-ns",)) if found}
        etree.cleanup_namespaces(root, top_nsmap=lacking, keep_ns_prefixes=[*filter(None, kept), *lacking])
    wanted = {origin.nsmap.get(prefix) for prefix in origin.get(_IGNORABLE, "").split()}
    listed = root.get(_IGNORABLE, "").split()
    if more := [
        prefix for prefix, name in root.nsmap.items() if prefix and name in wanted and prefix not in listed
    ]:
        root.set(_IGNORABLE, " ".join([*listed, *more]))
