"""A request whose inputs are swept or have bounds, as one answer."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from hapagent.agent.answer import Answer
from hapagent.agent.points import equations, main_key, ordered, point_answer, renamed, with_curve
from hapagent.engine.plan import unaffected
from hapagent.engine.problem import Problem
from hapagent.engine.request import Request
from hapagent.engine.solve import Result, at_point, plain, solve
from hapagent.engine.sweep import Axes, Swept, sweep
from hapagent.errors import Refusal, UsageError
from hapagent.parameters.given import Sweep, Uncertain
from hapagent.parameters.table import TARGET, Table
from hapagent.studies.result_keys import format_result, split_key
from hapagent.studies.summaries.changes import differences
from hapagent.studies.summaries.means import seed_means
from hapagent.studies.summaries.sweeps import named_points, sweep_cautions, sweep_outcome, tidy_columns

INTERVAL_METHOD = "The interval spans every mix of your inputs' bounds and middles; model error comes on top."


def swept_options(request: Request) -> dict[str, np.ndarray]:
    swept = {option.name: option.sweep(request.options.get(option.name)) for option in request.study.options}
    return {name: np.array(values) for name, values in swept.items() if values}


def varied_answer(
    request: Request, problem: Problem, varied: Mapping[str, Sweep | Uncertain], jobs: int | None
) -> Answer:
    for option in request.study.options:
        if option.type == "output" and request.options.get(option.name):
            raise UsageError(f"{option.flag} writes one run's result, so it does not go with several runs.")
    lists = {
        name: given.values for name, given in varied.items() if isinstance(given, Sweep)
    } | swept_options(request)
    levels = {n: np.array([g.value, g.low, g.high]) for n, g in varied.items() if isinstance(g, Uncertain)}
    curve = with_curve(request, problem, {name: values[0] for name, values in (lists | levels).items()})
    problem = problem.varying(curve)
    groups = (
        [lists] if problem.options.get("paired") and lists else [{name: each} for name, each in lists.items()]
    )
    groups += [{name: values} for name, values in curve.items()]
    swept = sweep(problem, _mesh([*groups, *({name: values} for name, values in levels.items())]), jobs)
    everywhere = renamed(request.study, swept.results)
    main = main_key(request, problem, everywhere)
    if swept_options(request) and main == request.study.main_result and not problem.options.get("result"):
        # Between kinds, such as airship and aircraft, compare what most of them have.
        measures = [
            key for key in request.study.results if key in everywhere and everywhere[key].dtype != bool
        ]
        main = max([main, *measures], key=lambda key: np.isfinite(everywhere[key]).sum())
    spread = tuple(range(len(groups), swept.refused.ndim))
    middle: Any = (..., *[0] * len(levels))
    intervals = {
        key: (values.min(spread), values.max(spread)) for key, values in everywhere.items() if levels
    }
    if groups:
        results = {key: values[middle] for key, values in everywhere.items()}
        results |= dict(zip((f"low_{main}", f"high_{main}"), intervals[main], strict=True)) if levels else {}
        answer = _sweep_answer(request, problem, _mesh(groups), swept, results, swept.refused[middle], main)
    else:
        for cause in (cause for cause in swept.causes if cause.status == "fail"):
            raise Refusal(cause.message)
        nominal = point_answer(request, solve(at_point(problem, {n: v[0] for n, v in levels.items()})))
        answer = _with_intervals(nominal, intervals, main)
    outcome = replace(answer.outcome, cautions=(*answer.outcome.cautions, *[INTERVAL_METHOD] * bool(levels)))
    return replace(
        answer, outcome=outcome, varied={**varied, **{name: Sweep(v) for name, v in curve.items()}}
    )


def _mesh(groups: list[dict[str, np.ndarray]]) -> Axes:
    """An axis for each group. The lists of one group are paired."""
    axes: dict[str, np.ndarray] = {}
    for index, group in enumerate(groups):
        if len({len(values) for values in group.values()}) > 1:
            sizes = ", ".join(f"{name} has {len(values)}" for name, values in group.items())
            raise UsageError(f"With --paired every list needs as many values, but {sizes}.")
        shape = [-1 if each == index else 1 for each in range(len(groups))]
        axes |= {name: values.reshape(shape) for name, values in group.items()}
    return axes


def _with_intervals(nominal: Answer, intervals: dict[str, Any], main: str) -> Answer:
    ends = {key: [plain(end) for end in interval] for key, interval in intervals.items()}
    low, high = (format_result(main, end) for end in ends[main])
    headline = (
        f"{nominal.outcome.headline} Your inputs' bounds put {split_key(main)[0]} between {low} and {high}."
    )
    return replace(
        nominal,
        outcome=replace(nominal.outcome, headline=headline, results={**nominal.results, "intervals": ends}),
    )


def _sweep_answer(
    request: Request,
    problem: Problem,
    axes: Axes,
    swept: Swept,
    results: dict[str, np.ndarray],
    refused: np.ndarray,
    main: str,
) -> Answer:
    study, first = request.study, swept.ends[0]
    ends = [(_place(end, axes), _cautions(request, end)) for end in swept.ends]
    columns = tidy_columns(axes, results, swept, refused)
    cautions = list(sweep_cautions(swept, ends))
    means = seed_means(axes, results, main, cautions)
    outcome = means or sweep_outcome(axes, results, columns, main, cautions)
    values = np.array([row[main] for row in means.results["means"]]) if means else results[main]
    asked = tuple((main, plain(values.item(place))) for place in named_points(axes, values))
    cases = [{key: plain(columns[key][index]) for key in results} for index in range(2) if refused.size == 2]
    table = ordered(study, _constant_rows(problem, swept.ends))
    comparison = tuple(differences(cases[0], cases[1], [main])) if cases else ()
    return Answer(
        study,
        table,
        problem.options,
        tuple(swept.checks),
        outcome,
        asked,
        table,
        equations(first),
        sweep=columns,
        comparison=comparison,
    )


def _cautions(request: Request, end: Result) -> tuple[str, ...]:
    try:
        return request.study.present(end).cautions
    except Refusal as refusal:  # the result has no value there
        return (str(refusal),)


def _place(end: Result, axes: Axes) -> dict[str, Any]:
    known = {**end.problem.options, **end.table.values()}
    return {name: known[name] for name in axes if name in known}


def _constant_rows(problem: Problem, ends: list[Result]) -> Table:
    """The rows that are the same at every point."""
    moving = [row.name for row in problem.layers[-1] if row.value != row.value]
    plan = problem.wanting(*problem.wanted, *(name for each in problem.searches for name in each.names)).plan
    steady = unaffected(plan, moving)
    shared = [row for row in ends[0].table if all(row in end.table.rows for end in ends)]
    inputs = (node.row for node in steady.values() if node.row and node.row.name not in ends[0].table)
    return Table((*(row for row in shared if row.name in steady or row.note == TARGET), *inputs))
