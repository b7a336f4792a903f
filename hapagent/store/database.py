"""The workspace's one SQLite file. Every use of it is one transaction.

It keeps SQLite's rollback journal: unlike a write-ahead log, that can be read in a read-only folder and
on a network drive.
"""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath

from hapagent.errors import HapagentError
from hapagent.outputs import DATABASE

FORMAT_VERSION = 2
_WAIT_S = 60

_ELSEWHERE = "or set HAPAGENT_WORKSPACE to another folder"
_DAMAGED = "is damaged. Restore it from a backup, or move it away and ingest again"
_CAUSES = {
    sqlite3.SQLITE_FULL: f"cannot grow: the disk is full. What it held is intact. Free space, {_ELSEWHERE}",
    sqlite3.SQLITE_IOERR: "met a disk error. What it held is intact. Check the disk's free space and quota",
    sqlite3.SQLITE_READONLY: f"is read-only. Make it and its folder writable, {_ELSEWHERE}",
    sqlite3.SQLITE_CANTOPEN: f"cannot be opened. Check its folder's permissions and free space, {_ELSEWHERE}",
    sqlite3.SQLITE_BUSY: f"has been locked by another program for {_WAIT_S} s. Try again when that has ended",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
}


@contextmanager
def reading(workspace: Path) -> Iterator[sqlite3.Connection]:
    """One consistent view of the store. Where there is none yet, an empty one: nothing is created."""
    path = workspace.absolute() / DATABASE
    if path.exists():
        # Not mode=ro, which could not undo the half-written transaction of a killed process.
        with _connection(path, "rw") as db:
            db.execute("BEGIN")
            if _version(db, path):
                yield db
                return
    with _connection(path, "memory") as db:
        _create(db)
        yield db


@contextmanager
def writing(workspace: Path) -> Iterator[sqlite3.Connection]:
    """A transaction that is saved whole or not at all. Creates the workspace, or upgrades an older one."""
    path = workspace.absolute() / DATABASE
    try:
        workspace.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise HapagentError(
            f"Cannot create the workspace {workspace}: {error.strerror}. Mend that, {_ELSEWHERE}."
        ) from None
    with _connection(path, "rwc") as db:
        if _version(db, path) < FORMAT_VERSION:
            _create(db)
        db.execute("BEGIN IMMEDIATE")
        yield db
        db.execute("COMMIT")


def file_uri(path: PurePath) -> str:
    """SQLite takes no host in a URI, so the server of a UNC path goes into the URI's path."""
    return re.sub("^file://(?!/)", "file:////", path.as_uri())


@contextmanager
def _connection(path: Path, mode: str) -> Iterator[sqlite3.Connection]:
    try:
        uri = f"{file_uri(path)}?mode={mode}"
        with closing(sqlite3.connect(uri, timeout=_WAIT_S, isolation_level=None, uri=True)) as db:
            db.row_factory = sqlite3.Row
            db.execute("PRAGMA foreign_keys = ON")
            yield db
    except sqlite3.DatabaseError as error:
        cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, f"cannot be used: {error}")
        raise HapagentError(f"The store {path} {cause}.") from error


def _version(db: sqlite3.Connection, path: Path) -> int:
    """The store's format; 0 if it has no tables yet."""
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version > FORMAT_VERSION:
        raise HapagentError(
            f"The store {path} has format {version}, from a newer hapagent; this one reads format "
            f"{FORMAT_VERSION}. Upgrade hapagent, {_ELSEWHERE}."
        )
    return version


def _create(db: sqlite3.Connection) -> None:
    """Add what the store lacks. Each statement says IF NOT EXISTS, so two processes may do it at once."""
    files = sorted(Path(__file__).with_name("schema").glob("*.sql"))
    schema = "\n".join(file.read_text(encoding="utf-8") for file in files)
    db.executescript(f"BEGIN IMMEDIATE;\n{schema}\nPRAGMA user_version = {FORMAT_VERSION};\nCOMMIT;")
