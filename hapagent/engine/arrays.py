"""Forwards over arrays, for sweeps and searches. Every point passes the gate, or is marked."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from hapagent.engine.evaluate import Evaluation, Values, evaluate, start
from hapagent.engine.plan import simulation_in, unaffected
from hapagent.engine.problem import Problem
from hapagent.errors import Refusal
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.validators.consistency import CONSISTENCY
from hapagent.validators.gate import check_table, refuse_failures
from hapagent.validators.ranges import in_range

Fault = tuple[str, str]  # a claim, and whether it fails or warns
Test = tuple[Fault, Callable[[Values], Any], set[str]]  # the last are the quantities that it reads


@dataclass
class Points:
    """Many evaluations. The arrays broadcast against each other.

    passed: where the gate admits the point
    faults: for each check that some point does not pass, where it does hold
    """

    values: Values
    passed: Any = True
    faults: dict[Fault, Any] = field(default_factory=dict)


class Evaluator:
    """Evaluates a problem for arrays of the quantities that it holds places for. The rest is done once."""

    def __init__(self, problem: Problem) -> None:
        self.problem, fixed = problem, start(problem)
        self.simulated = simulation_in(problem.plan) is not None
        refuse_failures(fixed, check_table(fixed, problem.documents))
        if self.simulated:
            return
        moving = (name for name, node in problem.plan.items() if node.row and name not in fixed)
        self._steady = Evaluation(problem.planner, unaffected(problem.plan, moving), {}).compute()
        self._tests = [
            (fault, test, names)
            for fault, test, names in _tests(Evaluation(problem.planner, problem.plan, {}))
            if not names <= self._steady.keys() or not test(self._steady)
        ]

    def unchecked(self, columns: Mapping[str, np.ndarray]) -> Values:
        """For the steps of a root finder, whose end is then checked."""
        if self.simulated:
            return self._one_by_one(columns).values
        return Evaluation(self.problem.planner, self.problem.plan, {**self._steady, **columns}).compute()

    def __call__(self, columns: Mapping[str, np.ndarray]) -> Points:
        if self.simulated:
            return self._one_by_one(columns)
        points = Points(self.unchecked(columns))
        with np.errstate(all="ignore"):
            for fault, test, _ in self._tests:
                holds = test(points.values)
                if not np.asarray(holds).all():
                    points.faults[fault] = holds & points.faults.get(fault, True)
                    points.passed = points.passed & holds if fault[1] == "fail" else points.passed
        return points

    def _one_by_one(self, columns: Mapping[str, np.ndarray]) -> Points:
        grid = np.broadcast(*columns.values(), 0)
        values = {name: np.full(grid.shape, math.nan) for name in self.problem.wanted}
        passed = np.zeros(grid.shape, bool)
        for index, point in zip(np.ndindex(grid.shape), grid, strict=True):
            try:
                found = evaluate(self.problem.giving(dict(zip(columns, point, strict=False)))).model.values
            except Refusal:
                continue
            passed[index] = True
            for name in values:
                values[name][index] = found[name]
        return Points(values, passed)


def _tests(model: Evaluation) -> Iterator[Test]:
    """The gate's checks, as tests of arrays."""

    def ranged(name: str, usual: bool, values: Values) -> Any:
        return in_range(CATALOGUE[name], np.asarray(values[name]), usual=usual)

    design = dict.fromkeys(model.listed)
    for name in design:
        for status in ("fail", "warn")[: 1 + bool(CATALOGUE[name].usual)]:
            yield (
                (f"{CATALOGUE[name].label} is in range", status),
                partial(ranged, name, status == "warn"),
                {name},
            )
    for limits, known in ((CONSISTENCY, design), (model.limits, model.plan)):
        for limit in (limit for limit in limits if limit.applies(known)):
            names = {name for name in limit.names if name in known}
            # A density cannot disagree with the altitude that it was derived from.
            inputs = ({each.name for each in model.plan[name].inputs} for name in names)
            if limits is not CONSISTENCY or not any(each and each <= names for each in inputs):
                yield (limit.claim, limit.status), partial(_among, limit.holds, names), names


def _among(holds: Callable[..., Any], names: set[str], values: Values) -> Any:
    return holds(**{name: values[name] for name in names})
