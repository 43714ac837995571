"""The paper's search for microphones spread round a room: positions in a box, in metres."""

from itertools import product

import numpy as np
from scipy import ndimage

from ..config import SPEED_OF_SOUND
from ..dsp.noise import TINY, NoiseFloor
from ..geometry import MicrophoneArray
from .detection import Detection
from .grids import Grid, box_grid
from .likelihoods import travel_times
from .paper import BAND, PaperSearch

SPACING = 0.2  # metres
WIDE_BAND = 250.0, 5000.0  # Hz
MOST_PAIRS = 48  # the closest, whose signals are most alike
MOST_SOURCES = 3
CHANCE_DEVIATIONS = 8.0  # a box holds far more places than a hemisphere, so chance reaches higher
LESSER = 0.7  # of the best score, below which a peak may be made of its side lobes
KEEP = 0.92  # of the correlations, from frame to frame
AROUND = np.array(list(product(np.linspace(-1, 1, 6), repeat=3)))


class RoomSearch(PaperSearch):
    """A peak is centimetres wide, so each cell first takes the best of its lags, and the best cells are refined.

    Far from the talker little of the sound is direct. The default method therefore takes a wide band, weighs each bin
    by how new it is, and sums correlations over a third of a second.
    """

    def __init__(self, array: MicrophoneArray, sample_rate: float, method: str) -> None:
        super().__init__(array, sample_rate, method)
        self._threshold = CHANCE_DEVIATIONS * self._deviation
        self._cell = round(SPACING / SPEED_OF_SOUND / self._fast.lag_step) | 1  # lags
        self._noise = NoiseFloor(len(self._frequencies))
        self._past = np.zeros(len(self._frequencies), np.float32)
        self.restart()

    def restart(self) -> None:
        super().restart()
        self._sum: np.ndarray = np.zeros(1, np.float32)
        self._sum_power = 0.0  # the variance that chance gives `_sum`, in frames of unweighted bins

    def _places(self) -> tuple[Grid, np.ndarray]:
        assert self._array.box is not None
        return box_grid(self._array.box, SPACING), np.zeros(3)

    def _band(self) -> tuple[float, float]:
        return WIDE_BAND if self._method == "default" else BAND

    def _pairs(self) -> np.ndarray:
        pairs = super()._pairs()
        ranks = self._array.distances.argsort(axis=1).argsort(axis=1)
        nearness = np.minimum(ranks, ranks.T)[pairs[0], pairs[1]]
        return pairs[:, np.argsort(nearness, kind="stable")[:MOST_PAIRS]]

    def _summed(self, spectra: np.ndarray, phases: np.ndarray) -> np.ndarray | None:
        """The weighted correlations of late, scaled so that chance is as for one frame; None if nothing is new."""
        power = np.square(np.abs(spectra)).sum(axis=0) + TINY
        weights = np.maximum(1 - np.minimum(3 * self._noise.level + 3 * self._past, power) / power, 0)
        self._noise.update(power[None], 1)
        self._past += 0.3 * (power - self._past)
        news = float(np.mean(weights**2))
        self._sum = KEEP * self._sum + self._correlations(phases * np.sqrt(weights))
        self._sum_power = KEEP**2 * self._sum_power + news
        return self._sum / np.float32(np.sqrt(self._sum_power + 0.02)) if news > 0.005 else None

    def _detect(self, spectra: np.ndarray) -> list[Detection]:
        phases, tracked = spectra / (np.abs(spectra) + 1e-20), self._method == "default"
        correlations = self._summed(spectra, phases) if tracked else self._correlations(phases)
        self.map = np.zeros_like(self.map)
        detections: list[Detection] = []
        least = self._threshold
        while correlations is not None and len(detections) < (1 if self._margin else MOST_SOURCES):
            cells = self._table @ ndimage.maximum_filter1d(correlations, self._cell).ravel()
            self.map = np.maximum(self.map, cells - np.median(cells))
            point, score = self._refined(cells, phases, correlations)
            if score <= least:
                break
            least, weak = max(least, LESSER * score), self._threshold / score
            certainty = 1 - 0.3 * weak**6 if tracked else min(score, 1.0)
            detections.append(Detection(tuple(point.tolist()), certainty, (0.05 * weak) ** 2))
            taken = self._fast.table(travel_times(point[None], self._array.positions)).indices[1::3]
            correlations.put(taken[:, None] + np.arange(-self._cell, self._cell) // 2, 0, mode="clip")
        return detections

    def _refined(self, cells: np.ndarray, phases: np.ndarray, correlations: np.ndarray) -> tuple[np.ndarray, float]:
        """The best position in the best cells, and its score."""
        count = min(8 if self._method == "default" else 30, len(cells) - 1)  # a narrow band's peaks are less distinct
        centres = self.grid.points[np.argpartition(-cells, count)[:count]]
        for reach in SPACING * np.array([0.42, 0.14, 0.04]):
            points = (centres[:, None] + reach * AROUND).reshape(-1, 3).clip(*self.grid.points[[0, -1]])
            times = travel_times(points, self._array.positions)
            exact = self._margin and len(centres) == 1
            scores = self._exact(phases, times) if exact else self._fast.table(times) @ correlations.ravel()
            centres = points[None, scores.argmax()]
        return centres[0], float(scores.max())
