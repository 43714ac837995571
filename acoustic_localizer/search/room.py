"""The search for microphones spread round a room: positions in a box, in metres."""

from collections import deque
from itertools import product

import numpy as np
from scipy import ndimage

from ..array.geometry import MicrophoneArray
from ..constants import SPEED_OF_SOUND, Tuned
from ..dsp.noise import TINY, NoiseFloor, Powers
from ..dsp.stft import Frames
from .detection import Detection, Moment
from .grids import box_grid
from .likelihoods import travel_times
from .onsets import Onsets
from .paper import BAND, Correlator, phase_transform

SPACING: Tuned[float] = 0.2  # Metres between the cells.
WIDE_BAND: Tuned[tuple[float, float]] = 250.0, 5000.0  # Hz.
MOST_PAIRS: Tuned[int] = 48  # The closest pairs are used, since their signals are most alike.
MOST_SOURCES: Tuned[int] = 3
CHANCE_DEVIATIONS: Tuned[float] = 8.0  # A box holds far more places than a hemisphere, so chance reaches higher.
LESSER: Tuned[float] = 0.7  # A peak below this share of the best score may be made of its side lobes.
# A talker outside the room lines up a few pairs at some place inside. A place must explain this share of their peaks.
EXPLAINED: Tuned[float] = 0.47
SMOOTHING: Tuned[float] = 0.92  # The correlations keep this share from frame to frame.
OWNED: Tuned[float] = 0.7  # This stands in for how well each subband fits the strongest place.
AROUND = np.array(list(product(np.linspace(-1, 1, 6), repeat=3)))


def _closest_pairs(array: MicrophoneArray) -> np.ndarray:
    pairs, ranks = np.array(np.triu_indices(len(array), 1)), array.distances.argsort(axis=1).argsort(axis=1)
    return pairs[:, np.argsort(np.minimum(ranks, ranks.T)[pairs[0], pairs[1]], kind="stable")[:MOST_PAIRS]]


class RoomSearch:
    """A peak is centimetres wide, so each cell first takes the best of its lags, and the best cells are refined.

    Far from the talker little of the sound is direct. The default method therefore takes a wide band, weighs each bin
    by how new it is, and sums correlations over a third of a second.
    """

    def __init__(self, array: MicrophoneArray, sample_rate: float, method: str) -> None:
        assert array.box is not None
        self._positions, self._sums, self.grid = array.positions, method == "default", box_grid(array.box, SPACING)
        band = WIDE_BAND if self._sums else BAND
        self._correlator = Correlator(array, sample_rate, method, _closest_pairs(array), band)
        self._fast, bins = self._correlator.fast, len(self._correlator.frequencies)
        self._table = self._fast.table(travel_times(self.grid.points, array.positions))
        self._threshold = CHANCE_DEVIATIONS * self._correlator.noise_deviation
        self._cell = round(SPACING / SPEED_OF_SOUND / self._fast.lag_step) | 1  # lags
        self._noise, self._past = NoiseFloor(bins), np.zeros(bins, np.float32)
        self._onsets = Onsets()
        self._sounds: deque[tuple[float, np.ndarray]] = deque()  # The features of windows, with their times.
        self._sum: np.ndarray | float = 0.0
        self._sum_power = 0.0  # The variance that chance gives `_sum`, in frames of unweighted bins.
        self.map = np.zeros(len(self.grid), np.float32)

    def __call__(self, frames: Frames, powers: Powers) -> list[Moment]:
        if frames.after_gap:
            self._sum = self._sum_power = 0.0
        moments = [Moment(time, self._detect(spectra)) for time, spectra in self._correlator.spectra(frames)]
        if self._sums and (windows := self._onsets.push(frames, powers)):
            self._sounds.extend(zip([frames.times[tick] for tick in windows.ticks], windows.features))
        for time, detections in moments:
            self._attach_sound(time, detections)
        return moments

    def _attach_sound(self, time: float, detections: list[Detection]) -> None:
        """The strongest place is taken to own the latest window, by which its track tells a voice."""
        while self._sounds and self._sounds[0][0] <= time:
            features = self._sounds.popleft()[1]
            if detections:
                detections[0] = detections[0]._replace(sound=(features, np.full(len(features), OWNED, np.float32)))

    def likelihood(self, now: float) -> tuple[np.ndarray, np.ndarray]:
        return self.grid.points, self.map.clip(0, 1)

    def _summed(self, spectra: np.ndarray, phases: np.ndarray) -> np.ndarray | None:
        """The weighted correlations of late, scaled so that chance is as for one frame; None if nothing is new."""
        power = np.square(np.abs(spectra)).sum(axis=0) + TINY
        weights = np.maximum(1 - np.minimum(3 * self._noise.level + 3 * self._past, power) / power, 0)
        self._noise.update(power[None], 1)
        self._past += 0.3 * (power - self._past)
        news = float(np.mean(weights**2))
        self._sum = SMOOTHING * self._sum + self._correlator.correlations(phases * np.sqrt(weights))
        self._sum_power = SMOOTHING**2 * self._sum_power + news
        return self._sum / np.float32(np.sqrt(self._sum_power + 0.02)) if news > 0.005 else None

    def _detect(self, spectra: np.ndarray) -> list[Detection]:
        phases = phase_transform(spectra)
        correlations = self._summed(spectra, phases) if self._sums else self._correlator.correlations(phases)
        self.map, least = np.zeros_like(self.map), self._threshold
        detections: list[Detection] = []
        while correlations is not None and len(detections) < (1 if self._correlator.is_exact else MOST_SOURCES):
            cells = self._table @ ndimage.maximum_filter1d(correlations, self._cell).ravel()
            self.map = np.maximum(self.map, cells - np.median(cells))
            point, score = self._refined(cells, phases, correlations)
            if score <= least:
                break
            if self._sums and score < EXPLAINED * correlations.max(axis=1).sum():
                break
            least, weak = max(least, LESSER * score), self._threshold / score
            certainty = 1 - 0.3 * weak**6 if self._sums else min(score, 1.0)
            detections.append(Detection(tuple(point.tolist()), certainty, (0.05 * weak) ** 2, voice=0.6))
            taken = self._fast.table(travel_times(point[None], self._positions)).indices[1::3]
            correlations.put(taken[:, None] + np.arange(-self._cell, self._cell) // 2, 0, mode="clip")
        return detections

    def _refined(self, cells: np.ndarray, phases: np.ndarray, correlations: np.ndarray) -> tuple[np.ndarray, float]:
        """The best position in the best cells, and its score."""
        count = min(8 if self._sums else 30, len(cells) - 1)  # A narrow band's peaks are less distinct.
        centres = self.grid.points[np.argpartition(-cells, count)[:count]]
        for reach in SPACING * np.array([0.42, 0.14, 0.04]):
            points = (centres[:, None] + reach * AROUND).reshape(-1, 3).clip(*self.grid.points[[0, -1]])
            times = travel_times(points, self._positions)
            if self._correlator.is_exact and len(centres) == 1:
                scores = self._correlator.exact_scores(phases, times)
            else:
                scores = self._fast.table(times) @ correlations.ravel()
            centres = points[None, scores.argmax()]
        return centres[0], float(scores.max())
