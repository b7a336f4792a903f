import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import hapagent
from hapagent.outputs import Output

EXAMPLES = Path(__file__).parents[1] / "examples"
PAPER = EXAMPLES / "papers/petrel-design-note.md"
WRITERS = {
    "hours.csv": ("solve", "energy", "--hourly"),
    "policy.h": ("solve", "power-control", "--episodes", 5, "--export"),
    "samples.csv": (
        *("solve", "propeller", "--params", EXAMPLES / "design-transfer/ship.toml"),
        *("--blade", EXAMPLES / "design-transfer/blade.csv", "--samples"),
    ),
    "table.csv": ("solve", "propulsion", "--export-table"),
    "table.md": ("extract", PAPER, "--export-table"),
    "report.html": ("ask", "propulsion at 20 m/s", "--report"),
    "asked.csv": ("ask", "how big a battery at 30 N in June?", "--hourly"),
    "map.json": ("fit", "points.csv", "-o"),
    "stored.json": ("tables", "export", 1),
    "stored.tex": ("tables", "export", 1),
}


@pytest.mark.parametrize("name", WRITERS)
def test_only_our_own_unchanged_file_is_replaced_unless_forced(cli, name):
    Path("points.csv").write_text("airspeed,efficiency\n2,.55\n5,.63\n10,.66\n15,.67\n20,.68\n25,.685\n")
    if name.startswith("stored"):
        cli("ask", "propulsion at 20 m/s")
    file, command = Path(name), (*WRITERS[name], name)
    assert [cli(*command).exit_code for _ in range(2)] == [0, 0]
    edited = file.read_bytes() + b"my note\n"
    file.write_bytes(edited)
    refused = cli(*command)
    assert (refused.exit_code, refused.stdout, file.read_bytes()) == (1, "", edited)
    assert "--force" in refused.stderr
    assert cli(*command, "--force").exit_code == 0
    assert b"my note" not in file.read_bytes()


def test_an_edited_figure_is_kept(cli):
    command = ("solve", "propulsion", "--figures", "drawn", "--figure-format", "svg")
    assert [cli(*command).exit_code for _ in range(2)] == [0, 0]
    figure = next(Path("drawn").iterdir())
    figure.write_text("<svg>mine</svg>")
    assert (cli(*command).exit_code, figure.read_text()) == (1, "<svg>mine</svg>")
    assert cli(*command, "--force").exit_code == 0


@pytest.mark.parametrize("target", ["design.json", "link.json", "paper.md", ".hapagent/hapagent.sqlite"])
def test_force_spares_the_inputs_and_the_database(cli, target):
    shutil.copy(PAPER, "paper.md")
    Path("design.json").write_text(cli("extract", "paper.md", "--json").stdout)
    Path("link.json").symlink_to("design.json")
    cli("ask", "propulsion at 20 m/s")
    before = Path(target).read_bytes()
    assert cli("solve", "energy", "--params", "design.json", "--hourly", target, "--force").exit_code == 2
    assert Path(target).read_bytes() == before


def test_python_asks_for_force_too():
    Path("thesis.md").write_text("Chapter 1")
    with pytest.raises(hapagent.HapagentError, match="did not write"):
        hapagent.solve("energy", hourly="thesis.md")
    with pytest.raises(hapagent.HapagentError, match="did not write"):
        hapagent.export_table(hapagent.solve("propulsion"), "thesis.md")
    assert Path("thesis.md").read_text() == "Chapter 1"
    hapagent.solve("energy", hourly="thesis.md", force=True)
    assert "battery" in Path("thesis.md").read_text()


def test_a_missing_folder_is_named_before_the_run(cli):
    run = cli("solve", "power-control", "--export", "absent/policy.h")
    assert (run.exit_code, run.stdout) == (1, "")
    assert "Cannot write absent/policy.h" in run.stderr


def test_a_copy_under_another_name_is_the_users():
    Output(Path("hours.csv")).write("1,2\n")
    shutil.copy("hours.csv", "kept.csv")
    with pytest.raises(hapagent.HapagentError):
        Output(Path("kept.csv")).write("3,4\n")


def test_a_write_that_is_cut_short_leaves_the_old_file_and_nothing_else(monkeypatch):
    output = Output(Path("hours.csv"))
    output.write("old")

    def interrupt(descriptor):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        output.write("new")
    assert {file.name: file.read_text() for file in Path().iterdir()} == {"hours.csv": "old"}


def test_a_link_and_the_permissions_outlast_a_write():
    Path("real.csv").touch(0o600)
    Path("link.csv").symlink_to("real.csv")
    for text in ("first", "second"):
        Output(Path("link.csv")).write(text)
    assert Path("link.csv").is_symlink()
    assert (Path("real.csv").read_text(), Path("real.csv").stat().st_mode & 0o777) == ("second", 0o600)


def test_a_case_that_has_run_is_replaced_only_by_force_and_only_its_own_files(cli):
    command = ("cfd", "write", "hull", "--grid-refinement", 0.7)
    assert [cli(*command).exit_code for _ in range(2)] == [0, 0]
    Path("hull/50").mkdir()
    for name in ("log.txt", "50/U", "notes.md"):
        Path("hull", name).write_text("text")
    assert cli(*command).exit_code == 1
    assert Path("hull/50/U").exists()
    assert cli(*command, "--force").exit_code == 0
    assert (Path("hull/50").exists(), Path("hull/notes.md").exists()) == (False, True)
    assert "is not a case" in cli("cfd", "write", ".", "--force").stderr


def test_redirected_output_is_whole_where_the_code_page_is_cp1252():
    command = [sys.executable, "-c", "from hapagent.cli import main; main()", "extract", "Ω note.md"]
    shutil.copy(PAPER, "Ω note.md")
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252", "PYTHONPATH": str(EXAMPLES.parent)}
    done = subprocess.run(command, env=environment, capture_output=True, check=True)
    assert "Ω note.md" in done.stdout.decode()


def test_csv_and_exports_carry_the_warnings(cli):
    shutil.copy(PAPER, "paper.md")
    cli("ingest", "paper.md")
    Path("paper.md").write_text(PAPER.read_text(encoding="utf-8") + "\nRevised.\n", encoding="utf-8")
    question = ("ask", "propulsion at 20 m/s")
    cautions = json.loads(cli(*question, "--json").stdout)["cautions"]
    as_csv = cli(*question, "--csv", "--export-table", "table.md")
    assert "has changed" in cautions[0]
    assert all(caution in " ".join(as_csv.stderr.split()) for caution in cautions)
    assert "has changed" not in as_csv.stdout
    assert "has changed" in Path("table.md").read_text(encoding="utf-8")
    assert "has changed" in cli("tables", "export", 1).stderr


@pytest.mark.parametrize("name", ["Petrel  note.md", "Petrel\u00a0note, v2.md", "=note.md"])
def test_an_exported_csv_passes_its_own_check_whatever_the_papers_name(cli, name):
    shutil.copy(PAPER, name)
    assert cli("extract", name, "--export-table", "table.csv").exit_code == 0
    assert cli("check", "table.csv").exit_code == 0
