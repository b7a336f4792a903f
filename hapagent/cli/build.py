"""A typer command from an operation, or from a front that adds what only a terminal needs.

Positional parameters become arguments, and keyword-only ones options with the docstring's lines as help.
A front gets its operation's options too, and `**inputs` takes every quantity and study option as a flag.
"""

import inspect
import sys
from functools import partial
from inspect import Parameter
from pathlib import Path
from pkgutil import resolve_name
from types import NoneType, UnionType
from typing import Any, get_args, get_origin

import typer
from typer.core import CompletionItem, TyperCommand

from hapagent.cli import flags
from hapagent.cli.answers import Delivery
from hapagent.cli.output import show, show_json
from hapagent.cli.quick import skip_plain_checks
from hapagent.errors import Refusal, UsageError
from hapagent.operations import OPERATIONS, Operation
from hapagent.operations.registry import description, meanings

#: The options that are not spelled as their parameters are.
FLAGS = {
    "as_json": "--json",
    "as_csv": "--csv",
    "source": "--from",
    "formats": "--figure-format",
    "exports": "--export-table",
    "k": "-k --passages",
    "output": "-o --output",
    "ocr": "--ocr/--no-ocr",
}
METAVARS = {"source": "DOC", "design": "NAME", "params": "FILE", "exports": "FILE", "figures": "DIR"}
_PAIRS = ("settings", "decisions")  # typed as NAME=VALUE
_PYTHON_ONLY = ("cases", "llm")
_SHARED = meanings(OPERATIONS["solve"].function) | meanings(Delivery)


class Command(TyperCommand):
    """study: whose flags its help lists. `solve` has the one that its arguments name."""

    takes_inputs = False
    study = ""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        skip_plain_checks(self.get_params(ctx))
        self.no_args_is_help = self.name == "solve" and not args
        if self.takes_inputs and not ctx.resilient_parsing:
            own = {flag: not getattr(p, "is_flag", False) for p in self.get_params(ctx) for flag in p.opts}
            args, words, ctx.meta["inputs"] = flags.split_inputs(args, own)
            self.study = ",".join(words) if self.name == "solve" else self.study
        return super().parse_args(ctx, args)

    def format_help_text(self, ctx: Any, formatter: Any) -> None:
        if not self.study or self.name != "solve":
            super().format_help_text(ctx, formatter)
        text, examples = flags.study_help(self.study, self.name == "solve", [p.name for p in self.params])
        formatter.write(text and f"\n{text}\n")
        if self.name == "solve" and self.study:
            self.epilog = "\n  ".join(["\b\nExamples:", *examples]) if examples else None

    def shell_complete(self, ctx: Any, incomplete: str) -> list[CompletionItem]:
        names = flags.every_flag() if self.takes_inputs else []
        more = [CompletionItem(name) for name in names if name.startswith(incomplete)]
        return super().shell_complete(ctx, incomplete) + more


def build_command(name: str, target: str, epilog: str) -> Command:
    """target: as in `COMMANDS`"""
    operation = OPERATIONS.get(target.split()[0])
    front = resolve_name(f"hapagent.cli.{target.split()[-1]}") if ":" in target else None
    functions = [each for each in (front, operation and operation.function) if each]
    own, *behind = (list(inspect.signature(each).parameters.values()) for each in functions)
    takes_inputs = own[-1:] != [] and own[-1].name == "inputs"
    if behind and own[-1].kind is Parameter.VAR_KEYWORD:
        own += [p for p in behind[0] if p.kind is p.KEYWORD_ONLY and p.name not in _PYTHON_ONLY]
    delivers = any(each.name == "delivery" for each in own)
    added = inspect.signature(Delivery if delivers else _show).parameters.values()
    own += [each for each in added if each.kind is each.KEYWORD_ONLY and (delivers or not front)]
    parameters = {p.name: p for p in own[::-1] if p.name != "delivery" and p.kind is not p.VAR_KEYWORD}
    helps = _SHARED | {key: text for each in reversed(functions) for key, text in meanings(each).items()}
    function = front or partial(_show, OPERATIONS[target])

    def run(ctx: typer.Context, **values: Any) -> None:
        typed = [_value(each, values[each.name]) for each in reversed(parameters.values())]
        keywords = dict(pair for pair in typed if pair[0]) | ctx.meta.get("inputs", {})
        positional = [value for key, values in typed if not key for value in values]
        if delivers:
            keywords["delivery"] = Delivery.take(keywords, positional)
        function(*positional, **keywords)
        if delivers:
            keywords["delivery"].finish()

    context = Parameter("ctx", Parameter.KEYWORD_ONLY, annotation=typer.Context)
    declared = [context, *(_declared(each, helps.get(each.name)) for each in reversed(parameters.values()))]
    run.__signature__ = inspect.Signature(declared)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in declared}
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    text = next(filter(None, map(description, functions)))
    app.command(name, cls=Command, description=text, epilog=epilog)(run)
    command = typer.main.get_command(app)
    assert isinstance(command, Command)
    command.takes_inputs = takes_inputs
    command.study = getattr(front, "study", "")
    return command


def _show(operation: Operation, /, *arguments: Any, as_json: bool = False, **options: Any) -> None:
    result = operation.function(*arguments, **options)
    show_json(operation.data(result)) if as_json else show(operation.text(result))
    if operation.failed(result):
        sys.exit(Refusal.exit_status)


def _declared(parameter: Parameter, help: str | None) -> Parameter:
    """The parameter as typer takes it."""
    name = parameter.name
    kind: Any = list[Path] if name == "params" else parameter.annotation
    if isinstance(kind, UnionType):
        kind = next(each for each in get_args(kind) if each is not NoneType)
    if parameter.kind is parameter.VAR_POSITIONAL:
        kind = list[kind]
    elif get_origin(kind):
        kind = list[get_args(kind)[0]]  # type: ignore[misc]
    default = parameter.default if kind is bool else None
    if parameter.kind is parameter.KEYWORD_ONLY:
        spelled = FLAGS.get(name, f"--{name.replace('_', '-')}").split()
        metavar = METAVARS.get(name) or {int: "N", float: "X", Path: "FILE"}.get(kind, "TEXT")
        least = 1 if name in ("jobs", "cores", "max_iterations") else None
        info = typer.Option(
            default, *spelled, metavar=metavar, ge=least, description=help, show_default=False
        )
    else:
        needed = parameter.default is parameter.empty and parameter.kind is not parameter.VAR_POSITIONAL
        metavar = "NAME=VALUE" if name in _PAIRS else name.upper()
        complete = flags.every_name if name == "want" else None
        info = typer.Argument(... if needed else None, metavar=metavar, autocompletion=complete, hidden=True)
    return Parameter(name, Parameter.KEYWORD_ONLY, default=info, annotation=kind)


def _value(parameter: Parameter, value: Any) -> tuple[str, Any]:
    """Its keyword and value; or, for an argument, no keyword and a list of values."""
    if parameter.name in _PAIRS:
        pairs = [setting.partition("=") for setting in value or ()]
        value = {name.strip().replace("-", "_"): text for name, _, text in pairs if text}
        if len(value) < len(pairs):
            raise UsageError("Give each name once, with its value, as in hull_length=160m.")
    if parameter.kind is parameter.VAR_POSITIONAL:
        return "", value or []
    value = parameter.default if value is None or value == [] else value
    return (parameter.name, value) if parameter.kind is parameter.KEYWORD_ONLY else ("", [value])
