import hashlib
import json
import math
import shutil
from pathlib import Path

import pytest

import hapagent
from hapagent import __version__
from hapagent.agent.versions import save_table
from hapagent.parameters.table import Row, Table

SHIP = """# Skua: a stratospheric airship

We consider a high-altitude platform (HAP) that operates at an altitude of 20 km. The hull length is 150 m.
The hull diameter is 38 m. The hull volume is 112,000 m³.
"""
QUESTION = "propulsion at 19 km and 25 m/s"


@pytest.fixture
def data(cli):
    def run(*arguments):
        result = cli(*arguments, "--json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return run


@pytest.fixture
def paper(cli):
    path = Path("papers/skua.md").absolute()
    path.parent.mkdir()
    path.write_text(SHIP, encoding="utf-8")
    assert cli("ingest", path).exit_code == 0
    return path


def values(document):
    return {row["name"]: row["value"] for row in document["parameters"]}


def test_an_unchanged_table_is_stored_once_and_each_run_is_recorded(data, cli):
    assert [data("ask", q)["table"] for q in (QUESTION, "propulsion at 21 km", QUESTION)] == [1, 2, 1]
    assert len(data("tables", "list")["tables"]) == 2
    assert [run["table"] for run in data("runs", "list")["runs"]] == [1, 2, 1]
    assert QUESTION in cli("tables", "list").stdout
    assert "19 km" in cli("tables", "show", 1).stdout


def test_a_run_records_its_sources_hashes_seed_and_version(data, cli, paper):
    Path("users.csv").write_text("x_m,y_m,rate_bps\n0,0,1e6\n5000,0,1e6\n")
    answer = data(
        "ask", "how many of my users can be served?", "--users", "users.csv", "--seed", 7, "--from", "skua"
    )
    assert answer["results"]["satisfied_users"] == 2
    run = data("runs", "show", answer["run"])
    hashes = {hashlib.sha256(path.read_bytes()).hexdigest() for path in (paper, Path("users.csv"))}
    assert {source["sha256"] for source in run["sources"].values()} == hashes
    assert (run["seed"], run["version"], run["table"]) == (7, __version__, answer["table"])
    assert all(digest in cli("runs", "show", 1).stdout for digest in hashes)

    Path("users.csv").write_text("x_m,y_m,rate_bps\n0,0,1e6\n")
    assert "users.csv has changed" in data("solve", "q3e", "--table", 1)["cautions"][0]


@pytest.mark.parametrize(
    "question",
    [
        QUESTION,
        "drag of a 160 m long hull from 5 to 25 m/s at 18 km geometric",
        "drag at 20 ± 2 m/s",
        "what matters most for drag at 20 m/s?",
    ],
)
def test_an_exported_table_reruns_to_the_same_numbers_from_any_folder(
    data, cli, paper, question, monkeypatch
):
    first = data("ask", question)
    assert data("solve", "propulsion", "--table", 1)["results"] == first["results"]
    assert cli("tables", "export", 1, "design.json").exit_code == 0
    Path("far/away").mkdir(parents=True)
    shutil.move("design.json", "far/away")
    monkeypatch.chdir("far")
    monkeypatch.setenv("HAPAGENT_WORKSPACE", "none")
    assert data("solve", "propulsion", "--params", "away/design.json")["results"] == first["results"]
    assert not Path("none").exists()


def test_a_saved_sweep_of_a_hull_dimension_reshapes_the_same_hull(data, paper):
    first = data("ask", "drag at 15 m/s for hull length from 140 to 160 m")
    assert data("solve", "propulsion", "--table", 1)["results"] == first["results"]


def test_a_source_that_is_gone_is_named(data, cli, paper):
    data("ask", QUESTION)
    cli("tables", "export", 1, "design.json")
    paper.unlink()
    assert "no longer at" in data("solve", "propulsion", "--params", "design.json")["cautions"][0]
    shutil.rmtree(".hapagent")
    result = cli("solve", "propulsion", "--params", "design.json")
    assert result.exit_code == 3
    assert "skua.md is gone from" in " ".join(result.stderr.split())
    Path("skua.md").write_text(SHIP, encoding="utf-8")
    assert values(data("solve", "propulsion", "--params", "design.json"))["hull_length"] == 150


def test_setting_a_value_makes_a_new_version_and_derives_its_dependants_again(data, cli):
    data("ask", QUESTION)
    data("tables", "set", 1, "hull_length=160m")
    change = data("tables", "set", 2, "hull-length=180 m", "altitude=22km")
    changed = {entry["name"] for entry in change["differences"]}
    assert {"hull_length", "hull_volume", "altitude", "air_density"} <= changed
    assert data("tables", "diff", 2, 3) == change
    latest = values(data("tables", "show", 3))
    assert (latest["hull_diameter"], latest["airspeed"]) == (34, 25)
    assert math.isclose(latest["hull_volume"], 85_000 * 180 / 140)
    assert latest["air_density"] == pytest.approx(0.063727, rel=1e-4)
    assert values(data("tables", "show", 1))["hull_length"] == 140


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (("set", 1, "motor_efficiency=1.4"), 3),
        (("set", 1, "motor_efficiency"), 2),
        (("set", 1, "colour=red"), 2),
        (("show", 10**30), 2),
        (("diff", 1, 9), 2),
        (("approve", 1, "tail_factor"), 2),
        (("export", 1, "design.xlsx"), 2),
    ],
)
def test_a_bad_request_stores_nothing(data, cli, arguments, status):
    data("ask", QUESTION)
    assert cli("tables", *arguments).exit_code == status
    assert len(data("tables", "list")["tables"]) == 1


