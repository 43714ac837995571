"""Exponential averages over a batch of steps, as one matrix product."""

from collections.abc import Sequence

import numpy as np


class Averages:
    """Several exponential averages of a row of values, each as it stood before every step."""

    def __init__(self, keeps: Sequence[float], width: int, most: int) -> None:
        """Each of `keeps` is the share of an average that survives a step; `most` is the longest batch."""
        self._count = count = len(keeps)
        self._rows = np.zeros((count + most, width), np.float32)  # the averages, then the batch
        mix = np.zeros((most + 1, count, count + most), np.float32)
        mix[0, :, :count] = np.eye(count)
        keep = np.array(keeps)
        for step in range(most):
            mix[step + 1] = keep[:, None] * mix[step]
            mix[step + 1, :, count + step] = 1 - keep
        self._mixes = [mix[: n + 1, :, : count + n].reshape(-1, count + n).copy() for n in range(most + 1)]

    def push(self, values: np.ndarray) -> np.ndarray:
        """(steps, width) to (steps, averages, width)."""
        count, steps = self._count, len(values)
        self._rows[count : count + steps] = values
        result = np.dot(self._mixes[steps], self._rows[: count + steps]).reshape(steps + 1, count, -1)
        self._rows[:count] = result[-1]
        return result[:-1]
