"""An answer's table as the design for another request."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace

from hapagent.engine.evaluate import Evaluation
from hapagent.engine.plan import missing_from, simulation_in
from hapagent.engine.problem import Problem
from hapagent.parameters.options import Options
from hapagent.parameters.table import SOLVED, TARGET, Row, Table


def reopened(layers: Sequence[Table], sought: Collection[str], options: Options) -> tuple[Table, ...]:
    """sought: the quantities that the new request asks for"""
    return tuple(
        _with_edits(_with_solutions(layer, layers[index + 1 :], sought), options)
        for index, layer in enumerate(layers)
    )


def _with_solutions(layer: Table, above: Sequence[Table], sought: Collection[str]) -> Table:
    """A solution is sought again if it is asked for again. Otherwise it stands, without its target."""
    targets = [row for row in layer if row.note == TARGET]
    for row in (row for row in layer if row.origin == "derived" and row.note.startswith(SOLVED)):
        own = [target for target in targets if _is_named(target, row.note)]
        again = row.name in sought or any(target.parameter.fixes == row.name for target in own)
        if again and not any(higher.from_user(row.name) for higher in above):
            layer = layer.without(row.name)
        else:
            layer = layer.without(*(target.name for target in own)).with_rows([replace(row, origin="user")])
    return layer


def _is_named(target: Row, note: str) -> bool:
    """By its label, or by its name in plain words, as in older tables."""
    return target.parameter.label in note or target.name.replace("_", " ") in note


def _with_edits(layer: Table, options: Options) -> Table:
    """An assumed value that the layer's other rows would not give was edited, and counts as the user's."""
    edited = (row for row in differing(layer, options) if row.origin != "derived")
    return layer.with_rows(replace(row, origin="user", note=f"saved as {row.origin}") for row in edited)


def differing(layer: Table, options: Options) -> list[Row]:
    """The rows that a relation filled in, and that it does not give from the layer's other rows.

    The layer may have been saved with these options, or with none.
    """

    def follows(row: Row, options: Options) -> bool:
        problem = Problem(lambda table, options: [row.name], (layer, Table()), options)
        plan = problem.plan
        if not plan[row.name].by or missing_from(plan) or simulation_in(plan):
            return True
        return math.isclose(
            Evaluation(problem.planner, plan, {}).compute()[row.name], row.value, rel_tol=1e-6
        )

    filled = (row for row in layer if row.origin in ("derived", "assumed"))
    return [row for row in filled if not follows(row, options) and not follows(row, {})]
