import json
import subprocess
import sys
from pathlib import Path

import pytest

import hapagent
from hapagent import Refusal


def solve(**inputs):
    return hapagent.solve("propulsion", **inputs)


def test_the_command_gives_the_papers_power_in_the_json_contract(cli):
    data = json.loads(cli("solve", "propulsion", "--altitude", "20km", "--airspeed", "25", "--json").stdout)
    assert data["results"]["propulsion_power_w"] == pytest.approx(53_497.3, rel=1e-4)
    assert data["results"]["drag_n"] == pytest.approx(1242.34, rel=1e-4)
    assert data["results"]["propulsion_power_w"] - data["results"][
        "constant_efficiency_power_w"
    ] == pytest.approx(8367.3, rel=0.01)
    origins = {row["name"]: row["origin"] for row in data["parameters"]}
    assert (origins["altitude"], origins["hull_length"], origins["air_density"]) == (
        "user",
        "reference",
        "derived",
    )


def test_with_no_airspeed_the_answer_is_the_curve_on_one_screen(cli):
    lines = cli("solve", "propulsion").stdout.splitlines()
    assert lines[0].startswith(
        "Propulsion at 20 km needs 12.8 kW at 15 m/s and 53.5 kW at 25 m/s. With the drag"
    )
    assert len(lines) <= 24
    assert max(map(len, lines)) <= 80


def test_a_refusal_has_status_3_a_json_document_and_no_results(cli):
    result = cli(
        "solve", "propulsion", "--hull-length", 140, "--hull-diameter", 34, "--hull-volume", 850_000, "--json"
    )
    assert result.exit_code == 3
    assert "results" not in json.loads(result.stdout)
    assert "--hull-volume" in result.stderr


@pytest.mark.parametrize(
    "inputs",
    [
        {"altitude": 100},
        {"altitude": "600 km"},
        {"airspeed": -5},
        {"propulsion_power": "50 MW", "propeller_efficiency": 0.8},
        {"airspeed": 10, "propulsion_power": 5000},
        {"hull_length": 20},
        {"hull_length": 140, "hull_diameter": 34, "hull_volume": 850_000},
        {"map_c": 0.7},
        {"air_density": 1.225},
    ],
)
def test_what_the_model_does_not_cover_is_refused(inputs):
    with pytest.raises(Refusal):
        solve(**inputs)


def test_a_wind_beyond_the_map_gets_an_answer_that_says_it_extrapolates():
    answer = solve(airspeed=30)
    assert answer.results["propulsion_power_w"] == pytest.approx(53_500 * 1.2 ** (17 / 6), rel=2e-3)
    assert answer.results["relative_uncertainty"] is None
    assert any("extrapolation" in check.message for check in answer.checks)


def test_the_papers_ship_says_what_a_flown_ships_drag_would_make_of_it():
    headline = solve(airspeed=25).outcome.headline
    assert "53.5 kW" in headline and "86 kW" in headline and "±" not in headline  # × 1.8 / 1.12


def test_an_own_efficiency_replaces_the_map():
    results = solve(airspeed=40, propeller_efficiency=0.8).results
    assert results["propulsion_power_w"] == pytest.approx(
        1242.34 * 1.6 ** (11 / 6) * 40 / 0.8 / 0.85, rel=1e-4
    )


def test_the_inverse_finds_the_airspeed():
    assert solve(propulsion_power="12.8101 kW").results["airspeed_m_s"] == pytest.approx(15, rel=1e-4)


@pytest.mark.parametrize(
    "inputs", [{"airspeed": 4}, {"altitude": 18_000}, {"hull_length": 150}, {"propeller_efficiency": 0.7}]
)
def test_the_error_bound_is_given_only_where_it_holds(inputs):
    assert solve(**{"airspeed": 20, **inputs}).results["relative_uncertainty"] is None


def test_geometric_altitude_changes_the_air():
    assert solve(geometric=True).table["air_density"] == pytest.approx(0.08891, rel=1e-4)


