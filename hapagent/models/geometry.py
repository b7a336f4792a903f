"""Where the terminal is, on a round Earth. Any one measure of its place gives the others."""

import numpy as np

from hapagent.models.relation import When, relation, stated
from hapagent.parameters.options import Options
from hapagent.parameters.table import Table
from hapagent.solvers.arrays import Floats
from hapagent.solvers.physics import MEAN_EARTH_RADIUS, SPEED_OF_LIGHT
from hapagent.solvers.radio import geometry
from hapagent.validators.limit import Limit

#: The measures of a terminal's place. With only a coverage radius, it is at the edge.
PLACES = ("elevation_angle", "ground_distance", "slant_range", "nadir_angle")
HEXAGON = 1.5 * 3**0.5 / np.pi  # its area over that of the circle around it

_ABOVE = Limit(
    "platform is above the terminal",
    lambda altitude, terminal_height: altitude > terminal_height,
    "{altitude} is not above {terminal_height}. Raise --altitude.",
)
_IN_VIEW = Limit(
    "platform is in view",
    lambda elevation_angle: elevation_angle >= -1e-9,
    "At that distance {altitude} is below the horizon. Come closer, or raise --altitude.",
)
_HITS_THE_EARTH = Limit(
    "ray reaches the ground",
    lambda altitude, nadir_angle, terminal_height: (
        nadir_angle <= geometry.nadir_angle(altitude, 0, terminal_height)
    ),
    "From {altitude}, a ray at {nadir_angle} passes above the horizon. Lower --nadir-angle.",
)
_REACHES = Limit(
    "range reaches the platform",
    lambda altitude, slant_range, terminal_height: slant_range >= (altitude - terminal_height) * (1 - 1e-9),
    "{slant_range} is less than the height of the platform, {altitude}. Change one of them.",
)


def placed(table: Table, options: Options) -> bool:
    return any(map(table.from_user, (*PLACES, "coverage_radius")))


def _all(*names: str) -> When:
    return lambda table, options: all(name in table for name in names)


@relation(
    "tan ε = (cos γ − R / (R + h)) / sin γ,  γ = ground distance / R",
    when=stated("ground_distance"),
    limits=(_ABOVE, _IN_VIEW),
)
def elevation_angle(altitude: Floats, ground_distance: Floats, terminal_height: Floats) -> Floats:
    return geometry.elevation_at(altitude, ground_distance, terminal_height)


_OF_RANGE = "sin ε = (h² + 2 R h − d²) / (2 R d)"


# A range that is short of an altitude which nobody stated is taken as straight up.
@relation(_OF_RANGE, gives="elevation_angle", when=stated("slant_range"), limits=(_IN_VIEW,))
@relation(
    _OF_RANGE, gives="elevation_angle", when=_all("slant_range", "altitude"), limits=(_REACHES, _IN_VIEW)
)
def _elevation_of_range(altitude: Floats, slant_range: Floats, terminal_height: Floats) -> Floats:
    return geometry.elevation_at_range(altitude, slant_range, terminal_height)


@relation(
    "cos ε = sin θ (R + h) / R",
    gives="elevation_angle",
    when=stated("nadir_angle"),
    limits=(_ABOVE, _HITS_THE_EARTH),
)
def _elevation_of_nadir_angle(altitude: Floats, nadir_angle: Floats, terminal_height: Floats) -> Floats:
    return geometry.elevation_at_nadir_angle(altitude, nadir_angle, terminal_height)


@relation(
    "tan ε = (cos γ − R / (R + h)) / sin γ,  γ = coverage radius / R",
    gives="elevation_angle",
    when=lambda table, options: table.from_user("coverage_radius"),
    limits=(_ABOVE, _IN_VIEW),
)
def _elevation_at_the_edge(altitude: Floats, coverage_radius: Floats, terminal_height: Floats) -> Floats:
    return elevation_angle(altitude, coverage_radius, terminal_height)


@relation(
    "(R + h)² = R² + d² + 2 R d sin ε",
    when=_all("slant_range", "elevation_angle"),
    note="from the range and the elevation",
    estimate=True,
)
def altitude(slant_range: Floats, elevation_angle: Floats, terminal_height: Floats) -> Floats:
    radius, angle = MEAN_EARTH_RADIUS + terminal_height, np.radians(elevation_angle)
    return np.hypot(radius + slant_range * np.sin(angle), slant_range * np.cos(angle)) - MEAN_EARTH_RADIUS


