"""From a request to a problem: which givens are targets, and which quantities must be solved for."""

import math
from collections.abc import Sequence
from dataclasses import replace

from hapagent.engine.conditions import Condition, read_condition
from hapagent.engine.noted import without_noted
from hapagent.engine.plan import flatten, missing_from
from hapagent.engine.problem import Problem, Search
from hapagent.engine.request import Request
from hapagent.engine.saved import reopened
from hapagent.errors import Refusal, UsageError
from hapagent.models import PRODUCERS
from hapagent.models.terminals import facing
from hapagent.parameters.catalogue import CATALOGUE, find_parameter
from hapagent.parameters.given import IMPLIED, Sweep, Uncertain
from hapagent.parameters.options import Options
from hapagent.parameters.parameter import capital
from hapagent.parameters.places import find_place
from hapagent.parameters.table import TARGET, Row, Table
from hapagent.validators.gate import Documents, refuse_failures
from hapagent.validators.ranges import check_range


def pose(request: Request, documents: Documents | None = None) -> Problem:
    """Each value that is swept, has bounds or is sought holds its place as NaN."""
    study, options = request.study, request.full_options()
    search = _asked_search(request, options)
    sought = search.unknowns if search else ()
    fixed = {
        name: given if isinstance(given, int | float) else math.nan for name, given in request.values.items()
    }
    own = Table(tuple(Row(name, float(value), "user") for name, value in fixed.items()))
    refuse_failures(own, [check_range(row) for row in own if not math.isnan(row.value)])
    if options.get("place"):
        place = find_place(str(options["place"])).rows
        if any(row.name in own or row.name in sought for row in place):
            raise UsageError("--place sets the latitude and the longitude. Give the place, or those.")
        own, options = own.with_rows(place), {**options, "place": None}  # its rows are what is saved
    named = [study.quantity(options["result"]).name] if options.get("result") else []
    extra = [
        *(name for name in named if study.key(name) not in study.results),
        *(search.names if search else ()),
    ]

    def want(table: Table, options: Options) -> list[str]:
        return list(dict.fromkeys([*study.want(table, options), *extra]))

    replaced = [option.sets for option in study.options if option.sets and options[option.name]]
    layers = reopened(
        [*(facing(without_noted(layer), options).without(*replaced) for layer in request.layers), own],
        {*study.asked, *sought, *(study.simulation.finds if study.simulation else ())},
        options,
    )
    problem = Problem(want, layers, options, documents, study.simulation, (search,) if search else ())
    # The defaults that rules chose for the starting design hold through every sweep, search and change.
    chosen = (row for row in problem.wanting().planner.stated if row.origin in ("reference", "assumed"))
    start = Table(tuple(row for row in chosen if row.parameter.default))
    problem = replace(problem, layers=(start, *layers)).varying(sought)
    for row in _targets(problem, study.asked):
        if unknown := _unknown_for(problem, row, study.asked):
            implied = Search((unknown,), (Condition(row.name, "=", row.value),), given=True)
            problem = replace(
                problem.without(row.name).varying([unknown]), searches=(implied, *problem.searches)
            )
    for name in sought:
        if search and name not in problem.wanting(*search.names).plan:
            watched = " and ".join(CATALOGUE[each].label for each in search.names)
            raise UsageError(
                f"The {CATALOGUE[name].label} has no effect on {watched}, so it cannot be found."
            )
    return problem


def unused(request: Request, problem: Problem) -> list[str]:
    """The values of the request that nothing in the answer rests on."""
    used = {name for plan in problem.plans for name in plan}
    return [name for name in request.values if name not in used and name not in IMPLIED]


def _asked_search(request: Request, options: Options) -> Search | None:
    """The search that --find, --where and --minimise describe. `solve NAME --where ...` finds NAME."""
    study = request.study
    conditions = tuple(read_condition(text, study.quantity) for text in options.get("where") or ())
    aims = [
        (study.quantity(options[o]).name, s) for o, s in (("minimise", 1), ("maximise", -1)) if options.get(o)
    ]
    named = [find_parameter(name).name for name in (options.get("find") or "").split(",") if name.strip()]
    if not conditions and not aims:
        if named:
            raise UsageError("--find needs a condition or an aim: --where, --minimise or --maximise.")
        return None
    watched = {*(each.name for each in conditions), *(name for name, _ in aims)}
    unknowns = tuple(dict.fromkeys(named or (name for name in study.asked if name not in watched)))
    equalities = sum(each.sign == "=" for each in conditions)
    if not unknowns:
        raise UsageError("Say which input to solve for, with --find.")
    if len(aims) > 1:
        raise UsageError("Give one of --minimise and --maximise.")
    if equalities > 1 or (len(unknowns) > 1 and not aims):
        raise UsageError("One condition with = fixes one input. For several, add --minimise or --maximise.")
    ends = {}
    for name in unknowns:
        if isinstance(given := request.values.get(name), Sweep):
            ends[name] = given.values.min(), given.values.max()
        elif isinstance(given, Uncertain):
            ends[name] = given.low, given.high
    return Search(unknowns, conditions, aims[0] if aims and len(unknowns) > equalities else None, ends)


def _targets(problem: Problem, asked: Sequence[str]) -> list[Row]:
    """The user's values that a relation could give, those furthest downstream first.

    A design's own constants, such as a propeller efficiency in a file, are never targets.
    """
    stated, own = problem.planner.stated, problem.layers[-1]
    rows = [row for row in stated if row.origin == "user" and row.name in PRODUCERS]
    rows = [row for row in rows if row.name in own or row.parameter.fixes or row.note == TARGET]
    sought = {name for search in problem.searches for name in search.unknowns}
    rows = [row for row in rows if row.name not in sought]
    known = problem.varying(name for name in asked if rows[1:] and name in missing_from(problem.plan))
    above = {row.name: known.without(row.name).wanting(row.name).plan for row in rows if rows[1:]}
    return sorted(
        rows,
        key=lambda row: (sum(row.name in plan for plan in above.values()), -len(above.get(row.name, ()))),
    )


def _unknown_for(problem: Problem, given: Row, asked: Sequence[str]) -> str | None:
    """The quantity that must be solved for, if `given` is to be met. None if it is a plain input."""
    plan, stated = problem.plan, problem.planner.stated
    above = problem.without(given.name).wanting(given.name)
    typed = (
        problem.layers[-1] if given.name in problem.layers[-1] else stated
    )  # a design's value may give way
    for name in (name for name in asked if not typed.from_user(name)):
        if given.name in flatten([plan[name]]):
            continue
        trial = above.varying([name]).plan
        dropped = [row for row in problem.layers[-1] if row.name in plan and row.name not in trial]
        if name in trial and (not plan[name].by or not (missing_from(trial) or dropped)):
            return name
    if given.name not in plan:
        for name in (name for name in missing_from(plan) if name in above.plan):
            return name
    fixed = given.parameter.fixes
    if fixed and stated.from_user(fixed) and given.name in problem.wanted and fixed in above.plan:
        label = capital(CATALOGUE[fixed].label)
        raise Refusal(f"{label} and {given.parameter.label} fix each other. Give one of them.")
    needed = {name for each in problem.plans for name in each}
    return fixed if fixed in needed and fixed in above.plan and not stated.from_user(fixed) else None
