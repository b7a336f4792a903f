"""Answers, tables and refusals in the JSON contract."""

import json
import math
import os
from collections.abc import Iterable, Iterator
from typing import Any

from hapagent.agent.answer import Answer
from hapagent.errors import HapagentError
from hapagent.parameters.files import table_data, unit_text
from hapagent.parameters.given import given_text
from hapagent.parameters.paths import relative
from hapagent.parameters.table import Table
from hapagent.report.account import account_data
from hapagent.report.tidy import tidy_rows
from hapagent.studies.result_keys import split_key
from hapagent.studies.summaries.changes import Difference
from hapagent.validators.check import Check
from hapagent.validators.gate import TableRefusal


def checked_table_data(table: Table, checks: Iterable[Check]) -> dict[str, Any]:
    listed = [{"name": c.name, "status": c.status, "message": c.message or c.name} for c in checks]
    return {**table_data(table), "checks": listed}


def checked_data(checked: tuple[Table, Iterable[Check]]) -> dict[str, Any]:
    return checked_table_data(*checked)


def answer_data(answer: Answer) -> dict[str, Any]:
    options = {name: value for name, value in answer.options.items() if value is not None}
    varied = {name: given_text(given) for name, given in answer.varied.items()}
    return {
        "study": answer.study.name,
        "answer": answer.outcome.headline,
        **({"design": answer.design} if answer.design else {}),
        "asked": asked_data(answer),
        **({"comparison": list(map(difference_data, answer.comparison))} if answer.comparison else {}),
        **checked_table_data(answer.table, answer.checks),
        "options": options | ({"rank": True} if answer.ranked else {}),
        **({"varied": varied} if varied else {}),
        "results": answer.results
        if answer.sweep is None
        else {**answer.outcome.results, "sweep": tidy_rows(answer)},
        "cautions": list(answer.outcome.cautions),
        **account_data(answer.account),
    }


def reply_data(reply: Any) -> dict[str, Any]:
    """What `ask` returns: an answer, several, or passages."""
    from hapagent.report.replies import reading_data

    if isinstance(reply, tuple):
        return {"answers": list(map(answer_data, reply))}
    return answer_data(reply) if isinstance(reply, Answer) else reading_data(reply)


def asked_data(answer: Answer) -> list[dict[str, Any]]:
    return [{**_named(key), "value": value} for key, value in answer.asked]


def _named(key: str) -> dict[str, str]:
    label, kind = split_key(key)
    return {"name": label.replace(" ", "_"), "unit": unit_text(kind)}


def difference_data(each: Difference) -> dict[str, Any]:
    return {**_named(each.key), "before": each.before, "after": each.after, "difference": each.difference}


def refusal_data(error: HapagentError, study: str | None = None) -> dict[str, Any]:
    if isinstance(error, TableRefusal):
        body = checked_table_data(error.table, error.checks)
    else:
        body = checked_table_data(Table(), [Check("input is understood", "fail", str(error))])
    return {"study": study, "refused": str(error), **body}


def to_json(data: Any) -> str:
    return "".join(json_pieces(data))


def json_pieces(data: Any) -> Iterator[str]:
    """JSON with `null` for NaN and infinities. Takes NumPy values and paths too.

    An iterator, such as a sweep's rows, is written a row at a time, so that it is never whole in memory.
    """
    waiting: list[Iterator[Any]] = []
    mark = os.urandom(8).hex()

    def later(rows: Iterator[Any]) -> str:
        waiting.append(rows)
        return mark

    first, *rest = json.dumps(_plain(data), indent=2, allow_nan=False, default=later).split(f'"{mark}"')
    yield first
    for rows, text in zip(waiting, rest, strict=True):
        yield "["
        yield from (f"{',' * bool(index)}\n      {json.dumps(_plain(row))}" for index, row in enumerate(rows))
        yield f"\n    ]{text}"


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
