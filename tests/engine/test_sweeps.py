import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest

import hapagent
from hapagent import Refusal

POWER = "propulsion_power_w"


def solve(**inputs):
    return hapagent.solve("propulsion", **inputs)


def test_a_sweep_prints_tidy_csv(cli):
    rows = list(
        csv.DictReader(io.StringIO(cli("solve", "propulsion", "--airspeed", "5:25:10", "--csv").stdout))
    )
    assert [float(row["airspeed_m_s"]) for row in rows] == [5, 15, 25]
    assert [float(row[POWER]) for row in rows] == pytest.approx([603.8, 12_810.1, 53_497.3], rel=2e-4)


@pytest.mark.parametrize(
    "axes",
    [
        {"altitude": [18e3, 20e3, 23e3], "airspeed": [3, 11, 25]},
        {"hull_length": [140, 150, 170], "hull_diameter": [30, 34, 36], "airspeed": [20]},
        {"hull_volume": [85e3, 9e4, 1e5], "propulsion_power": [1e3, 5e3, 2e4]},
    ],
)
def test_every_point_of_a_vectorised_grid_equals_a_single_run(axes):
    columns = list(solve(**axes).results.items())
    for index in range(len(columns[0][1])):
        single = solve(
            **{name: column[index] for name, (_, column) in zip(axes, columns, strict=False)}
        ).results
        assert dict(columns)["drag_n"][index] == pytest.approx(single["drag_n"])


@pytest.mark.parametrize("jobs", [None, 1])
def test_a_point_outside_the_model_is_marked_and_the_rest_are_given(jobs):
    answer = solve(airspeed=[5, 100, 10], jobs=jobs)
    assert answer.results[POWER] == pytest.approx([603.8, np.nan, 4133.9], rel=2e-4, nan_ok=True)
    assert list(answer.results["refused"]) == ["", "failed: flow is incompressible", ""]
    assert "1 of 3 points has no result. airspeed 100 m/s" in answer.outcome.cautions[0]
    with pytest.raises(Refusal, match="100 m/s"):
        solve(airspeed=[100, 110], jobs=jobs)


def test_a_grid_past_the_limit_is_refused():
    with pytest.raises(Refusal, match="at most 10,000,000"):
        solve(airspeed=np.linspace(1, 25, 10_000), altitude=np.linspace(17e3, 25e3, 10_000))


def test_altitudes_with_no_airspeed_are_compared_along_the_curve():
    answer = solve(altitude="18,20km")
    assert answer.outcome.headline.endswith("and 53.5 kW at 20 km. The difference is -16.1 kW (-23.1%).")
    assert "air_density" not in answer.table


def test_bounds_on_an_input_give_the_interval_of_the_result():
    results = solve(airspeed=25, motor_efficiency="85% ± 3%").results
    assert results["intervals"][POWER] == pytest.approx([53_497.3 * 85 / 88, 53_497.3 * 85 / 82], rel=1e-4)


def test_a_saved_sweep_with_bounds_reruns_the_same(cli):
    saved = cli(
        "solve", "propulsion", "--hull-length", "120:160:10", "--tail-factor", "1.2±0.1", "--json"
    ).stdout
    Path("run.json").write_text(saved)
    again = json.loads(cli("solve", "propulsion", "--params", "run.json", "--json").stdout)
    assert again["results"] == json.loads(saved)["results"]
    assert all(row[f"low_{POWER}"] < row[POWER] < row[f"high_{POWER}"] for row in again["results"]["sweep"])


def test_the_ranking_follows_the_exponents_of_the_model():
    ranking = {entry["name"]: entry["swing"] for entry in solve(airspeed=15, rank=True).results["ranking"]}
    assert next(iter(ranking)) == "airspeed"
    assert ranking["tail_factor"] == pytest.approx(0.1 * 12_810.1, rel=1e-3)


def test_a_rankings_json_gives_the_ranking_again(cli):
    Path("ranked.json").write_text(cli("solve", "propulsion", "--airspeed", 15, "--rank", "--json").stdout)
    assert solve(params="ranked.json").results["ranking"] == solve(airspeed=15, rank=True).results["ranking"]


def test_inputs_with_bounds_are_ranked_by_their_bounds():
    results = solve(airspeed="15 ± 0.1", tail_factor="1.3 ± 0.2", rank=True).results
    assert [entry["name"] for entry in results["ranking"]] == ["tail_factor", "airspeed"]


@pytest.mark.integration
def test_a_dask_cluster_takes_a_sweep_unchanged():
    import joblib
    from distributed import Client, get_task_stream

    inputs = {"platform_power": "60 kW", "airspeed": "5:25:5"}
    cluster = Client(processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None)
    with cluster, joblib.parallel_config(backend="dask"), get_task_stream() as tasks:
        remote = hapagent.solve("budget", jobs=-1, **inputs).results
    assert tasks.data
    assert remote[POWER] == pytest.approx([603.8, 4133.9, 12_810.1, 28_636.6, 53_497.3], rel=2e-4)


def test_a_caution_that_holds_at_one_end_of_a_sweep_says_at_which():
    cautions = hapagent.solve("propulsion", altitude="20,22km", airspeed=15).outcome.cautions[1:]
    assert [caution.partition(":")[0] for caution in cautions] == ["At 20 km", "At 22 km"]
    assert "no error bound applies" in cautions[1]
