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
    cues={
        r"\bq3e\b|\bbeam.?form|\bzero.?forc|\bprecod": 3,
        r"\bhow many (of \w+ (\d+ )?)?(users|terminals|subscribers)\b": 3,
        r"\b(users|(?<!motor )(?<!battery )terminals|subscribers|ues)\b|\b(cell|user|network) capacity": 2,
        r"\bsum.rate\b|\bthroughput\b": 1,
        r"\b(serve[sd]?|satisf\w+|qos|sinr|antennas|mimo)\b": 2,
        r"\benergy.efficien|\bbits? (per|a) joule": 1,
    },
    unnamed=("altitude", "airspeed", "platform_power", "comm_power", "user_rate", "hull_volume"),
    groups=("radio", "hull"),
    results={
        "satisfied_users": r"(?:how many|number of) users|users (?:served|satisfied)|capacity",
        "energy_efficiency_bit_per_j": r"energy.efficien\w+|bits? (?:per|a) joule",
        "sum_rate_bps": r"sum.rate|throughput|total (?:data )?rate",
        "rf_budget_w": r"rf budget",
        "comm_power_for_all_w": r"(?:how much|what(?: is the)?|least|min(?:imum)?) "
        r"(?:(?:radio|comm\w*) )?power",
    },
)
