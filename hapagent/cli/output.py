"""What every command shares: results to stdout, errors to stderr, and `--json`."""

import sys
from typing import Any

import click

from hapagent.errors import HapagentError, Refusal
from hapagent.report.plain import printable, wrap


def _remember_json(ctx: click.Context, param: click.Parameter, value: bool) -> bool:
    ctx.meta["json"] = value
    return value


#: Passes `as_json`, and makes an error print a JSON document too.
json_option = click.option(
    "--json", "as_json", is_flag=True, is_eager=True, callback=_remember_json, help="Print one JSON document."
)


def show(text: str) -> None:
    click.echo(printable(text))


def show_json(data: Any) -> None:
    from hapagent.report.data import json_pieces

    sys.stdout.writelines(json_pieces(data))
    click.echo()
    click.get_current_context().meta["json"] = False  # a later error adds no second document


def note(text: str) -> None:
    """Progress and asides go to stderr."""
    click.echo(printable(wrap(text)), err=True)


def show_error(error: HapagentError, ctx: click.Context) -> None:
    note(f"{'Refused' if isinstance(error, Refusal) else 'Error'}: {error}")
    if ctx.meta.get("json"):
        from hapagent.report.data import refusal_data, to_json

        click.echo(
            to_json(refusal_data(error, error.study) if isinstance(error, Refusal) else {"error": str(error)})
        )
