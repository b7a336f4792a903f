"""Water-filling with floors: the global optimum of rate per watt over channels that do not interfere.

Maximise  Σ ln(1 + x/n) / (overhead + Σ x)  with  x ≥ floor  and  Σ x ≤ budget.  The objective is concave
over affine, and its KKT conditions give x = max(floor, level − n) with one level for all channels: the
lower of the level that spends the budget and the level that equals the objective's inverse.
"""

import math

import numpy as np

from hapagent.solvers.arrays import FloatArray, Floats


def fill(noise: FloatArray, floor: FloatArray, spare: Floats, ceiling: float = math.inf) -> FloatArray:
    """Pour `spare` watts over the floors, up to a level of `ceiling`; a row for each of an array of spares.

    The level is the least of those at which the lowest one, two, ... channels would hold it all. Heights
    count from the lowest brim, so that a drop in a deep vessel is not lost to rounding.
    """
    brims = noise + floor
    lowest = brims.min()
    steps = brims - lowest
    heights = np.add.outer(spare, np.sort(steps).cumsum()) / np.arange(1, len(steps) + 1)
    height = np.minimum(heights.min(axis=-1), ceiling - lowest)
    return floor + np.maximum(np.subtract.outer(height, steps), 0)


def fill_between(
    noise: FloatArray,
    floor: FloatArray,
    top: FloatArray,
    spare: float,
    ceiling: float = math.inf,
    width: Floats = 1.0,
) -> FloatArray:
    """As `fill`, but no channel rises above its `top`, and a watt in each takes `width` of the spare."""
    brims, widths = noise + floor, np.broadcast_to(width, noise.shape)
    steps, room = brims - brims.min(), np.clip(top - floor, 0, max(spare, 0) / widths)
    edges = np.r_[steps, steps + room]
    order = edges.argsort(kind="stable")
    wet = np.maximum(np.r_[widths, -widths][order].cumsum()[:-1], 0)
    height = np.interp(spare, np.r_[0, (wet * np.diff(edges[order])).cumsum()], edges[order])
    return floor + np.clip(min(height, ceiling - brims.min()) - steps, 0, room)


def efficient_level(overhead: float, noise: FloatArray, floor: FloatArray) -> float:
    """The best level when the budget does not bind, by Dinkelbach's iteration on the right interval."""
    channels = sorted(zip((noise + floor).tolist(), noise.tolist(), strict=True))
    # With `wet` channels above their floors, rate is base_rate + wet ln(level), and power likewise linear.
    base_rate = sum(math.log(brim / depth) for brim, depth in channels)
    base_power, wet, level = overhead + sum(floor.tolist()), 0, 0.0
    for brim, _ in channels:
        log_brim = math.log(brim)
        if brim * (base_rate + wet * log_brim) >= base_power + wet * brim:
            break
        base_rate, base_power, wet, level = base_rate - log_brim, base_power - brim, wet + 1, brim
    if not wet:
        return 0.0
    level *= math.e  # any level at which the rate is positive will do as a start
    for _ in range(100):
        level, last = (base_power + wet * level) / (base_rate + wet * math.log(level)), level
        if abs(level - last) <= 1e-9 * level:
            break
    return level


def most_efficient(noise: FloatArray, floor: FloatArray, overhead: float, budget: Floats) -> FloatArray:
    """The optimal powers for a budget that covers the floors, or a row of them for each of an array."""
    return fill(noise, floor, budget - floor.sum(), efficient_level(overhead, noise, floor))
