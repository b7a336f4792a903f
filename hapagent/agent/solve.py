"""From stated values to an answer: complete the table, pass the gate, run the study, check its result."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from pathlib import Path

from hapagent.agent.answer import Answer
from hapagent.errors import HapagentError, UsageError
from hapagent.outputs import as_output
from hapagent.parameters.paths import relative
from hapagent.parameters.table import Row, Table
from hapagent.studies.hull import DIMENSIONS
from hapagent.studies.study import Option, Options, Study
from hapagent.validators.check import Check
from hapagent.validators.gate import Admitted, Documents, admit, refuse_failures
from hapagent.validators.ranges import check_range

_ON, _OFF = ("true", "yes", "on", "1"), ("false", "no", "off", "0")


def solve(
    study: Study,
    layers: Sequence[Table],
    options: Options,
    documents: Documents | None = None,
    *,
    strict: bool = True,
) -> Answer:
    """Run a study on tables laid over each other, the last on top.

    strict: refuse if the checks of its result fail. An audit reports them instead. The gate always refuses.
    """
    options = full_options(study, options)
    admitted = admit_layers(study, layers, options, documents)
    outcome = study.run(admitted, options)
    checks = admitted.checks + outcome.checks
    if strict:
        refuse_failures(admitted.table, checks)
    return Answer(study, admitted.table, options, checks, outcome)


def admit_layers(
    study: Study, layers: Sequence[Table], options: Options, documents: Documents | None
) -> Admitted:
    stated = _taken_by(study, merge(layers))
    refuse_failures(stated, [*map(check_range, stated), *_unsettled(study, stated)])
    table = _mark_borrowed(_complete(study, stated, layers[:-1], options))
    ordered = sorted(table, key=lambda row: study.parameters.index(row.name))
    return admit(replace(table, rows=tuple(ordered)), lambda t: study.envelope(t, options), documents)


def merge(layers: Sequence[Table]) -> Table:
    return reduce(Table.overridden_by, layers, Table())


def full_options(study: Study, given: Options) -> Options:
    """Every option of the study, checked, with defaults for those not given."""
    known = {option.name: option for option in study.options}
    if unknown := given.keys() - known.keys():
        raise UsageError(f"The {study.name} study has no parameter or option '{min(unknown)}'.")
    options = {}
    for name, option in known.items():
        value = option.default if given.get(name) is None else given[name]
        if option.type == "switch":
            value = _switch(option, value)
        elif value is not None and option.type == "integer":
            if not str(value).isdecimal():
                raise UsageError(f"{option.flag} takes a whole number from 0 up, not '{value}'.")
            value = int(value)
        elif value is not None and option.type in ("file", "folder"):
            value = Path(relative(Path(value).expanduser()))
        elif value is not None and option.type == "output":
            value = as_output(value)
        elif value is not None and option.choices:
            spelled = "-".join(str(value).lower().replace("_", " ").split())
            value = next((choice for choice in option.choices if choice.lower() == spelled), None)
            if value is None:
                raise UsageError(f"{option.flag} is one of {', '.join(option.choices)}, not '{given[name]}'.")
        options[name] = value
    return options


def _switch(option: Option, value: object) -> bool:
    """It comes as text from `tables set` and from a file."""
    said = str(value or False).strip().lower()
    if said not in _ON + _OFF:
        raise UsageError(f"{option.name} is true or false, not '{value}'.")
    return said in _ON


def _taken_by(study: Study, table: Table) -> Table:
    return table.without(*(row.name for row in table if row.name not in study.parameters))


def _complete(study: Study, stated: Table, below: Sequence[Table], options: Options) -> Table:
    """Fill the table in. `below` are its layers under the user's latest values.

    A saved table's defaults are filled in afresh. One that the study would not have filled in, then or now,
    was edited, and counts as the user's.
    """
    reshaped = DIMENSIONS if any(row.name in DIMENSIONS for row in stated.displaced) else ()
    filled = [row for row in stated if _is_filled(row) and row.name not in reshaped]
    if not filled:
        return study.complete(stated, options)
    bare = stated.without(*(row.name for row in filled))
    fresh = [study.complete(bare, options)]
    saved = _taken_by(study, merge(below))
    unfilled = saved.without(*(row.name for row in saved if _is_filled(row)))
    for earlier_options in (options, full_options(study, {})):
        with suppress(HapagentError):
            refuse_failures(saved, list(map(check_range, saved)))
            fresh.append(study.complete(unfilled, earlier_options))
    odd = [r for r in filled if not any(r.name in t and math.isclose(r.value, t[r.name]) for t in fresh)]
    edited = [replace(row, origin="user", note=f"saved as {row.origin}") for row in odd if not _follows(row)]
    return _mark_rederived(study.complete(bare.with_defaults(edited), options), Table(tuple(odd)))


def _follows(row: Row) -> bool:
    """Whether it was derived from other rows, so that an edit may have been theirs as well as its own."""
    return row.origin == "derived" and bool(row.parameter.depends_on) and row.name not in DIMENSIONS


def _mark_rederived(table: Table, saved: Table) -> Table:
    """Say where a saved value gave way, and how to keep it."""

    def marked(row: Row) -> Row:
        old = saved.get(row.name)
        if old is None or row.parameter.format(old, 3) == row.parameter.format(row.value, 3):
            return row
        remark = f"not the saved {row.parameter.format(old)}, which {row.parameter.flag} can set"
        return replace(row, note="; ".join(filter(None, [row.note, remark])))

    return replace(table, rows=tuple(map(marked, table)))


def _is_filled(row: Row) -> bool:
    return row.origin not in ("user", "document")


def _mark_borrowed(table: Table) -> Table:
    """Where a document gives a design, the reference design's value for the rest of it is an assumption."""
    cited = {row.parameter.group for row in table if row.origin == "document" and row.name != "altitude"}
    rows = [
        replace(row, origin="assumed", note="not stated; the reference design's")
        if row.origin == "reference" and row.parameter.group in cited - {None}
        else row
        for row in table
    ]
    return replace(table, rows=tuple(rows))


def _unsettled(study: Study, stated: Table) -> list[Check]:
    """Refuse to pick between a document's rival values, or to replace them with a default."""
    checks = []
    for name in dict.fromkeys(row.name for row in stated.candidates if row.name in study.parameters):
        rivals = [row for row in stated.candidates if row.name == name]
        if name not in stated:
            listed = " or ".join(f"{row.parameter.format(row.value)} ({row.source})" for row in rivals)
            message = f"{name} could be {listed}. Choose with {rivals[0].parameter.flag}, or in the question."
            checks.append(Check(f"{rivals[0].parameter.label} is settled", "fail", message))
    return checks
