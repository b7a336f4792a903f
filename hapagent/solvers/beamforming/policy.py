"""The default policy: the most users first, then the most bits a joule over everyone who is served."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.beamforming.admission import MAX_GROWN, Ladder, growing, thinning
from hapagent.solvers.beamforming.downlink import Allocation, Downlink, Indices, silence
from hapagent.solvers.beamforming.duality import Beams, Outlook, least_power
from hapagent.solvers.beamforming.efficiency import most_efficient_from
from hapagent.solvers.beamforming.published import ZeroForcing, q3e_powers, zero_forcing

#: Guesses at the best beams' gain: the least that is taken from zero forcing, and one without it.
START_GAIN, CROWDED_GAIN = 1e-4, 1e-2


class Policy:
    """It keeps what does not depend on the budget, so one serves many budgets.

    The published policy is among its candidates, so on the same link it is never the worse of the two.
    """

    def __init__(self, link: Downlink) -> None:
        self.link = link

    @cached_property
    def published(self) -> ZeroForcing | None:
        return zero_forcing(self.link)

    @cached_property
    def _everyone(self) -> Beams | None:
        return self._from_zero_forcing(np.arange(len(self.link.noise)))

    def _from_zero_forcing(self, users: Indices) -> Beams | None:
        link, zf = self.link, self.published
        gain = np.maximum(link.noise / zf.noise, START_GAIN) if zf else np.full_like(link.noise, CROWDED_GAIN)
        return least_power(link, users, link.demand[users], Outlook(gain, np.zeros_like(gain)))

    @cached_property
    def _ladders(self) -> tuple[Ladder, ...]:
        link, users = self.link, np.flatnonzero(self.link.within_reach)
        return (
            Ladder(link, lambda: thinning(link, users, self._everyone), min(len(users), len(link.noise) - 1)),
            Ladder(link, lambda: growing(link, users), min(len(users), len(link.noise) - 1, MAX_GROWN)),
        )

    @property
    def power_for_all(self) -> float:
        """The least power that satisfies every user [W]; infinite if none does."""
        return self._everyone.total if self._everyone else np.inf

    def admitted(self, budgets: FloatArray) -> Indices:
        """How many users each budget [W] satisfies."""
        counts = np.where(budgets >= self.power_for_all, len(self.link.noise), 0)
        if self.published:
            counts = np.maximum(counts, self.published.admitted(budgets))
        for ladder in self._ladders:
            counts = ladder.climb(budgets, counts)
        return counts

    def allocate(self, budget: float) -> Allocation:
        """The most users satisfied on a budget [W], and then the most bits a joule."""
        if budget <= 0:
            return silence(self.link)
        count, start = self._start(budget)
        best = self._improved(start, budget)
        if not self.published:
            return best
        published = self.published.allocation(q3e_powers(self.published, budget))
        if best.merit >= published.merit:
            return best
        rival = self._improved(self._from_zero_forcing(self.published.order[:count]), budget)
        return max(rival, published, key=lambda allocation: allocation.merit)

    def fastest(self, budget: float, efficient: Allocation | None = None) -> Allocation:
        """As many users satisfied, and then the highest sum rate: the best efficiency if power were free.

        efficient: what `allocate` gives, if it is at hand
        """
        efficient, start = efficient or self.allocate(budget), self._start(budget)[1]
        if not start or start.total >= budget:
            return efficient
        free = replace(self.link, overhead=1e6 * max(budget, self.link.overhead))
        found = replace(most_efficient_from(free, start, budget), link=self.link)
        return max(found, efficient, key=lambda each: (each.merit[0], each.rate.sum()))

    def _start(self, budget: float) -> tuple[int, Beams | None]:
        """How many users a budget satisfies, and the cheapest beams that are known for so many."""
        count = int(self.admitted(np.array([budget]))[0])
        if count == len(self.link.noise):
            return count, self._everyone
        return count, min(self._ladders, key=lambda ladder: ladder.cost(count)).beams(count)

    def _improved(self, start: Beams | None, budget: float) -> Allocation:
        if start is None or start.total > budget:
            return silence(self.link)
        return most_efficient_from(self.link, start, budget)
