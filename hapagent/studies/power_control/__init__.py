"""Power control: an IoT device's transmit power by Q-learning, against baselines and the exact optimum."""

from hapagent.models.learning import POWER_CONTROL
from hapagent.models.learning.device import PARAMETERS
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
    named_groups=("learning", "iot"),
    results=(
        "mean_reward",
        "throughput_bps",
        "delivery_ratio",
        "delay_s",
        "battery_life_s",
    ),
)
