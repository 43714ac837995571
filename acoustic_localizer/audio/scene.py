"""Simulated sounds at known places, for the demo and for tests. Nothing here uses the search's geometry."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import fft

from ..config import SPEED_OF_SOUND

VOWELS = np.array([[730, 1090, 2440], [270, 2290, 3010], [530, 1840, 2480], [570, 840, 2410], [300, 870, 2240]])


class Talker(NamedTuple):
    """Somebody who speaks from one place for a while. Angles are in radians."""

    azimuth: float
    elevation: float
    start: float
    end: float
    distance: float = 2.0

    @property
    def position(self) -> np.ndarray:
        level = np.cos(self.elevation)
        direction = [level * np.cos(self.azimuth), level * np.sin(self.azimuth), np.sin(self.elevation)]
        return self.distance * np.array(direction)


def _syllable(samples: int, sample_rate: int, pitch: float, rng: np.random.Generator) -> np.ndarray:
    """A hiss, then a vowel whose pitch glides."""
    frequencies = fft.rfftfreq(samples, 1 / sample_rate)
    progress = np.linspace(0, 1, samples)
    cycles = np.cumsum(pitch * np.exp(rng.normal(0, 0.1) + rng.normal(0, 0.15) * progress)) / sample_rate
    harmonics = np.arange(1, int(min(5000, 0.3 * sample_rate) / pitch))
    formants = [*VOWELS[rng.integers(len(VOWELS))], 3600]
    timbre = 0.03 + sum(0.6**k / (1 + ((pitch * harmonics - f) / 110) ** 2) for k, f in enumerate(formants))
    vowel = timbre @ np.cos(2 * np.pi * harmonics[:, None] * cycles)
    hiss = fft.irfft(fft.rfft(rng.standard_normal(samples)) / (1 + ((frequencies - 4500) / 2000) ** 4), samples)
    vowel *= np.interp(progress, [0.15, 0.25, 0.7, 1], [0, 1, 0.7, 0]) / vowel.std()
    return vowel + 0.4 * hiss * np.interp(progress, [0, 0.05, 0.25], [0, 1, 0])


def voice(seconds: float, sample_rate: int, rng: np.random.Generator) -> np.ndarray:
    """Speech-like babble of unit power: about four syllables a second."""
    total, pitch = round(seconds * sample_rate), rng.uniform(100, 220)
    parts: list[np.ndarray] = []
    while sum(map(len, parts)) < total:
        parts.append(
            rng.uniform(0.5, 1) * _syllable(int(rng.uniform(0.13, 0.26) * sample_rate), sample_rate, pitch, rng)
        )
        parts.append(np.zeros(int(rng.uniform(0.01, 0.1) * sample_rate)))
    signal = np.concatenate(parts)[:total]
    return signal / signal.std()


def propagate(signal: np.ndarray, position: np.ndarray, microphones: np.ndarray, sample_rate: int) -> np.ndarray:
    """What (microphones, 3) hear of a signal from `position` in free space, timed and scaled by the nearest."""
    distances = np.linalg.norm(microphones - position, axis=1)
    delays = (distances - distances.min()) / SPEED_OF_SOUND
    size = fft.next_fast_len(len(signal) + int(delays.max() * sample_rate) + 256, real=True)
    shifts = np.exp(-2j * np.pi * fft.rfftfreq(size, 1 / sample_rate)[:, None] * delays)
    heard = fft.irfft(fft.rfft(signal, size)[:, None] * shifts, size, axis=0)[: len(signal)]
    return heard * distances.min() / distances


def render(
    microphones: np.ndarray,
    talkers: Sequence[Talker],
    seconds: float,
    sample_rate: int = 16_000,
    snr_db: float = 25.0,
    seed: int = 0,
) -> np.ndarray:
    """(samples, microphones) of float32, with each talker at -26 dBFS over the microphones' own noise."""
    rng = np.random.default_rng(seed)
    audio = rng.standard_normal((round(seconds * sample_rate), len(microphones))) * 10 ** (-snr_db / 20)
    for talker in talkers:
        words = voice(talker.end - talker.start, sample_rate, rng)
        span = audio[round(talker.start * sample_rate) :][: len(words)]
        span += propagate(words, talker.position, microphones, sample_rate)[: len(span)]
    return (0.05 * audio).astype(np.float32)
