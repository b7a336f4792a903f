"""Text that is in the file but not on the page: clipped, covered, blank, or in a layer that is off.

Cheap tests name the few objects that may be so. The page is then drawn with and without them, and text that
changes no pixel is not there.
"""

from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium_c
from numpy.typing import NDArray

from hapagent.knowledge.readers.pdf import batch
from hapagent.knowledge.readers.pdf.geometry import Box, Boxes, upright
from hapagent.knowledge.readers.pdf.objects import IMAGE, PATH, TEXT, Objects
from hapagent.knowledge.readers.pdf.render import render

_SCALE, _MAX_PIXELS = 2, 2400  # to a point; along a side
_FAINT = 12  # of 255: a smaller change of colour is not seen
_FAR = 1e5  # points
_MAX_COVERS, _MAX_PASSES = 500, 6


@dataclass
class _Ink:
    """The pixels that some text changes."""

    changed: NDArray[np.bool_]
    page: tuple[float, ...]
    region: Box
    scale: float

    def touches(self, boxes: Boxes) -> list[np.bool_]:
        pixels = (upright(boxes, self.page, 0) - np.tile(self.region[:2], 2)) * self.scale
        corners = np.maximum(pixels, -1).astype(int) + np.array([0, 0, 1, 1])
        return [self.changed[max(y0, 0) : y1, max(x0, 0) : x1].any() for x0, y0, x1, y1 in corners.tolist()]


@dataclass
class Sight:
    """is_scan: its text is the unseen layer that OCR software leaves. hides: some text was switched off."""

    is_scan: bool = False
    hides: bool = False
    _partial: dict[int, _Ink] = field(default_factory=dict)  # by text object

    def unseen(self, text_page: int, indices: NDArray[Any]) -> NDArray[np.bool_]:
        """Which glyphs are hidden, of the objects that show in part."""
        hidden = np.zeros(len(indices), bool)
        if self._partial:
            owners = np.array(
                [o or 0 for o in batch.returned("FPDFText_GetTextObject", indices.tolist(), text_page)]
            )
            for owner, ink in self._partial.items():
                own = np.flatnonzero(owners == owner)
                left, right, bottom, top = batch.written(
                    "FPDFText_GetCharBox", indices[own].tolist(), 4, text_page
                ).T
                inset = 0.25 * (right - left)  # a neighbour's ink may reach into the box
                is_inked = ink.touches(np.column_stack([left + inset, bottom, right - inset, top]))
                hidden[own] = ~np.array(is_inked, bool) & (right - left > 0.3)
        return hidden


def switch_off_unseen(page: Any, objects: Objects) -> Sight:
    """Switch off each text object that does not show, so that the text layer lacks it."""
    sides = objects["box"][:, 2:] - objects["box"][:, :2]
    order = np.flatnonzero((objects["kind"] == TEXT) & (np.minimum(*sides.T) > 0))
    _keep_inkless(objects["handle"][(objects["kind"] == TEXT) & (sides[:, 0] < 0.01)].tolist())
    if not len(order):
        return Sight()
    handles, boxes = objects["handle"][order], objects["box"][order]
    modes = np.array(batch.returned("FPDFTextObj_GetTextRenderMode", handles.tolist()))
    colours = batch.written("FPDFPageObj_GetFillColor", handles.tolist(), 4)
    is_clear = (modes == pdfium_c.FPDF_TEXTRENDERMODE_INVISIBLE) | (colours[:, 3] < _FAINT)
    is_blank = (colours[:, :3] @ np.ones(3)) > 3 * (255 - _FAINT)
    margin = 0.2 * np.minimum(*sides[order].T)
    is_cut = ((objects["clip"][order] - boxes) * (1, 1, -1, -1) > margin[:, None]).any(axis=1)
    is_cut |= _are_covered(objects, order, colours)
    images = objects["kind"] == IMAGE
    is_pictured = sides[images].prod(axis=1).sum() > 0.5 * np.prod(page.get_size())
    is_recognised = np.zeros(len(order), bool)  # what OCR read in a picture
    for image in objects["box"][images][:_MAX_COVERS] if is_clear.any() else []:
        is_recognised |= is_clear & _overlap(boxes, image, margin)
    is_outlined = is_clear.mean() > 0.5 and np.sum(objects["kind"] == PATH) > len(order)
    is_under = is_pictured and (is_clear | is_cut).mean() > 0.9
    if is_recognised.mean() > 0.5 or is_clear.all() or is_outlined or is_under:
        return Sight(is_scan=True)
    suspects = (is_clear | is_blank | is_cut | objects["is_optional"][order]) & ~is_recognised
    suspects &= _overlap(boxes, np.array(page.get_bbox()), margin)
    if not suspects.any():
        return Sight()
    is_idle = np.ones(len(objects), bool)  # what lies elsewhere would only slow the drawing
    for box in boxes[suspects]:
        is_idle &= ~_overlap(objects["box"], box, -1)
    is_idle[order] = ~suspects
    _switch(objects["handle"][is_idle].tolist(), False)
    sight = _compare(page, handles[suspects], boxes[suspects], is_cut[suspects])
    _switch(objects["handle"][is_idle].tolist(), True)
    return sight


