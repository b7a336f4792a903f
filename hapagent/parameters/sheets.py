"""Tables of columns, as spreadsheets, editors and other tools really save them."""

import csv
import math
import re
from bisect import bisect
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

from hapagent.errors import HapagentError, Refusal
from hapagent.parameters.headers import NO_UNIT, Column, split_condition, unit_column
from hapagent.parameters.layout import Block, Layout, Line
from hapagent.parameters.notes import Note, sure_units, units_in
from hapagent.parameters.numbers import NUMBER, is_ambiguous, parse_number, plain_signs
from hapagent.parameters.units import Kind
from hapagent.parameters.workbooks import WORKBOOK_SUFFIXES, read_pages

_GROUP_OR_DECIMAL = r"[-+−]?[1-9]\d{0,2}[.,]\d{3}"
_REMARKS = r"(?i)remark|note|comment"

Value = TypeVar("Value")


@dataclass(frozen=True)
class Sheet:
    """The cells under each column that was found, by the column's name.

    units: each cell's, from its header, a row of units or a column of them
    others: the cells under the remaining headers, by their index and text
    titles: the line and text of each row that holds only words, in one cell
    """

    path: Path
    separator: str
    columns: dict[str, Column]
    notes: list[Note]
    lines: list[int] = field(default_factory=list)
    cells: dict[str, list[str]] = field(default_factory=dict)
    units: dict[str, list[str]] = field(default_factory=dict)
    others: dict[tuple[int, str], list[str]] = field(default_factory=dict)
    titles: list[tuple[int, str]] = field(default_factory=list)

    def numbers(self, name: str, missing: Collection[str] = ()) -> list[float]:
        """A column in SI units. Cells that are among `missing`, in lower case, are NaN."""
        column, values = self.columns[name], []
        noted = self.noted_units(column, {unit for unit in self.units[name] if unit})

        @cache
        def read(cell: str, unit: str, default: str) -> float:
            if cell.lower() in missing:
                return math.nan
            return self.quantity(cell, column.kind, unit or ("" if has_unit(cell) else default))

        for line, *cell in zip(self.lines, self.cells[name], self.units[name], noted, strict=True):
            try:
                values.append(read(*cell))
            except HapagentError as error:
                raise type(error)(f"{self.path}, line {line}, column '{name}': {error}") from None
        return values

    def noted_units(self, column: Column, headed: Collection[str] = ()) -> list[str]:
        """The unit that the notes give a column, in each row. headed: the units that its headers give."""
        kind, sure, doubts = column.kind, {}, []
        known = {kind.find_unit(unit) for unit in headed}
        for note in self.notes:
            found = list(units_in(note, kind, column.names))
            doubts += [(note, unit) for unit, certain in found if not certain]
            if units := {kind.find_unit(unit): unit for unit, certain in found if certain}:
                sure[note] = sorted(units.values())
                if known and note.line > 0 and not known & units.keys():
                    raise Refusal(
                        f"{self.path}: {note.place} gives '{column.name}' in {sure[note][0]}, "
                        f"but its header in {min(headed)}. Keep one."
                    )
        remarks = (cells for (_, header), cells in self.others.items() if re.match(_REMARKS, header))
        for text in {cell for cells in remarks for cell in cells}:
            for unit in sure_units(text, kind, column.names):
                if kind.find_unit(unit) not in (known or {kind.find_unit(kind.unit)}):
                    raise Refusal(
                        f"{self.path}: a remark says {unit} for '{column.name}': '{text}'. "
                        "Put each row's unit in a column 'unit', and remove the remark."
                    )
        for note, unit in doubts:
            scale = not kind.find_unit(unit)
            if not known and (scale or (not sure and kind.find_unit(unit) != kind.find_unit(kind.unit))):
                raise Refusal(
                    f"{self.path}: {note.place} mentions '{unit}', which may apply to '{column.name}'. Give "
                    f"plain values, with their unit beside the name, as '{column.name} ({kind.unit})'."
                )
        return (not known and self._by_row(f"unit of {column.name}", sure)) or [""] * len(self.lines)

    def stated(self, name: str) -> list[float] | None:
        """A condition in each row, in SI units: from its column, or else from the notes. None if unstated."""
        if name in self.cells:
            return self.numbers(name)
        column, found = self.columns[name], dict[Note, list[float]]()
        for _, header in self.others:
            if (
                re.match(rf"(?i)\W*({column.names})(?![a-z])", header)
                and not split_condition(header, [column])[1]
            ):
                raise Refusal(
                    f"{self.path}: the column '{header}' may give the {name}, in an unknown unit. "
                    f"Head it '{name} ({column.kind.unit})', or remove it."
                )
        for note in self.notes:
            for match in column.statements(note.text):
                try:
                    value = self._stated_value(column, match["number"], match.groupdict().get("unit") or "")
                except HapagentError:
                    raise Refusal(
                        f"{self.path}: '{match[0].strip()}', in {note.place}, is not one {name}. "
                        f"Write one plain number, without grouping, or give it in a column '{name}'."
                    ) from None
                found[note] = sorted({*found.get(note, ()), value})
        return self._by_row(name, found)

    def _stated_value(self, column: Column, number: str, unit: str) -> float:
        """In a unit as small as the metre, `18.000` is thousands if the rows have decimal commas."""
        small = re.fullmatch(r"(?i)m|ft|feet|met(er|re)s|", unit) and column.kind.name == "height"
        if (small or unit == "Pa") and "." in number and is_ambiguous(number):
            if self.decimal_mark != ",":
                raise HapagentError(number)
            number = number.replace(".", "")
        return column.kind.to_si(parse_number(number), unit)

    def _by_row(self, what: str, found: dict[Note, list[Value]]) -> list[Value] | None:
        """A note holds for the rows down to the next. The file's name counts only if its text is silent."""
        found = {note: values for note, values in found.items() if note.line > 0} or found
        if not found or not self.lines:
            return None
        starts, values = [note.line for note in found], [values[0] for values in found.values()]
        distinct = list(dict.fromkeys(value for values in found.values() for value in values))
        top, bottom = min(self.lines), max(self.lines)
        if len(distinct) == 1 and not top < starts[0] < bottom:
            return distinct * len(self.lines)
        if (
            any(len(values) > 1 for values in found.values())
            or not 0 < starts[0] < top
            or starts[-1] > bottom
        ):
            listed = " and ".join(
                f"{value:g}" if isinstance(value, float) else str(value) for value in distinct
            )
            raise Refusal(
                f"{self.path} states the {what} as {listed}, and it is unclear for which rows. "
                "State one above the header, or give it a column."
            )
        return [values[bisect(starts, line) - 1] for line in self.lines]

    def quantity(self, cell: str, kind: Kind, unit: str) -> float:
        """One cell in SI units, by its own unit or the one given."""
        match = re.fullmatch(r"([^\d.,]?[\d.,]*)(.*)", cell, re.DOTALL)
        assert match
        number, rest = match.groups()
        if not cell:
            raise HapagentError("the cell is empty. Fill it in, or remove the row.")
        if re.fullmatch(_GROUP_OR_DECIMAL, number) and not rest.lower().startswith("e"):
            if self.decimal_mark is None:
                raise HapagentError(
                    f"in '{cell}' the mark may be a decimal sign or may group thousands. "
                    "Write it without grouping, or with another count of decimals."
                )
            number = re.sub("[.,]", "." if self.decimal_mark in number else "", number)
        written = re.fullmatch(rf"({NUMBER})\s*(\D.*)?", plain_signs(number + rest))
        if not written:
            return kind.parse(cell)
        own = written[2] or ""
        if own and unit not in NO_UNIT and kind.to_si(1, own) != kind.to_si(1, unit):
            raise HapagentError(f"'{cell}' has one unit, but is listed under another, '{unit}'. Keep one.")
        value = kind.to_si(parse_number(written[1]), own or unit)
        if unit == "%" and not own and 0 < value <= 0.01 and self.path.suffix.lower() in WORKBOOK_SUFFIXES:
            raise HapagentError(
                f"a workbook stores {value * 1e4:g}% as {cell}, so under '%' it may mean either. "
                "Give it as a fraction, without the unit."
            )
        return value

    @cached_property
    def decimal_mark(self) -> str | None:
        """The mark that the file's unambiguous numbers use, or failing those, its separator implies."""
        numbers = {
            match[0]
            for column in self.cells.values()
            for cell in column
            if (match := re.match(r"[-+−]?[\d.,]*\d(?![\d.,/:-])", cell))
        }
        marks = set()
        for number in numbers:
            found = re.findall("[.,]", number)
            if found and not re.fullmatch(_GROUP_OR_DECIMAL, number):
                grouping_only = found.count(found[-1]) > 1
                if not grouping_only:
                    marks.add(found[-1])
                elif re.fullmatch(r"\D?\d{1,3}([.,]\d{3})+", number):
                    marks.add("," if found[-1] == "." else ".")
        if marks:
            return marks.pop() if len(marks) == 1 else None
        no_commas = not any("," in number for number in numbers)
        return "." if self.separator == "," or (no_commas and self.separator != ";") else None


