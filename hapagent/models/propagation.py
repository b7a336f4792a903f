"""What is lost between the antennas: to distance, gas, weather, and the ground about the terminal."""

from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from statistics import NormalDist

import numpy as np

from hapagent.errors import require_extra
from hapagent.models.geometry import placed
from hapagent.models.relation import relation, stated
from hapagent.models.terminals import known
from hapagent.parameters.options import Option, Options
from hapagent.parameters.table import Table
from hapagent.solvers.arrays import Floats
from hapagent.solvers.physics import SPEED_OF_LIGHT
from hapagent.solvers.radio import buildings, climate, gas, geometry, weather
from hapagent.solvers.radio.tr38811 import fading_at
from hapagent.validators.limit import Limit

DEFAULT_ENVIRONMENT = "rural"
RAIN = ("rain_rate", "specific_rain_attenuation", "rain_path", "rain_coefficient", "rain_exponent")
AVAILABILITY = ("link_availability", "availability")

CLEAR_SKY = Option("clear_sky", "Leave out the weather of the place.")
ENVIRONMENT = Option(
    "environment",
    f"The ground about the terminal, for TR 38.811's fading. [default: {DEFAULT_ENVIRONMENT}]",
    "text",
    choices=("rural", "suburban", "urban", "dense-urban"),
)
BLOCKED = Option("blocked", "The terminal has no line of sight, so clutter loss applies.")
INDOORS = Option("indoors", "The terminal is in a building.")
BUILDING = Option(
    "building",
    "The kind of building; implies --indoors. [default: traditional]",
    "text",
    choices=tuple(buildings.BUILDINGS),
)


def _band(claim: str, low: float, high: float, message: str) -> Limit:
    return Limit(
        claim,
        lambda carrier_frequency: (low <= carrier_frequency) & (carrier_frequency <= high),
        message,
        "warn",
    )


_FAR_FIELD = Limit(
    "range is beyond a wavelength",
    lambda slant_range, carrier_frequency: slant_range * carrier_frequency >= SPEED_OF_LIGHT,
    "{slant_range} is within a wavelength at {carrier_frequency}, where free-space loss has no meaning.",
)
_GAS_LINES = Limit(
    "gas model covers the band",
    lambda carrier_frequency: carrier_frequency <= 1e12,
    "{carrier_frequency} is above 1 THz, where ITU-R P.676 ends. Lower it, or give --gas-loss.",
)
_NO_WEATHER = _band(
    "weather matters little",
    0,
    6e9,
    "This is for a clear sky, and at {carrier_frequency:value} rain can take far more. Give --rain-rate, "
    "or a place and an availability, which need the 'itu' extra.",
)
_SOMEWHERE = Limit(
    "the climate is known",
    lambda rain_rate: rain_rate >= 0,
    "An availability depends on the climate. Give --place, or --latitude and --longitude, or the --rain-rate "
    "that is exceeded for 0.01% of the year.",
)
_RAIN_BAND = _band(
    "rain model covers the band", 0, 55e9, "ITU-R P.618's rain model is tested to 55 GHz only."
)
_LOW = Limit(
    "weather models cover the elevation",
    lambda elevation_angle: elevation_angle >= weather.LOWEST_ELEVATION,
    "Below 5° of elevation, scintillation is taken as at 5°, and real fades are deeper.",
    "warn",
)
_ENTRY_BAND = _band("entry loss covers the band", 8e7, 1e11, "ITU-R P.2109 covers 80 MHz to 100 GHz only.")
TABULATED_BAND = Limit(
    "fading figures cover the band",
    lambda carrier_frequency: (
        (abs(carrier_frequency - 2.75e9) <= 1.25e9) | (abs(carrier_frequency - 24e9) <= 7e9)
    ),
    "TR 38.811 tabulates the S and Ka bands only. {carrier_frequency} takes the S-band figures below 6 GHz "
    "and the Ka-band ones above.",
    "warn",
)
_TABULATED_ANGLE = Limit(
    "fading figures cover the elevation",
    lambda elevation_angle: elevation_angle >= 10 - 1e-9,
    "TR 38.811 starts at 10° of elevation, whose figures flatter a lower path.",
    "warn",
)


