"""Rain and scintillation on a slant path, from the figures of a climate: Recommendation ITU-R P.618-13.

Frequencies are in Hz, lengths in metres, angles in degrees and losses in dB. Rain rates are in mm/h, for
which the coefficients are defined. `exceeded` is the share of an average year in which a loss is worse.
"""

import numpy as np

from hapagent.solvers.arrays import Floats

EFFECTIVE_EARTH_RADIUS = 8.5e6  # m
CLOUD_DEPTH = 4000.0  # m; it matters only below 5°
LOWEST_ELEVATION = 5.0  # deg; the methods for scintillation and cloud stop here

#: ITU-R P.838-3, tables 1 to 4: a, b and c of each Gaussian term, then the slope and the constant.
_K_HORIZONTAL = (
    (-5.3398, -0.35351, -0.23789, -0.94158),
    (-0.10008, 1.2697, 0.86036, 0.64552),
    (1.13098, 0.454, 0.15354, 0.16817),
    (-0.18961, 0.71147),
)
_K_VERTICAL = (
    (-3.80595, -3.44965, -0.39902, 0.50167),
    (0.56934, -0.22911, 0.73042, 1.07319),
    (0.81061, 0.51059, 0.11899, 0.27195),
    (-0.16398, 0.63297),
)
_ALPHA_HORIZONTAL = (
    (-0.14318, 0.29591, 0.32177, -5.3761, 16.1721),
    (1.82442, 0.77564, 0.63773, -0.9623, -3.2998),
    (-0.55187, 0.19822, 0.13164, 1.47828, 3.4399),
    (0.67849, -1.95537),
)
_ALPHA_VERTICAL = (
    (-0.07771, 0.56727, -0.20238, -48.2991, 48.5833),
    (2.3384, 0.95545, 1.1452, 0.791669, 0.791459),
    (-0.76284, 0.54039, 0.26809, 0.116226, 0.116479),
    (-0.053739, 0.83433),
)


def rain_coefficients(frequency: Floats, elevation: Floats, tilt: Floats) -> tuple[Floats, Floats]:
    """k and α of the attenuation k R^α [dB/km], by ITU-R P.838-3. Below 1 GHz, k is taken to go as f².

    tilt: of the polarisation from the horizontal; 45° stands for circular
    """
    x = np.log10(np.maximum(frequency / 1e9, 1))
    log_kh, log_kv, alpha_h, alpha_v = (
        sum(a * np.exp(-(((x - b) / c) ** 2)) for a, b, c in zip(*terms, strict=True)) + slope * x + constant
        for *terms, (slope, constant) in (_K_HORIZONTAL, _K_VERTICAL, _ALPHA_HORIZONTAL, _ALPHA_VERTICAL)
    )
    lean = np.cos(np.radians(elevation)) ** 2 * np.cos(np.radians(2 * tilt))
    horizontal, vertical = 10**log_kh * (1 + lean) / 2, 10**log_kv * (1 - lean) / 2
    k = horizontal + vertical
    return k * np.minimum(frequency / 1e9, 1) ** 2, (horizontal * alpha_h + vertical * alpha_v) / k


def path_through(depth: Floats, elevation: Floats) -> Floats:
    """Length of the ray in a ground layer of this depth. Below 5° the Earth is round (eqs. 1, 2)."""
    sine, depth = np.sin(np.radians(elevation)), np.maximum(depth, 1e-9)
    curve = np.where(elevation < LOWEST_ELEVATION, 2 * depth / EFFECTIVE_EARTH_RADIUS, 0)
    return 2 * depth / (np.sqrt(sine**2 + curve) + sine)


def effective_rain_path(
    attenuation: Floats, frequency: Floats, elevation: Floats, depth: Floats, latitude: Floats
) -> Floats:
    """Length of even rain that has the loss of real rain cells (section 2.2.1.1, steps 2 to 8).

    attenuation: at the rain rate on the ground [dB/km]
    depth: from the terminal up to the rain's top
    """
    f, angle, slant = frequency / 1e9, np.radians(elevation), path_through(depth, elevation) / 1000
    across = slant * np.cos(angle)
    shrink = 1 / (1 + 0.78 * np.sqrt(across * attenuation / f) - 0.38 * (1 - np.exp(-2 * across)))
    wet = slant * np.minimum(shrink, 1)
    steep = 31 * (1 - np.exp(-elevation / (1 + np.maximum(36 - np.abs(latitude), 0))))
    return 1000 * wet / (1 + np.sqrt(np.sin(angle)) * (steep * np.sqrt(wet * attenuation) / f**2 - 0.45))


def rain_loss_exceeded(loss: Floats, exceeded: Floats, elevation: Floats, latitude: Floats) -> Floats:
    """Scale the `loss` of 0.01% of the year to another share, from 0.001% to 5% (step 10)."""
    percent, sine, tropic = 100 * exceeded, np.sin(np.radians(elevation)), 36 - np.abs(latitude)
    beta = ((percent < 1) & (tropic > 0)) * (0.005 * tropic + (elevation < 25) * (1.8 - 4.25 * sine))
    log_loss = np.log(np.maximum(loss, 1e-12))
    power = 0.655 + 0.033 * np.log(percent) - 0.045 * log_loss - beta * (1 - percent) * sine
    return loss * (percent / 0.01) ** -power


def scintillation_loss(
    wet_refractivity: Floats, frequency: Floats, elevation: Floats, exceeded: Floats, aperture: Floats
) -> Floats:
    """Fade depth by turbulence in the troposphere (section 2.4.1). Below 5° it is that at 5°.

    wet_refractivity: median wet term of the refractivity at the ground [N-units]
    aperture: the antenna's diameter times the root of its efficiency
    """
    f, sine = frequency / 1e9, np.sin(np.radians(np.maximum(elevation, LOWEST_ELEVATION)))
    x = 1.22 * aperture**2 * f * (np.sqrt(sine**2 + 2.35e-4) + sine) / 2000
    averaging = 3.86 * (x**2 + 1) ** (11 / 12) * np.sin(11 / 6 * np.arctan2(1, x)) - 7.08 * x ** (5 / 6)
    spread = (
        (3.6e-3 + 1e-4 * wet_refractivity) * f ** (7 / 12) * np.sqrt(np.maximum(averaging, 0)) / sine**1.2
    )
    return spread * np.polyval([-0.061, 0.072, -1.71, 3.0], np.log10(100 * exceeded))
