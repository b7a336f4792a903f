from dataclasses import replace
from itertools import combinations

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize

from hapagent.solvers.beamforming import positive
from hapagent.solvers.beamforming.admission import growing
from hapagent.solvers.beamforming.downlink import Downlink, channel_gram
from hapagent.solvers.beamforming.duality import least_power
from hapagent.solvers.beamforming.fading import STEADY, rician
from hapagent.solvers.beamforming.policy import Policy
from hapagent.solvers.beamforming.published import q3e_powers

FACTOR = 10**1.2
FADING = rician(FACTOR)


def explicit_couplings(made, beams):
    """|v_jᴴ b_k|² over user j's noise, from beams written out antenna by antenna."""
    steering = made.steering[:, beams.users]
    covariance = np.eye(len(steering)) + (steering * beams.uplink) @ steering.conj().T
    vectors = np.linalg.solve(covariance, steering)
    vectors *= np.sqrt(beams.power) / np.linalg.norm(vectors, axis=0)
    return abs(steering.conj().T @ vectors) ** 2 / made.link.noise[beams.users, None]


@pytest.mark.parametrize(("users", "side", "rates"), [(40, 12, (1.5, 3, 4.5)), (30, 3, (0.05, 0.2))])
def test_explicit_beams_give_each_user_its_rate_in_a_monte_carlo(layout, users, side, rates):
    made = layout(users, seed=5, side=side, rates=rates, fading=FADING)
    beams = least_power(made.link, np.arange(users), made.link.demand)
    couplings = explicit_couplings(made, beams)
    signal, interference = couplings.diagonal(), couplings.sum(axis=1) - couplings.diagonal()
    assert (beams.signal, beams.interference) == (pytest.approx(signal), pytest.approx(interference))
    scattered = np.random.default_rng(0).normal(size=(100_000, 2)) @ [1, 1j] / np.sqrt(2)
    gain = abs(np.sqrt(FACTOR) + scattered)[:, None] ** 2 / (FACTOR + 1)
    simulated = np.log1p(gain * signal / (gain * interference + 1)).mean(axis=0)
    assert simulated == pytest.approx(made.link.demand, rel=3e-3)


def scattered(layout, users, antennas, seed, rates):
    """A layout whose channel is independent Rayleigh draws, so that its Gram matrix is complex."""
    made = layout(users, seed, rates=rates)
    channel = np.random.default_rng(seed).normal(size=(users, antennas, 2)) @ [1, 1j]
    gram, gain = channel_gram(channel)
    made.link, made.steering = (
        Downlink(gram, 1 / gain, made.link.demand, 5, STEADY),
        channel.conj().T / gain**0.5,
    )
    return made


@pytest.mark.parametrize("seed", range(5))
def test_least_power_agrees_with_a_second_order_cone_solver(layout, seed):
    made = (
        layout(6, seed, side=3, rates=(0.5, 1, 2)) if seed < 3 else scattered(layout, 6, 9, seed, (0.5, 1, 2))
    )
    channels = (made.steering / np.sqrt(made.link.noise / made.link.noise.mean())).conj().T
    vectors = cp.Variable((9, 6), complex=True)
    received, margin = channels @ vectors, np.sqrt(1 + 1 / np.expm1(made.link.demand))
    cones = [
        cp.norm(cp.hstack([received[k], np.ones(1)])) <= margin[k] * cp.real(received[k, k]) for k in range(6)
    ]
    best = cp.Problem(cp.Minimize(cp.norm(vectors, "fro")), cones).solve(cp.CLARABEL) ** 2
    found = least_power(made.link, np.arange(6), made.link.demand)
    assert found.total == pytest.approx(best * made.link.noise.mean(), rel=1e-3)


@pytest.mark.parametrize("real", [True, False])
def test_the_inverse_for_many_users_gives_the_same_beams(layout, monkeypatch, real):
    link = (layout(20, seed=1) if real else scattered(layout, 20, 24, 1, (1e-4, 2))).link
    plain = least_power(link, np.arange(20), link.demand)
    monkeypatch.setattr(positive, "LARGE", 1)
    assert least_power(link, np.arange(20), link.demand).power == pytest.approx(plain.power, rel=1e-9)


