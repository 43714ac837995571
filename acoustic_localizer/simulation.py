"""The demo's room: synthetic talkers round an array that may turn. It shares nothing with the search."""

import itertools
from collections.abc import Callable, Iterator
from math import radians
from typing import NamedTuple

import numpy as np
from scipy import fft

from .array.directions import to_direction
from .array.geometry import MicrophoneArray
from .audio.block import AudioBlock
from .constants import SPEED_OF_SOUND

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
        return self.distance * to_direction(self.azimuth, self.elevation)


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


PERIOD = 12.0  # seconds. The script repeats, on the clock, so a stamp alone tells who is talking.
TALKERS = (
    Talker(radians(40), radians(20), start=0.5, end=3.5),
    Talker(radians(-65), radians(10), start=4.0, end=7.0),
    Talker(radians(150), radians(25), start=6.0, end=10.5),  # This one interrupts.
)
LEVEL, NOISE = 0.05, 0.003


def talking_at(time: float) -> list[Talker]:
    """The truth at a stamp."""
    return [talker for talker in TALKERS if talker.start <= time % PERIOD < talker.end]


class DemoScene:
    """Renders `TALKERS` a block at a time, at the array's whole stream width."""

    def __init__(self, array: MicrophoneArray, sample_rate: int) -> None:
        self._array, self._rate, self._rng = array, sample_rate, np.random.default_rng(0)
        self._width = (array.device and array.device.channels) or max(array.channels or [len(array) - 1]) + 1
        self._margin = 64 + int(array.aperture / SPEED_OF_SOUND * sample_rate)  # samples that delays reach into
        self._voices = np.zeros((len(TALKERS), round(PERIOD * sample_rate)))
        for track, talker in zip(self._voices, TALKERS):
            words = voice(talker.end - talker.start, sample_rate, self._rng)
            track[round(talker.start * sample_rate) :][: len(words)] = LEVEL * words

    def blocks(self, start: float, seconds: float, orientation: Callable[[float], np.ndarray]) -> Iterator[AudioBlock]:
        """Endless blocks from the time `start`. `orientation` gives the array's rotation in the room at a time."""
        size, channels = round(seconds * self._rate), self._array.channels_in(self._width)
        for first in itertools.count(round(start * self._rate), size):
            span = np.arange(first - self._margin, first + size + self._margin)
            microphones = self._array.positions @ orientation((first + size / 2) / self._rate).T
            heard = NOISE * self._rng.standard_normal((len(span), len(microphones)))
            for words, talker in zip(self._voices[:, span % self._voices.shape[1]], TALKERS):
                if words.any():
                    heard += propagate(words, talker.position, microphones, self._rate)
            samples = np.zeros((size, self._width), np.float32)
            samples[:, channels] = heard[self._margin : -self._margin]
            yield AudioBlock(samples, self._rate, first / self._rate)
