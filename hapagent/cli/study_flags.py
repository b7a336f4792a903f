"""The flags of a study, derived from its declaration."""

import click

from hapagent.parameters.catalogue import CATALOGUE
from hapagent.studies.study import Option, Study


def study_flags(study: Study) -> list[click.Parameter]:
    flags: list[click.Parameter] = []
    for name in study.parameters:
        parameter = CATALOGUE[name]
        unit = "" if parameter.kind.unit == "1" else f" [{parameter.kind.unit}]"
        flags.append(
            click.Option(
                [parameter.flag, name],
                metavar="VALUE",
                multiple=True,
                callback=_once,
                help=f"{parameter.description}{unit}.",
            )
        )
    return flags + [_option_flag(option) for option in study.options]


def _once(ctx: click.Context, flag: click.Parameter, values: tuple[str, ...]) -> str | None:
    if len(set(values)) > 1:
        raise click.BadParameter(f"it is given twice. To sweep it, write '{'; '.join(values)}'.")
    return values[0] if values else None


def _option_flag(option: Option) -> click.Option:
    names = [option.flag, option.name]
    if option.type == "switch":
        return click.Option(names, is_flag=True, default=None, help=option.help)
    kind = {"file": click.Path(), "output": click.Path(), "integer": click.INT}.get(option.type)
    default = "" if option.default is None else f" [default: {option.default}]"
    choices = click.Choice(option.choices, case_sensitive=False) if option.choices else None
    if len("|".join(option.choices)) > 60:  # too wide for the column of flags
        listed = f"{option.help} One of {', '.join(option.choices)}.{default}"
        return click.Option(names, type=choices, metavar="NAME", help=listed)
    return click.Option(names, type=choices or kind, help=option.help + default)
