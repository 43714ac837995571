"""The default search: each band votes for directions, with a weight for how likely it is to hold direct sound."""

import math
from collections import deque
from functools import cached_property

import numpy as np
from scipy import sparse

from ..dsp.bands import new_sound
from ..dsp.frontend import BINS_PER_BAND, FRAMES_PER_HOP, FrontEnd, Hops, Microphones
from ..geometry import MicrophoneArray
from .detection import Detection, Moment, logistic
from .grids import paper_grid
from .network import PeakNetwork, variance
from .steering import Steering

LEAST_LOG_ODDS = -1.5  # below which a peak is not worth the tracker's time
MAP_KEEP = 0.85  # of the map that is shown, from hop to hop


class BandSearch:
    """Finds up to two sources in each hop. Speech is sparse, so over a few hops every talker gets a turn."""

    def __init__(self, array: MicrophoneArray, front: FrontEnd, weights: dict[str, np.ndarray]) -> None:
        self._array, self._front = array, front
        self.steering = Steering(array, front.frequencies.reshape(-1, BINS_PER_BAND).mean(axis=1))
        self._network = PeakNetwork(weights, self.steering.traits)
        self._recent: deque[tuple[int, np.ndarray]] = deque(maxlen=12)

    def restart(self) -> None:
        self._recent.clear()

    def push(self, hops: Hops, microphones: Microphones) -> list[Moment]:
        hop = self._front.hop
        first = hops.end - (len(hops.power) // FRAMES_PER_HOP - 1) * hop
        moments = [Moment(end, []) for end in range(first, hops.end + 1, hop)]
        bands = new_sound(hops, microphones)
        if bands is None:
            return moments
        peaks = self._network(bands.cues, *self.steering.fits(bands.phases))
        for row, verdicts in enumerate(peaks.verdicts.tolist()):
            end, detections = moments[bands.hops[row]]
            for rank in range(2):
                log_odds, spread, voice = verdicts[3 * rank : 3 * rank + 3]
                if log_odds > LEAST_LOG_ODDS:
                    point = self.steering.grid.refine(peaks.tops[rank][row], peaks.maps[rank][row])
                    spread = variance(max(spread, -30), math.exp)
                    detections.append(Detection(point, logistic(log_odds), spread, logistic(voice)))
            if detections:
                self._recent.append((end, peaks.maps[0][row]))
        return moments

    def likelihood(self) -> tuple[np.ndarray, np.ndarray]:
        """The last half second's maps, fading with age, spread over the paper's finer grid."""
        points, spread = self._display
        total = np.zeros(len(self.steering.grid), np.float32)
        for end, values in self._recent:
            total += MAP_KEEP ** ((self._front.taken - end) / self._front.hop) * values
        total -= total.min()
        return points, spread @ (total / max(total.max(), 3))

    @cached_property
    def _display(self) -> tuple[np.ndarray, sparse.csr_matrix]:
        points, grid = paper_grid(self._array).points, self.steering.grid
        shadows = (points @ self._array.axes.T @ self._array.axes).astype(np.float32)
        apart = np.sqrt(sum(np.subtract.outer(mine, its) ** 2 for mine, its in zip(shadows.T, grid.points.T)))
        near = np.maximum(1 - apart / (1.3 * grid.spacing), 0) ** 2
        return points, sparse.csr_matrix(near / near.sum(axis=1, keepdims=True), dtype=np.float32)
