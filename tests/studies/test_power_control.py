import json
import math
import subprocess
from bisect import bisect_right
from pathlib import Path

import numpy as np
import pytest

import hapagent
from hapagent.agent.questions.reading import plan_question
from hapagent.models.learning.device_trial import run_trial

QUICK = {"episodes": 200, "num_seeds": 2, "test_episodes": 20}
PAPERS_BASELINES = ("random", "round-robin", "max-snr", "fixed")


def solve(**inputs):
    return hapagent.solve("power-control", **inputs)


def by_name(answer):
    return {policy["name"]: policy for policy in answer.results["policies"]}


@pytest.fixture(scope="module")
def default():
    return solve()


@pytest.fixture(scope="module")
def published():
    return solve(as_published=True)


def test_q_learning_closes_99_percent_of_the_gap_on_each_of_ten_seeds(default):
    closed = default.results["gap_closed_by_seed"]
    assert len(closed) == 10 and min(closed) >= 0.99
    assert all(by_name(default)[name]["learner_verdict"] == "wins" for name in PAPERS_BASELINES)
    assert all(check.status == "pass" for check in default.checks)


def test_no_constant_power_is_optimal_by_default(default):
    assert all(by_name(default)[name]["gap_closed"] < 0.96 for name in ("lowest-power", "fixed", "max-snr"))


def test_the_link_budget_matches_a_hand_calculation(default):
    loss = 32.45 + 20 * math.log10(2000) + 20 * math.log10(39.81)  # MHz, km
    loss += 0.035 / math.sin(math.radians(30))  # gas, by ITU-R P.676
    noise = -173.98 + 10 * math.log10(180e3) + 5
    assert default.results["link"]["snr_db"][-1] == pytest.approx(23.01 + 10 - 3 - loss - noise, abs=0.02)


def test_a_sure_link_has_the_efficiency_delay_and_life_of_arithmetic():
    full = by_name(solve(platform_gain=70, los_probability=1, rician_k=30, arrival_probability=1, **QUICK))[
        "max-snr"
    ]
    joules = 99 * (0.2 / 0.4 + 0.05) * 4e-3 + 100 * 10 * 3e-6  # the first slot has nothing to send
    assert full["efficiency_bit_per_j"] == pytest.approx(99 * 1000 / joules)
    assert full["throughput_bps"] == pytest.approx(99)
    assert (full["delivery_ratio"], full["delay_s"]) == pytest.approx((0.99, 9.9))
    assert full["battery_life_s"] == pytest.approx(0.6 * 3600 / (joules / 1000))


def test_harvesting_keeps_a_small_battery_from_running_flat():
    dark, lit = (
        by_name(solve(device_battery="10 mJ", harvest_power=p, **QUICK))["fixed"] for p in (0, "1 mW")
    )
    assert dark["flat_battery_share"] > 0.5 and dark["delivery_ratio"] < 0.5
    assert lit["flat_battery_share"] == 0 and lit["battery_life_s"] == math.inf


def test_the_printed_model_gives_the_means_of_its_equations(published):
    """E log2(1 + P h / N) is log2(P / N e), and the battery pays for 10 / P slots of the 100."""
    for name, power in (("lowest-power", 0.1), ("fixed", 0.5), ("max-snr", 1.0)):
        policy, slots = by_name(published)[name], 10 / power
        efficiency = math.log2(power / 1e-9 / math.e) / power * slots / 100
        assert policy["efficiency_bps_per_hz_per_watt"] == pytest.approx(efficiency, rel=2e-3)
        assert policy["battery_life_slots"] == pytest.approx(slots)


def test_the_answer_says_that_a_constant_beats_q_learning_in_the_printed_model(published):
    policies = by_name(published)
    assert policies["lowest-power"]["expected_reward"] == pytest.approx(
        policies["optimal"]["expected_reward"]
    )
    assert "loses to lyapunov and lowest-power" in published.outcome.headline


def test_each_measure_is_plotted_as_a_mean_over_time_and_as_a_distribution(default, published):
    for answer in (default, published):
        names = [plot.name for plot in answer.outcome.plots]
        assert len(set(names)) == len(names)
        for measure in ("efficiency", "throughput", "delivery-ratio", "delay", "battery-life"):
            assert {measure, f"{measure}-over-time", f"{measure}-distribution"} <= set(names)
    cumulative = next(plot for plot in published.outcome.plots if plot.name == "cumulative")
    assert next(s for s in cumulative.series if s.label == "lowest-power").y[-1] == pytest.approx(
        25_130, rel=1e-3
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "inputs",
    [
        {"other_losses": 100},
        {"arrival_probability": 1e-4, "slots": 1, "test_episodes": 1, "episodes": 1},
        {"efficiency_weight": 0, "queue_weight": 0, "drop_weight": 0},
        {"device_battery": "1 mJ", "sleep_power": "1 W"},
        {"as_published": True, "snr_threshold": 150, "battery_levels": 1},
    ],
)
def test_a_hopeless_or_trivial_design_is_a_result(inputs):
    answer = solve(**(QUICK | inputs))
    text = answer.outcome.headline + str(answer.outcome.grids)
    assert "nan" not in text and "inf" not in text


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ({"as_published": True, "altitude": "18 km", "environment": "urban"}, "does not use the altitude"),
        ({"energy_scale": 5}, "does not use the energy scale"),
        ({"altitude": 100}, "10 to 35 km"),
        ({"snr_threshold": -5}, "below the 2.1 dB"),
        ({"airtime": 20}, "longer than slot_duration"),
        ({"device_battery": "0.1 mJ"}, "cannot pay for one transmission"),
        ({"episodes": 1e9}, "Lower `episodes`"),
        ({"test_episodes": 1e6}, "Lower `test_episodes`"),
        ({"slots": 10_000, "episodes": 10, "test_episodes": 1, "device_battery": 20}, "states × slots"),
        ({"export": "policy.txt"}, ".json or .h"),
        ({"dqn_steps": 0}, "`dqn_steps` is from"),
    ],
)
def test_a_refusal_names_its_cause(inputs, cause):
    with pytest.raises(hapagent.Refusal, match=cause):
        solve(**inputs)


