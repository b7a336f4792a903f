"""The paths in a saved table. They are absolute in memory, and relative in all that is stored or shown."""

import hashlib
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Any

Data = dict[str, Any]


def relative(path: str | os.PathLike[str], folder: Path = Path()) -> str:
    """An absolute path as seen from `folder`. One that is relative, or on another drive, stays as it is."""
    if os.path.isabs(path):
        with suppress(ValueError):
            return Path(os.path.relpath(path, os.path.realpath(folder))).as_posix()
    return os.fspath(path)


def with_relative_paths(data: Data, folder: Path = Path()) -> Data:
    return with_paths(data, lambda path: relative(path, folder))


def remember_paths(data: Data) -> None:
    """Note each source's place in the user's state folder, so that an export works if it alone moves."""
    with suppress(OSError):
        for source in _sources(data).values():
            note = _note(source["sha256"])
            note.parent.mkdir(parents=True, exist_ok=True)
            note.write_bytes(os.fsencode(source["path"]))


def with_found_paths(data: Data, folders: Sequence[Path]) -> Data:
    """With each source's absolute path, in the first of `folders` that has the file."""
    hashes = {source["path"]: source.get("sha256") for source in _sources(data).values()}
    return with_paths(data, lambda path: _find(path, hashes.get(path), folders))


def with_paths(data: Data, convert: Callable[[str], str]) -> Data:
    """A table's data with each source's path converted, and the name too of one that goes by its path.

    An input file, such as that of --users, goes by its path in `sources` and in `options`.
    """
    sources, options = _sources(data), data.get("options")
    if not sources:
        return data
    paths = {name: convert(source["path"]) for name, source in sources.items()}
    cited = {row["source"].get("file") for row in _cited_rows(data)}
    names = {name: paths[name] for name in sources if name == sources[name]["path"] and name not in cited}
    changed: Data = {
        "sources": {names.get(name, name): {**sources[name], "path": paths[name]} for name in sources}
    }
    if isinstance(options, dict):
        changed["options"] = {name: names.get(str(value), value) for name, value in options.items()}
    return data | changed


def _sources(data: Data) -> dict[str, Data]:
    """Empty unless they are well formed, which the reader of the table checks."""
    sources = data.get("sources")
    if not isinstance(sources, dict):
        return {}
    whole = all(isinstance(each, dict) and isinstance(each.get("path"), str) for each in sources.values())
    return sources if whole else {}


def _cited_rows(data: Data) -> list[Data]:
    rows = [row for key in ("parameters", "held") if isinstance(data.get(key), list) for row in data[key]]
    return [row for row in rows if isinstance(row, dict) and isinstance(row.get("source"), dict)]


def _find(path: str, sha256: str | None, folders: Sequence[Path]) -> str:
    """A path that is absolute or leads nowhere yields to a file with the same last parts and content.

    So a table finds the files that were sent with it, and one with absolute paths follows its project.
    """
    written = PureWindowsPath(path)  # which takes either separator
    if not written.root:
        places = [os.path.normpath(folder.resolve() / path) for folder in folders]
        if found := next(filter(os.path.exists, places), None):
            return found
        path = places[0]
    tails = (Path(*written.parts[start:]) for start in range(1, len(written.parts)))
    copies = [folder.resolve() / tail for tail in tails for folder in folders]
    with suppress(OSError):
        copies += [] if os.path.exists(path) else [Path(os.fsdecode(_note(str(sha256)).read_bytes()))]
    return next((str(copy) for copy in copies if os.path.isfile(copy) and _hash(copy) == sha256), path)


def _note(sha256: str) -> Path:
    from platformdirs import user_state_path

    return user_state_path("hapagent") / "sources" / "".join(filter(str.isalnum, sha256))


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
