"""Any quantity can be asked for, given or solved for."""

import json
import math
from pathlib import Path

import numpy as np
import pytest

import hapagent
from hapagent import Refusal, UsageError

#: The reference ship of Xing et al., from its printed equations.
DRAG_AT_20, POWER_AT_15, POWER_AT_20 = 825.23, 12_810.1, 28_636.6


def asked(answer):
    return [value for _, value in answer.asked]


def test_an_intermediate_is_an_answer_that_lists_only_what_it_rests_on(cli):
    data = json.loads(cli("solve", "air-density", "--altitude", "18km", "--json").stdout)
    assert data["asked"] == [{"name": "air_density", "unit": "kg/m^3", "value": pytest.approx(0.12068, 1e-4)}]
    assert [row["name"] for row in data["parameters"]] == ["altitude", "air_density"]


def test_several_quantities_come_in_the_order_asked():
    answer = hapagent.solve("speed-of-sound,air-pressure", altitude="11 km")
    assert asked(answer) == pytest.approx([295.07, 22_632], rel=1e-4)


def test_a_given_intermediate_cuts_off_what_lies_above_it():
    answer = hapagent.solve("drag", drag_coefficient=0.03, hull_volume=27_000, air_density=0.1, airspeed=10)
    assert asked(answer) == pytest.approx([0.5 * 0.1 * 100 * 0.03 * 900])
    assert not {"altitude", "tail_factor", "hull_length"} & answer.table.values().keys()


def test_a_given_drag_coefficient_reaches_the_energy_balance():
    results = hapagent.solve("energy", drag_coefficient=0.05, airspeed=10, propeller_efficiency=0.8).results
    drag = 0.5 * 0.088035 * 100 * 0.05 * 85_000 ** (2 / 3)
    assert results["propulsion_power_w"] == pytest.approx(drag * 10 / 0.8 / 0.85, rel=1e-4)


@pytest.mark.parametrize(
    ("name", "inputs", "value"),
    [
        ("altitude", {"air_density": 0.088035}, 20_000),
        ("altitude", {"air_density": 1.225}, 0),
        ("airspeed", {"propulsion_power": POWER_AT_15}, 15),
        ("drag", {"propulsion_power": POWER_AT_20}, DRAG_AT_20),
        ("air-temperature", {"air_pressure": 26_436.3}, 223.15),
        ("drag-coefficient", {"drag": DRAG_AT_20, "airspeed": 20}, 1.12 * 0.021648),
        ("airspeed", {"propulsion_power": DRAG_AT_20 * 20 / 0.8 / 0.85, "propeller_efficiency": 0.8}, 20),
        ("hull-diameter", {"hull_length": 70, "hull_volume": 85_000 / 8}, 17),
    ],
)
def test_a_given_downstream_is_solved_backwards(name, inputs, value):
    assert asked(hapagent.solve(name, **inputs)) == pytest.approx([value], rel=2e-4, abs=0.01)


def test_every_solution_is_given():
    # The layers: 288.15 K less 6.5 K/km; 228.65 K plus 2.8 from 32 km; 270.65 K less 2.8 from 51 km.
    heights = [38.15 / 6.5, 32 + 21.35 / 2.8, 51 + 20.65 / 2.8]
    assert asked(hapagent.solve("altitude", air_temperature=250)) == pytest.approx(np.multiply(heights, 1e3))


@pytest.mark.parametrize(
    ("name", "inputs", "says"),
    [
        (
            "airspeed",
            {"propulsion_power": "90 MW"},
            "No airspeed from 0 m/s to 88.5.* the models hold to Mach 0.3",
        ),
        ("altitude", {"air_density": 1.5}, "No altitude"),
        ("drag", {}, "needs the airspeed"),
        ("drag", {"airspeed": 20, "bandwidth": 1e6}, "does not use the bandwidth"),
        ("air-density", {"gas": "hydrogen"}, "does not use the gas"),
        ("propulsion-power", {"airspeed": 20, "drag": 500, "tail_factor": 2}, "With drag 500 N given"),
        ("propulsion", {"airspeed": 20, "drag": 500}, "fix each other"),
        ("drag", {"airspeed": 9, "hull_length": 120, "hull_diameter": 30, "slenderness": 6}, "contradicts"),
        ("energy", {"top_wind": 20}, "what to solve for"),
        ("drag", {"find": "airspeed", "where": "drag<=1e6"}, "every airspeed"),
    ],
)
def test_what_has_no_answer_is_refused_with_the_cause(name, inputs, says):
    with pytest.raises(Refusal, match=says):
        hapagent.solve(name, **inputs)


