"""Parting a data file's lines into headers, units, rows and remarks."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

from hapagent.errors import HapagentError
from hapagent.parameters.headers import NO_UNIT, Column, header_words, split_condition, under_groups
from hapagent.parameters.units import RATIO

HEADER_WITHIN_ROWS = 200
MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "m", "-", "--"})
SEPARATORS = (",", ";", "\t", "|", " ")
_COMMENT = re.compile(r"#(?![A-Z/0]+[!?]|N/?[AV]\b|#+[,;\t])|!|%[^,;\t]|//")  # but not #DIV/0! or #N/A
_FIGURE = re.compile(r"[-+−]?[.,]?\d")
_LOGGER_ROW = r"(Avg|Smp|Min|Max|Std|Tot|WVc)+"  # under the units, in Campbell's TOA5
_SUMMARY = r"(?i)(totals?|sum|mean|average)\W*"


class Line(NamedTuple):
    number: int
    cells: list[str]
    text: str

    @property
    def is_comment(self) -> bool:
        return bool(_COMMENT.match(self.text))


@dataclass
class Block:
    """A header and its rows. A file that is several files joined has several.

    places: each column's index and its header's unit, under the condition that the headers add, if any
    units: the row of units
    """

    header: Line
    places: dict[tuple[str, ...], dict[str, tuple[int, str]]]
    rows: list[Line] = field(default_factory=list)
    units: list[str] = field(default_factory=list)

    @property
    def wanted(self) -> list[int]:
        return sorted({index for places in self.places.values() for index, _ in places.values()})


def table_lines(text: str, separator: str) -> Iterator[Line]:
    """The rows that hold more than a rule."""
    text = text.replace("\t", " ") if separator == " " else text
    text = text.replace("（", "(").replace("）", ")")
    written, start = text.split("\n"), 0
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    for row in reader:
        cells = [cell.strip() for cell in row if cell or separator != " "]
        whole, start = "\n".join(written[start : reader.line_num]), reader.line_num
        if any(cell.strip("-:=") for cell in cells):
            yield Line(start, cells, whole.replace('"', "").strip(separator + " "))


def first_lines(text: str, separator: str) -> list[Line]:
    """Those among which a header is sought."""
    return list(islice(table_lines(text[:500_000], separator), HEADER_WITHIN_ROWS))


@dataclass(frozen=True)
class Layout:
    """What to look for in a file. See `read_sheet`."""

    path: Path
    columns: Sequence[Column]
    choices: Sequence[Collection[str]]
    ragged: bool

    def separator(self, text: str) -> str | None:
        """The first that gives a header. A header in a comment is the last resort."""
        commented = None
        for separator in SEPARATORS:
            lines = first_lines(text, separator)
            for above, line in zip([None, *lines], lines, strict=False):
                if self._headed(above, line, separator):
                    if not line.is_comment:
                        return separator
                    commented = commented or separator
        return commented

    def split(self, text: str, separator: str) -> tuple[list[Block], list[Line]]:
        """The blocks, and every line that is not part of one."""
        blocks: list[Block] = []
        remarks: list[Line] = []
        for line in table_lines(text, separator):
            above = remarks[-1] if remarks and not blocks else None
            may_head = not blocks or not any(map(_FIGURE.match, line.cells))
            if may_head and (block := self._headed(above, line, separator)):
                blocks.append(block)
            else:
                (blocks[-1].rows if blocks else remarks).append(line)
        for block in blocks:
            self._take_units(block, separator)
            self._keep_numbered_rows(block)
            remarks += self._take_remarks(block, separator, block is blocks[-1])
            self._check_widths(block, separator)
        remarks += [block.header for block in blocks[:-1] if not block.rows]
        return [block for block in blocks if block.rows] or blocks[-1:], sorted(remarks)

    def unknown_units(self, text: str) -> Iterator[tuple[str, Column]]:
        """The headers that name a column, but with something in brackets that is no unit of it."""
        lines = (line for separator in ",;\t" for line in first_lines(text, separator) if line.cells[1:])
        for cell, column in product([cell for line in lines for cell in line.cells[:50]], self.columns):
            if re.fullmatch(rf"(?i)({column.names}) ?[(\[].*[)\]]", cell) and column.unit_in(cell) is None:
                yield cell, column

    def _headed(self, above: Line | None, line: Line, separator: str) -> Block | None:
        """The block that this line heads, alone or else with the line above."""
        if not above or separator == " " or any(map(_FIGURE.match, line.cells)):
            return self._block(line, separator)
        with suppress(HapagentError):  # columns that repeat may be told apart above
            if block := self._block(line, separator):
                return block
        cells = under_groups(above.cells, line.cells, self.columns)
        return self._block(line._replace(cells=cells), separator) or self._block(line, separator)

    def _keep_numbered_rows(self, block: Block) -> None:
        """In a column of labels, `#2` is a label and no comment."""
        whole = [row for row in block.rows if len(row.cells) == len(block.header.cells)]
        marked = {row.number for row in whole if re.fullmatch(r"#\w{0,3}\d+", row.cells[0])}
        if marked and 0 not in block.wanted:
            if any(row.cells[0].isdecimal() for row in whole):
                raise HapagentError(
                    f"{self.path}, line {min(marked)}: the # may number the row, or may switch it off. "
                    "Remove the # or the row."
                )
            block.rows = [r._replace(text=r.text[1:]) if r.number in marked else r for r in block.rows]

    def _block(self, line: Line, separator: str) -> Block | None:
        """The empty block that this line heads, if it is a header."""
        header = header_words(line.cells) if separator == " " else line.cells
        found = []
        for index, cell in enumerate(header[:500]):
            if re.search(r"[^\W\d]", cell):
                rest, condition = split_condition(cell[:200], self.columns)
                units = ((column.name, column.unit_in(rest)) for column in self.columns)
                found += [(condition, name, (index, unit)) for name, unit in units if unit is not None][:1]
        places = {}
        for condition in dict.fromkeys(condition for condition, _, _ in found):
            own = [(name, place) for at, name, place in found if at == condition]
            heads = own + [(name, place) for at, name, place in found if not at and name not in dict(own)]
            names = [name for name, _ in heads]
            if not any(set(names) >= set(choice) for choice in self.choices):
                continue
            for twice in (name for name in names if names.count(name) > 1):
                if separator == " " and (line.is_comment or len(header) > 2 * len(names)):
                    return None  # a sentence
                raise HapagentError(f"{self.path} has more than one column for '{twice}'. Keep one.")
            places[condition] = dict(heads)
        return Block(line._replace(cells=header), places) if places else None

    def _take_units(self, block: Block, separator: str) -> None:
        if not block.rows:
            return
        row = block.rows[0]
        cells = [re.sub(r"^([#!]\s*|% )", "", cell) for cell in row.cells]
        if separator == " " and row.is_comment and len(row.cells[0]) == 1:
            del cells[0]
        kinds = {column.name: column for column in self.columns if column.kind is not RATIO}
        known = any(
            (unit := kinds[name].spelled(cells[index])) not in NO_UNIT and kinds[name].kind.find_unit(unit)
            for places in block.places.values()
            for name, (index, _) in places.items()
            if name in kinds and index < len(cells)
        )
        bracketed = any(cells) and all(re.fullmatch(r"[(\[].*[)\]]|", cell) for cell in cells)
        if not (known or bracketed) or any(_FIGURE.match(cell) and cell != "1" for cell in cells):
            return
        if separator != " " or len(cells) == len(block.header.cells):
            logged = block.rows[1:] and re.fullmatch(_LOGGER_ROW, "".join(block.rows[1].cells))
            block.units, block.rows = cells, block.rows[2 if logged else 1 :]
        elif bracketed or not row.is_comment:
            raise HapagentError(f"{self.path}, line {row.number}: give every column a unit, or '-'.")

    def _take_remarks(self, block: Block, separator: str, last: bool) -> list[Line]:
        """Take out comments, titles of sections, totals, and the text that follows the rows."""
        rows, wanted, width = block.rows, block.wanted, len(block.header.cells)

        def figures(row: Line) -> list[bool]:
            return [bool(_FIGURE.match(row.cells[index])) for index in wanted if index < len(row.cells)]

        def words(row: Line) -> bool:
            return row.text[:1].isalpha() and row.cells[0].lower() not in MISSING

        first = next((row for row in rows if not row.is_comment and any(figures(row))), None)
        end = len(rows)
        if first and _FIGURE.match(first.cells[0]):  # so a row that starts with a word is not like the rest
            for index, row in zip(reversed(range(end)), reversed(rows), strict=True):
                footer = not last or not any(figures(row)) or re.fullmatch(_SUMMARY, row.cells[0])
                if row.is_comment or (words(row) and footer):
                    end = index
                elif last or figures(row) == figures(first):
                    break
        block.rows, remarks = [], rows[end:]
        for row in rows[:end]:
            alone = width > 1 and sum(map(bool, row.cells)) == 1 and not re.search(r"[;|\t]", row.text)
            title = alone and re.match(r"(\d{1,2}[.)] |[^\w#]*)[^\W\d]", row.text)
            total = re.fullmatch(_SUMMARY, row.cells[0]) and 0 not in wanted and not all(figures(row))
            (remarks if row.is_comment or title or total else block.rows).append(row)
        for row in (row for row in remarks if row.is_comment and "\n" in row.text):
            raise HapagentError(f"{self.path}: a comment above line {row.number} opens a quote. Close it.")

        def switched_off(row: Line) -> bool:  # it says nothing of the other rows
            return row.is_comment and separator != " " and len(row.cells) == width and any(figures(row))

        return [row for row in remarks if not switched_off(row)]

    def _check_widths(self, block: Block, separator: str) -> None:
        """Refuse rows whose cells may have shifted."""
        width, wanted = len(block.header.cells), block.wanted
        even = len({len(row.cells) for row in block.rows}) == 1
        if self.ragged and even and len(wanted) == wanted[-1] + 1 < width and "." in block.rows[0].text:
            return
        for line, cells, _ in block.rows:
            if any(cells[width:]):
                raise HapagentError(
                    f"{self.path}, line {line} has more cells than the header. "
                    f"If a cell holds a {'space' if separator == ' ' else 'comma'}, quote it."
                )
            if separator == " " and len(wanted) < width > len(cells):
                raise HapagentError(
                    f"{self.path}, line {line} has fewer cells than the header, and spaces do not show which "
                    "is empty. Save it as CSV."
                )
