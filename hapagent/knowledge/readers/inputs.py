"""The files of a LaTeX document: those in its folder, or in its archive."""

import posixpath
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from hapagent.knowledge.document import UnreadableError
from hapagent.knowledge.readers.decoding import decode_source, read_source, within_limit

MAX_UNPACKED_BYTES = 500_000_000
MAX_SOURCE_BYTES = 20_000_000
_SOURCES = (".tex", ".sty", ".cls", ".tikz", ".txt", ".bbl")


class Folder:
    """main: the document's file. files: the others that have been read."""

    def __init__(self, path: Path) -> None:
        self.path, self.main = path.resolve(), path.resolve().name
        self.files: list[Path] = []

    def source(self, name: str) -> str | None:
        """Raises PermissionError for a file outside the document's folder."""
        try:
            target = (self.path.parent / name).resolve()
            is_file = target.is_file()
        except (OSError, ValueError):  # no file can have this name
            return None
        if not target.is_relative_to(self.path.parent):
            raise PermissionError(name)
        if is_file and target not in (self.path, *self.files):
            self.files.append(target)
        return within_limit(read_source(target)) if is_file else None


class Archive:
    """Sources as arXiv and Overleaf pack them. Nothing is unpacked to the disk."""

    def __init__(self, path: Path) -> None:
        self.sources: dict[str, bytes] = {}
        unpacked = kept = 0
        try:
            for name, size, file in _members(path):
                unpacked, kept = unpacked + size + 10_000, kept + (size if file else 0)
                if unpacked > MAX_UNPACKED_BYTES or kept > MAX_SOURCE_BYTES:
                    limits = f"{MAX_UNPACKED_BYTES // 10**6} MB, or {MAX_SOURCE_BYTES // 10**6} MB of LaTeX"
                    raise UnreadableError(f"It unpacks to over the limit of {limits}. Use its PDF.")
                if file:
                    self.sources[posixpath.normpath(name)] = file.read(size)
        except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError):
            raise UnreadableError("It is not a whole, unlocked zip or tar archive. Unpack it.") from None
        mains = [name for name, data in self.sources.items() if name.endswith(".tex") and _is_main(data)]
        if len(mains) != 1:
            found = f"several LaTeX documents ({', '.join(mains)})" if mains else "no LaTeX document"
            raise UnreadableError(f"It holds {found}. Unpack it, and name the file to read.")
        self.folder, self.main = posixpath.split(mains[0])

    def source(self, name: str) -> str | None:
        data = self.sources.get(posixpath.normpath(posixpath.join(self.folder, name)))
        return None if data is None else decode_source(data)


def _is_main(data: bytes) -> bool:
    return bool(re.search(rb"(?m)^[^%\n]*\\documentclass(?![^{]*\{(subfiles|standalone)\})", data))


def _members(path: Path) -> Iterator[tuple[str, int, IO[bytes] | None]]:
    """Each member's name and size, and its content if it is a source file."""
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as zipped:
            for entry in zipped.infolist():
                is_source = entry.filename.endswith(_SOURCES)
                yield entry.filename, entry.file_size, zipped.open(entry) if is_source else None
    else:
        with tarfile.open(path) as tar:
            for member in tar:
                is_source = member.isfile() and member.name.endswith(_SOURCES)
                yield member.name, member.size, tar.extractfile(member) if is_source else None
