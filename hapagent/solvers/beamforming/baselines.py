"""The paper's baselines that need no training (section V-A). All use its zero-forcing beams."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.beamforming.published import ZeroForcing
from hapagent.solvers.beamforming.waterfilling import fill_between, most_efficient

LEAST_SPENT = 0.03  # of the budget or the overhead; searches cover from there to the whole budget
ARCHIVE, ANTS, GENERATIONS = 50, 25, 300
LOCALITY, EVAPORATION = 0.2, 0.85  # ACOR's q and ξ


def qos_powers(zf: ZeroForcing, budget: float) -> FloatArray:
    """As many users as possible get just their rate, and the rest of the budget is not spent."""
    admitted, powers = zf.order[: zf.admitted(budget)], np.zeros_like(zf.floor)
    powers[admitted] = zf.floor[admitted]
    return powers


def max_rate_powers(zf: ZeroForcing, budget: float) -> FloatArray:
    """Water-filling of the whole budget, blind to what users ask for."""
    return fill_between(zf.noise, np.zeros_like(zf.floor), zf.top, budget)


@dataclass(frozen=True)
class WeightedProblem:
    """Eq. 27a, ω EE + (1 − ω) |Q|/K, as a search over the unit cube.

    The paper gives EE no scale, so it is divided by the most that the budget allows.
    """

    zf: ZeroForcing
    budget: float
    weight: float

    @property
    def dimensions(self) -> int:
        return len(self.zf.floor) + 1

    def powers(self, point: FloatArray) -> FloatArray:
        """The first coordinate sets the power spent, on a log scale; the rest are relative amplitudes."""
        least = LEAST_SPENT * min(self.budget, self.zf.link.overhead)
        spent, shares = least * (self.budget / least) ** point[..., :1], point[..., 1:] ** 2 + 1e-12
        return spent * shares / shares.sum(axis=-1, keepdims=True)

    def score(self, point: FloatArray) -> FloatArray:
        powers = self.powers(point)
        efficiency = self._efficiency(powers) / self._best_efficiency
        return self.weight * efficiency + (1 - self.weight) * (powers >= self.zf.floor).mean(axis=-1)

    def _efficiency(self, powers: FloatArray) -> FloatArray:
        powers = np.minimum(powers, self.zf.top)
        rate = self.zf.link.fading.capacity(powers / self.zf.noise).sum(axis=-1)
        return rate / (self.zf.link.overhead + powers.sum(axis=-1))

    @cached_property
    def _best_efficiency(self) -> FloatArray:
        zf = self.zf
        return self._efficiency(most_efficient(zf.noise, 0 * zf.floor, zf.link.overhead, self.budget))


def acor_powers(problem: WeightedProblem, seed: int) -> FloatArray:
    """Ant colony optimisation for continuous domains. Each ant picks an archived point, better ones more
    often, and draws about it as widely as the archive is spread."""
    rng = np.random.default_rng(seed)
    odds = np.exp(-0.5 * (np.arange(ARCHIVE) / (LOCALITY * ARCHIVE)) ** 2)
    archive = rng.random((ARCHIVE, problem.dimensions))
    scores = problem.score(archive)
    for _ in range(GENERATIONS):
        ranked = np.argsort(-scores, kind="stable")[:ARCHIVE]
        archive, scores = archive[ranked], scores[ranked]
        guides = archive[rng.choice(ARCHIVE, ANTS, p=odds / odds.sum())]
        spread = EVAPORATION * np.abs(guides[:, None] - archive).sum(axis=1) / (ARCHIVE - 1)
        ants = np.clip(rng.normal(guides, spread), 0, 1)
        archive, scores = np.vstack([archive, ants]), np.append(scores, problem.score(ants))
    return problem.powers(archive[scores.argmax()])
