"""Running headers and footers, page numbers and line numbers."""

import re
from collections import defaultdict
from itertools import pairwise
from statistics import median_low

from hapagent.knowledge.readers.pdf.geometry import Line, rows_of

_MARGIN, _EDGE = 0.156, 0.04  # of the page's height
_PAGE_NUMBER = re.compile(r"(page )?[-– ]*(\d{1,4}|[ivx]{1,5})[-– ]*((of|/) ?\d+)?", re.IGNORECASE)


def without_margins(pages: list[tuple[list[Line], float]]) -> list[list[Line]]:
    """pages: each one's lines and height"""
    outer = [_outer_lines(lines, height) for lines, height in pages]
    seen: dict[str, list[tuple[int, Line]]] = defaultdict(list)
    for number, lines in enumerate(outer):
        for line in lines:
            seen[re.sub(r"\d+|\s", "", line.text)].append((number, line))
    marginal = {line for lines in outer for line in lines if _PAGE_NUMBER.fullmatch(line.text)}
    marginal.update(line for repeats in seen.values() for line in _running(repeats))
    # Only whole rows go: a number beside other text may be the value in a table's last row.
    rows = (row for lines in outer for row in rows_of(lines))
    dropped = {line for row in rows if marginal.issuperset(row) for line in row}
    # A page of figures has too few line numbers to know them by, but they stand where the others do.
    places = {_place(line) for lines, _ in pages for line in _line_numbers(lines)}
    if places:
        numbers = (line for lines, _ in pages for line in lines if line.text.isdecimal())
        dropped.update(line for line in numbers if _place(line) in places)
    return [[line for line in lines if line not in dropped] for lines, _ in pages]


def _outer_lines(lines: list[Line], height: float) -> list[Line]:
    """Up to three rows at the top and at the bottom that a gap sets apart from the body."""
    rows, found = rows_of(lines), []
    for inward in (rows, rows[::-1]):
        for count, (row, inner) in enumerate(pairwise(inward[:4]), 1):
            if _MARGIN < row[0].base / height < 1 - _MARGIN:
                break
            is_at_edge = abs(row[0].base / height - 0.5) > 0.5 - _EDGE
            if is_at_edge or abs(inner[0].base - row[0].base) > 1.9 * row[0].size:
                found += [line for outer in inward[:count] for line in outer]
    return list(dict.fromkeys(found))


def _running(repeats: list[tuple[int, Line]]) -> list[Line]:
    """Lines that recur on a nearby page at the same height, changed by no more than the page number."""

    def alike(first: tuple[int, Line], second: tuple[int, Line]) -> bool:
        numbers = zip(*(re.findall(r"\d{1,9}", line.text) for _, line in (first, second)), strict=False)
        step = second[0] - first[0]
        is_level = abs(first[1].base - second[1].base) < 6
        return step > 0 and is_level and all(int(b) - int(a) in (0, step) for a, b in numbers)

    pairs = [*pairwise(repeats), *zip(repeats, repeats[2:], strict=False)]
    return [line for pair in pairs if alike(*pair) for _, line in pair]


def _place(line: Line) -> tuple[int, int, int]:
    return round(line.x0), round(line.x1), round(line.size)


def _line_numbers(lines: list[Line]) -> list[Line]:
    """A manuscript's count of its lines, in the margin beside the prose."""
    prose = [line for line in lines if line.is_prose]
    if len(prose) < 5:
        return []
    left, right = min(line.x0 for line in prose), max(line.x1 for line in prose)
    numbers = [
        line for line in lines if not left < line.x1 < right + 5 and re.fullmatch(r"\d{1,5}", line.text)
    ]
    size = median_low([line.size for line in numbers] or [0])  # a wide table may reach into the margin
    numbers = [line for line in numbers if abs(line.size - size) < 0.5]
    steps = [b - a for a, b in pairwise(sorted(int(line.text) for line in numbers))]
    return numbers if steps.count(1) >= max(9, 0.8 * len(steps)) else []
