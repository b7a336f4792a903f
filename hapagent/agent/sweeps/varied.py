"""Sweeps and uncertain inputs, for every study: tidy columns, and an answer that sums them up."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from hapagent.agent.answer import Answer
from hapagent.agent.request import Request
from hapagent.agent.solve import solve
from hapagent.agent.sweeps.grid import GridResults, solve_grid
from hapagent.agent.sweeps.plots import sweep_plots
from hapagent.errors import Refusal
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.given import Sweep, Uncertain
from hapagent.parameters.table import Table
from hapagent.solvers.arrays import FloatArray
from hapagent.studies.asked import asked_key
from hapagent.studies.hull import DIMENSIONS
from hapagent.studies.outcome import Grid, Outcome
from hapagent.studies.result_keys import format_result, parameter_key, split_key
from hapagent.studies.words import listed
from hapagent.validators.gate import Documents

SHOWN_ROWS, SHOWN_COLUMNS = 25, 5
INTERVAL_METHOD = "The interval spans every mix of your inputs' bounds and middles; model error comes on top."

Axes = dict[str, FloatArray]


def solve_varied(request: Request, documents: Documents | None, jobs: int | None) -> Answer:
    swept = {name: given.values for name, given in request.values.items() if isinstance(given, Sweep)}
    bounds = {name: given for name, given in request.values.items() if isinstance(given, Uncertain)}
    levels = {name: np.array([given.value, given.low, given.high]) for name, given in bounds.items()}
    if request.study.curve:
        first = {name: values[0] for name, values in (swept | levels).items()}
        single = solve(request.study, request.at(first), request.options, documents)
        if asked_key(request.study, request.options) not in single.results:
            swept |= request.study.curve(single.table)
    grid = solve_grid(request, swept | levels, documents, jobs)
    main = main_key(request, grid.results)
    spread = tuple(range(len(swept), len(swept) + len(levels)))
    middle = (slice(None),) * len(swept) + (0,) * len(levels)
    results = {key: values[middle] for key, values in grid.results.items()}
    intervals = {
        key: (values.min(spread), values.max(spread)) for key, values in grid.results.items() if levels
    }
    varied = {name: Sweep(values) for name, values in swept.items()} | bounds
    if swept:
        answer = _sweep_answer(grid, swept, results, intervals, main)
    else:
        middles = {name: given.value for name, given in bounds.items()}
        answer = _interval_answer(
            solve(request.study, request.at(middles), request.options, documents), intervals, main
        )
    cautions = (*answer.outcome.cautions, *([INTERVAL_METHOD] if levels else []))
    return replace(answer, outcome=replace(answer.outcome, cautions=cautions), varied=varied)


def main_key(request: Request, results: Mapping[str, object]) -> str:
    """The result that was asked for, or else the study's main one; never a quantity that the user set."""
    inputs = {
        parameter_key(name) for name in (*request.values, *(row.name for t in request.layers for row in t))
    }
    asked = asked_key(request.study, request.options)
    if asked and asked not in results:
        raise Refusal(f"The {split_key(asked)[0]} has no single value here. Ask about one case to see why.")
    for key in (asked, request.study.main_result, *(request.study.results or results)):
        if key and key in results and key not in inputs:
            return key
    raise Refusal(f"The {request.study.name} study gives no single number here. Set its operating point too.")


def _interval_answer(
    nominal: Answer, intervals: dict[str, tuple[np.ndarray, np.ndarray]], main: str
) -> Answer:
    low, high = (format_result(main, end.item()) for end in intervals[main])
    headline = (
        f"{nominal.outcome.headline} Your inputs' bounds put {split_key(main)[0]} between {low} and {high}."
    )
    ends = {key: [end.item() for end in interval] for key, interval in intervals.items()}
    return replace(
        nominal,
        outcome=replace(nominal.outcome, headline=headline, results={**nominal.results, "intervals": ends}),
    )