def test_an_export_replaces_another_file_only_if_forced(data, cli):
    data("ask", QUESTION)
    Path("mine.json").write_text("{}")
    assert cli("tables", "export", 1, "mine.json").exit_code == 1
    assert Path("mine.json").read_text() == "{}"
    assert cli("tables", "export", 1, "mine.json", "--force").exit_code == 0
    assert Path("mine.json").read_text() == cli("tables", "export", 1).stdout


def test_a_workspace_that_cannot_be_written_does_not_stop_an_answer(cli, monkeypatch):
    Path("file").touch()
    monkeypatch.setenv("HAPAGENT_WORKSPACE", "file/workspace")
    result = cli("ask", "propulsion at 20 km and 25 m/s")
    assert result.exit_code == 0
    assert "53.5 kW" in result.stdout
    assert "Not saved" in result.stdout


def test_an_empty_table_passes_its_check_with_a_warning(data):
    Path("empty.json").write_text('{"parameters": []}')
    assert [check["status"] for check in data("check", "empty.json")["checks"]] == ["warn"]


def test_looking_creates_no_workspace(cli):
    for arguments in (("tables", "list"), ("runs", "list"), ("llm", "forget"), ("solve", "propulsion")):
        assert cli(*arguments).exit_code == 0
    assert not Path(".hapagent").exists()


def test_a_table_of_no_study_can_be_changed_and_used_by_any(data):
    number = save_table(Table((Row("motor_efficiency", 0.9, "user"),)), "a test")
    revised = data("tables", "set", number, "tail_factor=1.3")["table"]
    used = values(data("ask", QUESTION, "--table", revised))
    assert (used["motor_efficiency"], used["tail_factor"]) == (0.9, 1.3)


def test_a_saved_switch_stays_on_until_it_is_turned_off(cli, data):
    table = data("ask", QUESTION, "--geometric")["table"]
    assert data("solve", "propulsion", "--table", table)["options"]["geometric"] is True
    assert data("ask", QUESTION, "--table", table)["options"]["geometric"] is True
    assert hapagent.solve("propulsion", table=table, geometric=False).options["geometric"] is False
    assert hapagent.ask(QUESTION, table=table, geometric=False).options["geometric"] is False
    assert data("ask", "--resume", "and at 20 m/s?")["options"]["geometric"] is False
    changed = data("tables", "set", table, "geometric=false")["table"]
    assert data("tables", "show", changed)["options"]["geometric"] is False
    assert "true or false" in cli("tables", "set", table, "geometric=maybe").stderr


def test_an_edited_derived_value_does_not_give_way_in_silence(data):
    def density(document):
        return next(row for row in document["parameters"] if row["name"] == "air_density")

    saved = data("solve", "propulsion", "--airspeed", "20")
    Path("same.json").write_text(json.dumps(saved))
    assert (
        "saved"
        not in density(data("solve", "propulsion", "--params", "same.json", "--altitude", "19km"))["note"]
    )
    density(saved)["value"] = 0.1
    Path("edited.json").write_text(json.dumps(saved))
    assert (
        "not the saved 0.1 kg/m³" in density(data("solve", "propulsion", "--params", "edited.json"))["note"]
    )


def test_an_export_whose_users_file_gained_a_row_answers_for_all_of_them(cli):
    users = Path("people.csv")
    users.write_text("x_m,y_m,rate_bps\n0,0,1e7\n9000,0,1e7\n")
    Path("a.json").write_text(cli("solve", "q3e", "--users", users, "--json").stdout)
    users.write_text(f"{users.read_text()}0,9000,1e7\n")
    assert (
        json.loads(cli("solve", "q3e", "--params", "a.json", "--json").stdout)["results"]["satisfied_users"]
        == 3
    )
