import json
import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import hapagent
from hapagent.agent.beams import beamform
from hapagent.agent.environments import admitted_model
from hapagent.agent.questions.reading import plan_question
from hapagent.agent.run import run_request
from hapagent.engine.pose import pose
from hapagent.engine.request import Request
from hapagent.errors import HapagentError, Refusal
from hapagent.models.radio import satisfied_users
from hapagent.parameters.table import Row, Source, Table
from hapagent.studies.q3e import STUDY

GAIN, STATIC = 10**-9.7323, 48.877  # the paper's γ and P_t
NOISY = {"noise_power": "-80 dBm"}


def users_file(*rows, header="x_m,y_m,rate_bps"):
    Path("users.csv").write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
    return "users.csv"


def q3e(**inputs):
    return hapagent.solve("q3e", **inputs)


def test_one_user_as_published_has_the_closed_form(cli):
    flags = ("--as-published", "--noise-power", "-80dBm", "--comm-power", STATIC + 20, "--json")
    results = json.loads(cli("solve", "q3e", "--users", users_file((15e3, 0, 30e6)), *flags).stdout)[
        "results"
    ]
    rate = 10e6 * math.log2(1 + 10 * GAIN / 1e-11)
    level = results["radiated_power_w"]
    powers = np.linspace(0.01, 10, 100_000)
    best = (10e6 * np.log2(1 + powers * GAIN / 1e-11) / (2 * powers + STATIC)).max()
    assert results["satisfied_users"] == 1 and level < 10 and results["sum_rate_bps"] < rate
    assert results["energy_efficiency_bit_per_j"] == pytest.approx(best, rel=1e-4)
    assert results["users"][0]["elevation_deg"] == pytest.approx(math.degrees(math.atan(4 / 3)))


def test_the_default_charges_for_range_the_elements_pattern_and_fading():
    """15 km out on a round Earth, the range is 25,014 m, and the user is 36.84° off the array's axis. There
    TR 38.901's element is 3.854 dB down. At κ = 12 dB an SNR of 63 gives 5.915 bit/s/Hz, not 6."""
    gain = GAIN * (20 / 25.014) ** 2 * 10**-0.3854 * (2.99792458 / 3) ** 2
    radio = {"transmit_power": 63e-13 / gain, "noise_power": 1e-13, "element_beamwidth": 65}
    results = q3e(users=users_file((15e3, 0, 60e6)), **radio).results
    (user,) = results["users"]
    gas = 10 * math.log10(63) - user["sinr_db"]
    assert gas == pytest.approx(0.045, abs=0.01)  # ITU-R P.676: 0.035 dB at the zenith
    assert user["rate_bps"] == pytest.approx(59.15e6 - gas / 3.01 * 1e7, rel=1e-3)
    assert results["satisfied_users"] == 0


def test_oxygen_leaves_no_user_satisfied_at_60_ghz():
    answer = q3e(carrier_frequency="60 GHz", receive_gain=30)
    assert answer.results["satisfied_users"] == 0 and answer.results["sum_rate_bps"] < 1
    assert q3e(carrier_frequency="60 GHz", receive_gain=30, as_published=True).results["satisfied_users"] == 9


@pytest.mark.parametrize(
    "path",
    [
        {},
        {"carrier_frequency": 28e9, "rain_rate": 10},
        {"indoors": True, "environment": "urban", "other_losses": 3},
    ],
)
def test_a_lone_users_sinr_is_the_links_snr(path):
    radio = {"transmit_power": 1e-3, "num_antennas": 64, "transmit_gain": 5, "receive_gain": 1, **path}
    (user,) = q3e(users=users_file((0, 30e3, 1e3)), element_beamwidth=3600, **radio).results["users"]
    link = hapagent.solve("link", ground_distance=30e3, **radio).results
    assert (user["elevation_deg"], user["sinr_db"]) == pytest.approx(
        (link["elevation_angle_deg"], link["snr_db"]), abs=0.01
    )


def test_an_eirp_limits_the_radiated_power():
    assert q3e(eirp="55 dBm").results["rf_budget_w"] == pytest.approx(10**2.5 / 144 / 10**0.3)
    assert q3e(eirp="90 dBm").results["rf_budget_w"] > 50
    assert q3e(eirp="90 dBm", transmit_power=2).results["rf_budget_w"] == 2


