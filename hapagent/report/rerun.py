"""The shell command that gives an answer's numbers again, with no question and no LLM."""

import json
import shlex
from collections.abc import Collection, Iterator, Mapping

from hapagent.agent.answer import Answer
from hapagent.engine.noted import notable
from hapagent.engine.request import Request
from hapagent.models.hull import DIMENSIONS, MEASURES
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.files import table_data
from hapagent.parameters.given import Change, Given, given_text
from hapagent.parameters.table import SOLVED, Table
from hapagent.store.designs import Designs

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
    if not layers or _reruns_from_flags(request, answer):
        return _command(answer, flat.values, [])
    files = [f'"$tables/{number}.json"' for number in range(1, len(layers) + 1)]
    writes = [
        f"printf %s {shlex.quote(_table_json(layer))} > {file}"
        for layer, file in zip(layers, files, strict=True)
    ]
    return "\n".join(["tables=$(mktemp -d)", *writes, _command(answer, request.values, files)])


def option_flags(answer: Answer) -> Iterator[str]:
    """What a CSV does not hold, as it is typed: sweeps, bounds, searches and files."""
    yield from _value_flags(answer.varied)
    yield from _option_flags(answer, notable(answer.options))


def _command(answer: Answer, values: Mapping[str, Given], files: list[str]) -> str:
    name = answer.study.name
    words = [f"hapagent solve {name}" if answer.study.queries else f"hapagent {name}"]
    if not files and Designs().default() and name != "cfd read":
        words.append("--design reference")
    words += [*(f"--params {file}" for file in files), *_value_flags(values), *_option_flags(answer)]
    if given := answer.options.get(_ARGUMENTS.get(name, "")):
        paths = [str(path) for path in (given if isinstance(given, list) else [given])]
        words.append(shlex.join(f"./{path}" if path.startswith("-") else path for path in paths))
    return " ".join(words)


def _value_flags(values: Mapping[str, Given]) -> Iterator[str]:
    for name, given in values.items():
        yield f"{CATALOGUE[name].flag} {shlex.quote(given_text(given).removesuffix('.0'))}"


def _option_flags(answer: Answer, kept: Collection[str] = ()) -> Iterator[str]:
    """Without defaults, and without those that write files."""
    for option in answer.study.options:
        value = answer.options.get(option.name)
        if value is None or value is False or value == option.default or option.type == "output":
            continue
        if option.name not in ("force", *kept, _ARGUMENTS.get(answer.study.name)):
            listed = ",".join(map(str, value)) if isinstance(value, list) else str(value)
            for text in value if option.type == "list" else [listed]:
                yield option.flag if value is True else f"{option.flag} {shlex.quote(text)}"
    if answer.ranked:
        yield "--rank"


def _taken_from(layers: list[Table], answer: Answer) -> dict[str, float]:
    offered = {row.name for layer in layers for row in layer}
    reshaped = not offered.isdisjoint(MEASURES)
    return {
        row.name: float(row.value)
        for row in answer.table
        if (row.name in offered and row.origin in ("user", "document"))
        or (row.name in (*DIMENSIONS, "tail_factor") and reshaped)  # a typed hull has another default drag
    }


def _reruns_from_flags(request: Request, answer: Answer) -> bool:
    """Whether the table's own rows, typed as flags, would give the same design."""
    reshaped = any(not isinstance(request.values.get(name, 0), int | float) for name in MEASURES)
    single = not any(isinstance(given, Change) for given in request.values.values())
    solved = any(row.note.startswith(SOLVED) for row in answer.table)
    return answer.study.queries and not answer.ranked and single and not reshaped and not solved


def _table_json(layer: Table) -> str:
    return json.dumps(table_data(layer), separators=(",", ":"))
