"""What the IoT power-control paper claims. Its efficiencies, in bps/J, are divided by 10⁶ here."""

from functools import partial

import numpy as np

from hapagent.agent.reproduce.claim import Claim, about, above, below, between, printed
from hapagent.agent.reproduce.runs import gain, policy, run
from hapagent.models.learning.experiment import LEARNER
from hapagent.solvers.arrays import FloatArray

EFFICIENCY, MEDIAN = "efficiency_bps_per_hz_per_watt", "median_slot_efficiency_bps_per_hz_per_watt"
THROUGHPUT = "throughput_bps_per_hertz"
BASELINES = ("fixed", "max-snr", "random", "round-robin")
ENDLESS_BATTERY = 1_000  # units: full power in every slot of an episode
BYTES_AN_ENTRY = 4
FIG_2_LEARNER, FIG_2_FIXED = 85, 55

device = partial(run, "power-control", as_published=True)


def result(name: str, key: str = EFFICIENCY, **inputs: float) -> float:
    return policy(device(**inputs), name)[key]


def best_baseline(key: str) -> float:
    return max(result(name, key) for name in BASELINES)


def states() -> float:
    return device().table["battery_levels"] * device().table["queue_levels"]


def entries() -> float:
    return states() * len(device().results["learned_policy"]["power_w"])


def cumulative(name: str) -> float:
    return device().table["slots"] * result(name)


def variation() -> float:
    """The learner's coefficient of variation over seeds [%]. Its gap closed is affine in its reward."""
    floor, top = (result(name, "expected_reward") for name in ("random", "optimal"))
    rewards = floor + (top - floor) * np.array(device().results["gap_closed_by_seed"])
    return 100 * float(rewards.std(ddof=1) / rewards.mean())


def learned_power() -> FloatArray:
    """The best seed's power [W], by battery level and queue length."""
    table, learned = device().table, device().results["learned_policy"]
    levels = np.linspace(0, table["device_battery"], int(table["battery_levels"]))
    tops = np.append(levels[1:] - 1e-9, levels[-1])
    rows = np.searchsorted(learned["battery_from_j"], tops, side="right") - 1
    return np.array(learned["power_w"])[np.array(learned["levels"])[rows, : int(table["queue_levels"])]]


def share(chosen: np.ndarray) -> float:
    return 100 * float(np.mean(chosen))


def lowest_power_is_best() -> str:
    return (
        "In the printed model a constant 0.1 W is the exact optimum, with an EE of "
        f"{result('lowest-power'):.0f}, and our learner comes near it. The paper does not try that baseline, "
        "and its learner prefers 0.5 W."
    )


def battery_runs_flat() -> str:
    endless = partial(result, device_battery=ENDLESS_BATTERY)
    ceiling = np.log2(1 + 1 / device().table["noise_power"])
    return (
        f"By eq. 9 the battery is flat after {result('fixed', 'battery_life_slots'):.0f} of 100 slots at the "
        f"fixed power, and after {result('max-snr', 'battery_life_slots'):.0f} at Max-SNR. If it never ran "
        f"flat, their mean EE would be {endless('fixed'):.1f} and {endless('max-snr'):.1f}, and Q-learning "
        f"would have {100 * endless(LEARNER, THROUGHPUT) / endless('max-snr', THROUGHPUT):.0f}% of "
        "Max-SNR's throughput. So the paper seems to leave the battery out for these two. Even the best "
        f"channel gives Max-SNR only {ceiling:.1f}."
    )


def no_one_battery() -> str:
    return (
        "These depend on how the last of the battery is spent; as printed, an action that it cannot pay for "
        "empties it. If it never ran flat, as the paper's fixed power needs, random choice would give "
        f"{result('random', device_battery=ENDLESS_BATTERY):.0f}."
    )


optimum = partial(Claim, why=lowest_power_is_best)
flat = partial(Claim, why=battery_runs_flat)
leads = partial(
    Claim, why="Q-learning leads here too, but it is higher and the baselines are lower, as above."
)

