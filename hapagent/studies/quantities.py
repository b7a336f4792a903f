"""Any quantities, asked for by name: their values, and the steps that lead to them."""

from collections.abc import Sequence
from dataclasses import replace

from hapagent.engine.plan import simulation_in
from hapagent.engine.solve import Result, plain
from hapagent.errors import Refusal
from hapagent.models import OPTIONS
from hapagent.parameters.catalogue import CATALOGUE, find_parameter
from hapagent.parameters.table import TARGET
from hapagent.studies import STUDY_NAMES, load_study
from hapagent.studies.outcome import Grid, Outcome
from hapagent.studies.propulsion import efficiency_caution
from hapagent.studies.result_keys import format_result
from hapagent.studies.study import Study
from hapagent.studies.words import listed, sentence

DIGITS = 4


def study_of(names: Sequence[str]) -> Study:
    quantities = list(dict.fromkeys(find_parameter(name.strip()) for name in names))
    return Study(
        name=",".join(each.flag[2:] for each in quantities),
        summary="; ".join(each.description for each in quantities) + ".",
        parameters=tuple(CATALOGUE),
        present=present,
        main_result=quantities[0].key,
        asked=tuple(each.name for each in quantities),
        own_options=OPTIONS,
        groups=("hull", "radio"),
    )


def present(result: Result) -> Outcome:
    """Where a simulation gives a value, its study's own words and cautions come with it."""
    model, simulation = result.model, simulation_in(result.model.plan)
    whole = Outcome("", {})
    if simulation:
        whole = next(each for each in map(load_study, STUDY_NAMES) if each.simulation is simulation).present(
            result
        )
    sought = {name for found in result.found for name in found.values}
    asked = [name for name in result.problem.wanted if name not in sought]
    watched = {name for found in result.found if not found.search.given for name in found.search.names}
    for name in (name for name in asked if result.numbers[CATALOGUE[name].key] is None):
        raise Refusal(f"The {CATALOGUE[name].label} has no value here. {whole.headline}".strip())
    values = [_is(result, name) for name in asked if name not in watched]
    given = [
        f"{row.parameter.label} {row:value}"
        for row in result.table
        if row.origin == "user" and row.note != TARGET
    ]
    conditions = f"for {listed(given)}" if 0 < len(given) <= 6 else "for the values below" * bool(given)
    headline = sentence(f"{listed(values)} {conditions}") if values else ""
    steps = [
        name
        for name, node in model.plan.items()
        if getattr(node.by, "equation", "") and name not in result.table
    ]
    results = {CATALOGUE[name].key: plain(model.values[name]) for name in steps}
    rows = tuple(
        (CATALOGUE[name].label, format_result(CATALOGUE[name].key, model.values[name])) for name in steps
    )
    grids = (Grid(("step", "value"), rows),) * bool(set(steps) - set(asked))
    if not simulation and "propeller_efficiency" in steps:
        whole = replace(whole, cautions=efficiency_caution(model))
    return replace(
        whole,
        headline=f"{headline} {whole.headline}".strip(),
        results=whole.results | results,
        grids=whole.grids or grids,
    )


def _is(result: Result, name: str) -> str:
    parameter, row = CATALOGUE[name], result.model.plan[name].row
    default = f" ({row.origin}, not computed)" if row and row.origin in ("reference", "assumed") else ""
    value = format_result(parameter.key, result.numbers[parameter.key], DIGITS)
    each = " per propeller" * ("one propeller" in parameter.description and "num_propellers" in result.table)
    return f"{parameter.label} is {value}{each}{default}"
