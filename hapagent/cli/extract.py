"""`hapagent extract`."""

from pathlib import Path

import click

from hapagent.cli.answers import export_option, force_option, wrote
from hapagent.cli.output import json_option, note, show, show_json
from hapagent.errors import HapagentError
from hapagent.outputs import as_output
from hapagent.report.formats import check_export


@click.command("extract")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@json_option
@export_option
@force_option
def command(files: tuple[str, ...], as_json: bool, exports: tuple[Path, ...], force: bool) -> None:
    """Give each document's parameters, with page and quote.

    It needs no earlier ingest and no LLM. Several documents are set side by side.

    \b
    Examples:
      hapagent extract paper.pdf
      hapagent extract paper.pdf --json > table.json
      hapagent extract paper.pdf --export-table table.csv
      hapagent extract ours.tex theirs.pdf
    """
    from hapagent.agent.extract import extract
    from hapagent.report import extraction as report
    from hapagent.report.save import export_table

    if exports and len(files) > 1:
        raise click.UsageError("--export-table takes the table of one document. Name only that one.")
    for export in exports:
        check_export(as_output(export, force, [Path(files[0])]))
    if len(files) == 1:
        one = extract(files[0])
        show_json(report.extraction_data(one)) if as_json else show(report.extraction_text(one))
        for export in exports:
            note(wrote(export_table(one.table, export, force=force)))
        return
    several = []
    for file in files:
        try:
            several.append(extract(file))
        except HapagentError as error:
            note(f"Skipped {error}")
    if several:
        show_json(report.comparison_data(several)) if as_json else show(report.comparison_text(several))
    if len(several) < len(files):
        raise HapagentError(f"{len(files) - len(several)} of {len(files)} files could not be read.")
