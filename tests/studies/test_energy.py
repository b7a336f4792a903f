import csv
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pvlib
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hapagent
from hapagent.errors import HapagentError

KWH = 3.6e6
POWER_AT_15 = 12_810.1  # W, from the equations of Xing et al.


def energy(**inputs):
    return hapagent.solve("energy", **{"latitude": 38, "date": "21 December", "preset": "advanced", **inputs})


def ask(cli, question):
    result = cli("ask", question, "--json")
    assert result.exit_code == 0, result.stderr
    answer = json.loads(result.stdout)
    return answer, {row["name"]: row for row in answer["parameters"]}


def test_the_battery_is_a_nights_load_over_its_efficiency_and_depth():
    results = energy(airspeed=15, payload_power="2 kW").results
    least = (POWER_AT_15 + 2500) * results["night_duration_s"] / 0.975 / 0.85
    assert least < results["required_battery_energy_j"] < 1.12 * least
    assert results["night_duration_s"] == pytest.approx(13.767 * 3600, abs=60)
    assert results["ground_night_duration_s"] == pytest.approx(14.64 * 3600, abs=60)


def test_a_level_array_is_sized_as_a_minute_by_minute_run_on_pvlib_needs():
    # A cylinder with a narrow band is a level panel.
    hull = {"hull_length": 800, "hull_diameter": 200, "hull_volume": 2.5e7, "array_arc": 2}
    results = energy(**hull, airspeed=0, payload_power=9500, array_area=600).results
    minutes = pd.date_range("2027-12-21 12:00", periods=1440, freq="min", tz="UTC")
    zenith = pvlib.solarposition.spa_python(minutes, 38, 0).zenith.to_numpy().clip(max=90)
    beam = 1406 * 0.7 ** ((0.054 * pvlib.atmosphere.get_relative_airmass(zenith)) ** 0.678)
    array = 600 * 0.25 * beam * np.cos(np.radians(zenith)) * pvlib.iam.ashrae(zenith)
    assert results["array_yield_j_per_m2"] == pytest.approx(array.sum() * 60 / 600, rel=3e-3)
    drawn = np.maximum(10_000 - array, 0).sum() * 60
    assert results["required_battery_energy_j"] == pytest.approx(drawn / 0.975 / 0.85, rel=3e-3)


@pytest.mark.parametrize("gas, molar_mass", [("helium", 4.0026), ("hydrogen", 2.016)])
def test_lift_is_the_displaced_air_less_the_gas(gas, molar_mass):
    results = energy(gas=gas, gas_purity=1).results
    assert results["lift_kg"] == pytest.approx(0.088035 * 85_000 * (1 - molar_mass / 28.9644), rel=1e-4)
    assert sum(results["masses_kg"].values()) == pytest.approx(results["total_mass_kg"])


@pytest.mark.parametrize("inputs", [{}, {"latitude": 66}, {"array_area": 500}, {"battery_energy": 300 * KWH}])
def test_the_top_wind_is_where_the_design_stops_closing(inputs):
    top = energy(**inputs).results["top_wind_m_s"]
    below, above = (energy(**inputs, airspeed=top * k).results for k in (0.9999, 1.0001))
    assert below["feasible"] and all(hour["on_station"] for hour in below["hours"])
    assert below["total_mass_kg"] <= below["lift_kg"]
    assert not above["feasible"] and not all(hour["on_station"] for hour in above["hours"])


def test_the_required_array_and_battery_suffice_and_less_of_either_does_not():
    sized = energy(airspeed=15).results
    area, battery = sized["required_array_area_m2"], sized["required_battery_energy_j"]
    verdicts = [
        energy(airspeed=15, array_area=area * a, battery_energy=battery * b).results["feasible"]
        for a, b in [(1.000001, 1.000001), (0.98, 1), (1, 0.99)]
    ]
    assert verdicts == [True, False, False]


@pytest.mark.parametrize(
    "inputs, limit",
    [
        ({}, "lift"),
        ({"altitude": "25 km"}, "lift"),
        ({"altitude": "18 km"}, "top airspeed"),
        ({"top_airspeed": 12, "airspeed": 15}, "top airspeed"),
        ({"latitude": 67}, "array area"),
        ({"array_area": 100}, "array area"),
        ({"battery_energy": 100 * KWH}, "battery"),
        ({"latitude": 80}, "sunlight"),
    ],
)
def test_the_limit_that_binds_is_named(inputs, limit):
    assert energy(**inputs).results["binding_limit"] == limit


