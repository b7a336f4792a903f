"""The commands on documents and on the library of them."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hapagent.cli.answers import wrote
from hapagent.cli.output import note, show, show_json
from hapagent.errors import HapagentError, Refusal, UsageError
from hapagent.operations import OPERATIONS, documents
from hapagent.outputs import as_output, make_folder
from hapagent.report.formats import check_export


def ingest(*paths: str, as_json: bool = False, **options: Any) -> None:
    if not paths and all(options[name] is None for name in ("embedder", "chunk_tokens", "chunk_overlap")):
        raise UsageError("Name the files or folders to ingest.")
    with _progress_bar() as progress:
        report = documents.ingest(*paths, progress=progress, **options)
    _show("ingest", report, as_json)
    sys.exit(int(report.failed))


def search(
    *query: str, source: tuple[str, ...] = (), full: bool = False, as_json: bool = False, **options: Any
) -> None:
    """Show the passages that retrieval picks for a query.

    source: Search only this document; repeatable.
    full: Show whole passages instead of excerpts.
    """
    from hapagent.knowledge.library import Library

    if not query:
        raise UsageError("Say what to search for.")
    passages = documents.search(" ".join(query), source=list(source), **options)
    if not passages:
        note("The library is empty. Add papers with `hapagent ingest PATH`.")
    elif not any(passage.relevant for passage in passages):
        note("Nothing in the library seems to treat this. These passages are only the nearest.")
    if passages or as_json:
        _show("search", passages, as_json, full=full)
    for caution in Library().cautions(passage.file for passage in passages):
        note(caution)
    sys.exit(0 if passages else Refusal.exit_status)


def extract(
    files: list[Path], *, as_json: bool = False, exports: tuple[Path, ...] = (), force: bool = False
) -> None:
    """Give each document's parameters, with page and quote.

    It needs no earlier ingest and no LLM. Several documents are set side by side.
    """
    from hapagent.report.extraction import comparison_data, comparison_text
    from hapagent.report.save import export_table

    if exports and len(files) > 1:
        raise UsageError("--export-table takes the table of one document. Name only that one.")
    for export in exports:
        check_export(as_output(export, force, files))
    if len(files) == 1:
        _show("extract", one := documents.extract(files[0]), as_json)
        for export in exports:
            note(wrote(export_table(one.table, export, force=force)))
        return
    several = []
    for file in files:
        try:
            several.append(documents.extract(file))
        except HapagentError as error:
            note(f"Skipped {error}")
    if several:
        show_json(comparison_data(several)) if as_json else show(comparison_text(several))
    if len(several) < len(files):
        raise HapagentError(f"{len(files) - len(several)} of {len(files)} files could not be read.")


def equations(file: Path, *, figures: Path | None = None, force: bool = False, as_json: bool = False) -> None:
    """List a paper's numbered equations and optimisation problems.

    figures: Save a picture of each, as a PDF prints it, in this folder.
    """
    if figures and file.suffix.lower() != ".pdf":
        raise UsageError("Only a PDF has pictures of its equations. Leave --figures out.")
    _show("equations", found := documents.equations(file), as_json)
    if figures and found:
        make_folder(figures)
        for each in found:
            name = f"page-{each.page}-{each.kind}-{each.number}.png"
            as_output(figures / name, force, [file]).write(each.picture or b"")
        note(f"Wrote {len(found)} pictures to {figures}.")


def show_document(doc: str, *, page: int | None = None, as_json: bool = False) -> None:
    """Show where a document came from and the values found in it.

    page: Show this page's text as it was read.
    """
    from hapagent.knowledge.library import Library
    from hapagent.parameters.files import table_data
    from hapagent.report.library import record_data, record_text

    if page is not None:
        return _show("read_page", documents.read_page(doc, page), as_json)
    record = Library().find(doc)
    evidence = Library().evidence()[record.name]
    show_json(record_data(record) | table_data(evidence)) if as_json else show(record_text(record, evidence))


def remove_documents(docs: list[str], *, as_json: bool = False) -> None:
    """Remove documents from the library. Their files are left alone."""
    from hapagent.knowledge.library import Library

    names = Library().remove(*docs)
    text = "\n".join(f"Removed {name} from the library." for name in names)
    show_json({"removed": names}) if as_json else show(text)


def _show(operation: str, result: Any, as_json: bool, **options: Any) -> None:
    shown = OPERATIONS[operation]
    show_json(shown.data(result)) if as_json else show(shown.text(result, **options))


@contextmanager
def _progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda stage, done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Preparing", total=None)
        yield lambda stage, done, total: bar.update(task, description=stage, completed=done, total=total)
