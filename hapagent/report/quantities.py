"""The catalogue's quantities, and what one rests on, for a terminal and as JSON data."""

import math
from collections.abc import Sequence
from typing import Any

from hapagent.agent.describe import Description
from hapagent.engine.request import QUERY_OPTIONS
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.files import unit_text
from hapagent.parameters.options import Option
from hapagent.parameters.parameter import Parameter
from hapagent.report.plain import columns, wrap
from hapagent.studies import STUDY_NAMES, load_study


def quantities_data(quantities: Sequence[Parameter]) -> dict[str, Any]:
    return {"quantities": list(map(_quantity_data, quantities))}


def quantities_text(quantities: Sequence[Parameter]) -> str:
    rows = [(each.flag[2:], _meaning(each)) for each in quantities]
    return columns(rows) if rows else "No quantity has those words. 'hapagent quantities' lists them all."


def description_data(description: Description) -> dict[str, Any]:
    study, defaults = description.study, description.defaults
    return {
        "name": study.name,
        "summary": _summary(description),
        "inputs": [
            _quantity_data(each)
            | ({"default": f"{defaults.row(each.name):value}"} if each.name in defaults else {})
            for each in description.inputs
        ],
        "steps": [each.name for each in description.steps],
        "results": list(study.simulation.gives if study.simulation else study.results),
        "options": [{"name": o.name, "help": o.help, "choices": o.choices} for o in description.options],
        "equations": description.equations,
    }


def description_text(description: Description) -> str:
    defaults = description.defaults
    inputs = [
        (
            each.flag,
            _meaning(each) + (f". Default: {defaults.row(each.name):value}" if each.name in defaults else ""),
        )
        for each in description.inputs
    ]
    queries = ", ".join(each.flag for each in QUERY_OPTIONS)
    steps = ", ".join(each.flag[2:] for each in description.steps)
    parts = [
        wrap(_summary(description)),
        inputs and f"It rests on:\n{columns(inputs)}",
        steps and wrap(f"Computed on the way, unless you give them: {steps}."),
        description.options and f"Its options:\n{_options(description.options)}",
        description.study.asked and "\n".join(wrap(line, "  ", "      ") for line in description.equations),
        description.study.queries and wrap(f"It also takes {queries}: see 'hapagent solve --help'."),
    ]
    return "\n\n".join(part for part in parts if part)


def overview_text() -> str:
    studies = [(name, load_study(name).summary.split("\n")[0]) for name in STUDY_NAMES]
    more = (
        "'hapagent quantities' lists the quantities, and 'hapagent solve NAME --help' says what one rests on."
    )
    return f"Studies:\n{columns(studies)}\n\n{wrap(more, '  ')}\n\nQuestions:\n{_options(QUERY_OPTIONS)}"


def _options(options: Sequence[Option]) -> str:
    return columns(
        [
            (
                o.flag,
                o.help
                + f" One of {', '.join(o.choices)}." * bool(o.choices)
                + f" Default: {o.default}" * bool(o.default),
            )
            for o in options
        ]
    )


def _summary(description: Description) -> str:
    sentences = []
    for each in (CATALOGUE[name] for name in description.study.asked):
        low, high = (each.format(end) if math.isfinite(end) else "any" for end in each.possible)
        sentences += [f"{_meaning(each)}, from {low} to {high}."]
        if each.name in description.defaults:
            row = description.defaults.row(each.name)
            sentences += [f"Its default is {row:value} ({row.note})."]
        if not description.inputs:
            sentences += ["It is an input: to solve for it, give a result that depends on it."]
    return " ".join(sentences) or description.study.summary


def _meaning(quantity: Parameter) -> str:
    return quantity.description + ("" if quantity.kind.unit == "1" else f" [{quantity.kind.unit}]")


def _quantity_data(quantity: Parameter) -> dict[str, str]:
    return {"name": quantity.name, "description": quantity.description, "unit": unit_text(quantity.kind)}
