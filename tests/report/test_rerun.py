import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import hapagent
from hapagent import fit
from hapagent.report.data import answer_data, to_json
from hapagent.report.rerun import rerun_command

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def reruns(cli):
    """A real shell reads the command. Its `hapagent` only hands the words back, to be run in this process."""

    def check(answer):
        command = rerun_command(answer)
        script = f"hapagent() {{ printf '%s\\0' \"$@\"; }}\n{command}"
        environment = {"PATH": os.defpath, "TMPDIR": str(Path.cwd())}
        words = subprocess.check_output(["sh", "-c", script], text=True, env=environment).split("\0")[:-1]
        result = cli(*words, "--json")
        assert result.exit_code == 0, result.stderr
        assert json.loads(result.stdout)["results"] == json.loads(to_json(answer_data(answer)))["results"]
        return command

    return check


@pytest.mark.parametrize(
    ("study", "inputs"),
    [
        ("propulsion", {}),
        ("propulsion", {"altitude": "65,000 ft", "airspeed": "40 kn", "geometric": True}),
        ("propulsion", {"airspeed": "5:25:5", "altitude": "18,20,22km"}),
        ("propulsion", {"airspeed": 20, "motor_efficiency": "85% ± 3%"}),
        ("propulsion", {"motor_efficiency": "85% ± 3%"}),
        ("propulsion", {"rank": True, "hull_length": 160}),
        ("budget", {"platform_power": "25kW", "airspeed": 18}),
        ("q3e", {"as_published": True, "noise_power": "-80dBm", "num_antennas": "8x32", "seed": 7}),
        ("energy", {"latitude": "30S", "date": "21 June"}),
    ],
)
def test_typed_values_sweeps_and_options_rerun_to_the_same_numbers(reruns, study, inputs):
    reruns(hapagent.solve(study, **inputs))


@pytest.mark.parametrize("inputs", [{}, {"hull_length": 170}, {"altitude": "18,20km", "airspeed": 15}])
def test_a_documents_design_reruns_from_flags_alone(reruns, design, inputs):
    assert "--params" not in reruns(hapagent.solve("propulsion", params=design(), **inputs))


@pytest.mark.parametrize("inputs", [{"hull_length": "140:180:20"}, {"rank": True}])
def test_a_varied_length_keeps_the_fullness_of_the_documents_hull(reruns, design, inputs):
    answer = hapagent.solve("propulsion", params=design(), airspeed=15, **inputs)
    os.remove("design.json")
    reruns(answer)


@pytest.mark.parametrize("also", [[], ["--hull-diameter", 40], ["--hull-volume", 100_000]])
def test_a_saved_sweep_of_a_documents_hull_gives_the_same_numbers(cli, design, also):
    flags = ["--params", design(), "--hull-length", "140:180:20", *also, "--json"]
    first = cli("ask", "propulsion at 15 m/s", *flags).stdout
    Path("saved.json").write_text(first)
    for start in (["--table", 1], ["--params", "saved.json"]):
        again = json.loads(cli("solve", "propulsion", *start, "--json").stdout)
        drags = [[point["drag_n"] for point in run["results"]["sweep"]] for run in (again, json.loads(first))]
        assert drags[0] == pytest.approx(drags[1], rel=1e-12)


def test_a_files_name_stays_one_word(reruns):
    name = shutil.copy(EXAMPLES / "users.csv", 'Ann\'s $(users); "all".csv')
    reruns(hapagent.solve("q3e", users=name))


def test_a_fit_reruns(reruns):
    rows = "".join(f"{speed},{0.75 - 0.2 * speed**-0.5:.4f}\n" for speed in range(2, 20, 2))
    Path("my samples.csv").write_text("airspeed,efficiency\n" + rows)
    assert reruns(fit("my samples.csv")) == "hapagent fit 'my samples.csv'"


def test_a_rerun_writes_none_of_the_first_runs_files():
    answer = hapagent.solve("energy", radio=True, hourly="hours.csv")
    assert "hours.csv" not in rerun_command(answer)