def has_unit(cell: str) -> bool:
    return not re.fullmatch(NUMBER, plain_signs(cell))


def read_sheet(
    path: Path,
    columns: Sequence[Column],
    choices: Sequence[Collection[str]] = (),
    *,
    lacking: str = "",
    ragged: bool = False,
    pages: Iterable[tuple[str, str]] = (),
) -> Sheet:
    """Find the header, under any title and with any usual separator, and read the rows below it.

    choices: sets of columns, any of which will do; by default the required ones
    lacking: what to say of a file with no such header
    ragged: rows may have more or fewer cells than the header, after the wanted ones
    pages: the file's sheets, if the caller has read or rewritten them
    """
    layout = Layout(path, columns, choices or [[c.name for c in columns if c.required]], ragged)
    texts = dict(pages or read_pages(path))
    try:
        separators = {name: found for name, text in texts.items() if (found := layout.separator(text))}
        if len(separators) == 1:
            name, separator = separators.popitem()
            text = texts.pop(name)
            elsewhere = [Note(-1, page[:5000].replace(",", ", ")) for page in texts.values()]
            return _sheet(layout, text, separator, [*elsewhere, Note(0, f"{path.stem}\n{name}")])
    except csv.Error as error:
        raise HapagentError(f"{path} is not a table of text: {error}. Save it as CSV.") from None
    if separators:
        raise Refusal(
            f"{path} has such a table on several sheets: {', '.join(separators)}. Hide all but one."
        )
    for header, column in (found for text in texts.values() for found in layout.unknown_units(text)):
        raise HapagentError(
            f"{path}: the header '{header}' has no known unit of {column.name}. Convert it"
            + (" to plain numbers." if column.kind.unit == "1" else f", as to {column.kind.unit}.")
        )
    wanted = ", ".join(
        column.name + ("" if column.kind.unit == "1" else f" ({column.kind.unit})")
        for column in columns
        if column.required
    )
    raise HapagentError(f"{path} {lacking or f'has no header row with the columns {wanted}. Add one.'}")


