"""A sweep's figure, in the units that an engineer would write."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import cast

import numpy as np

from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.parameter import capital
from hapagent.parameters.units import unit_key
from hapagent.solvers.arrays import FloatArray
from hapagent.studies.outcome import Heatmap, Plot, Series
from hapagent.studies.result_keys import format_result, split_key

PLOTTED_LINES = 8

Scale = Callable[[np.ndarray], FloatArray]


def plot_axis(key: str, values: np.ndarray, *, decibels: bool = False) -> tuple[str, Scale]:
    """An axis's label, and what brings SI values into the label's unit."""
    label, kind = split_key(key)
    sizes = np.abs(values[np.isfinite(values)].astype(float))
    units = {name: kind.spellings[unit_key(name)] for name in kind.shown}
    usable = [name for name in units if not units[name].decibel or (decibels and np.all(values > 0))]
    fitting = [name for name in usable if sizes.max(initial=0) >= units[name].scale]
    name = fitting[-1] if fitting else next(iter(usable), kind.unit)
    unit = kind.spellings[unit_key(name)]
    scale = cast(Scale, partial(unit.from_si, log10=np.log10))
    return capital(label) + ("" if name == "1" else f" ({name})"), scale


def sweep_plots(
    axes: Mapping[str, FloatArray],
    values: np.ndarray,
    main: str,
    interval: tuple[np.ndarray, np.ndarray] | None,
) -> tuple[Plot | Heatmap, ...]:
    """Lines along the longer axis, or a map where both are long. More than two axes have no figure."""
    numeric = [name for name in axes if name in CATALOGUE]
    if len(axes) > min(2, values.ndim) or not numeric:
        return ()
    axes = {name: each.ravel() for name, each in axes.items()}
    along, *across = sorted(axes, key=lambda name: (name not in numeric, -len(axes[name])))
    order = np.argsort(axes[along], kind="stable")
    title = capital(split_key(main)[0])
    x_label, x = _input_axis(along, axes[along][order])
    value_label, scale = plot_axis(main, values)

    def lines(array: np.ndarray) -> FloatArray:
        return scale(np.moveaxis(array, list(axes).index(along), -1).reshape(-1, len(x))[:, order])

    if across and axes[across[0]].dtype.kind in "if" and len(axes[across[0]]) > PLOTTED_LINES:
        y_label, y = _input_axis(across[0], axes[across[0]])
        return (Heatmap("sweep", title, x_label, y_label, value_label, x, y, lines(values)),)
    labels = ["Within your inputs' bounds" if interval else title]
    if across:
        key = CATALOGUE[across[0]].key if across[0] in numeric else across[0]
        labels = [f"{split_key(key)[0]} {format_result(key, value, 5)}" for value in axes[across[0]]]
    bands = zip(*map(lines, interval), strict=True) if interval else [None] * len(labels)
    series = tuple(
        Series(label, x, line, band) for label, line, band in zip(labels, lines(values), bands, strict=True)
    )
    return (Plot("sweep", title, x_label, value_label, series),)


def _input_axis(name: str, values: FloatArray) -> tuple[str, FloatArray]:
    label, scale = plot_axis(CATALOGUE[name].key if name in CATALOGUE else name, values, decibels=True)
    return label, scale(values)