def test_the_command_gives_the_contracts_keys_and_repeats_itself(cli):
    command = ("solve", "power-control", "--episodes", 200, "--test-episodes", 10, "--json")
    first, again, other = (json.loads(cli(*command, "--seed", seed).stdout)["results"] for seed in (1, 1, 2))
    assert first == again != other
    rewards = {policy["name"]: policy["mean_reward"] for policy in first["policies"]}
    assert rewards["optimal"] > rewards["random"] and "q-learning" in rewards


@pytest.mark.parametrize(
    ("question", "values", "options"),
    [
        ("best transmit power policy for an IoT sensor under a HAP at 20 km", {"altitude": 20e3}, {}),
        ("IoT power control as published with 1000 episodes", {"episodes": 1000}, {"as_published": True}),
        (
            "life of an urban sensor with a 5 Wh battery",
            {"device_battery": 18e3},
            {"environment": "urban", "result": "battery-life"},
        ),
    ],
)
def test_a_question_reaches_the_study(question, values, options):
    request = plan_question(question)
    chosen = {name: value for name, value in request.options.items() if value is not None}
    assert (request.study.name, request.values, chosen) == ("power-control", values, options)


def test_an_export_that_training_left_holes_in_says_so(default):
    assert default.results["learned_policy"]["untrained_states"] == 0
    answer = solve(export="policy.json", **(QUICK | {"episodes": 1}))
    assert any("action untried" in caution for caution in answer.outcome.cautions)


def decisions(answer):
    """The level that the best seed's Q-table sends at, for each battery energy [J] and queue length."""
    trial = run_trial(answer.values, answer.options)
    device, policy = trial.device, trial.trainings[answer.results["learned_policy"]["seed"]].policy[0]
    quantum, state = device.energy[-1] / device.cost[-1], np.zeros(device.state_size)
    for battery, queue in np.ndindex(device.capacity + 1, device.queue_size + 1):
        state[-2:] = battery, queue
        device.step(state, policy[device.observe(state)], np.random.default_rng(0))
        yield round(battery * quantum, 9), queue, device.power.index(state[1])


def test_the_exported_json_makes_every_decision_of_the_learner():
    answer = solve(device_battery="8 mJ", export="policy.json", **QUICK)
    policy = json.loads(Path("policy.json").read_text())
    for joules, queue, level in decisions(answer):
        assert policy["levels"][bisect_right(policy["battery_from_j"], joules) - 1][queue] == level


@pytest.mark.integration
@pytest.mark.parametrize("inputs", [{"device_battery": "12 mJ"}, {"as_published": True}])
def test_the_exported_c_header_makes_every_decision_of_the_learner(inputs):
    cases = list(decisions(solve(export="policy.h", **inputs, **QUICK)))
    Path("main.c").write_text(
        '#include <stdio.h>\n#include "policy.h"\nint main(void) { float joules; unsigned queue;\n'
        'while (scanf("%f %u", &joules, &queue) == 2) printf("%d\\n", hapagent_level(joules, queue)); }\n'
    )
    subprocess.run(
        ["cc", "-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "main.c", "-o", "decide"], check=True
    )
    asked = "".join(f"{joules} {queue}\n" for joules, queue, _ in cases)
    answered = subprocess.run(["./decide"], input=asked, capture_output=True, text=True, check=True).stdout
    assert list(map(int, answered.split())) == [level for *_, level in cases]
    assert len({level for *_, level in cases}) > 2


@pytest.mark.integration
def test_a_dqn_learns_to_beat_random_choice():
    dqn = by_name(solve(as_published=True, dqn_steps=1000, **QUICK))["dqn"]
    assert 0.2 < dqn["gap_closed"] <= 1 + 1e-9


@pytest.mark.parametrize(
    ("traffic", "rate"),
    [
        ({"device_traffic": "100 bytes an hour"}, 800 / 3600),
        ({"device_traffic": "1 kB per day"}, 8000 / 86_400),
        ({"device_traffic": "2 kbit/s"}, 2000),
        ({"packet_size": "50 bytes", "packet_interval": "10 min"}, 400 / 600),
    ],
)
def test_traffic_is_taken_as_people_state_it(traffic, rate):
    table = solve(**QUICK, **traffic).table
    assert table["arrival_probability"] * table["packet_size"] / table["slot_duration"] == pytest.approx(rate)


@pytest.mark.parametrize("path", [{"carrier_frequency": 60e9}, {"carrier_frequency": 2e9, "indoors": True}])
def test_the_device_has_the_links_losses(path):
    ours = solve(ground_distance=40e3, **path, **QUICK).results["link"]
    link = hapagent.solve("link", ground_distance=40e3, **path).results
    assert ours["path_loss_db"] == pytest.approx(link["path_loss_db"])
    assert ours["path_loss_db"] > link["free_space_loss_db"] + 10
