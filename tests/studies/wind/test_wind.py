import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hapagent
from hapagent.agent.questions.reading import plan_question
from hapagent.errors import HapagentError

POWER_AT = {1: 7.545, 5: 603.8, 15: 12_810.1, 25: 53_497.3}  # W, from the equations of Xing et al.
QUESTION = "what share of each month can I hold station at 50 N, and at which altitude?"


def wind(**inputs):
    return hapagent.solve("wind", **{"latitude": 38, **inputs})


def saved(text):
    Path("wind.csv").write_text(text)
    return "wind.csv"


def series(speeds, start="2027-06-10", step="h"):
    times = pd.date_range(start, periods=len(speeds), freq=step)
    return saved(pd.DataFrame({"time": times, "speed": speeds}).to_csv(index=False))


@pytest.mark.parametrize("step", ["10min", "h", "6h"])
def test_mean_power_is_the_mean_of_powers_and_not_the_power_of_the_mean_wind(step):
    results = wind(wind=series([5, 25] * 24, step=step)).results
    assert results["mean_propulsion_power_w"] == pytest.approx((POWER_AT[5] + POWER_AT[25]) / 2, rel=1e-4)
    assert results["availability"] == 1


def test_extremes_count_as_off_station_or_as_calm_and_are_never_refused():
    results = wind(wind=series([0, 0.5, 60, 25.1] * 12)).results
    calm = POWER_AT[1] * 0.5 ** (17 / 6)
    assert results["availability"] == 0.5
    assert results["mean_propulsion_power_w"] == pytest.approx((calm + 2 * POWER_AT[25]) / 4, rel=1e-4)
    assert wind(airspeed=60, altitude="20km").results["months_held"] == 0


def test_gaps_are_not_counted():
    rows = ["2027-06-01 00:00,10", "2027-06-01 01:00,", "2027-06-01 02:00,40", "2027-06-01 03:00,10"]
    results = wind(wind=saved("\n".join(["time,speed", *rows, "2027-08-01 00:00,10", "2027-08-01 01:00,10"])))
    shares = {month["month"]: month["availability"] for month in results.results["months"]}
    assert shares == {6: pytest.approx(2 / 3), 8: 1}


def test_the_hourly_run_agrees_with_the_energy_study_on_the_top_wind():
    ship = {"latitude": 45, "array_area": 900, "battery_energy": "500 kWh", "preset": "advanced"}
    top = hapagent.solve("energy", date="21 December", **ship).results["top_wind_m_s"]
    below, above = (wind(wind=series([top * k] * 96, "2027-12-19"), **ship).results for k in (0.99, 1.02))
    assert below["availability"] == 1 > above["availability"]


@settings(max_examples=10)
@given(st.lists(st.tuples(st.floats(0, 32), st.floats(0, 6)), min_size=8, max_size=30), st.floats(-70, 70))
def test_more_wind_never_puts_an_hour_on_station(samples, latitude):
    speeds, more = np.array(samples).round(1).T

    def on_station(speeds):
        file = series(speeds, "2027-12-01", "6h")
        wind(wind=file, latitude=latitude, battery_energy="300 kWh", hourly="hours.csv")
        return pd.read_csv("hours.csv").on_station

    assert (on_station(speeds + more) <= on_station(speeds)).all()


def test_the_radio_never_costs_an_hour_on_station_and_serves_nobody_off_it():
    file = series(np.random.default_rng(1).uniform(8, 27, 60).round(1), "2027-12-01", "6h")
    ship = {"wind": file, "battery_energy": "400 kWh", "hourly": "hours.csv"}
    wind(**ship)
    alone = pd.read_csv("hours.csv")
    wind(**ship, num_users=30, noise_power="-70 dBm")
    hours = pd.read_csv("hours.csv")
    assert hours.on_station.equals(alone.on_station) and 0.5 < hours.on_station.mean() < 1
    assert hours.satisfied_users[~hours.on_station].max() == 0 < hours.satisfied_users.max()


def test_the_longitude_moves_noon_against_utc_stamps():
    wind(wind=series([5] * 24), longitude=90, hourly="hours.csv")
    assert pd.read_csv("hours.csv").array_power_w.idxmax() in (5, 6)


def test_percentiles_give_bounds_and_an_estimate_that_is_marked_assumed():
    answer = wind(wind=saved("month,p95\nJune,30\nJuly,20\n"), top_airspeed=22, preset="advanced")
    june, july = answer.results["months"]
    assert june["availability"] == pytest.approx(1 - 0.05 ** ((22 / 30) ** 2))
    assert [month[f"availability_{end}"] for month in (june, july) for end in ("low", "high")] == [
        0,
        0.95,
        0.95,
        1,
    ]
    assert answer.table.row("wind_shape").origin == "assumed"


