"""Many bracketed roots at once."""

from collections.abc import Callable

import numpy as np

from hapagent.solvers.arrays import FloatArray

MAX_STEPS = 60


def find_roots(
    residual: Callable[[FloatArray], FloatArray],
    start: FloatArray,
    end: FloatArray,
    tolerance: float,
    known: tuple[FloatArray, ...] = (),
) -> tuple[FloatArray, np.ndarray]:
    """Regula falsi with Anderson and Björck's scaling, on whole arrays.

    Gives the roots, and where the residual is within tolerance. A bracket with no change of sign gives
    `start`. SciPy's elementwise finder does the same, but its import alone costs a hundred solves.

    known: the residuals at `start` and `end`, where they are at hand
    """
    a, b = end, start
    fb, fa = known or (residual(b), residual(a))
    b, fb = np.where(np.abs(fa) <= tolerance, a, b), np.where(np.abs(fa) <= tolerance, fa, fb)
    bracketed = fa * fb < 0
    for _ in range(MAX_STEPS):
        active = bracketed & (np.abs(fb) > tolerance)
        if not active.any():
            break
        with np.errstate(divide="ignore", invalid="ignore"):
            c = np.where(active, b - fb * (b - a) / (fb - fa), b)
            fc = residual(c)
            scale = 1 - fc / fb
        crossed = fc * fb < 0
        a, fa = np.where(crossed, b, a), np.where(crossed, fb, fa * np.where(scale > 0.1, scale, 0.5))
        b, fb = c, fc
    return b, np.abs(fb) <= tolerance
