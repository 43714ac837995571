"""The demo's room: talkers who take turns, round an array that may turn."""

import itertools
from collections.abc import Callable, Iterator
from math import radians

import numpy as np

from ..audio.block import AudioBlock
from ..audio.scene import Talker, propagate, voice
from ..config import SPEED_OF_SOUND
from ..geometry import MicrophoneArray

PERIOD = 12.0  # seconds. The script repeats, on the clock, so a stamp alone tells who is talking.
TALKERS = (
    Talker(radians(40), radians(20), start=0.5, end=3.5),
    Talker(radians(-65), radians(10), start=4.0, end=7.0),
    Talker(radians(150), radians(25), start=7.5, end=10.5),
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
