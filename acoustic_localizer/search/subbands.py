"""The default search: a steered response power in which each subband is weighted by how much direct sound it holds."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ..array.steering import Steering
from ..constants import Baked, Tuned
from ..dsp.noise import Powers
from ..dsp.stft import BINS_PER_SUBBAND, Frames, Layout
from ..weights import Weights
from .detection import Detection, Moment, logistic
from .grids import paper_grid, slowness_grid
from .network import PeakNetwork, Peaks, Quality, array_features
from .onsets import Onsets, Windows
from .response import Fits, SteeredResponse
from .sound_map import SoundMap

LEAST_LOG_ODDS: Baked[float] = -1.5  # A less likely peak is not worth the tracker's time.
SAME_PEAK: Baked[float] = 0.45  # The tops of a peak's two maps are one source within this distance.
SQUARE_ON: Tuned[tuple[float, float]] = 0.05, 0.1  # A slowness below this is square on to a line, or to a flat array.
COMMON_MODE: Tuned[float] = 0.55  # It takes a signal this share of the way from a diffuse field to a common one.
CRACKLING: Tuned[float] = 5.0  # For so many seconds after such a crackle,
FAINT_MODE: Tuned[tuple[float, ...]] = 0.1, 0.1, 0.3  # this share is enough: on a line, a flat array or a solid.
SURE_VOICE: Tuned[float] = 0.72  # Before a line, such sound is a talker while it is likelier than this to be speech.
NO_VOICE: Tuned[float] = 0.4  # It is surely crackle while that is below this.
MAP_BLUR: Tuned[float] = 0.04  # In slowness.


class SubbandSearch:
    """Finds up to two sources in each window. Speech is sparse, so over a few windows every talker gets a turn."""

    def __init__(self, steering: Steering, layout: Layout, weights: Weights) -> None:
        self._array, frequencies = steering.array, layout.frequencies.reshape(-1, BINS_PER_SUBBAND).mean(axis=1)
        self.grid, self.array_features = slowness_grid(self._array), array_features(self._array, frequencies)
        self._onsets, self._response = (
            Onsets(steering.level_power),
            SteeredResponse(steering, frequencies, self.grid.points),
        )
        self._network = PeakNetwork(weights, self.array_features)
        self._diffuse = steering.diffuse_coherence(frequencies).mean(axis=(1, 2)).real  # Its share in the common mode.
        self._common_voice, self._crackled = 0.5, -math.inf  # The latter is a time.
        self._stretches = len(self._array.axes) < 3
        self._map = SoundMap(MAP_BLUR)

    def __call__(self, frames: Frames, powers: Powers) -> list[Moment]:
        moments = [Moment(time, []) for time in frames.times]
        if observed := self.observe(frames, powers):
            windows, fits = observed
            peaks = self._network(windows.features, *fits)
            for window, tick in enumerate(windows.ticks):
                time, detections = moments[tick]
                if not windows.one_sided[window]:
                    detections += self._detections(peaks, windows.features[window], window)
                if detections and self._is_common_mode(windows, window, detections[0], time):
                    detections.clear()
                self._map.add(time, detections)
        return moments

    def observe(self, frames: Frames, powers: Powers) -> tuple[Windows, Fits] | None:
        """What the network is shown of a batch, if any of it is worth searching."""
        windows = self._onsets.push(frames, powers)
        observed = (windows, self._response(windows)) if windows else None
        self._response.learn(frames, powers)
        return observed

    def _detections(self, peaks: Peaks, features: np.ndarray, window: int) -> Iterator[Detection]:
        for maps, tops, shares, outputs in zip(peaks.maps, peaks.tops, peaks.shares, peaks.outputs[window].tolist()):
            likeliest, least_biased = tops[window].tolist()
            if outputs[0] > LEAST_LOG_ODDS:
                log_odds, variance, voice, worth, stretch = Quality.from_outputs(outputs, math)
                stretch = stretch if self._stretches else 1
                point = self.grid.refine(likeliest, maps[window, 0], stretch)
                unbiased = self.grid.refine(least_biased, maps[window, 1], stretch)
                unbiased = unbiased if math.dist(point, unbiased) < SAME_PEAK else point
                probability, voice = logistic(log_odds), logistic(voice)
                yield Detection(point, probability, variance, voice, unbiased, worth, (features, shares[window, 0]))

    def _is_common_mode(self, windows: Windows, window: int, strongest: Detection, time: float) -> bool:
        """Whether the same signal is on every channel, as an electrical crackle is.

        No wave does that to a solid array. To another, only one from exactly square on does, in a room without echoes,
        and before a line that is where people stand.
        """
        rank = len(self._array.axes)
        if rank < 3 and math.hypot(*strongest.point) > SQUARE_ON[rank - 1]:
            return False
        phases = windows.phases[window]
        common, whole = np.square(np.abs(phases.mean(axis=1))).sum(), np.square(np.abs(phases)).mean(axis=1).sum(axis=1)
        share = (common - whole @ self._diffuse) / (whole.sum() - whole @ self._diffuse)
        if share < (FAINT_MODE[rank - 1] if 0 < time - self._crackled < CRACKLING else COMMON_MODE):
            return False
        self._common_voice += (strongest.voice - self._common_voice) / 3
        if share > COMMON_MODE and (rank == 3 or self._common_voice < NO_VOICE):
            self._crackled = time
        return rank > 1 or self._common_voice < SURE_VOICE

    def likelihood(self, now: float) -> tuple[np.ndarray, np.ndarray]:
        """The map of the latest detections, on the paper's finer grid."""
        return self._shown, self._map.at(self._shown @ self._array.projection, now)

    @cached_property
    def _shown(self) -> np.ndarray:
        return paper_grid(self._array).points
