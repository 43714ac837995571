"""The searches for microphones spread round a room: positions in a box, in metres."""

from collections import deque
from itertools import product

import numpy as np
from scipy import fft

from ..array.geometry import MicrophoneArray
from ..constants import SPEED_OF_SOUND, Tuned
from ..dsp.noise import TINY, NoiseFloor, Powers
from ..dsp.stft import Frames
from .box import BoxSearch, closest_pairs
from .detection import Detection, Moment
from .grids import box_grid
from .likelihoods import travel_times
from .onsets import Onsets
from .paper import Correlator, LongFrames, phase_transform
from .sound_map import SoundMap

BAND: Tuned[tuple[float, float]] = 250.0, 5000.0  # Hz.
LAG_RATE: Tuned[float] = 24_000.0  # Correlations are sampled at about so many lags a second.
GROUP: Tuned[int] = 4  # So many frames, which make 0.11 s, pass between searches.
SMOOTHING: Tuned[float] = 0.7  # The cross-spectra keep this share from one search to the next.
OWN: Tuned[float] = 0.7  # A microphone's own share in the power of its bins. The rest is the mean over all.
PAST: Tuned[float] = 0.3  # The share of a frame in the average of past power.
OVER_NOISE: Tuned[float] = 2.0  # A bin counts as far as it exceeds so many times the noise floor,
OVER_PAST: Tuned[float] = 1.5  # and so many times its past.
LEAST_NEWS: Tuned[float] = 0.005  # A group whose bins have a smaller mean square weight is not searched.
# A talker outside the room, or a reflection, lines up a few pairs at some place inside. So a place must explain
EXPLAINED: Tuned[float] = 0.33  # this share of the pairs' highest peaks,
FREE: Tuned[float] = 3.4  # beyond the pairs that any place can be moved to fit,
MOST_EXPLAINED: Tuned[float] = 0.9  # and at most this share.
EVEN_ODDS: Tuned[float] = 10.0  # Reflections add up to more than chance does, so a place of this score may be either.
DEVIATION: Tuned[float] = 0.15  # The standard deviation in metres of a place that just passes chance.
OWNED: Tuned[float] = 0.7  # This stands in for how well each subband fits the strongest place.
CHANCE_DEVIATIONS: Tuned[float] = 8.0  # A box holds far more places than a hemisphere, so chance reaches higher.
LESSER: Tuned[float] = 0.25  # A peak below this share of the best score may be made of its side lobes,
PAPER_LESSER: Tuned[float] = 0.7  # which are higher in the paper's narrow band.
MAP_SPACING: Tuned[float] = 0.2  # Metres.
AROUND = np.array(list(product(np.linspace(-0.01, 0.01, 5), repeat=3)))  # Where the exact forms look, in metres.


class _RoomMap(SoundMap):
    def __init__(self, array: MicrophoneArray) -> None:
        assert array.box is not None
        super().__init__(0.75 * MAP_SPACING)
        self._points = box_grid(array.box, MAP_SPACING).points

    def likelihood(self, now: float) -> tuple[np.ndarray, np.ndarray]:
        return self._points, self.at(self._points, now)


