"""Spectrum: channel choice between a terrestrial and a non-terrestrial network, by Q-learning."""

from hapagent.models.learning import SPECTRUM
from hapagent.models.learning.band import BAND_PARAMETERS
from hapagent.studies.learning import POLICY_WORDS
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
    cues={
        r"\b(spectrum|channels?|frequency) (allocat|assign|select|choice|shar|manage)\w*": 3,
        r"\b(allocat|assign|select|choos|pick|shar)\w* (the |a |an? \w+ |\d+ )?(spectrum|channels?)\b": 3,
        r"\btn.?ntn\b|\bleast.loaded|\bco.?channel": 3,
        r"\bspectrum\b|\bchannels\b|\b(non.)?terrestrial|\bn?tn\b|\binterference\b|\bfairness\b|\bjain": 1,
        POLICY_WORDS: 0,
        r"\bq.?learning|\breinforcement learning|\brl\b": 1,
    },
    unnamed=("bandwidth",),
    named_groups=("learning",),
    results={
        "mean_reward": r"reward|(?:which|what|best) channels?",
        "throughput_bps": r"throughput",
        "fairness": r"fairness",
    },
)
