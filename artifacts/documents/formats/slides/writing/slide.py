"""One slide being written: its shapes, each in the place of one of its layout's placeholders."""

from collections.abc import Sequence

from artifacts.documents.content.details import Details
from artifacts.documents.content.spans import joined
from artifacts.documents.content.text_width import wrap
from artifacts.documents.findings import Finding
from artifacts.documents.formats.ooxml.markup import emu
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.frames import Layout
from artifacts.documents.formats.slides.writing.markup import (
    GROUP,
    MASTER_COLOURS,
    NAMESPACES,
    SLIDE_NUMBER,
    slides_type,
)
from artifacts.documents.formats.slides.writing.notes import add_notes
from artifacts.documents.formats.slides.writing.pages import Page
from artifacts.documents.formats.slides.writing.shapes import Shapes
from artifacts.documents.formats.slides.writing.titles import (
    broken_well,
    fitted_size,
    spare_width,
    title_breaks,
)


class Slide(Shapes):
    def __init__(self, design: Design, layout: Layout, number: int, findings: list[Finding]) -> None:
        self._layout = layout
        self._number = number
        part, self.key = design.package.add(
            design.main, "slide", design.slide_name(), slides_type("slide"), b""
        )
        design.package.relate(part, "slideLayout", layout.part)
        super().__init__(design, part, 2, f"slide {number}", findings)

    def write(self, title: str, page: Page, notes: Sequence[str]) -> None:
        self._subject = title
        for placed in page.behind:
            self.draw(placed)
        if title:
            self._title(title)
        for placed in page.shapes:
            self.draw(placed)
        if self._layout is not self._design.cover or self._layout is self._design.content:
            self._margins()
        content = f"<p:cSld><p:spTree>{GROUP}{''.join(self.xml)}</p:spTree></p:cSld>"
        self._design.package.put(self.part, f"<p:sld {NAMESPACES}>{content}{MASTER_COLOURS}</p:sld>")
        if any(notes) and not add_notes(self._design, self.part, "\n".join(filter(None, notes))):
            message = "The presentation's notes page has no place for text, so the notes were left out."
            self._findings.append(Finding("notes_dropped", message, self._where))

    def _title(self, title: str) -> None:
        frame = self._layout.title
        is_cover = frame.kind == "ctrTitle"
        title, size = broken_well(title, frame) if is_cover else (title, fitted_size(title, frame))
        if size is None:
            self._overflow("The heading is too long for a slide: shorten it.")
        runs = self._type.runs(
            title,
            frame.levels[0].stated(size or frame.levels[0].size // 2),
            breaks=title_breaks(title, size, frame) if size else (),
        )
        insets = ""
        if (
            size
            and self._design.is_own
            and is_cover
            and not any(frame.padding)
            and (spare := spare_width(title, size, frame.width))
        ):
            left = spare / 2 if frame.is_centred else 0
            insets = f' lIns="{emu(left)}" rIns="{emu(spare - left)}"'
        self._text(
            "Title",
            frame,
            f"<a:p>{runs}</a:p>",
            frame.box if frame.is_moved or not frame.reference else None,
            insets,
        )

    def _margins(self) -> None:
        details = self._design.details
        for frame in self._layout.margins:
            if frame.kind == "sldNum":
                self._text("Number", frame, f"<a:p>{SLIDE_NUMBER.format(self._number)}</a:p>")
            elif words := footer_of(details) or frame.text or _first_line(details.title, frame.width):
                size = fitted_size(words, frame)
                runs = self._type.runs(words, None if size == frame.levels[0].size else size)
                # Unless its place is stated, LibreOffice shows a footer in a font and place of its own.
                self._text("Footer", frame, f"<a:p>{runs}</a:p>", frame.box)


def footer_of(details: Details) -> str:
    """A slide has no header, so the words for one stand before those of its footer."""
    return joined(details.header, "  ·  " * bool(details.header and details.footer), details.footer)


def _first_line(title: str, width: float) -> str:
    first, *more = wrap(" ".join(title.split()), 12, width - 30)
    return first + "…" * bool(more)
