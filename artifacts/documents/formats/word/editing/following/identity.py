"""Which paragraph or field of the edited document is which of the document as it was read."""

from collections.abc import Iterable

from artifacts.documents.package.elements import Element

KEYS = ("{*}p", "{*}fldChar", "{*}fldSimple")


def runs_by_paragraph(roots: Iterable[Element]) -> dict[Element, list[Element]]:
    return {
        each: [next(text.iterancestors()) for text in each.iter("{*}t", "{*}delText")]
        for root in roots
        for each in root.iter("{*}p")
    }


def heirs(runs: dict[Element, list[Element]]) -> dict[Element, Element]:
    """Of two paragraphs that were joined the later one stays. It stands for the one whose words it begins with."""
    found: dict[Element, Element] = {}
    for paragraph, own in runs.items():
        for run in own if paragraph.getparent() is None else ():
            if (
                heir := next(run.iterancestors("{*}p"), paragraph)
            ) is not paragraph and paragraph not in heir.iterancestors():
                found.setdefault(heir, paragraph)
                break
    return found
