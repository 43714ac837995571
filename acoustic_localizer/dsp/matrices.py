"""Stacks of small complex matrices, one for each frequency: (bins, rows, columns)."""

import numpy as np

from ..constants import Tuned

SMALL: Tuned[int] = 12  # Up to this size, elimination over all bins at once beats LAPACK's call for each.


def hermitian(matrices: np.ndarray) -> np.ndarray:
    return matrices.conj().swapaxes(-1, -2)


def power(values: np.ndarray) -> np.ndarray:
    """|x|^2."""
    return np.square(np.abs(values))


def mean_power(matrices: np.ndarray) -> np.ndarray:
    """(bins, columns): the mean of |x|^2 down each. A product is much quicker than `mean` on so short an axis."""
    return np.full(matrices.shape[1], 1 / matrices.shape[1], np.float32) @ power(matrices)


def diagonal(matrices: np.ndarray) -> np.ndarray:
    """(bins, rows), as a view that can be written to."""
    return np.einsum("fii->fi", matrices)


def inverse(matrices: np.ndarray) -> np.ndarray:
    """Of positive definite matrices, by Gauss-Jordan elimination, which needs no pivoting for them."""
    if matrices.shape[1] > SMALL:
        return np.linalg.inv(matrices)
    swept = matrices.transpose(1, 2, 0).copy()
    for k in range(len(swept)):
        scale, column = 1 / swept[k, k].real, swept[:, k].copy()
        swept[:, k], swept[k, k] = 0, 1
        row = swept[k] * scale
        swept -= column[:, None] * row
        swept[k] = row
    return np.ascontiguousarray(swept.transpose(2, 0, 1))


def smoothed(values: np.ndarray) -> np.ndarray:
    """(bins, ...) under the kernel 1/4, 1/2, 1/4."""
    pairs = np.concatenate([2 * values[:1], values[:-1] + values[1:], 2 * values[-1:]])
    return (pairs[:-1] + pairs[1:]) / 4
