"""Parameters of the array, its circuits and its users."""

from hapagent.parameters.parameter import Parameter, Wording
from hapagent.parameters.units import COUNT, DATA_RATE, GAIN, LENGTH, POWER, RATIO

RATES, USUAL_RATES = (1, 1e13), (1e3, 1e11)

PARAMETERS = (
    Parameter(
        "array_rows",
        "Rows of the planar array, each of which runs along x",
        COUNT,
        (1, 1e6),
        cues=("rows",),
        depends_on=("num_antennas",),
    ),
    Parameter(
        "element_spacing", "Spacing of the array's elements, in wavelengths", RATIO, (0.1, 10), (0.4, 1)
    ),
    Parameter(
        "transmit_gain",
        "Gain of one element of the array",
        GAIN,
        (-30, 60),
        (-5, 15),
        "radio",
        aliases=(
            "transmit antenna gain",
            "transmitter antenna gain",
            "antenna gain of the transmitter",
            "antenna gains of the transmitter",
            "hap antenna gain",
            "antenna element gain",
            "element gain",
        ),
        symbols=("G_HAP", "G_t", "G_tx"),
        # A higher gain is a whole antenna's, which the array's own gain would count a second time.
        wording=Wording(
            loose="transmit antenna gain|transmitter antenna gain|hap antenna gain|"
            "transmitter and receiver antenna gain",
            beside="directional",
            plausible=(-30, 15),
        ),
    ),
    Parameter(
        "receive_gain",
        "Gain of a user's antenna",
        GAIN,
        (-30, 70),
        group="radio",
        aliases=(
            "receive antenna gain",
            "receiver antenna gain",
            "antenna gain of the receiver",
            "antenna gains of the receiver",
            "user antenna gain",
            "ue antenna gain",
            "terminal antenna gain",
        ),
        symbols=("G_user", "G_r", "G_rx", "G_UE"),
        wording=Wording(others="hap satellite leo uav bs gateway"),
    ),
    Parameter(
        "rf_chain_power",
        "Static power of each antenna's RF chain",
        POWER,
        (1e-6, 1e3),
        (1e-3, 10),
        "radio",
        aliases=("rf chain power", "per-rf chain power", "rf chain power consumption", "power per rf chain"),
        symbols=("P_RFC", "P_RF"),
        cues=("chain", "chains"),
    ),
    Parameter(
        "oscillator_power",
        "Static power of the local oscillator",
        POWER,
        (0, 1e4),
        group="radio",
        aliases=("local oscillator power", "oscillator power", "power consumption of local oscillator"),
        symbols=("P_LO",),
        cues=("oscillator",),
    ),
    Parameter(
        "baseband_power",
        "Static power of the baseband beamformer",
        POWER,
        (0, 1e5),
        group="radio",
        aliases=("baseband power", "baseband power consumption", "power consumption of baseband beamformer"),
        symbols=("P_BB",),
        cues=("baseband",),
    ),
    Parameter(
        "coverage_radius",
        "Radius of the disc over which seeded users lie",
        LENGTH,
        (1, 1e7),
        group="radio",
        aliases=("coverage radius", "service area radius", "radius of the coverage area"),
        cues=("radius", "within", "coverage"),
    ),
    Parameter(
        "user_rate",
        "One rate that every seeded user asks for",
        DATA_RATE,
        RATES,
        USUAL_RATES,
        aliases=("user rate", "rate per user", "required rate"),
        cues=("each", "rate"),
    ),
    Parameter(
        "low_rate", "Rate that the first of every three seeded users asks for", DATA_RATE, RATES, USUAL_RATES
    ),
    Parameter("medium_rate", "Rate that the second of them asks for", DATA_RATE, RATES, USUAL_RATES),
    Parameter("high_rate", "Rate that the third of them asks for", DATA_RATE, RATES, USUAL_RATES),
    Parameter(
        "baseline_weight",
        "Weight ω of efficiency against satisfied users, for the PPO and ACOR baselines",
        RATIO,
        (0, 1),
        cues=("omega",),
    ),
)