def test_the_best_altitude_is_the_calmest_one_at_which_the_ship_floats():
    results = wind(wind=saved("altitude_km,p95\n18,45\n20,30\n28,5\n")).results
    assert results["best_altitude_m"] == 20_000
    assert [level["floats"] for level in results["altitudes"]] == [True, True, False]
    assert results["altitudes"][2]["availability"] == 0


def test_polar_night_grounds_the_ship_in_any_wind():
    months = wind(latitude=80, altitude="20km", airspeed=3).results["months"]
    assert (months[11]["holds"], months[11]["top_wind_m_s"], months[5]["holds"]) == (False, None, True)


@pytest.mark.parametrize(
    "text, inputs, message",
    [
        ("altitude_km,p95\n18,45\n", {"altitude": "20km"}, "has winds at 18 km"),
        ("altitude,p95\n18,45\n", {}, "head them altitude_km"),
        ("lat,p95\n10,45\n20,40\n", {}, "to one of them"),
        ("month,p95\n1,45\n", {"airspeed": 10}, "Keep one"),
        ("month,p95\n1,45\n", {"radio": True}, "need the wind by the hour"),
        ("month,p95\n1,45\n", {"month": "July"}, "no wind speeds for this station in July"),
        ("month,p95\n1,45\n", {"month": "13"}, "is not a month"),
        ("month,p95\n1,45\n", {"month": "Jan", "latitude": None}, "depends on the latitude"),
        ("month,p95\n1,\n", {}, "no wind speeds"),
        ("time,speed\n2027-01-01,4\n2027-01-02,5\n", {"hourly": "wind.csv"}, "would be overwritten"),
    ],
)
def test_a_file_that_does_not_answer_the_question_is_refused(text, inputs, message):
    with pytest.raises(HapagentError, match=message):
        wind(wind=saved(text), **inputs)


def test_a_steady_wind_is_given_no_share_of_the_time():
    answer = wind(latitude=60, altitude="20km", airspeed=23)
    results = answer.results
    assert "%" not in answer.outcome.headline + str(answer.outcome.grids)
    assert "days of January" in answer.outcome.headline and 0 < results["months_held"] < 12
    assert {row["availability"] for row in (results, *results["months"], *results["altitudes"])} == {None}
    assert [plot.name for plot in answer.outcome.plots] == ["top-wind"]


@pytest.mark.parametrize("month, altitude", [("June", 18_000), ("7", 20_000), ("4 July", 20_000)])
def test_a_named_month_leads_the_answer_and_picks_the_altitude(month, altitude):
    file = saved("month,altitude_km,p95\n6,18,30\n6,20,45\n7,18,60\n7,20,30\n")
    answer = wind(wind=file, month=month, top_airspeed=20)
    assert answer.outcome.headline.startswith("In Ju") and answer.results["best_altitude_m"] == altitude
    assert answer.results["availability"] == pytest.approx(1 - 0.05 ** ((20 / 30) ** 2))


@pytest.mark.parametrize(
    "question, values",
    [
        ("station keeping at 35N", {"latitude": 35}),
        ("best altitude for station keeping at 35N 139E", {"latitude": 35, "longitude": 139}),
        ("station keeping at 34 S, 58°W", {"latitude": -34, "longitude": -58}),
        ("uptime at 35 N, longitude 139 W", {"latitude": 35, "longitude": -139}),
        ("uptime at 35 N, 100 W payload", {"latitude": 35, "payload_power": 100}),
        ("what fraction of January can I hold station with max airspeed 22 m/s?", {"top_airspeed": 22}),
        ("availability with a 22 m/s top speed", {"top_airspeed": 22}),
    ],
)
def test_places_and_top_speeds_are_read_as_engineers_write_them(question, values):
    request = plan_question(question)
    assert (request.study.name, request.values) == ("wind", values)


def test_a_power_without_a_name_is_not_taken_for_the_payloads():
    with pytest.raises(HapagentError, match="60 kW"):
        plan_question("best altitude at 35N with 60 kW")


def test_with_no_wind_given_the_climatology_gives_twelve_winds_and_shares_and_an_altitude(cli):
    results = json.loads(cli("ask", QUESTION, "--json").stdout)["results"]
    shares, winds = ([month[key] for month in results["months"]] for key in ("availability", "wind_p95_m_s"))
    assert len(shares) == 12 and shares[0] < 0.7 < 0.9 < shares[6] and winds[0] > 2 * winds[6]
    assert results["availability"] == max(level["availability"] or 0 for level in results["altitudes"])
