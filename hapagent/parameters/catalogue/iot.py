"""Parameters of an IoT device's link, battery and queue, and of an experiment that trains on it."""

from dataclasses import replace

from hapagent.parameters.parameter import Parameter
from hapagent.parameters.units import COUNT, DATA, DATA_RATE, ENERGY, FRACTION, GAIN, POWER, RATIO, TIME

_SMALL_POWER = replace(POWER, shown=("µW", "mW", "W"))

_EXPERIMENT = (
    Parameter(
        "slots",
        "Slots in an episode",
        COUNT,
        (1, 1e5),
        aliases=("time slots", "steps per episode"),
        cues=("steps",),
    ),
    Parameter("exploration_start", "ε in the first episode", RATIO, (1e-6, 1), aliases=("initial epsilon",)),
    Parameter("exploration_end", "ε in the last episode", RATIO, (1e-6, 1), aliases=("final epsilon",)),
    Parameter(
        "step_decay",
        "c in the step α / (1 + c α n) of an entry's n-th update; 0 holds it at α",
        RATIO,
        (0, 10),
    ),
    Parameter(
        "num_seeds",
        "Independent training runs",
        COUNT,
        (2, 1000),
        (10, 1000),
        aliases=("seeds",),
        cues=("runs",),
    ),
    Parameter(
        "test_episodes",
        "Evaluation episodes for each seed",
        COUNT,
        (1, 1e6),
        aliases=("evaluation episodes",),
    ),
)

_LINK = (
    Parameter(
        "device_gain",
        "Gain of the device's antenna",
        GAIN,
        (-40, 50),
        aliases=("device antenna gain", "sensor antenna gain"),
    ),
    Parameter(
        "platform_gain",
        "Gain of the platform's antenna toward the device",
        GAIN,
        (-20, 70),
        aliases=("platform antenna gain", "hap antenna gain", "hap gain"),
    ),
    Parameter(
        "los_probability",
        "Chance of a line of sight in a slot",
        FRACTION,
        (0, 1),
        aliases=("line of sight probability", "probability of line of sight"),
        depends_on=("elevation_angle",),
    ),
    Parameter(
        "snr_threshold",
        "SNR that the link needs",
        GAIN,
        (-60, 150),
        aliases=("required snr", "minimum snr", "target snr"),
        cues=("threshold",),
        depends_on=("packet_size", "airtime", "bandwidth"),
    ),
    Parameter("packet_size", "Size of a packet", DATA, (1, 1e9), cues=("packet", "packets")),
    Parameter("airtime", "Time that a packet takes to send", TIME, (1e-6, 1e3)),
    Parameter(
        "slot_duration",
        "Time between the device's chances to send",
        TIME,
        (1e-6, 1e6),
        cues=("slot",),
    ),
    Parameter(
        "packet_interval",
        "Mean time between the device's packets",
        replace(TIME, shown=("s", "min", "h")),
        (1e-5, 1e8),
        aliases=("reporting interval", "reporting period", "message interval"),
        cues=("every",),
    ),
    Parameter(
        "device_traffic",
        "Mean traffic of the device, as in 100 bytes an hour",
        replace(DATA_RATE, shown=("B/day", "B/h", "bit/s", "kbit/s")),
        (1e-5, 1e9),
        aliases=("sensor traffic", "device data rate"),
        cues=("traffic", "sends", "sending", "reports"),
    ),
)

_DEVICE = (
    Parameter(
        "circuit_power", "What the device draws while sending, besides its amplifier", _SMALL_POWER, (0, 1e3)
    ),
    Parameter("sleep_power", "What the device draws at all times", _SMALL_POWER, (0, 1e2), cues=("sleep",)),
    Parameter(
        "harvest_power",
        "Mean power that the device harvests",
        _SMALL_POWER,
        (0, 1e2),
        cues=("harvesting", "harvest", "harvested", "harvests", "solar"),
    ),
    Parameter(
        "device_battery",
        "Energy in the device's full battery",
        ENERGY,
        (1e-9, 1e9),
        cues=("battery", "capacitor"),
    ),
    Parameter("energy_scale", "As published, the energy that a slot takes for each watt", RATIO, (1e-6, 1e6)),
    Parameter(
        "arrival_probability",
        "Chance that a packet arrives in a slot",
        FRACTION,
        (1e-4, 1),
        group="iot",
        aliases=("arrival probability", "packet arrival probability"),
        cues=("arrival", "arrivals", "arrival rate"),
    ),
    Parameter(
        "queue_size",
        "Packets that the queue holds",
        COUNT,
        (1, 1000),
        group="iot",
        aliases=("max queue length", "maximum queue length"),
        cues=("queue", "buffer"),
    ),
    Parameter("battery_levels", "Battery levels that the learner tells apart", COUNT, (1, 100)),
    Parameter("queue_levels", "Queue lengths that the learner tells apart", COUNT, (2, 1001)),
)

_REWARD = (
    Parameter("efficiency_weight", "β1, the reward's weight on efficiency", RATIO, (0, 1e6)),
    Parameter("queue_weight", "β2, the reward's charge for each packet that waits a slot", RATIO, (0, 1e6)),
    Parameter("drop_weight", "β3, the reward's charge for each dropped packet", RATIO, (0, 1e6)),
    Parameter(
        "energy_price",
        "Delivered packets that one full-power transmission's energy is worth",
        RATIO,
        (0, 1e6),
    ),
)

PARAMETERS = (*_EXPERIMENT, *_LINK, *_DEVICE, *_REWARD)
