"""Q3E: the users that an RF budget satisfies, and the most efficient way to spend what is left."""

from hapagent.models.airship import SHIP_PARAMETERS
from hapagent.models.beamforming import Q3E
from hapagent.models.budget import LOADS, SUPPLIES
from hapagent.models.radio import RADIO_PARAMETERS
from hapagent.studies.q3e.answer import present
from hapagent.studies.study import Study

STUDY = Study(
    name="q3e",
    summary="Beamforming: the users that a power budget satisfies, then the most bits a joule.",
    parameters=(
        "altitude",
        "airspeed",
        *SUPPLIES,
        *RADIO_PARAMETERS,
        "eirp",
        "baseline_weight",
        *LOADS,
        *SHIP_PARAMETERS,
    ),
    simulation=Q3E,
    present=present,
    main_result="satisfied_users",
    examples=(
        "hapagent solve q3e --platform-power 25kW --airspeed 18 --crowd",
        "hapagent solve q3e --users examples/users.csv --comm-power 60W",
        "hapagent solve q3e --num-users 32 --transmit-power 5W --method duality,exact,mmse --seed 0:9",
        "hapagent solve q3e --as-published --noise-power -80dBm --comm-power 70:600:10",
    ),
    groups=("radio", "hull"),
    results=(
        "satisfied_users",
        "energy_efficiency_bit_per_j",
        "sum_rate_bps",
        "rf_budget_w",
        "comm_power_for_all_w",
    ),
)
