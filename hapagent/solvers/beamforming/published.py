"""Q3E as published: zero forcing toward every user, greedy admission, then P1 or P2 (eqs. 25-33).

The unknowns are the beams' powers x = ‖p w‖², in which P1 and P2 are concave over affine.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hapagent.solvers.arrays import FloatArray, Floats
from hapagent.solvers.beamforming.downlink import RATE_TOLERANCE, Allocation, Downlink, Indices
from hapagent.solvers.beamforming.positive import inverse_of
from hapagent.solvers.beamforming.waterfilling import most_efficient

MAX_NULLING_LOSS = 1e11  # ‖w‖² above this leaves double precision too few digits

#: Solves P1 or P2: (noise, floor, overhead, budget) -> powers, with the arguments of `most_efficient`.
Optimiser = Callable[[FloatArray, FloatArray, float, float], FloatArray]


@dataclass(frozen=True)
class ZeroForcing:
    """noise: the beam power that gives each user an SNR of 1 [W]
    floor: the beam power that satisfies it, eq. 28 [W]
    """

    link: Downlink
    noise: FloatArray
    floor: FloatArray

    @cached_property
    def top(self) -> FloatArray:
        """The beam power that gives the top rate [W]. The paper has no such rate, so its methods do not plan
        for one: they only leave out the users who ask for more, and the power that would be wasted."""
        return self.noise * self.link.top_signal(np.zeros_like(self.noise))

    @cached_property
    def order(self) -> Indices:
        """Cheapest first, eq. 31."""
        return self._costs.argsort(kind="stable")

    @cached_property
    def costs(self) -> FloatArray:
        """The power that satisfies the cheapest one, two, ... users [W]."""
        return self._costs[self.order].cumsum()

    @property
    def _costs(self) -> FloatArray:
        return np.where(self.floor <= self.top * (1 + RATE_TOLERANCE / 4), self.floor, np.inf)

    def admitted(self, budget: Floats) -> Indices:
        """How many users a budget satisfies, eq. 32."""
        return np.asarray(self.costs.searchsorted(budget, side="right"))

    def allocation(self, power: FloatArray) -> Allocation:
        power = np.minimum(power, self.top)
        return Allocation(self.link, power, power / self.noise, np.zeros_like(power))


def zero_forcing(link: Downlink) -> ZeroForcing | None:
    """Eq. 25, or None if the array cannot separate the users."""
    if len(link.noise) > link.antennas:
        return None
    try:
        loss = inverse_of(link.gram.copy()).diagonal().real
    except np.linalg.LinAlgError:
        return None
    if not np.all((loss > 0) & (loss < MAX_NULLING_LOSS)):
        return None
    noise = link.noise * loss
    return ZeroForcing(link, noise, noise * link.target)


def q3e_powers(zf: ZeroForcing, budget: float, optimiser: Optimiser = most_efficient) -> FloatArray:
    """Algorithm 2."""
    return _powers(zf, int(zf.admitted(budget)), budget, optimiser)


def q3e_batch(zf: ZeroForcing, budgets: FloatArray) -> FloatArray:
    """Algorithm 2, solved exactly, with a row of powers for each budget."""
    counts, powers = zf.admitted(budgets), np.empty((len(budgets), len(zf.floor)))
    for count in np.unique(counts):
        alike = counts == count
        powers[alike] = _powers(zf, count, budgets[alike], most_efficient)
    return powers


def _powers(zf: ZeroForcing, count: int, budget: Floats, optimiser: Callable[..., FloatArray]) -> FloatArray:
    if count == len(zf.floor):
        return optimiser(zf.noise, zf.floor, zf.link.overhead, budget)
    rest, spent = zf.order[count:], zf.costs[count - 1] if count else 0.0
    extra = optimiser(zf.noise[rest], np.zeros(len(rest)), zf.link.overhead + spent, budget - spent)
    powers = np.empty((*extra.shape[:-1], len(zf.floor)))
    powers[...] = zf.floor
    powers[..., rest] = extra
    return powers


def slsqp(noise: FloatArray, floor: FloatArray, overhead: float, budget: float) -> FloatArray:
    """P1 or P2 by SciPy's SLSQP, over the beams' amplitudes as eqs. 30 and 33 pose them."""
    from scipy.optimize import minimize

    if budget <= floor.sum():
        return floor
    start = interior_start(floor, overhead, budget)
    unit = np.sqrt(start)

    def efficiency(powers: FloatArray) -> float:
        return float(np.log1p(powers / noise).sum() / (overhead + powers.sum()))

    scale = efficiency(start)
    found = minimize(
        lambda amplitude: -efficiency((amplitude * unit) ** 2) / scale,
        np.ones(len(floor)),
        method="SLSQP",
        bounds=[(least, None) for least in np.sqrt(floor) / unit],
        constraints={"type": "ineq", "fun": lambda amplitude: 1 - amplitude**2 @ start / budget},
        options={"maxiter": 500},
    )
    return _within_budget((found.x * unit) ** 2, floor, budget)


def interior_start(floor: FloatArray, overhead: float, budget: float) -> FloatArray:
    """Where the iterative methods begin: an even share, above the floors, of part of the spare power."""
    return floor + min((budget - floor.sum()) / 2, overhead) / len(floor)


def _within_budget(powers: FloatArray, floor: FloatArray, budget: float) -> FloatArray:
    """Raise powers to their floors, then shrink what lies above them to fit the budget."""
    above = np.maximum(powers - floor, 0)
    spare = max(budget - floor.sum(), 0.0)
    return floor + (above * (spare / above.sum()) if above.sum() > spare else above)
