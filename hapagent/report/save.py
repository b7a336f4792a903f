"""An answer as files: its figures, its report and its table."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from hapagent.agent.answer import Answer
from hapagent.agent.citations import Citations
from hapagent.agent.versions import input_files
from hapagent.errors import UsageError
from hapagent.outputs import Output, as_output, make_folder
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.files import TableFile
from hapagent.parameters.given import Given, read_given
from hapagent.parameters.table import Table
from hapagent.report.formats import (
    FIGURE_FORMATS,
    REPORT_SUFFIXES,
    check_export,
    check_file,
    is_our_bibliography,
)
from hapagent.report.sources import Cited, cited_documents

File = str | PathLike[str]


def save_figures(
    answer: Answer, folder: File, format: str = "png", *, suffix: str = "", force: bool = False
) -> list[Path]:
    """Write each figure as STUDY-NAME.FORMAT. A PDF has no title, since a paper gives it a caption.

    format: "png", "svg" or "pdf". suffix: ends each file's stem.
    force: here and below, also replace a file that hapagent did not write, or that has changed since
    """
    from hapagent.report.figures import figure_bytes

    if format not in FIGURE_FORMATS:
        raise UsageError(f"A figure's format is one of {', '.join(FIGURE_FORMATS)}, not '{format}'.")
    folder, study = Path(folder).expanduser(), answer.study.name.replace(" ", "-")
    make_folder(folder)
    plots, inputs = list(answer.outcome.plots), _inputs(answer, {})
    outputs = [Output(folder / f"{study}-{plot.name}{suffix}.{format}", force, inputs) for plot in plots]
    for output in outputs:
        output.check()
    for plot, output in zip(plots, outputs, strict=True):
        output.write(figure_bytes(plot, format, titled=format != "pdf"))
    return [output.path for output in outputs]


def write_report(answer: Answer, file: File, question: str = "", *, force: bool = False) -> Path:
    """Write one self-contained HTML page."""
    from hapagent.report.html import report_html

    cited = cited_documents(answer.table, answer.citations)
    output = as_output(file, force, _inputs(answer, cited))
    check_file(output, REPORT_SUFFIXES)
    output.write(report_html(answer, cited, question))
    return output.path


def export_table(source: Answer | TableFile | Table, file: File, *, force: bool = False) -> list[Path]:
    """Write a parameter table as its file's name says: .csv, .md, .bib, or .tex with a .bib beside it."""
    from hapagent.report.export import Export

    table, varied, citations = _parts(source)
    cited = cited_documents((*table, *table.candidates), citations)
    warnings = source.warnings if isinstance(source, Answer) else citations.cautions()
    options = {} if isinstance(source, Table) else source.options
    outputs = check_export(as_output(file, force, _inputs(source, cited)))
    for output in outputs:
        write = output.amend if is_our_bibliography(output) else output.write
        write(Export(table, cited, varied, warnings, options).text(output.path))
    return [output.path for output in outputs]


def _parts(source: Answer | TableFile | Table) -> tuple[Table, Mapping[str, Given], Citations]:
    if isinstance(source, Answer):
        return source.table, source.varied, source.citations or Citations()
    if isinstance(source, TableFile):
        varied = {name: read_given(CATALOGUE[name], text) for name, text in source.varied.items()}
        return source.table, varied, Citations(recorded=source.sources)
    return source, {}, Citations()


def _inputs(source: Answer | TableFile | Table, cited: Mapping[str, Cited]) -> list[Path]:
    """The files that the table or the answer was made from."""
    files = [document.path for document in cited.values() if document.path]
    if isinstance(source, TableFile):
        files += [Path(place["path"]) for place in source.sources.values() if "path" in place]
    if isinstance(source, Answer):
        files += input_files(source.study, source.options).values()
        files += source.citations.files(source.table) if source.citations else []
    return files
