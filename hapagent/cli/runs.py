"""`hapagent runs`: the record of what was computed."""

import click

from hapagent.cli.output import json_option, show, show_json


@click.group("runs")
def command() -> None:
    """List past runs, and show what each rested on.

    \b
    Examples:
      hapagent runs list
      hapagent runs show 1
    """


@command.command("list")
@json_option
def list_runs(as_json: bool) -> None:
    """List the runs, the latest last.

    \b
    Example:
      hapagent runs list
    """
    from hapagent.report.records import run_data, runs_text
    from hapagent.store.records import Records

    runs = Records().runs()
    if as_json:
        show_json({"runs": [run_data(run) for run in runs]})
    else:
        show(runs_text(runs))


@command.command("show")
@click.argument("number", type=int)
@json_option
def show_run(number: int, as_json: bool) -> None:
    """Show a run's answer, table, sources' hashes, seed and version.

    \b
    Example:
      hapagent runs show 3 --json
    """
    from hapagent.report.records import run_data, run_text
    from hapagent.store.records import Records

    run = Records().run(number)
    if as_json:
        show_json(run_data(run))
    else:
        show(run_text(run))
