"""A ranking of inputs, and the range that the defaults allow, in words."""

from dataclasses import replace
from typing import Any

import numpy as np

from hapagent.engine.rank import STEP, Entry
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.parameter import capital
from hapagent.studies.outcome import Grid, Outcome, Plot, Series
from hapagent.studies.result_keys import format_result, split_key
from hapagent.studies.summaries.plots import plot_axis

SHOWN = 10


def with_ranking(outcome: Outcome, main: str, entries: list[Entry], *, by_bounds: bool) -> Outcome:
    label = split_key(main)[0]
    moving = [entry for entry in entries if entry["swing"]][:SHOWN]
    names = [CATALOGUE[entry["name"]].label for entry in moving]
    how = "over the bounds that you gave" if by_bounds else f"each moved by ±{STEP:.0%}"
    headline = f"No input changes {label} ({how})."
    if moving:
        then = f", then {names[1]}" if len(names) > 1 else ""
        headline = f"{capital(names[0])} matters most for {label}{then} ({how})."
    rows = tuple(
        (
            name,
            *(
                "refused" if entry[key] is None else format_result(main, entry[key])
                for key in ("at_low", "at_high", "swing")
            ),
        )
        for name, entry in zip(names, moving, strict=True)
    )
    swings = np.array([entry["swing"] for entry in moving])
    axis, scale = plot_axis(f"swing_in_{main}", swings)
    bars = Series("Swing", names, scale(swings), style="bars")
    return replace(
        outcome,
        headline=f"{headline} {outcome.headline}",
        results={**outcome.results, "ranked_result": main, "ranking": entries},
        grids=(Grid(("input", "lowered", "raised", "swing"), rows),) if rows else (),
        cautions=("Inputs move one at a time, and what derives from one moves with it.", *outcome.cautions),
        plots=(Plot("ranking", f"What moves {label}", "Input", axis, (bars,)),) if rows else (),
    )


def with_assumptions(outcome: Outcome, main: str, entries: list[Entry], ends: list[Any] | None) -> Outcome:
    """entries: the defaults, ranked over their declared ranges
    ends: the lowest and the highest result that they allow together
    """
    headline, cautions, results = (
        outcome.headline,
        outcome.cautions,
        {**outcome.results, "assumptions": entries},
    )
    if entries and (first := entries[0])["swing"]:
        parameter = CATALOGUE[first["name"]]
        low, high = (
            f"{format_result(main, first[f'at_{end}'])} at {parameter.format(first[end], 3)}"
            for end in ("low", "high")
        )
        cautions = (
            f"Of the defaults, {parameter.label} matters most: {split_key(main)[0]} is {low} and {high}.",
            *cautions,
        )
    if ends:
        low, high = (format_result(main, end) for end in ends)
        headline += f" Over the defaults' ranges, {split_key(main)[0]} runs from {low} to {high}."
        results["assumption_interval"] = ends
    return replace(outcome, headline=headline, cautions=cautions, results=results)
