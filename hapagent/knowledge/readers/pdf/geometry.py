"""Things on a page, in points from its top left corner when it is turned so that text is upright."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Boxes = NDArray[np.float64]  # one (x0, y0, x1, y1) a row


class Box(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float


@dataclass(slots=True)
class Span:
    """Glyphs of one size on one baseline.

    spaced: whether a space comes before it
    edges: the left and right edge of each character
    """

    text: str
    x0: float
    x1: float
    base: float
    size: float
    spaced: bool
    edges: NDArray[np.float64]

    def part(self, start: int, end: int) -> "Span":
        """The characters from one space to another."""
        edges, spaced = self.edges[start:end], self.spaced or start > 0
        return Span(self.text[start:end], edges.min(), edges.max(), self.base, self.size, spaced, edges)


@dataclass(slots=True, eq=False)
class Line:
    """Text along a baseline up to the next wide gap: a line of a column, or of a table's cell."""

    text: str
    x0: float
    x1: float
    base: float
    size: float
    spans: list[Span]
    box: Box = field(init=False)
    is_prose: bool = field(init=False)
    is_wrapped: bool = False  # it is a whole cell, printed on several lines

    def __post_init__(self) -> None:
        self.box = Box(self.x0, self.base - 0.75 * self.size, self.x1, self.base + 0.2 * self.size)
        is_long = self.text.count(" ") >= 4 or self.x1 - self.x0 > 18 * self.size
        self.is_prose = len(self.text) >= 28 and is_long


@dataclass(eq=False)
class Block:
    """lines: in the order of the text. column: the left and right limits of the column that holds it."""

    kind: Literal["paragraph", "heading", "table"]
    text: str
    lines: list[Line]
    column: tuple[float, float] = (0.0, 0.0)
    recognised: bool = False
    floats: bool = False  # it is part of an algorithm, which may stand in the middle of a sentence
    box: Box = field(init=False)
    is_prose = False  # as lines have it, when a table takes its place among them

    def __post_init__(self) -> None:
        self.box = bounds(line.box for line in self.lines)


def bounds(boxes: Iterable[Sequence[float]]) -> Box:
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return Box(min(x0), min(y0), max(x1), max(y1))


def rows_of(lines: Iterable[Line]) -> list[list[Line]]:
    """Lines that share a baseline, top to bottom and left to right."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.base):
        if rows and line.base - rows[-1][0].base < 0.4 * max(line.size, rows[-1][0].size):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.x0) if len(row) > 1 else row for row in rows]


def upright(boxes: Boxes, page: Sequence[float], turns: int) -> Boxes:
    """Convert PDF boxes (left, bottom, right, top) for text that runs `turns` quarter turns anticlockwise."""
    left, bottom, right, top = page
    x0, y0, x1, y1 = boxes.T
    across, down = (x0 - left, x1 - left), (top - y1, top - y0)
    back, up = (right - x1, right - x0), (y0 - bottom, y1 - bottom)
    x, y = [(across, down), (up, across), (back, up), (down, back)][turns]
    return np.column_stack([x[0], y[0], x[1], y[1]])
