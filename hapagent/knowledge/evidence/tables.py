"""The layout of a table: which cells name which values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import takewhile

from hapagent.knowledge.evidence import english
from hapagent.knowledge.evidence.names import TERM, has_head_word, is_symbol, namings, parse_phrase, stem
from hapagent.knowledge.evidence.quantities import find_quantities, kinds_of
from hapagent.parameters.number_words import SMALL
from hapagent.parameters.numbers import GAP, split_scale

VALUE_START = re.compile(
    rf"(?:({TERM}) ?= ?)?(?:[Aa]bout |[Uu]p to |approx\.? |ca\. |[~≈<>≤≥\[({{] ?)*"
    rf"(?:[-–+] ?)?{GAP}?\.?[\d¼-¾]"
)

_LINE = re.compile(r"[^\n]+")
_CELL = re.compile(r"\|([^|]*)(?=\|)")
_INDEXED = re.compile(rf"({TERM})(?:\([ijknt]\)|\[[ijknt]\]|,? ?\(?∀.{{1,9}})")  # p_k(t), ∀k
_NOT_A_VALUE = re.compile(r"\[\d+\]|\d[DG]\b|3GPP|\d+\.? [A-Z][a-z]{3}|3[ -]?dB [a-z]{3}")
_BRACKETED = re.compile(r"[(\[](?:in )?([^()\[\]]{1,24})[)\]]|(?:, | in | ?/ ?|(?<=[a-z]{3})_)([^ ,]{1,10})$")
_SCALE_NOTE = re.compile(
    r"[(\[](?:in )?(?P<inner>[^()\[\]]{1,32})[)\]]|"
    r"(?:, |,? in | ?/ ?| ?(?=[x×*·] ?10))(?=[x×*·] ?10|10|thou|mill|hund|k$)(?P<tail>.{1,32})$"
)
_SCALED_SYMBOL = re.compile(r"(?:^|, )10(?:\^\S+|0*) ?[^\W\d]\S{0,5} ?/")  # 10^5 μ / (Pa s)
_OWN_COLUMN = re.compile(
    r"\b(?:values?|default|baseline|nominal|proposed|current|selected|ours?|this (?:work|paper|study))\b",
    re.I,
)
_OWN_ROW = re.compile(rf"{_OWN_COLUMN.pattern}|^(?:hull|envelope)$", re.I)
_INDEX_COLUMN = re.compile(r"(?:pages?|sections?|eqs?|equations?)\W*$", re.I)
_NAME_COLUMN = re.compile(r"descri|defini|meaning|name|parameter|quantity|explan", re.I)


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    start: int
    end: int
    column: int
    is_value: bool


@dataclass(slots=True)
class Entry:
    """A name with its value, or with one value for each of several cases.

    part: what heads its rows or its column, such as "Propeller"
    by_column: its name heads a column
    title: the header of its values' column
    """

    names: list[Cell] = field(default_factory=list)
    values: list[Cell] = field(default_factory=list)
    unit: str = ""
    part: str = ""
    by_column: bool = False
    title: str = ""

    @property
    def start(self) -> int:
        return min(cell.start for cell in self.names + self.values)


def table_rows(text: str, start: int, end: int) -> list[list[Cell]]:
    return [
        [_cell(match, column) for column, match in enumerate(_CELL.finditer(text, *line.span()))]
        for line in _LINE.finditer(text, start, end)
    ]


def _cell(match: re.Match[str], column: int) -> Cell:
    text = match[1].strip()
    start = match.start(1) + match[1].find(text)
    if (indexed := _INDEXED.fullmatch(text)) and is_symbol(indexed[1]):
        text = indexed[1]
    is_value = (VALUE_START.match(text) and not _NOT_A_VALUE.match(text)) or _is_in_words(text)
    return Cell(text, start, start + len(text), column, bool(is_value))


def _is_in_words(text: str) -> bool:
    """Whether a cell holds only a number in words, with any unit."""
    is_likely = re.split("[ -]", text, maxsplit=1)[0].lower() in SMALL
    return is_likely and any(each.end - each.start == len(text) for each in find_quantities(text))


def table_entries(rows: list[list[Cell]]) -> Iterator[Entry]:
    """Names stand to the left of their values, or else head their columns."""
    wordy = [row for row in rows[:3] if sum(bool(cell.text) for cell in row) > 1][:1]
    header = wordy[0] if wordy and not any(cell.is_value for cell in wordy[0]) else []
    body = rows[rows.index(header) + 1 :] if header else rows
    if _heads_columns(header, body):
        yield from _column_entries(header, body)
        return
    titled = any(
        _OWN_COLUMN.search(c.text) or _NAME_COLUMN.search(c.text) or without_unit(c.text)[0] != c.text
        for c in header
    ) or (len(header) == 2 and has_head_word(header[1].text))
    titles = {cell.column: cell.text for cell in header} if titled else {}
    yield from _entries_by_row(body if titled else rows, titles)


def _entries_by_row(rows: list[list[Cell]], titles: dict[int, str]) -> Iterator[Entry]:
    """Rows are grouped under a row of one cell, or beside a first cell that spans them."""
    part, spanning, above = "", list[Cell](), list[Cell]()
    for row in rows:
        cells = [cell for cell in row if cell.text and not _INDEX_COLUMN.match(titles.get(cell.column, ""))]
        if len(cells) == 1 and not cells[0].is_value:
            part = cells[0].text
        elif len(cells) == 1:  # a value with no name slipped a line, or is a second one for the row above
            before = [cell for cell in above if cell.column < cells[0].column]
            names = takewhile(lambda cell: not cell.is_value, reversed(before))
            cells, part = [*reversed(list(names)), *cells], part if len(above) > 1 else ""
        above = cells
        if cells and len(spanning) == 2 and cells[0].column == spanning[1].column:
            cells.insert(0, spanning[0])
        entries = list(_row_entries(cells, titles))
        spanning = [cell for entry in entries[:1] for cell in entry.names if not is_symbol_cell(cell.text)]
        for entry in entries:
            group = spanning[0].text if len(spanning) == 2 and entry is entries[0] else part
            entry.part = (
                f"{group} {titles.get(entry.values[0].column, '') if len(entry.values) == 1 else ''}".strip()
            )
            yield entry


def _heads_columns(header: list[Cell], body: list[list[Cell]]) -> bool:
    if any(_OWN_COLUMN.search(cell.text) for cell in header):
        return False
    valued = {cell.column for row in body for cell in row if cell.is_value}
    names = [without_unit(cell.text) for cell in header if cell.column in valued]
    named = sum(bool(unit or namings(name) or is_symbol(name)) for name, unit in names)
    return named > 1 and not any(namings(without_unit(row[0].text)[0]) for row in body if row)


def _column_entries(header: list[Cell], body: list[list[Cell]]) -> Iterator[Entry]:
    own = [row for row in body if row and _OWN_ROW.search(row[0].text)]
    body = own if len(own) == 1 else body
    for title in header:
        column = [cell for row in body for cell in row[title.column : title.column + 1]]
        unit = column[0].text.strip("[]()") if column else ""
        if title.text and (values := [cell for cell in column if cell.is_value]):
            is_unit = kinds_of(unit) or (
                column and _is_scaled_unit(column[0].text) and not column[0].text[0].isdigit()
            )
            values = [cell for cell in values if not (is_unit and cell is column[0])]
            yield from [Entry([title], values, unit if is_unit else "", by_column=True)] if values else []


def _row_entries(cells: list[Cell], titles: dict[int, str]) -> Iterator[Entry]:
    """A row holds one entry, or several where tables stand side by side."""
    entries = [Entry()]
    for cell in cells:
        entry, title = entries[-1], titles.get(cell.column, "")
        is_unit_column = title.lower().startswith("unit") or (
            entry.values and not title and not cell.is_value
        )
        if entry.names and is_unit_column and _is_scaled_unit(cell.text):
            entry.unit = cell.text.strip("[]()")
        elif cell.is_value and "=" in cell.text and (entry.values or not entry.names):
            entries.append(Entry([], [cell]))
        elif entry.names and (cell.is_value or (not entry.values and _is_worded_value(cell, title, entry))):
            entry.values.append(cell)
        elif entry.names and (unit := _unit_cell(cell, title, entry)) is not None:
            entry.unit = entry.unit or unit
        elif entry.values:
            entries.append(Entry([cell]))
        elif not cell.is_value:
            entry.names.append(cell)
    first, last = entries[0], entries[-1]
    if (
        len(entries) == 2
        and not last.values
        and all(is_symbol_cell(c.text) or c.text.isupper() for c in first.names)
    ):
        first.names += [c for c in last.names if _NAME_COLUMN.search(titles.get(c.column, "name"))][:1]
    for entry in (entry for entry in entries if entry.values):
        own = [cell for cell in entry.values if _OWN_COLUMN.search(titles.get(cell.column, ""))]
        entry.values = own if len(own) == 1 else entry.values
        entry.title = titles.get(entry.values[0].column, "")
        entry.unit = entry.unit or without_unit(entry.title)[1]
        yield entry


def _is_scaled_unit(text: str) -> bool:
    """Whether a cell reads like "×10^3" or "thousand m^3"."""
    factor, unit = split_scale(text.strip("[]()"))
    return factor != 1 and text != "k" and (not unit or bool(kinds_of(unit)))


def _is_worded_value(cell: Cell, title: str, entry: Entry) -> bool:
    """ "Adam" under "Value", or "S-band (2 GHz)" after a name."""
    name = entry.names[-1].text
    ends_in_figure = re.search(r"[(, ]\d[\d.,]* ?([^\d\s()]+)\)?$", cell.text)
    if ends_in_figure and kinds_of(ends_in_figure[1]) and namings(name) and "=" not in name:
        return True
    return title.lower().startswith("value") and len(cell.text) > 1


def _unit_cell(cell: Cell, title: str, entry: Entry) -> str | None:
    """The unit that a cell holds, which is "" for a dash; None if it holds something else."""
    unit = cell.text.strip("[]()")
    if unit in ("-", "–", "—", ""):
        return ""
    if title.lower().startswith("unit") or (GAP in unit and len(unit) < 8):
        return unit
    if len(unit) == 1 and unit == cell.text:  # it may be a symbol
        is_named = any(parse_phrase(name.text).heads for name in entry.names[0 if entry.values else -1 :])
        return unit if not title and (unit in "m%" or (unit == "W" and entry.values)) and is_named else None
    return unit if kinds_of(unit) else None


def without_unit(name: str) -> tuple[str, str]:
    """Split "Bandwidth (MHz)" into its name and its unit. A lone letter in brackets may be a symbol."""
    name = without_scale(name)[0]
    if _SCALED_SYMBOL.search(name):
        return name, GAP
    for match in reversed(list(_BRACKETED.finditer(name))):
        unit = match[1] or match[2]
        if GAP in unit:
            return name, GAP
        if kinds_of(unit) and (len(unit) > 1 or unit in "mW%" or match[0][0] == "["):
            return (name[: match.start()] + name[match.end() :]).strip(), unit
    return name, ""


@lru_cache(maxsize=4096)
def without_scale(name: str) -> tuple[str, float, bool]:
    """Split "Volume (10^3 m^3)" into "Volume (m^3)" and 1000, and say whether the factor may be a divisor.

    It may in "Viscosity × 10^5": many authors mean that the column holds the value times 10^5.
    """
    if (opening := re.match(r"\w+s of ", name)) and (scale := split_scale(opening[0].strip()))[0] != 1:
        return name[opening.end() :], scale[0], False
    for note in _SCALE_NOTE.finditer(name):
        written = note["inner"] or note["tail"]
        first, comma, second = re.sub(",? [x×]", ", ×", written).rpartition(", ")
        (factor, unit), (late, rest) = split_scale(written), split_scale(second)
        if comma and late != 1 and not rest and kinds_of(first):  # (ft, thousands)
            factor, unit = late, first
        is_symbol_k = written == "k" and not note[0].startswith(("[", " in", "(in"))
        if factor != 1 and not is_symbol_k and (not unit or kinds_of(unit.strip("()[]")) or unit.isalpha()):
            unit = unit.strip("()[]")
            kept = f" [{unit}]" if kinds_of(unit) else ""
            may_divide = bool(note["tail"]) and note["tail"][0] in "x×*·"
            return f"{name[: note.start()].rstrip()}{kept}{name[note.end() :]}".strip(), factor, may_divide
    return name, 1, False


def is_symbol_cell(name: str) -> bool:
    """A short cell that is no known word is a symbol whose subscript was flattened."""
    unknown = len(name) <= 3 and not namings(name) and stem(name) not in english.ACTORS
    return bool(re.fullmatch(TERM, name)) and (is_symbol(name) or unknown)
