"""What the power-control study reports of its trial."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from hapagent.engine.solve import Result
from hapagent.models.learning.device_results import levels_used
from hapagent.models.learning.device_trial import Trial
from hapagent.models.learning.measures import Measure, measures_of
from hapagent.parameters.options import Options
from hapagent.parameters.units import POWER
from hapagent.studies.learning import (
    ranked,
    reward_cell,
    reward_decimals,
    verdict_sentence,
)
from hapagent.studies.outcome import Grid, Outcome
from hapagent.studies.power_control.export import export_policy
from hapagent.studies.power_control.plots import plots
from hapagent.studies.words import listed

WEAK_LINK = 0.5  # outage at full power
POOR_LEARNING = 0.95  # of the gap


def present(result: Result) -> Outcome:
    assert result.model.run
    results, trial, options = result.model.run.results, result.model.run.detail, result.model.options
    measures, policies = measures_of(trial.table, published=trial.device.published), results["policies"]
    if options["export"]:
        export_policy(results["learned_policy"], options["export"])
    return Outcome(
        " ".join(
            [
                _best_rule(trial),
                _gap_sentence(results),
                _service(results, measures),
                verdict_sentence(policies),
            ]
        ),
        results,
        (_grid(policies, measures),),
        tuple(_cautions(trial, results, options)),
        plots(trial, measures, results["learned_policy"]["seed"] - options["seed"]),
    )


def _best_rule(trial: Trial) -> str:
    """The optimum's choice in the first slot, by queue length."""
    device = trial.device
    levels = levels_used(device, trial.records["optimal"].policies[0][0])[-1]
    first = 0 if device.published else 1
    runs = [(level, list(run)) for level, run in groupby(range(first, len(levels)), levels.__getitem__)]
    parts = []
    for level, queues in runs:
        span = f"{queues[0]}" + (
            " or more" if queues[-1] == device.queue_size else f"–{queues[-1]}" * (len(queues) > 1)
        )
        parts.append((POWER.format(device.power[level]) if level else "silence", span))
    rule = listed([f"{power} with {span}" for power, span in parts]) + " packets queued"
    when = "On a full battery, the" if device.capacity else "The"
    return f"{when} best policy is {rule if len(parts) > 1 else parts[0][0] + ' whatever the queue'}."


def _service(results: dict[str, Any], measures: Sequence[Measure]) -> str:
    delivery, delay, life = (measure.format(results[measure.key]) for measure in measures[3:])
    wait = f", with a mean delay of {delay}" * bool(results["delivery_ratio"] > WEAK_LINK)
    return f"Its policy delivers {delivery} of packets{wait}. Battery life is {life}."


def _gap_sentence(results: dict[str, Any]) -> str:
    if np.isnan(results["gap_closed"]):
        return "No choice of power changes the reward here."
    by_seed = results["gap_closed_by_seed"]
    return (
        f"Q-learning gets {results['gap_closed']:.1%} of the way from random choice to that optimum "
        f"({min(by_seed):.1%} on the worst of {len(by_seed)} seeds)."
    )


def _grid(policies: Sequence[dict[str, Any]], measures: Sequence[Measure]) -> Grid:
    efficiency, _, _, delivery, delay, life = measures
    decimals, (unit, size) = reward_decimals(policies), efficiency.unit_for(policies[0][efficiency.key])
    rows = tuple(
        (
            policy["name"],
            reward_cell(policy, decimals),
            "none" if np.isnan(policy["gap_closed"]) else f"{policy['gap_closed']:z.1%}",
            f"{policy[efficiency.key] / size:#.3g}".rstrip("."),
            *(
                measure.format(policy[measure.key]).removesuffix(" slots")
                for measure in (delivery, delay, life)
            ),
        )
        for policy in ranked(policies, "expected_reward")
    )
    return Grid(("policy", "reward", "of gap", unit, "arrive", "delay", "battery"), rows)


def _cautions(trial: Trial, results: dict[str, Any], options: Options) -> Iterator[str]:
    yield "Rewards are per slot, with their 95% interval over seeds. Policies are ranked by exact rewards."
    if results["gap_closed"] < POOR_LEARNING:
        yield "The learner falls well short of the optimum here. More --episodes may help."
    if options["export"] and (untrained := results["learned_policy"]["untrained_states"]):
        yield (
            f"Training left {untrained} states of the exported policy with an action untried, and the device "
            "may stay silent in them. Raise --episodes before you deploy it."
        )
    if trial.device.published:
        yield (
            "The printed model has no path loss and rewards sending on an empty queue, so its efficiency is "
            "not realistic. Delay and battery life are in slots."
        )
        return
    if "packet_interval" in trial.table and (slot := trial.table.row("slot_duration")).origin == "assumed":
        yield f"The delay rests on an assumed {slot:value} between tries: set --slot-duration."
    if trial.device.outage[-1] > WEAK_LINK:
        yield f"The link is weak: even full power loses {trial.device.outage[-1]:.0%} of packets."
    yield (
        "Blockage and fading are drawn anew in each slot; a fixed device may stay blocked "
        "(--los-probability 0). Battery life is the radio's alone, with no self-discharge."
    )
