"""The lines of a link budget, the weather and ground that it crosses, and what it does to other receivers."""

from dataclasses import replace

from hapagent.parameters.parameter import Default, Parameter, Wording
from hapagent.parameters.units import (
    ANGLE,
    ATTENUATION,
    DATA_RATE,
    DB_HERTZ,
    DB_PER_KELVIN,
    DENSITY,
    FLUX_DENSITY,
    FRACTION,
    GAIN,
    IRRADIANCE,
    LENGTH,
    POWER,
    POWER_DENSITY,
    RAIN_RATE,
    RATIO,
    SPECTRAL_EFFICIENCY,
    TEMPERATURE,
)

_DBM = replace(POWER, shown=("dBm",))


def _decibels(name: str, description: str, aliases: str = "", default: Default | None = None) -> Parameter:
    """A ratio of powers. aliases: between bars"""
    names = tuple(filter(None, aliases.split("|")))
    return Parameter(name, description, GAIN, (-300, 300), aliases=names, default=default)


def _loss(name: str, description: str, aliases: str = "", default: Default | None = None) -> Parameter:
    return replace(_decibels(name, description, aliases, default), possible=(0, 1e4))


_ANTENNAS = (
    Parameter(
        "dish_diameter",
        "Diameter of the terminal's dish",
        LENGTH,
        (0.01, 100),
        aliases=("dish", "dish size", "antenna diameter", "aperture diameter", "reflector diameter"),
        wording=Wording(loose="dish", topic="antenna"),
    ),
    Parameter(
        "aperture_efficiency",
        "Aperture efficiency of the dish",
        FRACTION,
        (0.05, 1),
        aliases=("dish efficiency", "antenna efficiency"),
        default=Default(0.59, "that of 3GPP TR 38.821's VSAT", (0.5, 0.7)),
    ),
    _decibels("dish_gain", "Peak gain of the dish", "parabolic antenna gain|reflector gain"),
    _decibels("array_gain", "Gain of the platform's array over one of its elements", "beamforming gain"),
    _loss(
        "transmit_loss", "Loss between amplifier and antenna", "cable loss|feed loss|feeder loss|line loss"
    ),
    Parameter(
        "eirp",
        "Equivalent isotropically radiated power",
        _DBM,
        (1e-12, 1e14),
        aliases=("effective isotropic radiated power", "equivalent isotropic radiated power"),
        wording=Wording(names="eirp|effective isotropically radiated power", others="density"),
    ),
    Parameter(
        "eirp_density",
        "EIRP for each unit of bandwidth",
        replace(POWER_DENSITY, shown=("dBW/MHz",)),
        (1e-22, 1e8),
        aliases=("eirp spectral density",),
    ),
)

_AIR = (
    _loss(
        "free_space_loss",
        "Path loss in free space",
        "free space path loss|fspl|fsl|path loss free space|free space attenuation",
    ),
    _loss(
        "gas_loss",
        "Absorption by oxygen and water vapour, up to the platform",
        "gaseous attenuation|gas attenuation|atmospheric loss|atmospheric absorption|oxygen absorption",
    ),
    Parameter(
        "specific_gas_attenuation",
        "Absorption for each kilometre at the terminal's height",
        ATTENUATION,
        (0, 1e6),
        aliases=("specific gaseous attenuation", "gas attenuation per km"),
    ),
    Parameter(
        "vapour_density",
        "Density of water vapour at the terminal",
        replace(DENSITY, shown=("g/m³",)),
        (0, 0.06),
        aliases=("water vapour density", "water vapor density", "absolute humidity"),
        default=Default(7.5e-3, "ITU-R P.835", (2e-3, 25e-3), "reference"),
    ),
    Parameter(
        "link_availability",
        "Share of an average year in which the weather costs no more than the budget allows",
        FRACTION,
        (0.95, 0.99999),
        aliases=("rain availability",),
        default=Default(0.999, "9 hours a year are worse", (0.99, 0.9999)),
    ),
    Parameter(
        "rain_rate",
        "Rain rate on the ground; with an availability, the rate exceeded for 0.01% of the year",
        RAIN_RATE,
        (0, 500),
        aliases=("rainfall rate", "rain intensity", "rainfall", "rain"),
    ),
    Parameter(
        "rain_height",
        "Height of the rain's top above sea level",
        LENGTH,
        (0, 10_000),
        default=Default(4000, "a middle latitude's; a place sets it", (2500, 5300)),
    ),
    Parameter(
        "polarisation_tilt",
        "Tilt of the polarisation: 0° is horizontal, 90° vertical and 45° circular",
        ANGLE,
        (0, 90),
        aliases=("polarization tilt", "tilt angle"),
        default=Default(45, "circular", (0, 90)),
    ),
    Parameter("rain_coefficient", "k in the rain attenuation k R^α", RATIO, (0, 10), aliases=("rain k",)),
    Parameter("rain_exponent", "α in the rain attenuation k R^α", RATIO, (0.1, 3), aliases=("rain alpha",)),
    Parameter(
        "specific_rain_attenuation",
        "Loss in each kilometre of rain",
        ATTENUATION,
        (0, 1e3),
        aliases=("specific attenuation", "rain specific attenuation", "rain attenuation per km"),
    ),
    Parameter(
        "rain_path",
        "Effective length of the path through rain",
        LENGTH,
        (0, 1e6),
        aliases=("path through rain", "effective path length", "rain path length", "rain cell"),
    ),
    _loss("rain_loss", "Loss to rain", "rain attenuation|rain fade|rain margin|rain fade margin"),
    _loss("cloud_loss", "Loss to cloud", "cloud attenuation"),
    _loss("scintillation_loss", "Fade by scintillation", "scintillation|tropospheric scintillation"),
    _loss("weather_loss", "Rain, cloud and scintillation together", "fade margin|weather margin"),
    _loss("total_attenuation", "Gas and weather together", "total atmospheric attenuation"),
)

