"""What the downlink does to others on the ground, against limits that the user gives.

The point on the ground is where the terminal would be. The beam points at it unless it lies beyond a stated
coverage radius; then the beam points at the nearest edge of the coverage.
"""

import numpy as np

from hapagent.errors import UsageError
from hapagent.models.geometry import PLACES
from hapagent.models.propagation import total
from hapagent.models.relation import relation, stated
from hapagent.models.terminals import array_at
from hapagent.parameters.options import Option, Options
from hapagent.parameters.table import Table
from hapagent.parameters.units import ANGLE, GAIN
from hapagent.solvers.arrays import FloatArray, Floats
from hapagent.solvers.physics import THERMAL_NOISE_PSD, decibels, from_decibels
from hapagent.solvers.radio import geometry
from hapagent.solvers.radio.antennas import beam_loss
from hapagent.solvers.radio.gas import gas_loss as gas_along
from hapagent.solvers.roots import find_roots
from hapagent.validators.limit import Limit

REFERENCE_BANDWIDTH = 1e6  # Hz
PFD_MASK = Option(
    "pfd_mask",
    "Limits in dBW/m²/MHz by elevation, joined by straight lines: 0=-145,5=-145,25=-127.",
    "text",
)
_BEFORE_THE_HORIZON = Limit(
    "separation is within the horizon",
    lambda coverage_radius, separation_distance, altitude, terminal_height: (
        coverage_radius + separation_distance < geometry.ground_distance(altitude, 0, terminal_height) - 1
    ),
    "I/N is over its limit all the way to the horizon, so this is the distance to it. What bends beyond the "
    "horizon is not modelled.",
    "warn",
)
_WITHIN_THE_HORIZON = Limit(
    "coverage is within the horizon",
    lambda coverage_radius, altitude, terminal_height: (
        coverage_radius <= geometry.ground_distance(altitude, 0, terminal_height) + 1
    ),
    "{coverage_radius} is beyond the horizon of {altitude}. Lower --coverage-radius.",
)


def read_mask(text: str) -> tuple[FloatArray, FloatArray]:
    """The elevations [deg] and limits [dBW/m²/MHz] of a mask's corners."""
    corners = [corner.split("=") for corner in str(text).split(",")]
    if any(len(corner) != 2 for corner in corners):
        raise UsageError(f"--pfd-mask lists elevation=limit, as in 0=-145,5=-145,25=-127; not '{text}'.")
    angles, limits = np.array([(ANGLE.parse(angle), GAIN.parse(limit)) for angle, limit in corners]).T
    if np.any(np.diff([0, *angles, 90]) < 0) or not np.all((limits > -300) & (limits < 0)):
        raise UsageError("--pfd-mask needs elevations that rise from 0° to 90°, and limits from -300 to 0.")
    return angles, limits


def _outside(table: Table, options: Options) -> bool:
    return table.from_user("coverage_radius") and stated(*PLACES)(table, options)


def _off_axis(table: Table, options: Options) -> bool:
    return _outside(table, options) or "off_axis_angle" in table


@relation(
    "ψ = the nadir angle of the point, less that of the coverage's edge",
    limits=(_WITHIN_THE_HORIZON,),
    estimate=True,
)
def off_axis_angle(
    nadir_angle: Floats, coverage_radius: Floats, altitude: Floats, terminal_height: Floats
) -> Floats:
    edge = geometry.elevation_at(altitude, coverage_radius, terminal_height)
    return np.maximum(nadir_angle - geometry.nadir_angle(altitude, edge, terminal_height), 0)


@relation(
    "3 (ψ / ψ_b)² down to sidelobes at 25 dB, then 60 log ψ",
    "ITU-R F.1891",
    needs={"array_gain": array_at(uplink=False)},
    estimate=True,
)
def off_axis_loss(off_axis_angle: Floats, transmit_gain: Floats, array_gain: Floats | None = None) -> Floats:
    return beam_loss(off_axis_angle, total(transmit_gain, array_gain))


@relation("S = EIRP / (4π d² L_off-axis)", needs={"off_axis_loss": _off_axis})
def flux_density(eirp: Floats, slant_range: Floats, off_axis_loss: Floats | None = None) -> Floats:
    return eirp * from_decibels(-total(off_axis_loss)) / (4 * np.pi * slant_range**2)


@relation("PFD = S / max(B, 1 MHz)")
def power_flux_density(flux_density: Floats, bandwidth: Floats) -> Floats:
    return flux_density / np.maximum(bandwidth, REFERENCE_BANDWIDTH)


@relation(
    "",
    options=(PFD_MASK,),
    when=lambda table, options: options["pfd_mask"],
    note="from your mask",
    estimate=True,
)
def pfd_limit(elevation_angle: Floats, pfd_mask: str) -> Floats:
    return from_decibels(np.interp(elevation_angle, *read_mask(pfd_mask))) / REFERENCE_BANDWIDTH


@relation("margin = limit / PFD")
def pfd_margin(power_flux_density: Floats, pfd_limit: Floats) -> Floats:
    return decibels(pfd_limit / power_flux_density)


@relation("I/N = PFD λ² G_v / (4π L_gas isolation k T_0 F_v)")
def interference_to_noise(
    power_flux_density: Floats,
    wavelength: Floats,
    gas_loss: Floats,
    victim_gain: Floats,
    victim_noise_figure: Floats,
    isolation: Floats,
) -> Floats:
    collected = power_flux_density * wavelength**2 / (4 * np.pi)
    return decibels(collected / THERMAL_NOISE_PSD) + victim_gain - victim_noise_figure - gas_loss - isolation


@relation(
    "the ground distance at which I/N falls to its limit, less the coverage radius",
    needs={"array_gain": array_at(uplink=False)},
    limits=(_WITHIN_THE_HORIZON, _BEFORE_THE_HORIZON),
    estimate=True,
)
def separation_distance(
    eirp: Floats,
    bandwidth: Floats,
    transmit_gain: Floats,
    carrier_frequency: Floats,
    wavelength: Floats,
    coverage_radius: Floats,
    altitude: Floats,
    terminal_height: Floats,
    vapour_density: Floats,
    victim_gain: Floats,
    victim_noise_figure: Floats,
    isolation: Floats,
    interference_limit: Floats,
    array_gain: Floats | None = None,
) -> Floats:
    def excess(distance: Floats) -> FloatArray:
        elevation = np.maximum(geometry.elevation_at(altitude, distance, terminal_height), 0)
        ray = altitude, elevation, terminal_height
        angle = off_axis_angle(geometry.nadir_angle(*ray), coverage_radius, altitude, terminal_height)
        flux = flux_density(eirp, geometry.slant_range(*ray), off_axis_loss(angle, transmit_gain, array_gain))
        gas = gas_along(carrier_frequency, elevation, altitude, vapour_density, terminal_height)
        victim = victim_gain, victim_noise_figure, isolation
        ratio = interference_to_noise(power_flux_density(flux, bandwidth), wavelength, gas, *victim)
        return np.asarray(ratio - interference_limit)

    horizon = geometry.ground_distance(altitude, 0, terminal_height)
    near, far = excess(coverage_radius), excess(horizon)
    found = find_roots(excess, coverage_radius + 0 * near, horizon + 0 * near, 1e-10)[0]
    return np.where(near <= 0, 0, np.where(far >= 0, horizon, found) - coverage_radius)
