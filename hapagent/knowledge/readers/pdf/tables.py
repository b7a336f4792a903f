"""Finding tables, by their rules or by the gaps that line up in them."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from hapagent.knowledge.readers.pdf.geometry import Box, Line, rows_of
from hapagent.knowledge.readers.pdf.lines import MARKER

Row = list[Line]

CAPTION = re.compile(
    r"(?P<kind>(?i:table|tab\.|fig\.?|figure|algorithm)) ?(?:[A-Z]?[\d.-]*\d|[IVXL]+\b)(?=$|[.:—–|]| [^a-z])"
)
_EQUATION_NUMBER = re.compile(r"\([A-Z]?[\d.]+[a-z]?\)")
_LETTER = re.compile(r"[^\W\d_]")
_CONTENT = re.compile(r"[^\W_]")
_WORD = re.compile(r"(?<![\w{^])[A-Za-z][a-z]{3}")
_BLANK_CELLS = {"-", "–", "—", "%", "°", "✓", "✗", "×"}


def ruled_tables(lines: list[Line], rules: list[Box]) -> Iterator[list[Line]]:
    """The lines of each table that lies between horizontal rules of one length."""
    stacks: list[list[Box]] = []
    for rule in rules:
        if rule.x1 - rule.x0 > 60:
            same = (s for s in stacks if abs(s[0].x0 - rule.x0) < 4 and abs(s[0].x1 - rule.x1) < 4)
            if stack := next(same, None):
                stack.append(rule)
            else:
                stacks.append([rule])
    for stack in sorted(stacks, key=lambda stack: stack[0].x0 - stack[0].x1):
        if len(stack) > 1:
            for table in _tables_in(stack, lines):
                taken = set(table)
                lines = [line for line in lines if line not in taken]
                yield table


def _tables_in(stack: list[Box], lines: list[Line]) -> Iterator[list[Line]]:
    x0, x1 = stack[0].x0 - 4, stack[0].x1 + 4
    rows = rows_of(line for line in lines if line.x1 > x0 + 4 and line.x0 < x1 - 4)
    runs: list[list[Row]] = [[]]
    for top, bottom in pairwise(stack):
        band = [row for row in rows if top.y0 < row[0].base - 0.3 * row[0].size <= bottom.y0]
        if _is_part_of_table(band, Box(x0, top.y0, x1, bottom.y0)):
            runs[-1] += band
        else:
            runs.append([])
    taken: set[Line] = set()
    for run in runs:
        if _is_table(run) and not _is_stretched_prose(run):
            first, last = rows.index(run[0]), rows.index(run[-1])
            # A header may stand above the first rule, and rows below the last.
            while first > 0 and _adjoins(rows[first - 1], rows[first], x0, x1):
                first -= 1
            while last + 1 < len(rows) and _adjoins(rows[last + 1], rows[last], x0, x1):
                last += 1
            if table := [line for row in rows[first : last + 1] for line in row if line not in taken]:
                taken.update(table)
                yield table


def _is_part_of_table(rows: list[Row], band: Box) -> bool:
    lines = [line for row in rows for line in row]
    if any(line.x0 < band.x0 or line.x1 > band.x1 or CAPTION.match(line.text) for line in lines):
        return False
    wide = sum(line.is_prose and line.x1 - line.x0 > 0.85 * (band.x1 - band.x0) for line in lines)
    in_columns = sum(len(row) == 2 and row[0].is_prose and row[1].is_prose for row in rows)
    # An abstract beside a list of keywords: most rows end in a full line, as justified text does.
    is_abstract = sum(len(row[-1].text) > 70 and row[-1].x1 > band.x1 - 7 for row in rows) > max(
        5, len(rows) / 2
    )
    is_sparse = band.y1 - band.y0 > 25 + sum(
        25 + max(line.box.y1 - line.box.y0 for line in row) for row in rows
    )
    is_text = wide >= 2 or in_columns >= 8 or is_abstract
    return not is_text and not is_sparse and (len(rows) < 4 or any(map(_has_cells, rows)))


def _adjoins(row: Row, edge: Row, x0: float, x1: float) -> bool:
    is_near = (
        max(_step(row, edge), _step(edge, row)) < 2.2 * edge[0].size and abs(row[0].size - edge[0].size) < 1
    )
    is_inside = row[0].x0 > x0 and row[-1].x1 < x1
    return is_near and is_inside and _has_cells(row) and _share_gap(_gaps(row), _gaps(edge)) != []


def _step(upper: Row, lower: Row) -> float:
    """From the last baseline of one row to the first of the next."""
    return min(line.box.y0 for line in lower) - max(line.box.y1 for line in upper) + 0.95 * lower[0].size


def _has_cells(row: Row) -> bool:
    if len(row) < 2 or CAPTION.match(row[0].text) or _EQUATION_NUMBER.fullmatch(row[-1].text):
        return False
    return len(row) > 2 or not MARKER.fullmatch(row[0].text)


def _is_table(rows: list[Row]) -> bool:
    """Several rows have cells, and they are not the numbers along a plot's axes or the parts of a formula."""
    full = [row for row in rows if _has_cells(row)]
    texts = [line.text for row in full for line in row]
    if len(full) < max(2, len(rows) / 4) or not any(map(_LETTER.search, texts)):
        return False
    scraps = sum(text not in _BLANK_CELLS and not _CONTENT.search(text) for text in texts)
    is_stacked = sum(b[0].base - a[0].base < 0.9 * a[0].size for a, b in pairwise(rows)) >= len(rows) / 3
    is_numbered = any(_EQUATION_NUMBER.fullmatch(row[-1].text) for row in rows)
    is_worded = sum(any(_WORD.search(line.text) for line in row) for row in full) > len(full) / 2
    return is_worded or not (scraps > len(texts) / 5 or is_stacked or is_numbered)


