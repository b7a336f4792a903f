"""Each command in the manual of version 0.1.0 still gives the numbers that it gave then."""

import json
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = json.loads((Path(__file__).parent / "0.1.0" / "commands.json").read_text(encoding="utf-8"))


@pytest.mark.integration
@pytest.mark.parametrize("page", PAGES)
def test_a_released_pages_commands_give_their_numbers(cli, page):
    shutil.copytree(ROOT / "examples", "examples")
    for step in PAGES[page]:
        command, expected = step["command"], dict(step.get("results", {}))
        run = cli(*command, *["--json"] * ("results" in step))
        assert run.exit_code == 0, f"{command}: {run.stderr}"
        if "results" in step:
            results = json.loads(run.stdout)["results"]
            last, row = expected.pop("last", {}), (results.get("sweep") or results.get("curve") or [{}])[-1]
            assert_same(results, expected, command)
            assert_same(row, last, command)


def assert_same(found, expected, command):
    for key, value in expected.items():
        if key.startswith("crowd_"):  # a heuristic's count, which may only rise
            assert found[key] >= value, f"{key} of {command}"
            continue
        close = pytest.approx(value, rel=1e-5) if isinstance(value, float) else value
        assert found[key] == close, f"{key} of {command}"
