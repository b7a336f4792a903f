"""A table's lines put into columns and rows."""

import re
from bisect import bisect
from collections import Counter
from itertools import pairwise

from hapagent.knowledge.readers import notation
from hapagent.knowledge.readers.pdf.geometry import Block, Box, Line, bounds, rows_of
from hapagent.knowledge.readers.pdf.lines import line_of
from hapagent.knowledge.readers.wrapping import Joiner

Cells = dict[int, list[Line]]  # by column

VALUE = re.compile(r"(?<![\w^{\[,.-])[-−]?\d")
_SPACED_POINT = re.compile(r"^([-−]?[\d,]*\d) (?=\.\d+(?: [^\d.]*)?$)")
_PARTED_DECIMAL = re.compile(r"^[-−]?[\d, ]*\d(?:\|[.,]|\.\|)\d")
_OPEN_ENDS = tuple(",;×·*=±")
RUNS_ON = re.compile(r"[a-z]{2}|[(\[]")


def are_two_values(upper: str, lower: str) -> bool:
    """Two lines of one column may also be one value that wraps, as `1.4 ×` above `10^-5`."""
    return bool(VALUE.match(lower)) and not upper.endswith(_OPEN_ENDS)


def table_block(lines: list[Line], rules: list[Box], joiner: Joiner) -> Block:
    printed = rows_of(_parted(lines))
    column_of = _columns(printed)
    rows = _merged(printed, column_of, _separators(lines, rules))
    columns = sorted(set(column_of.values()))
    texts = [[joiner.join(line.text for line in row.get(column, [])) for column in columns] for row in rows]
    ordered = [line for row in rows for column in columns for line in row.get(column, [])]
    return Block("table", notation.table(_with_decimals(texts)), ordered)


def _with_decimals(rows: list[list[str]]) -> list[list[str]]:
    """Numbers that are aligned on their points may be set as two columns, the second with no heading."""
    rows = [[_SPACED_POINT.sub(r"\1", cell) for cell in row] for row in rows]
    for column in range(len(rows[0]) - 1, 0, -1):
        pairs = [f"{row[column - 1]}|{row[column]}" for row in rows if row[column]]
        if pairs and all(_PARTED_DECIMAL.search(pair) for pair in pairs) and not rows[0][column]:
            rows = [[*row[: column - 1], row[column - 1] + row[column], *row[column + 1 :]] for row in rows]
    return rows


def _parted(lines: list[Line]) -> list[Line]:
    """Cut a line where a narrow gap in it falls between two columns of most rows."""
    gaps = [(a.x1, b.x0) for row in rows_of(lines) for a, b in pairwise(row)]
    parted: list[Line] = []
    for line in lines:
        groups, inner = [line.spans[:1]], [gap for gap in gaps if line.x0 < gap[0] and gap[1] < line.x1]
        for left, right in pairwise(line.spans):
            if right.x0 - left.x1 > 0.45 * line.size and _divides(left.x1, right.x0, inner, lines):
                groups.append([])
            groups[-1].append(right)
        parted += map(line_of, groups) if groups[1:] and not line.is_wrapped else [line]
    return parted


def _divides(x0: float, x1: float, gaps: list[tuple[float, float]], lines: list[Line]) -> bool:
    parted = sum(left < x0 + 2 and right > x1 - 2 for left, right in gaps)
    return parted >= max(2, sum(line.x0 < x0 and line.x1 > x1 for line in lines))


def _columns(rows: list[list[Line]]) -> dict[Line, int]:
    """Narrow cells found the columns; a cell that spans several goes in the first."""
    lines = [line for row in rows for line in row]
    extents: list[list[float]] = []
    for line in sorted(lines, key=lambda line: line.x1 - line.x0):
        touched = [extent for extent in extents if extent[0] <= line.x1 and extent[1] >= line.x0]
        if not touched:
            extents.append([line.x0, line.x1])
        elif len(touched) == 1:
            touched[0][:] = min(touched[0][0], line.x0), max(touched[0][1], line.x1)
    extents.sort()
    covers = {
        line: [i for i, (x0, x1) in enumerate(extents) if x0 <= line.x1 and x1 >= line.x0] for line in lines
    }
    # Neighbours are one column unless rows fill both more often than a cell runs across them.
    spanning = Counter(i for cover in covers.values() for i in cover[1:])
    starts = [{covers[line][0] for line in row} for row in rows]
    merged = [0]
    for i in range(1, len(extents)):
        both = sum(i in row and not row.isdisjoint(range(merged[-1], i)) for row in starts)
        merged.append(i if both > spanning[i] else merged[-1])
    return {line: merged[cover[0]] for line, cover in covers.items()}


def _separators(lines: list[Line], rules: list[Box]) -> list[float]:
    box = bounds(line.box for line in lines)
    inside = (rule for rule in rules if box.y0 < rule.y0 < box.y1)
    return [r.y0 for r in inside if min(r.x1, box.x1) - max(r.x0, box.x0) > 0.3 * (box.x1 - box.x0)]


def _merged(printed: list[list[Line]], column_of: dict[Line, int], separators: list[float]) -> list[Cells]:
    """Printed rows merged where cells wrap."""
    bands = [bisect(separators, row[0].base - 0.3 * row[0].size) for row in printed]
    is_boxed = len(set(bands)) >= max(3, 0.4 * len(printed))  # a rule follows every row
    rows: list[Cells] = []
    for index, row in enumerate(printed):
        cells: Cells = {}
        for line in row:
            cells.setdefault(column_of[line], []).append(line)
        step = (row[0].base - printed[index - 1][0].base) / row[0].size
        if rows and bands[index] == bands[index - 1] and _continues(rows[-1], cells, step, is_boxed):
            for column, cell in cells.items():
                rows[-1].setdefault(column, []).extend(cell)
        else:
            rows.append(cells)
    return rows


def _continues(above: Cells, below: Cells, step: float, is_boxed: bool) -> bool:
    """step: the distance between their baselines, in ems"""
    shared = {
        column: (above[column][-1].text, cell[0].text) for column, cell in below.items() if column in above
    }
    if any(VALUE.search(a) and a[-1] in "×·" and b.startswith("10^") for a, b in shared.values()):
        return True
    is_open = [upper.endswith(("-", ",")) or bool(RUNS_ON.match(lower)) for upper, lower in shared.values()]
    has_value = any(VALUE.search(b) or (VALUE.match(a) and not any(is_open)) for a, b in shared.values())
    stacks_values = any(VALUE.match(a) and are_two_values(a, b) for a, b in shared.values())
    is_entry = [0 in row and any(VALUE.match(row[i][0].text) for i in row if i) for row in (above, below)]
    if stacks_values or (len(shared) > 1 and (has_value or all(is_entry))):
        return False
    is_staggered = step < 0.85 and len(shared) < 2  # a cell centred beside a wrapped one sits between lines
    if is_boxed or is_staggered:
        return True
    if list(above) == [0] and is_open == [True] and step < 2.6:  # a name that ends level with its value
        return True
    is_wordy = not any(VALUE.search(line.text) for cell in below.values() for line in cell)
    if 0 not in below and step < 1.5 and is_wordy and (len(shared) < 2 or any(is_open)):
        return True
    return step < 1.6 and all(is_open) and len(shared) < max(len(above), len(below))
