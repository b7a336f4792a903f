"""Two cases side by side: before, after and the difference."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from hapagent.parameters.units import FRACTION, YES_NO, watts
from hapagent.solvers.physics import decibels
from hapagent.studies.outcome import Grid
from hapagent.studies.result_keys import format_result, split_key

SHOWN = 8


@dataclass(frozen=True)
class Difference:
    key: str
    before: Any
    after: Any

    @property
    def difference(self) -> float | None:
        return None if self.before is None or self.after is None else float(self.after) - float(self.before)

    @property
    def text(self) -> str:
        """`+2.4 kW (+8.4%)`"""
        gap, kind = self.difference, split_key(self.key)[1]
        if gap is None or gap != gap or kind is YES_NO:
            return ""
        if kind is FRACTION:
            return f"{100 * gap:+.3g} points"
        in_decibels = any("dB" in kind.format(each) for each in (self.before, self.after))
        if kind.unit.startswith("W") and in_decibels and min(self.before, self.after) > 0:
            return f"{decibels(self.after / self.before):+.3g} dB"
        size = watts(abs(gap)) if kind.unit == "W" and abs(gap) >= 1 else f"{abs(gap):.3g} {kind.unit}"
        size = size if kind.unit.startswith("W") else kind.format(abs(gap))
        relative = self.before > 0 and self.after >= 0 and not kind.unit.startswith(("dB", "deg"))
        return f"{'-' if gap < 0 else '+'}{size}" + (f" ({gap / self.before:+.1%})" if relative else "")

    def __str__(self) -> str:
        label, (before, after) = (
            split_key(self.key)[0],
            (format_result(self.key, v) for v in (self.before, self.after)),
        )
        if self.before == self.after:
            return f"{label} stays {before}"
        return f"{label} goes from {before} to {after}{self.text and f', {self.text}'}"


def differences(before: Mapping[str, Any], after: Mapping[str, Any], first: list[str]) -> list[Difference]:
    """Those of `first`, and then every other number that differs by more than rounding."""
    pairs = [Difference(key, before.get(key), after.get(key)) for key in dict.fromkeys([*first, *after])]
    return [
        each
        for each in pairs
        if each.key in first
        or (
            each.key in before
            and each.before != each.after
            and not abs(each.difference or float("nan")) <= 1e-6 * abs(each.before or 0)
        )
    ]


def difference_grid(found: list[Difference], header: tuple[str, str] = ("before", "after")) -> Grid:
    rows = (
        (
            split_key(each.key)[0],
            *(format_result(each.key, v, 4) for v in (each.before, each.after)),
            each.text,
        )
        for each in found[:SHOWN]
    )
    return Grid(("", *header, "difference"), tuple(rows))