def test_radiated_power_eirp_and_drawn_power_are_three_things():
    results = q3e(users=users_file((0, 0, 1e6)), transmit_power=0.01).results
    assert results["radiated_power_w"] == pytest.approx(0.01)
    assert results["beam_eirp_w"] == pytest.approx(0.01 * 144 * 10**0.3)
    assert results["drawn_power_w"] == pytest.approx(0.02 + STATIC)


@pytest.mark.parametrize("method", ["duality", "fastest", "exact", "max-rate", "mmse", "acor"])
def test_no_user_gets_more_than_the_highest_spectral_efficiency(method):
    users = q3e(method=method, transmit_power=2000, users=users_file((0, 0, 80e6), (9e3, 0, 30e6))).results[
        "users"
    ]
    assert max(user["rate_bps"] for user in users) <= 74.063e6 * (1 + 1e-9)
    assert not users[0]["satisfied"]


def test_the_answer_says_when_its_rate_is_the_most_efficient_and_not_the_highest():
    efficient, fastest = (q3e(receive_gain=-3, method=method) for method in (None, "fastest"))
    tight = q3e(num_users=1, user_rate=1e6, transmit_power=1e-3)
    assert fastest.results["sum_rate_bps"] == pytest.approx(9 * 74.063e6)
    assert efficient.results["highest_sum_rate_bps"] == fastest.results["sum_rate_bps"]
    assert efficient.results["energy_efficiency_bit_per_j"] > fastest.results["energy_efficiency_bit_per_j"]
    assert ["most efficient" in a.outcome.headline for a in (efficient, fastest, tight)] == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    "inputs",
    [
        {},
        {"transmit_power": 0.3, "seed": 2},
        {"user_rate": 2e6, "num_antennas": 16},
        {"method": "mmse", "user_rate": 2e7},
        {"as_published": True, "comm_power": 100, **NOISY},
    ],
)
def test_the_count_of_users_holds_when_asked_back(inputs):
    results = q3e(crowd=True, **inputs).results
    count = results["satisfied_users"]
    assert count == results["crowd_satisfied_users"] == len(results["users"]) > 0
    assert q3e(num_users=count, **inputs).results["satisfied_users"] == count
    more = q3e(num_users=count + 1, crowd=True, **inputs).results
    assert more["satisfied_users"] <= count == more["crowd_satisfied_users"]


@pytest.mark.parametrize("inputs", [{"user_rate": 1e9}, {"comm_power": 40}])
def test_the_count_is_zero_where_no_one_can_be_satisfied(inputs):
    assert q3e(crowd=True, **inputs).results["crowd_satisfied_users"] == 0


def test_methods_are_compared_by_their_means_over_layouts(cli):
    flags = ("--method", "duality,mrt", "--seed", "0:3", "--num-users", 20, "--transmit-power", 1, "--json")
    means = json.loads(cli("solve", "q3e", *flags).stdout)["results"]["means"]
    for method, row in zip(("duality", "mrt"), means, strict=True):
        counts = [
            q3e(method=method, seed=seed, num_users=20, transmit_power=1).results["satisfied_users"]
            for seed in range(4)
        ]
        half = 3.1824 * np.std(counts, ddof=1) / 2  # Student's t for three degrees of freedom
        assert (row["method"], row["satisfied_users"]) == (method, np.mean(counts))
        assert row["ci95"]["satisfied_users"] == pytest.approx(np.mean(counts) + np.r_[-half, half], abs=1e-3)


def matched(channel, noise, budget):
    return channel.conj().T / np.linalg.norm(channel, axis=1) * np.sqrt(budget / len(channel))


def test_ones_own_precoder_sees_the_studys_channel():
    own, built_in = beamform(precoder=matched, seed=3), q3e(method="mrt", seed=3).results
    assert own["sum_rate_bps"] == pytest.approx(built_in["sum_rate_bps"])


