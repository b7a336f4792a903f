"""Pieces of a line that were drawn out of turn.

Equation editors draw all of a formula's digits, then its scripts, then its signs. Read in that order,
10⁴ would lose its exponent.
"""

from collections.abc import Iterator
from dataclasses import replace

from hapagent.knowledge.readers.pdf.geometry import Boxes, Line, Span

_REACH, _LEVEL, _LOWEST, _HIGHEST, _SPACE = 0.5, 0.2, 0.35, 0.55, 0.2  # in ems
_MAX_PIECES = 40  # more are the markers of a plot


def touching(lines: list[Line], vertical: Boxes) -> dict[Line, list[Line]]:
    """For each line that touches others, all the pieces of its printed line, in one shared list."""
    pieces: dict[Line, list[Line]] = {}
    for first, second in _pairs(sorted(lines, key=lambda line: line.base)):
        these, those = pieces.get(first, [first]), pieces.get(second, [second])
        if these is those or len(these) + len(those) > _MAX_PIECES:
            continue
        start, end = min(first.x1, second.x1), max(first.x0, second.x0)
        x0, y0, x1, y1 = vertical.T
        if not ((x1 > start) & (x0 < end) & (y0 < first.base) & (y1 > first.base)).any():
            pieces |= dict.fromkeys(these + those, these + those)
    return pieces


def _pairs(downward: list[Line]) -> Iterator[tuple[Line, Line]]:
    for index, upper in enumerate(downward, 1):
        for lower in downward[index : index + _MAX_PIECES]:
            if lower.base - upper.base > upper.size:
                break
            reach = _REACH * upper.size
            if lower.x0 - reach < upper.x1 and upper.x0 - reach < lower.x1 and _share_a_line(upper, lower):
                yield upper, lower


def _share_a_line(first: Line, second: Line) -> bool:
    """Whether they are level, or one is a script of the other."""
    small, large = sorted((first, second), key=lambda line: line.size)
    rise, scale = (large.base - small.base) / large.size, small.size / large.size
    if scale > 0.9:
        return abs(rise) < _LEVEL
    return scale > 0.45 and len(small.text) < 16 and -_LOWEST < rise < _HIGHEST


def in_order(pieces: list[Line]) -> list[Span]:
    """The spans of the longest piece, with the others put where they stand."""
    longest, *others = sorted(pieces, key=lambda line: -len(line.text))
    spans = list(longest.spans)
    for stray in (span for line in others for span in line.spans):
        spans = [part for span in spans for part in _opened(span, stray.x0)]
        place = next((i for i, span in enumerate(spans) if span.x0 > stray.x0 + 0.5), len(spans))
        spans.insert(place, stray)
    ordered, right = [], spans[0].x0
    for span in spans:
        gap = (span.x0 - right) / longest.size
        ordered.append(replace(span, spaced=gap > (_SPACE / 2 if span.spaced else _SPACE)))
        right = max(right, span.x1)
    return ordered


def _opened(span: Span, x: float) -> list[Span]:
    """A span cut in two if `x` lies in one of its spaces."""
    if span.x0 < x < span.x1:
        for index in range(1, len(span.text)):
            if span.text[index] == " " and span.edges[index - 1, 1] - 1 < x < span.edges[index, 0]:
                return [span.part(0, index), span.part(index + 1, len(span.text))]
    return [span]
