"""`hapagent fit`: the propeller-efficiency map from samples."""

from pathlib import Path
from typing import Any

import click

from hapagent.cli.answers import Delivery, delivery_options, params_option, table_option
from hapagent.cli.cfd import StudyCommand
from hapagent.outputs import as_output


@click.command("fit", cls=StudyCommand, module="fit", without=("samples",))
@click.argument("samples", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the map to this JSON file, in place of storing it as a table.",
)
@params_option
@table_option
@delivery_options
def command(samples: Path, output: Path | None, delivery: Delivery, **inputs: Any) -> None:
    """Fit the propeller-efficiency map to CFD or test samples.

    SAMPLES is a CSV of airspeed and efficiency. The map is c - alpha V^-beta. It is stored with its error and
    its source, for propulsion, budget and q3e to use.

    \b
    Examples:
      hapagent fit samples.csv --altitude 19km --hull-length 120 --hull-diameter 30
      hapagent fit samples.csv -o map.json
      hapagent solve propulsion --params map.json
    """
    from hapagent.agent.fit import check_map_file, fit_samples, keep_map

    file = as_output(output, delivery.force, [samples, *inputs["params"]]) if output else None
    if file:
        check_map_file(file)
    answer = fit_samples(samples, **inputs)
    number = keep_map(answer, file)
    use = f"--params {output}" if output else f"--table {number}"
    delivery.deliver(answer, f"Saved. Use it with {use}.", {"table": number})
