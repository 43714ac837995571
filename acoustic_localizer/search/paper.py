"""Birchfield and Gillmor's search: local maxima of a likelihood on a hemisphere, in frames of 55 ms."""

import math
from collections.abc import Iterator

import numpy as np
from scipy import fft

from ..config import SPEED_OF_SOUND
from ..dsp.framing import Framer, cleaned
from ..dsp.frontend import Hops, Microphones
from ..geometry import MicrophoneArray
from ..report import Vector
from .detection import Detection, Moment
from .grids import Grid, paper_grid
from .likelihoods import FastSum, bayes, beamform, exact_sums, travel_times

FRAME = 0.055  # seconds; frames overlap by half
BAND = 3000.0, 4000.0  # Hz
CHANCE_DEVIATIONS = 4.6  # above the score of noise, for a maximum to count
LEAST_SCORE = 0.12  # reflections reach this however many microphones there are
SHARED = 0.75  # of the threshold, for maxima after the first: sources that sound together share the bins
MOST_MAXIMA = 32


class PaperSearch:
    """Scores are scaled to the mean coherence of the pairs: 1 for a lone source in free space, near 0 for noise."""

    def __init__(self, array: MicrophoneArray, sample_rate: float, method: str) -> None:
        self._array, self._rate, self._method = array, sample_rate, method
        self.grid, self._origin = self._places()
        self._times = travel_times(self.grid.points + self._origin, array.positions)
        longest = int(array.aperture / SPEED_OF_SOUND * sample_rate) + 2
        self._margin = longest if method in ("bayes", "beamform") else 0
        length = max(round(FRAME * sample_rate), 3 * longest) + 2 * self._margin
        self._framer = Framer(len(array), length, round(FRAME * sample_rate) // 2, most=1)
        self._window = (np.hanning(length) / length).astype(np.float32)
        self._size = fft.next_fast_len(length, real=True)
        frequencies = fft.rfftfreq(self._size, 1 / sample_rate)
        self._bins = slice(*np.searchsorted(frequencies[:-1], self._band()))
        self._frequencies = frequencies[self._bins]
        pairs = self._pairs()
        spacings = array.distances[pairs[0], pairs[1]]
        self._fast = FastSum(pairs, spacings.max(), self._frequencies)
        self._table = self._fast.table(self._times)
        diffuse = np.sinc(2 * self._frequencies[:, None] * spacings / SPEED_OF_SOUND)
        self._deviation = np.sqrt((1 + 2 * (len(array) - 2) * np.mean(diffuse**2)) / diffuse.size)
        self._threshold = max(abs(diffuse.mean(axis=0)).mean() + CHANCE_DEVIATIONS * self._deviation, LEAST_SCORE)
        self._threshold = min(self._threshold, 0.9)
        self.map = np.zeros(len(self.grid), np.float32)

    def _places(self) -> tuple[Grid, np.ndarray]:
        """The grid, and where its origin is in the array's frame."""
        return paper_grid(self._array), self._array.centre

    def _band(self) -> tuple[float, float]:
        return BAND

    def _pairs(self) -> np.ndarray:
        return np.array(np.triu_indices(len(self._array), 1))

    def restart(self) -> None:
        self._framer.clear()

    def push(self, hops: Hops, microphones: Microphones) -> Iterator[Moment]:
        """Cut frames of its own from the samples that are new in `hops`."""
        fresh = hops.frames[:, microphones, hops.frames.shape[2] // 2 :]
        samples = fresh.transpose(0, 2, 1).reshape(-1, fresh.shape[1])
        while len(samples):
            taken, frames = self._framer.take(samples, 1)
            samples = samples[taken:]
            if len(frames):
                spectra = fft.rfft(cleaned(frames)[0][0] * self._window, self._size)[:, self._bins]
                yield Moment(hops.end - len(samples), self._detect(spectra))

    def likelihood(self) -> tuple[np.ndarray, np.ndarray]:
        return self.grid.points, self.map.clip(0, 1)

    def _detect(self, spectra: np.ndarray) -> list[Detection]:
        spectra = spectra / (np.abs(spectra) + 1e-20)  # PHAT
        if self._margin:
            self.map = self._exact(spectra, self._times)
        else:
            self.map = self._table @ self._correlations(spectra).ravel()
        if self.map.max() <= self._threshold:
            return []
        tops = self.grid.maxima(self.map, SHARED * self._threshold)[:MOST_MAXIMA]
        return [
            Detection(self._shadow(self.grid.refine(top, self.map)), *self._quality(score))
            for top, score in self._beyond_side_lobes(tops, self.map[tops], self._times[tops])
        ]

    def _shadow(self, point: Vector) -> Vector:
        """What the array measures of the direction to a point."""
        return tuple((self._array.shadow @ point / math.hypot(*point)).tolist())

    def _correlations(self, spectra: np.ndarray) -> np.ndarray:
        return self._fast.correlate(spectra) / (self._fast.pairs.shape[1] * spectra.shape[1])

    def _exact(self, spectra: np.ndarray, times: np.ndarray) -> np.ndarray:
        count = len(spectra)
        signals = fft.irfft(np.pad(spectra, [(0, 0), (self._bins.start, 0)]), self._size)[:, : len(self._window)]
        correlation, energy = exact_sums(signals, self._rate, times, self._margin)
        typical = energy.mean()
        if self._method == "bayes":
            beyond_chance = count * bayes(correlation, energy, count) + (count - 1) * typical
        else:
            beyond_chance = beamform(correlation, energy) - typical
        return beyond_chance / ((count - 1) * typical + 1e-20)

    def _beyond_side_lobes(
        self, tops: np.ndarray, scores: np.ndarray, times: np.ndarray
    ) -> Iterator[tuple[int, float]]:
        """The maxima that pass the threshold without the side lobes of higher ones, each with its score."""
        low, high = self._frequencies[[0, -1]]
        lags, left, least = self._fast.differences(times), scores, self._threshold
        for _ in tops:
            best = left.argmax()
            if left[best] <= least:
                return
            yield int(tops[best]), float(scores[best])
            apart = lags - lags[best]
            lobes = (np.cos(np.pi * (low + high) * apart) * np.sinc((high - low) * apart)).mean(axis=1)
            least = SHARED * self._threshold
            left = left - scores[best] * np.maximum(lobes, 0)

    def _quality(self, score: float) -> tuple[float, float]:
        """A maximum's confidence, which is its score, and the variance that noise gives a peak so high."""
        width = SPEED_OF_SOUND / (np.pi * self._frequencies.mean() * self._array.aperture)
        return min(score, 1.0), float((2 * width * self._deviation / score) ** 2)
