"""Whether an output may be written where it was asked for. Cheap, so that it runs before the study does."""

import tempfile
from collections.abc import Collection
from pathlib import Path

from hapagent.errors import HapagentError, UsageError

FIGURE_FORMATS = ("png", "svg", "pdf")
REPORT_SUFFIXES = (".html", ".htm")
TABLE_SUFFIXES = (".csv", ".md", ".tex", ".bib")

#: One of these opens each file that we write, and marks it as ours to replace.
SIGNATURE = "Written by hapagent"
CSV_HEADER = "name,value,unit,origin,file,page,quote,note,approved,candidate"


def check_export(path: Path, inputs: Collection[Path] = ()) -> list[Path]:
    """The files that a table's export writes: a LaTeX table comes with the BibTeX file that it cites."""
    files = [path, path.with_suffix(".bib")] if path.suffix.lower() == ".tex" else [path]
    for file in files:
        check_file(file, TABLE_SUFFIXES, inputs)
    return files


def check_file(path: Path, suffixes: Collection[str], inputs: Collection[Path] = ()) -> None:
    """Refuse to replace an input, or anything else that hapagent did not write."""
    from hapagent.studies.outputs import refuse_overwrite  # not at the top: --help imports this module

    if path.suffix.lower() not in suffixes:
        raise UsageError(f"Cannot tell what to write to {path}. End its name in {' or '.join(suffixes)}.")
    _check_writable(path.parent, path)
    refuse_overwrite(path, inputs)
    if path.exists() and not (path.is_file() and _is_ours(path)):
        raise HapagentError(
            f"{path} exists, and hapagent did not write it. Choose another name, or remove it."
        )


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise HapagentError(f"Cannot make the folder {folder}: {error.strerror}. Choose another.") from None
    _check_writable(folder, folder)


def _check_writable(folder: Path, path: Path) -> None:
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise HapagentError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None


def _is_ours(path: Path) -> bool:
    with path.open("r+b") as file:
        start = file.readline(200)
    return not start or SIGNATURE.encode() in start or CSV_HEADER.encode() in start