class RoomSearch:
    """The default search: a wide band, each bin weighed by how new it is, and sums over a third of a second.

    It needs them because far from the talker little of the sound is direct.
    """

    def __init__(self, array: MicrophoneArray, sample_rate: float) -> None:
        self._pairs = closest_pairs(array)
        self._frames = frames = LongFrames(array, sample_rate, BAND)
        self._size = fft.next_fast_len(round(LAG_RATE / frames.spacing), True)
        lag_step = 1 / (self._size * frames.spacing)
        reach = int(array.distances[tuple(self._pairs)].max() / SPEED_OF_SOUND / lag_step) + 2
        self._lags = 2 * reach + 1
        self._box = BoxSearch(array, self._pairs, lag_step, self._lags)
        # This delays the correlations by `reach` lags, and scales them to standard deviations of chance.
        delay = np.exp(-2j * np.pi * frames.frequencies * reach * lag_step)
        self._scale = (delay * self._size / np.sqrt(2 * self._pairs.shape[1])).astype(np.complex64)
        self._cross = np.zeros((self._pairs.shape[1], self._size // 2 + 1), np.complex64)
        self._variance = 0.0  # That which chance gives the sum of a pair's cross-spectrum.
        self._noise, self._past = NoiseFloor(len(delay)), np.zeros((len(array), len(delay)), np.float32)
        self._group: list[np.ndarray] = []
        self._onsets, self._map = Onsets(), _RoomMap(array)
        self.likelihood = self._map.likelihood
        self._sounds: deque[tuple[float, np.ndarray]] = deque()  # The features of windows, with their times.

    def __call__(self, frames: Frames, powers: Powers) -> list[Moment]:
        if frames.after_gap:
            self._cross[:], self._variance, self._group = 0, 0.0, []
        if windows := self._onsets.push(frames, powers):
            self._sounds.extend(zip([frames.times[tick] for tick in windows.ticks], windows.features))
        moments = []
        for time, spectra in self._frames.push(frames):
            self._group.append(spectra)
            moments.append(Moment(time, self._search(time) if len(self._group) == GROUP else []))
        return moments

    def _search(self, time: float) -> list[Detection]:
        """The strongest place is taken to own the latest window, by which its track tells a voice."""
        spectra, self._group, features = np.array(self._group), [], None
        while self._sounds and self._sounds[0][0] <= time:
            features = self._sounds.popleft()[1]
        detections = self._detect() if self._add(spectra) else []
        if detections and features is not None:
            detections[0] = detections[0]._replace(sound=(features, np.full(len(features), OWNED, np.float32)))
        self._map.add(time, detections)
        return detections

    def _add(self, spectra: np.ndarray) -> bool:
        """Take in (frames, microphones, bins), and say whether they held news.

        w = max(1 - (OVER_NOISE noise + OVER_PAST past) / power, 0)
        cross[i, j] += sqrt(w_i w_j) X_i X_j* / |X_i X_j|
        """
        magnitudes = np.abs(spectra) + np.float32(TINY)
        powers = np.square(magnitudes)
        shared, weights = powers.mean(axis=1) + np.float32(TINY), np.empty_like(powers)
        for weight, power in zip(weights, OWN * powers + (1 - OWN) * shared[:, None]):
            weight[:] = 1 - np.minimum(OVER_NOISE * self._noise.level + OVER_PAST * self._past, power) / power
            self._past += PAST * (power - self._past)
        self._noise.update(shared, GROUP)
        news, phases = float(np.square(weights.mean(axis=1)).sum()), spectra * (np.sqrt(weights) / magnitudes)
        cross = self._cross[:, self._frames.bins]
        cross *= SMOOTHING
        cross += (phases.take(self._pairs[0], 1) * phases.conj().take(self._pairs[1], 1)).sum(axis=0) * self._scale
        self._variance = SMOOTHING**2 * self._variance + news
        return news > LEAST_NEWS * shared.size

    def _detect(self) -> list[Detection]:
        """Scores are in standard deviations of chance."""
        chance = np.float32(np.sqrt(self._variance + 0.02 * len(self._scale)))
        correlations = fft.irfft(self._cross, self._size)[:, : self._lags] / chance
        explained, detections = min(EXPLAINED + FREE / len(correlations), MOST_EXPLAINED), []
        for point, score, peaks in self._box.tops(correlations, CHANCE_DEVIATIONS, LESSER):
            if score < explained * peaks:
                break
            probability, deviation = 1 / (1 + (EVEN_ODDS / score) ** 6), DEVIATION * CHANCE_DEVIATIONS / score
            detections.append(Detection(point, probability, deviation**2, voice=0.6))
        return detections


class PaperRoomSearch:
    """The paper's frames and band in a box, with no memory. The exact forms then place the strongest source."""

    def __init__(self, array: MicrophoneArray, sample_rate: float, method: str) -> None:
        self._positions, pairs = array.positions, closest_pairs(array)
        self._correlator = Correlator(array, sample_rate, method, pairs)
        self._box = BoxSearch(array, pairs, self._correlator.fast.lag_step, self._correlator.fast.lags)
        self._threshold, self._map = CHANCE_DEVIATIONS * self._correlator.noise_deviation, _RoomMap(array)
        self.likelihood = self._map.likelihood

    def __call__(self, frames: Frames, powers: Powers) -> list[Moment]:
        moments = [Moment(time, self._detect(phase_transform(x))) for time, x in self._correlator.frames.push(frames)]
        for moment in moments:
            self._map.add(*moment)
        return moments

    def _detect(self, phases: np.ndarray) -> list[Detection]:
        found = [
            top[:2] for top in self._box.tops(self._correlator.correlations(phases), self._threshold, PAPER_LESSER)
        ]
        if found and self._correlator.is_exact:
            points = found[0][0] + AROUND
            scores = self._correlator.exact_scores(phases, travel_times(points, self._positions))
            found = [(tuple(points[scores.argmax()].tolist()), float(scores.max()))]
        return [
            Detection(point, min(score, 1.0), (0.05 * self._threshold / score) ** 2, voice=0.6)
            for point, score in found
            if score > self._threshold
        ]
