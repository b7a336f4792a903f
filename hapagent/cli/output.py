"""What every command shares: results go to stdout, and errors to stderr."""

import sys
from typing import Any, NoReturn

import typer
from typer.main import get_current_context

from hapagent.errors import HapagentError, Refusal
from hapagent.report.plain import printable, wrap


def show(text: str) -> None:
    typer.echo(printable(text))


def show_json(data: Any) -> None:
    from hapagent.report.data import json_pieces

    sys.stdout.writelines(json_pieces(data))
    typer.echo()
    get_current_context().meta["has_json"] = True


def note(text: str) -> None:
    """Progress and asides go to stderr."""
    typer.echo(printable(wrap(text)), err=True)


def show_error(error: HapagentError, as_json: bool) -> NoReturn:
    """With --json it is a document too, unless one has been printed."""
    note(f"{'Refused' if isinstance(error, Refusal) else 'Error'}: {error}")
    if as_json and not get_current_context().meta.get("has_json"):
        from hapagent.report.data import refusal_data

        show_json(refusal_data(error, error.study) if isinstance(error, Refusal) else {"error": str(error)})
    sys.exit(error.exit_status)