def test_ones_own_channel_gives_the_textbook_sinr():
    channel = 1e-6 * np.random.default_rng(0).normal(size=(3, 4, 2)) @ [1, 1j]
    inputs = {"noise_power": 1e-12, "transmit_power": 30, "user_rate": 1e7}
    reach = abs(channel @ matched(channel, 0, 30)) ** 2
    expected = -1e7 * np.log2(1 - reach.diagonal() / (1e-12 + reach.sum(axis=1)))
    assert [user["rate_bps"] for user in beamform(channel, matched, **inputs)["users"]] == pytest.approx(
        expected
    )
    nulling = 1e-12 * np.linalg.inv(channel @ channel.conj().T).trace().real
    assert beamform(channel, method="qos", **inputs)["radiated_power_w"] == pytest.approx(nulling)
    assert beamform(channel, **inputs)["satisfied_users"] == 3


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ({"channel": [1, 2]}, "shape"),
        ({"channel": [[1, np.nan]]}, "finite"),
        ({"channel": [[1, 1], [0, 0]]}, "zero"),
        ({"channel": np.ones((2, 4)), "num_users": 3}, r"need \(3, 4\)"),
        ({"channel": np.ones((2, 4)), "method": "exact"}, "cannot separate"),
        ({"precoder": lambda channel, noise, budget: channel}, r"need \(144, 9\)"),
        ({"precoder": lambda *given: 2 * matched(*given)}, "200 W, over the budget of 50 W"),
        ({"seed": "0:3"}, "one value"),
    ],
)
def test_a_bad_channel_or_precoder_is_refused(arguments, says):
    with pytest.raises(HapagentError, match=says):
        beamform(**arguments)


def test_as_published_says_how_many_would_really_be_satisfied():
    answer = q3e(as_published=True, comm_power=70, **NOISY)
    assert answer.results["really_satisfied_users"] == 0 < answer.results["satisfied_users"]
    assert "would satisfy 0" in answer.outcome.headline


def test_a_question_goes_from_the_wind_to_the_users():
    request = plan_question("How many users can I serve at 18 m/s with 25 kW?")
    results = run_request(request).results
    propulsion = hapagent.solve("propulsion", airspeed=18).results["propulsion_power_w"]
    assert results["rf_budget_w"] == pytest.approx((25e3 - propulsion - STATIC) / 2)
    assert results["rf_budget_low_w"] == pytest.approx((25e3 - 1.034 * propulsion - STATIC) / 2)
    assert (
        9 < results["satisfied_users_low"] <= results["satisfied_users"] == results["crowd_satisfied_users"]
    )


def test_a_question_of_capacity_leads_with_it():
    answer = run_request(plan_question("max number of users at 20 Mbps with 200 W comm power"))
    assert answer.outcome.headline.startswith(
        f"The radio can satisfy {answer.results['crowd_satisfied_users']} "
    )


def test_a_budget_beyond_any_real_array_is_flagged_and_the_crowd_is_counted_without_it():
    huge, real = (
        q3e(transmit_power=watts * 16, num_antennas=16, crowd=True, num_users=2) for watts in (500, 20)
    )
    warned = [
        any("500 W an antenna element" in c.message for c in a.checks if c.status == "warn")
        for a in (huge, real)
    ]
    assert warned == [True, False]
    assert huge.results["crowd_buildable_users"] == real.results["crowd_satisfied_users"]


@pytest.mark.parametrize("as_published", [False, True])
def test_the_power_named_for_all_users_is_just_enough(as_published):
    inputs = {"num_users": 20, "as_published": as_published, **NOISY}
    needed = q3e(**inputs).results["comm_power_for_all_w"]
    counts = [q3e(comm_power=needed * share, **inputs).results["satisfied_users"] for share in (0.999, 1.001)]
    assert counts == [19, 20]


def test_a_question_may_name_the_file_of_users():
    request = plan_question(f"How many users in {users_file((0, 0, 3e7))} get their rate with 60 W?")
    assert len(run_request(request).results["users"]) == 1


def test_propulsions_error_becomes_an_interval_of_users():
    answer = q3e(platform_power="12.9kW", airspeed=15, **NOISY)
    low, middle, high = (answer.results[f"satisfied_users{end}"] for end in ("_low", "", "_high"))
    assert low == 0 < middle < high
    assert f"0 to {high} users" in answer.outcome.headline


@pytest.mark.parametrize("method", [None, "exact", "acor"])
@pytest.mark.parametrize(
    "supply", [{"comm_power": 40}, {"comm_power": 0}, {"platform_power": 9e3, "airspeed": 15}]
)
def test_a_budget_below_static_power_serves_no_one(supply, method):
    answer = q3e(method=method, **supply)
    assert answer.results["satisfied_users"] == answer.results["energy_efficiency_bit_per_j"] == 0
    assert "No user is served" in answer.outcome.headline


def test_a_whole_design_without_a_wind_runs_on_the_radios_own_power():
    Path("ship.toml").write_text('hull_length = 150\nplatform_power = "25 kW"\ncomm_power = 100')
    assert q3e(params="ship.toml").results["rf_budget_w"] == pytest.approx((100 - STATIC) / 2)


