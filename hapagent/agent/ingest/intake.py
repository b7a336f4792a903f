"""Which files need reading, told from their hashes alone."""

import stat
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from hapagent.knowledge.document import UnreadableError
from hapagent.knowledge.files import located, walk
from hapagent.knowledge.library import Library
from hapagent.knowledge.readers import IF_NAMED, SUFFIXES, check_size, included_files, ocr_enabled
from hapagent.knowledge.record import Record, file_hash
from hapagent.knowledge.staleness import OCR, code_version, is_stale
from hapagent.parameters.paths import relative
from hapagent.store.database import reading, writing

Status = Literal[
    "added", "updated", "unchanged", "moved", "duplicate", "skipped", "left out", "failed", "missing"
]


@dataclass(frozen=True)
class FileResult:
    """name: the document's in the library, if it is there. notes: what was not read, and any warnings."""

    path: Path
    status: Status
    name: str | None = None
    message: str = ""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Job:
    """A file to read. earlier: the library's record of this path, if it has one."""

    path: Path
    sha256: str
    earlier: Record | None


class Intake:
    def __init__(self, library: Library, force: bool, ocr: bool) -> None:
        self.library, self.force = library, force
        self.ocr = ocr and ocr_enabled()
        self.read_by = code_version() + OCR * self.ocr
        self._look()

    def sort(self, roots: list[Path]) -> tuple[list[Job], list[FileResult]]:
        """Which files in these places to read, and what became of the others. No other document is read."""
        hashes, results = _hashes(walk(roots), named={*map(located, roots), *self._by_path})
        # Moves come first: a new file may have taken the place of one that moved.
        for path, sha256 in hashes.items():
            if moved := self._follow_move(path, sha256):
                results[path] = moved
        jobs: dict[str, Job] = {}
        for path, sha256 in hashes.items():
            if path not in results and (verdict := self._known(path, sha256, jobs)):
                results[path] = verdict
            elif path not in results:
                jobs[sha256] = Job(path, sha256, self._by_path.get(path))
        for record in self._by_path.values():
            if hashes.get(record.path) == record.sha256 and self._is_stale(record):
                jobs[record.sha256] = Job(record.path, record.sha256, record)
                results.pop(record.path, None)
        return list(jobs.values()), list(results.values())

    def missing(self, roots: Iterable[Path]) -> list[FileResult]:
        """The documents whose files have gone from these folders."""
        folders = {root.resolve() for root in roots if root.is_dir()}
        return [
            FileResult(record.path, "missing", record.name, record.caution)
            for record in self.library.documents()
            if folders.intersection(record.path.parents) and not record.path.exists()
        ]

    def leave_out(self, job: Job, status: Status, reason: str) -> FileResult:
        """Remember a verdict that reading the same bytes again would only repeat."""
        with writing(self.library.workspace) as db:
            row = (job.sha256, self._verdict_by(job.path), status, reason)
            db.execute("REPLACE INTO left_out VALUES (?, ?, ?, ?)", row)
        return rejected(job, status, reason)

    def _look(self) -> None:
        records = self.library.documents()
        self._by_path = {record.path: record for record in records}
        self._by_hash = {record.sha256: record for record in records}
        with reading(self.library.workspace) as db:
            self._left_out = {(h, by): verdict for h, by, *verdict in db.execute("SELECT * FROM left_out")}

    def _follow_move(self, path: Path, sha256: str) -> FileResult | None:
        record = self._by_hash.get(sha256)
        if not record or record.path == path or record.state == "present":
            return None
        from hapagent.knowledge.shelving import move

        name = move(self.library.workspace, record, path)
        self._look()
        return FileResult(path, "moved", name, f"It was at {relative(record.path)}.")

    def _known(self, path: Path, sha256: str, jobs: dict[str, Job]) -> FileResult | None:
        same, earlier = self._by_hash.get(sha256) or jobs.get(sha256), self._by_path.get(path)
        if same is earlier is not None:
            return FileResult(path, "unchanged", earlier.name)
        if same:
            if earlier:
                self.library.remove(earlier.name)
                self._look()
            return FileResult(path, "duplicate", None, f"It is a copy of {relative(same.path)}.")
        verdict = self._left_out.get((sha256, self._verdict_by(path)))
        return rejected(Job(path, sha256, earlier), *verdict) if verdict and not self.force else None

    def _is_stale(self, record: Record) -> bool:
        gains_by_ocr = (
            record.path.suffix.lower() == ".pdf" and bool(record.notes) and OCR not in record.read_by
        )
        return is_stale(record) or (self.ocr and gains_by_ocr)

    def _verdict_by(self, path: Path) -> str:
        return f"{self.read_by}, as {path.suffix.lower()}"


def rejected(job: Job, status: Status, reason: str) -> FileResult:
    kept = " The library keeps its earlier text." if job.earlier else ""
    return FileResult(job.path, status, job.earlier.name if job.earlier else None, reason + kept)


def _hashes(files: list[Path], named: set[Path]) -> tuple[dict[Path, str], dict[Path, FileResult]]:
    """The hash of each file that is a document of its own, and what becomes of the others."""
    found = {path: _hash(path, path in named) for path in files}
    for path in files:
        for part in included_files(path) if isinstance(found[path], str) else ():
            if located(part) in found and located(part) != path:
                found[located(part)] = FileResult(
                    located(part), "skipped", None, f"Read as part of {path.name}."
                )
    return (
        {path: sha256 for path, sha256 in found.items() if isinstance(sha256, str)},
        {path: result for path, result in found.items() if isinstance(result, FileResult)},
    )


def _hash(path: Path, is_named: bool) -> str | FileResult:
    """The hash of a file that has a reader, or why it will not be read."""
    try:
        details = path.stat()
        if stat.S_ISDIR(details.st_mode):
            return FileResult(path, "failed", None, "This folder cannot be listed. Check its permissions.")
        if path.suffix.lower() in IF_NAMED and not is_named:
            return FileResult(path, "skipped", None, "It is read as a document only if you name it.")
        if path.suffix.lower() not in {*SUFFIXES, *IF_NAMED} or not stat.S_ISREG(details.st_mode):
            return FileResult(path, "skipped", None, f"Only {', '.join(sorted(SUFFIXES))} files are read.")
        check_size(path)
        return file_hash(path)
    except UnreadableError as error:
        return FileResult(path, "failed", None, str(error))
    except OSError as error:
        return FileResult(path, "failed", None, f"It cannot be opened: {error.strerror}.")
