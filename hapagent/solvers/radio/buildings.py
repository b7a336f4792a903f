"""Loss into a building: Recommendation ITU-R P.2109, for 80 MHz to 100 GHz."""

from statistics import NormalDist

import numpy as np

from hapagent.solvers.arrays import Floats

#: The coefficients r to z of its table 1.
BUILDINGS = {
    "traditional": (12.64, 3.72, 0.96, 9.6, 2.0, 9.1, -3.0, 4.5, -2.0),
    "thermally-efficient": (28.19, -3.0, 8.48, 13.5, 3.8, 27.8, -2.9, 9.4, -2.1),
}


def entry_loss(building: str, frequency: Floats, elevation: Floats, share: Floats) -> Floats:
    """The loss [dB] that this share of indoor places stays under, at a frequency [Hz] and elevation [deg]."""
    r, s, t, u, v, w, x, y, z = BUILDINGS[building]
    log_f, quantile = np.log10(frequency / 1e9), np.vectorize(NormalDist().inv_cdf)(share)
    a = r + s * log_f + t * log_f**2 + 0.212 * np.abs(elevation) + quantile * (u + v * log_f)
    b = w + x * log_f + quantile * (y + z * log_f)
    return 10 * np.log10(10 ** (a / 10) + 10 ** (b / 10) + 10**-0.3)
