"""A workbook or a CSV file as a document. Each visible sheet is a page."""

import csv
import io
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from hapagent.errors import HapagentError
from hapagent.knowledge.document import Document, Page, UnreadableError
from hapagent.knowledge.readers import notation
from hapagent.knowledge.readers.decoding import within_limit
from hapagent.parameters.workbooks import read_pages

_ERRORS = ("#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!")


def read(path: Path) -> Document:
    try:
        sheets = read_pages(path)
        within_limit("".join(text for _, text in sheets))
        texts = [notation.page_text(_blocks(name, text)) for name, text in sheets]
    except (HapagentError, csv.Error) as error:
        raise UnreadableError(str(error)) from None
    pages = tuple(Page(number, text) for number, text in enumerate(texts, 1))
    return Document(path.name, pages, notes=notation.gap_notes("".join(texts)))


def _blocks(name: str, text: str) -> Iterator[str]:
    """An empty row ends a table. A workbook's sheet has a name, and commas between its cells."""
    separator = "," if name else max("\t;,", key=lambda mark: sum(mark in line for line in text.split("\n")))
    rows = [
        ["\ufffd" if cell in _ERRORS else notation.mend(" ".join(cell.split())) for cell in row]
        for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    ]
    if name and any(map(any, rows)):
        yield f"# {name}"
    for is_filled, group in groupby(rows, any):
        table = list(group)
        while is_filled and table and sum(map(bool, table[0])) == 1:  # a title, or a line of text
            yield "".join(table.pop(0))
        if is_filled and table:
            yield notation.table(table)