def test_polar_night_is_a_result_and_not_a_refusal(cli):
    result = cli("solve", "energy", "--latitude", "85S", "--date", "winter solstice", "--json")
    results = json.loads(result.stdout)["results"]
    assert (result.exit_code, results["date"], results["night_duration_s"]) == (0, "2027-06-21", 86_400)
    assert not results["feasible"] and results["required_battery_energy_j"] is results["top_wind_m_s"] is None


@pytest.mark.parametrize("latitude", [80, 90])
def test_polar_day_needs_next_to_no_battery(latitude):
    results = energy(latitude=latitude, date="21 June").results
    assert results["feasible"] and results["night_duration_s"] == 0
    assert results["required_battery_energy_j"] < results["load_power_w"] * 3600


@settings(max_examples=20)
@given(st.floats(-90, 90), st.integers(1, 366), st.floats(0, 25), st.floats(0, 25), st.floats(0, 360))
def test_more_wind_never_helps_and_each_days_energy_adds_up(latitude, day, one, other, heading):
    place = {"latitude": latitude, "day_of_year": day, "heading": heading, "date": None}
    calm, windy = (energy(**place, airspeed=speed).results for speed in sorted((one, other)))
    assert calm["feasible"] >= windy["feasible"] and calm["spare_power_w"] >= windy["spare_power_w"]
    assert (calm["required_mass_kg"] or 0) <= (windy["required_mass_kg"] or 0) * (1 + 1e-9)
    hours = pd.DataFrame(windy["hours"]).mean()
    served, taken = windy["load_power_w"] - hours.unmet_power_w, hours.array_power_w - hours.spilled_power_w
    assert 0.975**2 * taken - 1e-3 <= served <= taken + 1e-3


@pytest.mark.parametrize(
    "inputs",
    [
        {"airspeed": 0, "payload_power": 0, "standby_power": 0},
        {"airspeed": 0, "payload_power": 0, "standby_power": 0, "battery_energy": 0},
        {"array_area": 0},
        {"battery_energy": 0},
        {"battery_energy": 1e12},
        {"payload_power": "10 MW", "payload_mass": 1},
        {"latitude": 71.05},
        {"hull_length": 30, "hull_diameter": 10},
        {"array_area": 9000},
    ],
)
def test_extreme_designs_give_a_verdict_that_their_hours_bear_out(inputs):
    results = energy(**inputs).results
    assert results["feasible"] == all(hour["on_station"] for hour in results["hours"])


@pytest.mark.parametrize(
    "inputs, message",
    [
        ({"array_area": 20_000}, "Lower .*array.area"),
        ({"array_area": 3000, "array_arc": 60}, "widen .*array.arc"),
        ({"structure_mass": 3000, "envelope_areal_density": 0.1}, "not both"),
        ({"day_of_year": 3}, "Give one of them"),
        ({"latitude": 95}, "outside the possible"),
        ({"hourly": "absent/hours.csv"}, "Cannot write"),
    ],
)
def test_inputs_that_cannot_hold_are_refused_with_the_remedy(inputs, message):
    with pytest.raises(HapagentError, match=message):
        energy(**inputs)


def test_the_radio_gets_what_the_battery_can_spare_and_users_follow_it():
    Path("users.csv").write_text("x_m,y_m,rate_bps\n0,0,1e6\n9000,0,1e6\n0,9000,1e6\n")
    fitted = {"airspeed": 15, "array_area": 3000, "users": "users.csv"}
    needed = energy(**fitted).results["required_battery_energy_j"]

    def with_spare(watts):
        battery = needed * (1 + watts / (POWER_AT_15 + 1500))
        return energy(**fitted, battery_energy=battery, hourly="hours.csv").results

    # The array's circuits alone draw 48.877 W.
    starved, served = with_spare(40), with_spare(60)
    assert (starved["satisfied_users"], starved["hours"][12]["satisfied_users"]) == (0, 3)
    assert served["satisfied_users"] == 3 and served["left_for_radio_w"] == pytest.approx(60, rel=0.05)
    with Path("hours.csv").open() as file:
        assert [row["satisfied_users"] for row in csv.DictReader(file)] == ["3"] * 24


def test_comm_power_is_a_load_without_users_and_a_cap_with_them():
    assert energy(airspeed=15, comm_power=300).results["load_power_w"] == pytest.approx(
        POWER_AT_15 + 1800, abs=1
    )
    assert energy(comm_power=45, radio=True).results["satisfied_users"] == 0


def test_no_user_is_served_at_night_in_a_wind_that_cannot_be_held():
    answer = energy(airspeed=25, radio=True)
    assert answer.results["satisfied_users"] == 0 and "cannot hold" in answer.outcome.headline


