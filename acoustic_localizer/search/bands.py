"""The default search: each band votes for directions, with a weight for how likely it is to hold direct sound."""

import math
from collections import deque
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy import sparse

from ..dsp.bands import Onsets
from ..dsp.frontend import BINS_PER_BAND, FRAMES_PER_HOP, FrontEnd, Hops, Microphones
from ..geometry import MicrophoneArray
from .detection import Detection, Moment, logistic
from .grids import paper_grid
from .network import VERDICTS, PeakNetwork, Peaks, read
from .steering import Steering

LEAST_LOG_ODDS = -1.5  # below which a peak is not worth the tracker's time
SAME_PEAK = 0.45  # distance within which the tops of a peak's two maps are one source
MAP_KEEP = 0.85  # of the map that is shown, from hop to hop


class BandSearch:
    """Finds up to two sources in each window. Speech is sparse, so over a few windows every talker gets a turn."""

    def __init__(self, array: MicrophoneArray, front: FrontEnd, weights: dict[str, np.ndarray]) -> None:
        self._array, self._front = array, front
        self.steering = Steering(array, front.frequencies.reshape(-1, BINS_PER_BAND).mean(axis=1))
        self._onsets, self._stretches = Onsets(), len(array.axes) < 3
        self._network = PeakNetwork(weights, self.steering.traits)
        self._recent: deque[tuple[int, np.ndarray]] = deque(maxlen=8)

    def restart(self) -> None:
        self._onsets.restart()
        self._recent.clear()

    def push(self, hops: Hops, microphones: Microphones) -> list[Moment]:
        hop, steering = self._front.hop, self.steering
        first = hops.end - (len(hops.power) // FRAMES_PER_HOP - 1) * hop
        moments = [Moment(end, []) for end in range(first, hops.end + 1, hop)]
        if bands := self._onsets.push(hops, microphones):
            peaks = self._network(bands.cues, *steering.fits(bands))
            for window, place in enumerate(bands.hops):
                end, detections = moments[place]
                if not bands.one_sided[window]:
                    detections += self._detections(peaks, window)
                if detections:
                    self._recent.append((end, peaks.maps[0][window, 0]))
        if steering.background.push(hops, microphones, self._front.hops):
            steering.adapt()
        return moments

    def _detections(self, peaks: Peaks, window: int) -> Iterator[Detection]:
        verdicts, refine = peaks.verdicts[window].tolist(), self.steering.grid.refine
        for maps, tops, at in zip(peaks.maps, peaks.tops, range(0, len(verdicts), VERDICTS)):
            if verdicts[at] > LEAST_LOG_ODDS:
                variance, voice, worth, stretch = read(verdicts[at : at + VERDICTS], math.tanh, math.exp)
                quick, slow = tops[window].tolist()
                stretch = stretch if self._stretches else 1
                point, unbiased = refine(quick, maps[window, 0], stretch), refine(slow, maps[window, 1], stretch)
                unbiased = unbiased if math.dist(point, unbiased) < SAME_PEAK else point
                yield Detection(point, logistic(verdicts[at]), variance, voice, unbiased, worth)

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
        shadows = (points @ self._array.shadow).astype(np.float32)
        apart = np.sqrt(sum(np.subtract.outer(mine, its) ** 2 for mine, its in zip(shadows.T, grid.points.T)))
        near = np.maximum(1 - apart / (1.3 * grid.spacing), 0) ** 2
        return points, sparse.csr_matrix(near / near.sum(axis=1, keepdims=True), dtype=np.float32)
