"""One result of the engine as an answer, which leads with what was asked."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from hapagent.agent.answer import Answer
from hapagent.engine.evaluate import Evaluation
from hapagent.engine.plan import relations_in
from hapagent.engine.problem import Problem
from hapagent.engine.request import Request
from hapagent.engine.saved import differing
from hapagent.engine.solve import Result
from hapagent.errors import Refusal
from hapagent.models.relation import Relation
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.table import Row, Table
from hapagent.parameters.units import SPEED
from hapagent.solvers.arrays import FloatArray
from hapagent.studies.result_keys import BY_KEY, format_result, split_key
from hapagent.studies.study import Study
from hapagent.studies.summaries.searches import search_cautions, search_sentence
from hapagent.studies.words import sentence


def point_answer(request: Request, result: Result) -> Answer:
    study, problem = request.study, result.problem
    outcome = study.present(result)
    results = renamed(study, {**result.numbers, **outcome.results})
    if "curve" in results:
        results["curve"] = [renamed(study, point) for point in results["curve"]]
    told = [each for each in result.found if not each.search.given or each.search.unknowns[0] in study.asked]
    lead = [
        *(search_sentence(result, each) for each in told),
        _lead(request, problem, results, outcome.headline),
    ]
    cautions = (*(caution for each in result.found for caution in search_cautions(each)), *outcome.cautions)
    outcome = replace(
        outcome,
        headline=" ".join(filter(None, [*lead, outcome.headline])),
        results=results,
        cautions=cautions,
    )
    table = ordered(study, _mark_rederived(request, result))
    return Answer(
        study,
        table,
        problem.options,
        result.checks,
        outcome,
        _asked(request, result, results),
        result.model.table,
        equations(result),
    )


def renamed(study: Study, results: Mapping[str, Any]) -> dict[str, Any]:
    keys = {CATALOGUE[name].key: study.key(name) for name in study.renamed}
    return {keys.get(key, key): value for key, value in results.items()}


def ordered(study: Study, table: Table) -> Table:
    places = {name: index for index, name in enumerate(study.parameters)}
    return replace(table, rows=tuple(sorted(table, key=lambda row: places.get(row.name, len(places)))))


def equations(result: Result) -> tuple[str, ...]:
    lines: list[str] = []
    for by in relations_in(result.model.plan):
        if isinstance(by, Relation):
            lines += [by.equation + (by.source and f"  ({by.source})")] * bool(by.equation)
        else:
            lines += by.equations
    return tuple(lines)


def with_curve(request: Request, problem: Problem, point: dict[str, Any]) -> dict[str, FloatArray]:
    """The sweep that stands in for an operating point, if the result asked for is on a curve."""
    study, key = request.study, _asked_key(request, problem)
    plain = {study.key(name) for name in problem.wanted if name in CATALOGUE}
    if not study.curve or key in plain or all(name in CATALOGUE for name in problem.wanted):
        return {}
    return study.curve(Evaluation(problem.planner, problem.plan, point))


def main_key(request: Request, problem: Problem, results: Mapping[str, Any]) -> str:
    """The result that was asked for or sought, or else the study's main one; never one that the user set."""
    study, asked = request.study, _asked_key(request, problem)
    if asked and asked not in results:
        raise Refusal(f"The {split_key(asked)[0]} has no single value here. Ask about one case to see why.")
    found, implied = (
        [CATALOGUE[s.unknowns[0]].key for s in problem.searches if s.given == each] for each in (False, True)
    )
    targets = {name for search in problem.searches if search.given for name in search.names}
    inputs = {
        CATALOGUE[name].key
        for name in (*targets, *filter(problem.planner.stated.from_user, problem.planner.stated.values()))
    } - {
        *found,
        *implied,
    }
    for key in (asked, *found, study.main_result, *implied, *(study.results or results)):
        if key and key in results and (key not in inputs or study.asked):
            return key
    raise Refusal(f"The {study.name} study gives no single number here. Set its operating point too.")


def _asked_key(request: Request, problem: Problem) -> str | None:
    name = problem.options.get("result")
    return request.study.key(request.study.quantity(name).name) if name else None


def _asked(request: Request, result: Result, results: dict[str, Any]) -> tuple[tuple[str, Any], ...]:
    """Each solution of what was sought, and then the results that were named."""
    study, problem = request.study, result.problem
    solutions = {CATALOGUE[name].key: values for each in result.found for name, values in each.values.items()}
    searches = [each for each in problem.searches if not each.given]
    names = [*(name for each in searches for name in each.unknowns), *study.asked]
    names += [each.objective[0] for each in searches if each.objective]
    keys = [*map(study.key, names), *filter(None, [_asked_key(request, problem)])]
    numbers = {
        key: value for key, value in results.items() if key in BY_KEY and isinstance(value, int | float)
    }
    if not keys and numbers and "curve" not in results:
        keys = [key for key in (study.main_result,) if results.get(key, 0) is None] or _main_if_any(
            request, problem, numbers
        )
    return tuple(
        (key, value)
        for key in dict.fromkeys(keys)
        if key in results
        for value in solutions.get(key, [results[key]])
    )


def _main_if_any(request: Request, problem: Problem, numbers: dict[str, Any]) -> list[str]:
    try:
        return [main_key(request, problem, numbers)]
    except Refusal:
        return []


def _lead(request: Request, problem: Problem, results: dict[str, Any], headline: str) -> str:
    """A first sentence with the result named; empty if the headline has it, or says why there is none."""
    key = _asked_key(request, problem)
    if key is None:
        return ""
    label = split_key(key)[0]
    points = [point for point in results.get("curve", ()) if math.isfinite(point.get(key) or math.nan)]
    if points and key != "airspeed_m_s":
        ends = (pick(points, key=lambda point: point[key]) for pick in (min, max))
        low, high = (
            f"{format_result(key, point[key])} at {SPEED.format(point['airspeed_m_s'])}" for point in ends
        )
        return sentence(f"{label} runs from {low} to {high}")
    if key not in results:
        raise Refusal(f"To give the {label}, the {request.study.name} study needs {request.study.needs}.")
    text = format_result(key, results[key])
    shown = text == "none" or re.search(rf"[ (]{re.escape(text)}(?![\w/])", headline)
    return "" if shown else sentence(f"{label} is {text}")


def _mark_rederived(request: Request, result: Result) -> Table:
    """Say where a saved value gave way to one derived afresh, and how to keep it."""
    saved = {r.name: r for layer in request.layers for r in differing(layer, result.problem.options)}

    def marked(row: Row) -> Row:
        if row.origin != "derived" or row.name not in saved or f"{row:3}" == f"{saved[row.name]:3}":
            return row
        return replace(
            row, note=f"{row.note}; not the saved {saved[row.name]:value}, which {row.parameter.flag} can set"
        )

    return replace(result.table, rows=tuple(map(marked, result.table)))