def test_coincident_users_get_one_beam_and_zero_forcing_names_them():
    path = users_file((0, 0, 30e6), (9e3, 0, 30e6), (0, 0, 30e6))
    assert q3e(users=path).results["satisfied_users"] == 2
    with pytest.raises(Refusal, match="numbers 1 and 3"):
        q3e(users=path, as_published=True)


def test_more_users_than_antennas_can_all_be_satisfied_at_low_rates():
    inputs = {"num_users": 30, "num_antennas": 16, "user_rate": "1 Mbit/s"}
    assert q3e(**inputs).results["satisfied_users"] == 30
    with pytest.raises(Refusal, match="cannot serve num_users 30 with num_antennas 16"):
        q3e(**inputs, as_published=True)


def test_a_rate_that_no_power_gives_leaves_the_other_users_satisfied():
    users = q3e(users=users_file((0, 0, 1e12), (9e3, 0, 30e6))).results["users"]
    assert [user["satisfied"] for user in users] == [False, True]


@pytest.mark.parametrize(
    "inputs",
    [
        {"num_users": 50, "num_antennas": 1, "user_rate": 5.6e8},
        {"num_users": 50, "num_antennas": 1, "user_rate": 7.5, "rician_k": -26, "transmit_power": 330},
        {"num_users": 20, "num_antennas": 1024, "coverage_radius": 42, "receive_gain": 66},
        {"num_users": 2, "coverage_radius": 6, "transmit_power": 3e-8, "as_published": True},
    ],
)
@pytest.mark.filterwarnings("error")
def test_extreme_links_stay_within_their_budget(inputs):
    results = q3e(**inputs).results
    assert 0 < results["radiated_power_w"] <= results["rf_budget_w"] * (1 + 1e-12)


@pytest.mark.parametrize(
    ("inputs", "says"),
    [
        ({"num_users": 0}, "1 to 2,000 users"),
        ({"num_users": 10**6}, "1 to 2,000 users"),
        ({"num_users": 300, "num_antennas": 1024, "method": "slsqp"}, "at most 256"),
        ({"num_antennas": 999_983}, "4,096 a side"),
        ({"array_rows": 7}, "split evenly"),
        ({"coverage_radius": "600 km"}, "horizon"),
        ({"user_rate": 1e6, "low_rate": 2e6}, "not both"),
        ({"noise_power": "-80 dBm", "noise_figure": 5}, "not both"),
        ({"platform_power": "25 kW"}, "`airspeed`"),
        ({"indoors": True, "as_published": True}, "no `indoors`"),
        ({"crowd": True, "method": "acor"}, "one quick method"),
        ({"airspeed": 18}, "`platform_power`"),
        ({"baseline_weight": 0.3}, "does not use the baseline weight"),
    ],
)
def test_what_cannot_be_used_is_refused_with_its_mend(inputs, says):
    with pytest.raises(Refusal, match=says):
        q3e(**inputs)


@pytest.mark.parametrize(
    ("rows", "inputs", "says"),
    [
        ([], {}, "lists no users"),
        ([(0, 0, 1e6)] * 2_001, {}, "the limit is 2,000"),
        ([(0, 0, 1e6), (1, 1, -5)], {}, "line 3"),
        ([(0, "north", 1e6)], {}, "line 2"),
        ([(500_000, 4_500_000, 1e6)], {}, "about the nadir"),
        ([(0, 0, 1e6)], {"num_users": 5}, "`num_users`"),
        ([(0, 0, 1e6)], {"user_rate": 5e6}, "`user_rate`"),
    ],
)
def test_a_bad_file_of_users_is_named_with_its_fault(rows, inputs, says):
    with pytest.raises(HapagentError, match=says):
        q3e(users=users_file(*rows), **inputs)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("X (km),Y (km),Rate [Mbit/s]", (1.5, -2.5, 30)),
        ("X M,Y M,Rate Bps", (1500, -2500, 30e6)),
        ("X_M,Y_M,RATE_BPS", (1500, -2500, 30e6)),
    ],
)
def test_other_spellings_of_the_header_give_the_same_users(header, row):
    plain = q3e(users=users_file((1500, -2500, 30e6))).results
    assert q3e(users=users_file(row, header=header)).results == plain


