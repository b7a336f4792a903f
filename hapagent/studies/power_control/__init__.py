"""Power control: an IoT device's transmit power by Q-learning, against baselines and the exact optimum."""

from hapagent.models.learning import POWER_CONTROL
from hapagent.models.learning.device import PARAMETERS
from hapagent.studies.learning import POLICY_WORDS
from hapagent.studies.study import Study, presented_by

STUDY = Study(
    name="power-control",
    summary="An IoT sensor's transmit power by Q-learning, against baselines and the exact optimum.",
    parameters=PARAMETERS,
    simulation=POWER_CONTROL,
    present=presented_by("hapagent.studies.power_control.report"),
    main_result="mean_reward",
    examples=(
        "hapagent solve power-control --altitude 20km --elevation-angle 45 --environment urban",
        "hapagent solve power-control --device-battery 40mJ --harvest-power 10uW --export policy.h",
        'hapagent solve power-control --device-traffic "100 bytes an hour"',
        "hapagent solve power-control --as-published",
    ),
    cues={
        r"\bpower[ -]control|\b(transmit|transmission|tx)[ -]power (polic|strateg|level)|\bpower polic": 3,
        r"(?<!payload )\bsensors?\b(?! (payload|suite|package))": 2,
        r"\biot\b|\binternet of things|\blyapunov|\bdrift.plus.penalty|\bmax.snr": 3,
        r"\bdevices?\b|\buplink|\bbattery life|\bharvest|\bpackets?\b|\bdqn\b|\bfixed.power": 1,
        POLICY_WORDS: 0,
        r"\b(battery.powered|nodes?|save|energy|efficien\w+|connected|delay|throughput)\b": 0,
        r"\bq.?learning|\breinforcement learning|\brl\b": 1,
        r"\bbeats?\b(?=.*\b(power|optim))|\bround.robin(?=.*\bpower)": 1,
        r"\b(close|near) to (the )?(exact )?optim(um|al)": 1,
    },
    unnamed=(
        "altitude",
        "elevation_angle",
        "carrier_frequency",
        "transmit_power",
        "device_battery",
        "packet_size",
        "device_traffic",
    ),
    named_groups=("learning", "iot"),
    results={
        "mean_reward": r"reward|(?:transmit|transmission|tx) power",
        "throughput_bps": r"throughput",
        "delivery_ratio": r"delivery (?:ratio|rate)",
        "delay_s": r"delay|latency",
        "battery_life_s": r"battery life\w*",
    },
)
