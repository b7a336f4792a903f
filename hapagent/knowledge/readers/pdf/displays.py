"""The displayed equations of a PDF, found by the numbers at their column's right edge."""

import io
import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from pathlib import Path
from statistics import median

from hapagent.knowledge.equations import NUMBER, Equation, is_problem
from hapagent.knowledge.readers.pdf import opened
from hapagent.knowledge.readers.pdf.geometry import Box, Line, bounds, rows_of
from hapagent.knowledge.readers.pdf.render import render
from hapagent.knowledge.readers.pdf.sheet import read_sheet

_SCALE = 2.5  # pixels to a point
_ALIGNED = 4  # points
_REACH = 12  # lines from its number, beyond which nothing is part of a formula
_WORD = re.compile(
    r"(?<![\w{^])(?!(?:min|max|log|exp|sin|cos|tan|subject|otherwise)\w*)[A-Za-z][a-z]+(?![\w({^])"
)
_Display = tuple[list[str], list[Line], Box]


def displayed_equations(path: Path) -> Iterator[Equation]:
    with opened(path) as pdf:
        sheets = [read_sheet(pdf, index, ocr=False) for index in range(len(pdf))]
        pages = [[line for line in sheet.lines if len(_WORD.findall(line.text)) >= 6] for sheet in sheets]
        prose = [line for page in pages for line in page]
        for sheet, own in zip(sheets, pages, strict=True):  # margins may differ from page to page
            for numbers, lines, box in _displays(sheet.lines, own, prose):
                image, _ = render(pdf[sheet.index], sheet.turns, box, _SCALE)
                image.convert("L").save(picture := io.BytesIO(), "PNG")
                number = "-".join(dict.fromkeys((numbers[0], numbers[-1])))
                yield Equation(number, sheet.index + 1, _text(lines), picture.getvalue())


def _displays(lines: list[Line], own: list[Line], prose: list[Line]) -> Iterator[_Display]:
    """Each formula's numbers, lines and box. An optimisation problem with its constraints is one formula."""
    tags = []
    for line in lines:
        if NUMBER.search(line.text) and not _is_text(line):
            flush = [each for each in own if abs(each.x1 - line.x1) < _ALIGNED]
            flush = flush or [each for each in prose if abs(each.x1 - line.x1) < _ALIGNED]
            if flush and (region := _between_text(line, median(each.x0 for each in flush), lines)):
                tags.append((region, line))
    tags.sort(key=lambda tag: (tag[0].x1 // 50, tag[1].base))
    for _, group in groupby(tags, lambda tag: (tag[0].x1 // 50, round(tag[0].y0))):
        regions, marks = zip(*group, strict=True)
        region = bounds(regions)
        inside = [
            line
            for line in lines
            if region.y0 < line.base < region.y1
            and region.x0 - _ALIGNED < line.x0 < region.x1
            and min(abs(line.base - mark.base) for mark in marks) < _REACH * line.size
        ]
        numbers = [NUMBER.findall(mark.text)[0] for mark in marks]
        if is_problem(_text(inside)):
            yield numbers, inside, _box(inside, region)
            continue
        cuts = [region.y0, *(_cut(inside, upper, lower) for upper, lower in pairwise(marks)), region.y1]
        for number, (top, bottom) in zip(numbers, pairwise(cuts), strict=True):
            if len(_text(part := [line for line in inside if top < line.base <= bottom])) > len(number) + 3:
                yield [number], part, _box(part, region)


def _is_text(line: Line, left: float | None = None) -> bool:
    """Whether it has many words; or, at the column's left edge, starts with a word."""
    is_at_edge = left is not None and line.x0 < left + 1.5 * line.size and bool(_WORD.match(line.text))
    return len(_WORD.findall(line.text)) >= 4 or (is_at_edge and "=" not in line.text[:12])


def _between_text(tag: Line, left: float, lines: list[Line]) -> Box | None:
    """The part of a column between the lines of text around a number. None if it ends a line of text."""
    text = [line for line in lines if line.x0 < tag.x1 and line.x1 > left and _is_text(line, left)]
    if any(abs(line.base - tag.base) < 1 for line in text):
        return None
    top = max((line.base + 0.4 * line.size for line in text if line.base < tag.base), default=0)
    bottom = min((line.base - 0.6 * line.size for line in text if line.base > tag.base), default=1e5)
    return Box(left, top, tag.x1, bottom)


def _cut(lines: list[Line], upper: Line, lower: Line) -> float:
    """Where one formula ends and the next begins: in the widest gap between their numbers."""
    bases = sorted(line.base for line in lines if upper.base <= line.base <= lower.base)
    middle = (upper.base + lower.base) / 2
    above, below = max(pairwise(bases), key=lambda pair: pair[1] - pair[0], default=(middle, middle))
    return (above + below) / 2


def _box(lines: list[Line], region: Box) -> Box:
    """Fractions and limits reach beyond their line, though not into the text above and below."""
    _, top, right, bottom = bounds(line.box for line in lines)
    return Box(region.x0 - 4, max(region.y0, top - 10), right + 4, min(region.y1, bottom + 10))


def _text(lines: list[Line]) -> str:
    return " ".join(line.text for row in rows_of(lines) for line in row)
