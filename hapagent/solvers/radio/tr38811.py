"""Large-scale figures of the non-terrestrial channel, at elevations of 10°, 20°, ... 90°.

From 3GPP TR 38.811, tables 6.6.1-1, 6.6.2-1 to 6.6.2-3 and 6.7.2. All but the probabilities are in dB.
"""

from dataclasses import dataclass

import numpy as np

from hapagent.solvers.arrays import Floats

KA_BAND_FROM = 6e9  # Hz; below it the S-band figures apply

#: Probability of a line of sight. Here and in the next three, rural ground shares the suburban row.
_LOS = {
    "suburban": (0.782, 0.869, 0.919, 0.929, 0.935, 0.94, 0.949, 0.952, 0.998),
    "urban": (0.246, 0.386, 0.493, 0.613, 0.726, 0.805, 0.919, 0.968, 0.992),
    "dense-urban": (0.282, 0.331, 0.398, 0.468, 0.537, 0.612, 0.738, 0.82, 0.981),
}
#: Standard deviation of shadowing with a line of sight.
_LOS_SHADOWING = {
    ("suburban", "S"): (1.79, 1.14, 1.14, 0.92, 1.42, 1.56, 0.85, 0.72, 0.72),
    ("suburban", "Ka"): (1.9, 1.6, 1.9, 2.3, 2.7, 3.1, 3, 3.6, 0.4),
    ("urban", "S"): (4, 4, 4, 4, 4, 4, 4, 4, 4),
    ("urban", "Ka"): (4, 4, 4, 4, 4, 4, 4, 4, 4),
    ("dense-urban", "S"): (3.5, 3.4, 2.9, 3, 3.1, 2.7, 2.5, 2.3, 1.2),
    ("dense-urban", "Ka"): (2.9, 2.4, 2.7, 2.4, 2.4, 2.7, 2.6, 2.8, 0.6),
}
#: The same without one.
_NLOS_SHADOWING = {
    ("suburban", "S"): (8.93, 9.08, 8.78, 10.25, 10.56, 10.74, 10.17, 11.52, 11.52),
    ("suburban", "Ka"): (10.7, 10, 11.2, 11.6, 11.8, 10.8, 10.8, 10.8, 10.8),
    ("urban", "S"): (6, 6, 6, 6, 6, 6, 6, 6, 6),
    ("urban", "Ka"): (6, 6, 6, 6, 6, 6, 6, 6, 6),
    ("dense-urban", "S"): (15.5, 13.9, 12.4, 11.7, 10.6, 10.5, 10.1, 9.2, 9.2),
    ("dense-urban", "Ka"): (17.1, 17.1, 15.6, 14.6, 14.2, 12.6, 12.1, 12.3, 12.3),
}
#: Clutter loss without a line of sight.
_CLUTTER = {
    ("suburban", "S"): (19.52, 18.17, 18.42, 18.28, 18.63, 17.68, 16.5, 16.3, 16.3),
    ("suburban", "Ka"): (29.5, 24.6, 21.9, 20, 18.7, 17.8, 17.2, 16.9, 16.8),
    ("urban", "S"): (34.3, 30.9, 29, 27.7, 26.8, 26.2, 25.8, 25.5, 25.5),
    ("urban", "Ka"): (44.3, 39.9, 37.5, 35.8, 34.6, 33.8, 33.3, 33, 32.9),
    ("dense-urban", "S"): (34.3, 30.9, 29, 27.7, 26.8, 26.2, 25.8, 25.5, 25.5),
    ("dense-urban", "Ka"): (44.3, 39.9, 37.5, 35.8, 34.6, 33.8, 33.3, 33, 32.9),
}
#: Mean of the Rician K-factor.
_K_MEAN = {
    ("rural", "S"): (24.72, 12.31, 8.05, 6.21, 5.04, 4.42, 3.92, 3.65, 3.59),
    ("rural", "Ka"): (25.43, 12.72, 8.4, 6.52, 5.24, 4.57, 4.02, 3.7, 3.62),
    ("suburban", "S"): (11.4, 19.45, 20.8, 21.2, 21.6, 19.75, 12, 12.85, 12.85),
    ("suburban", "Ka"): (8.9, 14, 11.3, 9, 7.5, 6.6, 5.9, 5.5, 5.4),
    ("urban", "S"): (31.83, 18.78, 10.49, 7.46, 6.52, 5.47, 4.54, 4.03, 3.68),
    ("urban", "Ka"): (40.18, 23.62, 12.48, 8.56, 7.42, 5.97, 4.88, 4.22, 3.81),
    ("dense-urban", "S"): (4.4, 9, 9.3, 7.9, 7.4, 7, 6.9, 6.5, 6.8),
    ("dense-urban", "Ka"): (6.1, 13.7, 12.9, 10.3, 9.2, 8.4, 8, 7.4, 7.6),
}
#: Its standard deviation.
_K_SPREAD = {
    ("rural", "S"): (5.07, 5.75, 5.46, 5.23, 3.95, 3.75, 2.56, 1.77, 1.77),
    ("rural", "Ka"): (7.04, 7.47, 7.18, 6.88, 5.28, 4.92, 3.4, 2.22, 2.28),
    ("suburban", "S"): (6.26, 10.32, 16.34, 15.63, 14.22, 14.19, 5.7, 9.91, 9.91),
    ("suburban", "Ka"): (4.4, 4.6, 3.7, 3.5, 3, 2.6, 1.7, 0.7, 0.3),
    ("urban", "S"): (13.84, 13.78, 10.42, 8.01, 8.27, 7.26, 5.53, 4.49, 3.14),
    ("urban", "Ka"): (16.99, 18.96, 14.23, 11.06, 11.21, 9.47, 7.24, 5.79, 4.25),
    ("dense-urban", "S"): (3.3, 6.6, 6.1, 4, 3, 2.6, 2.2, 2.1, 1.9),
    ("dense-urban", "Ka"): (2.6, 6.8, 6, 3.3, 2.2, 1.9, 1.5, 1.6, 1.3),
}


@dataclass(frozen=True)
class Fading:
    """The statistics of one link, named as the tables above."""

    los_probability: Floats
    los_shadowing: Floats
    nlos_shadowing: Floats
    clutter_loss: Floats
    k_mean: Floats
    k_spread: Floats


def fading_at(environment: str, frequency: Floats, elevation: Floats) -> Fading:
    """The figures at the nearest tabulated elevation [deg]; midway between two, the lower."""
    column = np.searchsorted(np.arange(15, 90, 10), elevation)
    ground = "suburban" if environment == "rural" else environment
    tables = [(table, ground) for table in (_LOS_SHADOWING, _NLOS_SHADOWING, _CLUTTER)]
    by_band = (
        np.where(
            frequency < KA_BAND_FROM, np.take(table[row, "S"], column), np.take(table[row, "Ka"], column)
        )
        * 1.0
        for table, row in (*tables, (_K_MEAN, environment), (_K_SPREAD, environment))
    )
    return Fading(np.take(_LOS[ground], column), *by_band)
