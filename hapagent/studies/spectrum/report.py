"""What the spectrum study reports of its trial."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from hapagent.engine.solve import Result
from hapagent.models.learning.band_trial import PUBLISHED_LEARNER, Record
from hapagent.models.learning.experiment import LEARNER
from hapagent.parameters.numbers import format_number
from hapagent.parameters.units import DATA_RATE
from hapagent.studies.learning import (
    ranked,
    reward_cell,
    reward_decimals,
    verdict_sentence,
)
from hapagent.studies.outcome import Grid, Outcome
from hapagent.studies.spectrum.plots import plots

UPDATES_PER_ENTRY = 10  # fewer leave much of a table unlearned


def present(result: Result) -> Outcome:
    assert result.model.run
    results, records = result.model.run.results, result.model.run.detail
    policies = {policy["name"]: policy for policy in results["policies"]}
    cautions = (*_undertrained(records[LEARNER]), *_cautions(policies))
    return Outcome(_headline(policies), results, (_grid(results["policies"]),), cautions, plots(records))


def _headline(policies: Mapping[str, dict[str, Any]]) -> str:
    learned, random, decimals = (
        policies[LEARNER],
        policies["random"],
        reward_decimals(list(policies.values())),
    )
    state = (
        "Knowing which channels are emptiest" if PUBLISHED_LEARNER in policies else "With the paper's state"
    )
    return (
        f"{verdict_sentence(list(policies.values()))} "
        f"{state}, it earns {reward_cell(learned, decimals)} a slot and "
        f"carries {DATA_RATE.format(learned['throughput_bps'])}, against {reward_cell(random, decimals)} and "
        f"{DATA_RATE.format(random['throughput_bps'])} for random choice."
    )


def _grid(policies: Sequence[dict[str, Any]]) -> Grid:
    decimals = reward_decimals(policies)
    rows = tuple(
        (
            policy["name"],
            reward_cell(policy, decimals),
            format_number(policy["throughput_bps"] / 1e6, keep_zeros=True),
            f"{policy['fairness']:.2f}",
            f"{policy['interference_percent']:.1f}",
            f"{policy['busiest_channel_share']:.0%}",
        )
        for policy in ranked(policies, "mean_reward")
    )
    return Grid(("policy", "reward", "Mbit/s", "Jain", "interference", "top channel"), rows)


def _undertrained(learner: Record) -> Iterator[str]:
    visits = learner.trainings[0].visits
    if visits.sum() < UPDATES_PER_ENTRY * visits.size:
        yield (
            f"The learner's table has {visits.size:,} entries and got {visits.sum():,.0f} updates, "
            "which is few. More --episodes may help."
        )


def _cautions(policies: Mapping[str, dict[str, Any]]) -> Iterator[str]:
    yield "Rewards are per slot, with their 95% interval over seeds."
    papers, random = policies.get(PUBLISHED_LEARNER, policies[LEARNER]), policies["random"]
    if papers["mean_reward"] < random["mean_reward"]:
        yield (
            f"The paper's learner ({papers['name']}) earns less than random choice: its state does not show "
            "which channel is free."
        )
    yield (
        "The paper does not say how loads evolve or what throughput is. This environment is a "
        "reconstruction, so compare policies within it, not with a real network."
    )
