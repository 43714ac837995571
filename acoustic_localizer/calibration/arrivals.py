"""When a sound reaches each microphone, measured with no regard to where they are said to be."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import fft

from ..config import SPEED_OF_SOUND
from ..dsp.framing import Framer, to_float
from ..dsp.frontend import HIGHEST, LOWEST
from ..dsp.noise import TINY

SNIPPET = 1.0  # seconds of audio in one measurement
SHORTEST_FRAME = 0.016  # seconds; short, so that an onset is seen before its echoes
LAG_RATE = 96_000  # lags a second at which correlations are sampled
SHARE = 0.04  # of the time-frequency bins: those that rise most over their past
RISE = 3.0  # times its past and the background that a bin must reach to count as an onset
SWELL = 2.5  # times its usual level that a sound must reach not to count as steady
COHERENT = 0.5  # the least agreement between each microphone and the others
DISTINCT = 0.8  # the most that another delay, or the other polarity, may score against the best
PLAINLY_COHERENT, PLAINLY_DISTINCT = 0.72, 0.6  # the same for a sound that may testify against a geometry


class Arrivals(NamedTuple):
    """One clear sound."""

    leads: np.ndarray  # (microphones,): metres by which each hears it earlier than their mean
    inverted: np.ndarray  # (microphones,): whose polarity differs from the first microphone's
    weight: float  # how precise it is, relative to others
    sudden: bool  # it has onsets, as speech and claps do and a fan does not
    plain: bool  # it is surely one wavefront, and no blend of two talkers or of a talker and an echo


def preferred(sounds: Sequence[Arrivals], fewest: int) -> Sequence[Arrivals]:
    """The sudden sounds if there are enough, since a steady one may be a fan."""
    sudden = [sound for sound in sounds if sound.sudden]
    return sudden if len(sudden) >= fewest else sounds


class Snippets:
    """Cuts a stream into the half-overlapping stretches that `measure` takes."""

    def __init__(self, channels: int, sample_rate: int) -> None:
        length = round(SNIPPET * sample_rate)
        self._framer = Framer(channels, length, length // 2, most=1)

    def restart(self) -> None:
        self._framer.clear()

    def push(self, samples: np.ndarray) -> Iterator[np.ndarray]:
        """Each (samples, channels) is valid until the next."""
        samples = np.nan_to_num(to_float(samples), posinf=0, neginf=0)
        while len(samples):
            taken, frames = self._framer.take(samples, 1)
            samples = samples[taken:]
            yield from (frame.T for frame in frames)


def spectrogram(samples: np.ndarray, sample_rate: int, frame: float = SHORTEST_FRAME) -> tuple[np.ndarray, np.ndarray]:
    """(samples, microphones) to spectra of (microphones, frames, bins) in the band of speech, and their frequencies."""
    size = 2 * fft.next_fast_len(round(frame * sample_rate / 2), real=True)
    window = (np.sin(np.pi * np.arange(size) / size) ** 2).astype(np.float32)
    frames = np.lib.stride_tricks.sliding_window_view(to_float(samples).T, size, axis=1)[:, :: size // 2]
    frequencies = fft.rfftfreq(size, 1 / sample_rate)
    band = slice(*np.searchsorted(frequencies, [LOWEST, min(HIGHEST, 0.47 * sample_rate)]))
    return fft.rfft(frames * window)[:, :, band], frequencies[band]


def _swells(power: np.ndarray, floor: np.ndarray) -> bool:
    """Whether the level of (frames, bins) ever stands well above its usual self."""
    level = np.convolve((power / floor).mean(axis=1), np.ones(4), "valid")
    return bool(level.max() > SWELL * np.sort(level)[len(level) // 4])


def _onsets(power: np.ndarray, floor: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The frame, bin and weight of the bins likeliest to hold direct sound, in order of bin."""
    past = np.maximum(power[3:-2], (power[2:-3] + power[1:-4] + power[:-5]) / 3)
    rise = power[5:] / (past + 2 * floor)
    least = np.quantile(rise, 1 - SHARE)
    if np.count_nonzero(rise > 2 * RISE) > SHARE / 8 * rise.size:  # a short sound, which fills less than the share
        least = max(least, RISE)
    bins, frames = np.nonzero(least < rise.T)
    return frames + 5, bins, np.log1p(rise[frames, bins].clip(max=100)) ** 2


