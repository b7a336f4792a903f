import threading

import numpy as np
import pytest
from scipy import stats

from benchmarks.learning import PlainBand, PlainDevice, plain_train
from hapagent.agent.environments import make_environment
from hapagent.solvers.learning import qlearning
from hapagent.solvers.learning.band import CHANNEL, GREEDY, LEAST_LOADED, LOADS, REWARD
from hapagent.solvers.learning.device import ARRIVED
from hapagent.solvers.learning.evaluation import RANDOM, constant, evaluate, over_seeds, round_robin, stream
from hapagent.solvers.learning.intervals import mean_interval
from hapagent.solvers.learning.qlearning import Schedule, train

SCHEDULE = Schedule(30, 0.2, 0.9, 1.0, 0.05, 0.1)


@pytest.mark.parametrize(
    ("plain", "study", "inputs"),
    [
        (PlainDevice, "power-control", {}),
        (PlainDevice, "power-control", {"device_battery": "8 mJ", "harvest_power": "17 uW", "queue_size": 3}),
        (PlainBand, "spectrum", {"as_published": True}),
    ],
)
def test_the_compiled_learner_finds_the_table_of_a_plain_loop(plain, study, inputs):
    model = make_environment(study, **inputs).model
    expected = plain_train(plain, model, SCHEDULE, stream(3, "training"))
    assert train(model, SCHEDULE, stream(3, "training")).q == pytest.approx(expected, abs=1e-9)


def test_a_seed_gives_one_result_on_any_number_of_threads():
    band = make_environment("spectrum").model
    one, many = (
        over_seeds(lambda seed: train(band, SCHEDULE, stream(seed, "training")).q, range(6), threads)
        for threads in (1, 4)
    )
    assert np.array_equal(one, many)
    assert not np.array_equal(one[0], one[1])


def test_policies_share_their_draws_and_training_has_others():
    device = make_environment("power-control").model
    arrivals = [
        evaluate(device, policy, 5, 7)[..., ARRIVED]
        for policy in (constant(3), constant(RANDOM), round_robin(4))
    ]
    assert np.array_equal(arrivals[0], arrivals[1]) and np.array_equal(arrivals[0], arrivals[2])
    assert stream(7, "training").random() != stream(7, "evaluation").random()


def test_the_learning_curve_is_the_mean_per_slot_when_blocks_are_uneven():
    always_waiting = make_environment(
        "power-control", arrival_probability=1, queue_size=1, efficiency_weight=0, drop_weight=0
    )
    training = train(always_waiting.model, SCHEDULE._replace(episodes=333), stream(0, "training"))
    assert training.curve[:, REWARD] == pytest.approx(-0.1 * 99 / 100)
    assert training.episodes[-1] == 333


def test_the_interval_is_students():
    samples = np.random.default_rng(0).normal(size=10)
    mean, half = mean_interval(samples)
    assert (mean - half, mean + half) == pytest.approx(stats.ttest_1samp(samples, 0).confidence_interval())


def test_round_robin_takes_each_channel_in_turn():
    trace = evaluate(make_environment("spectrum", num_channels=3).model, round_robin(3), 1, 0)
    assert trace[0, :5, CHANNEL].tolist() == [1, 2, 0, 1, 2]


@pytest.mark.parametrize("seed", range(5))
def test_the_heuristics_and_the_ranking_name_the_channels_that_they_claim(seed):
    band = make_environment("spectrum", traffic_noise=0).model
    state, rng = np.zeros(band.state_size), np.random.default_rng(seed)
    band.reset(state, rng)
    emptiest = np.argsort(state[LOADS::2] + state[LOADS + 1 :: 2])
    assert band._replace(sees=LEAST_LOADED).observe(state) == emptiest[0]
    assert band.observe(state) == emptiest[:3] @ [100, 10, 1]
    trials = np.tile(state, (band.channels, 1))
    for channel, trial in enumerate(trials):
        band.step(trial, channel, rng)
    assert band._replace(sees=GREEDY).observe(state) == trials[:, REWARD].argmax()


def test_training_in_slices_changes_no_value(monkeypatch):
    band = make_environment("spectrum").model
    whole = train(band, SCHEDULE, stream(1, "training"))
    monkeypatch.setattr(qlearning, "SLOTS_PER_CALL", 7 * band.slots)
    sliced = train(band, SCHEDULE, stream(1, "training"))
    assert np.array_equal(sliced.q, whole.q)
    assert np.array_equal(sliced.curve, whole.curve)


def test_an_interrupt_ends_the_seeds_that_are_training():
    band, started, finished = make_environment("spectrum").model, threading.Event(), []

    def job(seed):
        if seed == 0:
            started.wait()
            raise KeyboardInterrupt
        started.set()
        finished.append(train(band, SCHEDULE._replace(episodes=10**6), stream(seed, "training")))

    with pytest.raises(KeyboardInterrupt):
        over_seeds(job, range(2), threads=2)
    assert finished == []