def _keep_inkless(handles: list[int]) -> None:
    """PDFium drops a glyph that stands alone in a font that it lacks. An outline gives it a width."""
    fonts = batch.returned("FPDFTextObj_GetFont", handles)
    lacking = {font for font in set(fonts) if not batch.getter("FPDFFont_GetIsEmbedded")(font)}
    for handle in (handle for handle, font in zip(handles, fonts, strict=True) if font in lacking):
        batch.getter("FPDFTextObj_SetTextRenderMode")(handle, pdfium_c.FPDF_TEXTRENDERMODE_FILL_STROKE)
        batch.getter("FPDFPageObj_Transform")(handle, 1, 0, 0, 1, 0, 0)


def _overlap(first: Boxes, second: Boxes, margin: Any) -> NDArray[np.bool_]:
    across, up = (
        np.minimum(first[..., i + 2], second[..., i + 2]) - np.maximum(first[..., i], second[..., i])
        for i in (0, 1)
    )
    return np.asarray(np.minimum(across, up) > margin)


def _are_covered(objects: Objects, order: NDArray[Any], colours: NDArray[Any]) -> NDArray[np.bool_]:
    """Whether each text meets a picture or a filled shape that is drawn later, or is of its colour."""
    sides = objects["box"][:, 2:] - objects["box"][:, :2]
    is_plain = (objects["kind"] == PATH) & (objects["segments"] > 3) & (objects["segments"] < 30)
    found = np.flatnonzero((is_plain | (objects["kind"] == IMAGE)) & (np.minimum(*sides.T) > 4))
    if not len(found):
        return np.zeros(len(order), bool)
    found = found[np.argsort(-sides[found].prod(axis=1))[:_MAX_COVERS]]
    handles, is_image = objects["handle"][found].tolist(), objects["kind"][found] == IMAGE
    fills = batch.written("FPDFPageObj_GetFillColor", handles, 4)
    is_solid = is_image | (
        (batch.written("FPDFPath_GetDrawMode", handles, 2)[:, 0] > 0) & (fills[:, 3] > 240)
    )
    found, fills, is_image = found[is_solid], fills[is_solid], is_image[is_solid]
    boxes = objects["box"][order]
    margin = 0.6 * (boxes[:, 2:] - boxes[:, :2]).min(axis=1)
    text, cover = np.nonzero(_overlap(boxes[:, None], objects["box"][found], margin[:, None]))
    is_alike = (np.abs(colours[text] - fills[cover]).max(axis=1) < _FAINT) & ~is_image[cover]
    return np.isin(np.arange(len(order)), text[(found[cover] > order[text]) | is_alike])


def _compare(page: Any, handles: NDArray[Any], boxes: Boxes, is_cut: NDArray[np.bool_]) -> Sight:
    shown = upright(boxes, page.get_bbox(), 0)
    region = Box(*np.floor(shown[:, :2].min(axis=0) - 2), *np.ceil(shown[:, 2:].max(axis=0) + 2))
    scale, sight = min(_SCALE, _MAX_PIXELS / max(page.get_size())), Sight()

    def picture(active: list[int]) -> tuple[NDArray[Any], Box]:
        _switch(active, True)
        image, part = render(page, 0, region, scale)
        _switch(active, False)
        return np.asarray(image, np.int16), part

    _switch(handles.tolist(), False)
    bare, region = picture([])
    is_seen, passes = np.ones(len(handles), bool), _passes(boxes)
    for own in (np.flatnonzero(passes == each) for each in range(min(passes.max() + 1, _MAX_PASSES))):
        change = np.abs(picture(handles[own].tolist())[0] - bare) >= _FAINT
        ink = _Ink(change[..., 0] | change[..., 1] | change[..., 2], page.get_bbox(), region, scale)
        is_seen[own] = ink.touches(boxes[own])
        sight._partial |= dict.fromkeys(handles[own][is_seen[own] & is_cut[own]].tolist(), ink)
    _switch(handles[is_seen].tolist(), True)
    for handle in handles[~is_seen].tolist():  # or PDFium would drop text that shows there, as a repeat of it
        batch.getter("FPDFPageObj_Transform")(handle, 1, 0, 0, 1, _FAR, _FAR)
    sight.hides = not is_seen.all()
    return sight


def _passes(boxes: Boxes) -> NDArray[Any]:
    """A number for each box, unlike that of any box that it overlaps: their ink must be told apart."""
    passes = np.zeros(len(boxes), int)
    for index in range(1, len(boxes)):
        taken = set(passes[:index][_overlap(boxes[:index], boxes[index], 1)].tolist())
        passes[index] = min(set(range(len(taken) + 1)) - taken)
    return passes


def _switch(handles: list[int], is_active: bool) -> None:
    list(map(batch.getter("FPDFPageObj_SetIsActive"), handles, repeat(is_active)))
