"""A study's plots as figures for one column of a paper. Importing this loads matplotlib."""

import io
import warnings
from dataclasses import replace
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogFormatter, MaxNLocator

from hapagent.report.plain import printable
from hapagent.studies.outcome import Heatmap, Numbers, Plot, Series

WIDTH, HEIGHT, LINE = 3.5, 2.5, 0.15  # inches; LINE is what a row of a legend adds
MOST_POINTS, MOST_CELLS = 4000, 500  # of a line, and along a map's side: more than print resolves

#: Okabe and Ito's colours, which colour-blind readers tell apart. The markers do so in greyscale.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#8C8C8C", "#000000", "#6A3D9A")
_MARKERS = "os^Dv<>PX"
_STYLE = {
    "text.parse_math": False,
    "font.size": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-4, 6),
    "grid.color": "#E4E4E4",
    "grid.linewidth": 0.5,
    "lines.linewidth": 1.2,
    "lines.markersize": 3.2,
    "legend.fontsize": 7,
    "legend.frameon": False,
    "legend.columnspacing": 1.2,
    "savefig.dpi": 300,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "svg.hashsalt": "hapagent",
}
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def figure_bytes(plot: Plot | Heatmap, format: str, *, titled: bool = True) -> bytes:
    """The figure as a PNG, SVG or PDF file. The same plot gives the same bytes."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = Figure((WIDTH, HEIGHT), layout="constrained")
        axes = figure.add_subplot(xlabel=printable(plot.x_label), ylabel=printable(plot.y_label))
        if isinstance(plot, Heatmap):
            _draw_map(axes, plot)
        else:
            _draw_plot(figure, axes, plot)
        if titled:
            figure.suptitle(printable(plot.title), fontsize=8.5, fontweight="bold", wrap=True)
        file = io.BytesIO()
        figure.savefig(file, format=format, metadata=_UNDATED.get(format))
    return file.getvalue()


def _draw_map(axes: Axes, plot: Heatmap) -> None:
    columns, rows = _ascending(plot.x), _ascending(plot.y)
    x, y = np.take(plot.x, columns), np.take(plot.y, rows)
    values = np.asarray(plot.values[np.ix_(rows, columns)], dtype=float)
    mesh = axes.pcolormesh(x, y, values, shading="nearest", rasterized=True)
    axes.figure.colorbar(mesh, label=printable(plot.value_label))
    _tick_whole_numbers(axes.xaxis, x)
    _tick_whole_numbers(axes.yaxis, y)


def _ascending(axis: Numbers) -> np.ndarray:
    """The places of an axis's distinct values, in order; an even sample of them if they are too many."""
    order = np.unique(axis, return_index=True)[1]
    return order[np.linspace(0, len(order) - 1, min(len(order), MOST_CELLS)).round().astype(int)]


def _draw_plot(figure: Figure, axes: Axes, plot: Plot) -> None:
    shown = [(index, series) for index, series in enumerate(plot.series) if len(series.x)]
    if len(shown) == 1 and isinstance(shown[0][1].x[0], str) and max(map(len, map(str, shown[0][1].x))) > 3:
        handles = [_draw_named_bars(figure, axes, shown[0][1])]
    else:
        handles = [_draw_series(axes, series, index, len(shown)) for index, series in shown]
        axes.grid()
        if plot.log_y:
            axes.set_yscale("log")
            axes.yaxis.set_major_formatter(_power_of_ten)
            axes.yaxis.set_minor_formatter(LogFormatter())
        elif shown:
            _tick_whole_numbers(axes.yaxis, np.concatenate([series.y for _, series in shown]))
        if shown and not isinstance(shown[0][1].x[0], str):
            _tick_whole_numbers(axes.xaxis, np.concatenate([series.x for _, series in shown]))
    if plot.equal_axes:
        figure.set_figheight(WIDTH - 2 * LINE)
        axes.set_aspect("equal", adjustable="datalim")
    if len(plot.series) > 1 or plot.equal_axes or any(s.band and s.label != plot.title for _, s in shown):
        _add_legend(figure, handles, [printable(series.label) for _, series in shown])


