"""Reading again the documents that other code read, so that no value found by older rules is served."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from hapagent.errors import HapagentError
from hapagent.knowledge.document import Document
from hapagent.knowledge.evidence import find_evidence
from hapagent.knowledge.indexing import embedding_threads, start_index
from hapagent.knowledge.library import stored_pages
from hapagent.knowledge.readers import ocr_enabled, read_document
from hapagent.knowledge.readers.isolation import run_isolated
from hapagent.knowledge.record import Record
from hapagent.knowledge.settings import stored_recipe
from hapagent.knowledge.shelving import renew
from hapagent.knowledge.staleness import OCR, STORED_TEXT, code_version
from hapagent.parameters.table import Table
from hapagent.store.database import reading

Reading = tuple[Document, Table]


def read_again(workspace: Path, records: list[Record]) -> Iterator[tuple[Record, Reading]]:
    """Give each document's text and values by today's code, and store them if the workspace allows.

    The text comes from the file if that is unchanged, and else from the store.
    """
    logging.getLogger(__name__).warning(
        "Reading again what another version of hapagent read: %d of the library's documents.", len(records)
    )
    with embedding_threads() as threads:
        for record, fresh in _from_files(records):
            with reading(workspace) as db:
                pages, recipe = stored_pages(db, record.sha256), stored_recipe(db)
            if not isinstance(fresh, tuple):
                failure = [f"Its earlier text is used, since it cannot be read now. {fresh}"] if fresh else []
                stored = Document(record.name, pages, record.title, (*record.notes, *failure))
                fresh = stored, find_evidence(stored).table
            document, evidence = fresh
            marks = OCR * (OCR in record.read_by) + STORED_TEXT * (record.state != "present")
            with suppress(HapagentError):  # a read-only workspace is read again by each command
                index = start_index(document.pages, recipe, threads) if document.pages != pages else None
                renew(workspace, replace(record, read_by=code_version() + marks), document, evidence, index)
            yield record, fresh


def _from_files(records: list[Record]) -> Iterator[tuple[Record, Reading | HapagentError | None]]:
    """A document gets OCR only if it had it before. Where that cannot be had, its stored text is better."""
    present = {record.path: record for record in records if record.state == "present"}
    with_ocr = [
        path for path, record in present.items() if OCR in record.read_by and path.suffix.lower() == ".pdf"
    ]
    without = [path for path in present if path not in with_ocr]
    left = {record.path: record for record in records}
    for ocr, paths in ((False, without), (True, with_ocr if ocr_enabled() else [])):
        for path, result in run_isolated(partial(_read, ocr=ocr), paths):
            yield left.pop(path), result
    yield from ((record, None) for record in left.values())


def _read(path: Path, ocr: bool) -> Reading:
    document = read_document(path, ocr=ocr)
    return document, find_evidence(document).table
