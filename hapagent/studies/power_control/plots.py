"""The power-control study's figures, among them each kind in the paper's Figs. 2 to 7."""

from collections.abc import Iterator, Sequence

import numpy as np

from hapagent.models.learning.device_results import levels_used
from hapagent.models.learning.device_trial import Trial
from hapagent.models.learning.experiment import LEARNER
from hapagent.models.learning.measures import Measure
from hapagent.solvers.learning.device import BATTERY, DELIVERED, REWARD
from hapagent.studies.learning import banded, distribution, policy_plot, training_series
from hapagent.studies.outcome import Heatmap, Plot, Series


def plots(trial: Trial, measures: Sequence[Measure], seed_index: int) -> tuple[Plot | Heatmap, ...]:
    rewards = {name: record.by_episode[..., REWARD].mean(axis=1) for name, record in trial.records.items()}
    curve = training_series("Q-learning, still exploring", trial.trainings, REWARD)
    return (
        policy_plot("reward", "Mean reward", "Reward per slot", rewards),
        *(plot for measure in measures for plot in _of_measure(trial, measure, measure is measures[0])),
        _cumulative(trial, measures[0]),
        *_battery(trial),
        Plot("training", "Training", "Episode", "Reward per slot", (curve,)),
        _policy_map(trial, seed_index),
    )


def _slots(trial: Trial) -> np.ndarray:
    return np.arange(1.0, trial.device.slots + 1)


def _of_measure(trial: Trial, measure: Measure, is_efficiency: bool) -> Iterator[Plot]:
    """Its mean, its course over an episode, and its distribution."""
    records, slots = trial.records.items(), _slots(trial)
    means = {name: measure.of(record.by_episode.mean(axis=1)) for name, record in records}
    unit, size = measure.unit_for(float(means["optimal"].mean()))
    slug, axis = measure.label.lower().replace(" ", "-"), f"{measure.label} ({unit})"

    def shown(values: np.ndarray) -> np.ndarray:
        return np.where(np.isfinite(values), values / size, np.nan)

    yield policy_plot(
        slug, f"Mean {measure.label.lower()}", axis, {name: shown(v) for name, v in means.items()}
    )
    courses = {
        name: record.by_slot.cumsum(axis=1) / slots[:, np.newaxis] if measure.running else record.by_slot
        for name, record in records
    }
    first = int(measure.running and len(slots) > 1)  # the first slot has had no packet to send
    series = tuple(
        banded(name, slots[first:], shown(measure.of(course[:, first:]))) for name, course in courses.items()
    )
    yield Plot(
        f"{slug}-over-time",
        f"{measure.label} {'so far' if measure.running else 'in each slot'}",
        "Slot",
        axis,
        series,
    )
    by_slot = is_efficiency and trial.device.published
    series = tuple(
        distribution(name, shown(record.slot_efficiency if by_slot else measure.of(record.by_episode)))
        for name, record in records
    )
    yield Plot(
        f"{slug}-distribution",
        f"{measure.label} over {'slots' if by_slot else 'episodes'}",
        axis,
        "Cumulative share",
        series,
    )


def _cumulative(trial: Trial, efficiency: Measure) -> Plot:
    """As published, the sum of eq. 15. Physically a sum of ratios means nothing, so it sums the bits."""
    sums = {name: record.by_slot.cumsum(axis=1) for name, record in trial.records.items()}
    if trial.device.published:
        title, axis = "Cumulative efficiency", f"Sum of efficiency ({efficiency.units[0][0]})"
        totals = {name: efficiency.of(total) for name, total in sums.items()}
    else:
        title, axis = "Cumulative delivery", "Delivered (kbit)"
        totals = {
            name: total[..., DELIVERED] * trial.table["packet_size"] / 1e3 for name, total in sums.items()
        }
    return Plot(
        "cumulative", title, "Slot", axis, tuple(banded(name, _slots(trial), v) for name, v in totals.items())
    )


def _battery(trial: Trial) -> Iterator[Plot]:
    if capacity := trial.device.capacity:
        series = tuple(
            banded(name, _slots(trial), 100 * record.by_slot[..., BATTERY] / capacity)
            for name, record in trial.records.items()
        )
        yield Plot("battery", "Battery charge", "Slot", "Charge (%)", series)


def _policy_map(trial: Trial, seed_index: int) -> Plot | Heatmap:
    device = trial.device
    power = 1e3 * np.take(device.power, levels_used(device, trial.records[LEARNER].policies[seed_index]))
    queue, title = np.arange(device.queue_size + 1.0), "The learned policy"
    if not device.capacity:
        return Plot(
            "policy",
            title,
            "Packets queued",
            "Transmit power (mW)",
            (Series(LEARNER, queue, power[0], style="points"),),
        )
    battery = 100 * np.arange(device.capacity + 1) / device.capacity
    return Heatmap(
        "policy", title, "Packets queued", "Battery (%)", "Transmit power (mW)", queue, battery, power
    )
