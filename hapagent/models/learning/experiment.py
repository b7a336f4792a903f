"""What the two learning simulations share: the experiment's size, and its statistics."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from hapagent.parameters.options import Option, Options
from hapagent.parameters.table import Table
from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.learning.intervals import mean_interval
from hapagent.validators.check import Check, expect, require

if TYPE_CHECKING:
    from hapagent.solvers.learning.qlearning import Schedule

LEARNER = "q-learning"
SCHEDULE_PARAMETERS = (
    "episodes",
    "learning_rate",
    "discount_factor",
    "exploration_start",
    "exploration_end",
    "step_decay",
)
EXPERIMENT_PARAMETERS = ("slots", *SCHEDULE_PARAMETERS, "num_seeds", "test_episodes")
SEED = Option("seed", "The first seed; the others follow it.", "integer", 0)
LEAST_TABULAR_RATE = 0.01
TIE = 1e-9  # rewards this close are equal but for rounding
MAX_TRAINING_SLOTS, MAX_TEST_SLOTS = 1e10, 4e6  # over all seeds


def schedule_of(values: Mapping[str, float]) -> "Schedule":
    from hapagent.solvers.learning.qlearning import Schedule

    episodes, *rest = (float(values[name]) for name in SCHEDULE_PARAMETERS)
    return Schedule(int(episodes), *rest)


def seeds_of(table: Table, options: Options) -> range:
    return range(options["seed"], options["seed"] + int(table["num_seeds"]))


def check_experiment(table: Table, compared: float = 0) -> Iterator[Check]:
    """compared: the episodes that a second learner trains for"""
    for purpose, name, more, most in (
        ("training", "episodes", compared, MAX_TRAINING_SLOTS),
        ("evaluation", "test_episodes", 0, MAX_TEST_SLOTS),
    ):
        row = table.row(name)
        size, both = (
            (row.value + more) * table["slots"] * table["num_seeds"],
            " for both learners" * bool(more),
        )
        yield require(
            f"{purpose} is within its limit",
            size <= most,
            f"{row}, {table.row('slots')} and {table.row('num_seeds')} make {size:,.0f} slots of "
            f"{purpose}{both}; the limit is {most:,.0f}. Lower {row.parameter.flag}, --slots or --num-seeds.",
        )
    yield expect(
        "learning rate suits a table",
        table["learning_rate"] >= LEAST_TABULAR_RATE,
        f"{table.row('learning_rate')} would suit a neural network; a table barely learns with it. Try 0.1.",
    )
    yield expect(
        "values stay bounded",
        table["discount_factor"] < 1,
        "With a discount factor of 1 the Q-values grow without bound, so the learner may not settle.",
    )


def summarise(samples: Mapping[str, FloatArray]) -> dict[str, Any]:
    """Each measure's mean over seeds, and under "ci95" the ends of its 95% interval."""
    intervals = {key: mean_interval(values) for key, values in samples.items()}
    return {
        **{key: float(mean) for key, (mean, _) in intervals.items()},
        "ci95": {key: [float(mean - half), float(mean + half)] for key, (mean, half) in intervals.items()},
    }


def standing(learner: FloatArray, rival: FloatArray) -> dict[str, Any]:
    """The learner's lead in reward, paired by seed. It wins or loses only if the interval excludes zero."""
    lead, half = map(float, mean_interval(learner - rival))
    verdict = "wins" if lead - half > TIE else "loses" if lead + half < -TIE else "ties"
    return {"learner_lead": lead, "learner_lead_ci95": [lead - half, lead + half], "learner_verdict": verdict}
