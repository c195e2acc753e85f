"""What lies on a PDF page besides its content: comments, stamps, typed text, links and form fields."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from artifacts.documents.content.blocks import Aside
from artifacts.documents.formats.pdf import field_values
from artifacts.documents.formats.pdf.geometry import Box
from artifacts.documents.formats.pdf.strings import entry, file_name, same_words

UNSHOWN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_LETTERED = (pdfium.FPDF_ANNOT_FREETEXT, pdfium.FPDF_ANNOT_STAMP, pdfium.FPDF_ANNOT_WATERMARK)
# These mark text, or stand beside it, and never hide it.
_SEE_THROUGH = (
    pdfium.FPDF_ANNOT_LINK,
    pdfium.FPDF_ANNOT_TEXT,
    pdfium.FPDF_ANNOT_UNDERLINE,
    pdfium.FPDF_ANNOT_SQUIGGLY,
    pdfium.FPDF_ANNOT_STRIKEOUT,
)
_UNREAD = {
    pdfium.FPDF_ANNOT_INK: "handwriting or a drawing",
    pdfium.FPDF_ANNOT_SOUND: "a sound",
    pdfium.FPDF_ANNOT_MOVIE: "a video",
    pdfium.FPDF_ANNOT_SCREEN: "a video",
    pdfium.FPDF_ANNOT_RICHMEDIA: "a video",
    pdfium.FPDF_ANNOT_THREED: "a 3D model",
}


@dataclass
class Annotation:
    """`stored` is the text that it keeps, and `shown` that which it draws, looked for if it `is_lettered`."""

    index: int
    subtype: int
    box: Box
    kind: Aside = Aside.COMMENT
    label: str = ""
    stored: str = ""
    is_lettered: bool = False
    shown: str = ""
    attachment: str = ""

    @property
    def text(self) -> str:
        if same_words(self.stored, self.shown):
            return self.stored
        if self.kind is Aside.FORM_FIELD:
            return field_values.as_shown(self.stored, self.shown)
        # Typed text is what is drawn: its stored copy may be older. On a stamp, that is a comment.
        if self.subtype == pdfium.FPDF_ANNOT_FREETEXT and not field_values.is_misdrawn(
            self.stored, self.shown
        ):
            return self.shown
        return "\n".join(filter(None, (self.shown, self.stored)))

    @property
    def unread(self) -> str:
        """The name for what it holds that is no text, if it holds any."""
        if self.subtype == pdfium.FPDF_ANNOT_FILEATTACHMENT:
            return f'the attached file "{self.attachment}"'
        if self.subtype == pdfium.FPDF_ANNOT_STAMP and self.is_lettered and not self.shown:
            return "a stamp that is a picture"
        return _UNREAD.get(self.subtype, "")


@dataclass
class Annotations:
    """Those of one page that a viewer shows, and what they do to the text under them."""

    visible: list[Annotation] = field(default_factory=list)
    strikes: list[Box] = field(default_factory=list)
    has_unseen: bool = False

    @property
    def overlays(self) -> list[Box]:
        return [annotation.box for annotation in self.visible if annotation.subtype not in _SEE_THROUGH]


def handles(page: pypdfium2.PdfPage) -> Iterator[Any]:
    """Each is open until the next is asked for."""
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        handle = pdfium.FPDFPage_GetAnnot(page, index)
        try:
            yield handle
        finally:
            pdfium.FPDFPage_CloseAnnot(handle)


def page_annotations(document: pypdfium2.PdfDocument, page: pypdfium2.PdfPage) -> Annotations:
    found, paper = Annotations(), Box(*page.get_bbox())
    for index, handle in enumerate(handles(page)):
        subtype = pdfium.FPDFAnnot_GetSubtype(handle)
        if not handle or subtype == pdfium.FPDF_ANNOT_POPUP:
            continue
        pdfium.FPDFAnnot_GetRect(handle, rect := pdfium.FS_RECTF())
        annotation = Annotation(
            index, subtype, Box.around([(rect.left, rect.bottom), (rect.right, rect.top)])
        )
        _describe(annotation, document, handle)
        # Some programs flag a reply as hidden, and show it in the thread that it belongs to.
        is_hidden = pdfium.FPDFAnnot_GetFlags(handle) & UNSHOWN and not pdfium.FPDFAnnot_HasKey(
            handle, b"IRT"
        )
        if is_hidden or not paper.meets(annotation.box):
            found.has_unseen |= annotation.kind is not Aside.LINK and annotation.stored not in ("", "Off")
            continue
        found.visible.append(annotation)
        if subtype == pdfium.FPDF_ANNOT_STRIKEOUT:
            found.strikes += list(_marked_areas(handle)) or [annotation.box]
    return found


def _describe(annotation: Annotation, document: pypdfium2.PdfDocument, handle: Any) -> None:
    has_appearance = pdfium.FPDFAnnot_GetAP(handle, pdfium.FPDF_ANNOT_APPEARANCEMODE_NORMAL, None, 0) > 2
    if annotation.subtype == pdfium.FPDF_ANNOT_LINK:
        annotation.kind, annotation.stored = Aside.LINK, _link_target(document, handle)
    elif annotation.subtype == pdfium.FPDF_ANNOT_WIDGET:
        annotation.kind = Aside.FORM_FIELD
        annotation.label, annotation.stored, is_free = field_values.field_of(document.formenv, handle)
        annotation.is_lettered = has_appearance and is_free
    else:
        annotation.label, annotation.stored = entry(handle, b"T"), entry(handle, b"Contents")
        annotation.is_lettered = has_appearance and annotation.subtype in _LETTERED
        if annotation.subtype == pdfium.FPDF_ANNOT_STAMP and not has_appearance:
            annotation.shown = entry(handle, b"Name")
        if attachment := pdfium.FPDFAnnot_GetFileAttachment(handle):
            annotation.attachment = file_name(attachment)


def _marked_areas(handle: Any) -> Iterator[Box]:
    for index in range(pdfium.FPDFAnnot_CountAttachmentPoints(handle)):
        pdfium.FPDFAnnot_GetAttachmentPoints(handle, index, quad := pdfium.FS_QUADPOINTSF())
        yield Box.around([(quad.x1, quad.y1), (quad.x2, quad.y2), (quad.x3, quad.y3), (quad.x4, quad.y4)])


def _link_target(document: pypdfium2.PdfDocument, handle: Any) -> str:
    action = pdfium.FPDFLink_GetAction(pdfium.FPDFAnnot_GetLink(handle))
    if not action or pdfium.FPDFAction_GetType(action) != pdfium.PDFACTION_URI:
        return ""
    buffer = ctypes.create_string_buffer(pdfium.FPDFAction_GetURIPath(document, action, None, 0))
    pdfium.FPDFAction_GetURIPath(document, action, buffer, len(buffer))
    return buffer.value.decode("utf-8", "replace")
