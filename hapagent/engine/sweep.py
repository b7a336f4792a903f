"""A problem at many points. Each passes the gate; one that does not is marked, and the rest are given."""

import math
import os
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np

from hapagent.engine.arrays import Evaluator
from hapagent.engine.plan import simulation_in
from hapagent.engine.problem import Problem
from hapagent.engine.search import first_roots, watcher
from hapagent.engine.solve import Result, at_point, solve
from hapagent.errors import Refusal
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.given import MAX_SWEEP_POINTS
from hapagent.parameters.units import COUNT
from hapagent.validators.check import Check

MAX_LOOPED_POINTS, MAX_AXES = 10_000, 8
BLOCK = 2**15  # points at a time, which keeps the values between inputs and results in the cache
PARALLEL_FROM_SECONDS = 3.0  # below this, starting worker processes costs more than it saves

#: Arrays that broadcast against each other, by the name of a quantity or an option.
Axes = Mapping[str, np.ndarray]


@dataclass
class Swept:
    """results: by key, with the shape of the grid, and NaN at a point that was refused
    refused: 0 for a point that passed, and else its place in `causes`, from 1
    causes: the check that some points failed, with its message at the first of them
    ends: the first and last point that passed, whole
    several: some point has more than one solution, and has its lowest
    """

    results: dict[str, np.ndarray]
    refused: np.ndarray
    causes: list[Check] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    ends: list[Result] = field(default_factory=list)
    several: bool = False


def sweep(problem: Problem, axes: Axes, jobs: int | None = None) -> Swept:
    """jobs: worker processes. By default they are used where they pay."""
    shape = np.broadcast_shapes(*(values.shape for values in axes.values()))
    plans = problem.plans
    smooth = all(each.given and CATALOGUE[each.unknowns[0]].kind is not COUNT for each in problem.searches)
    at_once = smooth and not jobs and not any(map(simulation_in, plans)) and axes.keys() <= CATALOGUE.keys()
    limit = MAX_SWEEP_POINTS if at_once else MAX_LOOPED_POINTS
    if math.prod(shape) > limit or len(axes) > MAX_AXES:
        raise Refusal(
            f"This is {math.prod(shape):,} runs over {len(axes)} parameters; it takes at most {limit:,} over "
            f"{MAX_AXES}. Take larger steps, or vary fewer parameters."
        )
    swept = _in_blocks(problem, axes, shape) if at_once else _looped(problem, axes, shape, jobs)
    passed = swept.refused.ravel() == 0
    if not passed.any():
        solve(at_point(problem, point_at(axes, 0)))
        raise Refusal(swept.causes[0].message)
    if not swept.ends:
        places = dict.fromkeys([int(passed.argmax()), passed.size - 1 - int(passed[::-1].argmax())])
        swept.ends = [solve(at_point(problem, point_at(axes, place))) for place in places]
    checks = (*(check for end in swept.ends for check in end.checks), *swept.checks)
    swept.checks = list({(check.name, check.status): check for check in checks}.values())
    return swept


def point_at(axes: Axes, place: int) -> dict[str, Any]:
    """place: in the order of the flattened grid"""
    return {
        name: grid.item(place) for name, grid in zip(axes, np.broadcast_arrays(*axes.values()), strict=True)
    }


