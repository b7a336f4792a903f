"""What a user may give for a parameter: a value, a sweep, a value with bounds, or a relative change."""

import math
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hapagent.errors import HapagentError, Refusal, UsageError
from hapagent.parameters.numbers import NUMBER, is_ambiguous, parse_number, plain_signs
from hapagent.parameters.parameter import Parameter
from hapagent.parameters.units import COUNT, FRACTION

MAX_SWEEP_POINTS = 10_000_000
IMPLIED = ("array_rows",)  # what `read_with_implied` may add
PLUS_MINUS = r"±|\+/?-"


@dataclass(frozen=True, eq=False)
class Sweep:
    values: NDArray[np.float64]


@dataclass(frozen=True)
class Uncertain:
    """A value known to lie between two bounds."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Change:
    """A multiple of the value in force."""

    factor: float

    def of(self, parameter: Parameter, value: float) -> float:
        if parameter.kind.unit.startswith("dB"):
            return value + 10 * math.log10(self.factor)
        return round(value * self.factor) if parameter.kind is COUNT else value * self.factor


Given = float | Sweep | Uncertain | Change


def read_given(parameter: Parameter, raw: Any) -> Given:
    """Read a number in SI, a sequence of values, or text: `20km`, `5:25:1`, `18,20,22km`, `20 ± 2`, `x2`."""
    if isinstance(raw, Sweep | Uncertain | Change):
        return raw
    if isinstance(raw, str):
        return _from_text(parameter, plain_signs(raw).strip())
    try:
        if isinstance(raw, list | tuple) or getattr(getattr(raw, "dtype", None), "kind", "") in ("O", "U"):
            raw = [parameter.parse(item) if isinstance(item, str) else item for item in raw]
        values = np.asarray(raw, dtype=float)
    except (TypeError, ValueError):
        values = np.empty(0)
    if not values.size or values.ndim > 1 or not np.isfinite(values).all() or isinstance(raw, bool):
        raise UsageError(f"{parameter.name} takes a finite number, text such as '20 km', or a list of them.")
    return Sweep(values) if values.ndim else float(values)


def read_with_implied(parameter: Parameter, raw: Any) -> dict[str, Given]:
    """The parameter's value by name, and what its spelling says besides: `8x32` antennas have 32 rows."""
    values = {parameter.name: read_given(parameter, raw)}
    if parameter.name == "num_antennas" and (sides := re.fullmatch(r"\d+ ?[x×*] ?(\d+)", str(raw).strip())):
        values["array_rows"] = float(sides[1])
    return values


def given_text(given: Given) -> str:
    """Text in SI that `read_given` reads back."""
    if isinstance(given, Change):
        return f"x{given.factor!r}"
    if isinstance(given, Uncertain):
        return f"{given.value!r} in [{given.low!r}; {given.high!r}]"
    if not isinstance(given, Sweep):
        return repr(given)
    first, last, steps = given.values[0], given.values[-1], np.diff(given.values)
    if len(steps) > 2 and steps[0] and np.allclose(steps, steps[0], rtol=1e-9, atol=0):
        return f"{first:.15g}:{last:.15g}:{abs(last - first) / len(steps):.15g}"
    return "; ".join(f"{value:.15g}" for value in given.values)


def describe_given(parameter: Parameter, given: Given) -> str:
    if isinstance(given, Change):
        return f"× {given.factor:g}"
    if isinstance(given, Uncertain):
        return f"{parameter.format(given.low)} to {parameter.format(given.high)}"
    values = given.values if isinstance(given, Sweep) else [given]
    if len(values) <= 3:
        return ", ".join(map(parameter.format, values))
    return f"{parameter.format(values[0])} to {parameter.format(values[-1])}"


def _from_text(parameter: Parameter, text: str) -> Given:
    times = re.fullmatch(r"(?i)[x×*] ?([\d.].*)|(.*\d) ?[x×]", text)
    if times or (parameter.kind is not FRACTION and re.fullmatch(r"[-+][\d.,]+ ?%", text)):
        factor = parse_number(times[1] or times[2]) if times else 1 + FRACTION.parse(text)
        if factor <= 0:
            raise UsageError(f"{parameter.name}: '{text}' leaves nothing. Give the value itself.")
        return Change(factor)
    if bounds := re.fullmatch(r"(.+) in \[(.+);(.+)\]", text):
        value, low, high = map(parameter.parse, bounds.groups())
        if not low <= value <= high:
            raise UsageError(f"{parameter.name}: in '{text}' the value must lie between its bounds.")
        return Uncertain(value, low, high)
    if len(parts := re.split(PLUS_MINUS, text)) == 2:
        return _uncertain(parameter, *parts)
    if ":" in text:
        return _range(parameter, text.split(":"))
    items = re.split(r";|, +|(?<=[^\d]),", text)
    if len(items) == 1 and "," in text and _commas_make_a_list(parameter, text):
        items = text.split(",")
    if len(items) == 1:
        return parameter.parse(text)
    return Sweep(
        np.array([parameter.parse(f"{number} {unit}") for number, unit in _with_units(parameter, items)])
    )


