"""A signal between its samples, by a windowed sinc (Smith and Gossett 1984)."""

import math
from functools import cache

import numpy as np

from ..constants import Tuned

ZEROS: Tuned[int] = 12  # The sinc keeps so many zero crossings on each side,
PHASES: Tuned[int] = 512  # and is tabulated at so many places between two samples.


def reach(step: float = 1.0) -> int:
    """The samples that are needed on each side of a position, if positions are `step` apart."""
    return math.ceil(ZEROS * max(round(step, 2), 1))


@cache
def _kernels(half: int) -> np.ndarray:
    offsets = np.arange(1 - half, half + 1) - np.arange(PHASES + 1)[:, None] / PHASES
    return (ZEROS / half * np.sinc(ZEROS / half * offsets) * np.cos(np.pi / 2 * offsets / half) ** 2).astype(np.float32)


def sampled_at(signal: np.ndarray, positions: np.ndarray, step: float = 1.0) -> np.ndarray:
    """(..., samples) to (..., positions). A `step` above 1 takes out what would alias."""
    half, (whole, phases) = reach(step), np.divmod(np.rint(positions * PHASES).astype(int), PHASES)
    spans = np.lib.stride_tricks.sliding_window_view(signal, 2 * half, axis=-1)[..., whole + 1 - half, :]
    return np.einsum("...pk,pk->...p", spans, _kernels(half)[phases])
