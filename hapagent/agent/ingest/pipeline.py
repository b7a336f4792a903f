"""New files on their way in. Worker processes read while threads embed what has been read."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from hapagent.agent.ingest.intake import FileResult, Intake, Job, rejected
from hapagent.errors import HapagentError
from hapagent.knowledge.document import Document, UnreadableError
from hapagent.knowledge.evidence import find_evidence
from hapagent.knowledge.indexing import Index, start_index
from hapagent.knowledge.readers import read_document
from hapagent.knowledge.readers.isolation import run_isolated
from hapagent.knowledge.record import Record, file_hash
from hapagent.knowledge.settings import Recipe
from hapagent.knowledge.shelving import shelve
from hapagent.parameters.table import Table
from hapagent.validators.documents import Admission, examine

MAX_CHARACTERS = 10_000_000  # some 3,000 dense pages
_AHEAD = 2  # documents that are being embedded while an earlier one is saved


@dataclass(frozen=True)
class Read:
    """sha256: of the file once it had been read"""

    document: Document
    evidence: Table
    admission: Admission
    sha256: str


def take_in(jobs: list[Job], intake: Intake, recipe: Recipe, threads: Executor) -> Iterator[FileResult]:
    """Read, admit, embed and save each file, giving its result once that is final."""
    by_path = {job.path: job for job in jobs}
    waiting: deque[tuple[Job, Read, Index]] = deque()
    for path, read in run_isolated(partial(_read, ocr=intake.ocr), by_path):
        job = by_path[path]
        if refusal := _refusal(job, read, intake):
            yield refusal
        elif isinstance(read, Read):
            waiting.append((job, read, start_index(read.document.pages, recipe, threads)))
        if len(waiting) > _AHEAD:
            yield _save(*waiting.popleft(), intake)
    while waiting:
        yield _save(*waiting.popleft(), intake)


def _read(path: Path, ocr: bool) -> Read | str:
    """Runs in a worker. A string is the cause of an unreadable file."""
    try:
        document = read_document(path, ocr=ocr)
    except UnreadableError as error:
        return str(error)
    if sum(len(page.text) for page in document.pages) > MAX_CHARACTERS:
        return f"Its text is over the limit of {MAX_CHARACTERS:,} characters. Split it into parts."
    evidence = find_evidence(document).table
    return Read(document, evidence, examine(document, evidence), file_hash(path))


def _refusal(job: Job, read: Read | str | HapagentError, intake: Intake) -> FileResult | None:
    if isinstance(read, HapagentError):  # a crash or a hang, which may not recur
        return rejected(job, "failed", str(read))
    if isinstance(read, str):
        return intake.leave_out(job, "failed", read)
    if read.sha256 != job.sha256:
        return rejected(job, "failed", "It changed while it was being read. Ingest it again.")
    failures = [check.message for check in read.admission.checks if check.status == "fail"]
    admitted_before = job.earlier and (
        job.earlier.sha256 == job.sha256 or job.earlier.scope == read.admission.scope
    )
    if failures and not (intake.force or admitted_before):
        return intake.leave_out(job, "left out", f"{' '.join(failures)} Add it anyway with --force.")
    return None


def _save(job: Job, read: Read, index: Index, intake: Intake) -> FileResult:
    document, admission = read.document, read.admission
    record = Record(
        name=document.file,
        path=job.path,
        sha256=job.sha256,
        title=document.title,
        pages=len(document.pages),
        identifier=admission.identifier,
        scope=admission.scope,
        units=admission.units,
        notes=document.notes,
        warnings=tuple(check.message for check in admission.checks if check.status == "warn"),
        read_by=intake.read_by,
    )
    name = shelve(intake.library.workspace, record, document, read.evidence, index)
    return FileResult(
        job.path, "updated" if job.earlier else "added", name, "", record.notes + record.warnings
    )
