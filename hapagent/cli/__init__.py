"""The `hapagent` command. Each subcommand is the `command` of its module, imported only when it runs."""

import io
import json
import sys
from importlib import import_module
from typing import Any

import click

from hapagent import __version__
from hapagent.cli.output import show_error
from hapagent.errors import HapagentError

COMMANDS = (
    "ingest", "ask", "research", "search", "extract", "check", "solve", "fit", "cfd",
    "docs", "tables", "runs", "llm", "reproduce",
)  # fmt: skip


class Commands(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # redirected, Windows would write its code page
                stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
        return super().main(*args, **kwargs)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"hapagent.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> None:
        ctx.meta["json"] = "--json" in ctx.args  # until the command's own parser knows
        try:
            super().invoke(ctx)
        except click.UsageError as error:
            if ctx.meta["json"]:
                click.echo(json.dumps({"error": error.format_message()}, indent=2))
            raise
        except BrokenPipeError:
            raise
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            show_error(HapagentError(f"{where}{error.strerror or error}."), ctx)
            sys.exit(1)
        except HapagentError as error:
            show_error(error, ctx)
            sys.exit(error.exit_status)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="hapagent")
def main() -> None:
    """Cited, checked models of high-altitude platforms and their radio links.

    \b
    Examples:
      hapagent ingest papers/
      hapagent ask "propulsion at 20 km"
      hapagent solve propulsion --altitude 20km --airspeed 25
    """