_GROUND = (
    _loss("clutter_loss", "Mean loss to buildings and trees where there is no line of sight", "clutter"),
    _loss("shadow_spread", "Standard deviation of the shadowing", "shadow fading standard deviation"),
    _loss("shadow_margin", "Allowance for shadowing", "shadowing margin|shadow fading margin|shadowing loss"),
    Parameter(
        "location_probability",
        "Share of places that the shadow margin covers",
        FRACTION,
        (0.5, 0.9999),
        aliases=("coverage probability",),
        default=Default(0.9, "usual at a cell's edge", (0.75, 0.95)),
    ),
    _loss("entry_loss", "Loss into a building", "building entry loss|penetration loss|wall loss|indoor loss"),
    Parameter(
        "indoor_probability",
        "Share of indoor places that the entry loss covers",
        FRACTION,
        (0.01, 0.99),
        default=Default(0.5, "the median", (0.5, 0.9)),
    ),
    _loss(
        "path_loss", "All that is lost between the antennas", "total path loss|propagation loss|total loss"
    ),
    Parameter(
        "other_losses",
        "Losses to polarisation, pointing and the body; not to gas, rain or walls",
        GAIN,
        (0, 100),
        aliases=(
            "polarisation loss",
            "polarization loss",
            "pointing loss",
            "body loss",
            "implementation loss",
        ),
        cues=("loss", "losses"),
        default=Default(0, "none for polarisation, pointing or the body", (0, 7)),
    ),
)

