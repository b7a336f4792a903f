"""What Xing et al. (arXiv:2604.09015) claim of Q3E, in Figs. 9 and 10 and Table III."""

from functools import cache, partial

import numpy as np

from hapagent.agent.reproduce.claim import Claim, Figure, between, printed
from hapagent.agent.reproduce.runs import gain, run
from hapagent.models.beamforming.measures import totals
from hapagent.models.beamforming.methods import allocations
from hapagent.models.radio import published_cell
from hapagent.models.users import load_users
from hapagent.solvers.arrays import FloatArray

CAPS = np.arange(70.0, 601, 10)  # W that the radio may draw: the axis of Fig. 10
NOISE = "-80 dBm"
BASELINE_WEIGHT = 0.5
QUICK_METHODS = ("qos", "max-rate")
EFFICIENCY = "energy_efficiency_bit_per_j"

radio = partial(run, "q3e", as_published=True, noise_power=NOISE)


@cache
def swept(method: str) -> dict[str, FloatArray]:
    """A method's totals at each cap, with the watts by which its beams exceed the RF budget."""
    table, options = radio().values, radio().options
    policy = published_cell(table, load_users(table, options)).policy
    budgets = ((CAPS - table["static_power"]) * table["pa_efficiency"]).tolist()
    found = allocations(method, policy, budgets, BASELINE_WEIGHT, options["seed"])
    rows = [totals(table, *pair) for pair in zip(found, budgets, strict=True)]
    columns = {key: np.array([row[key] for row in rows]) for key in rows[0]}
    return columns | {"overshoot": np.maximum(columns["radiated_power_w"] - budgets, 0).round(6)}


def mean_over(values: FloatArray, low: float, high: float) -> float:
    return float(values[(low <= CAPS) & (high >= CAPS)].mean())


def lead(method: str) -> FloatArray:
    """Q3E's efficiency over a baseline's at each cap [%]."""
    return gain(swept("exact")[EFFICIENCY], swept(method)[EFFICIENCY])


def satisfied(method: str) -> FloatArray:
    return 100 * swept(method)["satisfaction_ratio"]


def feasible(method: str) -> float:
    return 100 * float(np.mean(swept(method)["overshoot"] == 0))


def overshoot(method: str) -> float:
    return float(swept(method)["overshoot"].mean())


def mean_efficiency(method: str) -> float:
    return float(swept(method)[EFFICIENCY].mean()) / 1e6


def slsqp_wins() -> float:
    return float(np.sum(swept("slsqp")[EFFICIENCY] > swept("ann")[EFFICIENCY]))


stand_in = partial(
    Claim,
    missing="The paper gives no noise power, user positions or single rates. Ours are for nine seeded users "
    f"and {NOISE} of noise, chosen to make its budgets matter, with Q3E solved exactly. Ranges are means "
    "over caps 10 W apart, and greatest leads are over the QoS-only and max-rate baselines.",
)
trained = partial(
    Claim,
    slow=True,
    missing="The same users and noise are missing, and so are ω and the settings of the network, PPO and "
    f"ACOR. Ours, on stand-ins for them all, come with --full. At our ω of {BASELINE_WEIGHT}, PPO and ACOR "
    "give up users for efficiency. SLSQP and the network seek the same single optimum, "
    "so a gap between them shows only where each stopped.",
)


def against(method: str, name: str, low: int, high: int, figure: Figure) -> Claim:
    claim = stand_in if method in QUICK_METHODS else trained
    caps = f"{low}" if low == high else f"{low}–{high}"
    return claim(
        "Fig. 10", f"EE over {name} at {caps} W, %", figure, lambda: mean_over(lead(method), low, high)
    )


CLAIMS = (
    stand_in(
        "Fig. 9",
        "Cap that satisfies every user, W",
        printed("250"),
        lambda: radio().results["comm_power_for_all_w"],
    ),
    stand_in(
        "Fig. 9",
        "Satisfied by max-rate at 70–400 W, %",
        printed("66"),
        lambda: mean_over(satisfied("max-rate"), 70, 400),
    ),
    stand_in(
        "§I-B",
        "Greatest lead in users satisfied, points",
        printed("33.3"),
        lambda: max(max(satisfied("exact") - satisfied(method)) for method in QUICK_METHODS),
    ),
    stand_in(
        "§I-B", "Greatest lead in EE, %", printed("45"), lambda: max(max(lead(m)) for m in QUICK_METHODS)
    ),
    against("qos", "QoS-only", 90, 150, between(35, 45)),
    against("qos", "QoS-only", 300, 600, between(8, 10)),
    against("max-rate", "max-rate", 70, 110, between(-12, -8)),
    against("max-rate", "max-rate", 140, 300, between(-15, 0)),
    against("max-rate", "max-rate", 300, 600, between(10, 25)),
    *(
        stand_in(
            "Fig. 10",
            f"Step in EE, which we take for user {users}, W",
            printed(cap),
            partial(lambda users: CAPS[np.argmax(swept("exact")["satisfied_users"] >= users)], users),
        )
        for users, cap in ((7, "140"), (8, "200"))
    ),
    trained(
        "Fig. 9",
        "Satisfied by PPO at 250 W, %",
        printed("100"),
        lambda: mean_over(satisfied("ppo"), 250, 250),
    ),
    against("ppo", "PPO", 70, 290, between(5, 15)),
    against("ppo", "PPO", 300, 600, between(10, 25)),
    against("acor", "ACOR", 150, 150, printed("-15")),
    against("acor", "ACOR", 300, 600, between(1, 4)),
    trained("Fig. 10", "Caps at which SLSQP beats the network", printed("3"), slsqp_wins),
    trained("Table III", "Network's mean EE, Mbit/J", printed("2.976"), lambda: mean_efficiency("ann")),
    trained(
        "Table III",
        "No barrier: mean EE, Mbit/J",
        printed("2.822"),
        lambda: mean_efficiency("ann-no-barrier"),
    ),
    trained("Table III", "No scaling: feasible, %", printed("64.7"), lambda: feasible("ann-no-scaling")),
    trained(
        "Table III", "No scaling: mean overshoot, W", printed("37.9"), lambda: overshoot("ann-no-scaling")
    ),
    *(
        Claim("Table III", f"{name}: {what}", printed(figure), partial(measure, method), slow=True)
        for method, name in (("ann", "Network"), ("ann-no-barrier", "No barrier"))
        for what, figure, measure in (
            ("feasible, %", "100.0", feasible),
            ("mean overshoot, W", "0.00", overshoot),
        )
    ),
)
