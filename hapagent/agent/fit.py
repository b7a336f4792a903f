"""Fit an efficiency map, and keep it where the other studies can use it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from hapagent.agent.answer import Answer
from hapagent.agent.cfd import solve_once
from hapagent.agent.sources import Params
from hapagent.agent.versions import save_table
from hapagent.errors import UsageError
from hapagent.models.airship import FITTED_FOR
from hapagent.models.propeller.columns import uncited
from hapagent.outputs import Output
from hapagent.parameters.files import table_data
from hapagent.parameters.table import Table
from hapagent.studies.fit import STUDY, map_rows
from hapagent.validators.gate import check_table, refuse_failures


def fit_samples(
    samples: Path, inputs: Mapping[str, Any], params: Sequence[Params], table: int | None, design: str | None
) -> Answer:
    """The answer's table is the map, with the design that it holds for."""
    answer = solve_once(STUDY, {**inputs, "samples": samples}, params, table, design)
    fitted_for = (uncited(row) for row in answer.table if row.name in FITTED_FOR)
    fitted = Table((*fitted_for, *map_rows(answer.results)))
    refuse_failures(fitted, check_table(fitted))
    return replace(answer, table=fitted)


def check_map_file(output: Output) -> None:
    if output.path.suffix.lower() != ".json":
        raise UsageError(f"The map is written as JSON. Name it {output.path.with_suffix('.json')}.")
    output.check()


def keep_map(answer: Answer, output: Output | None) -> int | None:
    """Write the map as a parameter file if one is named, or else store it and give its table's number."""
    samples = answer.options["samples"]
    if output is None:
        return save_table(answer.table, f"fit {samples}", inputs=[samples])
    data = {**table_data(answer.table), "results": answer.results, "cautions": answer.warnings}
    output.write(json.dumps(data, indent=2) + "\n")
    return None
