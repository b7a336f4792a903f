"""Saving an answer's table and run, and making one table version from another."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from hapagent import __version__
from hapagent.agent.answer import Answer
from hapagent.agent.citations import Citations, file_source
from hapagent.agent.run import run_request
from hapagent.agent.sources import Params, with_saved
from hapagent.engine.request import Request
from hapagent.errors import HapagentError, Refusal, UsageError
from hapagent.outputs import as_output
from hapagent.parameters.catalogue import CATALOGUE, find_parameter
from hapagent.parameters.files import TableFile, read_table, row_data, table_data
from hapagent.parameters.given import given_text
from hapagent.parameters.options import Options
from hapagent.parameters.paths import relative, remember_paths, with_relative_paths
from hapagent.parameters.table import Row, Table
from hapagent.store.designs import Designs
from hapagent.store.records import Records, Run, TableVersion
from hapagent.studies import load_study
from hapagent.studies.study import Study
from hapagent.validators.gate import admit


@dataclass(frozen=True)
class Saved:
    """The numbers that a run and its table were stored under, or else why they were not."""

    table: int | None = None
    run: int | None = None
    failure: str = ""

    @property
    def footer(self) -> str:
        return (
            f"Saved as table {self.table}." if self.table else self.failure and f"Not saved. {self.failure}"
        )

    @property
    def data(self) -> dict[str, int]:
        return {"table": self.table, "run": self.run} if self.table and self.run else {}


def with_tables(
    request: Request, number: int | None, params: Sequence[Params], force: bool = False
) -> tuple[Request, Citations]:
    """Lay a stored table, then parameter files, over a request's layers and under what it sets itself.

    It also checks the files that the run will write. force: as for `Output`.
    """
    tables, files = read_tables(number, params), [each for each in params if isinstance(each, Path)]
    design = next((saved.design for saved, _ in reversed(tables) if saved.design), None)
    recorded = {name: source for saved, _ in tables for name, source in saved.sources.items()}
    request, citations = with_saved(request, tables), Citations(files, recorded, design)
    if tables and not (design or any(saved.study for saved, _ in tables)) and (unused := Designs().default()):
        citations.remarks.append(
            f"Your default design, {unused.name}, is not used: the table given replaces it."
        )
    rows = [row for layer in request.layers for row in layer]
    for name in (o.name for o in request.study.options if o.type == "output" and request.options.get(o.name)):
        inputs = [*input_files(request.study, request.options).values(), *citations.files(rows)]
        output = as_output(request.options[name], force, inputs)
        output.check()
        request = replace(request, options={**request.options, name: output})
    return request, citations


def read_tables(number: int | None, params: Sequence[Params]) -> list[tuple[TableFile, Path]]:
    """Each with the folder in which its files are sought."""
    if number is not None:
        params = [replace(Records().table(number).saved, results=Records().first_results(number)), *params]
    return [(read_table(each), each.parent) if isinstance(each, Path) else (each, Path()) for each in params]


def run_cited(request: Request, citations: Citations, jobs: int | None = None) -> Answer:
    """Run a request, and caution of each source that is no longer what was read."""
    inputs = list(input_files(request.study, request.options).values())
    try:
        answer = replace(run_request(request, citations, jobs), request=request, citations=citations)
        return answer.with_cautions(*citations.cautions(inputs))
    except Refusal as refusal:
        refusal.args = ("\n".join([str(refusal), *citations.cautions(inputs)]),)
        raise


def save_run(
    answer: Answer, citations: Citations, asked: str, *, held: Sequence[Row] = (), llm: str | None = None
) -> Saved:
    """Store the run with its table. A workspace that cannot be written does not stop an answer.

    held: rows that wait for approval, and that the answer did not use
    """
    files = input_files(answer.study, answer.options)
    kept = {option.name for option in answer.study.options if option.type != "output"}
    options = {name: value for name, value in answer.options.items() if name in kept and value is not None}
    results = {key: np.asarray(value).item() for key, value in answer.numbers.items()}
    try:
        content = table_content(answer.table, answer.study.name, citations, held)
        content["sources"] |= {str(path): file_source(path) for path in files.values()}
        content["options"] = options | {name: str(path) for name, path in files.items()}
        content["options"] |= {"rank": True} if answer.ranked else {}
        content |= {"design": citations.design} if citations.design else {}
        content["varied"] = {name: given_text(given) for name, given in answer.varied.items()}
        records = Records()
        table = records.add_table(content, asked)
        headline, seed = answer.outcome.headline, options.get("seed")
        run = Run(table, answer.study.name, asked, headline, results, seed, llm, __version__)
        return Saved(table, records.add_run(run))
    except HapagentError as error:
        return Saved(failure=str(error))


def save_if_kept(answer: Answer, asked: str) -> Saved:
    """Store the run if there is a workspace; none is created."""
    return save_run(answer, answer.citations or Citations(), asked) if Records().exists() else Saved()


def save_table(
    table: Table, made_by: str, *, citations: Citations | None = None, inputs: Sequence[Path] = ()
) -> int:
    """Admit and store a table that no run goes with, such as a fitted map. inputs: what it was made from."""
    citations = citations or Citations()
    content = table_content(admit(table, lambda _: (), citations).table, None, citations)
    content["sources"] |= {os.path.abspath(path): file_source(path) for path in inputs}
    return Records().add_table(content, made_by)


def set_values(number: int, inputs: Mapping[str, str]) -> TableVersion:
    """A new version with these parameters or options. What depends on them is derived again."""
    said = " ".join(f"{name}={value}" for name, value in inputs.items())
    return _revise(Records().table(number), inputs, (), f"tables set {number} {said}")


def approve(number: int, names: Sequence[str]) -> TableVersion:
    """A new version that uses the held rows with these names."""
    version, wanted = Records().table(number), [find_parameter(name).name for name in names]
    rows = [replace(row, approved=True) for row in version.held if row.name in wanted]
    if not wanted or len(rows) < len(set(wanted)):
        waiting = ", ".join(map(str, version.held)) or "nothing"
        raise UsageError(f"Table {number} holds {waiting} for approval. Name each value that you approve.")
    return _revise(version, {}, rows, f"tables approve {number} {' '.join(wanted)}")


def is_overridden(name: str, request: Request) -> bool:
    """Whether a document's value for it is of no use, since the user set it or what it depends on."""
    return any(each in request.values for each in (name, *CATALOGUE[name].depends_on))


