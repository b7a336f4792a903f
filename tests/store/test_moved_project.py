import shutil
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
USERS = "x_m,y_m,rate_bps\n0,0,1e6\n4000,0,1e6\n"


@pytest.fixture
def project(cli, tmp_path, monkeypatch):
    monkeypatch.delenv("HAPAGENT_WORKSPACE")
    folder = tmp_path / "first"
    (folder / "data").mkdir(parents=True)
    monkeypatch.chdir(folder)
    Path("data/users.csv").write_text(USERS)
    shutil.copy(EXAMPLES / "papers/petrel-design-note.md", "data/paper.md")
    cli("ingest", folder / "data/paper.md")
    asked = cli("ask", "how many of my users can be served?", "--users", folder / "data/users.csv")
    assert asked.exit_code == 0, asked.output
    cli("tables", "export", 1, "data/table.json")
    return folder


@pytest.mark.parametrize("relocate", [shutil.copytree, shutil.move])
@pytest.mark.parametrize(
    "command",
    [
        ("solve", "q3e", "--table", 1),
        ("solve", "q3e", "--params", "table.json"),
        ("ask", "--resume", "and at 19 km?"),
    ],
)
def test_a_copy_reads_its_own_files(cli, project, monkeypatch, relocate, command):
    copy = project.with_name("second")
    relocate(project, copy)
    monkeypatch.chdir(copy / "data")
    Path("users.csv").write_text(USERS + "0,4000,1e6\n")
    assert "3 users" in cli(*command).output


def test_nothing_that_is_passed_on_holds_an_absolute_path(cli, project):
    paper = project / "data/paper.md"
    texts = [cli("extract", paper, "--json").stdout]
    paper.write_text(paper.read_text(encoding="utf-8") + "\nRevised.\n", encoding="utf-8")
    exports = [part for kind in ("csv", "md", "tex") for part in ("--export-table", f"out.{kind}")]
    for command in (
        ("solve", "q3e", "--table", 1, "--json", "--report", "out.html", *exports),
        ("tables", "export", 1),
        *((noun, "list", "--json") for noun in ("tables", "runs", "docs")),
        ("ingest", project / "data", "--json"),
    ):
        result = cli(*command)
        assert result.exit_code == 0, result.output
        texts.append(result.stdout)
    texts += [file.read_text(encoding="utf-8") for file in (*Path().glob("out.*"), Path("data/table.json"))]
    assert [text for text in texts if project.parent.name in text] == []