def _in_blocks(problem: Problem, axes: Axes, shape: tuple[int, ...]) -> Swept:
    swept, faults = Swept({}, np.zeros(shape, np.int16)), dict[tuple[str, str], tuple[int, int]]()
    sought = [search.unknowns[0] for search in problem.searches]
    targets = [search.conditions[0].name for search in problem.searches]
    names = [name for name in dict.fromkeys([*problem.wanted, *sought]) if name in CATALOGUE]
    forward = Evaluator(problem.wanting(*problem.wanted, *sought, *targets))
    watchers = [watcher(problem, search) for search in problem.searches]
    along = int(np.argmax(shape))
    step = max(1, BLOCK * shape[along] // math.prod(shape))
    for first in range(0, shape[along], step):
        block = (*[slice(None)] * along, slice(first, first + step))
        columns = {
            name: values[block] if values.shape[along] > 1 else values for name, values in axes.items()
        }
        for search, watch in zip(problem.searches, watchers, strict=True):
            columns[search.unknowns[0]], several = first_roots(watch, search, columns)
            swept.several |= several
        points = forward({name: values for name, values in columns.items() if name not in targets})
        for name in (name for name in names if name not in axes):
            _keep(swept.results, CATALOGUE[name].key, np.asarray(points.values[name]), shape, block, step)
        for fault, holds in points.faults.items():
            new = np.logical_not(holds) & (swept.refused[block] == 0 if fault[1] == "fail" else points.passed)
            new = np.broadcast_to(new, swept.refused[block].shape)
            if new.any():
                index = np.add(
                    np.unravel_index(new.argmax(), new.shape), first * (np.arange(len(shape)) == along)
                )
                code, _ = faults.setdefault(
                    fault, (len(faults) + 1, int(np.ravel_multi_index(tuple(index), shape)))
                )
                swept.refused[block][new] = code if fault[1] == "fail" else 0
    swept.results |= {CATALOGUE[name].key: axes[name] for name in names if name in axes}
    for (claim, _), (_, place) in faults.items():
        outcome = _solve_point(problem, point_at(axes, place))
        swept.causes.append(outcome if isinstance(outcome, Check) else Check(claim, "pass"))
        swept.checks += [] if isinstance(outcome, Check) else outcome[1]
    refused = swept.refused > 0 if any(status == "fail" for _, status in faults) else None
    for key, values in swept.results.items():
        if refused is not None:
            swept.results[key] = np.where(refused, np.nan, values)
        elif values.shape != shape:
            swept.results[key] = np.broadcast_to(values, shape)
    return swept


def _keep(
    results: dict[str, np.ndarray], key: str, values: np.ndarray, shape: Any, block: Any, step: int
) -> None:
    """A result that is the same all along the blocks' axis is kept once."""
    along = len(block) - 1
    if key not in results:
        steady = values.ndim == 0 or (step > 1 and values.shape[along] == 1)
        results[key] = values if steady else np.empty(shape, values.dtype)
    if results[key].shape == shape:
        results[key][block] = values


Brief = tuple[dict[str, Any], Sequence[Check]]


def _looped(problem: Problem, axes: Axes, shape: tuple[int, ...], jobs: int | None) -> Swept:
    grids = (grid.ravel().tolist() for grid in np.broadcast_arrays(*axes.values()))
    points = [dict(zip(axes, values, strict=True)) for values in zip(*grids, strict=True)]
    swept = Swept({}, np.zeros(len(points), np.int16))
    outcomes = solve_points(problem, points, jobs, swept.ends)
    if any(isinstance(outcomes[end], Check) for end in (0, -1)):
        swept.ends = []
    causes = {each.name: each for each in reversed(outcomes) if isinstance(each, Check)}
    swept.causes = list(causes.values())
    swept.refused[:] = [
        list(causes).index(each.name) + 1 if isinstance(each, Check) else 0 for each in outcomes
    ]
    numbers = [{} if isinstance(each, Check) else each[0] for each in outcomes]
    swept.checks = [check for each in outcomes if not isinstance(each, Check) for check in each[1]]
    for key in dict.fromkeys(key for each in numbers for key, value in each.items() if value is not None):
        column = [math.nan if each.get(key) is None else each[key] for each in numbers]
        swept.results[key] = np.array(column).reshape(shape)
    swept.refused = swept.refused.reshape(shape)
    return swept


def solve_points(
    problem: Problem, points: Sequence[dict[str, Any]], jobs: int | None, ends: list[Result] | None = None
) -> list[Brief | Check]:
    """Each point's numbers and warnings, or the check that it failed. ends: takes the first and last."""
    first, started = _solve_point(problem, points[0], ends), time.perf_counter()
    last, rest = [_solve_point(problem, point, ends) for point in points[1:][-1:]], points[1:-1]
    if jobs is None and (time.perf_counter() - started) * len(rest) < PARALLEL_FROM_SECONDS:
        return [first, *(_solve_point(problem, point) for point in rest), *last]
    from joblib import Parallel, delayed

    portable = replace(problem, documents=dict(_cited(problem)).__getitem__)
    jobs_to_do = (delayed(_in_worker)(portable, point, os.getpid()) for point in rest)
    return [first, *Parallel(n_jobs=jobs or -1)(jobs_to_do), *last]


def _cited(problem: Problem) -> Iterator[tuple[str, Any]]:
    files = {row.source.file for layer in problem.layers for row in layer if row.source}
    return ((file, problem.documents(file)) for file in files if problem.documents)


def _solve_point(problem: Problem, point: dict[str, Any], whole: list[Result] | None = None) -> Brief | Check:
    try:
        result = solve(at_point(problem, point))
    except Refusal as refusal:
        failed = (check.name for check in getattr(refusal, "checks", ()) if check.status == "fail")
        return Check(next(failed, "it has a solution"), "fail", str(refusal))
    if whole is not None:
        whole.append(result)
    return result.numbers, [check for check in result.checks if check.status != "pass"]


def _in_worker(problem: Problem, point: dict[str, Any], parent: int) -> Brief | Check:
    if os.getppid() == parent:
        _end_with(parent)
    return _solve_point(problem, point)


@cache
def _end_with(parent: int) -> None:
    """A worker must not outlive a sweep that was killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
