"""Linear algebra of Hermitian positive definite matrices, which takes most of the default policy's time.

Both functions may overwrite their argument, and raise LinAlgError if it is not positive definite.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[Any]  # real or complex
LARGE = 300  # rows, from which LAPACK's own routines repay the time that SciPy takes to load


def inverse_of(matrix: Matrix) -> Matrix:
    if len(matrix) < LARGE:
        return np.linalg.inv(matrix)
    from scipy.linalg import cholesky, get_lapack_funcs

    factor = cholesky(matrix.T, lower=True, overwrite_a=True, check_finite=False)
    lower = get_lapack_funcs("potri", (factor,))(factor, lower=True, overwrite_c=True)[0]
    inverse = np.add(lower.T, lower.conj(), order="C")
    np.fill_diagonal(inverse, lower.diagonal())
    return inverse


def solver_of(matrix: Matrix) -> Callable[[Matrix], Matrix]:
    """A function that solves `matrix` x = b for any b. The matrix is real."""
    if len(matrix) < LARGE:
        np.linalg.cholesky(matrix)
        return partial(np.linalg.solve, matrix)
    from scipy.linalg import cho_factor, cho_solve

    factor = cho_factor(matrix.T, lower=True, overwrite_a=True, check_finite=False)
    return partial(cho_solve, factor, check_finite=False)


def squared(values: Matrix) -> Matrix:
    """|values|²"""
    return values.real**2 + values.imag**2 if np.iscomplexobj(values) else values**2
