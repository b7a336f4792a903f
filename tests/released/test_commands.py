"""Each command in the manual of version 0.1.0 still gives the numbers that it gave then."""

import json
import shutil
from pathlib import Path

import pytest

from hapagent.models import airship

ROOT = Path(__file__).parents[2]
PAGES = json.loads((Path(__file__).parent / "0.1.0" / "commands.json").read_text(encoding="utf-8"))


def as_released(command, expected):
    """The flags that undo what has changed on purpose, and how closely the numbers then agree.

    The radio now loses power to gas and to its elements' pattern, and has a top rate, which the highest
    default rate keeps within. The round Earth stays, and moves Q3E by under 2%. A count of users is now of
    users who are all satisfied at once, so only the budget of such a command is held.
    """
    if "power-control" in command and "--as-published" not in command:
        return ["--gas-loss", "0"], 1e-5
    if "--as-published" in command or not any("satisfied_users" in key for key in expected):
        return [], 1e-5
    if "crowd_users" in expected:
        for key in expected.keys() - {"rf_budget_w", "propulsion_power_w"}:
            del expected[key]
        return [], 1e-5
    rate = [] if {"--users", "--user-rate"} & set(command) else ["--high-rate", "90Mbps"]
    return ["--gas-loss", "0", "--element-beamwidth", "3600", "--max-spectral-efficiency", "100", *rate], 2e-2


@pytest.mark.integration
@pytest.mark.parametrize("page", PAGES)
def test_a_released_pages_commands_give_their_numbers(cli, page, monkeypatch):
    # Since then a new hull takes a flown ship's drag; --tail-factor 1.12 gives the released one.
    monkeypatch.setattr(airship, "FLOWN_DRAG", airship.PAPERS_DRAG)
    shutil.copytree(ROOT / "examples", "examples")
    shutil.copy(Path(__file__).parent / "0.1.0" / "examples" / "users.csv", "examples")
    for step in PAGES[page]:
        command, expected = step["command"], dict(step.get("results", {}))
        flags, tolerance = as_released(command, expected)
        command = with_released_hardware(command, expected)
        run = cli(*command, *flags, *["--json"] * ("results" in step))
        assert run.exit_code == 0, f"{command}: {run.stderr}"
        if "results" in step:
            results = json.loads(run.stdout)["results"]
            last, row = expected.pop("last", {}), (results.get("sweep") or results.get("curve") or [{}])[-1]
            assert_same(results, expected, command, tolerance)
            assert_same(row, last, command, tolerance)


def with_released_hardware(command, expected):
    """The battery, array and structure of that version are now the advanced preset."""
    if command[:2] in (["solve", "energy"], ["solve", "wind"]):
        return [*command, "--preset", "advanced"]
    if command[0] == "ask" and "array_area_m2" in expected:
        return ["ask", f"With the advanced preset, {command[1]}", *command[2:]]
    return command


def assert_same(found, expected, command, tolerance):
    for key, value in expected.items():
        close = pytest.approx(value, rel=tolerance) if isinstance(value, float) else value
        assert found[key] == close, f"{key} of {command}"
