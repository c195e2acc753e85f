"""Real footnotes, at the foot of the page that refers to them."""

from itertools import count

from artifacts.documents.formats.ooxml.markup import WORD, element, escape, insert_before
from artifacts.documents.formats.word.writing.design import Design
from artifacts.documents.formats.word.writing.fields import bookmarked, field, run, text_run
from artifacts.documents.package.elements import Element, attribute, find, integer


def blank_notes(kind: str) -> str:
    """The part for footnotes or endnotes, with only the rules that part them from the text."""
    rules = "".join(
        f'<w:{kind} w:type="{rule}" w:id="{key}"><w:p><w:pPr><w:spacing w:after="0" w:line="240"'
        f' w:lineRule="auto"/></w:pPr><w:r><w:{rule}/></w:r></w:p></w:{kind}>'
        for key, rule in enumerate(("separator", "continuationSeparator"), -1)
    )
    return f'<w:{kind}s xmlns:w="{WORD}">{rules}</w:{kind}s>'


def free_ids(notes: Element) -> "count[int]":
    return count(max((integer(attribute(each, "id")) for each in notes), default=0) + 1)


class Footnotes:
    def __init__(self, design: Design) -> None:
        self._design, package = design, design.package
        settings = package.related_xml(design.main, "settings")
        if design.is_own and settings is not None and find(settings, "footnotePr") is None:
            rules = element('<w:footnotePr><w:footnote w:id="-1"/><w:footnote w:id="0"/></w:footnotePr>')
            insert_before(settings, rules, "compat")
        self._root = design.part("footnotes", blank_notes("footnote"))
        self.part, self._ids = package.related(design.main, "footnotes")[0], free_ids(self._root)
        self._look = f'<w:rStyle w:val="{escape(design.style("footnote reference"))}"/>'
        # The bookmark on each note's first mark, and the number that it shows.
        self._known: dict[tuple[str, str], tuple[str, int]] = {}

    def again(self, label: str, text: str) -> str:
        """The runs of a further mark of a note. Empty for one that is new."""
        if (label, text) not in self._known:
            return ""
        name, number = self._known[label, text]
        return field(rf"NOTEREF {name} \f \h", str(number), self._look)

    def add(self, label: str, text: str, runs: str) -> str:
        """Returns its mark."""
        key, (bookmark, name) = next(self._ids), next(self._design.bookmarks)
        name = name.replace("_Toc", "_Ref")
        self._known[label, text] = name, len(self._known) + 1
        style = f'<w:pPr><w:pStyle w:val="{escape(self._design.style("footnote text"))}"/></w:pPr>'
        opening = run("<w:footnoteRef/>", self._look) + text_run(" ")
        self._root.append(element(f'<w:footnote w:id="{key}"><w:p>{style}{opening}{runs}</w:p></w:footnote>'))
        return bookmarked(bookmark, name, run(f'<w:footnoteReference w:id="{key}"/>', self._look))