def test_coincident_users_share_a_beam_only_below_one_bit(layout):
    """Each needs x/(x + n) = Γ, so x = n Γ/(1 − Γ)."""
    low, high = (layout(2, 0, rates=[rate], position=[(10, 10)] * 2).link for rate in (np.log2(1.5), 1.1))
    assert Policy(low).power_for_all == pytest.approx(2 * low.noise[0], rel=1e-6)
    assert Policy(high).power_for_all == np.inf
    assert Policy(high).allocate(1e4).merit[0] == 1


@settings(max_examples=40)
@given(
    st.integers(0, 10**6),
    st.integers(1, 30),
    st.floats(-4, 3),
    st.booleans(),
    st.sampled_from([0, 4, 12]),
    st.sampled_from([2, 3, 6, np.inf]),
)
def test_the_policy_is_feasible_and_never_worse_than_the_papers(
    layout, seed, users, log_budget, fades, side, top
):
    made = layout(users, seed, side=side) if side else scattered(layout, users, 16, seed, (1.5, 3, 4.5))
    policy = Policy(replace(made.link, fading=FADING if fades else STEADY, top_rate=top * np.log(2)))
    budget = 10**log_budget
    ours = policy.allocate(budget)
    assert ours.power.min() >= 0 and 0 < ours.power.sum() <= budget * (1 + 1e-12)
    assert ours.merit[0] >= policy.admitted(np.array([budget]))[0]
    if zf := policy.published:
        assert ours.merit >= zf.allocation(q3e_powers(zf, budget)).merit


def test_it_satisfies_15_percent_more_of_64_users_where_the_paper_reaches_70_to_85_percent(layout):
    theirs, ours = [], []
    for seed in range(100, 108):
        policy = Policy(layout(64, seed, fading=FADING).link)
        budgets = (policy.published.costs[44:54:3] + policy.published.costs[45:55:3]) / 2
        theirs.append(policy.published.admitted(budgets))
        ours.append(policy.admitted(budgets))
    assert np.mean(ours) >= 1.15 * np.mean(theirs)


def test_admission_is_within_one_user_of_the_best_subset(layout):
    shortfalls = []
    for seed in range(4):
        link = layout(8, seed, side=3).link
        least = np.full(8, np.inf)
        for users in (np.array(s) for size in range(1, 9) for s in combinations(range(8), size)):
            if beams := least_power(link, users, link.demand[users]):
                least[len(users) - 1] = min(least[len(users) - 1], beams.total)
        budgets = np.geomspace(0.03, 300, 40)
        shortfalls.append(least.searchsorted(budgets) - Policy(link).admitted(budgets))
    assert np.min(shortfalls) == 0 and np.max(shortfalls) <= 1 and np.mean(shortfalls) < 0.1


def test_more_power_never_satisfies_fewer_and_one_budget_gives_what_many_do(layout):
    link, budgets = layout(30, seed=7, side=4, fading=FADING).link, np.r_[-1, 0, np.geomspace(1e-3, 1e4, 30)]
    counts = Policy(link).admitted(budgets)
    assert counts[:2].tolist() == [0, 0] and np.all(np.diff(counts) >= 0) and counts[-1] > 12
    assert [Policy(link).admitted(budgets[i : i + 1])[0] for i in range(0, 32, 5)] == counts[::5].tolist()


@pytest.mark.parametrize("budget", [0.5, 100])
def test_efficiency_under_fading_is_the_global_optimum_for_users_who_do_not_interfere(layout, budget):
    link = replace(layout(5, seed=1, fading=rician(1.0)).link, gram=np.eye(5))

    def loss(powers):
        return -link.fading.capacity(powers / link.noise).sum() / (link.overhead + powers.sum())

    floor = link.noise * link.target
    best = minimize(
        loss,
        floor,
        bounds=[(least, None) for least in floor],
        constraints={"type": "ineq", "fun": lambda powers: budget - powers.sum()},
        tol=1e-12,
    )
    assert Policy(link).allocate(budget).merit == (5, pytest.approx(-best.fun, rel=1e-5))


