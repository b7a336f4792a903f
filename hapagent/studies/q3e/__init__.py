"""Q3E: the users that an RF budget satisfies, and the most efficient way to spend what is left."""

from collections.abc import Iterator

from hapagent.parameters.reference import assumed_rows
from hapagent.parameters.table import Table
from hapagent.studies.air import GEOMETRIC
from hapagent.studies.asked import with_results
from hapagent.studies.outcome import Outcome
from hapagent.studies.q3e.answer import Run
from hapagent.studies.q3e.methods import (
    DEFAULT,
    METHODS,
    WEIGHTED,
    method_envelope,
)
from hapagent.studies.radio import RADIO_OPTIONS, RADIO_PARAMETERS, radio_envelope, with_radio
from hapagent.studies.radio.supply import LOADS, SUPPLIES, with_platform, with_supply
from hapagent.studies.ship import SHIP_PARAMETERS, ship_envelope
from hapagent.studies.study import Option, Options, Study
from hapagent.validators.check import Check, expect, require
from hapagent.validators.gate import Admitted
from hapagent.validators.ranges import check_hap_altitude

FLIGHT_PARAMETERS = (*LOADS, *SHIP_PARAMETERS[1:])
_CAPACITY = (
    r"\b(?:how many|max(?:imum)?(?: number of)?|most) (?:users|terminals|subscribers|ues)\b"
    r"|\b(?:cell|user|network) capacity"
)


def complete(table: Table, options: Options) -> Table:
    """The ship comes in only with a wind to hold station against."""
    table = with_supply(table)
    if "airspeed" in table:
        table = with_platform(table, options)
    else:
        table = table.without(*(name for name in FLIGHT_PARAMETERS if not table.from_user(name)))
    if _uses_weight(options):
        table = table.with_defaults(assumed_rows("the paper gives no ω", baseline_weight=0.5))
    return with_radio(table, options)


def _uses_weight(options: Options) -> bool:
    return options["compare"] or options["method"] in WEIGHTED


def envelope(table: Table, options: Options) -> Iterator[Check]:
    checks = [*_flight_envelope(table, options), *radio_envelope(table, options)]
    yield from checks
    if "baseline_weight" in table and not _uses_weight(options):
        message = "Only --method ppo, --method acor and --compare use --baseline-weight. Leave it out."
        yield Check("the weight has a use", "fail", message)
    if not any(check.status == "fail" for check in checks):
        yield from method_envelope(table, options)


def _flight_envelope(table: Table, options: Options) -> Iterator[Check]:
    if "airspeed" in table:
        yield from ship_envelope(table)
        yield require(
            "the platform has a supply",
            any(name in table and table.row(name).origin != "assumed" for name in SUPPLIES),
            f"What {table.row('airspeed')} leaves for the radio depends on the platform's power. "
            "Set --platform-power.",
        )
        return
    yield from check_hap_altitude(table)
    yield require(
        "the platform has a wind",
        "platform_power" not in table or "comm_power" in table or "transmit_power" in table,
        "What the platform's power leaves for the radio depends on the wind. Set --airspeed, or give the "
        "radio's own power with --comm-power.",
    )
    idle = [name for name in ("platform_power", *FLIGHT_PARAMETERS) if name in table]
    idle += [GEOMETRIC.flag] * options["geometric"]
    message = f"Without --airspeed these play no part: {', '.join(idle)}."
    yield expect("every input has a use", not idle, message)


def run(admitted: Admitted, options: Options) -> Outcome:
    return Run(admitted.table, options).outcome()


_STUDY = Study(
    name="q3e",
    summary="Beamforming: the users that a power budget satisfies, then the most bits a joule.",
    parameters=(
        "altitude",
        "airspeed",
        *SUPPLIES,
        *RADIO_PARAMETERS,
        "baseline_weight",
        *FLIGHT_PARAMETERS,
    ),
    complete=complete,
    envelope=envelope,
    run=run,
    main_result="satisfied_users",
    options=(
        *RADIO_OPTIONS,
        Option(
            "as_published",
            "Use the paper's channel (altitude for range, no loss to fading) and its policy.",
            cue=r"\bas.published\b",
        ),
        Option(
            "method",
            f"The default is {DEFAULT}, or exact with --as-published. The others are the paper's.",
            "text",
            choices=tuple(METHODS),
            cue=r"\b(slsqp|ann|acor|max-rate)\b|\b(?:with|using|by) (ppo)\b",
        ),
        Option(
            "compare",
            "Run every method of the paper's Figs. 9 and 10 over a range of budgets.",
            cue=r"\b(?:baselines|benchmarks|all (?:the )?methods)\b",
        ),
        Option(
            "crowd",
            "If the default method satisfies every seeded user, try it on a crowd of them too.",
            cue=rf"^(?=.*(?:{_CAPACITY}))",
        ),
        GEOMETRIC,
    ),
    examples=(
        "hapagent solve q3e --platform-power 25kW --airspeed 18 --crowd",
        "hapagent solve q3e --users examples/users.csv --comm-power 60W",
        "hapagent solve q3e --as-published --noise-power -80dBm --comm-power 70:600:10",
    ),
    equations=(
        "γ = G_HAP G_user N_t (c / 4π f_c d)²,  d the slant range (as published, the altitude)",
        "R = B E[log₂(1 + z S / (z I + N_0))],  z Rician of mean 1 (as published, z = 1)",
        "w = V (VᴴV + Λ⁻¹)⁻¹ over the served users (as published, V (VᴴV)⁻¹ over all)",
        "P_com = ξ Σ‖b_k‖² + P_t,  Σ‖b_k‖² ≤ P_tot",
        "First the most users with R ≥ r, then the greatest EE = Σ R / P_com",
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
)
STUDY = with_results(
    _STUDY,
    {
        "satisfied_users": r"(?:how many|number of) users|users (?:served|satisfied)|capacity",
        "energy_efficiency_bit_per_j": r"energy.efficien\w+|bits? (?:per|a) joule",
        "sum_rate_bps": r"sum.rate|throughput|total (?:data )?rate",
        "rf_budget_w": r"rf budget",
        "comm_power_for_all_w": r"(?:how much|what(?: is the)?|least|min(?:imum)?) "
        r"(?:(?:radio|comm\w*) )?power",
    },
)
