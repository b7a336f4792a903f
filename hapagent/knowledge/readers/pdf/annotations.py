"""What is laid over a page: the values of a form, typed text, and a reviewer's deletions."""

import ctypes
from dataclasses import dataclass, field
from typing import Any

import pypdfium2.raw as pdfium_c

_DELETING = (pdfium_c.FPDF_ANNOT_STRIKEOUT, pdfium_c.FPDF_ANNOT_REDACT)
_SHOWING = {
    getattr(pdfium_c, f"FPDF_ANNOT_{kind}") for kind in ("WIDGET", "FREETEXT", "SQUARE", "LINE", "INK")
}


@dataclass
class Annotations:
    """Boxes (left, bottom, right, top). combs: fields with a compartment for each character."""

    deleted: list[tuple[float, ...]] = field(default_factory=list)
    combs: list[tuple[float, ...]] = field(default_factory=list)


def annotated_page(pdf: Any, index: int) -> tuple[Any, Annotations]:
    """The page, with what its annotations show made part of it. The file is not changed."""
    page, found, shows = pdf[index], Annotations(), False
    for number in range(pdfium_c.FPDFPage_GetAnnotCount(page.raw)):
        note = pdfium_c.FPDFPage_GetAnnot(page.raw, number)
        kind = pdfium_c.FPDFAnnot_GetSubtype(note)
        shows |= kind in _SHOWING
        if kind in _DELETING and not pdfium_c.FPDFAnnot_GetFlags(note) & pdfium_c.FPDF_ANNOT_FLAG_HIDDEN:
            found.deleted += _places(note)
        elif kind == pdfium_c.FPDF_ANNOT_WIDGET and pdf.formenv:
            is_comb = max(pdfium_c.FPDFAnnot_GetFormFieldFlags(pdf.formenv, note), 0) >> 24 & 1
            found.combs += _places(note) * is_comb
        pdfium_c.FPDFPage_CloseAnnot(note)
    if shows:
        page.render(0.01)  # PDFium makes the appearances that a file lacks when it first draws them
        pdfium_c.FPDFPage_Flatten(page.raw, pdfium_c.FLAT_NORMALDISPLAY)
        page.close()
        page = pdf[index]
    return page, found


def _places(note: Any) -> list[tuple[float, ...]]:
    places, quad, box = [], pdfium_c.FS_QUADPOINTSF(), pdfium_c.FS_RECTF()
    for index in range(pdfium_c.FPDFAnnot_CountAttachmentPoints(note)):
        pdfium_c.FPDFAnnot_GetAttachmentPoints(note, index, ctypes.byref(quad))
        places.append(((quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)))
    pdfium_c.FPDFAnnot_GetRect(note, ctypes.byref(box))
    corners = places or [((box.left, box.right), (box.bottom, box.top))]
    return [(min(x), min(y), max(x), max(y)) for x, y in corners]
