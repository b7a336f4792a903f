"""Forwards through a plan, at one point, and through the gate."""

import inspect
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from hapagent.engine.plan import Node, Plan, Planner, missing_from, unaffected
from hapagent.engine.problem import Problem
from hapagent.models import PRODUCERS
from hapagent.models.relation import Relation, Run, Simulation
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.table import Row, Table
from hapagent.solvers.arrays import FloatArray, Floats
from hapagent.solvers.roots import find_roots
from hapagent.validators.check import Check
from hapagent.validators.consistency import cross_check_air
from hapagent.validators.gate import TableRefusal, admit, refuse_failures
from hapagent.validators.limit import Limit, check_limits
from hapagent.validators.ranges import check_range

AGREEMENT = 0.01  # relative; people round what they type
Values = dict[str, Any]


class Evaluation:
    """The values of a plan. It is the `Model` that relations, simulations and studies read.

    values: those that replace the plan's rows, or that are known already
    """

    def __init__(self, planner: Planner, plan: Plan, values: Mapping[str, Any]) -> None:
        self.planner, self.plan, self.options, self.values = planner, plan, planner.options, dict(values)
        self.run: Run | None = None
        self._returned: dict[Relation | Simulation, Values] = {}
        self._curves: dict[tuple[str, ...], tuple[Planner, Plan, list[str]]] = {}

    def compute(self, before_simulation: Any = None) -> Values:
        for node in self.plan.values():
            if node.name in self.values or not (node.row or node.by):
                continue
            if node.row:
                self.values[node.name] = np.float64(node.row.value)
                continue
            assert node.by
            if node.by not in self._returned:
                if isinstance(node.by, Simulation):
                    before_simulation(node.by)
                self._returned[node.by] = self._call(node.by, node)
            self.values[node.name] = self._returned[node.by].get(node.name, math.nan)
        return self.values

    def _call(self, by: Relation | Simulation, node: Node) -> Values:
        if isinstance(by, Simulation):
            self.run = by.run(self)
            found = {name: self.run.results.get(CATALOGUE[name].key) for name in by.gives}
            return {name: value for name, value in found.items() if value is not None}
        at_hand = {**self.options, "model": self}
        at_hand |= {each.name: self.values.get(each.name) for each in node.inputs}
        with np.errstate(all="ignore"):
            returned = by.function(**{name: at_hand[name] for name in by.arguments if name in at_hand})
        return dict(zip(by.gives, returned if len(by.gives) > 1 else [returned], strict=True))

    def at(self, name: str, /, **changes: Floats) -> Any:
        key = name, *changes
        if key not in self._curves:
            planner = self.planner.changed(changes)
            plan = planner.plan([name])
            _refuse_missing(planner.stated, plan)
            self._curves[key] = planner, plan, list(unaffected(plan, changes))
        planner, plan, steady = self._curves[key]
        stated = (each for each in (*steady, *planner.stated.values()) if each in self.values)
        known = {each: self.values[each] for each in stated}
        return Evaluation(
            planner, plan, known | {n: np.asarray(v, float) for n, v in changes.items()}
        ).compute()[name]

    def where(self, name: str, value: Floats, unknown: str, most: Floats, /, **changes: Floats) -> FloatArray:
        """In logarithms a power law is a straight line, so few steps find it."""

        def residual(logarithm: FloatArray) -> FloatArray:
            return np.log(self.at(name, **changes, **{unknown: np.exp(logarithm)})) - target

        with np.errstate(divide="ignore", invalid="ignore"):
            target, top = np.log(value), np.log(most)
            found = np.exp(find_roots(residual, top - 20, top, 1e-12)[0])
            return np.where(value > self.at(name, **changes, **{unknown: most}), np.inf, found * (value > 0))

    @property
    def table(self) -> Table:
        names = (name for name in self.plan if name in self.values and name in CATALOGUE)
        stated = self.planner.stated
        return replace(stated, rows=tuple(map(self._row, names)))

    @property
    def listed(self) -> list[str]:
        """The quantities of the design: the inputs, and the results of relations that have a note."""
        return [
            name
            for name, node in self.plan.items()
            if node.row or (isinstance(node.by, Relation) and node.by.note)
        ]

    @property
    def design(self) -> Table:
        table, listed = self.table, self.listed
        return _mark_borrowed(replace(table, rows=tuple(row for row in table if row.name in listed)))

    @property
    def limits(self) -> list[Limit]:
        own = dict.fromkeys(limit for node in self.plan.values() for limit in node.limits)
        return [*own, *self._agreements()]

    def _row(self, name: str) -> Row:
        node, value = self.plan[name], float(self.values[name])
        if node.row:
            return node.row if node.row.value == value else replace(node.row, value=value)
        if not isinstance(node.by, Relation):
            return Row(name, value, "derived")
        note = (
            node.by.note if isinstance(node.by.note, str) else node.by.note(self.planner.stated, self.options)
        )
        return Row(name, value, node.by.origin, note=note)

    def _agreements(self) -> Iterator[Limit]:
        """A user's value must be what an exact relation gives, if the answer uses its inputs too."""
        for name in (name for name, node in self.plan.items() if node.row and node.row.origin == "user"):
            for by in PRODUCERS.get(name, ()):
                plain = isinstance(by, Relation) and not by.estimate and by.inputs == by.arguments
                if plain and len(by.gives) == 1 and by.when(self.planner.stated.without(name), self.options):
                    yield _agreement(name, by)  # type: ignore[arg-type]
                    break


