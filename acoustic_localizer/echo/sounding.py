"""Whether the robot plays anything. A loopback channel is seldom exactly zero."""

import math

import numpy as np

from ..constants import Tuned
from ..dsp.framing import HUGE

SILENT: Tuned[float] = 1e-4  # A tick that peaks below this is silent,
AUDIBLE: Tuned[float] = 0.03  # and one that peaks above this is not.
ABOVE_HISS: Tuned[float] = 2.5  # Between them, sound is so many times above the quietest tick,
RISE: Tuned[float] = 1.0005  # which is forgotten by this factor at each tick.


class Sounding:
    def __init__(self) -> None:
        self._hiss = self._quiet = math.inf

    def quiet_for(self, played: np.ndarray) -> list[float]:
        """For each of (ticks, channels, samples), the ticks since the last that sounded."""
        counts = []
        for peak in np.abs(played).max(axis=(1, 2)).tolist():
            self._hiss = min(RISE * self._hiss, peak)
            self._quiet = 0 if min(max(SILENT, ABOVE_HISS * self._hiss), AUDIBLE) < peak < HUGE else self._quiet + 1
            counts.append(self._quiet)
        return counts
