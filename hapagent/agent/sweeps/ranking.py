"""Which inputs matter most: each is moved alone, down and up, and one result's swing is ranked."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from hapagent.agent.answer import Answer
from hapagent.agent.request import Request
from hapagent.agent.solve import solve
from hapagent.agent.sweeps.grid import numbers, solve_points
from hapagent.agent.sweeps.plots import plot_axis
from hapagent.agent.sweeps.varied import main_key
from hapagent.errors import UsageError
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.given import Sweep, Uncertain
from hapagent.parameters.table import Row
from hapagent.parameters.units import COUNT, GAIN
from hapagent.studies.outcome import Grid, Outcome, Plot, Series
from hapagent.studies.result_keys import format_result, split_key
from hapagent.validators.gate import Documents

STEP = 0.05
SHOWN = 10


def rank_inputs(request: Request, documents: Documents | None, jobs: int | None) -> Answer:
    """Inputs that have bounds are ranked by them. If none has, every input moves by 5%."""
    if any(isinstance(given, Sweep) for given in request.values.values()):
        raise UsageError("Inputs are ranked at one operating point. Leave the sweep out.")
    bounds = {name: given for name, given in request.values.items() if isinstance(given, Uncertain)}
    centre = {name: given.value for name, given in bounds.items()}
    base = solve(request.study, request.at(centre), request.options, documents)
    chosen = (
        {name: float(v[len(v) // 2]) for name, v in request.study.curve(base.table).items()}
        if request.study.curve
        else {}
    )
    if chosen:
        centre |= chosen
        base = solve(request.study, request.at(centre), request.options, documents)
    main = main_key(request, numbers(base.results))
    moves = {name: (given.low, given.high) for name, given in bounds.items()} or {
        row.name: _nudged(row)
        for row in base.table
        if row.origin != "derived" and row.value and not row.name.startswith("map_")
    }
    points = [centre, *({**centre, name: end} for name, ends in moves.items() for end in ends)]
    runs = solve_points(request, points, documents, jobs)[1:]
    results = [numbers(run.results).get(main) if isinstance(run, Answer) else None for run in runs]
    entries = [
        _entry(name, moves[name], results[2 * i : 2 * i + 2], base.results[main])
        for i, name in enumerate(moves)
    ]
    entries.sort(key=lambda entry: -entry["swing"])
    note = "the point at which inputs are ranked"
    table = replace(
        base.table,
        rows=tuple(replace(r, origin="assumed", note=note) if r.name in chosen else r for r in base.table),
    )
    return replace(
        base,
        table=table,
        outcome=_outcome(base, main, entries, by_bounds=bool(bounds)),
        varied=bounds,
        ranked=True,
    )


def _nudged(row: Row) -> tuple[float, float]:
    if row.parameter.kind is GAIN:
        return row.value + 10 * math.log10(1 - STEP), row.value + 10 * math.log10(1 + STEP)
    step = abs(row.value) * STEP
    if row.parameter.kind is COUNT:
        step = max(1, round(step))
    return row.value - step, row.value + step


def _entry(name: str, ends: tuple[float, float], results: list[float | None], base: float) -> dict[str, Any]:
    """A side that the validators refuse is left out, and the other side counts twice."""
    changes = [abs(float(result) - base) for result in results if result is not None]
    swing = 2 * sum(changes) / len(changes) if changes else 0.0
    return {
        "name": name,
        "low": ends[0],
        "high": ends[1],
        "at_low": results[0],
        "at_high": results[1],
        "swing": swing,
    }


def _outcome(base: Answer, main: str, entries: list[dict[str, Any]], *, by_bounds: bool) -> Outcome:
    label = split_key(main)[0]
    moving = [entry for entry in entries if entry["swing"]][:SHOWN]
    names = [CATALOGUE[entry["name"]].label for entry in moving]
    how = "over the bounds that you gave" if by_bounds else f"each moved by ±{STEP:.0%}"
    headline = f"No input changes {label} ({how})."
    if moving:
        then = f", then {names[1]}" if len(names) > 1 else ""
        headline = f"{names[0].capitalize()} matters most for {label}{then} ({how})."

    def cell(result: float | None) -> str:
        return "refused" if result is None else format_result(main, result)

    rows = tuple(
        (name, cell(entry["at_low"]), cell(entry["at_high"]), format_result(main, entry["swing"]))
        for name, entry in zip(names, moving, strict=True)
    )
    swings = np.array([entry["swing"] for entry in moving])
    axis, scale = plot_axis(f"swing_in_{main}", swings)
    bars = Series("Swing", names, scale(swings), style="bars")
    method = "Inputs move one at a time, and what derives from one moves with it."
    return replace(
        base.outcome,
        headline=f"{headline} {base.outcome.headline}",
        results={**base.results, "ranked_result": main, "ranking": entries},
        grids=(Grid(("input", "lowered", "raised", "swing"), rows),) if rows else (),
        cautions=(method, *base.outcome.cautions),
        plots=(Plot("ranking", f"What moves {label}", "Input", axis, (bars,)),) if rows else (),
    )
