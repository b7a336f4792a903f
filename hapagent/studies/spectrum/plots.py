"""The spectrum study's figures, among them each kind in the paper's Figs. 2 to 5."""

from collections.abc import Iterator, Mapping

import numpy as np

from hapagent.models.learning.band_trial import Record
from hapagent.models.learning.experiment import LEARNER
from hapagent.solvers.learning.band import FAIRNESS, INTERFERENCE, NTN_LOAD, REWARD, THROUGHPUT, TN_LOAD
from hapagent.studies.learning import banded, distribution, policy_plot, training_series
from hapagent.studies.outcome import Heatmap, Plot, Series

SAMPLE_STATES, HISTOGRAM_BINS = 5, 25
_INTERFERENCE = "Interference (% of load)"
_CURVES = (
    (REWARD, "reward", "Reward per slot"),
    (THROUGHPUT, "throughput", "Throughput (Mbit/s)"),
    (FAIRNESS, "fairness", "Jain's index"),
)


def plots(records: Mapping[str, Record]) -> tuple[Plot | Heatmap, ...]:
    rewards = {name: record.by_episode[..., REWARD].mean(axis=1) for name, record in records.items()}
    return (
        policy_plot("reward", "Mean reward", "Reward per slot", rewards),
        *_training(records),
        *_channel_use(records[LEARNER]),
        *_values(records[LEARNER]),
        *_interference(records),
    )


def _count_to(last: int) -> np.ndarray:
    return np.arange(1.0, last + 1)


def _training(records: Mapping[str, Record]) -> Iterator[Plot]:
    """Figs. 2 and 5a."""
    learners = {name: record.trainings for name, record in records.items() if record.trainings}
    for measure, word, axis in _CURVES:
        series = tuple(training_series(name, runs, measure) for name, runs in learners.items())
        yield Plot(f"training-{word}", f"{word.capitalize()} during training", "Episode", axis, series)
    loads = tuple(
        training_series(name, learners[LEARNER], measure)
        for name, measure in (("TN", TN_LOAD), ("NTN", NTN_LOAD))
    )
    yield Plot("training-load", "Load during training", "Episode", "Mean load (%)", loads)


def _channel_use(learner: Record) -> Iterator[Plot | Heatmap]:
    """Fig. 3."""
    use, axis = 100 * learner.channel_use, "Share of slots (%)"
    channels = _count_to(use.shape[2])
    bars = banded(
        "Mean and 95% interval", [f"{channel:.0f}" for channel in channels], use.mean(axis=1), "bars"
    )
    yield Plot("channel-use", "Channels that Q-learning chooses", "Channel", axis, (bars,))
    title = "Channel choice in the first seed's tests"
    yield Heatmap(
        "channel-choice", title, "Test episode", "Channel", axis, _count_to(use.shape[1]), channels, use[0].T
    )


def _values(learner: Record) -> Iterator[Plot]:
    """Fig. 4, for the first seed. States that training never reached are left out."""
    q, visits = learner.trainings[0].q, learner.trainings[0].visits.sum(axis=1)
    commonest = np.argsort(-visits, kind="stable")[:SAMPLE_STATES]
    series = tuple(
        Series(f"State {state}", _count_to(q.shape[1]), q[state]) for state in commonest if visits[state]
    )
    yield Plot("q-values", "Q-values in the commonest states", "Channel", "Q-value", series)
    counts, edges = np.histogram(q.max(axis=1)[visits > 0], HISTOGRAM_BINS)
    bars = Series("Visited states", (edges[:-1] + edges[1:]) / 2, counts.astype(float), style="bars")
    yield Plot("q-histogram", "Highest Q-value of each state", "Highest Q-value", "States", (bars,))


def _interference(records: Mapping[str, Record]) -> Iterator[Plot]:
    """Figs. 5b and 5c."""
    levels = {name: record.by_episode[..., INTERFERENCE] for name, record in records.items()}
    low, median, high = np.array([np.quantile(level, (0.25, 0.5, 0.75)) for level in levels.values()]).T
    box = Series("Median and quartiles", list(levels), median, (low, high), "bars")
    yield Plot("interference", "Interference over test episodes", "Policy", _INTERFERENCE, (box,))
    series = tuple(distribution(name, level) for name, level in levels.items())
    yield Plot(
        "interference-distribution",
        "Interference over test episodes",
        _INTERFERENCE,
        "Cumulative share",
        series,
    )
    episodes = _count_to(levels[LEARNER].shape[1])
    tests = [Series(name, episodes, levels[name][0], style="points") for name in (LEARNER, "random")]
    means = [
        Series(f"{s.label} mean", episodes, np.full_like(episodes, np.mean(s.y)), style="dashed")
        for s in tests
    ]
    yield Plot(
        "interference-tests",
        "Interference in the first seed's tests",
        "Test episode",
        _INTERFERENCE,
        (*tests, *means),
    )
