"""Any quantity or study option as a flag. Being too many to declare, they are read before typer's own."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from difflib import get_close_matches
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar

import typer

from hapagent.errors import UsageError

if TYPE_CHECKING:
    from hapagent.parameters.options import Option
    from hapagent.studies.study import Study

Function = TypeVar("Function", bound=Callable[..., Any])
_TASKS = ("fit", "cfd.audit", "cfd.write", "cfd.read")  # the studies that have commands of their own


def for_study(module: str) -> Callable[[Function], Function]:
    """Have a command's help list the flags of this module's study."""

    def mark(function: Function) -> Function:
        function.study = module  # type: ignore[attr-defined]
        return function

    return mark


def split_inputs(args: list[str], own: Mapping[str, bool]) -> tuple[list[str], list[str], dict[str, Any]]:
    """The arguments that are left for typer, the plain words among them, and the inputs by name.

    own: the command's declared flags, and whether each takes a value
    """
    from hapagent.parameters.catalogue import CATALOGUE

    waiting, rest, words, inputs = list(args), list[str](), list[str](), dict[str, Any]()
    while waiting and waiting[0] != "--":
        flag, equals, value = (arg := waiting.pop(0)).partition("=")
        if flag in own or not flag.startswith("--"):
            rest += [arg, waiting.pop(0)] if flag[:1] == "-" and own.get(arg) and waiting else [arg]
            words += [arg] * (flag[:1] != "-")
            continue
        name, follows = flag[2:].replace("-", "_"), bool(waiting) and not waiting[0].startswith("--")
        is_quantity = name in CATALOGUE and bool(equals or follows)
        kind = "text" if is_quantity else next((o.type for o in _options() if o.name == name), None)
        if kind is None and name not in CATALOGUE:
            close = get_close_matches(flag, [*own, *every_flag()], n=2)
            hint = f"Did you mean {' or '.join(close)}? " if close else ""
            raise UsageError(f"No such option: {flag}. {hint}'hapagent quantities' lists the quantities.")
        if not equals and kind != "switch" and not follows:
            raise UsageError(f"{flag} needs a value.")
        given = value if equals else True if kind == "switch" else waiting.pop(0)
        if kind == "list":
            inputs.setdefault(name, []).append(given)
        elif inputs.setdefault(name, given) != given:
            raise UsageError(f"{flag} is given twice. To sweep it, write '{inputs[name]}, {given}'.")
    return rest + waiting, words, inputs


def refuse_others(study: "Study", inputs: Mapping[str, Any]) -> None:
    """Or another study's option, such as --wind, could be taken for a quantity's alias."""
    from hapagent.parameters.catalogue import CATALOGUE

    known = {*CATALOGUE, *(each.name for each in study.options)}
    for name in inputs.keys() - known:
        raise UsageError(f"{study.name} has no option --{name.replace('_', '-')}. Its --help lists them.")


def study_help(name: str, is_solve: bool, declared: list[str]) -> tuple[str, tuple[str, ...]]:
    """What a command's help says of its study's flags, and the study's examples."""
    if not name and not is_solve:
        return "", ()
    from hapagent.agent.describe import describe
    from hapagent.report.quantities import description_text, overview_text
    from hapagent.studies import load_study

    if not name:
        return overview_text(), ()
    about = describe(load_study(name) if is_solve else replace(_task(name), summary=""))
    options = tuple(each for each in about.options if each.name not in declared)
    inputs = tuple(
        each for each in about.inputs if name != "cfd.read" or each.group != "hull"
    )  # a case's own
    return description_text(replace(about, options=options, inputs=inputs)), about.study.examples


def every_flag() -> list[str]:
    from hapagent.parameters.catalogue import CATALOGUE

    return sorted({each.flag for each in CATALOGUE.values()} | {each.flag for each in _options()})


def every_name(ctx: typer.Context) -> list[str]:
    from hapagent.parameters.catalogue import CATALOGUE
    from hapagent.studies import STUDY_NAMES

    return [*STUDY_NAMES, *sorted(each.flag[2:] for each in CATALOGUE.values())]


def _options() -> Iterator["Option"]:
    """Those that take least to import come first."""
    from hapagent.engine.request import QUERY_OPTIONS
    from hapagent.models import OPTIONS
    from hapagent.studies import STUDY_NAMES, load_study

    yield from (*QUERY_OPTIONS, *OPTIONS)
    yield from (option for name in STUDY_NAMES for option in load_study(name).options)
    yield from (option for name in _TASKS for option in _task(name).options)


def _task(module: str) -> "Study":
    return import_module(f"hapagent.studies.{module}").STUDY
