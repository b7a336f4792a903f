"""The `hapagent` command: which commands there are, and how errors end one."""

import io
import os
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from hapagent import __version__
from hapagent.cli.output import show_error, show_json
from hapagent.cli.quick import skip_plain_checks
from hapagent.errors import HapagentError

#: Each command's operation, its front in this package if it has one, or both; and its examples' arguments.
#: A group has its summary instead.
COMMANDS = {
    "ingest": ("ingest documents:ingest", "papers/ notes/hull.md", "--force papers/cost-model.pdf"),
    "ask": (
        "ask computing:ask",
        '"how many kW to hold station in a 40 knot wind at 65,000 ft?"',
        '"how many of my users can be served?" --users users.csv',
        '--resume "and at 25 m/s?"',
        "",
    ),
    "solve": (
        "solve computing:solve",
        "propulsion --altitude 20km --airspeed 25",
        "altitude --air-density 0.12",
        "drag --airspeed 5:25:1 --altitude 18,20,22km --csv",
        "propulsion-power --airspeed 20 --hull-length +10%",
        "--find airspeed --where 'propulsion_power<=20kW'",
    ),
    "research": ("ask computing:research", '"serve 9 users from an airship in 20 m/s" --report design.html'),
    "quantities": ("quantities computing:quantities", "", "battery"),
    "search": ("search documents:search", '"noise figure" --from link-budget.pdf -k 3 --full'),
    "extract": ("extract documents:extract", "paper.pdf --export-table table.csv", "ours.tex theirs.pdf"),
    "equations": ("equations documents:equations", "paper.pdf --figures crops"),
    "review": ("review", "airship.pdf", "airship.pdf hull_length=accept tail_factor=1.2 --save kestrel"),
    "check": ("check", "design.toml", "paper.pdf --json"),
    "fit": (
        "fit computing:fit",
        "samples.csv --hull-length 120 --hull-diameter 30",
        "samples.csv -o map.json",
    ),
    "cfd": ("Audit, write, run and read CFD cases. Only `run` needs OpenFOAM.",),
    "cfd audit": ("audit_cfd cfd:audit", "--cell-count 8e6 --y-plus 2", "--history monitors.csv", "hull"),
    "cfd write": ("cfd:write", "hull --hull-length 120 --hull-diameter 30 --airspeed 15"),
    "cfd run": ("cfd:run", "hull --cores 8"),
    "cfd stop": ("cfd:stop", "hull"),
    "cfd read": ("cfd:read", "hull --propeller-diameter 8 --inflow inflow.csv", "coarse medium fine"),
    "docs": ("List, show and remove the library's documents. Part of a name or title will do for one.",),
    "docs list": ("documents", "--json"),
    "docs show": ("documents:show_document", "airship --page 4"),
    "docs values": ("values", "altitude"),
    "docs remove": ("documents:remove_documents", "old-draft.pdf notes.md"),
    "designs": ("Save, change, compare and choose named designs. NAME@2 is a design's second version.",),
    "designs list": ("list_designs", ""),
    "designs save": ("save_design", "kestrel --table 3", "kestrel --hull-length 120 --hull-diameter 30"),
    "designs default": ("default_design", "kestrel", "reference"),
    "designs set": ("set_design", "kestrel hull_length=+10% motor_efficiency=90%"),
    "designs show": ("show_design", "kestrel@1"),
    "designs diff": ("diff_designs", "kestrel@1 kestrel --want propulsion-power --airspeed 25", "kestrel"),
    "designs remove": ("remove_design", "kestrel"),
    "tables": ("List, compare, change, approve and export the tables that answers have saved.",),
    "tables list": ("list_tables", ""),
    "tables show": ("show_table", "3"),
    "tables diff": ("diff_tables", "2 3"),
    "tables set": ("set_table", "1 hull_length=160m motor_efficiency=90%"),
    "tables approve": ("approve_table", "1 tail_factor"),
    "tables export": ("computing:export_table", "1 design.json", "1 design.tex"),
    "runs": ("List past runs, and show what each rested on.",),
    "runs list": ("list_runs", ""),
    "runs show": ("show_run", "3 --json"),
    "llm": ("Set up and test a language model. None is needed, and nothing is sent until one is set.",),
    "llm setup": ("llm:setup", "http://localhost:11434/v1 MODEL", "https://api.deepseek.com/v1 MODEL --key"),
    "llm test": ("llm:test", ""),
    "llm forget": ("llm:forget", ""),
    "llm remove": ("llm:remove", ""),
    "web": ("web:web", "", "--no-browser --port 9000"),
    "mcp": ("llm:mcp", "~/projects/kestrel"),
    "reproduce": ("computing:reproduce", "", "iot --json"),
}


class Group(TyperGroup):
    """Its commands are built only when they are used. With none named, it runs its `list` if it has one."""

    def list_commands(self, ctx: Any) -> list[str]:
        paths = (path.rpartition(" ") for path in COMMANDS)
        return [name for group, _, name in paths if group == self.name]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        from hapagent.cli.build import build_command

        if cmd_name not in self.list_commands(ctx):
            return None
        path = f"{self.name} {cmd_name}".strip()
        if inner := [each for each in COMMANDS if each.startswith(f"{path} ")]:
            epilog = _examples(*((each, COMMANDS[each][1]) for each in inner))
            settings: dict[str, Any] = {"no_args_is_help": True, "rich_markup_mode": None}
            return Group(name=path, help=COMMANDS[path][0], epilog=epilog, **settings)
        target, *examples = COMMANDS[path]
        return build_command(cmd_name, target, _examples(*((path, each) for each in examples)))

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        skip_plain_checks(self.get_params(ctx))
        if args in ([], ["--json"]) and "list" in self.list_commands(ctx) and not ctx.resilient_parsing:
            args = ["list", *args]
        return super().parse_args(ctx, args)


class Program(Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # redirected, Windows would write its code page
                stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
        if asked := os.environ.get("_HAPAGENT_COMPLETE"):
            from typer.completion import completion_init

            completion_init()
            if asked.endswith("_source"):  # as the README has it; typer puts the shell last
                os.environ["_HAPAGENT_COMPLETE"] = f"source_{asked.removesuffix('_source')}"
        return super().main(*args, **kwargs)

    def invoke(self, ctx: Any) -> None:
        as_json = "--json" in ctx.args
        try:
            super().invoke(ctx)
        except typer.TyperException as error:
            if as_json:
                show_json({"error": error.format_message()})
            raise
        except KeyboardInterrupt:
            raise typer.Abort from None
        except BrokenPipeError:
            raise
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            show_error(HapagentError(f"{where}{error.strerror or error}."), as_json)
        except HapagentError as error:
            show_error(error, as_json)


def _examples(*commands: tuple[str, str]) -> str:
    lines = (f"  hapagent {path} {arguments}".rstrip() for path, arguments in commands)
    return "\n".join(["\b", "Examples:", *lines])


def _version(asked: bool) -> None:
    if asked:
        typer.echo(f"hapagent, version {__version__}")
        raise typer.Exit


main = typer.Typer(
    cls=Program,
    epilog=_examples(
        ("ingest", "papers/"), ("ask", '"propulsion at 20 km"'), ("solve", "drag --airspeed 25")
    ),
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


@main.callback()
def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, description="Show the version.")
    ] = False,
) -> None:
    """Cited, checked models of high-altitude platforms and their radio links."""