@cache
def has_maps() -> bool:
    return find_spec("itur") is not None


def at_a_place(table: Table, options: Options) -> bool:
    """Whether the climate is a place's. Without the maps a place has a clear sky, unless more is asked."""
    asked = stated(*AVAILABILITY)(table, options)
    return "longitude" in table and not options["clear_sky"] and (has_maps() or asked)


def _by_statistics(table: Table, options: Options) -> bool:
    """Whether losses are those of a share of the year, and not of one given rain."""
    return stated(*AVAILABILITY)(table, options) or not stated(*RAIN)(table, options)


def _yearly_weather(table: Table, options: Options) -> bool:
    return at_a_place(table, options) and _by_statistics(table, options)


def has_rain(table: Table, options: Options) -> bool:
    return at_a_place(table, options) or stated("rain_loss", *RAIN, *AVAILABILITY)(table, options)


def _has_weather(table: Table, options: Options) -> bool:
    return has_rain(table, options) or stated("cloud_loss", "scintillation_loss")(table, options)


def _mapped(lookup: Callable[..., Floats], *where: Floats) -> Floats:
    require_extra("itur", "itu", "The weather of a place, unlike a clear sky,")
    return lookup(*where)


def _wet_share(availability: Floats) -> Floats:
    """Below 1% of the year, the rain's figure holds most of the gas and cloud (P.618, section 2.5)."""
    return np.maximum(1 - availability, 0.01)


@relation("L_fs = (4π d f / c)²", "ITU-R P.525", limits=(_FAR_FIELD,))
def free_space_loss(slant_range: Floats, carrier_frequency: Floats) -> Floats:
    return geometry.free_space_loss(slant_range, carrier_frequency)


@relation("", when=stated("availability"), estimate=True)
def link_availability(availability: Floats) -> Floats:
    return availability


@relation("", when=at_a_place, options=(CLEAR_SKY,), note="the ground there, by ITU-R P.1511", estimate=True)
def terminal_height(latitude: Floats, longitude: Floats) -> Floats:
    return _mapped(climate.ground_height, latitude, longitude)


@relation("", when=_yearly_weather, note="matches ITU-R P.836's column there", estimate=True)
def vapour_density(
    latitude: Floats, longitude: Floats, link_availability: Floats, terminal_height: Floats
) -> Floats:
    return _mapped(
        climate.vapour_density, latitude, longitude, _wet_share(link_availability), terminal_height
    )


@relation(
    "L_gas = ∫ γ ds, line by line along the refracted ray",
    "ITU-R P.676, annex 1",
    limits=(_GAS_LINES,),
    estimate=True,
)
def gas_loss(
    carrier_frequency: Floats,
    elevation_angle: Floats,
    altitude: Floats,
    vapour_density: Floats,
    terminal_height: Floats,
    slant_range: Floats | None = None,
) -> Floats:
    top = altitude if slant_range is None else np.minimum(altitude, terminal_height + slant_range)
    return gas.gas_loss(carrier_frequency, elevation_angle, top, vapour_density, terminal_height)


@relation("γ = 0.182 f Σ S F", "ITU-R P.676, annex 1", limits=(_GAS_LINES,), estimate=True)
def specific_gas_attenuation(
    carrier_frequency: Floats, vapour_density: Floats, terminal_height: Floats
) -> Floats:
    return 1000 * gas.ground_attenuation(carrier_frequency, vapour_density, terminal_height)


@relation(
    "",
    when=lambda table, options: "longitude" in table and not options["clear_sky"],
    note="for 0.01% of the year there, by ITU-R P.837",
    estimate=True,
)
def rain_rate(latitude: Floats, longitude: Floats) -> Floats:
    return _mapped(climate.rain_rate, latitude, longitude)


@relation("", gives="rain_rate", when=stated(*AVAILABILITY), limits=(_SOMEWHERE,), estimate=True)
def _rain_of_nowhere() -> Floats:
    return np.float64(np.nan)


