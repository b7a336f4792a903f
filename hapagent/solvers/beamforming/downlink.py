"""The planar array, the users under it, and what an allocation gives them (eqs. 2, 14-17 and 21)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.beamforming.fading import Fading
from hapagent.solvers.beamforming.positive import Matrix, squared

Indices = NDArray[np.intp]
RATE_TOLERANCE = 1e-9  # a rate this close to its demand, relatively, meets it


@dataclass(frozen=True)
class Downlink:
    """All that an allocation depends on, for K users.

    gram: VᴴV of the unit steering vectors, shape (K, K)
    noise: N0/γ, the power that gives a lone user an SNR of 1 [W]
    demand: the rate that satisfies each user
    overhead: static power times amplifier efficiency [W], so that P_com = ξ (overhead + radiated)
    top_rate: the highest mean rate that a user's modem carries
    antennas: if known, it shows at once that too many users cannot all be satisfied
    """

    gram: Matrix
    noise: FloatArray
    demand: FloatArray
    overhead: float
    fading: Fading
    top_rate: float = np.inf
    antennas: float = np.inf

    @cached_property
    def target(self) -> FloatArray:
        """The mean SNR that satisfies each user."""
        return self.fading.signal_for(self.demand, np.zeros_like(self.demand))

    @property
    def within_reach(self) -> NDArray[np.bool_]:
        """Who asks for no more than the top rate."""
        return self.demand <= self.top_rate * (1 + RATE_TOLERANCE / 4)

    def top_signal(self, interference: FloatArray) -> FloatArray:
        """The mean SNR beyond which a user's rate rises no more."""
        top = np.full_like(interference, self.top_rate)
        return self.fading.signal_for(top, interference) if np.isfinite(self.top_rate) else top

    def gram_of(self, users: Indices) -> Matrix:
        everyone = np.array_equal(users, np.arange(len(self.gram)))
        return self.gram if everyone else self.gram[users].take(users, axis=1)


@dataclass(frozen=True)
class Allocation:
    """For each user: its beam's power [W], and its mean signal and interference over the noise [-]."""

    link: Downlink
    power: FloatArray
    signal: FloatArray
    interference: FloatArray

    @cached_property
    def rate(self) -> FloatArray:
        return np.minimum(self.link.fading.rate(self.signal, self.interference), self.link.top_rate)

    @property
    def satisfied(self) -> NDArray[np.bool_]:
        return self.rate >= self.link.demand * (1 - RATE_TOLERANCE)

    @property
    def efficiency(self) -> float:
        """Eq. 21, but for the factor B/(ξ ln 2)."""
        return float(self.rate.sum() / (self.link.overhead + self.power.sum()))

    @property
    def merit(self) -> tuple[int, float]:
        """Users first, then efficiency."""
        return int(self.satisfied.sum()), self.efficiency


def silence(link: Downlink) -> Allocation:
    return Allocation(link, *np.zeros((3, len(link.noise))))


def array_gram(directions: FloatArray, shape: tuple[int, int], spacing: float) -> FloatArray:
    """VᴴV for a uniform planar array, eqs. 14-15. Phases count from the array's centre, so it is real.

    directions: direction cosines, shape (K, 2)
    shape: elements along x and y
    spacing: between elements, in wavelengths
    """
    gram = np.ones((len(directions),) * 2)
    for cosines, elements in zip(directions.T, shape, strict=True):
        phase = 2 * np.pi * spacing * np.outer(cosines, np.arange(elements) - (elements - 1) / 2)
        response = np.hstack([np.cos(phase), np.sin(phase)]) / np.sqrt(elements)
        gram *= response @ response.T
    return gram


def steering_vectors(directions: FloatArray, shape: tuple[int, int], spacing: float) -> Matrix:
    """The V of `array_gram`, shape (elements, K). The element's index along y changes fastest."""
    places = np.indices(shape).reshape(2, -1).T - (np.array(shape) - 1) / 2
    return np.exp(-2j * np.pi * spacing * places @ directions.T) / np.sqrt(len(places))


def channel_gram(channel: Matrix) -> tuple[Matrix, FloatArray]:
    """VᴴV and γ for any channel H of shape (K, elements), with y = H x. No row may be zero."""
    gain = squared(channel).sum(axis=1)
    rows = channel / np.sqrt(gain)[:, None]
    return rows @ rows.conj().T, gain


def uniform_disc(count: int, radius: float, seed: int) -> FloatArray:
    """Positions spread evenly over a disc's area, shape (count, 2). A larger count only adds to them."""
    area, turn = np.random.default_rng(seed).random((count, 2)).T
    return radius * np.sqrt(area)[:, None] * np.c_[np.cos(2 * np.pi * turn), np.sin(2 * np.pi * turn)]
