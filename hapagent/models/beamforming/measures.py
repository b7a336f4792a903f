"""An allocation in the user's units: totals, a row for each user, checks, and curves against the budget."""

import math
from typing import Any

import numpy as np

from hapagent.models.beamforming.methods import DEFAULT, METHODS, allocations, chosen_method, compared_methods
from hapagent.models.budget import radio_power
from hapagent.models.radio import Cell
from hapagent.parameters.options import Options
from hapagent.parameters.table import Table
from hapagent.parameters.units import watts
from hapagent.solvers.beamforming.downlink import Allocation
from hapagent.solvers.beamforming.fading import sample_rician
from hapagent.solvers.beamforming.policy import Policy
from hapagent.solvers.physics import from_decibels
from hapagent.validators.check import Check, expect, require

FADING_DRAWS, STANDARD_ERRORS = 2_000, 5
CURVE_POINTS, MANY_USERS = 32, 256  # with many users a curve has a quarter of the points

Results = dict[str, Any]


def drawn_power(table: Table, radiated: float) -> float:
    return float(radio_power(radiated, table["static_power"], table["pa_efficiency"]))


def totals(table: Table, allocation: Allocation, budget: float) -> Results:
    """A radio whose budget does not cover its circuits stays off."""
    rate, radiated = _bits(table) * float(allocation.rate.sum()), float(allocation.power.sum())
    drawn = drawn_power(table, radiated)
    return {
        "satisfied_users": int(allocation.satisfied.sum()),
        "energy_efficiency_bit_per_j": rate / drawn,
        "sum_rate_bps": rate,
        "radiated_power_w": radiated,
        "drawn_power_w": drawn if budget > 0 else 0.0,
        "satisfaction_ratio": float(allocation.satisfied.mean()),
        "served_users": int(np.count_nonzero(allocation.power)),
    }


def user_rows(cell: Cell, allocation: Allocation) -> list[Results]:
    """The SINR is the mean signal over the mean interference and noise. The EIRP is that of a user's own
    beam, in its direction."""
    users, rate = cell.users, _bits(cell.table) * allocation.rate
    sinr = allocation.signal / (1 + allocation.interference)
    columns = {
        "x_m": users.position[:, 0].tolist(),
        "y_m": users.position[:, 1].tolist(),
        "elevation_deg": cell.elevation.tolist(),
        "required_rate_bps": users.demand.tolist(),
        "power_w": allocation.power.tolist(),
        "eirp_w": (allocation.signal * allocation.link.noise * cell.antenna_gain).tolist(),
        "sinr_db": [10 * math.log10(ratio) if ratio else None for ratio in sinr],
        # Rounding can leave a satisfied user's rate a few parts in 10¹⁰ short.
        "rate_bps": np.maximum(rate, users.demand * allocation.satisfied).tolist(),
        "satisfied": allocation.satisfied.tolist(),
    }
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def check_budget(allocation: Allocation, budget: float, method: str) -> Check:
    """The ablation without scaling is meant to show an overshoot, so it only warns."""
    excess = allocation.power.sum() - max(budget, 0)
    return (expect if method == "ann-no-scaling" else require)(
        "beams fit the RF budget",
        bool(excess <= 1e-9 * abs(budget) and allocation.power.min() >= 0),
        f"{METHODS[method]} overshoots the RF budget by {watts(excess)}. Use another --method.",
    )


def check_fading(table: Table, allocation: Allocation) -> Check:
    """The quadrature's rates against random draws of the channel."""
    gains = sample_rician(from_decibels(table["rician_k"]), FADING_DRAWS, np.random.default_rng(0))[:, None]
    served = np.flatnonzero(allocation.power)[:MANY_USERS]
    signal, interference = allocation.signal[served], allocation.interference[served]
    draws, rate = (
        np.log1p(gains * signal / (1 + gains * interference)),
        allocation.link.fading.rate(signal, interference),
    )
    error = STANDARD_ERRORS * draws.std(axis=0) / math.sqrt(FADING_DRAWS)
    return require(
        "rates match a Monte Carlo of the fading",
        bool(np.all(np.abs(draws.mean(axis=0) - rate) <= error + 1e-9 * rate)),
        "The mean rates do not match random draws of the channel. Check --rician-k.",
    )


def curves(table: Table, policy: Policy, budget: float, options: Options) -> Results:
    """Each method's users and efficiency, from static power to past where the curves level off."""
    link = policy.link
    costs = policy.published.costs if policy.published else np.array([policy.power_for_all])
    enough = costs[np.isfinite(costs)].max(initial=0) or np.inf
    top = min(1.5 * enough + link.overhead / 2, 10 * max(budget, link.overhead))
    points = CURVE_POINTS if len(link.noise) <= MANY_USERS else CURVE_POINTS // 4
    budgets = (top * np.linspace(0, 1, points + 1)[1:] ** 2).tolist()
    methods = {}
    for method in (
        compared_methods(options) if policy.published else dict.fromkeys([chosen_method(options), DEFAULT])
    ):
        found = allocations(method, policy, budgets, table.get("baseline_weight"), options["seed"])
        rows = [totals(table, *pair) for pair in zip(found, budgets, strict=True)]
        methods[method] = {key: [row[key] for row in rows] for key in rows[0]}
    return {"comm_power_w": [drawn_power(table, budget) for budget in budgets], "methods": methods}


def _bits(table: Table) -> float:
    """From nats per second and hertz to bits per second."""
    return table["bandwidth"] / math.log(2)
