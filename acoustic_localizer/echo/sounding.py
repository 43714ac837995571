"""Whether the robot plays anything. A loopback channel is seldom exactly zero, and steady sound is background."""

import math

import numpy as np

from ..constants import Tuned
from ..dsp.framing import HUGE

SILENT: Tuned[float] = 3e-5  # A tick of less mean magnitude than this is silent,
ABOVE_HISS: Tuned[float] = 1.6  # and so is one within this factor of the quietest tick,
RISE: Tuned[float] = 1.0005  # which is forgotten by this factor at each tick.


class Sounding:
    def __init__(self) -> None:
        self._hiss = self._quiet = math.inf

    def quiet_for(self, played: np.ndarray) -> list[float]:
        """For each of (ticks, channels, samples), the ticks since the last that sounded."""
        counts = []
        for total in np.add.reduce(np.abs(played), (1, 2)).tolist():
            level = total * len(played) / played.size
            self._hiss = min(RISE * self._hiss, level)
            self._quiet = 0 if max(SILENT, ABOVE_HISS * self._hiss) < level < HUGE else self._quiet + 1
            counts.append(self._quiet)
        return counts