CLAIMS = (
    Claim("Eq. 17", "States", printed("100"), states, arithmetic=True),
    Claim("Table 1", "Entries of the Q-table", printed("400"), entries, arithmetic=True),
    Claim(
        "Table 1",
        "Its size at 4 bytes an entry, kB",
        printed("1.6"),
        lambda: entries() * BYTES_AN_ENTRY / 1e3,
        arithmetic=True,
    ),
    Claim(
        "Table 1",
        "Its size for 100 devices, kB",
        printed("160"),
        lambda: 100 * entries() * BYTES_AN_ENTRY / 1e3,
        arithmetic=True,
    ),
    Claim(
        "Table 1",
        "Training updates",
        printed("50,000"),
        lambda: device().table["episodes"] * device().table["slots"],
        arithmetic=True,
    ),
    Claim("Fig. 7", "Q-learning's median EE", above(70), lambda: result(LEARNER, MEDIAN)),
    Claim(
        "§6",
        "Low-battery states at 0.1 W or less, %",
        above(50),
        lambda: share(learned_power()[:3] <= 0.1),
    ),
    Claim(
        "§7",
        "Delivery ratio over the best baseline's",
        above(1),
        lambda: result(LEARNER, "delivery_ratio") / best_baseline("delivery_ratio"),
    ),
    Claim(
        "§7",
        "Queueing delay over the best baseline's",
        below(1),
        lambda: result(LEARNER, "delay_slots") / min(result(name, "delay_slots") for name in BASELINES),
    ),
    optimum("Fig. 2", "Q-learning's mean EE", about(FIG_2_LEARNER), lambda: result(LEARNER)),
    optimum("Fig. 6", "Its sum over 100 slots", about(8_700), lambda: cumulative(LEARNER)),
    optimum("§6", "Middle states at 0.5 W, %", above(50), lambda: share(learned_power()[3:, :7] == 0.5)),
    optimum(
        "§6", "Long-queue states at 0.5 W or more, %", above(50), lambda: share(learned_power()[:, 7:] >= 0.5)
    ),
    flat("Fig. 2", "Fixed power's mean EE", about(FIG_2_FIXED), lambda: result("fixed")),
    flat("Fig. 2", "Max-SNR's mean EE", about(33), lambda: result("max-snr")),
    flat("Fig. 7", "Fixed power's median EE", about(40), lambda: result("fixed", MEDIAN)),
    flat("Fig. 7", "Max-SNR's median EE", about(30), lambda: result("max-snr", MEDIAN)),
    flat(
        "Fig. 4",
        "Q-learning's throughput over Max-SNR's",
        about(1),
        lambda: result(LEARNER, THROUGHPUT) / result("max-snr", THROUGHPUT),
    ),
    flat(
        "Fig. 5",
        "Slots with Max-SNR near 1 W, %",
        above(50),
        lambda: 100 * (1 - result("max-snr", "flat_battery_share")),
    ),
    Claim("Fig. 2", "Random choice's mean EE", between(25, 30), lambda: result("random"), no_one_battery),
    Claim("Fig. 2", "Round robin's mean EE", between(25, 30), lambda: result("round-robin"), no_one_battery),
    leads(
        "Fig. 2",
        "Lead over the best baseline, %",
        between(40, 50),
        lambda: gain(result(LEARNER), best_baseline(EFFICIENCY)),
    ),
    leads("Fig. 6", "Lead over random choice, %", about(60), lambda: gain(result(LEARNER), result("random"))),
    leads("Fig. 6", "Lead over fixed power, %", about(40), lambda: gain(result(LEARNER), result("fixed"))),
    Claim(
        "Fig. 2",
        "Lead of its own 85 over its own 55, %",
        between(40, 50),
        lambda: gain(FIG_2_LEARNER, FIG_2_FIXED),
        "The paper disagrees with itself. Its abstract has a third figure, at most 40%.",
        arithmetic=True,
    ),
    Claim(
        "Fig. 5",
        "Q-learning's mean power, W",
        between(0.2, 0.5),
        lambda: result(LEARNER, "transmit_power_w"),
        "By eq. 8, the battery's 100 units pay for a mean of 0.1 W over 100 slots.",
    ),
    Claim(
        "§3.4",
        "Largest Q update at the end of training",
        below(1e-4),
        lambda: min(device().results["last_update_by_seed"]),
        "The paper says that 200 to 300 episodes suffice; ours is the best seed's after 500. With a constant "
        "learning rate and a random reward, the updates never die away.",
    ),
    Claim(
        "§4",
        "Q-learning's variation over seeds, %",
        below(5),
        variation,
        "Some of our seeds have not found the optimum after 500 episodes. The paper does not say how fast "
        "exploration decays, which may be the cause.",
    ),
)
