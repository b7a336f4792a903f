"""Spectrum: channel choice between a terrestrial and a non-terrestrial network, by Q-learning."""

from hapagent.models.learning import SPECTRUM
from hapagent.models.learning.band import BAND_PARAMETERS
from hapagent.studies.study import Study, presented_by

STUDY = Study(
    name="spectrum",
    summary="Channel allocation between terrestrial and satellite networks by Q-learning.",
    parameters=BAND_PARAMETERS,
    simulation=SPECTRUM,
    present=presented_by("hapagent.studies.spectrum.report"),
    main_result="mean_reward",
    examples=(
        "hapagent solve spectrum",
        "hapagent solve spectrum --as-published",
        "hapagent solve spectrum --num-channels 6 --bandwidth 60MHz --ntn-demand 20Mbps",
    ),
    named_groups=("learning",),
    results=(
        "mean_reward",
        "throughput_bps",
        "fairness",
    ),
)
