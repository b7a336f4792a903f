"""Answers, tables and refusals in the JSON contract."""

import json
import math
import os
from collections.abc import Iterable
from typing import Any

from hapagent.agent.answer import Answer
from hapagent.errors import HapagentError
from hapagent.parameters.files import table_data
from hapagent.parameters.given import given_text
from hapagent.parameters.paths import relative
from hapagent.parameters.table import Table
from hapagent.report.tidy import tidy_rows
from hapagent.validators.check import Check
from hapagent.validators.gate import TableRefusal


def checked_table_data(table: Table, checks: Iterable[Check]) -> dict[str, Any]:
    listed = [{"name": c.name, "status": c.status, "message": c.message or c.name} for c in checks]
    return {**table_data(table), "checks": listed}


def answer_data(answer: Answer) -> dict[str, Any]:
    options = {name: value for name, value in answer.options.items() if value is not None}
    varied = {name: given_text(given) for name, given in answer.varied.items()}
    return {
        "study": answer.study.name,
        "answer": answer.outcome.headline,
        **checked_table_data(answer.table_to_save, answer.checks),
        "options": options | ({"rank": True} if answer.ranked else {}),
        **({"varied": varied} if varied else {}),
        "results": answer.results if answer.sweep is None else {"sweep": list(tidy_rows(answer))},
        "cautions": list(answer.outcome.cautions),
    }


def refusal_data(error: HapagentError, study: str | None = None) -> dict[str, Any]:
    if isinstance(error, TableRefusal):
        body = checked_table_data(error.table, error.checks)
    else:
        body = checked_table_data(Table(), [Check("input is understood", "fail", str(error))])
    return {"study": study, "refused": str(error), **body}


def to_json(data: Any) -> str:
    """JSON with `null` for NaN and infinities. Takes NumPy values and paths too."""
    return json.dumps(_plain(data), indent=2, allow_nan=False)


def _plain(data: Any) -> Any:
    if hasattr(data, "tolist"):
        data = data.tolist()
    if isinstance(data, dict):
        return {key: _plain(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [_plain(item) for item in data]
    if isinstance(data, float) and not math.isfinite(data):
        return None
    return relative(data) if isinstance(data, os.PathLike) else data
