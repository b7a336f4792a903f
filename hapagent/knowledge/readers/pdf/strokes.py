"""Drawing that belongs to the text: a line that strikes it out, and a sign that is a path or a picture."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hapagent.knowledge.readers.notation import UNKNOWN
from hapagent.knowledge.readers.pdf.geometry import Boxes

_WIDE, _HIGH = 8, 3  # a cell of the grid on which shapes are matched to glyphs, in points
_SMALLEST, _TALLEST = 4, 20  # of type that is struck, and of a shape, in points
_MAX_SHAPES = 600
_SIGNS = {ord(sign) for sign in ".,-−–%"}


class Glyphs(NamedTuple):
    """Upright glyphs in drawing order. edges: left and right. spaced: a blank comes before it."""

    codes: NDArray[Any]
    edges: NDArray[np.float64]
    base: NDArray[np.float64]
    size: NDArray[np.float64]
    spaced: NDArray[np.bool_]

    def within(self, box: Any) -> NDArray[np.bool_]:
        x, y = self.edges.mean(axis=1), self.base - 0.3 * self.size
        return np.asarray((x > box[0]) & (x < box[2]) & (y > box[1]) & (y < box[3]))

    def only(self, indices: NDArray[Any]) -> "Glyphs":
        return Glyphs._make(column.take(indices, 0) for column in self)


def without_hidden(glyphs: Glyphs, hidden: NDArray[np.bool_]) -> Glyphs:
    """A hidden word goes. The hidden part of a word is a gap, since 125 may be what shows of 1250."""
    if not hidden.any():
        return glyphs
    advance = np.abs(glyphs.edges[1:, 0] - glyphs.edges[:-1, 1]) / glyphs.size[1:]
    word = np.cumsum(glyphs.spaced | np.r_[True, advance > 0.2])
    is_letter = np.array([chr(code).isalnum() for code in glyphs.codes.tolist()])
    is_gap = hidden & np.isin(word, word[is_letter & ~hidden]) & np.isin(word, word[is_letter & hidden])
    glyphs.codes[is_gap] = ord(UNKNOWN)
    return glyphs.only(np.flatnonzero(~hidden | is_gap))


def close_up(glyphs: Glyphs, box: Any) -> None:
    """Make one word of the characters in a comb field."""
    rest = np.flatnonzero(glyphs.within(box))[1:]
    glyphs.edges[rest, 0], glyphs.spaced[rest] = glyphs.edges[rest - 1, 1], False


def with_strokes(glyphs: Glyphs, shapes: Boxes, segments: NDArray[Any]) -> Glyphs:
    """Without the glyphs that are struck out, and with a minus or a gap for each sign drawn at a number."""
    struck, signs = np.zeros(len(glyphs.codes), bool), []
    starts = np.zeros(len(struck))  # of the line through each glyph
    near = _near(glyphs, shapes, segments)
    by_base = np.argsort(glyphs.base, kind="stable") if len(near) else near
    bases = glyphs.base[by_base]
    for shape, count in zip(shapes[near].tolist(), segments[near].tolist(), strict=True):
        middle = (shape[1] + shape[3]) / 2
        level = by_base[slice(*np.searchsorted(bases, [middle - 7, middle + 12]))]
        level = level[(glyphs.edges[level, 1] > shape[0] - 12) & (glyphs.edges[level, 0] < shape[2] + 12)]
        if not len(level):
            continue
        around = glyphs.only(level)
        if (crossed := _struck(around, shape, count)) is not None:
            struck[level[crossed]] = True
            starts[level[crossed]] = shape[0]
        elif sign := _sign(around, shape, count, shapes):
            signs.append((int(level[sign[0]]), *sign[1:], shape[0], shape[2]))
    for index, is_after, sign_text, x0, x1 in sorted(
        {sign[:2]: sign for sign in signs}.values(), reverse=True
    ):
        place = index + is_after
        glyphs = glyphs.only(np.insert(np.arange(len(struck)), index, index))
        struck = np.insert(struck, place, struck[index] and starts[index] < (x0 + x1) / 2)
        glyphs.codes[place], glyphs.spaced[index + 1] = ord(sign_text), False
        glyphs.edges[place] = (glyphs.edges[index, 1], x1) if is_after else (x0, glyphs.edges[index, 0])
    return _without_struck(glyphs, struck) if struck.any() else glyphs


def _near(glyphs: Glyphs, shapes: Boxes, segments: NDArray[Any]) -> NDArray[Any]:
    """The shapes worth a closer look: lines that start on a glyph, and small ones near a digit."""

    def cells(x: NDArray[Any], y: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(((x / _WIDE).astype(int) & 255) << 9 | (y / _HIGH).astype(int) & 511)

    def meet(
        some: Glyphs, rises: tuple[float, ...], chosen: NDArray[Any], *ends: NDArray[Any]
    ) -> NDArray[Any]:
        taken = np.zeros(1 << 17, bool)
        taken[cells(some.edges[:, 0], some.base - np.outer(rises, some.size))] = True
        return np.asarray(chosen & taken[cells(np.array(ends), (y0 + y1) / 2)].any(axis=0))

    x0, y0, x1, y1 = shapes.T
    is_line = (y1 - y0 < _TALLEST) & (x1 - x0 > 2) & (segments <= 6)
    is_small = (y1 - y0 < _TALLEST) & (x1 - x0 < 2 * _TALLEST)
    if is_line.any():
        is_line = meet(glyphs, (0.15, 0.3, 0.45), is_line, x0, x0 + _WIDE)
    if is_small.any():
        digits = glyphs.only(np.flatnonzero(_is_digit(glyphs.codes)))
        is_small = meet(digits, (0, 0.15, 0.3, 0.45, 0.6), is_small, x0 - _WIDE, x0 - 2, x1, x1 + _WIDE / 2)
    return np.flatnonzero(is_line | is_small)[:_MAX_SHAPES]


def _is_digit(codes: NDArray[Any]) -> NDArray[np.bool_]:
    return (codes >= ord("0")) & (codes <= ord("9"))


def _struck(glyphs: Glyphs, shape: list[float], segments: int) -> NDArray[np.bool_] | None:
    """The glyphs under a line that runs through text from end to end, as a rule or a plot's grid does not."""
    x0, y0, x1, y1 = shape
    rise, centres = (glyphs.base - (y0 + y1) / 2) / glyphs.size, glyphs.edges.mean(axis=1)
    under = (centres > x0) & (centres < x1)
    crossed = under & (rise > 0.12) & (rise < 0.48)
    if segments > 6 or not any(
        chr(code).isalnum() or code in _SIGNS for code in glyphs.codes[crossed].tolist()
    ):
        return None
    em, edges = glyphs.size[crossed].max(), glyphs.edges[crossed]
    is_line = y1 - y0 < 0.25 * em or segments == 2  # a thin bar, or one stroke at any slant
    fits = edges.min() - x0 < 0.7 * em and x1 - edges.max() < 0.7 * em
    is_filled = np.diff(edges).sum() > 0.45 * (x1 - x0) and x1 - x0 > 0.8 * np.diff(edges).min()
    is_script = under & (glyphs.size < 0.9 * em) & (rise > -0.4) & (rise < 0.9)
    return crossed | is_script if is_line and fits and is_filled and em >= _SMALLEST else None


