"""Spending what admission leaves, for the most bits a joule over all users (eq. 21).

Each step prices every user's signal at its marginal power, which duality gives, and water-fills at those
prices. Prices soar where users crowd each other, so each user has a stride of its own, which shrinks when it
overshoots. Without interference the steps end at the global optimum; with it, near a local one.
"""

from dataclasses import dataclass

import numpy as np

from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.beamforming.downlink import Allocation, Downlink
from hapagent.solvers.beamforming.duality import Beams, Outlook, least_power, outlook
from hapagent.solvers.beamforming.positive import LARGE
from hapagent.solvers.beamforming.waterfilling import efficient_level, fill_between

MAX_STEPS = 80
#: The relative change in efficiency that counts as progress. For many users a step is costly.
LEAST_GAIN, LEAST_GAIN_FOR_MANY = 1e-5, 4e-3
NEAR = 0.5  # share of the spare power by which a step may exceed it and still be drawn back
PATIENCE = 2  # steps without progress; one for many users
NEAR_TOP = 0.99  # of the top rate
LEAST_RATE = 1e-4  # of the highest rate; a user who is owed nothing gets no beam for less


@dataclass(frozen=True)
class _Prices:
    """An allocation as channels that do not interfere. But for `price` [W per unit of signal], in watts."""

    now: Allocation
    view: Outlook
    price: FloatArray
    noise: FloatArray
    floor: FloatArray
    top: FloatArray

    def step(self, stride: FloatArray, budget: float) -> FloatArray:
        """The change of each user's signal that takes it its stride of the way to one water level."""
        now = self.now
        above = self.price * now.signal - self.floor
        rising = now.rate < NEAR_TOP * now.link.top_rate
        ceiling = min(
            1 / now.efficiency if now.efficiency else np.inf,  # Dinkelbach's level
            efficient_level(now.link.overhead + now.power.sum(), self.noise[rising], self.floor[rising])
            or np.inf,  # a bound on it, since the first may overshoot
        )
        spare = budget - now.power.sum() + stride @ above
        poured = fill_between(self.noise, self.floor, self.top, spare, ceiling, stride)
        return stride * (poured / self.price - now.signal)


def _prices(link: Downlink, beams: Beams, owed: FloatArray) -> _Prices:
    now, view = beams.allocation(link), outlook(link, beams)
    price = link.noise / view.gain
    noise = 1 / link.fading.slope(now.signal + view.interference) - now.signal
    floor, top = link.fading.signal_for(owed, view.interference), link.top_signal(view.interference)
    return _Prices(now, view, price, price * noise, price * floor, price * top)


def most_efficient_from(link: Downlink, start: Beams, budget: float) -> Allocation:
    """Keep the users of `start` satisfied. Others get a beam only where it pays."""
    owed = np.zeros_like(link.demand)
    owed[start.users] = link.demand[start.users]
    best, stride, idle = _prices(link, start, owed), np.ones_like(owed), 0
    least = LEAST_GAIN if len(start.users) < LARGE else LEAST_GAIN_FOR_MANY
    for _ in range(MAX_STEPS):
        step = best.step(stride, budget)
        rates = np.minimum(link.fading.rate(best.now.signal + step, best.view.interference), link.top_rate)
        beams = _affordable(link, rates, owed, best.view, start.total, budget)
        if beams is None:
            stride = stride / 4
            continue
        trial = _prices(link, beams, owed)
        if beams.total > budget:
            stride = np.where(trial.price > 2 * best.price, stride / 4, stride / 1.5)
            continue
        gain = trial.now.efficiency - best.now.efficiency
        overshot = trial.step(stride, budget) * step < -0.5 * step**2
        if gain > 0:
            best, stride = trial, np.where(overshot, stride / 2, np.minimum(2 * stride, 1))
        else:
            stride = np.where(overshot, stride / 4, stride / 1.5)
        idle = idle + 1 if abs(gain) <= least * best.now.efficiency else 0
        if idle >= (PATIENCE if len(start.users) < LARGE else 1):
            break
    return best.now


def _affordable(
    link: Downlink, rates: FloatArray, floor: FloatArray, view: Outlook, floor_power: float, budget: float
) -> Beams | None:
    """Beams for the rates, drawn back toward the floors if they cost a little too much."""

    def beams_for(wanted: FloatArray) -> Beams | None:
        users = np.flatnonzero((floor > 0) | (wanted > LEAST_RATE * wanted.max()))
        return least_power(link, users, np.maximum(wanted, floor)[users], view)

    beams = beams_for(rates)
    if beams and budget < beams.total < budget + NEAR * (budget - floor_power):
        share = (budget - floor_power) / (beams.total - floor_power) * (1 - 1e-9)
        beams = beams_for(floor + share * (rates - floor))
    return beams
