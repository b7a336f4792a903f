"""Cells that wrap, or that span rows, found from the order in which they were drawn.

Typesetters draw a table cell by cell. So where the next line stands to the right and higher up, a tall cell
has ended or begun. Such a cell becomes one line, on the baseline of the rest of its row.
"""

import re
from dataclasses import replace
from itertools import pairwise

from hapagent.knowledge.readers.pdf.geometry import Box, Line, bounds
from hapagent.knowledge.readers.pdf.grid import RUNS_ON, are_two_values
from hapagent.knowledge.readers.pdf.tables import CAPTION
from hapagent.knowledge.readers.wrapping import Joiner

_LEVEL, _LEADING, _TALLEST = 0.3, 2.6, 16  # in ems
_MAX_LINES = 8
_NAME = re.compile(r"[^=]{0,12}?(?<![^ ])(?!max |min |log|exp\b|sin\b|cos\b|arc)[A-Za-z]{3}[^=]*")

Cell = list[Line]


def with_whole_cells(lines: list[Line], rules: list[Box], joiner: Joiner) -> list[Line]:
    """lines: in drawing order"""
    lines = _cell_by_cell(lines, rules)
    opens = [True] * len(lines)  # whether a line is the first of its cell
    beside = set()  # the first lines of cells that share a row with the cell before
    for index, (last, line) in enumerate(pairwise(lines), 1):
        if _steps_up(last, line):
            stack = _stack(lines[index : index + _MAX_LINES], last.x1, rules)
            before = lines[max(index - 2 * _MAX_LINES, 0) : index]
            left = _cell_before(before, stack, rules)
            if _share_a_row(before[: -len(left)], left, stack):
                right = _cell_after(left, stack)
                opens[index - len(left) + 1 : index] = [False] * (len(left) - 1)
                opens[index + 1 : index + len(right)] = [False] * (len(right) - 1)
                beside.add(line)
    if not beside:
        return lines
    starts = [index for index, is_first in enumerate(opens) if is_first]
    rows: list[list[Cell]] = []
    for cell in (lines[start:end] for start, end in pairwise([*starts, len(lines)])):
        if not rows or not (cell[0] in beside or _is_beside(rows[-1][-1], cell)):
            rows.append([])
        rows[-1].append(cell)
    return [line for row in rows for line in _levelled(row, beside, joiner)]


def _cell_by_cell(lines: list[Line], rules: list[Box]) -> list[Line]:
    """An author may split a name over two rows and centre the value on both. Put the name's lines first."""
    lines = list(lines)
    for index, (name, value) in enumerate(pairwise(lines), 1):
        if value.x0 > name.x1 and _LEVEL < (value.base - name.base) / name.size < 1:
            end = next((i for i in range(index, len(lines)) if not _is_level(lines[i], value)), index)
            is_around = _is_under(name, lines[end], rules) and _is_beside([name, lines[end]], [value])
            if is_around and lines[end].base > value.base and _NAME.fullmatch(name.text):
                lines.insert(index, lines.pop(end))
    return lines


def _steps_up(left: Line, right: Line) -> bool:
    return right.x0 > left.x1 and _LEVEL < (left.base - right.base) / left.size < _TALLEST


def _is_under(upper: Line, lower: Line, rules: list[Box]) -> bool:
    return lower.x0 < upper.x1 and lower.x1 > upper.x0 and _is_next(upper, lower, rules)


def _is_next(upper: Line, lower: Line, rules: list[Box]) -> bool:
    """Whether two lines are of one size, a line apart, with no rule between."""
    if not 0.7 < (lower.base - upper.base) / upper.size < _LEADING or abs(upper.size / lower.size - 1) > 0.1:
        return False
    return not any(upper.base < r.y0 < lower.base and r.x0 < lower.x0 + 2 < r.x1 for r in rules)