@pytest.mark.parametrize(
    "inputs",
    [
        {"find": "airspeed"},
        {"where": "drag<=900"},
        {"find": "airspeed", "where": "drag"},
        {"find": "airspeed,altitude", "where": "drag<=900"},
        {"find": "motor_efficiency", "where": "drag<=900", "airspeed": 20},
    ],
)
def test_a_search_that_is_put_wrongly_is_wrong_usage(inputs):
    with pytest.raises(UsageError):
        hapagent.solve("propulsion", **inputs)


def test_a_limit_is_where_the_tightest_condition_stops_holding():
    where = [f"drag<={DRAG_AT_20}", f"propulsion_power<={POWER_AT_15}"]
    answer = hapagent.solve("propulsion", find="airspeed", where=where)
    assert asked(answer) == pytest.approx([15], rel=1e-4)
    assert answer.outcome.headline.startswith("Airspeed up to 15 m/s gives")


def test_a_simulations_limits_hold_when_they_are_run_forwards():
    south, north = asked(hapagent.solve("energy", find="latitude", where="feasible", structure_mass=2000))
    latitudes = [south - 0.01, south, north, north + 0.01]
    closes = [
        hapagent.solve("energy", latitude=each, structure_mass=2000).results["feasible"] for each in latitudes
    ]
    assert closes == [False, True, True, False]


@pytest.mark.parametrize(
    ("name", "less"), [("transmit_power", lambda w: w * 0.999), ("num_antennas", lambda n: n - 1)]
)
def test_what_serves_some_users_serves_them_and_less_does_not(name, less):
    least = asked(hapagent.solve("q3e", find=name, where="satisfied_users>=12"))[0]
    served = [hapagent.solve("q3e", num_users=12, **{name: each}).results for each in (least, less(least))]
    assert served[0]["satisfied_users"] == 12 > served[1]["satisfied_users"]


def test_the_slenderness_of_least_drag_is_that_of_the_correlation():
    slenderness = np.linspace(2, 12, 200_001)
    shape = 0.18 * slenderness**0.3 + 0.27 * slenderness**-1.2 + 1.08 * slenderness**-2.7
    best = slenderness[np.argmin(shape / slenderness ** (1 / 9))]  # at one volume, length goes as ε^(2/3)
    answer = hapagent.solve("propulsion", airspeed=20, find="slenderness", minimise="drag")
    assert asked(answer)[0] == pytest.approx(best, rel=1e-4)
    assert answer.table["hull_volume"] == 85_000


@pytest.mark.parametrize("sign", [">=", "="])
def test_an_optimum_of_two_inputs_meets_its_condition(sign):
    search = {"find": "hull_length,hull_diameter", "minimise": "drag", "where": f"lift{sign}5000"}
    table = hapagent.solve("propulsion", airspeed=20, **search).table
    assert table["hull_volume"] == pytest.approx(5000 / (0.088035 * 0.98 * (1 - 4.0026 / 28.9644)), rel=1e-3)
    assert table["hull_length"] / table["hull_diameter"] == pytest.approx(6.348, rel=0.02)


def test_an_optimum_at_the_end_of_the_model_says_so():
    answer = hapagent.solve("drag", airspeed=20, altitude="18:22km", find="altitude", minimise="drag")
    assert (
        asked(answer)[0] == pytest.approx(22_000) and "at the end of the range" in answer.outcome.cautions[0]
    )


def test_an_inverse_sweeps():
    answer = hapagent.solve(
        "airspeed", propulsion_power=[POWER_AT_15, POWER_AT_20, 9e7], altitude=[20e3, 21e3]
    )
    assert answer.results["airspeed_m_s"][::2] == pytest.approx([15, 20, math.nan], rel=1e-4, nan_ok=True)


