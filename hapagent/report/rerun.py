"""The shell command that gives an answer's numbers again, with no question and no LLM."""

import json
import shlex
from collections.abc import Iterator, Mapping

from hapagent.agent.answer import Answer
from hapagent.agent.request import Request
from hapagent.agent.solve import admit_layers
from hapagent.errors import HapagentError
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.files import table_data
from hapagent.parameters.given import Given, Sweep, Uncertain, given_text
from hapagent.parameters.table import Table
from hapagent.studies import STUDY_NAMES
from hapagent.studies.hull import DIMENSIONS

#: The option that each command outside `solve` takes as its arguments.
_ARGUMENTS = {"fit": "samples", "cfd audit": "case", "cfd write": "case", "cfd read": "cases"}


def rerun_command(answer: Answer) -> str:
    """Flags alone where they complete to the same table; else the tables, too, are written out.

    They can differ, since a study treats a document's value and a typed one differently: a swept length
    keeps the fullness of the document's hull.
    """
    request = answer.request or Request(answer.study)
    layers = [layer for layer in request.layers if layer.rows]
    flat = Request(answer.study, values={**_taken_from(layers, answer), **request.values})
    comparable = answer.study.name in STUDY_NAMES and not answer.ranked  # a ranking moves every input
    if not layers or (comparable and _agree(request, flat, answer)):
        return _command(answer, flat.values, [])
    files = [f'"$tables/{number}.json"' for number in range(1, len(layers) + 1)]
    writes = [
        f"printf %s {shlex.quote(_table_json(layer, answer))} > {file}"
        for layer, file in zip(layers, files, strict=True)
    ]
    return "\n".join(["tables=$(mktemp -d)", *writes, _command(answer, request.values, files)])


def option_flags(answer: Answer) -> Iterator[str]:
    """What no table row holds: sweeps, bounds and options, as they are typed."""
    yield from _value_flags(answer.varied)
    yield from _option_flags(answer)


def _command(answer: Answer, values: Mapping[str, Given], files: list[str]) -> str:
    name = answer.study.name
    words = [f"hapagent solve {name}" if name in STUDY_NAMES else f"hapagent {name}"]
    words += [*(f"--params {file}" for file in files), *_value_flags(values), *_option_flags(answer)]
    if given := answer.options.get(_ARGUMENTS.get(name, "")):
        paths = [str(path) for path in (given if isinstance(given, list) else [given])]
        words.append(shlex.join(f"./{path}" if path.startswith("-") else path for path in paths))
    return " ".join(words)


def _value_flags(values: Mapping[str, Given]) -> Iterator[str]:
    for name, given in values.items():
        yield f"{CATALOGUE[name].flag} {shlex.quote(given_text(given).removesuffix('.0'))}"


def _option_flags(answer: Answer) -> Iterator[str]:
    """Without defaults, and without those that write files."""
    for option in answer.study.options:
        value = answer.options.get(option.name)
        if value is None or value is False or value == option.default or option.type == "output":
            continue
        if option.name not in ("force", _ARGUMENTS.get(answer.study.name)):
            yield option.flag if value is True else f"{option.flag} {shlex.quote(str(value))}"
    if answer.ranked:
        yield "--rank"


def _taken_from(layers: list[Table], answer: Answer) -> dict[str, float]:
    offered = {row.name for layer in layers for row in layer}
    return {
        row.name: float(row.value)
        for row in answer.table
        if row.name in offered and (row.origin in ("user", "document") or row.name in DIMENSIONS)
    }


def _agree(request: Request, flat: Request, answer: Answer) -> bool:
    """Whether the gate admits the same values for both, at each end of what varies."""

    def admitted(each: Request, end: int) -> dict[str, float]:
        point = {name: _ends(given)[end] for name, given in request.values.items()}
        return admit_layers(each.study, each.at(point), answer.options, answer.citations).table.values()

    try:
        return all(admitted(request, end) == admitted(flat, end) for end in (0, 1))
    except HapagentError:
        return False


def _ends(given: Given) -> tuple[float, float]:
    if isinstance(given, Sweep):
        return given.values.min(), given.values.max()
    return (given.low, given.high) if isinstance(given, Uncertain) else (given, given)


def _table_json(layer: Table, answer: Answer) -> str:
    used = layer.without(*(row.name for row in layer if row.name not in answer.study.parameters))
    return json.dumps(table_data(used), separators=(",", ":"))
