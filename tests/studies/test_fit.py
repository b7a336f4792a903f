import hashlib
import json
import shutil
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples/design-transfer"
PAPER = [(speed, 0.73 - 0.2 * speed**-0.45) for speed in range(1, 26)]


def samples(rows, header="airspeed,efficiency"):
    Path("s.csv").write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
    return "s.csv"


def data(cli, *arguments):
    result = cli(*arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def test_the_papers_map_is_recovered_and_gives_its_power(cli):
    fitted = data(cli, "fit", samples(PAPER), "-o", "map.json")["results"]
    assert [fitted[key] for key in ("c", "alpha", "beta", "rmse")] == pytest.approx(
        [0.73, 0.2, 0.45, 0], abs=1e-6
    )
    results = data(cli, "solve", "propulsion", "--params", "map.json", "--airspeed", 25)["results"]
    assert results["propulsion_power_w"] == pytest.approx(53_497.3, rel=1e-3)
    assert results["relative_uncertainty"] == pytest.approx(0.03, abs=1e-6)


def test_the_bound_grows_by_the_held_out_error_and_the_samples_own(cli):
    rows = [(speed, value / 0.98 if speed == 12 else value) for speed, value in PAPER]
    fitted = data(cli, "fit", samples(rows), "--sample-error", "5%")["results"]
    assert fitted["power_uncertainty"] == pytest.approx(0.01 + 0.02 + 0.02 + 0.05, abs=1e-6)
    assert fitted["held_out_rmse"] > fitted["rmse"]


def test_the_map_is_stored_with_its_source(cli):
    number = data(cli, "fit", samples(PAPER), "--altitude", "19km")["table"]
    stored = cli("tables", "show", number, "--json").stdout
    assert hashlib.sha256(Path("s.csv").read_bytes()).hexdigest() in stored
    assert "At 19 km".lower() in cli("solve", "propulsion", "--table", number).stdout.lower()


def test_a_map_beyond_its_samples_is_called_an_extrapolation(cli):
    cli("fit", samples(PAPER[:15]), "-o", "map.json")
    result = cli("solve", "propulsion", "--params", "map.json", "--airspeed", 20)
    assert result.exit_code == 0 and "ends at 15" in result.output


def test_the_map_replaces_an_earlier_map_but_no_other_file(cli):
    Path("ship.json").write_text('{"tail_factor": 1.2}')
    assert cli("fit", samples(PAPER), "--params", "ship.json", "-o", "ship.json").exit_code == 2
    assert Path("ship.json").read_text() == '{"tail_factor": 1.2}'
    assert [cli("fit", "s.csv", "-o", "map.json").exit_code for _ in range(2)] == [0, 0]


def test_units_in_the_header_count(cli):
    rows = [(3.6 * speed, 100 * value) for speed, value in reversed(PAPER)]
    fitted = data(cli, "fit", samples(rows, "Airspeed (km/h),Efficiency (%)"))["results"]
    assert (fitted["alpha"], fitted["max_airspeed_m_s"]) == pytest.approx((0.2, 25), rel=1e-6)


def test_one_efficiency_at_every_speed_is_a_flat_map(cli):
    fitted = data(cli, "fit", samples([(speed, 0.7) for speed in (2, 4, 8, 16)]))["results"]
    assert (fitted["c"], fitted["alpha"]) == pytest.approx((0.7, 0), abs=1e-9)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (PAPER[:3] * 3, "3 airspeeds"),
        ([(0, 0.1), *PAPER], "line 2"),
        ([(speed, 100 * value) for speed, value in PAPER], "percentages"),
        ([(speed, 0.8 - (speed - 13) ** 2 / 200) for speed in range(1, 26)], "can only rise or fall"),
    ],
)
def test_samples_that_make_no_map_are_refused(cli, rows, cause):
    result = cli("fit", samples(rows), "-o", "map.json")
    assert result.exit_code == 3
    assert cause in " ".join(result.stderr.split())
    assert not Path("map.json").exists()


def test_a_propellers_samples_carry_their_ship_into_the_map(cli):
    shutil.copytree(EXAMPLE, ".", dirs_exist_ok=True)
    ship = ("solve", "propeller", "--params", "ship.toml", "--hull-length", 120, "--hull-diameter", 30)
    curve = data(cli, *ship, "--samples", "s.csv")["results"]["curve"]
    fitted = data(cli, "fit", "s.csv", "-o", "map.json")["results"]
    results = data(cli, "solve", "propulsion", "--params", "map.json", "--airspeed", 20)["results"]
    shafts = 4 * next(point["shaft_power_w"] for point in curve if point["airspeed_m_s"] == 20)
    assert results["propulsion_power_w"] == pytest.approx(shafts / 0.85, rel=fitted["fit_error"])
    assert results["relative_uncertainty"] > 0.09
    assert cli("fit", "s.csv", "--hull-length", 140).exit_code == 3


def bound(cli, *arguments):
    return data(cli, "solve", "propulsion", *arguments)["results"]["relative_uncertainty"]


def test_no_bound_is_claimed_below_the_slowest_sample(cli):
    assert "Above 15 m/s" in " ".join(cli("fit", samples(PAPER[14:]), "-o", "map.json").stdout.split())
    assert bound(cli, "--params", "map.json", "--airspeed", 6) is None
    assert bound(cli, "--params", "map.json", "--airspeed", 15) == pytest.approx(0.03, abs=1e-6)


def test_samples_that_end_at_5_m_s_promise_no_bound(cli):
    said = " ".join(cli("fit", samples(PAPER[:5])).stdout.split())
    assert "needs samples above 5 m/s" in said
    assert "±" not in said


def test_a_map_loses_its_bound_on_a_ship_with_more_drag(cli):
    data(cli, "fit", samples(PAPER), "--tail-factor", 1.8, "-o", "map.json")
    flight = ("--params", "map.json", "--airspeed", 20, "--tail-factor")
    assert bound(cli, *flight, 1.8) == pytest.approx(0.03, abs=1e-6)
    assert bound(cli, *flight, 2.5) is None


def test_a_map_error_of_your_own_widens_the_bound_on_the_papers_map(cli):
    assert bound(cli, "--airspeed", 20, "--map-error", "10%") == pytest.approx(0.01 + 0.10 + 0.02)
