"""Changes to the library. Each function is one transaction, so the store holds whole documents only."""

import json
import os
import sqlite3
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import asdict
from pathlib import Path

from hapagent.errors import HapagentError
from hapagent.knowledge.document import Document
from hapagent.knowledge.embedding import load_embedder
from hapagent.knowledge.indexing import Index, model_has_changed, save_index, start_index
from hapagent.knowledge.library import stored_pages
from hapagent.knowledge.record import Record
from hapagent.knowledge.settings import Recipe, stored_recipe
from hapagent.knowledge.words import plain_words
from hapagent.parameters.files import table_data
from hapagent.parameters.table import Table
from hapagent.store.database import reading, writing
from hapagent.store.workspace import stored_path

_OPENING_CHARACTERS = 1500


def shelve(workspace: Path, record: Record, document: Document, evidence: Table, index: Index) -> str:
    """Add a document in place of any with its path or content. Gives its name."""
    index.matrix()  # The wait comes before the lock is taken.
    path = os.fsencode(stored_path(record.path, workspace))
    with writing(workspace) as db:
        earlier = [row[0] for row in db.execute("SELECT name FROM documents WHERE path = ?", (path,))]
        db.execute("DELETE FROM documents WHERE path = ? OR sha256 = ?", (path, record.sha256))
        lists = {"notes": json.dumps(record.notes), "warnings": json.dumps(record.warnings)}
        row = {**asdict(record), **lists, "name": record.sha256, "path": path}
        del row["added"]
        marks = ", ".join("?" * len(row))
        key = db.execute(
            f"INSERT INTO documents ({', '.join(row)}) VALUES ({marks})", (*row.values(),)
        ).lastrowid
        assert key is not None
        db.execute("INSERT INTO evidence VALUES (?, ?)", (key, json.dumps(table_data(evidence))))
        _save_text(db, key, document, index)
        return _name(db, workspace, record.sha256, wanted=earlier)


def renew(workspace: Path, record: Record, document: Document, evidence: Table, index: Index | None) -> None:
    """Store a new reading of a document. index: of its text, or None if that has not changed."""
    if index:
        index.matrix()
    with writing(workspace) as db:
        for (key,) in db.execute("SELECT id FROM documents WHERE sha256 = ?", (record.sha256,)).fetchall():
            db.execute(
                "UPDATE documents SET title = ?, pages = ?, notes = ?, read_by = ? WHERE id = ?",
                (document.title, len(document.pages), json.dumps(document.notes), record.read_by, key),
            )
            db.execute("REPLACE INTO evidence VALUES (?, ?)", (key, json.dumps(table_data(evidence))))
            if index:
                _save_text(db, key, document, index)
                _index_opening(db, record.name)


def move(workspace: Path, record: Record, to: Path) -> str:
    """Follow a file to its new place, and give its name. A file that took its place gets its old name."""
    path = os.fsencode(stored_path(to, workspace))
    with writing(workspace) as db:
        db.execute("DELETE FROM documents WHERE path = ? AND sha256 != ?", (path, record.sha256))
        db.execute("UPDATE documents SET path = ? WHERE sha256 = ?", (path, record.sha256))
        if record.path.exists():
            return _name(db, workspace, record.sha256, unwanted=[record.name])
        return _name(db, workspace, record.sha256, wanted=[record.name])


def follow_recipe(
    workspace: Path, recipe: Recipe, threads: Executor, progress: Callable[[int, int], None]
) -> int:
    """If another recipe or model made the index, make it anew from the stored text. Gives how many documents.

    The old index serves until all of the new one is ready.
    """
    load_embedder(recipe.embedder)
    with reading(workspace) as db:
        hashes = [row[0] for row in db.execute("SELECT sha256 FROM documents")]
        if not hashes or (stored_recipe(db) == recipe and not model_has_changed(db)):
            return 0
    indexes = {}
    for done, sha256 in enumerate(hashes):
        progress(done, len(hashes))
        with reading(workspace) as db:
            pages = stored_pages(db, sha256)
        indexes[sha256] = start_index(pages, recipe, threads)
        indexes[sha256].matrix()
    with writing(workspace) as db:
        for table in ("chunks", "vectors", "recipe"):
            db.execute(f"DELETE FROM {table}")
        for key, sha256 in db.execute("SELECT id, sha256 FROM documents").fetchall():
            if sha256 not in indexes:
                raise HapagentError("Another ingest has added to the library meanwhile. Run this one again.")
            save_index(db, key, indexes[sha256])
    return len(hashes)


def _save_text(db: sqlite3.Connection, key: int, document: Document, index: Index) -> None:
    for table in ("pages", "chunks", "vectors"):
        db.execute(f"DELETE FROM {table} WHERE document = ?", (key,))
    pages = [(key, page.number, page.text, json.dumps(page.ocr_spans)) for page in document.pages]
    db.executemany("INSERT INTO pages VALUES (?, ?, ?, ?)", pages)
    save_index(db, key, index)


def _name(
    db: sqlite3.Connection,
    workspace: Path,
    sha256: str,
    wanted: Sequence[str] = (),
    unwanted: Sequence[str] = (),
) -> str:
    """Name a document by a free end of its path: one that is wanted, or else the shortest.

    No name may be the path of another document, from the project's folder or the current one. A document
    whose name has become this one's path gives it up.
    """
    rows = db.execute("SELECT sha256, name, path FROM documents").fetchall()
    files = {row["sha256"]: workspace.parent / os.fsdecode(row["path"]) for row in rows}
    file, folders = files.pop(sha256), (workspace.parent, Path.cwd())
    db.execute("UPDATE documents SET name = sha256 WHERE sha256 = ?", (sha256,))
    for other, name, _ in rows:
        if other != sha256 and any(folder / name == file for folder in folders):
            _name(db, workspace, other)
    taken = {*unwanted, *(row[0] for row in db.execute("SELECT name FROM documents"))}
    parts = Path(os.fsencode(file).decode(errors="replace")).parts
    ends = [Path(*parts[-count:]).as_posix() for count in range(1, len(parts) + 1)]
    free = [end for end in ends if end not in taken and not any(f / end in files.values() for f in folders)]
    name = next((end for end in (*wanted, *free) if end in free), sha256)
    db.execute("UPDATE documents SET name = ? WHERE sha256 = ?", (name, sha256))
    _index_opening(db, name)
    return name


def _index_opening(db: sqlite3.Connection, name: str) -> None:
    """What a question may call a document by: its file's name, its title and its abstract."""
    sql = "SELECT id, title, text FROM documents JOIN pages ON document = id WHERE name = ? AND text != ''"
    for key, title, text in db.execute(f"{sql} ORDER BY number LIMIT 1", (name,)).fetchall():
        words = plain_words(f"{Path(name).stem} {title} {text[:_OPENING_CHARACTERS]}")
        db.execute("REPLACE INTO opening_words (rowid, words) VALUES (?, ?)", (key, words))
