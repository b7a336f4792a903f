"""Which inputs matter most. Each moves alone, and what derives from it moves with it."""

import math
from collections.abc import Mapping
from typing import Any

from hapagent.engine.problem import Problem
from hapagent.engine.sweep import solve_points
from hapagent.parameters.table import Row, Table
from hapagent.parameters.units import COUNT
from hapagent.validators.check import Check

STEP = 0.05
Moves = Mapping[str, tuple[float, float]]
Entry = dict[str, Any]


def small_moves(table: Table) -> Moves:
    """Every input, by 5% either way."""
    return {
        r.name: _nudged(r)
        for r in table
        if r.origin != "derived" and r.value and not r.name.startswith("map_")
    }


def declared_moves(table: Table) -> Moves:
    """Each default, over the range that the catalogue declares for it."""
    defaults = ((row, row.parameter.default) for row in table if row.origin in ("reference", "assumed"))
    spans = ((row, default.span) for row, default in defaults if default and default.span)
    return {row.name: (min(low, row.value), max(high, row.value)) for row, (low, high) in spans}


def _nudged(row: Row) -> tuple[float, float]:
    if row.parameter.kind.unit.startswith("dB"):
        return row.value + 10 * math.log10(1 - STEP), row.value + 10 * math.log10(1 + STEP)
    step = abs(row.value) * STEP
    step = max(1, round(step)) if row.parameter.kind is COUNT else step
    return row.value - step, row.value + step


def rank(
    problem: Problem, centre: dict[str, float], moves: Moves, key: str, base: float, jobs: int | None
) -> list[Entry]:
    """The swing of one result, greatest first. Where one side is refused, the other counts twice."""
    points = [{**centre, name: end} for name, ends in moves.items() for end in ends]
    outcomes = solve_points(problem, points, jobs) if points else []
    results = [None if isinstance(each, Check) else each[0].get(key) for each in outcomes]
    entries = []
    for (name, (low, high)), at_low, at_high in zip(moves.items(), results[::2], results[1::2], strict=True):
        changes = [abs(float(result) - base) for result in (at_low, at_high) if result is not None]
        swing = 2 * sum(changes) / len(changes) if changes else 0.0
        entries.append(
            {"name": name, "low": low, "high": high, "at_low": at_low, "at_high": at_high, "swing": swing}
        )
    return sorted(entries, key=lambda entry: -entry["swing"])


def extremes(
    problem: Problem, centre: dict[str, float], entries: list[Entry], key: str, base: float
) -> list[Any]:
    """The result with every input at the end that lowers it, and at the end that raises it.

    An end at which it has no value counts as the lower. None stands for no value.
    """

    def rises(entry: Entry) -> bool:
        low, high = (-math.inf if entry[side] is None else entry[side] for side in ("at_low", "at_high"))
        return bool(high > low)

    moving = [entry for entry in entries if (entry["at_low"], entry["at_high"]) != (base, base)]
    corners = [
        centre | {e["name"]: e["high" if rises(e) == up else "low"] for e in moving} for up in (False, True)
    ]
    return [
        None if isinstance(each, Check) else each[0].get(key) for each in solve_points(problem, corners, None)
    ]
