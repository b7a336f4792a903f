"""Each value against its own range, and the altitudes that a HAP study covers."""

from typing import Any

from hapagent.parameters.parameter import Parameter
from hapagent.parameters.table import Row
from hapagent.parameters.units import COUNT, FRACTION
from hapagent.validators.check import Check
from hapagent.validators.limit import Limit

HAP_ALTITUDES = (10_000, 35_000)
USUAL_HAP_ALTITUDES = (17_000, 25_000)


def check_range(row: Row) -> Check:
    parameter, name = row.parameter, f"{row.parameter.label} is in range"

    def span(ends: tuple[float, float]) -> str:
        return " to ".join(parameter.format(end) for end in ends)

    if not parameter.possible[0] <= row.value <= parameter.possible[1]:
        fix = f"Set it with {parameter.flag} and its unit; a bare number is in {parameter.kind.unit}."
        if parameter.kind.unit == "1":
            fix = f"Set it with {parameter.flag}" + (
                ", as 0.85 or 85%." if parameter.kind is FRACTION else "."
            )
        return Check(name, "fail", f"{row} is outside the possible {span(parameter.possible)}. {fix}")
    if parameter.kind is COUNT and row.value != round(row.value):
        return Check(name, "fail", f"{row} is not a whole number. Set it with {parameter.flag}.")
    usual = parameter.usual or parameter.possible
    if not usual[0] <= row.value <= usual[1]:
        return Check(name, "warn", f"{row} is outside the usual {span(usual)}.")
    return Check(name, "pass")


def in_range(parameter: Parameter, values: Any, *, usual: bool = False) -> Any:
    """`check_range` for an array: where it does not fail, or with `usual`, where it passes."""
    low, high = (usual and parameter.usual) or parameter.possible
    inside = bool(low <= values.min() and values.max() <= high) or (low <= values) & (values <= high)
    return inside & (values == values.round()) if parameter.kind is COUNT else inside


HAP_ALTITUDE = (
    Limit(
        "altitude is a HAP's",
        lambda altitude: (HAP_ALTITUDES[0] <= altitude) & (altitude <= HAP_ALTITUDES[1]),
        "{altitude} is outside the 10 to 35 km that this model covers. Set it with its unit, as in "
        "--altitude 20km.",
    ),
    Limit(
        "altitude is a HAP's",
        lambda altitude: (USUAL_HAP_ALTITUDES[0] <= altitude) & (altitude <= USUAL_HAP_ALTITUDES[1]),
        "{altitude} is outside the 17 to 25 km where HAPs usually fly.",
        "warn",
    ),
)
