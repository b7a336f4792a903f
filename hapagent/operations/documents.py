"""The operations on documents and on the library of them."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from hapagent.operations.registry import operation

if TYPE_CHECKING:
    from hapagent.agent.extract import Extraction
    from hapagent.agent.ingest import IngestReport
    from hapagent.knowledge.equations import Equation
    from hapagent.knowledge.library import Library
    from hapagent.knowledge.passage import Passage
    from hapagent.knowledge.record import Record
    from hapagent.parameters.table import Table
    from hapagent.validators.check import Check


@operation("library:ingest", failed=lambda report: report.failed)
def ingest(
    *paths: Path | str,
    force: bool = False,
    ocr: bool = True,
    embedder: str | None = None,
    chunk_tokens: int | None = None,
    chunk_overlap: int | None = None,
    **more: Any,
) -> "IngestReport":
    """Index files and folders into the workspace.

    Reads PDF, text, Markdown, LaTeX, HTML, Word and spreadsheet files; only new and changed ones are read.
    The library remembers its embedder and chunk sizes, and a change of one re-embeds every document.

    force: Add documents that seem off topic, and retry unreadable ones.
    ocr: Recognise scanned text, if the 'ocr' extra is installed. On by default.
    embedder: A sentence-transformers model or folder ('models' extra).
    chunk_tokens: The longest passage, in tokens; 800 at first.
    chunk_overlap: Tokens that neighbouring passages may share; 150 at first.
    """
    from hapagent.agent.ingest import ingest

    more |= {"embedder": embedder, "chunk_tokens": chunk_tokens, "chunk_overlap": chunk_overlap}
    return ingest([Path(path) for path in paths], force=force, ocr=ocr, **more)


@operation("passages:passages", "query source", failed=lambda passages: not passages)
def search(
    query: str,
    *,
    source: str | list[str] | None = None,
    k: int | None = None,
    mmr_lambda: float | None = None,
    pool: int | None = None,
    reranker: str | None = None,
) -> "list[Passage]":
    """Find the passages of the user's papers that bear on a query.

    source: Search only this document.
    k: How many passages; 8 by default.
    mmr_lambda: 1 picks by relevance alone, and 0 by diversity; 0.5 by default.
    pool: How many of the best passages to pick from; 24 by default.
    reranker: A sentence-transformers cross-encoder ('models' extra).
    """
    return _library().search(
        query, documents=source or None, k=k, mmr_lambda=mmr_lambda, pool=pool, reranker=reranker
    )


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

    file: A PDF, text, Markdown, LaTeX, HTML or Word file, or a spreadsheet.
    """
    from hapagent.agent.extract import extract

    return extract(Path(file))


@operation("extraction:equations")
def equations(file: Path) -> "list[Equation]":
    """List a paper's numbered equations and optimisation problems, each with its page."""
    from hapagent.agent.extract import extract_equations

    return extract_equations(Path(file))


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