def test_a_file_replaces_a_documents_users_and_a_users_budget_its_power():
    stated = {
        "num_users": 64,
        "coverage_radius": 5e4,
        "transmit_power": 20,
        "num_antennas": 64,
        "hull_length": 90,
    }
    rows = [Row(name, value, "document", Source("a.pdf", 1, "")) for name, value in stated.items()]
    request = Request(STUDY, (Table(tuple(rows)),), {"comm_power": 90}, {"users": users_file((0, 0, 1e6))})
    table = Table(tuple(node.row for node in pose(request).plan.values() if node.row))
    assert (table["num_users"], table["num_antennas"]) == (1, 64)
    assert not {"coverage_radius", "transmit_power", "hull_length"} & table.values().keys()


@pytest.mark.parametrize(("antennas", "rows", "warned"), [(144, 12, False), (128, 8, False), (127, 1, True)])
def test_antennas_form_the_rectangle_nearest_to_square(antennas, rows, warned):
    answer = q3e(num_antennas=antennas)
    assert answer.table["array_rows"] == rows
    assert any(check.status == "warn" for check in answer.checks) == warned


def test_rows_run_along_x():
    line = {"num_antennas": 16, "array_rows": 1}
    assert q3e(users=users_file((-5e3, 0, 3e7), (5e3, 0, 3e7)), **line).results["satisfied_users"] == 2
    assert q3e(users=users_file((0, -5e3, 3e7), (0, 5e3, 3e7)), **line).results["satisfied_users"] == 1


@pytest.mark.parametrize(
    ("inputs", "dbm", "origin"),
    [
        ({}, -96.975, "derived"),
        ({"noise_figure": 3, "bandwidth": "20 MHz"}, -97.965, "derived"),
        ({"noise_psd": "-170 dBm/Hz"}, -100, "derived"),
        ({"noise_psd": "-174 dBm/Hz", "noise_figure": 9}, -95, "derived"),
    ],
)
def test_noise_comes_from_what_is_stated_or_else_is_thermal(inputs, dbm, origin):
    row = q3e(**inputs).table.row("noise_power")
    assert (10 * math.log10(row.value) + 30, row.origin) == (pytest.approx(dbm, abs=1e-3), origin)


def test_users_for_an_array_of_powers_match_single_runs():
    powers, inputs = np.array([-5, 48, 50, 60, 100, 900.0]), {"num_users": 20, **NOISY}
    model = admitted_model("q3e", inputs)
    singles = [q3e(comm_power=max(power, 0), **inputs).results["satisfied_users"] for power in powers]
    assert satisfied_users(model, model.table, powers).tolist() == singles
    assert len(set(singles)) > 3


def test_the_figures_have_the_default_at_or_above_every_baseline_in_users():
    satisfaction, efficiency, places = q3e(**NOISY).outcome.plots
    ours, *others = satisfaction.series
    assert [series.label for series in others] == ["Q3E (exact)", "QoS satisfaction", "Max sum rate"]
    assert all(np.all(ours.y >= series.y) for series in others) and ours.y[0] < ours.y[-1] == 100
    assert efficiency.series[0].y[-1] > efficiency.series[3].y[-1]
    assert sum(len(series.x) for series in places.series) == 9


def test_the_default_run_loads_no_slow_library():
    code = (
        "import sys, hapagent; hapagent.solve('q3e'); print({'scipy', 'torch', 'numba'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


@pytest.mark.integration
def test_the_network_without_scaling_overshoots_a_tight_budget_and_says_so():
    answer = q3e(as_published=True, method="ann-no-scaling", comm_power=50, **NOISY)
    assert answer.results["radiated_power_w"] > answer.results["rf_budget_w"]
    assert any(check.status == "warn" and "overshoots" in check.message for check in answer.checks)


@pytest.mark.integration
def test_compare_runs_every_method_of_the_papers_figures(monkeypatch):
    monkeypatch.setattr("hapagent.models.beamforming.measures.CURVE_POINTS", 4)
    monkeypatch.setattr("hapagent.solvers.beamforming.ppo.ppo_powers.__defaults__", (512,))
    methods = q3e(as_published=True, compare=True, **NOISY).results["curves"]["methods"]
    assert list(methods) == ["exact", "slsqp", "ann", "qos", "max-rate", "ppo", "acor"]
    most = methods["exact"]["satisfied_users"]
    assert methods["ann"]["satisfied_users"] == methods["slsqp"]["satisfied_users"] == most
    assert all(np.all(np.less_equal(curve["satisfied_users"], most)) for curve in methods.values())
