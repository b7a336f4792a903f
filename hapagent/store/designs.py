"""Named designs: each version is a stored table, and one design may be the workspace's default."""

import json
from dataclasses import dataclass
from typing import Any

from hapagent.errors import UsageError
from hapagent.parameters.paths import with_paths
from hapagent.store.database import reading, writing
from hapagent.store.records import Records, TableVersion, digest, insert

_SINCE_FORMAT = 2


@dataclass(frozen=True)
class Design:
    """One version of a design."""

    name: str
    version: int
    table_number: int
    is_default: bool

    def __str__(self) -> str:
        return f"{self.name}@{self.version}"

    @property
    def stored(self) -> TableVersion:
        return Records().table(self.table_number)


class Designs(Records):
    def versions(self) -> list[Design]:
        """By name, the latest last. An older store has none, and reading does not upgrade it."""
        with reading(self.workspace) as db:
            if db.execute("PRAGMA user_version").fetchone()[0] < _SINCE_FORMAT:
                return []
            rows = db.execute(
                "SELECT name, version, table_number, state = 'default' FROM design_versions "
                "JOIN designs USING (name) WHERE state != 'removed' ORDER BY name, version"
            )
            return [Design(name, version, table, bool(default)) for name, version, table, default in rows]

    def default(self) -> Design | None:
        return next((each for each in reversed(self.versions()) if each.is_default), None)

    def find(self, label: str) -> Design:
        """label: a name, for its latest version, or NAME@VERSION"""
        versions, label = self.versions(), label.strip().lower()
        for each in (each for each in reversed(versions) if label in (each.name, str(each))):
            return each
        latest = {each.name: str(each) for each in versions}.values()
        known = f"The latest are: {', '.join(latest)}." if latest else "'hapagent designs save' makes one."
        raise UsageError(f"There is no design '{label}'. {known}")

    def add(self, name: str, content: dict[str, Any], made_by: str) -> Design:
        """Its next version. The table says which that is, so that each answer from it can."""
        with writing(self.workspace) as db:
            db.execute("INSERT OR IGNORE INTO designs VALUES (?, 'saved')", (name,))
            db.execute("UPDATE designs SET state = 'saved' WHERE name = ? AND state = 'removed'", (name,))
            (version,) = db.execute(
                "SELECT count(*) + 1 FROM design_versions WHERE name = ?", (name,)
            ).fetchone()
            content = with_paths(content, self._stored) | {"design": f"{name}@{version}"}
            table = insert(
                db, "table_versions", digest=digest(content), content=json.dumps(content), made_by=made_by
            )
            insert(db, "design_versions", name=name, version=version, table_number=table)
        return self.find(f"{name}@{version}")

    def set_default(self, name: str | None) -> None:
        with writing(self.workspace) as db:
            db.execute("UPDATE designs SET state = 'saved' WHERE state = 'default'")
            db.execute("UPDATE designs SET state = 'default' WHERE name = ?", (name,))

    def remove(self, name: str) -> None:
        with writing(self.workspace) as db:
            db.execute("UPDATE designs SET state = 'removed' WHERE name = ?", (name,))
