"""Finding the documents that a table's rows cite, and telling whether they are still what was read."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from hapagent.errors import HapagentError
from hapagent.knowledge.document import Document
from hapagent.knowledge.library import Library
from hapagent.knowledge.record import Record, file_hash
from hapagent.parameters.paths import relative
from hapagent.parameters.table import Row
from hapagent.store.records import digest

#: The `path` and `sha256` of each file, by the name that a table cites it by.
Sources = Mapping[str, Mapping[str, str]]


class Citations:
    """The gate's `Documents`. It remembers where it found each, for the record of the run.

    files: the parameter files in use. A cited file is sought beside them, here, and then in the library.
    recorded: what saved tables say that they were made from. That very text is preferred.
    design: the named design in force
    """

    def __init__(
        self, files: Sequence[Path] = (), recorded: Sources | None = None, design: str | None = None
    ) -> None:
        self.design, self._files = design, list(files)
        self.remarks: list[str] = []
        self._folders = [*(file.parent for file in files), Path()]
        self._recorded = dict(recorded or {})
        self._library = Library()
        self._found: dict[str, tuple[Document, Record | Path]] = {}
        self._sources: dict[str, dict[str, str]] = {}

    def __call__(self, name: str) -> Document:
        if name not in self._found:
            self._read(name, self._locate(name))
        return self._found[name][0]

    def from_library(self, name: str) -> Document:
        """From now on `name` is the library's document, whatever file of that name lies nearby."""
        self._read(name, self._library.find(name))
        return self(name)

    def source(self, name: str) -> dict[str, str]:
        """Where the document was, and its hash, when it was read."""
        self(name)
        return self._sources[name]

    def files(self, rows: Iterable[Row]) -> list[Path]:
        """The parameter files, and every file that a source of these rows may stand for. It reads none."""
        names = {row.source.file for row in rows if row.source}
        shelved = (
            [record.path for record in self._library.documents() if record.name in names] if names else []
        )
        return [*self._files, *shelved, *(path for name in names for path in self._paths(name))]

    def cautions(self, inputs: Sequence[Path] = ()) -> list[str]:
        """A sentence for each document read, and each input file, that has changed or gone."""
        places = [place for _, place in self._found.values()]
        now = {name: self.source(name) for name in self._found} | {str(p): file_source(p) for p in inputs}
        changed = [
            f"{relative(name)} has changed since the table was saved."
            for name, source in now.items()
            if self._recorded.get(name, source).get("sha256") != source["sha256"]
        ]
        shelved = (place.caution for place in places if isinstance(place, Record))
        return [*self.remarks, *filter(None, shelved), *changed]

    def _read(self, name: str, place: Record | Path) -> None:
        if isinstance(place, Record):
            self._found[name] = self._library.document(place.name), place
            self._sources[name] = _source(place.path, place.sha256)
        else:
            from hapagent.knowledge.readers import read_document

            self._found[name] = read_document(place), place
            self._sources[name] = file_source(place)

    def _paths(self, name: str) -> list[Path]:
        recorded = self._recorded.get(name, {})
        paths = [folder / name for folder in self._folders]
        paths += [Path(recorded["path"])] if "path" in recorded else []
        return [path for path in paths if os.path.isfile(path)]

    def _locate(self, name: str) -> Record | Path:
        recorded, paths = self._recorded.get(name, {}), self._paths(name)
        if paths and not recorded:
            return paths[0]
        records, sha256 = self._library.documents(), recorded.get("sha256")
        places: list[Record | Path] = [
            *(record for record in records if record.sha256 == sha256),
            *sorted(paths, key=lambda path: file_hash(path) != sha256),
            *(record for record in records if record.name == name),
        ]
        if places:
            return places[0]
        was = (
            f"{name} is gone from {relative(recorded['path'])}, and there" if "path" in recorded else "There"
        )
        raise HapagentError(
            f"{was} is no {name} beside the table, in this folder or in the library. Put it in one of those."
        )


def file_source(path: Path) -> dict[str, str]:
    """A folder's hash is that of its files' names and hashes."""
    if not path.is_dir():
        return _source(path, file_hash(path))
    return _source(path, digest({file.name: file_hash(file) for file in path.iterdir() if file.is_file()}))


def _source(path: Path, sha256: str) -> dict[str, str]:
    return {"path": os.path.abspath(path), "sha256": sha256}
