import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hapagent
from hapagent.errors import HapagentError

MISSION = {"payload_mass": 100, "payload_power": 2000, "latitude": 30, "airspeed": 14}


def size(**inputs):
    return hapagent.solve("size", **MISSION | inputs)


def closes(**inputs):
    """Two points of a sweep, which skips the ranking of defaults."""
    return hapagent.solve("energy", **inputs, paired=True).sweep["feasible"].tolist()


@settings(max_examples=6, derandomize=True)
@given(st.floats(5, 400), st.floats(-45, 45), st.floats(3, 18), st.integers(1, 365))
def test_a_sized_airship_passes_energy_and_one_5_percent_smaller_does_not(payload, latitude, wind, day):
    mission = MISSION | {"payload_mass": payload, "latitude": latitude, "airspeed": wind, "day_of_year": day}
    found = size(**mission).results
    scales = np.cbrt([1, 0.95])
    hull = {
        "hull_length": found["hull_length_m"] * scales,
        "hull_diameter": found["hull_diameter_m"] * scales,
    }
    assert closes(**mission, **hull, altitude=found["altitude_m"]) == [True, False]


@settings(max_examples=4, derandomize=True)
@given(st.floats(1, 12), st.floats(25, 60), st.floats(5, 20))
def test_a_sized_aircraft_passes_energy_and_one_5_percent_smaller_does_not_at_any_mass(
    payload, latitude, wind
):
    mission = {"payload_mass": payload, "payload_power": 80, "latitude": latitude, "airspeed": wind}
    found = size(**mission, vehicle="aircraft", date="21 June").results
    spans = found["wing_span_m"] * np.array([1, 0.95, 0.95, 0.95])
    masses = found["total_mass_kg"] * np.array([1, 0.8, 0.9, 1])
    verdicts = closes(
        **mission, wing_span=spans, total_mass=masses, altitude=found["altitude_m"], date="21 June"
    )
    assert verdicts == [True, False, False, False]


def test_the_masses_add_up_to_the_lift_of_the_gas():
    results = size(altitude=20_000).results
    lift = 0.088035 * results["hull_volume_m3"] * 0.98 * (1 - 4.0026 / 28.9644)
    assert sum(results["masses_kg"].values()) == pytest.approx(lift, rel=3e-3)
    assert sum(results["structure_masses_kg"].values()) == pytest.approx(results["masses_kg"]["structure"])


def test_a_sized_table_is_the_design_for_energy_and_is_sized_afresh_by_size(cli):
    flags = ["--payload-mass", 100, "--place", "Nairobi", "--availability", "70%"]
    found = json.loads(cli("solve", "size", *flags, "--export-table", "ship.csv", "--json").stdout)["results"]
    flown = hapagent.solve("energy", params="ship.csv").results
    assert flown["feasible"] and flown["lift_kg"] == pytest.approx(found["total_mass_kg"], rel=3e-3)
    assert not hapagent.solve("energy", params="ship.csv", hull_volume="-5%").results["feasible"]
    again = hapagent.solve("size", params="ship.csv").results
    assert again["hull_volume_m3"] == pytest.approx(found["hull_volume_m3"], rel=1e-4)
    assert (
        hapagent.solve("size", params="ship.csv", availability=0.5).results["hull_volume_m3"]
        < again["hull_volume_m3"]
    )


def test_a_table_keeps_the_date_that_it_was_sized_for_until_another_is_given():
    table = size(vehicle="aircraft", payload_mass=5, payload_power=50, month="July").table
    assert hapagent.solve("energy", params=table).results["feasible"]
    assert not hapagent.solve("energy", params=table, date="21 December").results["feasible"]


def test_with_no_place_and_no_wind_it_assumes_a_light_wind_and_says_so():
    answer = hapagent.solve("size", payload_mass=250, altitude=20_000)
    assert answer.results["feasible"] and "an assumed wind of 10 m/s" in answer.outcome.headline


@pytest.mark.parametrize(
    ("inputs", "limit", "words"),
    [
        ({"latitude": 80}, "sunlight", "no sunlight"),
        ({"airspeed": 40}, "lift", "too heavy"),
        ({"top_airspeed": 10}, "top airspeed", "too low"),
        ({"vehicle": "aircraft", "latitude": 55}, "array area", "more array"),
    ],
)
def test_where_nothing_closes_the_answer_is_the_reason(inputs, limit, words):
    answer = size(**inputs)
    assert (answer.results["feasible"], answer.results["binding_limit"]) == (False, limit)
    assert answer.results["masses_kg"] is None and words in answer.outcome.headline


def test_the_answer_has_the_range_of_its_defaults_and_the_one_that_matters_most():
    answer = size(altitude=20_000)
    (worst, best), first = answer.results["assumption_interval"], answer.results["assumptions"][0]
    assert best < answer.results["hull_volume_m3"] < (worst or np.inf)
    assert first["name"].replace("_", " ") + " matters most" in answer.outcome.cautions[1].lower()


@pytest.mark.parametrize(
    "lighter",
    [{"no_ballonets": True}, {"gas": "hydrogen"}, {"preset": "advanced"}, {"drag_coefficient": 0.02}],
)
def test_a_lighter_or_cleaner_ship_is_smaller(lighter):
    volumes = [size(payload_mass=[100, 101], **each).sweep["hull_volume_m3"][0] for each in ({}, lighter)]
    assert volumes[1] < 0.95 * volumes[0]


def test_climbing_by_day_saves_the_battery_its_potential_energy():
    flight = {"wing_span": 25, "total_mass": 75, "latitude": 35, "date": "21 June", "array_area": 20}
    level, climbed = hapagent.solve("energy", **flight, climb_height=[0, 100]).sweep[
        "required_battery_energy_j"
    ]
    assert level - climbed == pytest.approx(75 * 9.80665 * 100 / (0.8 * 0.85) / (0.8 * 0.975), rel=0.01)


def test_a_map_runs_over_latitude_and_month_and_mirrors_the_seasons():
    answer = size(latitude=[-50, 0, 50], month="1:12", altitude=20_000, jobs=1)
    south, _, north = answer.sweep["hull_volume_m3"].reshape(3, 12)
    assert north[11] > 1.3 * north[5] and south[5] > 1.3 * south[11]
    assert answer.outcome.plots[0].values.size == 36


def test_airship_and_aircraft_are_compared_by_what_both_have():
    answer = size(payload_mass=5, payload_power=50, month="June", vehicle="airship,aircraft")
    ship, plane = answer.sweep["total_mass_kg"]
    assert ship > 5 * plane and answer.outcome.headline.startswith("Total mass")


def test_the_report_has_the_drawing_the_budgets_the_day_the_year_and_the_sensitivities():
    names = {plot.name for plot in size().outcome.plots}
    assert {"drawing", "masses", "powers", "power", "battery", "availability", "assumptions"} <= names


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"hull_length": 100}, "does not use"),
        ({"availability": 0.9}, "availability"),
        ({"airspeed": None, "availability": 1}, "under 100%"),
        ({"latitude": None, "month": "May"}, "depends on the latitude"),
        ({"month": 13}, "not a month"),
        ({"altitude": 500}, "10 to 35 km"),
        ({"vehicle": "balloon"}, "drifts"),
    ],
)
def test_a_mission_that_is_ill_put_is_refused(inputs, message):
    with pytest.raises(HapagentError, match=message):
        size(**inputs)
