"""Saved tables and parameter files, laid over a request or checked alone."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from hapagent.agent.citations import Citations
from hapagent.engine.request import Request
from hapagent.parameters.files import TableFile, read_table
from hapagent.parameters.table import Table
from hapagent.studies.study import Study
from hapagent.validators.check import Check
from hapagent.validators.gate import check_table


def with_saved(request: Request, tables: Sequence[tuple[TableFile, Path]]) -> Request:
    """Lay tables over a request's layers, the last on top, and what the request itself sets on top of all.

    Each comes with the folder that its files are sought in. Its options, sweeps and ranking count only for
    the study that saved it.
    """
    below = Request(request.study, request.layers)
    for saved, folder in tables:
        values = {name: given for name, given in below.values.items() if name not in saved.table}
        below = replace(below, layers=(*below.layers, saved.table), values=values)
        if saved.study in (None, request.study.name):
            below = below.with_inputs({**_options(request.study, saved, folder), **_typed(saved)})
            request = replace(request, rank=request.rank or saved.options.get("rank") is True)
    if (
        len(tables) == 1
        and tables[0][0].study == request.study.name
        and not (request.values or request.options)
    ):
        request = replace(request, saved_results=tables[0][0].results)
    values, options = {**below.values, **request.values}, {**below.options, **request.options}
    return replace(request, layers=below.layers, values=values, options=options)


def _typed(saved: TableFile) -> dict[str, Any]:
    """Its sweeps and bounds, with the values that the user set beside them and that they would displace."""
    held = [row for row in saved.table if saved.varied.keys() & set(row.parameter.depends_on)]
    return {row.name: row.value for row in held if row.origin == "user"} | saved.varied


def _options(study: Study, saved: TableFile, folder: Path) -> dict[str, Any]:
    kinds = {option.name: option.type for option in study.options}
    return {
        name: folder / str(value) if kinds.get(name) == "file" and (folder / str(value)).exists() else value
        for name, value in saved.options.items()
        if kinds.get(name) != "output" and name != "rank"
    }


def check_file(file: Path) -> tuple[Table, list[Check]]:
    """The checks that hold for any study, on a parameter table. A partial table can pass."""
    saved = read_table(file, may_be_empty=True)
    if not saved.table.rows:
        return saved.table, [Check("table has parameters", "warn", f"{file} holds no parameters.")]
    return saved.table, check_table(saved.table, Citations([file], saved.sources))
