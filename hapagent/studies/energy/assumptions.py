"""How far a verdict hangs on its defaults: the range that they allow, and the one that matters most."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from hapagent.engine.rank import Entry, declared_moves
from hapagent.engine.solve import Result
from hapagent.engine.sweep import solve_points
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.parameter import capital
from hapagent.studies.outcome import Deferred, Outcome, Plot, Series
from hapagent.studies.result_keys import format_result, split_key
from hapagent.validators.check import Check

Numbers = Mapping[str, Any]


def with_range(
    outcome: Outcome,
    result: Result,
    held: dict[str, float],
    key: str,
    merit: Callable[[Numbers], float],
    nothing: str,
) -> Outcome:
    """Each default moves alone over its declared range. Then all go to their better ends, and to their worse.

    held: what stays as it was found while one default moves, which saves time
    key: the result to show; nothing: a clause for its having no value
    merit: the logarithm of how good a design is, whether or not it closes
    """

    def run(points: list[dict[str, float]]) -> list[Numbers]:
        return [
            result.numbers if isinstance(each, Check) else each[0]
            for each in solve_points(result.problem, points, 1)
        ]

    moves = declared_moves(result.table)
    if not moves:
        return outcome
    ends = run([held | {name: end} for name, span in moves.items() for end in span])
    entries, worse, better = list[Entry](), {}, {}
    for (name, span), low, high in zip(moves.items(), ends[::2], ends[1::2], strict=True):
        if gain := merit(high) - merit(low):
            worse[name], better[name] = span if gain > 0 else span[::-1]
            entries.append(
                {
                    "name": name,
                    "low": span[0],
                    "high": span[1],
                    "at_low": low.get(key),
                    "at_high": high.get(key),
                    "swing": abs(gain),
                }
            )
    if not entries:
        return outcome
    entries.sort(key=lambda entry: -entry["swing"])
    worst, best = (each.get(key) for each in run([worse, better]))
    first, label = entries[0], split_key(key)[0]
    parameter = CATALOGUE[first["name"]]

    def shown(value: float | None) -> str:
        return nothing if value is None else f"it is {_rounded(key, value)}"

    cautions = ["No values within the defaults' ranges change the verdict."]
    if best is not None:
        at_low, at_high = (
            f"at {parameter.format(first[end], 3)} {shown(first[f'at_{end}'])}" for end in ("low", "high")
        )
        effect = f": {at_low}, and {at_high}" * (first["at_low"] != first["at_high"])
        cautions = [
            f"Over the defaults' ranges, {label} is {_rounded(key, best)} at best, and at worst "
            f"{shown(worst)}.",
            f"{capital(parameter.label)} matters most{effect}.",
        ]
    names = [CATALOGUE[entry["name"]].label for entry in entries[:8]]
    bars = Series("Swing", names, 100 * np.expm1([entry["swing"] for entry in entries[:8]]), style="bars")
    plot = Plot("assumptions", f"What moves {label}", "Default", "Swing over its range (%)", (bars,))
    return replace(
        outcome,
        results=outcome.results | {"assumptions": entries, "assumption_interval": [worst, best]},
        cautions=(*cautions, *outcome.cautions),
        plots=Deferred(lambda: (*outcome.plots, *[plot] * (result.numbers.get(key) is not None))),
    )


def _rounded(key: str, value: float) -> str:
    return format_result(key, float(f"{value:.3g}"))
