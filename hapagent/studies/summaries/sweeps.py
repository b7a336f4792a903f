"""A sweep as tidy columns, and an outcome that sums them up."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from hapagent.engine.sweep import Axes, Swept, point_at
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.studies.outcome import Deferred, Grid, Outcome
from hapagent.studies.result_keys import format_result, split_key
from hapagent.studies.summaries.changes import Difference
from hapagent.studies.summaries.plots import sweep_plots
from hapagent.studies.words import listed, sentence

SHOWN_ROWS, SHOWN_COLUMNS = 25, 5
Columns = dict[str, np.ndarray]


def axis_key(name: str) -> str:
    return CATALOGUE[name].key if name in CATALOGUE else name


def tidy_columns(axes: Axes, results: Columns, swept: Swept, refused: np.ndarray) -> Columns:
    """The swept inputs, the results, and if any point was refused, the check that each failed."""
    columns = {axis_key(name): values for name, values in axes.items()}
    columns |= {key: values for key, values in results.items() if key not in columns}
    if refused.any():
        columns["refused"] = np.array(["", *(f"failed: {each.name}" for each in swept.causes)], object)[
            refused
        ]
    return {key: np.broadcast_to(values, refused.shape).reshape(-1) for key, values in columns.items()}


def sweep_outcome(
    axes: Axes, results: Columns, columns: Columns, main: str, cautions: Sequence[str]
) -> Outcome:
    size = results[main].size
    more = [f"Some of {size:,} points are shown; --csv or --json gives all."] if size > SHOWN_ROWS else []
    band = (results[f"low_{main}"], results[f"high_{main}"]) if f"low_{main}" in results else None
    plots = Deferred(lambda: sweep_plots(axes, results[main], main, band))
    return Outcome(
        _headline(axes, results[main], main),
        {},
        (_grid(columns, len(axes), main),),
        (*more, *cautions),
        plots,
    )


def sweep_cautions(swept: Swept, ends: Sequence[tuple[Mapping[str, Any], Sequence[str]]]) -> Iterator[str]:
    """ends: the place and the cautions of the first and the last point. One that only one has says which."""
    for code, cause in enumerate(swept.causes, 1):
        if cause.status == "fail":
            count = int((swept.refused == code).sum())
            verb = "have" if count > 1 else "has"
            yield f"{count:,} of {swept.refused.size:,} points {verb} no result. {cause.message}"
    if swept.several:
        yield "Some points have several solutions, and show the lowest. Solve one alone to see all."
    for caution in dict.fromkeys(caution for _, cautions in ends for caution in cautions):
        places = [place for place, cautions in ends if caution in cautions]
        yield f"At {where(places[0])}: {caution}" if places[0] and len(places) < len(ends) else caution


def where(point: Mapping[str, Any]) -> str:
    def place(name: str, value: Any) -> str:
        if name not in CATALOGUE:
            return f"{name} {value}"
        text = CATALOGUE[name].format(value)
        return text if name in ("altitude", "airspeed") else f"{CATALOGUE[name].label} {text}"

    return ", ".join(place(*pair) for pair in point.items())


def named_points(axes: Axes, values: np.ndarray) -> list[int]:
    """The places that the headline names: a few whole, or else the least and the greatest."""
    if values.size <= 4:
        return list(range(values.size))
    if values.ndim == 2 and len(values) <= 4:
        return [(row + 1) * values.shape[1] - 1 for row in range(len(values))]
    flat = values.reshape(-1)
    picks = flat.argmin(), flat.argmax()
    if np.isnan(flat[picks[0]]) and not np.isnan(flat).all():
        picks = np.nanargmin(flat), np.nanargmax(flat)
    return list(map(int, picks))


def _headline(axes: Axes, values: np.ndarray, main: str) -> str:
    label, places = split_key(main)[0], named_points(axes, values)
    points = [point_at(axes, place) for place in places]
    whole = values.size <= 4 or (values.ndim == 2 and len(values) <= 4)
    shared = {
        n: v for n, v in points[0].items() if whole and len(points) > 1 and all(p[n] == v for p in points)
    }
    own = [where({name: value for name, value in point.items() if name not in shared}) for point in points]
    cases = [f"{format_result(main, values.item(i))} at {text}" for i, text in zip(places, own, strict=True)]
    if not whole:
        return sentence(f"{label} runs from {cases[0]} to {cases[1]}")
    gap = Difference(main, *map(values.item, places)).text if len(places) == 2 else ""
    lead = f"at {where(shared)}, " if shared else ""
    return sentence(f"{lead}{label} is {listed(cases)}") + (gap and f" The difference is {gap}.")


def _grid(columns: Columns, inputs: int, main: str) -> Grid:
    keys = list(columns)
    wanted = [main, *(key for key in (f"{side}_{main}" for side in ("low", "high", "before")) if key in keys)]
    others = [key for key in keys if key != "refused" and format_result(key, columns[key][0]) != "none"]
    shown = list(dict.fromkeys([*keys[:inputs], *wanted, *others]))[
        : max(SHOWN_COLUMNS, inputs + len(wanted))
    ]
    header = [split_key(key)[0].removesuffix(f" {split_key(main)[0]}") for key in shown]
    while sum(max(len(label), 9) + 3 for label in header) > 78 and len(header) > inputs + len(wanted):
        header.pop()
    size = len(columns[main])

    def cell(position: int, place: int) -> str:
        if position >= inputs and "refused" in columns and columns["refused"][place]:
            return "refused"
        return format_result(shown[position], columns[shown[position]][place], 5 if position < inputs else 3)

    picked = dict.fromkeys(np.linspace(0, size - 1, min(size, SHOWN_ROWS)).round().astype(int).tolist())
    return Grid(tuple(header), tuple(tuple(cell(j, i) for j in range(len(header))) for i in picked))