_RECEIVER = (
    Parameter(
        "received_power",
        "Power at the receiver's input",
        _DBM,
        (1e-40, 1e6),
        aliases=(
            "rx power",
            "receive power",
            "received signal power",
            "received signal level",
            "signal strength",
        ),
    ),
    Parameter(
        "antenna_temperature",
        "Noise temperature of the receiving antenna, under a clear sky",
        TEMPERATURE,
        (0, 1e6),
        aliases=("antenna noise temperature", "source temperature", "sky temperature"),
        default=Default(290, "it sees the ground", (150, 290)),
    ),
    Parameter(
        "receiver_temperature",
        "Noise temperature of the receiver alone",
        TEMPERATURE,
        (0, 1e9),
        aliases=("receiver noise temperature", "equivalent noise temperature"),
    ),
    Parameter(
        "noise_temperature",
        "Noise temperature of the antenna and receiver together",
        TEMPERATURE,
        (1, 1e9),
        aliases=("system noise temperature", "system temperature", "tsys"),
        wording=Wording(loose="noise temperature|system temperature", others="antenna sky lna"),
    ),
    Parameter(
        "g_over_t",
        "Receive gain over noise temperature",
        DB_PER_KELVIN,
        (-100, 100),
        aliases=("g/t", "g over t", "figure of merit"),
        wording=Wording(names="gain to noise temperature"),
    ),
    _decibels(
        "snr", "Signal-to-noise ratio", "signal to noise ratio|c/n|cnr|carrier to noise ratio|mean snr"
    ),
    Parameter(
        "cn0", "Carrier power over noise density", DB_HERTZ, (-200, 400), aliases=("c/n0", "cn0", "c/no")
    ),
    _decibels("eb_n0", "Energy of a bit at the user's rate over noise density", "eb/n0|eb n0|eb/no|ebn0"),
    replace(_decibels("link_margin", "SNR above its threshold", "margin|snr margin"), fixes="transmit_power"),
    Parameter(
        "sensitivity",
        "Received power that just meets the SNR threshold",
        _DBM,
        (1e-30, 1),
        aliases=("receiver sensitivity", "minimum received power"),
    ),
    _loss("max_path_loss", "Path loss at which the margin is nil", "maximum allowable path loss|mapl"),
    Parameter(
        "outage_probability",
        "Chance that Rician fading takes the SNR below its threshold",
        FRACTION,
        (0, 1),
        aliases=("outage", "rician outage"),
    ),
    Parameter(
        "spectral_efficiency",
        "Shannon's limit for each hertz",
        SPECTRAL_EFFICIENCY,
        (0, 100),
        aliases=("bits per hertz",),
    ),
    Parameter(
        "shannon_rate",
        "Shannon's limit on the link's rate",
        DATA_RATE,
        (0, 1e13),
        aliases=(
            "shannon capacity",
            "capacity",
            "channel capacity",
            "data rate",
            "link rate",
            "cell edge rate",
        ),
        fixes="transmit_power",
    ),
    Parameter(
        "shannon_fraction",
        "Share of Shannon's limit that a real air interface reaches",
        FRACTION,
        (0.01, 1),
        default=Default(0.6, "3GPP TR 36.942, downlink", (0.4, 0.8), "reference"),
    ),
    Parameter(
        "practical_rate",
        "Rate that 5G NR reaches on the link",
        DATA_RATE,
        (0, 1e13),
        aliases=("nr rate", "5g rate"),
        fixes="transmit_power",
    ),
)

COEXISTENCE = (
    Parameter("off_axis_angle", "Angle between the beam's axis and the point on the ground", ANGLE, (0, 180)),
    _loss("off_axis_loss", "How far the beam is below its peak toward the point", "antenna discrimination"),
    Parameter(
        "flux_density",
        "Whole power through each square metre at the point, in free space",
        replace(IRRADIANCE, shown=("dBW/m²",)),
        (1e-35, 1e9),
        aliases=("total flux density", "total power flux density"),
    ),
    Parameter(
        "power_flux_density",
        "Flux density in any one megahertz",
        FLUX_DENSITY,
        (1e-42, 1e3),
        aliases=("pfd", "spectral power flux density", "spfd"),
    ),
    Parameter("pfd_limit", "Highest power flux density that you allow", FLUX_DENSITY, (1e-42, 1e3)),
    _decibels("pfd_margin", "Power flux density below its limit"),
    _decibels(
        "victim_gain",
        "Gain of the terrestrial receiver toward the platform",
        "victim antenna gain",
        Default(0, "a handset, as in 3GPP TR 38.821", (-3, 17)),
    ),
    _loss(
        "victim_noise_figure",
        "Noise figure of the terrestrial receiver",
        default=Default(7, "a handset, as in 3GPP TR 38.821", (5, 10)),
    ),
    _loss(
        "isolation",
        "Further loss to the interference, as between adjacent channels",
        "acir|adjacent channel interference ratio",
        Default(0, "the same channel, in plain sight"),
    ),
    _decibels(
        "interference_to_noise",
        "I/N at a terrestrial receiver",
        "i/n|inr|interference to noise ratio|interference level",
    ),
    _decibels(
        "interference_limit",
        "Highest I/N that you allow",
        "i/n limit|protection criterion",
        Default(-6, "raises the noise by 1 dB", (-10, -6)),
    ),
    Parameter(
        "separation_distance",
        "Distance beyond the coverage radius from which I/N is within its limit",
        LENGTH,
        (0, 2e7),
        aliases=("separation", "protection distance", "coordination distance"),
    ),
)

BUDGET = (*_ANTENNAS, *_AIR, *_GROUND, *_RECEIVER)
PARAMETERS = (*BUDGET, *COEXISTENCE)