def source_cautions(saved: TableFile) -> list[str]:
    """A sentence for each document or input file that is no longer what the table was made from."""
    cautions = []
    for source in saved.sources.values():
        path = Path(source["path"])
        if not path.exists():
            cautions.append(f"{relative(path)} is gone.")
        elif file_source(path)["sha256"] != source["sha256"]:
            cautions.append(f"{relative(path)} has changed since the table was saved.")
    return cautions


def export_text(version: TableVersion, folder: Path = Path()) -> str:
    """The table as JSON, with paths that start from `folder`."""
    remember_paths(version.content)
    content = with_relative_paths(version.content, folder)
    return json.dumps({key: item for key, item in content.items() if item}, indent=2) + "\n"


def export(number: int, path: Path, *, force: bool = False) -> None:
    version = Records().table(number)
    inputs = [Path(source["path"]) for source in version.saved.sources.values()]
    as_output(path, force, inputs).write(export_text(version, path.parent))


def _revise(
    version: TableVersion, inputs: Mapping[str, str], approved: Sequence[Row], how: str
) -> TableVersion:
    saved, citations = version.saved, Citations(recorded=version.saved.sources)
    if saved.study is None and saved.design:
        raise UsageError(f"Table {version.number} is the design {saved.design}. Use 'hapagent designs set'.")
    if saved.study is None:
        parameters = {find_parameter(name): text for name, text in inputs.items()}
        rows = tuple(Row(p.name, p.parse(text), "user") for p, text in parameters.items())
        return Records().table(save_table(saved.table.overridden_by(Table(rows)), how, citations=citations))
    changes = Request(load_study(saved.study)).with_inputs(inputs)
    request = with_saved(changes, [(replace(saved, table=_with_approved(saved.table, approved)), Path())])
    answer = run_cited(request, citations)
    done = {row.name for row in approved}
    held = [row for row in version.held if row.name not in done and not is_overridden(row.name, changes)]
    stored = save_run(answer, citations, how, held=held)
    if stored.table is None:
        raise HapagentError(stored.failure)
    return Records().table(stored.table)


def _with_approved(table: Table, rows: Sequence[Row]) -> Table:
    """The approved rows take the place of the defaults that stood in for them."""
    return table.without(*(row.name for row in rows)).with_defaults(rows)


def table_content(
    table: Table, study: str | None, citations: Citations, held: Sequence[Row] = ()
) -> dict[str, Any]:
    cited = sorted({row.source.file for row in (*table, *held) if row.source})
    return {
        "study": study,
        **table_data(Table(table.rows)),
        "held": [row_data(row) for row in held],
        "sources": {name: citations.source(name) for name in cited},
    }


def input_files(study: Study, options: Options) -> dict[str, Path]:
    names = [option.name for option in study.options if option.type == "file" and options.get(option.name)]
    paths = {name: Path(os.path.abspath(os.path.expanduser(options[name]))) for name in names}
    return {name: path for name, path in paths.items() if path.exists()}