@pytest.mark.parametrize(
    ("name", "change", "before", "after"),
    [
        ("tail_factor", "+10%", 1.12, 1.232),
        ("motor_efficiency", "x1.1", 0.85, 0.935),
        ("airspeed", "-25%", 20, 15),
    ],
)
def test_a_relative_change_shows_before_and_after(cli, name, change, before, after):
    Path("ship.toml").write_text("airspeed = 20")
    flag = f"--{name.replace('_', '-')}"
    data = json.loads(cli("solve", "propulsion", "--params", "ship.toml", flag, change, "--json").stdout)
    moved, power = data["comparison"][:2]
    assert (moved["before"], moved["after"]) == pytest.approx((before, after))
    assert next(row["value"] for row in data["parameters"] if row["name"] == name) == pytest.approx(after)
    expected = {
        "tail_factor": POWER_AT_20 * 1.1,
        "motor_efficiency": POWER_AT_20 / 1.1,
        "airspeed": POWER_AT_15,
    }
    assert (power["before"], power["after"]) == pytest.approx((POWER_AT_20, expected[name]), rel=1e-4)


def test_twice_a_gain_is_three_decibels_more():
    assert hapagent.solve("noise-power", noise_figure="x2").table["noise_figure"] == pytest.approx(
        10.0103, 1e-5
    )


def test_paired_lists_are_cases_and_two_cases_have_a_difference():
    answer = hapagent.solve("propulsion", airspeed=[15, 20], tail_factor=[1.12, 2.24], paired=True)
    assert answer.comparison[0].difference == pytest.approx(2 * POWER_AT_20 - POWER_AT_15, rel=1e-4)


def test_seeds_and_methods_sweep_like_any_input():
    inputs = {"num_users": 20, "transmit_power": 1}
    columns = hapagent.solve("q3e", seed="0:1", method="qos,exact", **inputs).results
    for seed, method, rate in zip(columns["seed"], columns["method"], columns["sum_rate_bps"], strict=True):
        assert rate == hapagent.solve("q3e", seed=seed, method=method, **inputs).results["sum_rate_bps"]
    assert len(set(columns["sum_rate_bps"])) == 4


def test_bounds_come_from_the_defaults_declared_ranges():
    results = hapagent.solve("propulsion", airspeed=20, bounds=True).results
    ends = [POWER_AT_20 * 0.85 / 0.95, POWER_AT_20 * 2.6 / 1.12 * 0.85 / 0.8]
    assert results["assumption_interval"] == pytest.approx(ends, rel=1e-4)
    assert results["assumptions"][0]["name"] == "tail_factor"


def test_a_solved_table_is_solved_again_or_stands_as_the_next_request_needs(cli):
    Path("run.json").write_text(cli("solve", "hull-volume", "--lift", 3000, "--json").stdout)
    volume = hapagent.solve("hull-volume", lift=3000).table["hull_volume"]
    assert (
        hapagent.solve("hull-volume", params="run.json", altitude="18 km").table["hull_volume"] < 0.8 * volume
    )
    assert (
        hapagent.solve("drag", params="run.json", airspeed=9, altitude="18 km").table["hull_volume"] == volume
    )
    assert asked(hapagent.solve("lift", params="run.json", hull_volume=2 * volume)) == pytest.approx([6000])


def test_a_rerun_whose_result_has_changed_shows_the_old_beside_the_new(cli):
    data = json.loads(cli("solve", "propulsion", "--airspeed", 20, "--json").stdout)
    data["results"]["propulsion_power_w"] = 30_000
    Path("old.json").write_text(json.dumps(data))
    answer = hapagent.solve("propulsion", params="old.json")
    assert "propulsion power goes from 30 kW to 28.6 kW" in answer.outcome.cautions[0]


def test_a_quantity_carries_the_caution_of_the_study_that_it_belongs_to():
    own = {"airspeed": 20, "hull_length": 60, "hull_diameter": 15}
    assert "Propeller efficiency is assumed" in " ".join(hapagent.solve("propulsion_power", **own).warnings)


def test_free_lift_is_not_given_for_a_mass_that_is_only_the_lift():
    with pytest.raises(Refusal, match="Free lift needs"):
        hapagent.solve("free_lift", hull_volume=70e3)
