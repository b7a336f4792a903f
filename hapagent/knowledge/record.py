"""What the library knows of a document, apart from its text."""

import hashlib
import json
import os
import sqlite3
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from hapagent.knowledge.readers import included_files
from hapagent.parameters.paths import relative


@dataclass(frozen=True)
class Record:
    """name: unique in the library; the file's name, with its folder if another document has that name.

    identifier: its DOI or arXiv number, if it states one
    scope: the fields that it treats. units: its unit system.
    notes: what could not be read. warnings: what admission warned of.
    read_by: the versions of the code that read it
    """

    name: str
    path: Path
    sha256: str
    title: str
    pages: int
    identifier: str
    scope: str
    units: str
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    read_by: str
    added: str = ""

    @property
    def state(self) -> Literal["present", "changed", "missing"]:
        """Whether the file still holds what was read."""
        try:
            return "present" if file_hash(self.path) == self.sha256 else "changed"
        except OSError:
            return "missing"

    @property
    def caution(self) -> str:
        """What to tell someone who is about to rely on this document; empty if all is well."""
        return {
            "present": "",
            "changed": f"{self.name} has changed since it was read, and this is its earlier text. "
            f"Ingest {relative(self.path)} again.",
            "missing": f"{self.name} is no longer at {relative(self.path)}; the library keeps its text. "
            "Ingest it from its new place, or drop it with `hapagent docs remove`.",
        }[self.state]


def file_hash(path: Path) -> str:
    """The SHA-256 of the file, followed by any files that it includes."""
    digest = hashlib.sha256()
    for part in (path, *included_files(path)):
        with part.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()


def record_from_row(row: sqlite3.Row, workspace: Path) -> Record:
    columns = {name: row[name] for name in Record.__dataclass_fields__}
    lists = {name: tuple(json.loads(row[name])) for name in ("notes", "warnings")}
    return Record(**{**columns, **lists, "path": workspace.parent / os.fsdecode(row["path"])})
