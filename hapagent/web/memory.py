"""Work in progress, such as unsaved decisions. It is in the store, so that it outlasts server and browser."""

from hapagent.store.database import reading, writing
from hapagent.store.workspace import find_workspace


def remember(key: str, text: str) -> None:
    with writing(find_workspace()) as db:
        db.execute("CREATE TABLE IF NOT EXISTS workbench (key TEXT PRIMARY KEY, json TEXT NOT NULL)")
        db.execute("REPLACE INTO workbench VALUES (?, ?)", (key, text))


def recall(key: str) -> str:
    with reading(find_workspace()) as db:
        if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'workbench'").fetchone():
            return "{}"
        return next((row[0] for row in db.execute("SELECT json FROM workbench WHERE key = ?", (key,))), "{}")