def _sheet(layout: Layout, text: str, separator: str, notes: list[Note]) -> Sheet:
    blocks, remarks = layout.split(text, separator)
    sheet = Sheet(layout.path, separator, {column.name: column for column in layout.columns}, notes)
    for block in blocks:
        for condition in [()] if () in block.places else block.places:
            _append(sheet, block, condition)
    notes.extend(_notes(remarks, sorted(set(sheet.lines))))
    below = (line for line in remarks if line.number > blocks[0].header.number)
    sheet.titles.extend((line.number, line.text) for line in below if not line.is_comment)
    return sheet


def _append(sheet: Sheet, block: Block, condition: tuple[str, ...]) -> None:
    """Add a block's rows. Columns side by side for several conditions come to lie one under another."""
    header, blank, wanted = block.header.cells, [""] * len(block.rows), block.wanted
    every = [[row.cells[i] if i < len(row.cells) else "" for row in block.rows] for i in range(len(header))]
    others = {index: cells for index, cells in enumerate(every) if index not in wanted}
    found = {condition[0]: ([condition[1]] * len(blank), blank)} if condition else {}
    for name, (index, unit) in block.places[condition].items():
        column = sheet.columns[name]
        below = column.spelled(block.units[index]) if index < len(block.units) else ""
        beside = unit_column(column, index, header, others) or blank
        units = [u for u in dict.fromkeys((unit, below, *beside)) if u not in NO_UNIT]
        by_row = (
            not unit and below in NO_UNIT and all(u for u, c in zip(beside, every[index], strict=True) if c)
        )
        if len(set(map(column.kind.find_unit, units))) > 1 and not by_row:
            raise Refusal(
                f"{sheet.path} gives '{name}' in {' and '.join(units[:3])}. Keep one unit for each row."
            )
        found[name] = every[index], [own or (units[0] if units else "") for own in beside]
    for name in sheet.cells.keys() | found.keys():
        for kept, new in zip((sheet.cells, sheet.units), found.get(name, (blank, blank)), strict=True):
            kept.setdefault(name, [""] * len(sheet.lines)).extend(new)
    for index, cells in others.items():
        kept_cells = sheet.others.setdefault((index, header[index]), [])
        kept_cells += [""] * (len(sheet.lines) - len(kept_cells)) + cells
    sheet.lines.extend(row.number for row in block.rows)


def _notes(remarks: list[Line], rows: list[int]) -> Iterator[Note]:
    """Join the remarks that no row parts."""
    blocks: dict[int, list[Line]] = {}
    for remark in remarks:
        blocks.setdefault(bisect(rows, remark.number), []).append(remark)
    for block in blocks.values():
        texts = [line.text for line in block]
        for index, (names, values) in enumerate(pairwise(block)):  # a small table of names over values
            if len(names.cells) == len(values.cells) > 2 and all(map(str.isidentifier, names.cells)):
                pairs = zip(names.cells, values.cells, strict=True)
                texts[index : index + 2] = "\n".join(f"{name}: {value}" for name, value in pairs), ""
        yield Note(block[0].number, "\n".join(texts)[:50_000])
