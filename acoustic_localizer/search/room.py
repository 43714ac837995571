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
WIDE_BAND = 250.0, 4000.0  # Hz
MOST_PAIRS = 48  # the closest, whose signals are most alike
CANDIDATES = 4
CHANCE_DEVIATIONS = 7.0  # a box holds far more places than a hemisphere, so chance reaches higher
AROUND = np.array(list(product(np.linspace(-1, 1, 6), repeat=3)))


class RoomSearch(PaperSearch):
    """A peak is a few centimetres wide, so each cell first takes the best of its lags and the best cells are refined."""

    def __init__(self, array: MicrophoneArray, sample_rate: float, method: str) -> None:
        super().__init__(array, sample_rate, method)
        self._noise = NoiseFloor(len(self._frequencies))
        self._cell = round(SPACING / SPEED_OF_SOUND / self._fast.lag_step) | 1
        self._corners = self.grid.points[[0, -1]]
        self._threshold = CHANCE_DEVIATIONS * self._deviation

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

    def _weights(self, spectra: np.ndarray) -> np.ndarray:
        """For each bin, the share of its power that is well above the steady background."""
        power = np.square(np.abs(spectra)).sum(axis=0) + TINY
        weights = np.maximum(1 - 3 * np.minimum(self._noise.level, power) / power, 0)
        self._noise.update(power[None], 1)
        return weights / np.sqrt(np.mean(weights**2) + 0.05)

    def _detect(self, spectra: np.ndarray) -> list[Detection]:
        weights = self._weights(spectra) if self._method == "default" else np.ones(1, np.float32)
        if not weights.any():
            self.map = np.zeros_like(self.map)
            return []
        spectra = spectra * (np.sqrt(weights) / (np.abs(spectra) + 1e-20))
        correlations = self._correlations(spectra)
        self.map = self._table @ ndimage.maximum_filter1d(correlations, self._cell).ravel()
        detections = []
        for _ in range(CANDIDATES):
            point, score = self._best(spectra, correlations)
            if score <= self._threshold:
                break
            certainty = 1 - 0.5 * (self._threshold / score) ** 4 if self._method == "default" else min(score, 1.0)
            detections.append(Detection(tuple(point.tolist()), certainty, (0.08 * self._threshold / score) ** 2))
            if self._margin:
                break
            taken = self._fast.table(travel_times(point[None], self._array.positions)).indices
            correlations.ravel()[(taken[1::3, None] + np.arange(-self._cell, self._cell) // 2) % correlations.size] = 0
        return detections

    def _best(self, spectra: np.ndarray, correlations: np.ndarray) -> tuple[np.ndarray, float]:
        cells = self._table @ ndimage.maximum_filter1d(correlations, self._cell).ravel()
        count = min(3 if self._method == "default" else 30, len(cells) - 1)  # a narrow band's peaks are less distinct
        centres = self.grid.points[np.argpartition(-cells, count)[:count]]
        for reach in SPACING * np.array([0.42, 0.14, 0.04]):
            points = (centres[:, None] + reach * AROUND).reshape(-1, 3).clip(*self._corners)
            times = travel_times(points, self._array.positions)
            exact = self._margin and len(centres) == 1
            scores = self._exact(spectra, times) if exact else self._fast.table(times) @ correlations.ravel()
            centres = points[None, scores.argmax()]
        return centres[0], float(scores.max())
