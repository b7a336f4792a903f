"""`hapagent ask`."""

import sys
from functools import cache
from pathlib import Path
from typing import Any

import click

from hapagent.cli.answers import Delivery, delivery_options, params_option, table_option
from hapagent.cli.output import note
from hapagent.report.plain import printable, wrap


class Ask(click.Command):
    """It takes the flags of every study, since only the question tells which study is meant."""

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        own = super().get_params(ctx)
        return [
            *own,
            *(flag for flag in _every_study_flag() if flag.name not in {param.name for param in own}),
        ]


@cache
def _every_study_flag() -> list[click.Parameter]:
    """As plain text: studies that share an option need not share its choices, and each checks its own."""
    from hapagent.cli.study_flags import study_flags
    from hapagent.studies import STUDY_NAMES, load_study

    flags = {flag.name: flag for name in STUDY_NAMES for flag in study_flags(load_study(name))}
    return [
        click.Option(
            [*flag.opts, str(name)],
            is_flag=getattr(flag, "is_flag", False) or None,
            default=None,
            hidden=True,
        )
        for name, flag in flags.items()
    ]


@click.command("ask", cls=Ask)
@click.argument("question", nargs=-1, metavar="[QUESTION]")
@click.option("--from", "source", metavar="DOC", help="Take the design from this document, or 'reference'.")
@table_option
@params_option
@click.option("--resume", is_flag=True, help="Go on from the last question asked in this workspace.")
@click.option(
    "--approve",
    multiple=True,
    metavar="NAME",
    help="Use this value, or 'all', though only an LLM vouches for it.",
)
@click.option("--cross-check", is_flag=True, help="Have the LLM reread the settled values too.")
@click.option("--no-llm", is_flag=True, help="Do without the LLM, even if one is set.")
@delivery_options
def command(
    question: tuple[str, ...],
    source: str | None,
    table: int | None,
    params: tuple[Path, ...],
    resume: bool,
    approve: tuple[str, ...],
    cross_check: bool,
    no_llm: bool,
    delivery: Delivery,
    **inputs: Any,
) -> None:
    """Answer a question from the library and the solvers.

    With no question it holds a conversation, at the prompt or from a pipe. It also takes the flags of the
    study that the question asks for, which `hapagent solve STUDY --help` lists.

    \b
    Examples:
      hapagent ask "propulsion at 20 km"
      hapagent ask "how many kW to hold station in a 40 knot wind at 65,000 ft?"
      hapagent ask "how many of my users can be served?" --users users.csv
      hapagent ask --resume "and at 25 m/s?"
      hapagent ask
    """
    from hapagent.agent.conversation.ask import Brief
    from hapagent.agent.conversation.engineer import Engineer
    from hapagent.agent.conversation.turns import Conversation
    from hapagent.cli import dialogue
    from hapagent.cli.llm import waiting

    at_terminal = sys.stdin.isatty() and sys.stderr.isatty()
    brief = Brief(source, table, params, {} if question else inputs, not no_llm, cross_check, delivery.force)
    conversation = Conversation(
        brief,
        Engineer(
            approve,
            _confirm if at_terminal else None,
            note,
            waiting,
            (),
            dialogue.supply if at_terminal else None,
        ),
        resume=resume,
    )
    if question:
        dialogue.answer_one(conversation, " ".join(question), inputs, delivery)
    elif sys.stdin.isatty():
        dialogue.answer_prompt(conversation, delivery)
    else:
        dialogue.answer_pipe(conversation, delivery)


@cache
def _confirm(question: str) -> bool:
    """Cached, so that a conversation puts each reading to the engineer once."""
    return click.confirm(printable(wrap(question)), default=False, err=True)
