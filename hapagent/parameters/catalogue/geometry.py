"""Where a terminal is, as seen from the platform, and what a beam covers."""

from dataclasses import replace

from hapagent.parameters.parameter import Default, Parameter, Wording
from hapagent.parameters.units import ANGLE, AREA, COUNT, FREQUENCY, LENGTH, SPEED, TIME

_GROUND = (0, 2e7)
_DELAY = replace(TIME, shown=("µs", "ms", "s"))
_LAND = replace(AREA, shown=("m²", "km²"))

PARAMETERS = (
    Parameter(
        "elevation_angle",
        "Elevation of the platform, seen from the terminal",
        ANGLE,
        (0, 90),
        aliases=(
            "elevation",
            "minimum elevation",
            "min elevation",
            "angle above the horizon",
            "angle of arrival",
        ),
        default=Default(90, "straight below the platform", (10, 90)),
        wording=Wording(
            names="elevation angle", loose="elevation", others="sun solar azimuth tilt beam", maximum="bound"
        ),
    ),
    Parameter(
        "ground_distance",
        "Distance along the ground from the point below the platform",
        LENGTH,
        _GROUND,
        aliases=("ground range", "distance from nadir", "horizontal distance", "surface distance"),
        cues=("nadir", "away", "along the surface"),
    ),
    Parameter(
        "slant_range",
        "Straight distance between the terminal and the platform",
        LENGTH,
        (1, 1e9),
        aliases=("distance", "slant distance", "link distance", "path length", "link range"),
        cues=("range",),
    ),
    Parameter(
        "nadir_angle",
        "Angle at the platform between straight down and the terminal",
        ANGLE,
        (0, 90),
        aliases=("off nadir angle", "look angle", "scan angle"),
    ),
    Parameter(
        "terminal_height",
        "Height of the terminal above sea level",
        LENGTH,
        (-500, 15_000),
        aliases=("station height", "ground height", "site altitude", "antenna height"),
        default=Default(0, "sea level"),
    ),
    Parameter(
        "horizon_distance",
        "Distance along the ground to the platform's horizon",
        LENGTH,
        _GROUND,
        aliases=("distance to the horizon", "horizon", "geometric horizon"),
    ),
    Parameter("horizon_range", "Straight distance to the platform's horizon", LENGTH, (0, 1e9)),
    Parameter("coverage_diameter", "Twice the coverage radius", LENGTH, (0, 4e7), aliases=("cell diameter",)),
    Parameter(
        "coverage_area",
        "Area within the coverage radius",
        _LAND,
        (0, 6e14),
        aliases=("covered area", "cell area"),
    ),
    Parameter("region_area", "Area of a region to cover", _LAND, (1, 6e14), aliases=("area to cover",)),
    Parameter(
        "num_platforms",
        "Platforms that cover the region in hexagonal cells",
        COUNT,
        (1, 1e12),
        aliases=("number of platforms", "number of haps"),
    ),
    Parameter(
        "beamwidth",
        "Full width of the beam at half power",
        ANGLE,
        (1e-3, 180),
        aliases=("beam width", "half power beamwidth", "3 db beamwidth", "hpbw"),
        wording=Wording(names="beamwidth|half power beamwidth"),
    ),
    Parameter(
        "footprint_radius",
        "Radius on the ground of a beam that points straight down",
        LENGTH,
        _GROUND,
        aliases=("spot radius", "beam radius"),
    ),
    Parameter(
        "footprint_diameter",
        "Diameter on the ground of a beam that points straight down",
        LENGTH,
        (0, 4e7),
        aliases=("footprint", "beam footprint", "spot size", "spot diameter", "beam diameter"),
    ),
    Parameter(
        "propagation_delay",
        "Time that the signal takes one way",
        _DELAY,
        (0, 10),
        aliases=("one way delay", "one way propagation delay", "one way latency", "time of flight"),
    ),
    Parameter(
        "round_trip_delay",
        "Time that the signal takes to the platform and back",
        _DELAY,
        (0, 20),
        aliases=(
            "round trip time",
            "round trip latency",
            "round trip propagation delay",
            "two way delay",
            "rtt",
        ),
    ),
    Parameter(
        "ground_speed",
        "Speed of the platform relative to the terminal",
        SPEED,
        (0, 2e4),
        aliases=("relative speed", "radial speed", "radial velocity", "closing speed", "orbital speed"),
    ),
    Parameter(
        "course_angle",
        "Angle between the platform's velocity and the line of sight",
        ANGLE,
        (0, 180),
        aliases=("off the line of sight", "angle to the line of sight"),
        cues=("velocity", "heading", "line of sight", "track"),
    ),
    Parameter(
        "doppler_shift",
        "Largest Doppler shift, on a heading straight toward the terminal",
        FREQUENCY,
        (0, 1e9),
        aliases=("doppler", "max doppler", "maximum doppler shift", "doppler frequency"),
    ),
    Parameter("wavelength", "Wavelength of the carrier", replace(LENGTH, shown=("mm", "m")), (1e-5, 300)),
)
