"""Everything that a page draws, in order, with the content of forms in their place."""

from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium_c
from numpy.typing import NDArray

from hapagent.knowledge.readers.pdf import batch
from hapagent.knowledge.readers.pdf.geometry import Boxes

TEXT, PATH, IMAGE = pdfium_c.FPDF_PAGEOBJ_TEXT, pdfium_c.FPDF_PAGEOBJ_PATH, pdfium_c.FPDF_PAGEOBJ_IMAGE
_FORM = pdfium_c.FPDF_PAGEOBJ_FORM
_MAX_OBJECTS = 8000  # a drawing with more is a plot, and counts as one image
_CLIP_POINTS = 16  # a longer outline is judged by so many of its points
_EVERYWHERE = (-1e9, -1e9, 1e9, 1e9)

# box, clip: left, bottom, right and top on the page. clip, is_optional (in a layer): for text only.
_FIELDS = [("handle", "u8"), ("kind", "i4"), ("segments", "i4"), ("box", "f8", 4), ("clip", "f8", 4)]
_RECORD = np.dtype([*_FIELDS, ("is_optional", "?")])
Objects = NDArray[np.void]


def read_objects(page: Any) -> Objects:
    count = pdfium_c.FPDFPage_CountObjects(page.raw)
    handles = batch.returned("FPDFPage_GetObject", range(count), batch.address(page.raw))
    found = _described(handles)
    if page.pdf.has_layered_forms:
        found["is_optional"] |= ~np.isin(found["handle"], np.array(handles, np.uint64))
    return found


def _described(handles: list[int]) -> Objects:
    found = np.zeros(len(handles), _RECORD)
    found["handle"], found["kind"] = handles, batch.returned("FPDFPageObj_GetType", handles)
    found["box"], found["clip"] = batch.written("FPDFPageObj_GetBounds", handles, 4), _EVERYWHERE
    paths, holders = found["kind"] == PATH, (found["kind"] == TEXT) | (found["kind"] == _FORM)
    found["segments"][paths] = batch.returned("FPDFPath_CountSegments", found["handle"][paths].tolist())
    if holders.any():
        found["clip"][holders] = _clips(found["handle"][holders].tolist())
        found["is_optional"][holders] = _are_optional(found["handle"][holders].tolist())
    parts, start = [], 0
    for index in np.flatnonzero(found["kind"] == _FORM).tolist():
        (count,) = batch.returned("FPDFFormObj_CountObjects", [handles[index]])
        if count <= _MAX_OBJECTS:
            parts += [found[start:index], _content(found[index], count)]
            start = index + 1
    return np.concatenate([*parts, found[start:]]) if parts else found


def _content(form: Any, count: int) -> Objects:
    handle = int(form["handle"])
    inner = _described(batch.returned("FPDFFormObj_GetObject", range(count), handle))
    matrix = batch.written("FPDFPageObj_GetMatrix", [handle], 6).reshape(3, 2)
    for name in ("box", "clip"):
        corners = inner[name][:, [0, 1, 0, 3, 2, 1, 2, 3]].reshape(-1, 4, 2) @ matrix[:2] + matrix[2]
        inner[name] = np.hstack([corners.min(axis=1), corners.max(axis=1)])
    inner["clip"] = _common(inner["clip"], form["clip"])
    inner["is_optional"] |= form["is_optional"]
    return inner


def _common(first: Boxes, second: Boxes) -> Boxes:
    """What boxes share; its sides are negative where they are apart."""
    low, high = np.maximum(first[..., :2], second[..., :2]), np.minimum(first[..., 2:], second[..., 2:])
    return np.concatenate([low, high], axis=-1)


def _clips(handles: list[int]) -> Boxes:
    """The box that each object's clipping paths leave open."""
    boxes = np.tile(_EVERYWHERE, (len(handles), 1))
    clips = np.array(batch.returned("FPDFPageObj_GetClipPath", handles), np.uint64)
    depths = np.array(batch.returned("FPDFClipPath_CountPaths", clips.tolist()))
    segment, count = (
        batch.getter("FPDFClipPath_GetPathSegment"),
        batch.getter("FPDFClipPath_CountPathSegments"),
    )
    for depth in range(depths.max()):
        clipped = clips[depths > depth].tolist()
        # Objects share a path, which the address of its first point tells.
        firsts = [first or 0 for first in map(segment, clipped, repeat(depth), repeat(0))]
        _, owners, which = np.unique(firsts, return_index=True, return_inverse=True)
        points: list[int] = []
        starts = []
        for clip in (clipped[owner] for owner in owners.tolist()):
            starts.append(len(points))
            length = count(clip, depth)
            chosen = (0, 2) if length == 5 else range(0, max(length, 1), 1 + length // _CLIP_POINTS)
            points += [segment(clip, depth, index) for index in chosen]
        xy = batch.written("FPDFPathSegment_GetPoint", points, 2)
        own = np.hstack([np.minimum.reduceat(xy, starts), np.maximum.reduceat(xy, starts)])
        boxes[depths > depth] = _common(boxes[depths > depth], own[which])
    return boxes


def _are_optional(handles: list[int]) -> NDArray[np.bool_]:
    """Whether each object lies within content that is marked `OC`."""
    counts = np.array(batch.returned("FPDFPageObj_CountMarks", handles))
    found = np.zeros(len(handles), bool)
    for depth in range(counts.max()):
        marked = np.flatnonzero(counts > depth)
        marks = list(
            map(batch.getter("FPDFPageObj_GetMark"), np.take(handles, marked).tolist(), repeat(depth))
        )
        unique, which = np.unique(marks, return_inverse=True)
        names, length = np.zeros(len(unique), "S6"), np.zeros(1, "u8")  # a longer name is not written
        places = range(names.ctypes.data, names.ctypes.data + names.nbytes, 6)
        get_name = batch.getter("FPDFPageObjMark_GetName")
        list(map(get_name, unique.tolist(), places, repeat(6), repeat(length.ctypes.data)))
        found[marked] |= (names == b"O\0C")[which]
    return found
