"""The operations on documents and on the library of them."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from hapagent.operations.registry import operation

if TYPE_CHECKING:
    from hapagent.agent.extract import Extraction
    from hapagent.agent.ingest import IngestReport
    from hapagent.knowledge.library import Library
    from hapagent.knowledge.passage import Passage
    from hapagent.knowledge.record import Record
    from hapagent.parameters.table import Table
    from hapagent.validators.check import Check


@operation("library:ingest", failed=lambda report: report.failed)
def ingest(*paths: Path | str, **settings: Any) -> "IngestReport":
    """Index files and folders into the workspace. The report names each file that was left out.

    settings: Those of `hapagent ingest`, such as `force=True` or `ocr=False`.
    """
    from hapagent.agent.ingest import ingest

    return ingest([Path(path) for path in paths], **settings)


@operation("passages:passages", "query source", failed=lambda passages: not passages)
def search(query: str, *, source: str | list[str] | None = None, **settings: Any) -> "list[Passage]":
    """Find the passages of the user's papers that bear on a query.

    source: Search only this document.
    """
    return _library().search(query, documents=source or None, **settings)


@operation("library:page", "document page")
def read_page(document: str, page: int = 1) -> "Passage":
    """Read one page of a document of the library."""
    from hapagent.knowledge.passage import Passage

    name = _library().find(document).name
    return Passage(name, page, _library().page(name, page).text, 1.0)


@operation("library:documents", "")
def documents() -> "list[Record]":
    """List the library's documents, marking any whose file has changed or gone."""
    return _library().documents()


@operation("library:values", "quantity")
def values(quantity: str) -> "Table":
    """List the value that each paper states for one quantity, with page and quote.

    quantity: Its name, such as altitude.
    """
    from hapagent.parameters.catalogue import find_parameter
    from hapagent.parameters.table import Table

    name, tables = find_parameter(quantity).name, _library().evidence().values()
    return Table(
        tuple(row for table in tables for row in table if row.name == name),
        tuple(row for table in tables for row in table.candidates if row.name == name),
    )


@operation("extraction:extraction", "file")
def extract(file: Path) -> "Extraction":
    """Read a document's parameters, each with page and quote, and check them against physics.

    file: A PDF, text, Markdown, LaTeX, HTML or Word file.
    """
    from hapagent.agent.extract import extract

    return extract(Path(file))


@operation("checked", failed=lambda result: any(check.status == "fail" for check in result[1]))
def check(file: Path) -> "tuple[Table, list[Check]]":
    """Run the validators on a parameter table or on a paper.

    A table (JSON, TOML or CSV) is checked for units, ranges and consistency, and each quote against its
    source. A paper is checked against physics and against itself. Failed checks are results, not errors.
    """
    from hapagent.agent.sources import check_file
    from hapagent.parameters.files import TABLE_SUFFIXES
    from hapagent.validators.check import Check

    if Path(file).suffix.lower() in TABLE_SUFFIXES:
        return check_file(Path(file))
    paper = extract(file)
    nothing = Check("document has values", "warn", f"No value was read from {file}.")
    return paper.table, [*paper.checks, *([] if paper.table.rows or paper.table.candidates else [nothing])]


def _library() -> "Library":
    from hapagent.knowledge.library import Library

    return Library()
