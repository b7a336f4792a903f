"""The textbook linear precoders, and any other that is written out antenna by antenna.

Maximum ratio and MMSE are those of Björnson, Bengtsson and Ottersten (arXiv:1404.0408). They serve every
user, whatever it asks for, with equal shares of the whole budget.
"""

import numpy as np

from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.beamforming.downlink import Allocation, Downlink
from hapagent.solvers.beamforming.positive import Matrix, squared


def maximum_ratio(link: Downlink, budget: float) -> Allocation:
    """Each beam is its user's steering vector."""
    power = np.full(len(link.noise), budget / len(link.noise))
    return _received(link, power, squared(link.gram) * power)


def mmse(link: Downlink, budget: float) -> Allocation:
    """Regularised zero forcing: w = (I + V Λ Vᴴ)⁻¹ v, with Λ each user's SNR alone on its share."""
    power = np.full(len(link.noise), budget / len(link.noise))
    root = np.sqrt(power / link.noise)
    values, vectors = np.linalg.eigh(link.gram * root * root[:, None])
    values[values < 1e-14 * values.max()] = 0  # rounding, where users outnumber the array's dimensions
    norm = squared(vectors) @ (values / (1 + values) ** 2)
    reach = (vectors * (values / (1 + values))) @ vectors.conj().T / root[:, None]
    return _received(link, power, squared(reach) * power / norm)


def precoded(link: Downlink, steering: Matrix, precoder: Matrix) -> Allocation:
    """What x = W s gives. `steering` is V and `precoder` W [√W], both of shape (elements, K)."""
    return _received(link, squared(precoder).sum(axis=0), squared(steering.conj().T @ precoder))


def _received(link: Downlink, power: FloatArray, reach: FloatArray) -> Allocation:
    """reach: |v_jᴴ w_k|², the power of beam k toward user j [W]"""
    signal = reach.diagonal() / link.noise
    np.fill_diagonal(reach, 0)
    return Allocation(link, power, signal, reach.sum(axis=1) / link.noise)