def _stack(lines: list[Line], left: float, rules: list[Box]) -> Cell:
    """The first line, and those that follow it one under another to the right of `left`."""
    stack = lines[:1]
    for upper, lower in pairwise(lines):
        if lower.x0 < left or not _is_under(upper, lower, rules):
            break
        stack.append(lower)
    return stack


def _cell_before(lines: list[Line], right: Cell, rules: list[Box]) -> Cell:
    """The last lines: up to the top of the cell on their right, or as far above it as they reach below."""
    cell, level = lines[-1:], _LEVEL * lines[-1].size
    mirrored = right[0].base + right[-1].base - cell[0].base
    for line in reversed(lines[:-1]):
        rise, box = cell[0].base - line.base, bounds(each.box for each in cell)
        if line.x1 > right[0].x0 or line.x1 < box.x0 or not -level < rise < _LEADING * line.size:
            break
        if rise > level and cell[0].base < right[0].base + level:
            is_whole = cell[1:] and cell[0].text[0].isupper() and cell[1].text[0].islower()
            if is_whole or line.base < mirrored - level or not _is_next(line, cell[0], rules):
                break
        cell.insert(0, line)  # also a word of a line that was stretched to fill the cell
    return cell


def _cell_after(left: Cell, stack: Cell) -> Cell:
    """The stack as far below the cell on its left as it starts above; values stay one to a row."""
    bottom = left[-1].base + max(left[0].base - stack[0].base, 0) + _LEVEL * stack[0].size
    cell = [line for line in stack if line.base < bottom]
    return cell[:1] if any(are_two_values(a.text, b.text) for a, b in pairwise(cell)) else cell


def _share_a_row(earlier: list[Line], left: Cell, right: Cell) -> bool:
    """Columns of prose, lists drawn side by side and the parts of a formula step up too."""
    size, both = right[0].size, left + right
    if any(CAPTION.match(line.text) or not 0.8 < line.size / size < 1.25 for line in both):
        return False
    if len(left) > _MAX_LINES or not any(_NAME.fullmatch(cell[0].text) for cell in (left, right)):
        return False
    if any(line.is_prose for line in left) and right[0].is_prose:
        return False
    if not all(RUNS_ON.match(x.text) for a in left[1:] for b in right[1:] if _is_level(a, b) for x in (a, b)):
        return False
    if _is_beside(left, right):
        return True
    # What is left is the name of a group of rows, if the row above has just ended.
    opens_row = any(line.x0 > left[-1].x1 and line.base < right[0].base for line in earlier[-1:])
    return opens_row and bool(_NAME.fullmatch(left[0].text))


def _is_level(first: Line, second: Line) -> bool:
    return abs(first.base - second.base) < _LEVEL * first.size


def _middle(cell: Cell) -> float:
    return (cell[0].base + cell[-1].base) / 2


def _is_beside(left: Cell, right: Cell) -> bool:
    """Cells of one row are level at the top, the middle or the foot."""
    is_centred = abs(_middle(left) - _middle(right)) < _LEVEL * left[0].size
    is_level = is_centred or _is_level(left[0], right[0]) or _is_level(left[-1], right[-1])
    return is_level and right[0].x0 > left[-1].x1


def _levelled(row: list[Cell], beside: set[Line], joiner: Joiner) -> list[Line]:
    if not any(cell[0] in beside for cell in row[1:]):
        return [line for cell in row for line in cell]
    is_grouped = not _is_beside(row[0], row[1])
    base, lines = _middle(min(row[is_grouped:], key=len)), []
    for cell in row:
        x0, y0, x1, y1 = bounds(line.box for line in cell)
        text = joiner.join(line.text for line in cell)
        spans = [span for line in cell for span in line.spans]
        line = replace(cell[0], text=text, x0=x0, x1=x1, base=base, spans=spans)
        line.is_prose = any(each.is_prose for each in cell)
        if cell[1:]:
            line.box, line.is_wrapped = Box(x0, min(y0, line.box.y0), x1, y1), True
        lines.append(line)
    return lines
