"""Each expected value is worked from the textbook formula, with the 1976 atmosphere's printed figures."""

import math

import pytest

import hapagent
from hapagent.errors import HapagentError

G, DENSITY, PRESSURE = 9.80665, 0.088035, 5474.9  # at 20 km
HELIUM = 1 - 4.0026 / 28.9644
WING = {"total_mass": 80, "wing_span": 26, "wing_area": 30}
POLAR = {**WING, "zero_lift_drag_coefficient": 0.02, "oswald_efficiency": 0.8}
Q = 0.5 * DENSITY * 25**2
WING_DRAG = Q * 30 * 0.02 + (80 * G) ** 2 / (Q * math.pi * 0.8 * 26**2)
PACK = {"battery_specific_energy": "300 Wh/kg", "depth_of_discharge": 0.8, "discharge_efficiency": 0.95}
INDUCED = (math.sqrt(20**2 + 2 * 400 / (DENSITY * math.pi * 9)) - 20) / 2

CASES = [
    ("equivalent_airspeed", {"airspeed": 25}, 25 * math.sqrt(DENSITY / 1.225)),
    ("reynolds_number", {"wing_chord": 1.2, "airspeed": 25}, DENSITY * 25 * 1.2 / 1.4216e-5),
    ("lift", {"hull_volume": 1e4, "gas_purity": 1}, 1e4 * DENSITY * HELIUM),
    ("lift", {"vehicle": "balloon", "hull_diameter": 20, "gas_purity": 1}, 4188.8 * DENSITY * HELIUM),
    ("hull_volume", {"total_mass": 500, "gas_purity": 1}, 500 / (DENSITY * HELIUM)),
    ("ceiling", {"hull_volume": 1e4, "total_mass": 1e4 * DENSITY * HELIUM, "gas_purity": 1}, 20_000),
    ("superpressure", {"superheat": "36 degF"}, PRESSURE * 20 / 216.65),
    ("superheat", {"superpressure": 500}, 500 / PRESSURE * 216.65),
    ("hoop_tension", {"hull_radius": 12, "superpressure": "0.9 kPa"}, 10_800),
    ("hoop_tension", {"vehicle": "balloon", "hull_diameter": 24, "superpressure": 900}, 5400),
    ("hull_radius", {"hoop_tension": "10 kN/m", "superpressure": 800}, 12.5),
    ("fabric_strength", {"hull_diameter": 30, "superpressure": 800, "safety_factor": 5}, 60_000),
    ("envelope_mass", {"hull_surface": 5000, "envelope_areal_density": "120 g/m2"}, 600),
    ("time_aloft", {"leak_rate": "0.2 %/day", "gas_reserve": "6%"}, 30 * 86_400),
    ("drag", {"hull_volume": 27_000, "drag_coefficient": 0.03, "airspeed": 25}, Q * 0.03 * 900),
    ("drag", {"hull_diameter": 20, "frontal_drag_coefficient": 0.1, "airspeed": 25}, Q * 0.1 * 100 * math.pi),
    ("propulsion_energy", {"propulsion_power": "9 kW", "duration": "2 days"}, 9e3 * 172_800),
    ("battery_mass", {"load_power": 900, "duration": "12 h", **PACK}, 900 * 12 / (300 * 0.8 * 0.95)),
    ("endurance", {"battery_mass": 100, "load_power": "2 kW", **PACK}, 100 * 300 * 0.8 * 0.95 * 1.8),
    ("flight_range", {"usable_energy": "40 kWh", "load_power": "4 kW", "airspeed": 15}, 540e3),
    ("fuel_cell_mass", {"energy_used": "300 kWh", "fuel_cell_specific_energy": "500 Wh/kg"}, 600),
    ("drift_distance", {"airspeed": 26, "top_airspeed": 20, "duration": "10 h"}, 216e3),
    ("ground_night_duration", {"latitude": 45, "date": "21 June"}, 86_400 * (1 - 115.69 / 180)),
    ("ideal_power", {"thrust": 400, "airspeed": 20, "propeller_diameter": 6}, 400 * (20 + INDUCED)),
    ("propeller_diameter", {"thrust": 400, "airspeed": 20, "ideal_efficiency": 20 / (20 + INDUCED)}, 6),
    ("stall_speed", {"wing_loading": 3, "max_lift_coefficient": 1.3}, math.sqrt(6 * G / DENSITY / 1.3)),
    (
        "airspeed",
        {"total_mass": 80, "wing_area": 30, "lift_coefficient": 1},
        math.sqrt(160 * G / DENSITY / 30),
    ),
    (
        "wing_area",
        {"total_mass": 80, "stall_speed": 20, "max_lift_coefficient": 1.5},
        80 * G / (DENSITY * 300),
    ),
    ("drag", {**POLAR, "airspeed": 25}, WING_DRAG),
    ("lift_to_drag", {**POLAR, "airspeed": 25}, 80 * G / WING_DRAG),
    ("propulsion_power", {"total_mass": 80, "lift_to_drag": 30, "airspeed": 25}, 80 * G / 30 * 25 / 0.68),
    (
        "max_lift_to_drag",
        {"aspect_ratio": 20, "zero_lift_drag_coefficient": 0.02, "oswald_efficiency": 0.8},
        25.066,
    ),
    ("sink_rate", {"lift_to_drag": 28, "airspeed": 21}, 0.75),
    ("glide_distance", {"lift_to_drag": 28, "climb_height": "4 km"}, 112e3),
]