def test_a_user_who_is_not_served_costs_the_others_nothing(layout):
    places = [(0, 0), (9e3, 0), (30, 0)]
    pair = layout(2, 0, rates=(3, 3), position=places[:2]).link
    trio = layout(3, 0, rates=(3, 3, 20), position=places).link
    assert Policy(trio).allocate(1.0).power == pytest.approx([*Policy(pair).allocate(1.0).power, 0], rel=1e-3)


@pytest.mark.parametrize(("seed", "budget"), [(0, 0.3), (1, 3), (2, 3), (3, 100)])
def test_efficiency_of_crowded_users_is_near_what_a_general_optimiser_finds(layout, seed, budget):
    """Over the powers of the virtual uplink, whose MMSE rates the downlink can match with the same sum."""
    position = np.random.default_rng(seed).normal(scale=1.5e3, size=(7, 2))
    link = layout(7, seed, side=4, rates=(0.1, 0.2, 0.5), position=position).link

    def rates(logs):
        root = np.exp(logs / 2)
        return -np.log(np.linalg.inv(np.eye(7) + link.gram * np.outer(root, root)).diagonal())

    def slack(logs):
        return np.r_[rates(logs) - link.demand, 1 - np.exp(logs) @ link.noise / budget]

    best = minimize(
        lambda logs: -10 * rates(logs).sum() / (link.overhead + np.exp(logs) @ link.noise),
        np.log(min(budget, 5) / 7 / link.noise),
        bounds=[(-10, 20)] * 7,
        constraints={"type": "ineq", "fun": slack},
    )
    satisfied, efficiency = Policy(link).allocate(budget).merit
    assert best.success and satisfied == 7
    assert efficiency >= 0.95 * -best.fun / 10


@pytest.mark.parametrize("budget", [0.02, 100])
def test_efficiency_under_a_top_rate_is_the_global_optimum_for_users_who_do_not_interfere(budget):
    noise = np.geomspace(1e-5, 0.3, 6)
    link = Downlink(np.eye(6), noise, np.full(6, 0.01), 10, STEADY, top_rate=np.log(64))
    best = minimize(
        lambda rates: -rates.sum() / (10 + np.expm1(rates) @ noise),
        link.demand,
        bounds=[(0.01, np.log(64))] * 6,
        constraints={"type": "ineq", "fun": lambda rates: 1 - np.expm1(rates) @ noise / budget},
        tol=1e-12,
    )
    found = Policy(link).allocate(budget)
    assert found.merit == (6, pytest.approx(-best.fun, rel=1e-4))
    assert found.signal.max() == pytest.approx(63)


def test_no_power_satisfies_a_user_who_asks_for_more_than_the_top_rate(layout):
    policy = Policy(replace(layout(9, 0, rates=(3, 6, 9)).link, top_rate=6 * np.log(2)))
    assert policy.power_for_all == np.inf and policy.published.admitted(1e9) == 6
    assert policy.allocate(1e4).satisfied.tolist() == [True, True, False] * 3


def test_growing_adds_whoever_raises_the_power_of_zero_forcing_least(layout):
    link, chosen = scattered(layout, 12, 8, 0, (1, 2, 3)).link, []

    def power(users):
        return (
            np.linalg.inv(link.gram[np.ix_(users, users)]).diagonal().real @ (link.noise * link.target)[users]
        )

    while len(chosen) < 8:
        chosen.append(min(set(range(12)) - set(chosen), key=lambda user: power([*chosen, user])))
    top = next(growing(link, np.arange(12)))
    assert top.users.tolist() == chosen and top.cost == pytest.approx(power(chosen))


def test_many_users_get_the_rates_that_explicit_beams_give(layout):
    made = layout(340, seed=2, side=28)
    policy = Policy(made.link)
    count = policy.admitted(np.array([8.0]))[0]
    beams = min(policy._ladders, key=lambda ladder: ladder.cost(count)).beams(count)
    couplings = explicit_couplings(made, beams)
    rates = -np.log1p(-couplings.diagonal() / (1 + couplings.sum(axis=1)))
    assert 300 < count < 340 and beams.total <= 8
    assert rates == pytest.approx(made.link.demand[beams.users], rel=1e-6)