def _with_units(parameter: Parameter, items: list[str]) -> list[tuple[float, str]]:
    """Numbers and their units. One that has no unit takes the next that is written, or else the last."""
    pairs = []
    for item in items:
        match = re.fullmatch(rf"\s*({NUMBER})\s*([^\d\s.,].*?)?\s*", item)
        if not match:
            raise UsageError(f"{parameter.name}: '{item.strip()}' is not a number with an optional unit.")
        if is_ambiguous(match[1]) and len(items) > 1:  # for its error, if it reads two ways
            parameter.parse(item if match[2] else match[1] + items[-1].lstrip("0123456789., "))
        pairs.append((parse_number(match[1]), match[2] or ""))
    unit = next((unit for _, unit in reversed(pairs) if unit), "")
    return [(number, unit := own or unit) for number, own in reversed(pairs)][::-1]


def _commas_make_a_list(parameter: Parameter, text: str) -> bool:
    """`10,20` is a list, `65,000` and `0,85` are numbers, and `2,4` could be either."""

    def possible(items: list[str]) -> list[float]:
        try:
            pairs = _with_units(parameter, items)
            values = [parameter.kind.parse(f"{number} {unit}") for number, unit in pairs]
        except HapagentError:
            return []
        fits = all(parameter.possible[0] <= value <= parameter.possible[1] for value in values)
        return [number for number, _ in pairs] if fits else []

    if not re.fullmatch(rf"{NUMBER}\s*([^\d\s.,].*)?", text):
        return True
    listed = possible(text.split(","))
    if not listed or re.search(r"^[-+]?0,|,0\d", text):
        return False
    if not possible([text]):
        return True
    if re.search(r",\d{3}(?!\d)", text) and not listed[0] < listed[1] <= 5 * listed[0]:
        return False
    if listed[0] > listed[1]:
        return False
    if re.search(r",\d\d(?!\d)", text):
        return True
    raise UsageError(
        f"{parameter.name}: '{text}' may be one number or a list. "
        f"Write the number without a comma, or the list as '{text.replace(',', ', ')}'."
    )


def _range(parameter: Parameter, parts: list[str]) -> Sweep:
    """Both ends are included. Steps are even in the unit that is written, so also in decibels."""
    if len(parts) not in (2, 3):
        raise UsageError(f"{parameter.name}: a range is START:STOP:STEP, not '{':'.join(parts)}'.")
    pairs = _with_units(parameter, parts)
    first = parameter.kind.find_unit(pairs[0][1] or parameter.kind.unit)
    decibels = first if first and first.decibel else None
    ends = [parameter.parse(f"{number} {unit}") for number, unit in pairs[:2]]
    start, stop = map(decibels.from_si, ends) if decibels else ends
    rest = [number if decibels else parameter.parse(f"{number} {unit}") for number, unit in pairs[2:]]
    span = abs(stop - start)
    step = abs(rest[0]) if rest else _round_step(span)
    if not step or not span:
        raise UsageError(
            f"{parameter.name}: the range '{':'.join(parts)}' needs two ends and a step above 0."
        )
    if step > span * (1 + 1e-9):
        raise UsageError(
            f"{parameter.name}: in '{':'.join(parts)}' the step is longer than the range. "
            "The order is START:STOP:STEP."
        )
    if span / step >= MAX_SWEEP_POINTS:
        raise Refusal(
            f"{parameter.name}: a sweep has at most {MAX_SWEEP_POINTS:,} points. Take a larger step."
        )
    values = start + math.copysign(step, stop - start) * np.arange(math.floor(span / step + 1e-9) + 1)
    if not rest and not math.isclose(values[-1], stop):
        values = np.append(values, stop)
    values = np.clip(values, min(start, stop), max(start, stop))
    return Sweep(10 ** (values / 10) * decibels.scale if decibels else values)


def _round_step(span: float) -> float:
    """1, 2 or 5 times a power of ten, for at most ten steps."""
    base = 10.0 ** math.floor(math.log10(span / 10)) if span else 0
    return next(base * factor for factor in (1, 2, 5, 10) if base * factor * 10 >= span * (1 - 1e-9))


def _uncertain(parameter: Parameter, middle: str, spread: str) -> Uncertain:
    """`± 3%` is three points of a fraction, and three percent of anything else."""
    if spread.strip().endswith("%") and parameter.kind is not FRACTION:
        value, share = parameter.parse(middle), abs(FRACTION.parse(spread))
        return Uncertain(value, *sorted((value * (1 - share), value * (1 + share))))
    (number, unit), (half, half_unit) = _with_units(parameter, [middle, spread])
    if parameter.kind is FRACTION and number <= 1 and "%" not in middle and half_unit == "%":
        unit = ""
    value, found = parameter.parse(f"{number} {unit}"), parameter.kind.find_unit(unit)
    if half_unit.lower() == "db" and found and found.decibel:
        half_unit = unit
    if half_unit == unit:
        ends = [parameter.parse(f"{number + sign * half} {unit}") for sign in (-1, 1)]
    else:
        ends = [value + sign * parameter.parse(f"{half} {half_unit}") for sign in (-1, 1)]
    return Uncertain(value, min(ends), max(ends))
