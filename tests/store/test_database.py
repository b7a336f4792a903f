import sqlite3
import subprocess
import sys
from pathlib import PureWindowsPath

import pytest

from hapagent.errors import HapagentError
from hapagent.outputs import DATABASE
from hapagent.store.database import file_uri, reading, writing

ADD = "INSERT INTO left_out VALUES (?, '', '', ?)"


@pytest.fixture
def workspace(tmp_path):
    folder = tmp_path / "an odd? name #1 %20"
    with writing(folder) as db:
        db.execute(ADD, ("first", ""))
    return folder


def held(workspace):
    with reading(workspace) as db:
        return [row["sha256"] for row in db.execute("SELECT * FROM left_out")]


def test_reading_where_there_is_no_store_creates_nothing(tmp_path):
    assert held(tmp_path / "none") == []
    assert not (tmp_path / "none").exists()


def test_a_store_whose_creation_was_cut_short_is_empty_and_can_be_written(tmp_path):
    (tmp_path / DATABASE).touch()
    assert held(tmp_path) == []
    with writing(tmp_path) as db:
        db.execute(ADD, ("first", ""))
    assert held(tmp_path) == ["first"]


def test_a_transaction_that_fails_leaves_nothing(workspace):
    with pytest.raises(KeyboardInterrupt), writing(workspace) as db:
        db.execute(ADD, ("second", ""))
        raise KeyboardInterrupt
    assert held(workspace) == ["first"]


def test_a_reader_undoes_what_a_killed_writer_had_half_written(workspace):
    script = f"""
import os, pathlib, sys
from pathlib import PureWindowsPath
from hapagent.store.database import file_uri, writing
with writing(pathlib.Path(sys.argv[1])) as db:
    db.execute({ADD!r}, ("second", "x" * 5_000_000))
    os._exit(9)
"""
    subprocess.run([sys.executable, "-c", script, workspace])
    assert (workspace / DATABASE).stat().st_size > 1_000_000
    assert held(workspace) == ["first"]


def test_a_full_disk_is_named_and_loses_nothing(workspace):
    with pytest.raises(HapagentError, match="disk is full"), writing(workspace) as db:
        db.execute("PRAGMA max_page_count = 1")
        db.execute(ADD, ("second", "x" * 100_000))
    assert held(workspace) == ["first"]


def test_a_read_only_store_is_read_and_says_why_it_cannot_be_written(workspace, monkeypatch):
    connect = sqlite3.connect
    monkeypatch.setattr(
        sqlite3, "connect", lambda url, *a, **k: connect(f"{url.split('?')[0]}?mode=ro", *a, **k)
    )
    assert held(workspace) == ["first"]
    with pytest.raises(HapagentError, match="is read-only"), writing(workspace) as db:
        db.execute(ADD, ("second", ""))


@pytest.mark.parametrize("use", [reading, writing])
def test_a_store_from_a_newer_version_is_refused_untouched(workspace, use):
    with writing(workspace) as db:
        db.execute("PRAGMA user_version = 99")
    before = (workspace / DATABASE).read_bytes()
    with pytest.raises(HapagentError, match="newer hapagent"), use(workspace):
        pass
    assert (workspace / DATABASE).read_bytes() == before


def test_a_damaged_store_is_named(workspace):
    (workspace / DATABASE).write_bytes(b"not a database" * 100)
    with pytest.raises(HapagentError, match="is damaged"):
        held(workspace)


def test_a_file_in_the_workspaces_place_is_named(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(HapagentError, match="Cannot create the workspace"), writing(tmp_path / "taken"):
        pass


def test_a_unc_path_has_no_host_in_its_uri():
    """SQLite refuses any host but localhost; see "URI Filenames" in its manual."""
    assert file_uri(PureWindowsPath(r"\\server\share\a b")) == "file:////server/share/a%20b"
    assert file_uri(PureWindowsPath(r"C:\work\a#b")) == "file:///C:/work/a%23b"
