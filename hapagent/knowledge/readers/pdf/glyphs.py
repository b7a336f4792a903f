"""A page's text layer as spans."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hapagent.knowledge.readers.notation import UNKNOWN
from hapagent.knowledge.readers.pdf import batch, strokes, symbols
from hapagent.knowledge.readers.pdf.annotations import Annotations
from hapagent.knowledge.readers.pdf.geometry import Boxes, Span, upright
from hapagent.knowledge.readers.pdf.objects import TEXT, Objects
from hapagent.knowledge.readers.pdf.visibility import Sight

_IS_BLANK = np.isin(np.arange(0x3002), [0x0A, 0x0D, 0x20, 0xA0, *range(0x2000, 0x200C), 0x202F, 0x3000])
_MATH_LETTERS = 0x1D400
_SPACE, _WIDE_GAP = 0.2, 0.5  # in ems


@dataclass
class TextLayer:
    """spans: in drawing order, by direction in quarter turns, the direction with the most text first"""

    spans: dict[int, list[Span]]
    is_garbled: bool = False


@dataclass
class _Glyphs:
    codes: NDArray[Any]
    boxes: Boxes
    origins: Boxes
    sizes: NDArray[np.float64]
    turns: NDArray[Any]  # -1 for slanted text, such as a watermark
    spaced: NDArray[np.bool_]


def read_text_layer(page: Any, objects: Objects, sight: Sight, notes: Annotations) -> TextLayer:
    """PDFium orders the text of a line from left to right as the page is turned, so it is turned upright."""
    shown = page.get_rotation()
    layer = _read(page, objects, sight, notes)
    if (rotation := 90 * next(iter(layer.spans), shown // 90)) != shown:
        page.set_rotation(rotation)
        layer = _read(page, objects, sight, notes)
        page.set_rotation(shown)
    return layer


def _read(page: Any, objects: Objects, sight: Sight, notes: Annotations) -> TextLayer:
    text_page = page.get_textpage()
    try:
        handle = batch.address(text_page.raw)
        codes = _codes(text_page, handle)
        codes[symbols.inked_blanks(handle, codes)] = ord(UNKNOWN)
        indices = _visible(codes)
        if not len(indices):
            return TextLayer({})
        if symbols.is_garbled(handle, indices, codes[indices]):
            return TextLayer({}, is_garbled=True)
        glyphs = _measure(handle, indices, codes)
        hidden = sight.unseen(handle, indices) & (glyphs.codes > 0) & (glyphs.turns >= 0)
        sight.hides |= bool(hidden.any())
    finally:
        text_page.close()
    counts = np.bincount(glyphs.turns[glyphs.turns >= 0])
    directions = [int(turns) for turns in np.argsort(-counts, kind="stable") if counts[turns]]
    drawn = objects[:0] if sight.is_scan else objects[objects["kind"] != TEXT]
    spans = {
        turns: _spans(_shown(glyphs, hidden, drawn, notes, page.get_bbox(), turns)) for turns in directions
    }
    return TextLayer({turns: found for turns, found in spans.items() if found})


def _codes(text_page: Any, handle: int) -> NDArray[Any]:
    """Each glyph's character code. The quick way serves only where it leaves none out."""
    text, count = text_page.get_text_range(errors="surrogatepass"), text_page.count_chars()
    codes = np.frombuffer(text.encode("utf-16-le", "surrogatepass"), "<u2").astype(int)
    if len(codes) == count:
        return codes
    return np.array(batch.returned("FPDFText_GetUnicode", range(count), handle), int)


def _visible(codes: NDArray[Any]) -> NDArray[Any]:
    """The indices of glyphs with ink. Surrogate pairs are combined in place."""
    pairs = np.flatnonzero((codes[:-1] >> 10 == 0x36) & (codes[1:] >> 10 == 0x37))
    codes[pairs] = 0x10000 + ((codes[pairs] & 0x3FF) << 10) + (codes[pairs + 1] & 0x3FF)
    return np.flatnonzero(~_IS_BLANK.take(codes, mode="clip") & (codes >> 11 != 0x1B) & (codes <= 0x10FFFF))


