"""The flags of a study, derived from its declaration."""

import click

from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.options import Option
from hapagent.studies.study import Study


def study_flags(study: Study) -> list[click.Parameter]:
    flags: list[click.Parameter] = []
    options = {option.name for option in study.options}
    for name in dict.fromkeys((*study.parameters, *(CATALOGUE if study.queries else ()))):
        if name in options:
            continue
        parameter = CATALOGUE[name]
        unit = "" if parameter.kind.unit == "1" else f" [{parameter.kind.unit}]"
        flags.append(
            click.Option(
                [parameter.flag, name],
                metavar="VALUE",
                multiple=True,
                callback=_once,
                hidden=name not in study.parameters,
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
    if option.type == "list":
        return click.Option(
            names, multiple=True, callback=lambda ctx, flag, texts: texts or None, help=option.help
        )
    default = "" if option.default is None else f" [default: {option.default}]"
    choices = f" One of {', '.join(option.choices)}." * bool(option.choices)
    is_path = option.type in ("file", "output")
    metavar = "PATH" if is_path else "N" if option.type == "integer" else "NAME" if option.choices else "TEXT"
    return click.Option(
        names, type=click.Path() if is_path else None, metavar=metavar, help=option.help + choices + default
    )