def test_a_question_without_a_wind_says_what_was_assumed(cli):
    question = "does a 140 m airship get through 21 December at 38 N with a 2 kW payload?"
    answer, rows = ask(cli, question)
    values = [rows[name]["value"] for name in ("hull_length", "latitude", "payload_power", "day_of_year")]
    assert values == [140, 38, 2000, 355] and rows["airspeed"]["origin"] == "assumed"
    assert answer["results"] == energy(payload_power=2000, preset=None).results
    assert "an assumed wind of 10 m/s" in " ".join(cli("ask", question).stdout.split())


@pytest.mark.parametrize("fitted", [{}, {"array_area": 90}, {"battery_energy": 40 * KWH}])
def test_a_failure_on_a_guessed_structure_says_so_and_names_the_mass_that_would_do(fitted):
    ship = {"hull_length": 60, "hull_diameter": 18, "date": "21 June", "tail_factor": 1.12, **fitted}
    answer = energy(**ship)
    assert (
        not answer.results["feasible"]
        and "not get through: its structure may weigh" in answer.outcome.headline
    )
    heaviest = answer.results["max_structure_mass_kg"]
    lighter, heavier = (energy(**ship, structure_mass=heaviest * share) for share in (0.995, 1.005))
    assert lighter.results["feasible"] and "It gets through." in lighter.outcome.headline
    assert not heavier.results["feasible"] and "It does not get through." in heavier.outcome.headline


def test_the_papers_ship_says_what_wind_a_flown_ships_drag_would_leave():
    flown = energy(tail_factor=1.8).results["top_wind_m_s"]
    assert energy().outcome.headline.endswith(f"With the drag of flown airships it holds {flown:.3g} m/s.")


def test_a_failure_that_no_structure_mends_is_plain():
    answer = energy(array_area=20)
    assert answer.results["max_structure_mass_kg"] is None
    assert "does not get through, however light" in answer.outcome.headline


@pytest.mark.parametrize("when", [{}, {"date": None, "day_of_year": 166}])
def test_a_date_needs_a_latitude(when):
    with pytest.raises(HapagentError, match="depends on the latitude"):
        energy(latitude=None, **when)


def test_the_headline_has_the_night_the_battery_and_the_array_and_owns_its_assumptions():
    answer = energy(airspeed=15)
    headline, results = answer.outcome.headline, answer.results
    assert "night lasts 13.8 h" in headline and "is estimated at" in headline
    assert f"{results['required_battery_energy_j'] / KWH:.0f} kWh" in headline
    assert f"{results['required_array_area_m2']:.0f} m²" in headline
    assert "40° N (assumed)" in hapagent.solve("energy").outcome.headline.split(". ")[0]


def test_a_longitude_changes_nothing():
    assert energy(longitude="139 W").results == energy().results


def test_a_question_about_lift_leads_with_it(cli):
    # 0.088035 kg/m³ × 85,000 m³ × 0.98 × (1 − 4.0026 / 28.9644)
    assert cli("ask", "how heavy can the payload be at 20 km?").stdout.startswith(
        "At 20 km the helium lifts 6,320 kg"
    )


def test_a_question_about_users_at_night_runs_the_whole_chain(cli):
    answer, rows = ask(cli, "at 12 m/s at night, how many of my users get their rate?")
    assert (answer["study"], rows["airspeed"]["value"]) == ("energy", 12)
    assert answer["results"]["satisfied_users"] == rows["num_users"]["value"]


def test_a_question_may_name_the_files_of_users_and_winds(cli):
    Path("town.csv").write_text("x_m,y_m,rate_bps\n0,0,1e6\n9000,0,1e6\n")
    Path("wind.csv").write_text("time,speed\n2027-06-01 00:00,5\n2027-06-01 01:00,50\n")
    steady, _ = ask(cli, "at 12 m/s at night, how many users in town.csv get their rate?")
    assert steady["results"]["satisfied_users"] == 2
    hourly, _ = ask(cli, "with wind.csv, how many users from town.csv are served at night?")
    assert hourly["results"]["mean_satisfied_users"] == 1


@pytest.mark.parametrize(("given", "filled"), [({}, True), ({"battery_energy": "50 kWh"}, False)])
def test_a_ship_is_called_filled_to_its_lift_only_when_it_is(given, filled):
    answer = energy(radio=True, structure_mass=1000, airspeed=5, **given)
    assert (answer.results["total_mass_kg"] == pytest.approx(answer.results["lift_kg"])) == filled
    assert any("filled to its lift" in caution for caution in answer.outcome.cautions) == filled
