"""A page's lines as blocks in reading order."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from hapagent.knowledge.readers.pdf.columns import Item, regions
from hapagent.knowledge.readers.pdf.geometry import Block, Box, Line, rows_of
from hapagent.knowledge.readers.pdf.grid import table_block
from hapagent.knowledge.readers.pdf.paragraphs import Style, paragraphs, rejoin
from hapagent.knowledge.readers.pdf.tables import ruled_tables, unruled_tables
from hapagent.knowledge.readers.pdf.wraps import with_whole_cells
from hapagent.knowledge.readers.wrapping import Joiner


def style_of(lines: list[Line]) -> Style:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size * 2) / 2] += len(line.text)
    return Style(max(sizes, key=lambda size: sizes[size], default=10), Joiner(line.text for line in lines))


def lay_out(lines: list[Line], rules: list[Box], width: float, style: Style) -> list[Block]:
    lines = with_whole_cells(lines, rules, style.joiner)
    table_of: dict[Line, Block] = {}
    for table in ruled_tables(lines, rules):
        table_of |= dict.fromkeys(table, table_block(table, rules, style.joiner))
    items: list[Item] = list(dict.fromkeys(table_of.get(line, line) for line in lines))
    blocks = []
    for region, limits in regions(items, (0, width)):
        for block in _blocks(region, rules, style):
            block.column = limits
            blocks.append(block)
    _mark_algorithms(blocks, rules)
    return rejoin([block for block in blocks if block.text], style)


def _mark_algorithms(blocks: list[Block], rules: list[Box]) -> None:
    """An algorithm runs from the rule under its caption to the next. It is often in the body's type."""
    for caption in (block.lines[0] for block in blocks if block.text.startswith("Algorithm")):
        under = [r for r in rules if r.y0 > caption.base and r.x0 - 4 < caption.x0 < r.x1 - 100]
        if under[1:] and under[0].y0 < caption.base + 3 * caption.size:
            for block in blocks:
                is_level = caption.base <= block.lines[0].base < under[1].y0
                block.floats |= is_level and under[0].x0 - 4 < block.box.x0 < under[0].x1


def _blocks(items: Iterable[Item], rules: list[Box], style: Style) -> Iterator[Block]:
    downward = sorted(items, key=lambda item: item.base if isinstance(item, Line) else item.box.y0)
    for _, group in groupby(downward, type):
        run = list(group)
        yield from (item for item in run if isinstance(item, Block))
        for is_table, rows in unruled_tables(rows_of(item for item in run if isinstance(item, Line))):
            if is_table:
                yield table_block([line for row in rows for line in row], rules, style.joiner)
            else:
                yield from paragraphs(rows, style)