def _agreement(name: str, by: Relation) -> Limit:
    parameter = CATALOGUE[name]

    def holds(**values: Any) -> Any:
        given = values.pop(name)
        margin = 0.05 if parameter.kind.unit.startswith("dB") else AGREEMENT * abs(given)
        return abs(by.function(**values) - given) <= margin

    def otherwise(table: Table) -> str:
        found = parameter.format(float(by.function(*(table[each] for each in by.inputs))), 4)
        others = ", ".join(str(table.row(each)) for each in by.inputs)
        return f"{table.row(name)} contradicts {others}, which give {found}. Leave one of them out."

    arguments = [inspect.Parameter(each, inspect.Parameter.KEYWORD_ONLY) for each in (name, *by.inputs)]
    holds.__signature__ = inspect.Signature(arguments)  # type: ignore[attr-defined]
    return Limit(f"{parameter.label} agrees with the rest", holds, otherwise)


def _mark_borrowed(table: Table) -> Table:
    """Where a document gives a design, the reference design's value for the rest of it is an assumption."""
    cited = {row.parameter.group for row in table if row.origin == "document" and row.name != "altitude"}
    borrowed = (row for row in table if row.origin == "reference" and row.parameter.group in cited - {None})
    return table.with_rows(
        replace(r, origin="assumed", note="not stated; the reference design's") for r in borrowed
    )


def start(problem: Problem) -> Table:
    """Refuse a problem whose inputs are missing, unsettled or impossible. Gives those that are fixed."""
    stated, plan = problem.planner.stated, problem.plan
    rows = tuple(node.row for node in plan.values() if node.row and not math.isnan(node.row.value))
    fixed = replace(stated, rows=rows)
    refuse_failures(fixed, [*map(check_range, rows), *_unsettled(stated, plan)])
    _refuse_missing(fixed, plan)
    return fixed


def _unsettled(stated: Table, plan: Plan) -> Iterator[Check]:
    """Never pick between a document's conflicting values, nor replace them with a default."""
    for name in dict.fromkeys(row.name for row in stated.candidates):
        if name not in stated and (name in plan or missing_from(plan) or CATALOGUE[name].default is None):
            values = " or ".join(
                f"{row:value} ({row.source})" for row in stated.candidates if row.name == name
            )
            message = f"{name} could be {values}. Choose with {CATALOGUE[name].flag}, or in the question."
            yield Check(f"{CATALOGUE[name].label} is settled", "fail", message)


def _refuse_missing(table: Table, plan: Plan) -> None:
    if missing := [CATALOGUE[name] for name in missing_from(plan)]:
        labels, flags = (" and ".join(getattr(each, part) for each in missing) for part in ("label", "flag"))
        message = f"This needs the {labels}, which nothing here states. Set {flags}."
        if fixing := [
            each.flag
            for each in CATALOGUE.values()
            if each.fixes == missing[0].name and each.name not in plan
        ]:
            message += f" It can also be solved for, from one of {', '.join(fixing)}."
        raise TableRefusal(table, [Check("every input is known", "fail", message)])


@dataclass(frozen=True)
class Point:
    """One evaluation that has passed the gate. table: the design that it rests on."""

    model: Evaluation
    table: Table
    checks: tuple[Check, ...]


def evaluate(problem: Problem, *, strict: bool = True) -> Point:
    """strict: refuse if a simulation's results fail their checks. An audit reports them instead."""
    start(problem)
    model, checks = Evaluation(problem.planner, problem.plan, {}), list[Check]()

    def gate(simulation: Simulation | None = None) -> None:
        design = model.design
        checks[:] = admit(design, lambda _: check_limits(model.limits, model.table), problem.documents).checks
        if simulation:
            own.extend(simulation.check(model))
        checks.extend((*own, *cross_check_air(design)))
        refuse_failures(design, checks)

    own: list[Check] = []
    model.compute(gate)
    gate()
    checks += model.run.checks if model.run else ()
    if strict:
        refuse_failures(model.design, checks)
    return Point(model, model.design, tuple(checks))
