"""`hapagent check`: the validators alone."""

import sys
from pathlib import Path

import click

from hapagent.cli.output import json_option, show, show_json
from hapagent.errors import Refusal


@click.command("check")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@json_option
def command(file: Path, as_json: bool) -> None:
    """Run the validators on a parameter table or on a paper.

    A table (JSON, TOML or CSV) is checked for units, ranges and consistency, and each quote against its
    source. A paper is checked against physics and against itself. The exit status is 3 if a check fails.

    \b
    Examples:
      hapagent check design.toml
      hapagent check paper.pdf --json
    """
    from hapagent.operations.documents import check
    from hapagent.report.data import checked_table_data
    from hapagent.report.terminal import checks_text, table_text

    table, checks = check(file)
    if as_json:
        show_json(checked_table_data(table, checks))
    else:
        show(f"{table_text(table)}\n\n{checks_text(checks)}".lstrip("\n"))
    if any(check.status == "fail" for check in checks):
        sys.exit(Refusal.exit_status)
