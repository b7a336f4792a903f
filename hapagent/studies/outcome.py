"""What a study reports, as data that the terminal, JSON, figures and pages each render."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from hapagent.solvers.arrays import FloatArray

Numbers = Sequence[float] | FloatArray


@dataclass(frozen=True)
class Grid:
    """A small table of formatted cells, at most 76 characters wide. The full data belongs in `results`."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Series:
    """band: the lower and upper edge of an interval about `y`; in a waterfall, the ends of each bar"""

    label: str
    x: Numbers | Sequence[str]
    y: Numbers
    band: tuple[Numbers, Numbers] | None = None
    style: Literal["line", "dashed", "step", "points", "bars", "waterfall"] = "line"


@dataclass(frozen=True)
class Plot:
    """name: a slug for the figure's file. Labels carry the unit that the series are in."""

    name: str
    title: str
    x_label: str
    y_label: str
    series: tuple[Series, ...]
    log_y: bool = False
    equal_axes: bool = False


@dataclass(frozen=True)
class Heatmap:
    """values: shape (len(y), len(x))"""

    name: str
    title: str
    x_label: str
    y_label: str
    value_label: str
    x: Numbers
    y: Numbers
    values: FloatArray


class Deferred(Sequence[Plot | Heatmap]):
    """Plots that are computed only if they are drawn."""

    def __init__(self, make: Callable[[], Sequence[Plot | Heatmap]]) -> None:
        self._make = cache(make)

    def __getitem__(self, index: Any) -> Any:
        return self._make()[index]

    def __len__(self) -> int:
        return len(self._make())


@dataclass(frozen=True)
class Outcome:
    """headline: the result in one sentence, with sensible digits
    results: JSON-ready values in SI, under keys that end in their unit
    cautions: what to distrust, a sentence each
    plots: read only when figures are drawn, so they may be `Deferred`
    """

    headline: str
    results: dict[str, Any]
    grids: tuple[Grid, ...] = ()
    cautions: tuple[str, ...] = ()
    plots: Sequence[Plot | Heatmap] = ()