@pytest.mark.parametrize("base", [{}, {"hull_length": 100, "hull_diameter": 30, "hull_volume": 50_000}])
def test_changing_one_dimension_rederives_what_depends_on_it(base):
    Path("ship.json").write_text(json.dumps({"tail_factor": 1.2, **base}))
    length, diameter, volume = base.values() or (140, 34, 85_000)

    def hull(**inputs):
        table = solve(params="ship.json", **inputs).table
        return pytest.approx([table["hull_length"], table["hull_diameter"], table["hull_volume"]])

    assert hull(hull_length=1.5 * length) == [1.5 * length, diameter, 1.5 * volume]
    assert hull(hull_diameter=1.1 * diameter) == [length, 1.1 * diameter, 1.21 * volume]
    assert hull(hull_volume=8 * volume) == [2 * length, 2 * diameter, 8 * volume]
    assert hull(hull_volume=volume, hull_length=length / 1.21) == [length / 1.21, 1.1 * diameter, volume]


def test_saved_json_reruns_to_the_same_numbers_and_a_new_altitude_rederives_the_air(cli):
    saved = cli("solve", "propulsion", "--hull-length", 160, "--airspeed", 20, "--geometric", "--json").stdout
    Path("run.json").write_text(saved)
    assert json.loads(cli("solve", "propulsion", "--params", "run.json", "--json").stdout) == json.loads(
        saved
    )
    assert solve(params="run.json", altitude="25km").table["air_density"] == pytest.approx(0.040084, rel=1e-4)


def test_a_saved_hull_can_be_changed_again_and_again(cli):
    Path("run.json").write_text(cli("solve", "propulsion", "--json").stdout)
    for length in (160, 180):
        Path("run.json").write_text(
            cli("solve", "propulsion", "--params", "run.json", "--hull-length", length, "--json").stdout
        )
    assert solve(params="run.json").table["hull_volume"] == pytest.approx(85_000 * 180 / 140)


def test_a_saved_default_follows_what_it_was_chosen_for(cli):
    Path("run.json").write_text(cli("solve", "energy", "--latitude", "30S", "--json").stdout)
    changes = {"latitude": "50N", "payload_power": "5kW"}
    assert (
        hapagent.solve("energy", params="run.json", **changes).results
        == hapagent.solve("energy", **changes).results
    )


def test_a_saved_default_gives_way_to_a_file(cli):
    Path("run.json").write_text(cli("solve", "q3e", "--json").stdout)
    Path("users.csv").write_text("x_m,y_m,rate_bps\n0,0,1e7\n5000,0,1e7")
    assert hapagent.solve("q3e", params="run.json", users="users.csv").results["satisfied_users"] == 2


def test_a_flag_given_twice_is_wrong_usage(cli):
    assert cli("solve", "propulsion", "--airspeed", 20, "--airspeed", 10).exit_code == 2


def test_an_error_is_a_json_document_too(cli):
    result = cli("solve", "propulsion", "--params", "absent.toml", "--json")
    assert (result.exit_code, "absent.toml" in json.loads(result.stdout)["error"]) == (1, True)


def test_an_edited_reference_value_is_no_longer_called_a_reference(cli):
    Path("run.json").write_text(cli("solve", "propulsion", "--json").stdout.replace("1.12", "1.5"))
    row = solve(params="run.json").table.row("tail_factor")
    assert (row.value, row.origin) == (1.5, "user")


def test_solve_loads_no_retrieval_llm_or_torch_code_and_stores_nothing():
    script = "import sys, hapagent; hapagent.solve('propulsion', airspeed=25); print(*sys.modules)"
    loaded = set(
        subprocess.run(
            [sys.executable, "-c", script], capture_output=True, text=True, check=True
        ).stdout.split()
    )
    assert not loaded & {
        "torch",
        "faiss",
        "onnxruntime",
        "openai",
        "scipy",
        "numba",
        "hapagent.knowledge.retrieval",
    }
    assert not Path(".hapagent").exists()


def test_a_density_sets_the_geometric_altitude_when_that_is_asked_for():
    answer = hapagent.solve("propulsion", air_density=0.08891, geometric=True)  # the 1976 table at 20 km
    assert answer.table["altitude"] == pytest.approx(20_000, abs=2)
