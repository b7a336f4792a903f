import json
import shutil
from pathlib import Path

import pytest

import hapagent
from hapagent.errors import HapagentError
from hapagent.knowledge import rereading
from hapagent.knowledge.library import Library
from hapagent.store.database import writing

NOTE = (
    "The stratospheric airship is a high-altitude platform that flies at an altitude of 20 km. "
    "The hull length is {} m and the hull diameter is 38 m. Its propellers overcome the drag of the wind."
)


def write(name, length):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(NOTE.format(length))
    return name


def length_from(source):
    return hapagent.ask("propulsion at 15 m/s", source=source).table["hull_length"]


def misread(*tables):
    """Make the store what older code left, which read 150 m as 130 m."""
    columns = {"evidence": "parameters", "pages": "text"}
    with writing(Library().workspace) as db:
        db.execute("UPDATE documents SET read_by = 'reader 8, evidence 5'")
        for table in tables:
            db.execute(f"UPDATE {table} SET {columns[table]} = replace({columns[table]}, '150', '130')")


def test_text_that_an_older_reader_got_wrong_is_read_again_from_the_file_once(caplog):
    hapagent.ingest(write("note.md", 150))
    misread("evidence", "pages")
    assert [length_from("note.md"), length_from("note.md")] == [150, 150]
    assert "150 m" in hapagent.search("hull length")[0].text
    assert caplog.text.count("Reading again") == 1
    assert [file.status for file in hapagent.ingest("note.md").files] == ["unchanged"]


@pytest.mark.parametrize("spoil", [Path.unlink, lambda file: write(file, 170)])
def test_without_its_file_a_document_is_read_again_from_its_stored_text(spoil):
    hapagent.ingest(write("note.md", 150))
    misread("evidence")
    spoil(Path("note.md"))
    assert length_from("note.md") == 150


def test_a_file_that_comes_back_is_read_again():
    hapagent.ingest(write("note.md", 150))
    misread("evidence", "pages")
    Path("note.md").rename("away")
    assert length_from("note.md") == 130
    Path("away").rename("note.md")
    assert length_from("note.md") == 150


def test_a_store_that_cannot_be_written_serves_no_stale_value(monkeypatch, cli):
    def refuse(*arguments):
        raise HapagentError("The store is read-only.")

    hapagent.ingest(write("note.md", 150))
    misread("evidence", "pages")
    monkeypatch.setattr(rereading, "renew", refuse)
    assert length_from("note.md") == 150
    assert "150 m" in json.loads(cli("docs", "show", "note", "--page", 1, "--json").stdout)["text"]


@pytest.mark.parametrize("place", ["design.md", "current/design.md"])
@pytest.mark.parametrize("has_namesake", [False, True])
@pytest.mark.parametrize("ingests_between", [False, True])
def test_a_file_put_in_the_place_of_a_moved_one_answers_as_itself(place, has_namesake, ingests_between):
    if has_namesake:
        hapagent.ingest(write("archive/design.md", 130))
    hapagent.ingest(write(place, 150))
    Path("v2").mkdir()
    shutil.move(place, "v2")
    if ingests_between:
        hapagent.ingest(".")
    write(place, 170)
    hapagent.ingest(".")
    assert [length_from(place), length_from("v2/design.md")] == [170, 150]