@relation("", when=at_a_place, note="there, by ITU-R P.839", estimate=True)
def rain_height(latitude: Floats, longitude: Floats) -> Floats:
    return _mapped(climate.rain_height, latitude, longitude)


@relation(
    "k and α by frequency and polarisation; with no place for the terminal, on a level path",
    "ITU-R P.838-3",
    gives="rain_coefficient rain_exponent",
    needs={"elevation_angle": placed},
    estimate=True,
)
def _rain_coefficients(
    carrier_frequency: Floats, polarisation_tilt: Floats, elevation_angle: Floats | None = None
) -> tuple[Floats, Floats]:
    elevation = 0 if elevation_angle is None else elevation_angle
    return weather.rain_coefficients(carrier_frequency, elevation, polarisation_tilt)


@relation("γ_R = k R^α", "ITU-R P.838-3")
def specific_rain_attenuation(rain_coefficient: Floats, rain_exponent: Floats, rain_rate: Floats) -> Floats:
    return rain_coefficient * rain_rate**rain_exponent


@relation(
    "L_E: the path below the rain's top, adjusted for the size of rain cells",
    "ITU-R P.618-13, section 2.2.1.1",
    limits=(_RAIN_BAND,),
    estimate=True,
)
def rain_path(
    specific_rain_attenuation: Floats,
    carrier_frequency: Floats,
    elevation_angle: Floats,
    rain_height: Floats,
    altitude: Floats,
    terminal_height: Floats,
    latitude: Floats,
) -> Floats:
    depth = np.minimum(rain_height, altitude) - terminal_height
    return weather.effective_rain_path(
        specific_rain_attenuation, carrier_frequency, elevation_angle, depth, latitude
    )


@relation(
    "L_rain = γ_R L_E, scaled from 0.01% of the year to the availability",
    "ITU-R P.618-13, section 2.2.1.1",
    when=_by_statistics,
    estimate=True,
)
def rain_loss(
    specific_rain_attenuation: Floats,
    rain_path: Floats,
    link_availability: Floats,
    elevation_angle: Floats,
    latitude: Floats,
) -> Floats:
    loss = _loss_in_rain(specific_rain_attenuation, rain_path)
    return weather.rain_loss_exceeded(loss, 1 - link_availability, elevation_angle, latitude)


@relation("L_rain = γ_R L_E", gives="rain_loss")
def _loss_in_rain(specific_rain_attenuation: Floats, rain_path: Floats) -> Floats:
    return specific_rain_attenuation * rain_path / 1000


@relation("L_cloud = K_l L_red / sin ε", "ITU-R P.840-7", estimate=True)
def cloud_loss(
    latitude: Floats,
    longitude: Floats,
    link_availability: Floats,
    carrier_frequency: Floats,
    elevation_angle: Floats,
) -> Floats:
    water = _mapped(climate.cloud_water, latitude, longitude, _wet_share(link_availability))
    slant = weather.path_through(weather.CLOUD_DEPTH, elevation_angle) / weather.CLOUD_DEPTH
    return climate.cloud_coefficient(carrier_frequency) * water * slant


@relation(
    "L_scint = a(p) σ_ref f^(7/12) g(x) / sin^1.2 ε",
    "ITU-R P.618-13, section 2.4.1",
    needs=dict.fromkeys(("dish_diameter", "aperture_efficiency"), known("dish_diameter")),
    limits=(_LOW,),
    estimate=True,
)
def scintillation_loss(
    latitude: Floats,
    longitude: Floats,
    link_availability: Floats,
    carrier_frequency: Floats,
    elevation_angle: Floats,
    dish_diameter: Floats | None = None,
    aperture_efficiency: Floats | None = None,
) -> Floats:
    wet = _mapped(climate.wet_refractivity, latitude, longitude)
    aperture = (
        0
        if dish_diameter is None or aperture_efficiency is None
        else dish_diameter * aperture_efficiency**0.5
    )
    return weather.scintillation_loss(
        wet, carrier_frequency, elevation_angle, 1 - link_availability, aperture
    )


