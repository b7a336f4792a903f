"""Readers that give every document format as the same plain text (see `Page`)."""

import os
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from hapagent.knowledge.document import Document, UnreadableError

MAX_FILE_BYTES = 500_000_000

_READERS = {
    ".pdf": "pdf",
    ".txt": "plain",
    ".md": "markdown",
    ".markdown": "markdown",
    ".tex": "latex",
    ".html": "html",
    ".htm": "html",
    ".docx": "word",
    ".xlsx": "spreadsheet",
    ".ods": "spreadsheet",
}
SUFFIXES = frozenset(_READERS)
ARCHIVES = frozenset({".zip", ".tar", ".tgz", ".gz"})  # read if they hold a LaTeX document
#: Mostly these are no documents, so they are read only if the user names them.
IF_NAMED = dict.fromkeys(ARCHIVES, "latex") | dict.fromkeys((".csv", ".tsv", ".xls", ".xlsm"), "spreadsheet")


def ocr_enabled() -> bool:
    """Whether scans are read: the `ocr` extra is installed, and `HAPAGENT_OCR` is not 0."""
    return os.environ.get("HAPAGENT_OCR") != "0" and find_spec("rapidocr") is not None


def read_document(path: Path, *, ocr: bool | None = None) -> Document:
    """Read one file, or raise `UnreadableError` with the cause.

    ocr: whether to recognise text in scans; by default, as `ocr_enabled` says
    """
    name = (_READERS | IF_NAMED).get(path.suffix.lower())
    if path.is_dir():
        raise UnreadableError(f"It is a folder. Name its files, as in {path / '*'}.")
    if name is None:
        raise UnreadableError(f"Its format has no reader. Save it as one of {', '.join(_READERS)}.")
    check_size(path)
    reader = import_module(f"{__name__}.{name}")
    options = {"ocr": ocr_enabled() if ocr is None else ocr} if name == "pdf" else {}
    try:
        document: Document = reader.read(path, **options)
    except RecursionError:
        raise UnreadableError("Its markup is nested too deeply. Print it to a PDF.") from None
    if not any(page.text.strip() for page in document.pages):
        raise UnreadableError(" ".join(document.notes) or "It holds no text.")
    return document


def included_files(path: Path) -> list[Path]:
    """The other files whose text is part of a document: those that a LaTeX file inputs."""
    if path.suffix.lower() != ".tex":
        return []
    from hapagent.knowledge.readers.latex import included_files

    return included_files(path)


def check_size(path: Path) -> None:
    """Refuse a file that cannot be opened, is empty or is too large."""
    try:
        with path.open("rb") as file:
            size = file.seek(0, 2)
    except OSError as error:
        raise UnreadableError(f"It cannot be opened: {error.strerror}.") from None
    if size == 0:
        raise UnreadableError("The file is empty. Download or save it again.")
    if size > MAX_FILE_BYTES:
        raise UnreadableError(f"It is over the limit of {MAX_FILE_BYTES // 10**6} MB. Split it into parts.")
