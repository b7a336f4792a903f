"""The CSV files that carry a design from CFD to the propeller study and on to the fit.

Besides its data, each repeats in constant columns the design that it was made for. The next step takes
those as its defaults and refuses others, so that two designs are never blended.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from hapagent.errors import HapagentError, Refusal
from hapagent.models.propeller.formats import plain_table
from hapagent.outputs import Output
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.sheets import Column, Sheet, read_sheet
from hapagent.parameters.table import Row, Table
from hapagent.parameters.workbooks import read_pages
from hapagent.solvers.arrays import FloatArray, Floats
from hapagent.validators.check import Check, require

MAX_ROWS = 50_000
_SAME_DESIGN = 0.005  # relative; people round what they copy


def read_columns(
    path: Path,
    columns: Sequence[Column],
    design: Sequence[str] = (),
    *,
    choices: Sequence[Sequence[str]] = (),
    ragged: bool = False,
) -> Sheet:
    """design: the parameters that may stand in columns of their own"""
    columns = [*columns, *(Column(name, CATALOGUE[name].kind, required=False) for name in design)]
    pages = [(name, plain_table(path, text)) for name, text in read_pages(path)]
    sheet = read_sheet(path, columns, choices, ragged=ragged, pages=pages)
    if not 0 < len(sheet.lines) <= MAX_ROWS:
        raise HapagentError(f"{path} has {len(sheet.lines):,} rows of data. It needs 1 to {MAX_ROWS:,}.")
    return sheet


def column(sheet: Sheet, name: str, low: float, high: float, mend: str) -> FloatArray:
    """A column in SI units, refused at its first value outside the possible range."""
    values = np.array(sheet.stated(name))
    for index in np.flatnonzero((values < low) | (values > high)):
        where = f"{sheet.path}, line {sheet.lines[index]}"
        raise Refusal(
            f"{where}: {name} {values[index]:g} is outside the possible {low:g} to {high:g}. {mend}"
        )
    return values


def design_rows(sheet: Sheet, design: Sequence[str]) -> tuple[Row, ...]:
    rows = []
    for name in (name for name in design if name in sheet.cells):
        value, *others = set(sheet.numbers(name))
        if others:
            raise Refusal(f"{sheet.path} holds more than one {name}. Keep one design in a file.")
        rows.append(Row(name, value, "user", note=f"from {sheet.path.name}"))
    return tuple(rows)


def check_design(table: Table, rows: Sequence[Row], source: Path) -> Iterator[Check]:
    """What the user states against the design that a file was made for."""
    for row in rows:
        yield require(
            f"{row.parameter.label} is that of {source.name}",
            math.isclose(table[row.name], row.value, rel_tol=_SAME_DESIGN, abs_tol=1e-9),
            f"{source} was made for {row}, not {row.parameter.format(table[row.name])}. "
            f"Leave {row.parameter.flag} out, or make it again for your design.",
        )


def uncited(row: Row) -> Row:
    """An admitted row as one that needs no document at hand: its citation becomes a note."""
    return Row(row.name, row.value, "user", note=str(row.source)) if row.source else row


def write_columns(output: Output, columns: Mapping[str, Floats], design: Sequence[Row]) -> None:
    columns = {**columns, **{_header(row): row.value for row in design}}
    rows = [columns, *([f"{value:.8g}" for value in row] for row in np.broadcast(*columns.values()))]
    output.write("".join(",".join(row) + "\n" for row in rows))


def _header(row: Row) -> str:
    unit = row.parameter.kind.unit
    return row.name if unit == "1" else f"{row.name}_{unit.replace('³', '3')}"
