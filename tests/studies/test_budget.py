import json

import pytest

import hapagent

STATIC = 144 * 0.338 + 0.005 + 0.2
PROPULSION_15, PROPULSION_20 = 12_810.1, 28_636.6  # from the printed equations


def test_rf_budget_is_eq_20_with_the_interval_of_eq_13():
    inputs = {"platform_power": "15kW", "payload_power": 700, "standby_power": 300, "airspeed": 15}
    results = hapagent.solve("budget", **inputs).results
    budget = (15_000 - PROPULSION_15 - 1_000 - STATIC) / 2
    assert results["static_power_w"] == pytest.approx(48.877)
    assert results["rf_budget_w"] == pytest.approx(budget, abs=1)
    assert results["rf_budget_low_w"] == pytest.approx(budget - 0.034 * PROPULSION_15 / 2, abs=1)
    assert results["rf_budget_high_w"] == pytest.approx(budget + 0.034 * PROPULSION_15 / 2, abs=1)


def test_a_negative_budget_is_an_answer_that_names_the_shortfall_and_the_wind_that_is_held(cli):
    arguments = ("solve", "budget", "--platform-power", PROPULSION_15 + STATIC, "--airspeed", 20)
    run = cli(*arguments)
    assert run.exit_code == 0
    assert "15.8 kW short" in run.stdout and "15 m/s" in run.stdout
    results = json.loads(cli(*arguments, "--json").stdout)["results"]
    assert results["feasible"] is False
    assert results["rf_budget_w"] == pytest.approx((PROPULSION_15 - PROPULSION_20) / 2, abs=2)
    assert results["max_airspeed_m_s"] == pytest.approx(15, abs=1e-3)


def test_a_budget_inside_propulsions_error_says_so():
    answer = hapagent.solve("budget", platform_power="13kW", airspeed=15)
    assert "could take all of it" in answer.outcome.headline


def test_without_a_platform_power_it_finds_the_one_that_the_radio_needs():
    results = hapagent.solve("budget", transmit_power=200, airspeed=20, payload_power=50).results
    assert results["platform_power_w"] == pytest.approx(PROPULSION_20 + 50 + 400 + STATIC, abs=3)


def test_the_radios_own_cap_limits_the_budget():
    results = hapagent.solve("budget", platform_power="25kW", comm_power=150, airspeed=15).results
    assert results["rf_budget_w"] == results["rf_budget_low_w"] == pytest.approx((150 - STATIC) / 2)


def test_another_ship_gets_no_interval():
    results = hapagent.solve("budget", platform_power="25kW", airspeed=15, hull_length=160).results
    assert results["rf_budget_low_w"] is results["rf_budget_high_w"] is None


@pytest.mark.parametrize(
    ("inputs", "says"),
    [
        ({"platform_power": "100kW"}, "extrapolates the efficiency map"),
        ({"platform_power": 40}, "even in still air"),
        ({"platform_power": "25kW"}, "up to 19 m/s"),
        ({"comm_power": 20}, "circuits alone take 48.9 W"),
        ({}, "platform needs 13 kW"),
    ],
)
def test_without_a_wind_it_gives_the_curve(inputs, says):
    answer = hapagent.solve("budget", **inputs)
    assert says in answer.outcome.headline
    assert [point["airspeed_m_s"] for point in answer.results["curve"]] == [5, 10, 15, 20, 25]
