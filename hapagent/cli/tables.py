"""`hapagent tables`: the versions of admitted tables."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from hapagent.cli.answers import force_option, wrote
from hapagent.cli.output import json_option, note, show, show_json

if TYPE_CHECKING:
    from hapagent.store.records import TableVersion

number_argument = click.argument("number", type=int)


@click.group("tables")
def command() -> None:
    """List, compare, change, approve and export saved tables.

    Each answer's table is saved under a number, and never changes afterwards.

    \b
    Examples:
      hapagent tables list
      hapagent tables set 1 hull_length=160m
      hapagent tables diff 1 2
      hapagent tables export 2 design.json
    """


@command.command("list")
@json_option
def list_tables(as_json: bool) -> None:
    """List the tables, the latest last.

    \b
    Example:
      hapagent tables list
    """
    from hapagent.report.records import version_data, versions_text
    from hapagent.store.records import Records

    versions = Records().tables()
    if as_json:
        show_json({"tables": [version_data(version) for version in versions]})
    else:
        show(versions_text(versions))


@command.command("show")
@number_argument
@json_option
def show_table(number: int, as_json: bool) -> None:
    """Show a table's rows, options, held values and sources.

    \b
    Example:
      hapagent tables show 3
    """
    from hapagent.report.records import version_data, version_text
    from hapagent.store.records import Records

    version = Records().table(number)
    if as_json:
        show_json(version_data(version))
    else:
        show(version_text(version))


@command.command("diff")
@click.argument("old", type=int)
@click.argument("new", type=int)
@json_option
def diff_tables(old: int, new: int, as_json: bool) -> None:
    """Show what differs between two tables.

    \b
    Example:
      hapagent tables diff 2 3
    """
    from hapagent.store.records import Records

    _show_differences(old, Records().table(new), as_json)


@command.command("set")
@number_argument
@click.argument("settings", metavar="NAME=VALUE...", nargs=-1, required=True)
@json_option
def set_table(number: int, settings: tuple[str, ...], as_json: bool) -> None:
    """Save a new version with other values, once it has passed every check.

    \b
    Examples:
      hapagent tables set 1 hull_length=160m motor_efficiency=90%
    """
    from hapagent.agent.versions import set_values

    pairs = [setting.partition("=") for setting in settings]
    inputs = {name.strip().replace("-", "_"): value for name, _, value in pairs if value}
    if len(inputs) < len(pairs):
        raise click.UsageError("Give each name once, with its value, as in hull_length=160m.")
    _show_revision(number, set_values(number, inputs), as_json)


@command.command("approve")
@number_argument
@click.argument("names", metavar="NAME...", nargs=-1)
@json_option
def approve_table(number: int, names: tuple[str, ...], as_json: bool) -> None:
    """Save a new version that uses values which only an LLM vouches for.

    \b
    Examples:
      hapagent tables show 1
      hapagent tables approve 1 tail_factor
    """
    from hapagent.agent.versions import approve

    _show_revision(number, approve(number, names), as_json)


@command.command("export")
@number_argument
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@force_option
def export_table(number: int, file: Path | None, force: bool) -> None:
    """Write a table to FILE, or as JSON to stdout.

    The name picks the format: .json or .csv for `solve --params`, .md, or .tex with a .bib for its sources.
    Only JSON keeps a run's options and sweeps.

    \b
    Examples:
      hapagent tables export 1 design.json
      hapagent solve propulsion --params design.json
      hapagent tables export 1 design.tex
    """
    from hapagent.agent.versions import export, export_text, source_cautions
    from hapagent.report.save import export_table as write_table
    from hapagent.store.records import Records

    saved = Records().table(number).saved
    if file is None:
        show(export_text(Records().table(number)).rstrip())
    elif file.suffix.lower() == ".json":
        export(number, file, force=force)
        note(f"Wrote table {number} to {file}.")
    else:
        partial = file.suffix.lower() == ".csv" and (saved.varied or any(saved.options.values()))
        note(
            wrote(write_table(saved, file, force=force))
            + " Only JSON keeps its options and sweeps." * bool(partial)
        )
    for caution in source_cautions(saved):
        note(f"Warning: {caution}")


def _show_revision(old: int, new: "TableVersion", as_json: bool) -> None:
    _show_differences(old, new, as_json)
    if not as_json and new.number != old:
        show(f"\nSaved as table {new.number}.")


def _show_differences(old: int, new: "TableVersion", as_json: bool) -> None:
    from hapagent.report.records import differences, differences_text
    from hapagent.store.records import Records

    earlier = Records().table(old)
    if as_json:
        show_json({"from": old, "table": new.number, "differences": differences(earlier, new)})
    else:
        show(differences_text((earlier, new)))
