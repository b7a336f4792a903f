"""`hapagent research`."""

import sys
from pathlib import Path

import click

from hapagent.cli.answers import Delivery, delivery_options, params_option, table_option
from hapagent.cli.output import note


@click.command("research")
@click.argument("goal", nargs=-1, required=True)
@click.option("--from", "source", metavar="DOC", help="Start from this document's design.")
@table_option
@params_option
@click.option("--approve", multiple=True, metavar="NAME", help="Use the LLM's own value for this, or 'all'.")
@delivery_options
def command(
    goal: tuple[str, ...],
    source: str | None,
    table: int | None,
    params: tuple[Path, ...],
    approve: tuple[str, ...],
    delivery: Delivery,
) -> None:
    """Work a research goal into a cited, saved design. It needs an LLM.

    The LLM proposes the architecture and disciplines, gathers the papers' system models, formulates the
    problem, proposes CFD settings and revises the design. Code checks each stage.

    \b
    Example:
      hapagent research "serve 9 users from an airship that holds 20 m/s" --report design.html
    """
    from hapagent.agent.conversation.ask import Brief, consulting
    from hapagent.agent.conversation.engineer import Engineer
    from hapagent.agent.llm.research import research
    from hapagent.agent.llm.toolbox import Setting
    from hapagent.cli.ask import _confirm
    from hapagent.cli.llm import waiting

    engineer = Engineer(
        approve, _confirm if sys.stdin.isatty() and sys.stderr.isatty() else None, note, waiting
    )
    with consulting(Brief(), engineer) as chat:
        if chat is None:
            raise click.UsageError("research needs an LLM. Set one with 'hapagent llm setup'.")
        turn = research(" ".join(goal), chat, Setting(engineer.approves, source, table, params))
    assert turn.answer
    delivery.deliver(turn.answer, turn.saved.footer, turn.saved.data, question=" ".join(goal))
