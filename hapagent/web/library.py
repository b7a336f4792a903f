"""The actions of the library view."""

from collections import Counter
from typing import Any

from hapagent.knowledge.library import Library
from hapagent.knowledge.readers import ARCHIVES, SUFFIXES
from hapagent.operations import documents
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.table import Row, Table
from hapagent.report.terminal import row_value
from hapagent.store.workspace import find_project, in_project
from hapagent.web.channel import Channel
from hapagent.web.uploads import FOLDER


def shelf(channel: Channel) -> dict[str, Any]:
    """Every document with its values, and the parameters, the most often stated first."""
    evidence = Library().evidence()
    cells = {name: _cells(table) for name, table in evidence.items()}
    listed = [
        {
            "name": record.name,
            "title": record.title,
            "pages": record.pages,
            "cells": cells.get(record.name, {}),
        }
        for record in documents.documents()
    ]
    counts = Counter(name for each in cells.values() for name in each)
    return {
        "documents": listed,
        "parameters": [{"name": name, "label": CATALOGUE[name].label} for name, _ in counts.most_common()],
        "folder": FOLDER if (find_project() / FOLDER).is_dir() else None,
        "suffixes": sorted(SUFFIXES | ARCHIVES),
    }


def search(channel: Channel, query: str) -> list[dict[str, Any]]:
    return [vars(passage) for passage in documents.search(query) if passage.relevant]


def ingest(channel: Channel, paths: list[str], force: bool = False) -> list[dict[str, Any]]:
    project = find_project()
    report = documents.ingest(
        *(in_project(project / path) for path in paths),
        force=force,
        progress=lambda stage, done, total: channel.tell(stage=stage, done=done, total=total),
    )
    return [vars(file) | {"path": str(file.path), "file": file.path.name} for file in report.files]


def remove(channel: Channel, document: str) -> list[str]:
    return Library().remove(document)


def row_view(row: Row) -> dict[str, Any]:
    """A row as every view shows it."""
    return {
        "name": row.name,
        "text": row_value(row),
        "value": row.value,
        "origin": row.origin,
        "note": row.note,
        "source": row.source and vars(row.source),
    }


def _cells(table: Table) -> dict[str, dict[str, Any]]:
    offers = {row.name: row_view(row) | {"unsettled": True} for row in reversed(table.candidates)}
    return offers | {row.name: row_view(row) for row in table}
