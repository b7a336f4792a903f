"""Backwards: the values of one input at which a condition starts or stops holding."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from hapagent.engine.arrays import Evaluator
from hapagent.engine.evaluate import evaluate
from hapagent.engine.problem import Problem, Search
from hapagent.errors import Refusal
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.units import COUNT, YES_NO
from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.roots import find_roots

#: What a trial value gives. An inequality holds or is below; an equality may also be above.
REFUSED, BELOW, HOLDS, ABOVE = range(4)
CLOSE = 1e-4  # relative; a typed target has about this many digits
MOST_SOLUTIONS = 200
_LARGEST = 1e15


@dataclass(frozen=True)
class Found:
    """values: the solutions for each unknown, of which the rest of the answer takes the first
    spans: the ranges of the unknown in which an inequality holds
    at_edge: the unknowns whose best value is the last that the model covers
    """

    search: Search
    values: dict[str, list[float]]
    spans: tuple[tuple[float, float], ...] = ()
    at_edge: tuple[str, ...] = ()


def trial_values(search: Search, name: str, count: int) -> FloatArray:
    """Values over a quantity's range: evenly, and where the range is wide also by ratio."""
    parameter = CATALOGUE[name]
    low, high = np.clip(search.ends.get(name) or parameter.possible, -_LARGEST, _LARGEST)
    wide = (low >= 0 and high > 100 * low and parameter.kind.unit != "deg") or high - low > 1e3
    values = np.linspace(low, high, count // 3 if wide else count)
    if wide:
        least = low if low > 0 else min(high * 1e-4 / count, 1.0 if count < 100 else 1e-6)
        ratios = np.geomspace(least, max(high, -low), count)
        values = np.concatenate([values, ratios, -ratios])
    if parameter.kind is COUNT:
        values = np.append(values.round(), low + np.arange(count))
    return np.unique(values[(low <= values) & (values <= high)])


def watcher(problem: Problem, search: Search) -> Evaluator:
    """It evaluates only what the search watches."""
    return Evaluator(problem.wanting(*search.names))


def find_boundaries(problem: Problem, search: Search) -> Found:
    """Every solution within the range, each of which passes the gate. Refuses if there is none."""
    (name,), watch = search.unknowns, watcher(problem, search)
    equal = next((each for each in search.conditions if each.sign == "="), None)
    whole = CATALOGUE[name].kind is COUNT
    samples: dict[float, tuple[int, float]] = {}

    def sample(values: FloatArray) -> None:
        points = watch({name: values})
        meets = [
            each.excess(points.values[each.name]) <= 0 for each in search.conditions if each is not equal
        ]
        shown = np.broadcast_to(points.values[(equal or search.conditions[0]).name], values.shape) * 1.0
        met = np.all(np.broadcast_arrays(values > -np.inf, *meets), axis=0)
        states = np.where(met, HOLDS, BELOW)
        if equal:
            states = np.where(
                equal.excess(shown) <= 1e-13, HOLDS, np.where(shown > equal.value, ABOVE, BELOW)
            )
            states *= met & ~np.isnan(shown)
        samples.update(zip(values.tolist(), zip(states * points.passed, shown, strict=True), strict=True))

    def between(low: float, high: float) -> FloatArray:
        """Further values to try, until the change of state is pinned down. A simulation takes few."""
        edge = REFUSED in (samples[low][0], samples[high][0])
        precision = (1e-2 if edge else 1e-6) if watch.simulated else 1e-13
        if samples[low][0] == samples[high][0] or high - low <= max(
            precision * max(-low, high), whole, 1e-30
        ):
            return np.empty(0)
        inner = np.linspace(low, high, 3 if watch.simulated else 65)[1:-1]
        return np.unique(inner.round()) if whole else inner

    values = trial_values(search, name, 25 if watch.simulated else 600)
    for _ in range(40):
        sample(values)
        values = np.concatenate([np.empty(0), *(between(*pair) for pair in pairwise(sorted(samples)))])
        if not values.size:
            break
        if values.size > 64 * MOST_SOLUTIONS:
            wanted = " and ".join(map(str, search.conditions))
            raise Refusal(f"Too many values of {name} give {wanted} to list. Give it a narrower range.")
    ordered = [(value, *samples[value]) for value in sorted(samples)]
    stepped = whole or bool(equal and CATALOGUE[equal.name].kind is COUNT)
    solutions = _solutions(ordered, search, math.inf if stepped else CLOSE * (100 if watch.simulated else 1))
    if not solutions:
        raise Refusal(_no_solution(watch, search, ordered))
    return Found(search, {name: solutions}, () if equal else _spans(ordered))


Samples = list[tuple[float, int, float]]  # the trial value, its state, and the watched result


def _solutions(samples: Samples, search: Search, miss: float) -> list[float]:
    """miss: by how much a result that jumps over its target may miss it"""
    equal = next((each for each in search.conditions if each.sign == "="), None)
    found: list[float] = []
    for before, after in pairwise(samples):
        if before[1] != after[1] and REFUSED not in (before[1], after[1]):
            value, _, result = before if before[1] == HOLDS else after
            jumps = equal and equal.excess(result) > miss
            if not jumps and not (found and math.isclose(found[-1], value, rel_tol=1e-6, abs_tol=1e-12)):
                found.append(value)
    admitted = [each for each in samples if each[1] != REFUSED]
    if equal and not found and any(each[1] != HOLDS for each in admitted):  # it may be met at the range's end
        value, _, result = min(admitted, key=lambda each: equal.excess(each[2]))
        found += [value] * bool(equal.excess(result) <= CLOSE)
    return found


def _spans(samples: Samples) -> tuple[tuple[float, float], ...]:
    holds = np.array([0, *(each[1] == HOLDS for each in samples), 0])
    ends = np.flatnonzero(np.diff(holds)).reshape(-1, 2)
    return tuple((samples[first][0], samples[after - 1][0]) for first, after in ends)


def _no_solution(watch: Evaluator, search: Search, samples: Samples) -> str:
    """What the range does give, and why it ends where it comes nearest."""
    unknown, first = CATALOGUE[search.unknowns[0]], search.conditions[0]
    first = next((each for each in search.conditions if each.sign == "="), first)
    admitted = [index for index, each in enumerate(samples) if each[1] != REFUSED]
    wanted, watched = " and ".join(map(str, search.conditions)), CATALOGUE[first.name]
    if not admitted:
        cause = _refusal_at(watch, unknown.name, samples[len(samples) // 2][0])
        return f"No {unknown.label} gives {wanted}. {cause}"
    span = "from {} to {}".format(*(unknown.format(samples[admitted[end]][0], 4) for end in (0, -1)))
    if samples[admitted[0]][1] == HOLDS:
        return f"There is no limit to find: every {unknown.label} {span} gives {wanted}."
    text = f"No {unknown.label} {span} gives {wanted}."
    results = {index: samples[index][2] for index in admitted if not math.isnan(samples[index][2])}
    if watched.kind is YES_NO or not results:
        return text
    low, high = (watched.format(pick(results.values()), 4) for pick in (min, max))
    nearest = min(results, key=lambda index: abs(results[index] - first.value))
    beyond = [i for i in (nearest - 1, nearest + 1) if 0 <= i < len(samples) and samples[i][1] == REFUSED]
    past = [samples[i][0] + 0.04 * (i - nearest) * abs(samples[i][0]) for i in beyond[:1]]
    causes = [
        _refusal_at(watch, unknown.name, round(each) if unknown.kind is COUNT else each) for each in past
    ]
    return " ".join(
        [text, f"Over that range the {watched.label} runs from {low} to {high}.", *causes]
    ).strip()


def _refusal_at(watch: Evaluator, name: str, value: float) -> str:
    try:
        evaluate(watch.problem.giving({name: value}))
    except Refusal as refusal:
        return str(refusal)
    return ""


def first_roots(
    watch: Evaluator, search: Search, columns: Mapping[str, np.ndarray]
) -> tuple[FloatArray, bool]:
    """For each point of a sweep, the lowest value of the unknown that meets an equality, or else NaN.

    The target is the condition's value, or the column of its name. Also says if any point has several.
    """
    name, condition = search.unknowns[-1], next(each for each in search.conditions if each.sign == "=")
    others = {key: values for key, values in columns.items() if key != condition.name}
    target, shape = columns.get(condition.name, condition.value), np.broadcast(0, *columns.values()).shape
    scale = 1 / np.where(target == 0, 1, np.abs(target))

    def residual(values: FloatArray) -> FloatArray:
        return (watch.unchecked({**others, name: values})[condition.name] - target) * scale

    grid = trial_values(search, name, 25 if watch.simulated else 48 if others else 3000)
    trials = watch({**others, name: grid.reshape(-1, *[1] * len(shape))})
    found, passed = np.broadcast_arrays(trials.values[condition.name], trials.passed)
    rise = np.diff(found.ravel()) if not others else np.zeros(1)
    if np.all(rise > 0) or np.all(rise < 0):  # one curve for every point, and it crosses each value once
        step = np.searchsorted(np.sign(rise[0]) * found.ravel()[1:-1], np.sign(rise[0]) * target)
        ends, several = ((found.ravel()[at] - target) * scale for at in (step + 1, step)), False
    else:
        thinned = slice(None) if others else np.linspace(0, len(grid) - 1, 200).astype(int)
        grid, found, passed = grid[thinned], found[thinned], passed[thinned]
        crosses = np.diff(found >= target, axis=0) & ~np.isnan(found[1:]) & ~np.isnan(found[:-1])
        admitted = crosses & (passed[1:] | passed[:-1])
        step = np.where(admitted.any(axis=0), admitted.argmax(axis=0), crosses.argmax(axis=0))
        ends, several = (
            (residual(grid[at]) for at in (step + 1, step)),
            bool((admitted.sum(axis=0) > 1).any()),
        )
    with np.errstate(all="ignore"):
        roots, met = find_roots(residual, grid[step + 1], grid[step], 1e-9, tuple(ends))
    return np.where(met, roots, math.nan), several
