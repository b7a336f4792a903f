"""Sentences and table rows that a page break cuts. A quote must hold a name, a value and its unit."""

import re
from itertools import pairwise

from hapagent.knowledge.readers.pdf.geometry import Block, Line, rows_of
from hapagent.knowledge.readers.pdf.grid import RUNS_ON, VALUE
from hapagent.knowledge.readers.pdf.paragraphs import Style, can_resume, is_body, is_cut_short

_NUMBER = r"(?<![\w^{\[.,-])[-−]?\d[\d.,]*(?:\^\S+|e[-−]?\d+)?"
# The rest of a quantity: further factors or members of a range, then the word that may be its unit.
_REST = rf"(?:\s*(?:[×·*±–-]|to\b)?\s*{_NUMBER})*\s*[^\s]*"
_QUANTITY = re.compile(_NUMBER + _REST)
_SENTENCE_END = re.compile(r"[.?!](?:\^\S+)? (?=[A-Z])")
_SYMBOL = re.compile(r"[^\W\d]([_^]\S+)?")
_LONGEST = 300  # characters that may move


def mend_cut_row(before: list[Line], after: list[Line], style: Style) -> None:
    """Give the cells of a page's last row the lines that they have left for the top of the next page."""
    foot = rows_of(before)[-3:]
    cells = next((row for row in reversed(foot) if any(VALUE.match(line.text) for line in row[1:])), [])
    if not cells or any(cell.is_prose for cell in cells):
        return
    for row in rows_of(after)[:4]:
        if not all(_is_rest_of_a_cell(line, cells) for line in row):
            return
        for line in row:
            *_, end = (each for last in foot for each in _above(line, last))
            end.text = style.joiner.join([end.text, line.text])
            after.remove(line)


def _above(line: Line, row: list[Line]) -> list[Line]:
    return [cell for cell in row if cell.x0 < line.x1 and cell.x1 > line.x0]


def _is_rest_of_a_cell(line: Line, cells: list[Line]) -> bool:
    above = _above(line, cells)
    if len(above) != 1 or VALUE.match(above[0].text) or abs(line.size - above[0].size) > 0.5:
        return False
    return len(line.text) < 40 and bool(RUNS_ON.match(line.text) or _SYMBOL.fullmatch(line.text))


def mend_cut_sentences(pages: list[list[Block]], style: Style) -> None:
    """Move each break to where it parts no statement. No number leaves the page that prints it."""
    bodies = [[block for block in page if block.kind == "heading" or is_body(block, style)] for page in pages]
    for before, after in pairwise(body for body in bodies if body):
        last, first = before[-1], after[0]
        is_printed_prose = all(block.kind == "paragraph" and not block.recognised for block in (last, first))
        if is_printed_prose and is_cut_short(last) and can_resume(first):
            last.text, first.text = _moved(last.text, first.text, style)


def _moved(head: str, tail: str, style: Style) -> tuple[str, str]:
    text = style.joiner.join([head, tail])
    page_end = len(text) - len(tail)
    start = max((found.end() for found in _SENTENCE_END.finditer(head)), default=0)
    cut = start
    for quantity in _QUANTITY.finditer(text, start):
        if quantity.start() >= page_end:
            break
        cut = quantity.end()
    sentence_end = _SENTENCE_END.search(text, page_end - 1)
    has_number = re.search(_NUMBER, text[max(cut, page_end) : sentence_end.end() if sentence_end else None])
    if cut < page_end and (not has_number or page_end - cut > _LONGEST):
        return head, tail
    return text[:cut].strip(), text[cut:].strip()
