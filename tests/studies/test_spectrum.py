import json
import math
from pathlib import Path

import numpy as np
import pytest

import hapagent
from hapagent.agent.environments import make_environment
from hapagent.agent.questions.reading import plan_question
from hapagent.errors import Refusal
from hapagent.solvers.learning.band import FAIRNESS, LOADS, REWARD, THROUGHPUT

QUICK = {"as_published": True, "episodes": 100, "num_seeds": 2, "test_episodes": 5}


def by_name(results):
    return {policy["name"]: policy for policy in results["policies"]}


@pytest.fixture(scope="module")
def default():
    return hapagent.solve("spectrum")


def test_random_choice_sits_at_the_papers_operating_point(default):
    random = by_name(default.results)["random"]
    point = random["tn_load_percent"], random["ntn_load_percent"], random["median_interference_percent"]
    assert point == pytest.approx((70, 40, 46.4), abs=0.5)
    assert random["channel_use"] == pytest.approx([0.1] * 10, abs=0.01)


def test_the_learner_that_sees_each_channel_beats_every_heuristic_and_the_papers_learner(default):
    rivals = by_name(default.results)
    del rivals["q-learning"]
    assert set(rivals) == {"random", "round-robin", "least-loaded", "greedy", "q-learning-published"}
    assert all(rival["learner_lead_ci95"][0] > 0 for rival in rivals.values())
    assert default.results["gain_over_published"] > 0


def test_the_answer_says_when_a_heuristic_wins(cli):
    data = json.loads(cli("solve", "spectrum", "--as-published", "--episodes", 100, "--json").stdout)
    policies = by_name(data["results"])
    assert policies["least-loaded"]["mean_reward"] > policies["q-learning"]["mean_reward"]
    assert data["answer"].startswith("Q-learning loses to greedy, least-loaded")


def test_the_answer_says_when_the_table_outgrows_its_training():
    answer = hapagent.solve("spectrum", num_channels=20, episodes=10, num_seeds=2, test_episodes=2, slots=10)
    assert any("160,000 entries" in caution for caution in answer.outcome.cautions)


def test_the_papers_state_has_2000_values():
    assert make_environment("spectrum", as_published=True).observation_space.n == 2000


def test_one_slot_matches_a_hand_calculation():
    flat = {"snr_spread": 0, "tn_drain": 0, "ntn_drain": 0, "traffic_noise": 0}
    band = make_environment("spectrum", num_channels=2, bandwidth="20 MHz", ntn_demand="1 Mbps", **flat).model
    state = np.zeros(band.state_size)
    state[LOADS:] = 50, 10, 20, 40
    band.step(state, 0, np.random.default_rng(0))
    throughput = 10 * 0.5 * math.log2(1 + 100 / (1 + 10 * 0.1)) + 1
    ntn = 10 + 100 * 1 / (10 * math.log2(11))
    fairness = (160 + ntn) ** 2 / (4 * (100**2 + ntn**2 + 20**2 + 40**2))
    imbalance, interference = (120 - ntn - 40) / 2, (100 - ntn + 20) / 2
    assert state[LOADS:] == pytest.approx([100, ntn, 20, 40])
    assert state[[THROUGHPUT, FAIRNESS]] == pytest.approx([throughput, fairness])
    assert state[REWARD] == pytest.approx(throughput - 0.3 * imbalance - 0.2 * interference + 10 * fairness)


def test_each_kind_of_figure_in_the_paper_is_plotted(default):
    training = {f"training-{word}" for word in ("reward", "throughput", "fairness", "load")}
    others = {
        "channel-use",
        "channel-choice",
        "q-values",
        "q-histogram",
        "interference",
        "interference-tests",
    }
    assert training | others <= {plot.name for plot in default.outcome.plots}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "inputs",
    [
        {"tn_demand": 0, "ntn_demand": 0, "tn_drain": 10, "ntn_drain": 10},
        {"num_channels": 2, "slots": 1, "episodes": 1, "test_episodes": 1},
        {"num_channels": 64, "tn_drain": 0, "bandwidth": 1},
    ],
)
def test_throughput_is_never_more_than_was_offered(inputs):
    answer = hapagent.solve("spectrum", **(QUICK | inputs))
    offered = answer.table["tn_demand"] + answer.table["ntn_demand"]
    assert all(0 <= policy["throughput_bps"] <= 1.1 * offered for policy in answer.results["policies"])


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ({"num_channels": 65}, "limit of 64"),
        ({"episodes": 1e8}, "Lower `episodes`"),
        ({"num_seeds": 1}, "num_seeds"),
    ],
)
def test_a_refusal_names_its_cause(inputs, cause):
    with pytest.raises(hapagent.Refusal, match=cause):
        hapagent.solve("spectrum", **inputs)


def test_a_deep_networks_learning_rate_draws_a_warning():
    checks = hapagent.solve("spectrum", learning_rate=1e-4, **QUICK).checks
    assert any(check.status == "warn" and "neural network" in check.message for check in checks)


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("does Q-learning beat random channel allocation?", {}),
        ("spectrum sharing with 8 channels and 80 MHz", {"num_channels": 8, "bandwidth": 80e6}),
        ("pick a channel for 40 Mbps of satellite traffic", {"ntn_demand": 40e6}),
    ],
)
def test_a_question_reaches_the_study(question, values):
    request = plan_question(question)
    assert (request.study.name, request.values) == ("spectrum", values)


def test_a_deep_rl_paper_sets_the_learner_only_when_it_is_named(cli):
    Path("deep.md").write_text(
        "# Deep RL on a HAP\n\nA high-altitude platform (HAP) flies at an altitude of 20 km. The "
        "bandwidth is 20 MHz. The learning rate is 0.0001, the discount factor is 0.9, and we train "
        "for 300 episodes.\n"
    )
    assert cli("ingest", "deep.md").exit_code == 0
    question = "channel allocation as published with 50 episodes and 2 seeds"
    unasked, named = (
        {
            row["name"]: row["value"]
            for row in json.loads(cli("ask", question, *source, "--json").stdout)["parameters"]
        }
        for source in ((), ("--from", "deep"))
    )
    assert (unasked["learning_rate"], unasked["bandwidth"]) == (0.1, 100e6)
    assert (named["learning_rate"], named["bandwidth"]) == (1e-4, 100e6)


def test_the_papers_learner_trains_for_no_longer_than_asked_and_counts_in_the_limit(monkeypatch):
    from hapagent.models.learning import band_trial

    trained, train = [], band_trial.train
    monkeypatch.setattr(
        band_trial, "train", lambda *given: trained.append(given[1].episodes) or train(*given)
    )
    hapagent.solve("spectrum", **QUICK | {"as_published": False})
    assert trained == [100] * 4
    with pytest.raises(Refusal, match="12,000,000,000 slots of training for both"):
        hapagent.solve("spectrum", episodes=3000, slots=2000, num_seeds=1000, test_episodes=1)


def test_a_transmitter_gives_the_non_terrestrial_network_the_links_snr():
    link = {"eirp": "60 dBm", "elevation_angle": 30, "bandwidth": 1e8}
    table = hapagent.solve("spectrum", **link, **QUICK).table
    assert table["ntn_snr"] == pytest.approx(hapagent.solve("link", **link).results["snr_db"])
