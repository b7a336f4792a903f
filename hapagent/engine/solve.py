"""One problem to one result: carry out its searches, then evaluate what is wanted."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from hapagent.engine.evaluate import Evaluation, evaluate
from hapagent.engine.optimise import optimise
from hapagent.engine.problem import Problem, Search
from hapagent.engine.search import Found, find_boundaries
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.table import SOLVED, TARGET, Row, Table
from hapagent.validators.check import Check


@dataclass(frozen=True)
class Result:
    """problem: with the values that its searches found
    table: the admitted design, each row with its origin
    numbers: the wanted quantities and a simulation's single results, by key. None stands for no value.
    """

    problem: Problem
    model: Evaluation
    table: Table
    checks: tuple[Check, ...]
    numbers: dict[str, Any]
    found: tuple[Found, ...] = ()


def at_point(problem: Problem, point: dict[str, Any]) -> Problem:
    """With values for the quantities, options and targets that vary."""
    targets = {each.name for search in problem.searches if search.given for each in search.conditions}

    def aimed(search: Search) -> Search:
        conditions = tuple(
            replace(each, value=point.get(each.name, each.value)) for each in search.conditions
        )
        return replace(search, conditions=conditions) if search.given else search

    options = {name: point.get(name, value) for name, value in problem.options.items()}
    problem = replace(problem, options=options, searches=tuple(map(aimed, problem.searches)))
    return problem.giving({n: value for n, value in point.items() if n not in targets and n not in options})


def solve(problem: Problem, *, strict: bool = True) -> Result:
    """strict: as for `evaluate`"""
    found = []
    for search in problem.searches:
        found.append((optimise if search.objective else find_boundaries)(problem, search))
        problem = problem.giving({name: values[0] for name, values in found[-1].values.items()})
    watched = [name for search in problem.searches if search.given for name in search.names]
    shown = [*problem.wanted, *(name for search in problem.searches for name in search.unknowns)]
    point = evaluate(problem.wanting(*shown, *watched) if found else problem, strict=strict)
    run, values = point.model.run, point.model.values
    numbers = {key: value for key, value in (run.results if run else {}).items() if is_number(value)}
    numbers |= {CATALOGUE[name].key: plain(values[name]) for name in shown if name in CATALOGUE}
    table = point.table.with_rows(row for each in found for row in _rows(each)).with_rows(
        run.rows if run else ()
    )
    return Result(problem, point.model, table, point.checks, numbers, tuple(found))


def _rows(found: Found) -> list[Row]:
    search = found.search
    aims = [*map(str, search.conditions)]
    if search.objective:
        aims.insert(
            0, f"the {'least' if search.objective[1] > 0 else 'most'} {CATALOGUE[search.objective[0]].label}"
        )
    note = f"{SOLVED} {' and '.join(aims)}"
    targets = [Row(each.name, each.value, "user", note=TARGET) for each in search.conditions if search.given]
    return [*(Row(name, values[0], "derived", note=note) for name, values in found.values.items()), *targets]


def is_number(value: Any) -> bool:
    return value is None or isinstance(value, int | float | np.number | np.bool_)


def plain(value: Any) -> Any:
    """A Python number or truth value; None for NaN."""
    value = np.asarray(value).item()
    return None if math.isnan(value) else value
