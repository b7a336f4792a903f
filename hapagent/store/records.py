"""Table versions, runs, the turns of conversations, and an LLM's replies."""

import hashlib
import json
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from hapagent.errors import UsageError
from hapagent.outputs import DATABASE
from hapagent.parameters.files import TableFile, table_file_from_data, table_from_data
from hapagent.parameters.paths import with_found_paths, with_paths
from hapagent.parameters.table import Row
from hapagent.store.database import reading, writing
from hapagent.store.workspace import find_workspace, stored_path

_LARGEST_NUMBER = 2**63 - 1


@dataclass(frozen=True)
class TableVersion:
    """content: a parameter file's data, with the `sources` that it cites and the rows `held` for approval"""

    number: int
    content: dict[str, Any]
    made_by: str
    added: str

    @property
    def saved(self) -> TableFile:
        return replace(table_file_from_data(self.content), design=self.content.get("design"))

    @property
    def held(self) -> tuple[Row, ...]:
        return table_from_data({"parameters": self.content.get("held", [])}).rows


@dataclass(frozen=True)
class Run:
    """asked: the question or command. llm: the model that took part, if one did. version: hapagent's."""

    table_number: int
    study: str
    asked: str
    answer: str
    results: dict[str, Any]
    seed: int | None
    llm: str | None
    version: str
    number: int = 0
    added: str = ""


class Records:
    """Reading creates nothing; the first write creates the workspace."""

    def __init__(self, workspace: Path | str | None = None) -> None:
        self.workspace = Path(workspace or find_workspace())

    def exists(self) -> bool:
        return (self.workspace / DATABASE).exists()

    def add_table(self, content: dict[str, Any], made_by: str) -> int:
        """The table's number: a new one, unless this very table has one already."""
        content = with_paths(content, self._stored)
        key = digest(content)
        with writing(self.workspace) as db:
            if known := db.execute("SELECT number FROM table_versions WHERE digest = ?", (key,)).fetchone():
                return known[0]
            return insert(db, "table_versions", digest=key, content=json.dumps(content), made_by=made_by)

    def tables(self) -> list[TableVersion]:
        return [self._table(row) for row in self._select("SELECT * FROM table_versions ORDER BY number")]

    def table(self, number: int) -> TableVersion:
        return self._table(self._numbered("table_versions", number, "table"))

    def add_run(self, run: Run) -> int:
        columns = {name: value for name, value in vars(run).items() if name not in ("number", "added")}
        texts = {"results": json.dumps(run.results), "seed": None if run.seed is None else str(run.seed)}
        with writing(self.workspace) as db:
            return insert(db, "runs", **columns | texts)

    def runs(self) -> list[Run]:
        return [_run(row) for row in self._select("SELECT * FROM runs ORDER BY number")]

    def run(self, number: int) -> Run:
        return _run(self._numbered("runs", number, "run"))

    def first_results(self, table: int) -> dict[str, Any]:
        """Those of the run that first saved a table."""
        rows = self._select("SELECT results FROM runs WHERE table_number = ? ORDER BY number LIMIT 1", table)
        return json.loads(rows[0][0]) if rows else {}

    def add_turn(self, question: str, topic: dict[str, Any]) -> None:
        stored = _with_strings(topic, lambda text: self._stored(text, prefix="./"))
        with writing(self.workspace) as db:
            insert(db, "turns", question=question, topic=json.dumps(stored))

    def last_turns(self, count: int) -> list[tuple[str, dict[str, Any]]]:
        """Each question with its topic, the latest last."""
        rows = self._select("SELECT question, topic FROM turns ORDER BY number DESC LIMIT ?", count)

        def placed(text: str) -> str:
            return str(self.workspace.absolute().parent / text) if text.startswith("./") else text

        return [(question, _with_strings(json.loads(topic), placed)) for question, topic in reversed(rows)]

    def add_reply(self, key: str, reply: str) -> None:
        with writing(self.workspace) as db:
            db.execute("INSERT OR REPLACE INTO exchanges VALUES (?, ?)", (key, reply))

    def reply(self, key: str) -> str | None:
        return next(
            (row[0] for row in self._select("SELECT reply FROM exchanges WHERE digest = ?", key)), None
        )

    def forget_replies(self) -> int:
        if not self.exists():
            return 0
        with writing(self.workspace) as db:
            return db.execute("DELETE FROM exchanges").rowcount

    def _stored(self, path: str, prefix: str = "") -> str:
        stored = stored_path(Path(path), self.workspace.absolute())
        return path if stored == Path(path) else prefix + stored.as_posix()

    def _table(self, row: sqlite3.Row) -> TableVersion:
        content = with_found_paths(json.loads(row["content"]), [self.workspace.parent])
        return TableVersion(row["number"], content, row["made_by"], row["added"])

    def _select(self, query: str, *arguments: Any) -> list[sqlite3.Row]:
        with reading(self.workspace) as db:
            return db.execute(query, arguments).fetchall()

    def _numbered(self, table: str, number: int, noun: str) -> sqlite3.Row:
        query = f"SELECT * FROM {table} WHERE number = ?"
        if abs(number) <= _LARGEST_NUMBER and (rows := self._select(query, number)):
            return rows[0]
        raise UsageError(f"There is no {noun} {number} in {self.workspace}. See 'hapagent {noun}s list'.")


def digest(data: Any) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def insert(db: sqlite3.Connection, table: str, /, **columns: Any) -> int:
    """A command line can hold bytes that are no text; SQLite takes none."""
    cells = [c.encode(errors="replace").decode() if isinstance(c, str) else c for c in columns.values()]
    marks = ", ".join("?" * len(columns))
    return db.execute(f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({marks})", cells).lastrowid or 0


def _with_strings(topic: dict[str, Any], convert: Callable[[str], str]) -> dict[str, Any]:
    """A topic with its parameter files and its options converted. Any of those may be a path."""
    options = {name: convert(value) for name, value in topic.get("options", {}).items()}
    changed = {"options": options, "params": list(map(convert, topic.get("params", [])))}
    return {key: changed.get(key, item) for key, item in topic.items()}


def _run(row: sqlite3.Row) -> Run:
    columns = {field.name: row[field.name] for field in fields(Run)}
    return replace(Run(**columns), results=json.loads(row["results"]), seed=row["seed"] and int(row["seed"]))
