"""Where sound has lately come from, for people to look at."""

import math
from collections import deque
from collections.abc import Iterable

import numpy as np

from ..constants import Tuned
from .detection import Detection

FADE: Tuned[float] = 0.35  # A detection fades with this time constant, in seconds.
KEPT: Tuned[int] = 32


class SoundMap:
    """The sum of the latest detections' posteriors, each taken as a Gaussian of its variance r:

        sum[x] = sum of probability exp(-age / FADE) exp(-|x - point|^2 / (2 (r + blur^2)))

    The map is tanh(sum), which levels off, so that a weaker talker stands out beside a stronger one.
    """

    def __init__(self, blur: float) -> None:
        """`blur` keeps a sharp peak from falling between the points that are shown."""
        self._blur = blur
        self._recent: deque[tuple[float, Detection]] = deque(maxlen=KEPT)

    def add(self, time: float, detections: Iterable[Detection]) -> None:
        self._recent.extend((time, detection) for detection in detections)

    def at(self, points: np.ndarray, now: float) -> np.ndarray:
        """From 0 to 1, at (points, 3) in the detections' coordinates."""
        heights, exponents = [], []
        for time, ((x, y, z), probability, variance, *_) in self._recent:
            if (height := probability * math.exp((time - now) / FADE)) > 1e-4:
                heights.append(height)
                k = 0.5 / (variance + self._blur**2)
                exponents.append((2 * k * x, 2 * k * y, 2 * k * z, -k, -k * (x * x + y * y + z * z)))
        if not heights:
            return np.zeros(len(points), np.float32)
        # The square is written out, which makes all the distances one matrix product.
        terms = np.column_stack([points, np.square(points) @ np.ones(3), np.ones(len(points))]).astype(np.float32)
        total = np.exp(np.maximum(terms @ np.array(exponents, np.float32).T, -30)) @ np.array(heights, np.float32)
        return np.tanh(total)
