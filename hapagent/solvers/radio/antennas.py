"""Gain patterns and beamwidths. Angles are in degrees from the boresight, and gains in dB."""

import numpy as np

from hapagent.solvers.arrays import Floats

HALF_POWER = 1.39156  # where sin x / x is 1/√2
GAIN_BY_BEAMWIDTH = 4 * 7442  # gain times the square of the half-power beamwidth (ITU-R F.1891)


def element_loss(angle: Floats, beamwidth: Floats = 65.0) -> Floats:
    """How far an element is below its peak: 12 (θ / θ₃)², at most 30 (3GPP TR 38.901, table 7.3-1)."""
    return np.minimum(12 * (angle / beamwidth) ** 2, 30)


def beam_loss(angle: Floats, peak_gain: Floats) -> Floats:
    """How far a platform's beam is below its peak, by the envelope of ITU-R F.1891 (sidelobes −25 dB)."""
    widths = 2 * np.abs(angle) / np.sqrt(GAIN_BY_BEAMWIDTH / 10 ** (peak_gain / 10))
    return np.minimum(np.minimum(3 * widths**2, 25) + 60 * np.log10(np.maximum(widths / 3.745, 1)), 73)


def array_beamwidth(elements: Floats, spacing: Floats) -> Floats:
    """Half-power width at broadside of a row of equal elements, whose spacing is in wavelengths."""
    phase = HALF_POWER / elements  # half the phase step between neighbours; refined by Newton's method
    for _ in range(4):
        error = np.sin(elements * phase) - elements * np.sin(phase) / np.sqrt(2)
        phase = phase - error / (elements * (np.cos(elements * phase) - np.cos(phase) / np.sqrt(2)))
    sine = np.where(elements > 1, phase / (np.pi * spacing), 1)
    return 2 * np.degrees(np.arcsin(np.minimum(sine, 1)))
