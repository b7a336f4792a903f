"""A request to an answer: one result, a sweep, an interval, a ranking, or a change."""

from dataclasses import replace

from hapagent.agent.answer import Answer
from hapagent.agent.points import main_key, point_answer, with_curve
from hapagent.agent.sweeps import swept_options, varied_answer
from hapagent.engine.plan import missing_from, relations_in, simulation_in
from hapagent.engine.pose import pose, unused
from hapagent.engine.problem import Problem
from hapagent.engine.rank import declared_moves, extremes, rank, small_moves
from hapagent.engine.request import QUERY_OPTIONS, Request
from hapagent.engine.solve import at_point, solve
from hapagent.errors import Refusal, UnusedInput, UsageError
from hapagent.models import PRODUCERS
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.given import Change, Sweep, Uncertain
from hapagent.studies.summaries.changes import difference_grid, differences
from hapagent.studies.summaries.ranking import with_assumptions, with_ranking
from hapagent.studies.words import listed, sentence
from hapagent.validators.gate import Documents


def run_request(
    request: Request, documents: Documents | None = None, jobs: int | None = None, *, strict: bool = True
) -> Answer:
    """jobs: worker processes for a request of many runs; by default they are used when they pay
    strict: refuse if the checks of a simulation's results fail. An audit reports them instead.
    """
    try:
        if any(isinstance(given, Change) for given in request.values.values()):
            return _changed(request, documents, jobs)
        problem = pose(request, documents)
        remarks = _refuse_unused(request, problem)
        sought = {name for search in problem.searches for name in search.ends}
        varied = {
            n: given
            for n, given in request.values.items()
            if isinstance(given, Sweep | Uncertain) and n not in sought
        }
        sweeps = swept_options(request) or any(isinstance(given, Sweep) for given in varied.values())
        if request.rank or problem.options.get("bounds"):
            if sweeps:
                raise UsageError("Inputs are ranked and bounded at one operating point. Leave the sweep out.")
            answer = _ranked(
                request, problem, {n: g for n, g in varied.items() if isinstance(g, Uncertain)}, jobs
            )
        elif varied or sweeps:
            answer = varied_answer(request, problem, varied, jobs)
        else:
            result = solve(problem, strict=strict)
            answer = point_answer(request, result)
            if not problem.searches:
                answer = replace(answer, outcome=request.study.assumptions(result, answer.outcome))
            answer = _beside_saved(request, answer)
            if request.study.asked and not simulation_in(problem.plan) and not problem.searches:
                answer = _with_defaults_ranked(request, problem, answer, {}, None)
        ends = {name: request.values[name] for name in sought}
        return replace(answer, varied={**answer.varied, **ends}).with_cautions(*remarks)
    except Refusal as refusal:
        refusal.study = request.study.name
        raise


def _refuse_unused(request: Request, problem: Problem) -> list[str]:
    """A flag that changes nothing is refused. In a question, such a number is only named."""
    plans = problem.plans
    if any(map(missing_from, plans)):
        return []
    names = unused(request, problem)
    idle = [(CATALOGUE[name].label, CATALOGUE[name].flag) for name in names]
    taken = {option.name for plan in plans for by in relations_in(plan) for option in by.options}
    for option in request.study.own_options if request.study.asked else ():
        if (
            option.name not in taken | request.inherited
            and option not in QUERY_OPTIONS
            and problem.options[option.name] != option.read(None)
        ):
            idle.append((option.name.replace("_", " "), option.flag))
    if request.options.get("place") and not any("latitude" in plan for plan in plans):
        idle.append(("place", "--place"))
    if not idle:
        return []
    labels, flags = (listed(each) for each in zip(*idle, strict=True))
    if request.lenient:
        return [f"The answer does not depend on the {labels} that you gave."]
    for row in problem.planner.stated:
        if row.name not in names and not problem.without(row.name).plan.keys().isdisjoint(names):
            raise UnusedInput(f"With {row} given, the answer does not use the {labels}. Give one, not both.")
    hint = ", or say with --find what to solve for" * any(name in PRODUCERS for name in names)
    raise UnusedInput(f"This answer does not use the {labels}. Leave out {flags}{hint}.")


