"""A library document's offers, ranked once when first needed, and what the engineer chose among them."""

import json
import math
import sqlite3
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hapagent.errors import HapagentError
from hapagent.knowledge.evidence import Offer
from hapagent.knowledge.record import Record
from hapagent.knowledge.staleness import code_version
from hapagent.parameters.table import Row, Source
from hapagent.store.database import reading, writing

if TYPE_CHECKING:
    from hapagent.knowledge.library import Library

# Made on first use. A choice goes by the file's hash, so that it outlasts a new reading of the same file.
_TABLES = (
    """offers (document INTEGER REFERENCES documents ON DELETE CASCADE, name TEXT, read_by TEXT, offers TEXT,
    PRIMARY KEY (document, name))""",
    "choices (sha256 TEXT, name TEXT, value REAL, PRIMARY KEY (sha256, name))",
)


def stored_offers(library: "Library", record: Record, names: Collection[str]) -> list[Offer]:
    """The document's offers for these parameters, best first for each."""
    query = "SELECT offers.name, offers FROM offers JOIN documents ON document = id WHERE sha256 = ? AND "
    found = dict(_select(library.workspace, query + "offers.read_by = ?", record.sha256, code_version()))
    if new := set(names) - found.keys():
        from hapagent.knowledge.offers import find_offers

        offers = find_offers(library.document(record.name), new)
        found |= {name: json.dumps([_data(each) for each in offers if each.row.name == name]) for name in new}
        with suppress(HapagentError), writing(library.workspace) as db:  # a read-only store only costs time
            _create(db).executemany(
                "REPLACE INTO offers SELECT id, ?, ?, ? FROM documents WHERE sha256 = ?",
                [(name, code_version(), found[name], record.sha256) for name in new],
            )
    return [
        Offer(Row(name, value, "document", Source(record.name, page, quote), note), probability)
        for name in names
        for value, page, quote, note, probability in json.loads(found[name])
    ]


def choices(library: "Library", record: Record) -> dict[str, Row | None]:
    """The offer that the engineer took for each parameter, or None where they turned all down."""
    query = "SELECT name, value FROM choices WHERE sha256 = ?"
    values = dict(_select(library.workspace, query, record.sha256))
    taken = [name for name, value in values.items() if value is not None]
    offers = stored_offers(library, record, taken) if taken else []
    rows = {each.row.name: each.row for each in offers if math.isclose(each.row.value, values[each.row.name])}
    return {name: rows.get(name) for name in values if name in rows or name not in taken}


def keep_choice(workspace: Path, record: Record, name: str, row: Row | None) -> None:
    with suppress(HapagentError), writing(workspace) as db:  # a read-only store asks again
        _create(db).execute("REPLACE INTO choices VALUES (?, ?, ?)", (record.sha256, name, row and row.value))


def forget_choices(db: sqlite3.Connection, names: list[str]) -> None:
    query = "DELETE FROM choices WHERE sha256 = (SELECT sha256 FROM documents WHERE name = ?)"
    _create(db).executemany(query, zip(names))


def _data(offer: Offer) -> list[Any]:
    row = offer.row
    assert row.source
    return [row.value, row.source.page, row.source.quote, row.note, offer.probability]


def _create(db: sqlite3.Connection) -> sqlite3.Connection:
    for table in _TABLES:
        db.execute(f"CREATE TABLE IF NOT EXISTS {table}")
    return db


def _select(workspace: Path, query: str, *values: str) -> list[tuple[str, Any]]:
    with reading(workspace) as db:
        exists = db.execute("SELECT 1 FROM sqlite_master WHERE name = 'choices'").fetchone()
        return list(map(tuple, db.execute(query, values))) if exists else []