def _draw_series(axes: Axes, series: Series, index: int, count: int) -> Any:
    colour, marker = _COLOURS[index % len(_COLOURS)], _MARKERS[index % len(_MARKERS)]
    if series.style == "bars":
        x, width = np.asarray(series.x), 0.7
        if len(x) > 1 and not isinstance(x[0], str):
            width = 0.9 * np.diff(x).min()
            axes.set_xlim(x[0] - width, x[-1] + width)  # an undefined bar keeps its place
        return axes.bar(series.x, series.y, width, color=colour, **_whiskers(series, "yerr"))
    if series.style == "points":
        if series.band:
            axes.vlines(series.x, *series.band, color=colour, linewidth=0.8)
        many = len(series.x) > MOST_POINTS
        return axes.plot(series.x, series.y, marker, color=colour, rasterized=many, zorder=4)[0]
    series, stepped = _thinned(series), series.style == "step"
    if series.band:
        step: Any = "post" if stepped else None
        axes.fill_between(series.x, *series.band, color=colour, alpha=0.2, linewidth=0, step=step)
    every = max(1, len(series.x) // 6)
    few = len(series.x) <= 12 and not stepped
    return axes.plot(
        series.x,
        series.y,
        color=colour,
        linestyle="--" if series.style == "dashed" else "-",
        drawstyle="steps-post" if stepped else "default",
        marker=marker if few or count > 2 else "",
        markevery=1 if few else (index * every // count, every),  # staggered, to show lines that coincide
        zorder=3 - index / count,  # the first is the main one
    )[0]


def _draw_named_bars(figure: Figure, axes: Axes, series: Series) -> Any:
    """Lying down, so that their names can be read."""
    figure.set_figheight(0.8 + 0.19 * len(series.x))
    axes.set(xlabel=axes.get_ylabel(), ylabel="")
    names = [printable(str(name)) for name in series.x]
    if series.style == "waterfall" and series.band:
        start, end = np.asarray(series.band)
        colours = np.take(_COLOURS, np.where(end == start, 2, end < start))
        bars = axes.barh(names, end - start, 0.7, start, color=colours, edgecolor=colours, linewidth=1.5)
        labels = [f"{b:.1f}" if a == b else f"{b - a:+.1f}" for a, b in zip(start, end, strict=True)]
        axes.bar_label(bars, labels, padding=3, fontsize=7)
        axes.use_sticky_edges = False
        axes.margins(x=0.2)
    else:
        bars = axes.barh(names, series.y, 0.7, color=_COLOURS[0], **_whiskers(series, "xerr"))
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    return bars


def _whiskers(series: Series, keyword: str) -> dict[str, Any]:
    if series.band is None:
        return {}
    lengths = np.abs(np.asarray(series.band) - np.asarray(series.y))
    return {keyword: lengths, "error_kw": {"linewidth": 0.8, "capsize": 2, "capthick": 0.8}}


def _thinned(series: Series) -> Series:
    """A long line keeps its ends and the lowest and highest point of each stretch, so no peak is lost."""
    y = np.asarray(series.y, dtype=float)
    if len(y) <= MOST_POINTS:
        return series
    stretches = np.array_split(y, MOST_POINTS // 2)
    starts = np.cumsum([0, *map(len, stretches[:-1])])
    extremes = starts[:, np.newaxis] + [(stretch.argmin(), stretch.argmax()) for stretch in stretches]
    kept = np.union1d(extremes, [0, len(y) - 1])
    band = series.band and (np.take(series.band[0], kept), np.take(series.band[1], kept))
    return replace(series, x=np.take(series.x, kept), y=y[kept], band=band)


def _power_of_ten(value: float, position: float) -> str:
    """matplotlib's own are set as mathematics, which is switched off."""
    return "10" + str(round(np.log10(value))).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def _tick_whole_numbers(axis: Any, values: np.ndarray) -> None:
    """There is no month 2.5, nor half a user."""
    finite = values[np.isfinite(values)]
    if len(finite) and np.all(finite % 1 == 0) and np.ptp(finite.astype(float)) <= 30:
        axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


def _add_legend(figure: Figure, handles: list[Any], labels: list[str]) -> None:
    """Below the axes, where it hides no data."""
    if not labels:
        return
    columns = min(len(labels), max(1, 62 // (max(map(len, labels)) + 8)))
    figure.set_figheight(figure.get_figheight() + LINE * -(-len(labels) // columns))
    figure.legend(handles, labels, loc="outside lower center", ncols=columns)
