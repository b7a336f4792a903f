"""Quantities against each other: the limits that hold for any table, whatever it is used for."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from hapagent.parameters.table import Table
from hapagent.parameters.units import POWER, POWER_DENSITY, VOLUME
from hapagent.solvers.arrays import Floats
from hapagent.solvers.atmosphere import CEILING, standard_air
from hapagent.solvers.physics import THERMAL_NOISE_PSD, cylinder_volume, decibels
from hapagent.validators.check import Check
from hapagent.validators.limit import Limit, check_limits

NOISE_ROUNDING_DB = 1.0  # a printed noise floor may be rounded down by this much
UNUSUAL_NOISE_DB = 20.0
ROUNDED_AIR, POSSIBLE_AIR = 0.03, 0.25  # printed figures are rounded; real air departs from the standard
MAX_MACH = 0.3


def _fullness(hull_length: Floats, hull_diameter: Floats, hull_volume: Floats) -> Floats:
    return hull_volume / cylinder_volume(hull_length, hull_diameter)


def _misfit(table: Table) -> str:
    length, diameter, volume = table["hull_length"], table["hull_diameter"], table.row("hull_volume")
    most, hull = cylinder_volume(length, diameter), f"a {length:.4g} m × {diameter:.4g} m hull"
    fix = "Set it yourself with --hull-volume, or leave it out to derive it from the hull's shape."
    if volume.origin == "user":
        fix = "Set --hull-length and --hull-diameter to suit, or leave --hull-volume out to derive it."
    if volume.value > most:
        return f"{volume} cannot fit {hull}, which holds {VOLUME.format(most)} at most. {fix}"
    if volume.value < most / 3:
        return f"{volume} is too small for {hull}: even a cone holds {VOLUME.format(most / 3)}. {fix}"
    return f"{volume} fills {volume.value / most:.0%} of {hull}'s cylinder; about 65% is usual."


def _air_gap(altitude: Floats, value: Floats, field: str) -> Floats:
    """From the standard atmosphere, at whichever of geometric and geopotential altitude is nearer."""
    both = (standard_air(np.clip(altitude, 0, CEILING), geometric=geometric) for geometric in (False, True))
    gap = np.minimum(*(abs(value / getattr(air, field) - 1) for air in both))
    return np.where(altitude <= CEILING, gap, 0)


def _air_limits(name: str, gap: Any) -> Iterator[Limit]:
    def message(table: Table) -> str:
        row, altitude, field = table.row(name), table.row("altitude"), name.removeprefix("air_")
        standard = row.parameter.format(float(getattr(standard_air(altitude.value), field)), 4)
        off = float(gap(altitude.value, row.value))
        fix = f" Correct one of them, or leave {name} out to derive it." * (off > POSSIBLE_AIR)
        return f"{row} is {off:.0%} from the standard atmosphere's {standard} at {altitude}.{fix}"

    claim = f"{name.replace('_', ' ')} matches the altitude"
    return Limit.within(claim, gap, (0, POSSIBLE_AIR), (0, ROUNDED_AIR), message)


def _noise_limits(name: str, excess: Any) -> Iterator[Limit]:
    def message(table: Table) -> str:
        row, width = table.row(name), table["bandwidth"] if name == "noise_power" else 1
        floor, above = (
            POWER_DENSITY.format(THERMAL_NOISE_PSD),
            decibels(row.value / THERMAL_NOISE_PSD / width),
        )
        if name == "noise_power":
            floor = f"{POWER.format(THERMAL_NOISE_PSD * width, 4)} in {table.row('bandwidth')}"
        if above > 0:
            return f"{row} is {above:.0f} dB above thermal noise, {floor}."
        fix = f"Set {row.parameter.flag}, or leave it out to derive it."
        return f"{row} is {-above:.0f} dB below thermal noise, {floor}. {fix}"

    claim, least = f"{name.replace('_', ' ')} is at least thermal", -NOISE_ROUNDING_DB
    return Limit.within(claim, excess, (least, np.inf), (least, UNUSUAL_NOISE_DB), message)


def _noise_agrees(noise_power: Floats, noise_psd: Floats, bandwidth: Floats, noise_figure: Floats = 0) -> Any:
    excess = decibels(noise_power / (noise_psd * bandwidth))
    return np.minimum(abs(excess), abs(excess - noise_figure)) <= NOISE_ROUNDING_DB


def _speed_of_sound(altitude: Floats) -> Floats:
    return standard_air(np.clip(altitude, 0, CEILING)).speed_of_sound


CONSISTENCY = (
    Limit(
        "hull is longer than it is wide",
        lambda hull_length, hull_diameter: hull_length >= hull_diameter,
        "{hull_length} is less than {hull_diameter}.",
        "warn",
    ),
    *Limit.within("hull volume fits its box", _fullness, (1 / 3, 1), (0.5, 0.85), _misfit),
    *_air_limits("air_density", lambda altitude, air_density: _air_gap(altitude, air_density, "density")),
    *_air_limits(
        "air_viscosity", lambda altitude, air_viscosity: _air_gap(altitude, air_viscosity, "viscosity")
    ),
    Limit(
        "flow is incompressible",
        # No air of the standard is cold enough for sound to be slower than 270 m/s.
        lambda altitude, airspeed: (
            np.max(airspeed) <= 270 * MAX_MACH or airspeed <= MAX_MACH * _speed_of_sound(altitude)
        ),
        lambda table: (
            f"{table.row('airspeed')} is Mach {table['airspeed'] / _speed_of_sound(table['altitude']):.2f}"
            f"; the models hold to Mach {MAX_MACH}. Lower --airspeed."
        ),
    ),
    *_noise_limits(
        "noise_power", lambda noise_power, bandwidth: decibels(noise_power / THERMAL_NOISE_PSD / bandwidth)
    ),
    *_noise_limits("noise_psd", lambda noise_psd: decibels(noise_psd / THERMAL_NOISE_PSD)),
    Limit(
        "noise power matches its density",
        _noise_agrees,
        lambda table: (
            f"{table.row('noise_power')} differs from {table.row('noise_psd')} over the bandwidth, "
            f"{POWER.format(table['noise_psd'] * table['bandwidth'], 4)}."
        ),
        "warn",
    ),
    Limit(
        "bandwidth fits its carrier",
        lambda bandwidth, carrier_frequency: bandwidth < 2 * carrier_frequency,
        "{bandwidth} does not fit about {carrier_frequency}. Check both units.",
    ),
    Limit(
        "transmit power fits the RF budget",
        lambda transmit_power, comm_power, pa_efficiency=1: (
            transmit_power <= comm_power * pa_efficiency * (1 + 1e-9)
        ),
        lambda table: (
            f"{table.row('transmit_power')} is more than the "
            f"{POWER.format(table['comm_power'] * (table.get('pa_efficiency') or 1))} that "
            f"{table.row('comm_power')} can radiate. Lower --transmit-power or raise --comm-power."
        ),
    ),
)


def check_consistency(table: Table) -> list[Check]:
    """The table's rows must each be in range already."""
    return check_limits(CONSISTENCY, table)


def cross_check_air(table: Table) -> Iterator[Check]:
    """A document's own density and viscosity against its own altitude. They feed nothing, so only warn."""
    names = [name for name in ("altitude", "air_density", "air_viscosity") if name in table]
    cited = (row for row in (*table, *table.displaced) if row.origin == "document" and row.name in names)
    for check in check_consistency(Table().with_rows(cited)):
        message = check.message and f"{check.message.partition(' Correct')[0]} It was not used."
        yield Check(f"the document's {check.name}", "pass" if check.status == "pass" else "warn", message)
