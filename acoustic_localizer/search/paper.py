"""Birchfield and Gillmor's search: local maxima of a likelihood on a hemisphere, in frames of 55 ms."""

import math
from collections.abc import Iterator

import numpy as np
from scipy import fft

from ..array.geometry import MicrophoneArray
from ..array.steering import diffuse_coherence
from ..constants import SPEED_OF_SOUND, Physics, Tuned
from ..dsp.framing import Framer, cleaned
from ..dsp.noise import Powers
from ..dsp.stft import Frames
from .detection import Detection, Moment
from .grids import paper_grid
from .likelihoods import FastSum, bayes, beamform, exact_sums, travel_times

FRAME: Physics[float] = 0.055  # Seconds, as in the paper. Frames overlap by half.
BAND: Physics[tuple[float, float]] = 3000.0, 4000.0  # Hz, as in the paper.
CHANCE_DEVIATIONS: Tuned[float] = 4.6  # A maximum counts this far above the score of noise,
THRESHOLDS: Tuned[tuple[float, float]] = 0.12, 0.9  # but within these scores. Reflections reach the lower on any array.
SHARED: Tuned[float] = 0.75  # Sources that sound together share the bins, so later maxima need only this much of that.
MOST_MAXIMA: Tuned[int] = 32


class LongFrames:
    """The paper's frames, which are made longer where sound takes long to cross the array."""

    def __init__(
        self, array: MicrophoneArray, sample_rate: float, band: tuple[float, float], margins: bool = False
    ) -> None:
        """With `margins`, a frame has as many more samples at each end as the longest delay."""
        longest = int(array.aperture / SPEED_OF_SOUND * sample_rate) + 2
        self.rate, self.margin = sample_rate, longest * margins
        self.length = length = max(round(FRAME * sample_rate), 3 * longest) + 2 * self.margin
        self._framer = Framer(length, round(FRAME * sample_rate) // 2)
        self._window, self.size = (np.hanning(length) / length).astype(np.float32), fft.next_fast_len(length, True)
        frequencies, self.spacing = fft.rfftfreq(self.size, 1 / sample_rate), sample_rate / self.size
        self.bins = slice(*np.searchsorted(frequencies[:-1], band))
        self.frequencies = frequencies[self.bins]
        self._equalizer = array.equalizer(self.frequencies)

    def push(self, frames: Frames) -> Iterator[tuple[float, np.ndarray]]:
        """The time and the (microphones, frequencies) of each frame that the batch's new samples complete."""
        if frames.after_gap:
            self._framer.clear()
        own = self._framer.push(np.concatenate(frames.samples[:, :, frames.layout.hop :], axis=1).T)
        for after, frame in zip(reversed(range(len(own))), own):
            time = round(frames.times[-1] - (self._framer.pending + after * self._framer.step) / self.rate, 9)
            spectra = fft.rfft(cleaned(frame[None])[0][0] * self._window, self.size)[:, self.bins]
            yield time, spectra if self._equalizer is None else spectra * self._equalizer


class Correlator:
    """The paper's scores, scaled to the pairs' mean coherence: 1 for a lone source, near 0 for noise."""

    def __init__(self, array: MicrophoneArray, sample_rate: float, method: str, pairs: np.ndarray) -> None:
        self._method, self.is_exact = method, method in ("bayes", "beamform")
        self.frames = LongFrames(array, sample_rate, BAND, margins=self.is_exact)  # The exact forms shift the signals.
        self.frequencies, spacings = self.frames.frequencies, array.distances[pairs[0], pairs[1]]
        self.fast = FastSum(pairs, spacings.max(), self.frequencies)
        diffuse = diffuse_coherence(self.frequencies[:, None], spacings)
        self.noise_mean = abs(diffuse.mean(axis=0)).mean()  # The score that a diffuse field gets, and its scatter.
        self.noise_deviation = np.sqrt((1 + 2 * (len(array) - 2) * np.mean(diffuse**2)) / diffuse.size)

    def correlations(self, phases: np.ndarray) -> np.ndarray:
        """(pairs, lags)."""
        return self.fast.correlate(phases) / (self.fast.pairs.shape[1] * phases.shape[1])

    def exact_scores(self, phases: np.ndarray, times: np.ndarray) -> np.ndarray:
        count, frames = len(phases), self.frames
        signals = fft.irfft(np.pad(phases, [(0, 0), (frames.bins.start, 0)]), frames.size)[:, : frames.length]
        correlation, energy = exact_sums(signals, frames.rate, times, frames.margin)
        typical = energy.mean()
        if self._method == "bayes":
            beyond_chance = count * bayes(correlation, energy, count) + (count - 1) * typical
        else:
            beyond_chance = beamform(correlation, energy) - typical
        return beyond_chance / ((count - 1) * typical + 1e-20)


def phase_transform(spectra: np.ndarray) -> np.ndarray:
    return spectra / (np.abs(spectra) + 1e-20)


class PaperSearch:
    def __init__(self, array: MicrophoneArray, sample_rate: float, method: str) -> None:
        self._array, self.grid, pairs = array, paper_grid(array), np.array(np.triu_indices(len(array), 1))
        self._correlator = scorer = Correlator(array, sample_rate, method, pairs)
        self._times = travel_times(self.grid.points + array.centre, array.positions)
        self._table = scorer.fast.table(self._times)
        self._threshold = np.clip(scorer.noise_mean + CHANCE_DEVIATIONS * scorer.noise_deviation, *THRESHOLDS)
        self.map = np.zeros(len(self.grid), np.float32)

    def __call__(self, frames: Frames, powers: Powers) -> list[Moment]:
        return [Moment(time, self._detect(phase_transform(x))) for time, x in self._correlator.frames.push(frames)]

    def likelihood(self, now: float) -> tuple[np.ndarray, np.ndarray]:
        return self.grid.points, self.map.clip(0, 1)

    def _detect(self, phases: np.ndarray) -> list[Detection]:
        if self._correlator.is_exact:
            self.map = self._correlator.exact_scores(phases, self._times)
        else:
            self.map = self._table @ self._correlator.correlations(phases).ravel()
        if self.map.max() <= self._threshold:
            return []
        tops = self.grid.maxima(self.map, SHARED * self._threshold)[:MOST_MAXIMA]
        return [self._detection(top) for top in self._beyond_side_lobes(tops)]

    def _beyond_side_lobes(self, tops: np.ndarray) -> Iterator[int]:
        """The maxima that pass the threshold without the side lobes of higher ones."""
        (low, high), scores = self._correlator.frequencies[[0, -1]], self.map[tops]
        lags, left, least = self._correlator.fast.differences(self._times[tops]), scores, self._threshold
        while left.max() > least:
            best = left.argmax()
            yield int(tops[best])
            apart = lags - lags[best]
            lobes = (np.cos(np.pi * (low + high) * apart) * np.sinc((high - low) * apart)).mean(axis=1)
            left, least = left - scores[best] * np.maximum(lobes, 0), SHARED * self._threshold

    def _detection(self, top: int) -> Detection:
        """Its confidence is its score, and its variance is what noise gives a peak so high."""
        point, score = self.grid.refine(top, self.map), float(self.map[top])
        width = SPEED_OF_SOUND / (np.pi * self._correlator.frequencies.mean() * self._array.aperture)
        slowness = tuple((self._array.projection @ point / math.hypot(*point)).tolist())
        return Detection(slowness, min(score, 1.0), float((2 * width * self._correlator.noise_deviation / score) ** 2))
