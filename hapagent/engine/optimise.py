"""The values of some inputs at which a result is least or greatest, under conditions."""

import numpy as np

from hapagent.engine.problem import Problem, Search
from hapagent.engine.search import Found, first_roots, trial_values, watcher
from hapagent.errors import Refusal
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.units import COUNT
from hapagent.solvers.arrays import FloatArray

_UNMET, _REFUSED = 1e100, 1e150  # costs, above any result's


def optimise(problem: Problem, search: Search) -> Found:
    """By SciPy's differential evolution, from the best of a seeded sample of the whole range.

    An equality is met by solving for the last unknown. Only values that pass the gate count.
    """
    from scipy.optimize import differential_evolution

    assert search.objective
    (objective, sign), watch = search.objective, watcher(problem, search)
    equal = any(each.sign == "=" for each in search.conditions)
    free = search.unknowns[:-1] if equal else search.unknowns
    grids = [trial_values(search, name, 25 if watch.simulated else 200) for name in free]

    def columns_at(shares: FloatArray) -> dict[str, FloatArray]:
        """shares: of the way along each unknown's trial values, shape (unknowns, points)"""
        columns = {}
        for name, grid, share in zip(free, grids, shares.reshape(len(free), -1), strict=True):
            values = np.interp(share, np.linspace(0, 1, len(grid)), grid)
            columns[name] = values.round() if CATALOGUE[name].kind is COUNT else values
        return columns | ({search.unknowns[-1]: first_roots(watch, search, columns)[0]} if equal else {})

    def cost_of(columns: dict[str, FloatArray]) -> FloatArray:
        points = watch(columns)
        limits = (each.excess(points.values[each.name]) for each in search.conditions if each.sign != "=")
        excess = sum(np.nan_to_num(each, nan=1e3).clip(0, 1e6) for each in limits)
        cost = np.where(np.greater(excess, 0), _UNMET * (1 + excess), sign * points.values[objective])
        cost = np.where(points.passed & np.isfinite(cost), cost, _REFUSED)
        return np.broadcast_to(cost, columns[free[0]].shape)

    def cost(shares: FloatArray) -> FloatArray:
        return cost_of(columns_at(shares))

    tried, kept, rounds = (30, 8, 14) if watch.simulated else (2000, 20, 400)
    sample = np.random.default_rng(0).random((tried * len(free), len(free)))
    best = sample[np.argsort(cost(sample.T))[: kept * len(free)]]
    found = differential_evolution(
        cost, [(0, 1)] * len(free), init=best, maxiter=rounds, tol=1e-12, seed=0, polish=False,
        vectorized=True, updating="deferred",
    )  # fmt: skip
    if found.fun >= _UNMET:
        labels = " and ".join(CATALOGUE[name].label for name in search.unknowns)
        wanted = " and ".join(map(str, search.conditions)) or f"a {CATALOGUE[objective].label}"
        raise Refusal(f"No {labels} that the model covers gives {wanted}.")
    steps = 1e-3 * np.eye(len(free))
    beside = [found.x[:, None] + np.c_[step, -step] for step in steps]
    at_edge = [
        name
        for name, shares in zip(free, beside, strict=True)
        if shares.min() < 0 or shares.max() > 1 or cost(shares).max() == _REFUSED
    ]
    return Found(search, {name: [float(v[0])] for name, v in columns_at(found.x).items()}, (), tuple(at_edge))
