"""What version 0.1.0 stored still opens and gives the same numbers. Never make its files again."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

RELEASED = Path(__file__).with_name("0.1.0")

#: Changed on purpose: the radio now loses power to gas and to its elements' pattern, and has a top rate.
#: These flags take that out again. What is left is the round Earth, which moves Q3E by under 1%.
NO_GAS = ("--gas-loss", 0)
AS_RELEASED = {
    "power-control": NO_GAS,
    "q3e": (*NO_GAS, "--element-beamwidth", 3600, "--max-spectral-efficiency", 100),
}


@pytest.fixture
def run(cli):
    """The project as its author left it, in another folder on another machine."""
    shutil.copytree(RELEASED, ".", dirs_exist_ok=True)
    Path(".hapagent").mkdir()
    with closing(sqlite3.connect(".hapagent/hapagent.sqlite")) as db:
        db.executescript(Path("workspace.sql").read_text(encoding="utf-8"))

    def as_json(*arguments):
        result = cli(*arguments, "--json")
        assert result.exit_code == 0, result.output
        assert "/home/author" not in result.stdout
        return json.loads(result.stdout)

    return as_json


def assert_same_results(answer, stored):
    numbers = {key: value for key, value in stored["results"].items() if isinstance(value, int | float)}
    numbers.pop("gain_over_published", None)  # the paper's learner now trains for no longer than ours
    assert numbers
    assert {key: answer["results"][key] for key in numbers} == pytest.approx(
        numbers, rel=1e-2 if stored["study"] == "q3e" else 1e-5
    )


def test_the_workspace_opens_whole(run):
    assert [each["name"] for each in run("docs", "list")["documents"]] == [
        "atrium-blimp.md",
        "petrel-design-note.md",
    ]
    assert len(run("runs", "list")["runs"]) == 13
    assert [table["study"] for table in run("tables", "list")["tables"]] == [
        *["propulsion"] * 4,
        *["budget", "q3e", "energy", "wind", "propeller", "power-control", "spectrum", "q3e"],
    ]


@pytest.mark.parametrize("number", [1, *range(3, 13)])
def test_a_stored_table_reruns_to_the_stored_results(run, number):
    stored = run("runs", "show", number)
    flags = AS_RELEASED.get(stored["study"], ())
    assert_same_results(run("solve", stored["study"], "--table", stored["table"], *flags), stored)


def test_a_table_whose_model_has_changed_shows_its_stored_result_too(cli, run):
    assert (
        "Since this table was saved" in cli("solve", "q3e", "--table", run("runs", "show", 6)["table"]).output
    )


@pytest.mark.parametrize("start", [("--table", 2), ("--params", "table-2.json")])
def test_a_stored_sweep_reruns(run, start):
    powers = [row["propulsion_power_w"] for row in run("solve", "propulsion", *start)["results"]["sweep"]]
    assert powers == pytest.approx([4130, 12800, 28600], rel=0.004)  # as its stored answer says


@pytest.mark.parametrize(
    ("file", "number"),
    [("table-1.json", 1), ("petrel.csv", 1), ("table-6.json", 6), ("table-8.json", 8)],
)
def test_an_export_reruns_with_no_workspace(run, file, number):
    stored = run("runs", "show", number)
    shutil.rmtree(".hapagent")
    assert_same_results(
        run("solve", stored["study"], "--params", file, *AS_RELEASED.get(stored["study"], ())), stored
    )


def test_an_answers_json_reruns(run):
    assert_same_results(run("solve", "propulsion", "--params", "answer.json"), run("runs", "show", 1))


def test_an_extracted_table_passes_its_check(run):
    assert {check["status"] for check in run("check", "extracted.json")["checks"]} <= {"pass", "warn"}


def stored_format():
    with closing(sqlite3.connect(".hapagent/hapagent.sqlite")) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


def test_the_first_write_upgrades_the_store_and_an_old_table_becomes_a_design(run):
    tables = run("tables", "list")["tables"]
    assert run("designs", "list") == {"designs": []} and stored_format() == 1
    run("designs", "save", "petrel", "--table", 1)
    assert stored_format() == 2 and run("tables", "list")["tables"][:-1] == tables
    speed = next(row["value"] for row in tables[0]["parameters"] if row["name"] == "airspeed")
    answer = run("solve", "propulsion", "--design", "petrel", "--airspeed", speed)
    assert_same_results(answer, run("runs", "show", 1))


def test_a_read_only_old_store_answers_and_stays_as_it_is(run, cli, monkeypatch):
    before, connect = Path(".hapagent/hapagent.sqlite").read_bytes(), sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda at, **more: connect(re.sub("=rwc?$", "=ro", at), **more))
    assert_same_results(run("solve", "propulsion", "--table", 1), run("runs", "show", 1))
    assert "Not saved" in cli("ask", "propulsion at 20 km").stdout
    assert "read-only" in cli("designs", "save", "petrel", "--table", 1).stderr
    assert Path(".hapagent/hapagent.sqlite").read_bytes() == before
