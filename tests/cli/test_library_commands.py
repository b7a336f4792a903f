import json
from pathlib import Path

import pytest


@pytest.fixture
def notes():
    Path("notes").mkdir()
    Path("notes/hull.txt").write_text("An airship\x1b[31m for the stratosphere.\fThe hull length is 92 m.")
    Path("notes/soup.txt").write_text("Simmer the leeks in butter for an hour and add the stock.")
    Path("notes/data.nc").write_bytes(b"PK")


def test_documents_are_ingested_searched_shown_and_removed(cli, notes):
    ingested = cli("ingest", "notes")
    assert ingested.exit_code == 0
    assert all(words in ingested.stdout for words in ("1 added", "soup.txt", "--force", "data.nc"))

    first = json.loads(cli("search", "hull length", "--json").stdout)["passages"][0]
    assert (first["file"], first["page"], first["text"]) == ("hull.txt", 2, "The hull length is 92 m.")
    assert "hull.txt p. 2" in cli("search", "hull", "length", "--from", "hull").stdout
    assert "\x1b" not in cli("search", "airship", "--full").stdout
    assert "Nothing in the library" in cli("search", "income tax").stderr

    assert json.loads(cli("docs", "show", "hull", "--json").stdout)["parameters"][0]["value"] == 92
    assert "92 m" in cli("docs", "show", "hull").stdout
    assert cli("docs", "show", "hull", "--page", 2).stdout == "The hull length is 92 m.\n"
    assert cli("docs", "show", "hull", "--page", 3).exit_code == 2

    Path("notes/hull.txt").unlink()
    assert "FILE MISSING" in cli("docs", "list").stdout
    assert "is no longer at" in cli("search", "hull").stderr
    assert cli("docs", "remove", "hull", "absent").exit_code == 2
    assert json.loads(cli("docs", "remove", "hull", "--json").stdout) == {"removed": ["hull.txt"]}
    assert json.loads(cli("docs", "list", "--json").stdout) == {"documents": []}


def test_an_unreadable_file_gives_status_1_and_the_others_go_on(cli, notes):
    Path("cut.pdf").write_bytes(b"%PDF-1.7\n1 0 obj")
    result = cli("ingest", "cut.pdf", "notes/hull.txt", "--json")
    assert result.exit_code == 1
    assert [file["status"] for file in json.loads(result.stdout)["files"]] == ["failed", "added"]


def test_reading_commands_create_no_workspace(cli, tmp_path):
    result = cli("search", "hull", "--json")
    assert (result.exit_code, json.loads(result.stdout)["passages"]) == (3, [])
    assert "empty" in cli("docs").stdout
    assert cli("docs", "remove", "a").exit_code == cli("ingest").exit_code == 2
    assert not (tmp_path / ".hapagent").exists()
