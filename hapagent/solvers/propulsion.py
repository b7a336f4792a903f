"""An airship's drag coefficient and propeller efficiency, after Xing et al. (arXiv:2604.09015).

Every argument may be an array; they broadcast.
"""

from dataclasses import dataclass

import numpy as np

from hapagent.solvers.arrays import FloatArray, Floats

DRAG_MODEL_ERROR = 0.01  # eq. 13: the drag correlation against CFD
TURBULENCE_MODEL_ERROR = 0.02  # eq. 13: one turbulence closure against another
BOUND_MIN_AIRSPEED = 5.0  # m/s; eq. 13 holds above it


@dataclass(frozen=True)
class EfficiencyMap:
    """Installed propeller efficiency c - alpha V^-beta (eq. 11), fitted between two airspeeds [m/s].

    Outside them it is held at its end value. error: the fit's relative error [-].
    """

    c: Floats
    alpha: Floats = 0.0
    beta: Floats = 0.0
    min_airspeed: Floats = 0.0
    max_airspeed: Floats = np.inf
    error: float = 0.0

    def __call__(self, airspeed: Floats) -> FloatArray:
        return self.c - self.alpha * np.clip(airspeed, self.min_airspeed, self.max_airspeed) ** -self.beta

    @property
    def bounded_from(self) -> float:
        """The airspeed [m/s] below which eq. 13 gives no bound: its own limit, or the first sample."""
        return max(BOUND_MIN_AIRSPEED, float(np.max(self.min_airspeed)))


PAPER_MAP = EfficiencyMap(c=0.73, alpha=0.2, beta=0.45, min_airspeed=1.0, max_airspeed=25.0, error=0.004)


def hull_drag_coefficient(slenderness: Floats, reynolds: Floats) -> Floats:
    """Volumetric drag coefficient of a bare hull in turbulent flow: Hoerner's correlation, eq. 5.

    slenderness: length over diameter [-]
    reynolds: based on hull length [-]
    """
    shape = 0.18 * slenderness**0.3 + 0.27 * slenderness**-1.2 + 1.08 * slenderness**-2.7
    return shape / reynolds ** (1 / 6)


def power_uncertainty(map_error: Floats) -> Floats:
    """Relative bound on propulsion power above 5 m/s, eq. 13, from the efficiency map's relative error."""
    return DRAG_MODEL_ERROR + map_error + TURBULENCE_MODEL_ERROR