_RANGE = "d = √(R² sin²ε + h² + 2 R h) − R sin ε,  R = 6,371 km", "3GPP TR 38.811, eq. 6.6-3"


# A given range can contradict only another measure that is given too.
@relation(*_RANGE, limits=(_ABOVE,), estimate=True)
@relation(*_RANGE, when=stated(*PLACES), limits=(_ABOVE,))
def slant_range(altitude: Floats, elevation_angle: Floats, terminal_height: Floats) -> Floats:
    return geometry.slant_range(altitude, elevation_angle, terminal_height)


@relation("sin θ = cos ε R / (R + h)", limits=(_ABOVE,))
def nadir_angle(altitude: Floats, elevation_angle: Floats, terminal_height: Floats) -> Floats:
    return geometry.nadir_angle(altitude, elevation_angle, terminal_height)


@relation(
    "s = R (90° − ε − θ)", gives="coverage_radius", when=stated(*PLACES), limits=(_ABOVE,), estimate=True
)
@relation("s = R (90° − ε − θ)", limits=(_ABOVE,))
def ground_distance(altitude: Floats, elevation_angle: Floats, terminal_height: Floats) -> Floats:
    return geometry.ground_distance(altitude, elevation_angle, terminal_height)


@relation(
    "s = R acos(R / (R + h)),  d = √(h² + 2 R h)", gives="horizon_distance horizon_range", limits=(_ABOVE,)
)
def _horizon(altitude: Floats, terminal_height: Floats) -> tuple[Floats, Floats]:
    return ground_distance(altitude, 0, terminal_height), slant_range(altitude, 0, terminal_height)


@relation(
    "the ground distance at half the beamwidth from nadir",
    gives="coverage_radius",
    when=stated("beamwidth"),
    estimate=True,
)
@relation("the ground distance at half the beamwidth from nadir, or the horizon", limits=(_ABOVE,))
def footprint_radius(altitude: Floats, beamwidth: Floats, terminal_height: Floats) -> Floats:
    edge = _elevation_of_nadir_angle(altitude, beamwidth / 2, terminal_height)
    return ground_distance(altitude, edge, terminal_height)


@relation("")
def footprint_diameter(footprint_radius: Floats) -> Floats:
    return 2 * footprint_radius


@relation("")
def coverage_diameter(coverage_radius: Floats) -> Floats:
    return 2 * coverage_radius


@relation("A = 2π R² (1 − cos(r / R))")
def coverage_area(coverage_radius: Floats) -> Floats:
    return geometry.cap_area(coverage_radius)


@relation("n = ⌈region / (0.827 A)⌉, for hexagons that leave no gap")
def num_platforms(region_area: Floats, coverage_area: Floats) -> Floats:
    return np.ceil(region_area / (HEXAGON * coverage_area))


@relation("τ = d / c")
def propagation_delay(slant_range: Floats) -> Floats:
    return slant_range / SPEED_OF_LIGHT


@relation("RTT = 2 τ")
def round_trip_delay(propagation_delay: Floats) -> Floats:
    return 2 * propagation_delay


@relation("λ = c / f")
def wavelength(carrier_frequency: Floats) -> Floats:
    return SPEED_OF_LIGHT / carrier_frequency


@relation("f = c / λ", when=stated("wavelength"), estimate=True)
def carrier_frequency(wavelength: Floats) -> Floats:
    return SPEED_OF_LIGHT / wavelength


@relation("", when=stated("airspeed"), note="the airspeed, in still air", origin="assumed", estimate=True)
def ground_speed(airspeed: Floats) -> Floats:
    return airspeed


@relation("f_D = f v cos ψ / c", gives="doppler_shift", when=stated("course_angle"))
def _doppler_on_course(carrier_frequency: Floats, ground_speed: Floats, course_angle: Floats) -> Floats:
    return carrier_frequency * ground_speed * np.abs(np.cos(np.radians(course_angle))) / SPEED_OF_LIGHT


@relation("f_D = f v sin θ / c; with no place for the terminal, sin θ = 1", needs={"nadir_angle": placed})
def doppler_shift(
    carrier_frequency: Floats, ground_speed: Floats, nadir_angle: Floats | None = None
) -> Floats:
    toward = 1 if nadir_angle is None else np.sin(np.radians(nadir_angle))
    return carrier_frequency * ground_speed * toward / SPEED_OF_LIGHT