def _sign(glyphs: Glyphs, shape: list[float], segments: int, shapes: Boxes) -> tuple[int, bool, str] | None:
    """The digit at which a shape of a glyph's size stands, whether it follows the digit, and its text."""
    x0, y0, x1, y1 = shape
    width, height, rise = x1 - x0, y1 - y0, (glyphs.base - (y0 + y1) / 2) / glyphs.size
    before, after = (x0 - glyphs.edges[:, 1]) / glyphs.size, (glyphs.edges[:, 0] - x1) / glyphs.size
    if ((rise > -0.55) & (rise < 0.7) & (before < -0.15) & (after < -0.15)).any():
        return None  # it lies over, behind or under text, as a fraction's bar does
    is_level = (rise > -0.05) & (rise < 0.7)
    left, right = (is_level & (gap > -0.15) & (gap < 0.5) for gap in (before, after))
    is_digit = _is_digit(glyphs.codes) & (height < 1.3 * glyphs.size) & (width < 3 * glyphs.size)
    is_bar = width > 2.5 * height and (segments > 0 or height < 1.5)  # dvips draws its rules as pictures
    leads = is_digit & right & (left.any() | (after < (0.35 if is_bar else 0.2)))
    follows = is_digit & is_level & (before > -0.15) & (before < 0.7) & right.any()
    if not (leads.any() or follows.any()) or (0 < segments <= 6 and height > 1.5 * width):
        return None  # or it is a table's rule
    index = int(leads.argmax() if leads.any() else follows.argmax())
    em = glyphs.size[index]
    if not is_bar:
        return index, not leads.any(), UNKNOWN
    if not (leads.any() and 0.25 * em < width < 1.1 * em and 0.15 < rise[index] < 0.45):
        return None
    centres = (shapes[:, 0] + shapes[:, 2]) / 2  # a bar may be part of a + or a ±
    parts = (centres > x0) & (centres < x1) & (np.abs(shapes - shape).max(axis=1) < 0.55 * em)
    return index, False, "−" if np.ptp(shapes[parts], axis=0).max() < 0.1 * em else UNKNOWN


def _without_struck(glyphs: Glyphs, struck: NDArray[np.bool_]) -> Glyphs:
    """The next glyph takes a struck one's room, so that the hole parts no number and makes no column."""
    _, edges, base, size, spaced = glyphs
    for i in np.flatnonzero(struck[:-1]).tolist():
        advance = (edges[i + 1, 0] - edges[i, 1]) / size[i]
        if abs(advance) < 0.7 and abs(base[i + 1] - base[i]) < 0.7 * size[i]:
            spaced[i + 1] = spaced[i] or (not struck[i + 1] and (spaced[i + 1] or advance > 0.2))
            edges[i + 1, 0] = edges[i, 0]
    return glyphs.only(np.flatnonzero(~struck))