@relation(
    "L_weather = √((L_rain + L_cloud)² + L_scint²), in dB",
    "ITU-R P.618-13, section 2.5",
    when=_has_weather,
    options=(CLEAR_SKY,),
    needs={"rain_loss": has_rain, "cloud_loss": _yearly_weather, "scintillation_loss": _yearly_weather},
)
def weather_loss(
    rain_loss: Floats | None = None,
    cloud_loss: Floats | None = None,
    scintillation_loss: Floats | None = None,
) -> Floats:
    return np.hypot(total(rain_loss, cloud_loss), total(scintillation_loss))


@relation(
    "",
    gives="weather_loss",
    when=lambda table, options: not _has_weather(table, options),
    options=(CLEAR_SKY,),
    limits=(_NO_WEATHER,),
    note="a clear sky",
    origin="assumed",
    estimate=True,
)
def _clear_sky(latitude: Floats | None = None, longitude: Floats | None = None) -> Floats:
    return np.float64(0)


@relation("L_air = L_gas + L_weather, in dB")
def total_attenuation(gas_loss: Floats, weather_loss: Floats) -> Floats:
    return gas_loss + weather_loss


def _tabulated(table: Table, options: Options) -> str:
    return f"3GPP TR 38.811, {options['environment'] or DEFAULT_ENVIRONMENT}"


@relation(
    "", "3GPP TR 38.811", options=(ENVIRONMENT,), note=_tabulated, limits=(_TABULATED_ANGLE,), estimate=True
)
def los_probability(elevation_angle: Floats, environment: str | None) -> Floats:
    return fading_at(environment or DEFAULT_ENVIRONMENT, 0, elevation_angle).los_probability


@relation(
    "",
    "3GPP TR 38.811",
    gives="clutter_loss shadow_spread",
    options=(ENVIRONMENT, BLOCKED),
    note=_tabulated,
    limits=(TABULATED_BAND, _TABULATED_ANGLE),
    estimate=True,
)
def _clutter(
    carrier_frequency: Floats, elevation_angle: Floats, environment: str | None, blocked: bool
) -> tuple[Floats, Floats]:
    fading = fading_at(environment or DEFAULT_ENVIRONMENT, carrier_frequency, elevation_angle)
    return fading.clutter_loss, fading.nlos_shadowing if blocked else fading.los_shadowing


@relation("M = σ Φ⁻¹(share of places)")
def shadow_margin(shadow_spread: Floats, location_probability: Floats) -> Floats:
    return shadow_spread * np.vectorize(NormalDist().inv_cdf)(np.clip(location_probability, 1e-9, 1 - 1e-9))


@relation(
    "L_entry: two log-normal paths through the wall, and a floor",
    "ITU-R P.2109",
    options=(BUILDING, INDOORS),
    limits=(_ENTRY_BAND,),
    note=lambda table, options: f"ITU-R P.2109, {options['building'] or 'traditional'} building",
    estimate=True,
)
def entry_loss(
    carrier_frequency: Floats, elevation_angle: Floats, indoor_probability: Floats, building: str | None
) -> Floats:
    return buildings.entry_loss(
        building or "traditional", carrier_frequency, elevation_angle, indoor_probability
    )


def _shadowed(table: Table, options: Options) -> bool:
    return (
        options["environment"]
        or options["blocked"]
        or stated("shadow_spread", "location_probability")(table, options)
    )


@relation(
    "L = L_fs + L_air + L_clutter + M_shadow + L_entry, in dB",
    options=(ENVIRONMENT, BLOCKED, INDOORS, BUILDING),
    needs={
        "clutter_loss": lambda table, options: options["blocked"],
        "shadow_margin": _shadowed,
        "entry_loss": lambda table, options: (
            options["indoors"] or options["building"] or "indoor_probability" in table
        ),
    },
)
def path_loss(
    free_space_loss: Floats,
    total_attenuation: Floats,
    clutter_loss: Floats | None = None,
    shadow_margin: Floats | None = None,
    entry_loss: Floats | None = None,
) -> Floats:
    return total(free_space_loss, total_attenuation, clutter_loss, shadow_margin, entry_loss)


def total(*lines: Floats | None) -> Floats:
    """The sum of the lines of a budget that apply [dB]."""
    return sum((line for line in lines if line is not None), 0.0)