def _ranked(request: Request, problem: Problem, bounds: dict[str, Uncertain], jobs: int | None) -> Answer:
    """Inputs that have bounds are ranked by them. If none has, every input moves by 5%."""
    centre = {name: given.value for name, given in bounds.items()}
    chosen = {
        name: float(values[len(values) // 2]) for name, values in with_curve(request, problem, centre).items()
    }
    problem = problem.giving(chosen)
    answer = point_answer(request, solve(at_point(problem, centre)))
    answer = _with_defaults_ranked(request, problem, answer, centre, jobs)
    if request.rank:
        main = main_key(request, problem, answer.numbers)
        moves = {name: (given.low, given.high) for name, given in bounds.items()} or small_moves(answer.table)
        entries = rank(problem, centre, moves, request.study.quantity_key(main), answer.results[main], jobs)
        answer = replace(answer, outcome=with_ranking(answer.outcome, main, entries, by_bounds=bool(bounds)))
    note = "the point at which inputs are ranked"
    table = answer.table.with_rows(
        replace(r, origin="assumed", note=note) for r in answer.table if r.name in chosen
    )
    return replace(answer, table=table, varied=bounds, ranked=request.rank)


def _with_defaults_ranked(
    request: Request, problem: Problem, answer: Answer, centre: dict[str, float], jobs: int | None
) -> Answer:
    """Name the default that matters most. With --bounds, give the range that all of them allow."""
    moves = declared_moves(answer.table)
    if not moves or (request.study.asked and request.study.asked[0] in moves):
        return answer
    main = main_key(request, problem, answer.numbers)
    key, base = request.study.quantity_key(main), answer.results[main]
    entries = rank(problem, centre, moves, key, base, jobs)
    ends = extremes(problem, centre, entries, key, base) if problem.options.get("bounds") else None
    return replace(answer, outcome=with_assumptions(answer.outcome, main, entries, ends))


def _changed(request: Request, documents: Documents | None, jobs: int | None) -> Answer:
    """The answer after the changes, beside the one before."""
    changes = {name: given for name, given in request.values.items() if isinstance(given, Change)}
    earlier = replace(request, values={n: given for n, given in request.values.items() if n not in changes})
    problem, inputs = pose(earlier, documents), {}
    for name in changes:
        plan = problem.wanting(name).plan
        if missing_from(plan) or any(
            isinstance(earlier.values.get(each), Sweep | Uncertain) for each in plan
        ):
            raise Refusal(
                f"The {CATALOGUE[name].label} has no one value here to change. Give the value itself."
            )
        searches = tuple(each for each in problem.searches if not plan.keys().isdisjoint(each.unknowns))
        inputs[name] = solve(replace(problem.wanting(name), searches=searches)).numbers[CATALOGUE[name].key]
    curve = {name: Sweep(values) for name, values in with_curve(earlier, problem, {}).items()}
    changed = {name: change.of(CATALOGUE[name], inputs[name]) for name, change in changes.items()}
    reading = {name: value for name, value in earlier.options.items() if name not in _outputs(request)}
    before = run_request(
        replace(earlier, values={**earlier.values, **curve}, options=reading, rank=False, lenient=True),
        documents,
        jobs,
    )
    layers = problem.layers[0], *request.layers
    after = run_request(
        replace(request, layers=layers, values={**earlier.values, **curve, **changed}), documents, jobs
    )
    main = after.asked[0][0]
    old = {CATALOGUE[name].key: value for name, value in inputs.items()}
    new = {CATALOGUE[name].key: value for name, value in changed.items()}
    found = differences(before.numbers | old, after.numbers | new, [*new, *([] if after.sweep else [main])])
    lead = f"{listed([str(each) for each in found[: len(new)]])}"
    if after.sweep and before.sweep:
        outcome = replace(
            after.outcome,
            headline=f"{sentence(lead)} Before: {before.outcome.headline} After: {after.outcome.headline}",
        )
        return replace(
            after,
            outcome=outcome,
            sweep=after.sweep | {f"before_{main}": before.sweep[main]},
            comparison=tuple(found),
        )
    effect = next(each for each in found if each.key == main)
    headline = sentence(lead if main in new else f"{effect}, as {lead}")
    outcome = replace(after.outcome, headline=headline, grids=(difference_grid(found),))
    return replace(after, outcome=outcome, comparison=tuple(found))


def _outputs(request: Request) -> set[str]:
    return {option.name for option in request.study.options if option.type == "output"}


def _beside_saved(request: Request, answer: Answer) -> Answer:
    """Where a saved table no longer gives the results that it gave, show both."""
    saved = {key: value for key, value in request.saved_results.items() if isinstance(value, int | float)}
    found = differences(saved, {k: v for k, v in answer.numbers.items() if not isinstance(v, str)}, [])
    if not found:
        return answer
    found.sort(key=lambda each: each.key not in dict(answer.asked))
    grids = (*answer.outcome.grids, difference_grid(found, ("saved", "now")))
    answer = replace(answer, outcome=replace(answer.outcome, grids=grids), comparison=tuple(found))
    return answer.with_cautions(f"Since this table was saved, the model or an input has changed: {found[0]}.")
