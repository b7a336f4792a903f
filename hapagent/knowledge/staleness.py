"""Which code read a document, and whether that is today's."""

import zlib
from functools import cache
from pathlib import Path

from hapagent import __version__
from hapagent.knowledge.record import Record

OCR = ", OCR"
STORED_TEXT = ", stored text"  # its values were found again, but its file was not at hand


@cache
def code_version() -> str:
    """The release, and a checksum of the code that reads text and values. No change to that can be missed."""
    package = Path(__file__).parents[1]
    folders = ("knowledge/readers", "knowledge/evidence", "parameters")
    files = sorted(file for folder in folders for file in (package / folder).rglob("*.py"))
    return f"hapagent {__version__} ({zlib.crc32(b''.join(map(Path.read_bytes, files))):08x})"


def is_stale(record: Record) -> bool:
    if not record.read_by.startswith(code_version()):
        return True
    return STORED_TEXT in record.read_by and record.state == "present"