@pytest.mark.parametrize(("name", "given", "expected"), CASES, ids=[case[0] for case in CASES])
def test_a_quantity_follows_from_just_what_it_rests_on(name, given, expected):
    assert hapagent.solve(name, **given).asked[0][1] == pytest.approx(expected, rel=5e-4)


@pytest.mark.parametrize(
    ("name", "given", "message"),
    [
        ("propulsion", {"vehicle": "balloon", "airspeed": 10}, "drifts with the wind"),
        ("energy", {"vehicle": "balloon"}, "drifts with the wind"),
        ("ceiling", {"hull_volume": 100, "total_mass": 500}, "floats at no altitude"),
        ("ceiling", {"hull_volume": 100}, "airship or balloon with"),
        ("drag", {**WING, "airspeed": 15, "max_lift_coefficient": 1.4}, "wing stalls"),
        ("energy", {"place": "Oslo", "latitude": 10}, "sets the latitude"),
        ("drag", {"place": "Oslo", "airspeed": 10}, "does not use the place"),
        ("propeller", {"thrust_deduction": -0.5}, "outside the possible"),
    ],
)
def test_what_cannot_be_is_refused_with_its_cause(name, given, message):
    with pytest.raises(HapagentError, match=message):
        hapagent.solve(name, **given)


def factor(**given):
    return hapagent.solve("propulsion", airspeed=20, **given).table["tail_factor"]


def test_the_papers_ship_keeps_its_drag_and_a_new_hull_takes_a_flown_ships():
    assert factor() == factor(hull_length=160) == factor(hull_volume=5e4) == 1.12
    assert factor(hull_length="+10%", hull_diameter="+10%") == 1.12
    assert factor(hull_length=100, hull_diameter=25) == factor(hull_length=140, hull_diameter=34) == 1.8


def test_a_designs_drag_holds_through_a_sweep_a_ranking_and_a_saved_table(cli):
    sweep = hapagent.solve("drag", airspeed=20, hull_length="139:141:0.5", hull_diameter=34).sweep
    drags = sweep["drag_n"]
    assert max(drags) / min(drags) < 1.01
    ranking = hapagent.solve("propulsion", airspeed=20, hull_length=150, rank=True).results["ranking"]
    assert ranking[0]["name"] == "airspeed"
    cli("solve", "propulsion", "--airspeed", 20, "--export-table", "t.csv")
    assert factor(params="t.csv", hull_length=150, hull_diameter=35) == 1.12


def test_a_place_sets_the_station_and_is_named(cli):
    answer = hapagent.solve("energy", place="tokyo")
    assert answer.table["latitude"] == pytest.approx(35.69) and "Tokyo, Japan" in answer.outcome.headline
    cli("solve", "energy", "--place", "Tokyo", "--export-table", "t.csv")
    assert hapagent.solve("energy", params="t.csv").table["latitude"] == answer.table["latitude"]
    assert hapagent.solve("energy", params="t.csv", place="Oslo").table["latitude"] > 59


def test_one_propellers_share_of_the_power_says_that_it_is():
    answer = hapagent.solve("ideal_power", drag=500, airspeed=20, propeller_diameter=6)
    assert "2.648 kW per propeller" in answer.outcome.headline


@pytest.mark.parametrize("want", ["drag", "propulsion_power"])
def test_a_balloon_given_an_airspeed_is_said_to_drift(want):
    with pytest.raises(hapagent.Refusal, match="drifts with the wind"):
        hapagent.solve(want, vehicle="balloon", airspeed=5)
