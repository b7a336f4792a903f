"""The chance that fading takes a link below its threshold."""

import numpy as np

from hapagent.solvers.arrays import FloatArray, Floats
from hapagent.solvers.radio.tr38811 import Fading

STEADY_K = 40.0  # dB; above it the direct ray fades by less than 0.1 dB


def rician_outage(margin: Floats, k: Floats) -> FloatArray:
    """margin: mean SNR over the threshold [-]; k: direct over scattered power [-]"""
    from scipy.special import chndtr

    return chndtr(2 * (k + 1) / margin, 2, 2 * k)


def outage_probability(margin: float, fading: Fading) -> float:
    """The chance that the SNR is below its threshold, where in free space it is `margin` times that.

    With a line of sight the fading is Rician, with log-normal K-factor and shadowing. Without one it is
    Rayleigh, with clutter loss and deeper shadowing. Each is integrated over its log-normal terms.
    """
    shadows, shadow_weights = _normal_grid(121)
    spreads, spread_weights = _normal_grid(25)
    k = 10 ** (np.minimum(fading.k_mean + fading.k_spread * spreads, STEADY_K) / 10)[:, np.newaxis]
    shadowed = margin * 10 ** (fading.los_shadowing * shadows / 10)
    direct = spread_weights @ rician_outage(shadowed, k) @ shadow_weights
    needed = 10 ** ((fading.clutter_loss + fading.nlos_shadowing * shadows) / 10) / margin
    blocked = -np.expm1(-needed) @ shadow_weights
    return min(1.0, float(fading.los_probability * direct + (1 - fading.los_probability) * blocked))


def _normal_grid(points: int) -> tuple[FloatArray, FloatArray]:
    nodes = np.linspace(-6, 6, points)
    weights = np.exp(-(nodes**2) / 2)
    return nodes, weights / weights.sum()