def _is_stretched_prose(rows: list[Row]) -> bool:
    """Justified lines leave gaps too, but narrow ones, between words that do not line up."""
    size, cells = rows[0][0].size, [line for row in rows for line in row[1:]]
    starts = sorted(line.x0 for line in cells)
    aligned = sum(b - a < 0.1 * size for a, b in pairwise(starts))
    is_narrow = median(x1 - x0 for row in rows for x0, x1 in _gaps(row)) < 1.8 * size
    return is_narrow and 3 * aligned < len(cells) and 2 * sum(c.text[0].isalpha() for c in cells) > len(cells)


def unruled_tables(rows: list[Row]) -> Iterator[tuple[bool, list[Row]]]:
    """All rows of one column of text, in runs: each with whether it is a table."""
    start = index = 0
    while index < len(rows):
        end = _end_of_table(rows, index)
        if end > index:
            yield False, rows[start:index]
            yield True, rows[index:end]
            start = end
        index = max(end, index + 1)
    yield False, rows[start:]


def _end_of_table(rows: list[Row], start: int) -> int:
    """Where the rows that keep a gap of the first row open end; `start` if they make no table."""
    if not _has_cells(rows[start]):
        return start
    gaps, end, size = _gaps(rows[start]), start + 1, rows[start][0].size
    for index in range(start + 1, len(rows)):
        row, step = rows[index], _step(rows[index - 1], rows[index])
        shared = _share_gap(gaps, [(-1e9, row[0].x0), *_gaps(row), (row[-1].x1, 1e9)])
        if not shared or step > 3.6 * size or index - end > 3 or CAPTION.match(row[0].text):
            break
        is_wrapped = end == index and step < 1.35 * size and not row[0].text[0].isupper()
        is_staggered = step < 0.85 * size and row[0].text[0].isalnum()  # as a cell beside a wrapped one is
        if _has_cells(row) or ((is_wrapped or is_staggered) and len(row) == 1):
            gaps, end = shared, index + 1
    return end if _is_table(rows[start:end]) and not _is_stretched_prose(rows[start:end]) else start


def _gaps(row: Row) -> list[tuple[float, float]]:
    return [(left.x1, right.x0) for left, right in pairwise(row)]


def _share_gap(
    first: list[tuple[float, float]], second: list[tuple[float, float]]
) -> list[tuple[float, float]]:
    overlaps = ((max(a0, b0), min(a1, b1)) for a0, a1 in first for b0, b1 in second)
    return [(x0, x1) for x0, x1 in overlaps if x1 - x0 > 3]
