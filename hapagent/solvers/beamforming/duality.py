"""The beams that give a set of users their rates with the least power, by uplink-downlink duality.

The best beams are w = V (VᴴV + Λ⁻¹)⁻¹, where Λ holds the received powers of a virtual uplink. Zero forcing
is their limit as Λ grows. All follows from M = (I + Λ^½ VᴴV Λ^½)⁻¹, so no step depends on the array's size:
beam k reaches its own user in proportion to (1 − M_kk)² and user j in proportion to |M_jk|².
"""

from dataclasses import dataclass

import numpy as np

from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.beamforming.downlink import RATE_TOLERANCE, Allocation, Downlink, Indices
from hapagent.solvers.beamforming.fading import Fading
from hapagent.solvers.beamforming.positive import LARGE, Matrix, inverse_of, solver_of, squared

MAX_STEPS, MAX_FAILED_STEPS = 40, 5
#: The relative change of Λ, as a root mean square over the power, at which the beams stay put. The power
#: lost goes as its square: a few parts in 10,000, and for many users in 1,000.
SETTLED, SETTLED_FOR_MANY = 0.02, 0.1
MAX_UPLINK = 1e12  # beyond it double precision has too few digits left for the noise


@dataclass(frozen=True)
class Beams:
    """Beams toward `users`. Each array has an entry for each of them.

    power [W], signal and interference [-]: as in `Allocation`
    gain: as in `Outlook`; uplink: Λ; inverse: M
    weight: each beam's squared scale, so that its signal is weight (1 − M_kk)² / (Λ N0/γ)
    """

    users: Indices
    power: FloatArray
    signal: FloatArray
    interference: FloatArray
    gain: FloatArray
    uplink: FloatArray
    inverse: Matrix
    weight: FloatArray

    @property
    def total(self) -> float:
        return float(self.power.sum())

    def allocation(self, link: Downlink) -> Allocation:
        columns = np.zeros((3, len(link.noise)))
        columns[:, self.users] = self.power, self.signal, self.interference
        return Allocation(link, *columns)


_NONE = np.zeros(0)
NO_BEAMS = Beams(np.zeros(0, np.intp), _NONE, _NONE, _NONE, _NONE, _NONE, np.zeros((0, 0)), _NONE)


@dataclass(frozen=True)
class Outlook:
    """What each of the link's users faces under some beams.

    gain: the share of its array gain that is left once its beam spares the others [-]
    interference: over the noise [-]
    """

    gain: FloatArray
    interference: FloatArray


def outlook(link: Downlink, beams: Beams) -> Outlook:
    gain, interference = np.ones(len(link.noise)), np.zeros(len(link.noise))
    others = np.delete(np.arange(len(gain)), beams.users)
    overlap = np.sqrt(beams.uplink)[:, None] * link.gram[np.ix_(beams.users, others)]
    leak = beams.inverse @ overlap
    gain[others] = np.maximum(1 - np.einsum("jk,jk->k", overlap.conj(), leak).real, 1 / MAX_UPLINK)
    interference[others] = beams.weight @ squared(leak) / link.noise[others]
    gain[beams.users], interference[beams.users] = beams.gain, beams.interference
    return Outlook(gain, interference)


def least_power(
    link: Downlink, users: Indices, rates: FloatArray, start: Outlook | None = None
) -> Beams | None:
    """The cheapest beams that give `users` their positive `rates`, or None if no power does.

    Each step fixes the beams, solves for the powers of both links, and makes the uplink's the new Λ.
    Fading enters through the tangent of the signal that each user needs against its interference.

    start: a guess at what the users will face, which saves steps
    """
    if not len(users):
        return NO_BEAMS
    # A user takes SINR / (1 + SINR) of one of the array's dimensions, whatever the power.
    if rates.max() > link.top_rate * (1 + RATE_TOLERANCE / 4) or -np.expm1(-rates).sum() >= link.antennas:
        return None
    start = start or outlook(link, NO_BEAMS)
    gram, noise, interference = link.gram_of(users), link.noise[users], start.interference[users]
    needed, target = _requirement(link.fading, rates, interference)
    uplink, failures = target / start.gain[users], 0
    settled = SETTLED if len(users) < LARGE else SETTLED_FOR_MANY
    for _ in range(MAX_STEPS):
        if failures > MAX_FAILED_STEPS or uplink.min() <= 0 or uplink.max() > MAX_UPLINK:
            return None
        inverse, error, own, cross = couplings(gram, uplink)
        norm, gain, scale = error * own - cross.sum(axis=1), own / (error * uplink), uplink * noise
        system = -cross
        np.fill_diagonal(system, own**2 / target)
        try:
            solve = solver_of(system)
        except np.linalg.LinAlgError:  # these beams cannot do it: move toward zero forcing
            failures += 1
            uplink = 4**failures * target / gain
            continue
        growth, slope = solve(norm), target
        if growth.min() <= 0:
            return None
        done = scale @ (growth - 1) ** 2 < settled**2 * scale.sum()
        for _ in range(MAX_STEPS):
            weight = solve(scale * (needed / slope - interference))
            if weight.min() <= 0:
                break
            signal, interference = weight * own**2 / scale, cross @ weight / scale
            needed, target = _requirement(link.fading, rates, interference)
            if not done:
                break
            if np.abs(signal / needed - 1).max() < RATE_TOLERANCE / 2:
                return Beams(users, weight * norm, signal, interference, gain, uplink, inverse, weight)
        uplink = uplink * growth
    return None


def _requirement(
    fading: Fading, rates: FloatArray, interference: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """The signal that each rate needs, and its derivative by the interference: the SINR target."""
    needed = fading.signal_for(rates, interference)
    return needed, fading.target(needed, interference)


def couplings(gram: Matrix, uplink: FloatArray) -> tuple[Matrix, FloatArray, FloatArray, FloatArray]:
    """M, its diagonal, 1 − that without cancellation, and |M|² off the diagonal."""
    root = np.sqrt(uplink)
    scaled = gram * root
    scaled *= root[:, None]
    np.fill_diagonal(scaled, 1 + uplink)
    try:
        inverse = inverse_of(scaled)
    except np.linalg.LinAlgError:  # by rounding, where Λ is near its limit
        inverse = np.linalg.inv(gram * root * root[:, None] + np.eye(len(root)))
    error, cross = inverse.diagonal().real, squared(inverse)
    np.fill_diagonal(cross, 0)
    own, weak = 1 - error, np.flatnonzero(error > 0.999)
    own[weak] = root[weak] * ((inverse[weak] * gram[weak].conj()) @ root).real
    return inverse, error, own, cross
