"""Saved tables and parameter files, laid over a request or checked alone."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hapagent.agent.answer import Answer
from hapagent.agent.citations import Citations
from hapagent.engine.noted import LASTING, lasting
from hapagent.engine.request import Request
from hapagent.errors import UsageError
from hapagent.parameters.files import TableFile, read_table, table_data, table_file_from_data
from hapagent.parameters.given import given_text
from hapagent.parameters.table import DESIGN_NOTE, Table
from hapagent.studies.study import Study
from hapagent.validators.check import Check
from hapagent.validators.gate import check_table

#: A parameter file, or what one would hold.
Params = Path | TableFile


def as_params(params: Any) -> list[Params]:
    """One or several of: a file, a table, an answer, an extraction, or values by name."""
    if isinstance(params, list | tuple | Iterator):
        return [each for item in params for each in as_params(item)]
    if isinstance(params, str | PathLike):
        return [Path(params)]
    if isinstance(params, Answer):
        varied = {name: given_text(given) for name, given in params.varied.items()}
        options = {name: value for name, value in params.options.items() if value is not None}
        cited = {row.source.file for row in params.table if row.source}
        sources = {name: params.citations.source(name) for name in cited if params.citations}
        return [TableFile(params.table, params.study.name, options, varied, sources, design=params.design)]
    if isinstance(table := getattr(params, "table", params), Table):
        return [TableFile(table, options=lasting(table.options))]
    if hasattr(params, "keys") and getattr(params, "ndim", 1) == 1:
        return [table_file_from_data({str(name): value for name, value in params.items()})]
    raise UsageError(f"params takes files, tables, answers or dicts, not a {type(params).__name__}.")


@contextmanager
def as_files(params: Sequence[Params]) -> Iterator[list[Path]]:
    """For a conversation, which remembers where it started from by the files' names."""
    with TemporaryDirectory() as folder:
        files = [
            each if isinstance(each, Path) else Path(folder, f"{n}.json") for n, each in enumerate(params)
        ]
        for file, each in zip(files, params, strict=True):
            if isinstance(each, TableFile):
                data = {key: getattr(each, key) for key in ("study", "options", "varied", "sources")}
                file.write_text(json.dumps(data | table_data(each.table), default=str))
        yield files


def with_saved(request: Request, tables: Sequence[tuple[TableFile, Path]]) -> Request:
    """Lay tables over a request's layers, the last on top, and what the request itself sets on top of all.

    Each comes with the folder that its files are sought in. Its sweeps, ranking, seed and method count
    only for the study that saved it, and its `LASTING` options for any that has them.
    """
    below = Request(request.study, request.layers)
    for saved, folder in tables:
        values = {name: given for name, given in below.values.items() if name not in saved.table}
        below = replace(below, layers=(*below.layers, _rows(saved)), values=values)
        options = saved_options(request.study, saved, folder)
        if saved.study != request.study.name:
            own = {option.name for option in request.study.options} - request.options.keys()
            taken = options if saved.study is None else lasting(options)
            taken = {name: value for name, value in taken.items() if name in own and name in LASTING}
            below = below.with_inputs(taken)
            request = replace(request, inherited=request.inherited.union(taken))
            options = {name: value for name, value in options.items() if name not in LASTING}
        if saved.study in (None, request.study.name):
            below = below.with_inputs({**options, **_typed(saved)})
            request = replace(request, rank=request.rank or saved.options.get("rank") is True)
    if (
        len(tables) == 1
        and tables[0][0].study == request.study.name
        and not (request.values or request.options)
    ):
        request = replace(request, saved_results=tables[0][0].results)
    values, options = {**below.values, **request.values}, {**below.options, **request.options}
    return replace(request, layers=below.layers, values=values, options=options)


def _rows(saved: TableFile) -> Table:
    """A design's own rows say that they are."""
    own = (row for row in saved.table if saved.design and not saved.study and row.origin == "user")
    return saved.table.with_rows(replace(row, note=row.note or f"{DESIGN_NOTE}{saved.design}") for row in own)


def _typed(saved: TableFile) -> dict[str, Any]:
    """Its sweeps and bounds, with the values that the user set beside them and that they would displace."""
    held = [row for row in saved.table if saved.varied.keys() & set(row.parameter.depends_on)]
    return {row.name: row.value for row in held if row.origin == "user"} | saved.varied


def saved_options(study: Study, saved: TableFile, folder: Path) -> dict[str, Any]:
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
