"""A sweep over seeds, averaged: a mean and its interval for each value of whatever else was swept."""

import numpy as np

from hapagent.engine.sweep import Axes, point_at
from hapagent.parameters.parameter import capital
from hapagent.solvers.learning.intervals import mean_interval
from hapagent.studies.outcome import Grid, Outcome, Plot, Series
from hapagent.studies.result_keys import format_result, split_key
from hapagent.studies.summaries.plots import plot_axis, sweep_plots
from hapagent.studies.summaries.sweeps import SHOWN_ROWS, Columns, axis_key, named_points, where
from hapagent.studies.words import listed, sentence

SHOWN_RESULTS = 3


def seed_means(axes: Axes, results: Columns, main: str, cautions: list[str]) -> Outcome | None:
    """None unless the seed has an axis of its own, with two or more seeds that give every case a result.

    Cases are compared on the same seeds, so one that fails in any case is left out of all.
    """
    along = int(np.argmax(axes["seed"].shape)) if "seed" in axes else None
    if along is None or sum(values.shape[along] > 1 for values in axes.values()) != 1:
        return None
    usable = np.isfinite(np.moveaxis(results[main], along, 0).reshape(axes["seed"].size, -1)).all(axis=1)
    if usable.sum() < 2:
        return None
    cases = {name: values.squeeze(along) for name, values in axes.items() if name != "seed"}
    samples = {key: np.moveaxis(values, along, 0)[usable] for key, values in results.items()}
    found = {key: mean_interval(values.astype(float)) for key, values in samples.items()}
    mean, half = map(np.asarray, found[main])
    points = [point_at(cases, place) for place in range(mean.size)]
    rows = [
        {axis_key(name): value for name, value in point.items()}
        | {key: means.item(place) for key, (means, _) in found.items()}
        | {"ci95": {key: [(m - h).item(place), (m + h).item(place)] for key, (m, h) in found.items()}}
        for place, point in enumerate(points)
    ]

    def cell(key: str, place: int) -> str:
        spread = f" ±{format_result(key, half.item(place), 2)}" * (key == main)
        return format_result(key, found[key][0].item(place)) + spread

    named = [
        f"{cell(main, k)}{' at ' * bool(cases)}{where(points[k])}" for k in named_points(cases, mean.ravel())
    ]
    summary = listed(named) if len(named) == mean.size else f"from {named[0]} to {named[-1]}"
    shown = list(dict.fromkeys([main, *found]))[: max(1, SHOWN_RESULTS + 1 - max(len(cases), 1))]
    cells = [
        (*(format_result(axis_key(n), v, 5) for n, v in point.items()), *(cell(key, k) for key in shown))
        for k, point in enumerate(points[:SHOWN_ROWS])
    ]
    label, header = split_key(main)[0], (split_key(key)[0] for key in (*map(axis_key, cases), *shown))
    plots = sweep_plots(cases, mean, main, (mean - half, mean + half))
    if not plots and cases and mean.size <= SHOWN_ROWS:
        (axis, scale), low, high = plot_axis(main, mean), (mean - half).ravel(), (mean + half).ravel()
        names = [", ".join(map(str, point.values())) for point in points]
        bars = Series("Mean and 95% interval", names, scale(mean.ravel()), (scale(low), scale(high)), "bars")
        plots = (Plot("sweep", capital(label), capital(", ".join(cases)), axis, (bars,)),)
    left_out = f" Seeds on which any case has no result are left out: {(~usable).sum()}." * (not usable.all())
    return Outcome(
        sentence(f"over {usable.sum()} seeds, mean {label} is {summary}"),
        {"means": rows},
        (Grid(tuple(header), tuple(cells)),),
        (f"± is the 95% interval of the mean. --csv or --json gives every seed.{left_out}", *cautions),
        plots,
    )
