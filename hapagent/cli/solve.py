"""`hapagent solve`: one subcommand a study."""

from pathlib import Path
from typing import Any

import click

from hapagent.cli.answers import Delivery, delivery_options, params_option, table_option


class Studies(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        from hapagent.studies import STUDY_NAMES

        return list(STUDY_NAMES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        return study_command(cmd_name)


def study_command(name: str) -> click.Command:
    from hapagent.cli.study_flags import study_flags
    from hapagent.studies import load_study

    study = load_study(name)
    examples = "\n".join(f"  {example}" for example in study.examples)

    @click.command(name, params=study_flags(study), help=f"{study.summary}\n\n\b\nExamples:\n{examples}")
    @params_option
    @table_option
    @click.option("--rank", is_flag=True, help="Rank the inputs by their effect on the main result.")
    @click.option("--jobs", type=click.IntRange(1), help="Worker processes for a sweep or a ranking.")
    @delivery_options
    def run(
        params: tuple[Path, ...],
        table: int | None,
        rank: bool,
        jobs: int | None,
        delivery: Delivery,
        **inputs: Any,
    ) -> None:
        from hapagent.agent.direct import solve_study
        from hapagent.agent.versions import Saved, save_run
        from hapagent.store.records import Records

        answer = solve_study(name, inputs, table, params, rank=rank, jobs=jobs, force=delivery.force)
        saved = save_run(answer, answer.citations, f"solve {name}") if Records().exists() else Saved()
        delivery.deliver(answer, saved.footer, saved.data)

    return run


@click.group("solve", cls=Studies)
def command() -> None:
    """Run a study with no LLM, index or network.

    A value may carry a unit. A bare number is in SI, and an angle is in degrees. It may also be a range, a
    list, or a value with bounds.

    \b
    Examples:
      hapagent solve propulsion --altitude 20km --airspeed 25
      hapagent solve propulsion --airspeed 5:25:1 --altitude 18,20,22km --csv
      hapagent solve propulsion --airspeed 20 --motor-efficiency '85% ± 3%'
    """