def _correlations(cross: np.ndarray, bins: np.ndarray, frequencies: np.ndarray, reach: int) -> np.ndarray:
    """(microphones, lags from -reach to reach) from the cross-spectral terms of the chosen bins."""
    spacing = frequencies[1] - frequencies[0]
    size = round(LAG_RATE / spacing)
    spectra = np.zeros((len(cross), size // 2 + 1), np.complex64)
    present, starts = np.unique(bins, return_index=True)
    spectra[:, present + round(frequencies[0] / spacing)] = np.add.reduceat(cross, starts, axis=1)
    return fft.irfft(spectra, size)[:, np.arange(-reach, reach + 1)] * (size / 2)


def measure(samples: np.ndarray, sample_rate: int, aperture: float, steady_too: bool = False) -> Arrivals | None:
    """The arrivals of the one sound that dominates (samples, microphones), or None if there is no such sound.

    Each microphone's delay and polarity are those that best line it up with the sum of the others. The aperture only
    bounds the delays, and loosely, since it may be wrong.
    """
    frame = max(SHORTEST_FRAME, 12 * aperture / SPEED_OF_SOUND)
    if len(samples) < 12 * frame * sample_rate or not np.abs(samples).max() < 1e10:
        return None
    spectra, frequencies = spectrogram(samples, sample_rate, frame)
    magnitudes = np.abs(spectra)
    power = np.square(magnitudes).mean(axis=0)
    if power.max() < TINY:
        return None
    floor = np.sort(power, axis=0)[len(power) // 4] + 1e-7 * power.max()
    if not ((sudden := _swells(power, floor)) or steady_too):
        return None
    frames, bins, weights = _onsets(power, floor)
    if not weights.any():
        return None
    weights = weights / np.sqrt(np.bincount(bins, weights)[bins] + TINY)  # flattens the spectrum, for a narrow peak
    weights /= weights.sum()
    phases = spectra[:, frames, bins] / (magnitudes[:, frames, bins] + TINY)

    count, reach = len(phases), round(frame / 6 * LAG_RATE)
    rows, others = np.arange(count), phases[:1]
    for _ in range(3):
        correlations = _correlations(phases * others.conj() * weights, bins, frequencies, reach)
        heights = np.abs(correlations)
        lags = heights[:, 1:-1].argmax(axis=1) + 1
        before, peak, after = (heights[rows, lags + step] for step in (-1, 0, 1))
        delays = (lags - reach + (0.5 * (after - before) / (2 * peak - before - after + TINY)).clip(-1, 1)) / LAG_RATE
        signs = np.sign(correlations[rows, lags])
        aligned = phases * (signs[:, None] * np.exp(2j * np.pi * delays[:, None] * frequencies))[:, bins]
        others = (aligned.sum(axis=0) - aligned) / (count - 1)

    summits = (heights[:, 1:-1] > heights[:, :-2]) & (heights[:, 1:-1] >= heights[:, 2:])
    summits[rows, lags - 1] = False
    rivals = (heights[:, 1:-1] * summits).max(axis=1)
    chance = np.sqrt(np.square(weights).sum())
    if peak.min() < max(COHERENT, 5 * chance) or (rivals > DISTINCT * peak).any():
        return None
    plain = bool(peak.min() > PLAINLY_COHERENT and (rivals < PLAINLY_DISTINCT * peak).all())
    coherence = min(peak.mean(), 0.95)
    precision = np.sum(weights * frequencies[bins] ** 2) * coherence**2 / (1 - coherence**2) / chance**2
    return Arrivals((delays.mean() - delays) * SPEED_OF_SOUND, signs != signs[0], float(precision), sudden, plain)
