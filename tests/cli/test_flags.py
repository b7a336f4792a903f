import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from hapagent.cli import COMMANDS
from hapagent.studies import STUDY_NAMES


def values(result):
    return {row["name"]: row["value"] for row in json.loads(result.stdout)["parameters"]}


@pytest.mark.parametrize(
    ("arguments", "name", "value"),
    [
        ("drag --airspeed 9 --hull-length -10%", "hull_length", 126),
        ("--airspeed=9 --hull-length=-10% drag", "hull_length", 126),
        ("--geometric drag --airspeed 9", "airspeed", 9),
        ("snr --received-power -80dBm", "received_power", 1e-11),
        ("night-duration --latitude -33", "latitude", -33),
    ],
)
def test_any_quantity_is_a_flag_in_any_place_with_any_sign(cli, arguments, name, value):
    assert values(cli("solve", *arguments.split(), "--json"))[name] == pytest.approx(value)


def test_what_is_to_be_found_needs_no_other_name(cli):
    result = cli("solve", "--find", "altitude", "--where", "air_density=0.088035", "--json")
    assert json.loads(result.stdout)["asked"][0]["value"] == pytest.approx(20_000, abs=1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("drag --airsped 9", "Did you mean --airspeed"),
        ("drag --airspeed", "needs a value"),
        ("drag --airspeed --csv", "needs a value"),
        ("drag --airspeed 9 --airspeed 10", "given twice"),
        ("propulsion --wind 9", "no option --wind"),
        ("drag --table x", "--table"),
        ("drag --jobs 0", "--jobs"),
        ("--airspeed 9", "Name a study"),
    ],
)
def test_a_misused_flag_is_a_usage_error_that_names_it(cli, arguments, cause):
    result = cli("solve", *arguments.split())
    assert result.exit_code == 2 and cause in " ".join(result.stderr.split())


def test_a_quantitys_help_lists_only_what_it_rests_on(cli):
    text = cli("solve", "drag", "--help").stdout
    assert "--hull-length" in text and "Default: 140 m" in text and "--bandwidth" not in text
    assert "battery-energy" in cli("quantities", "battery").stdout


@pytest.mark.parametrize("command", [*COMMANDS, *(f"solve {name}" for name in STUDY_NAMES)])
def test_every_command_has_an_example_in_its_help(cli, command):
    assert f"Examples:\n    hapagent {command}" in cli(*command.split(), "-h").stdout


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("sol", "solve"),
        ("solve air-den", "air-density"),
        ("solve drag --hull-le", "--hull-length"),
        ("tables di", "diff"),
    ],
)
def test_the_readmes_line_completes_commands_names_and_flags(typed, offered):
    script = f"""eval "$(_HAPAGENT_COMPLETE=bash_source hapagent)"
        COMP_WORDS=(hapagent {typed}) COMP_CWORD={len(typed.split())}
        $(complete -p hapagent | grep -o '_hapagent\\w*') hapagent; echo "${{COMPREPLY[@]}}" """
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-c", script], env={**os.environ, "PATH": path}, capture_output=True, text=True
    )
    assert offered in done.stdout.split(), done.stderr


def test_a_plain_command_loads_no_pydantic():
    code = "import sys, hapagent.cli as c; c.main(standalone_mode=False); sys.exit('pydantic' in sys.modules)"
    for arguments in (["solve", "drag", "--airspeed", "9", "--json"], ["ask", "propulsion at 20 km"]):
        assert subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True).returncode == 0


def test_a_figure_in_the_way_is_refused_before_a_simulation_runs(cli):
    Path("q3e-rates.png").write_text("My own work.")
    result = cli("solve", "q3e", "--figures", ".")
    assert result.exit_code == 1 and not result.stdout and "q3e-rates.png exists" in result.stderr