def _measure(handle: int, indices: NDArray[Any], codes: NDArray[Any]) -> _Glyphs:
    """Only boxes are fetched for every glyph; the rest once for each run of boxes that are level."""
    boxes = batch.written("FPDFText_GetLooseCharBox", indices.tolist(), 4, handle)[:, [0, 3, 2, 1]]
    starts = np.r_[True, np.maximum(*np.abs(np.diff(boxes.T[[1, 3]]))) > 0.01]
    run, firsts = np.cumsum(starts) - 1, indices[starts].tolist()
    origins = batch.written("FPDFText_GetCharOrigin", firsts, 2, handle)[:, [0, 1, 0, 1]]
    a, b, c, d = batch.written("FPDFText_GetMatrix", firsts, 6, handle).T[:4]
    font_sizes = np.array(batch.returned("FPDFText_GetFontSize", firsts, handle))
    sizes = np.abs(font_sizes * (a * d - b * c)) / np.maximum(np.hypot(a, b), 1e-9)
    heights = (boxes[:, 3] - boxes[:, 1])[starts]
    sizes = np.maximum(np.where((sizes < 2) | (sizes > 20 * heights), heights, sizes), 1)  # bitmap fonts
    angles = np.arctan2(b * font_sizes, a * font_sizes) / (np.pi / 2)
    turns = np.where(np.abs(angles - angles.round()) < 0.1, angles.round() % 4, -1).astype(int)[run]
    if _is_vertical_writing(codes[indices], boxes):
        turns[:] = 3
    spaces = np.cumsum((codes == 0x20) | (codes == 0xA0))[indices]
    may_be_a_sign = (codes[indices] < ord("A")) | (codes[indices] == ord("P"))
    is_odd = starts & np.r_[starts[1:], True] & ((heights > 1.3 * sizes)[run] | may_be_a_sign)
    mended = symbols.mend_codes(handle, indices, codes[indices], sizes[run], is_odd, turns)
    # Word maps each letter of an equation to two of it, so that 100 m would read 100 mm.
    mended[1:][
        (mended[1:] >= _MATH_LETTERS) & (np.diff(mended) == 0) & (np.diff(boxes[:, 0]) == 0) & ~starts[1:]
    ] = 0
    return _Glyphs(mended, boxes, origins.take(run, 0), sizes[run], turns, np.diff(spaces, prepend=0) > 0)


def _is_vertical_writing(codes: NDArray[Any], boxes: Boxes) -> bool:
    return bool(np.mean(codes >= 0x3000) > 0.5 and np.less(*np.abs(np.diff(boxes.T[:2]))).mean() > 0.7)


def _shown(
    glyphs: _Glyphs,
    hidden: NDArray[np.bool_],
    drawn: Objects,
    notes: Annotations,
    page: tuple[float, ...],
    turns: int,
) -> strokes.Glyphs:
    """The glyphs of one direction that a reader of the page takes as its text."""
    left, bottom, right, top = page
    x0, y0, x1, y1 = glyphs.boxes.T
    on_page = (x1 >= left) & (x0 <= right) & (y1 >= bottom) & (y0 <= top)
    is_speck = (x1 > x0) & (y1 > y0) & (x1 - x0 + y1 - y0 < 1)
    chosen = np.flatnonzero(on_page & ~is_speck & (glyphs.turns == turns) & (glyphs.codes > 0))
    edges = upright(glyphs.boxes.take(chosen, 0), page, turns)[:, [0, 2]]
    base, hidden = upright(glyphs.origins.take(chosen, 0), page, turns)[:, 1], hidden[chosen]
    shown = strokes.Glyphs(glyphs.codes[chosen], edges, base, glyphs.sizes[chosen], glyphs.spaced[chosen])
    for box in upright(np.reshape(notes.combs, (-1, 4)), page, turns):
        strokes.close_up(shown, box)
    for box in upright(np.reshape(notes.deleted, (-1, 4)), page, turns):
        hidden |= shown.within(box)
    shown = strokes.without_hidden(shown, hidden)
    return strokes.with_strokes(shown, upright(drawn["box"], page, turns), drawn["segments"])


def _spans(glyphs: strokes.Glyphs) -> list[Span]:
    codes, edges, base, size, is_after_blank = glyphs
    if not len(codes):
        return []
    em = np.maximum(size[1:], size[:-1])
    gap = np.maximum(edges[1:, 0] - edges[:-1, 1], edges[:-1, 0] - edges[1:, 1]) / em
    alike = (np.abs(np.diff(base)) < 0.05 * em) & (np.abs(np.diff(size)) < 0.03 * em)
    advance = (edges[1:, 0] - edges[:-1, 1]) / em
    spaced = np.r_[False, (advance > _SPACE) | (is_after_blank[1:] & (alike | (advance > 0.09)))]
    starts = np.flatnonzero(np.r_[True, ~alike | (gap > _WIDE_GAP)])

    # Each space becomes a character of its own, ahead of its glyph.
    ends = np.cumsum(1 + spaced)
    characters = np.full(ends[-1], 0x20, "<u4")
    characters[ends - 1] = codes
    text, character_edges = characters.tobytes().decode("utf-32-le"), np.repeat(edges, 1 + spaced, axis=0)
    columns = [ends[starts] - 1, ends[np.r_[starts[1:], len(ends)] - 1]]
    columns += [np.minimum.reduceat(edges[:, 0], starts), np.maximum.reduceat(edges[:, 1], starts)]
    columns += [base[starts], size[starts], spaced[starts]]
    return [
        Span(text[start:end], x0, x1, baseline, points, space, character_edges[start:end])
        for start, end, x0, x1, baseline, points, space in zip(*(c.tolist() for c in columns), strict=True)
    ]