def _sweep_answer(
    grid: GridResults,
    axes: Axes,
    results: dict[str, np.ndarray],
    intervals: dict[str, tuple[np.ndarray, np.ndarray]],
    main: str,
) -> Answer:
    mesh = np.meshgrid(*axes.values(), indexing="ij", copy=False)
    columns = {parameter_key(name): values for name, values in zip(axes, mesh, strict=True)}
    columns |= {key: values for key, values in results.items() if key not in columns}
    if intervals:
        columns |= {f"low_{main}": intervals[main][0], f"high_{main}": intervals[main][1]}
    columns = {key: values.reshape(-1) for key, values in columns.items()}
    first = grid.answers[0]
    checks = {(check.name, check.status): check for answer in grid.answers for check in answer.checks}
    size = results[main].size
    more = [f"Some of {size:,} points are shown; --csv or --json gives all."] if size > SHOWN_ROWS else []
    outcome = Outcome(
        _headline(axes, results[main], main),
        {},
        (_grid(columns, len(axes), main),),
        cautions=(*more, *_cautions(axes, first, grid.answers[-1])),
        plots=sweep_plots(axes, results[main], main, intervals.get(main)),
    )
    table = _constant_rows(axes, grid.answers)
    return Answer(first.study, table, first.options, tuple(checks.values()), outcome, sweep=columns)


def _constant_rows(axes: Axes, answers: Sequence[Answer]) -> Table:
    """If a dimension follows a swept one, the first point's hull is `displaced`, as the shape to keep."""
    first = answers[0].table
    constant = set(first).intersection(*(answer.table for answer in answers))
    hull = tuple(row for row in first if row.name in DIMENSIONS)
    follows = any(row not in constant and row.name not in axes for row in hull)
    rows = tuple(row for row in first if row in constant and row.name not in axes)
    return Table(rows, displaced=hull if follows else ())


def _cautions(axes: Axes, *ends: Answer) -> Iterator[str]:
    """Each once. One that holds at one end only says at which, or it might contradict the other's."""
    for caution in dict.fromkeys(caution for end in ends for caution in end.outcome.cautions):
        tables = [end.table for end in ends if caution in end.outcome.cautions]
        point = {name: np.array([tables[0][name]]) for name in axes if name in tables[0]}
        partial = point and len(tables) < len(ends)
        yield f"At {_where(point, (0,) * len(point))}: {caution}" if partial else caution


def _where(axes: Axes, index: tuple[int, ...]) -> str:
    def place(name: str, value: float) -> str:
        parameter = CATALOGUE[name]
        plain = name in ("altitude", "airspeed")
        return parameter.format(value) if plain else f"{parameter.label} {parameter.format(value)}"

    return ", ".join(place(name, values[i]) for (name, values), i in zip(axes.items(), index, strict=True))


def _headline(axes: Axes, values: np.ndarray, main: str) -> str:
    label = split_key(main)[0]
    name, *others = axes
    if len(axes[name]) <= 4 and len(others) <= 1:
        line = values[:, -1] if others else values
        points = [
            f"{format_result(main, v)} at {_where({name: axes[name]}, (i,))}" for i, v in enumerate(line)
        ]
        lead = f"At {_where({others[0]: axes[others[0]]}, (-1,))}, {label}" if others else label.capitalize()
        return f"{lead} is {listed(points)}."
    flat = values.reshape(-1)
    picks = flat.argmin(), flat.argmax()
    if np.isnan(flat[picks[0]]) and not np.isnan(flat).all():
        picks = np.nanargmin(flat), np.nanargmax(flat)
    places = [tuple(map(int, np.unravel_index(pick, values.shape))) for pick in picks]
    low, high = (f"{format_result(main, values[place])} at {_where(axes, place)}" for place in places)
    return f"{label.capitalize()} runs from {low} to {high}."


def _grid(columns: dict[str, np.ndarray], inputs: int, main: str) -> Grid:
    keys = list(columns)
    wanted = [main, *(key for key in keys if key.endswith(f"_{main}") and key.startswith(("low_", "high_")))]
    shown = list(dict.fromkeys([*keys[:inputs], *wanted, *keys]))[: max(SHOWN_COLUMNS, inputs + len(wanted))]
    header = [split_key(key)[0].removesuffix(f" {split_key(main)[0]}") for key in shown]
    while sum(max(len(label), 9) + 3 for label in header) > 78 and len(header) > inputs + len(wanted):
        header.pop()
    size = len(columns[main])
    picked = np.unique(np.linspace(0, size - 1, min(size, SHOWN_ROWS)).round().astype(int))

    def cell(position: int, value: float) -> str:
        key = shown[position]
        return split_key(key)[1].format(value, 5) if position < inputs else format_result(key, value)

    return Grid(
        tuple(header), tuple(tuple(cell(j, columns[shown[j]][i]) for j in range(len(header))) for i in picked)
    )
