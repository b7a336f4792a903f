"""A sweep repeats most of its inputs, so slow steps run once for each distinct combination."""

import numpy as np
from numpy.typing import NDArray

from hapagent.solvers.arrays import FloatArray, Floats


def distinct(*inputs: Floats) -> tuple[FloatArray, NDArray[np.intp]]:
    """The distinct combinations, one a row, and the row of each point of the inputs' common shape."""
    code = np.zeros((), dtype=np.intp)
    for values in inputs:
        levels, index = np.unique(values, return_inverse=True)
        code = code * len(levels) + index
    _, first, row = np.unique(code, return_index=True, return_inverse=True)
    return np.stack(
        [np.broadcast_to(values, code.shape).flat[first] for values in inputs], 1, dtype=float
    ), row
