"""The robot's own sound from a topic, laid on the microphones' timeline as a player would play it."""

import math
from collections import deque
from threading import Condition

import numpy as np

from ..config import MAX_PLAYBACK
from ..dsp.resampling import reach, sampled_at
from .block import AudioBlock
from .pcm import to_float

SLACK = 0.03  # Times that agree within so many seconds are taken to be the same.
KEPT = 120.0  # At most so many seconds wait to be played.
FLOWING = 0.25  # Sound that ended so few seconds ago is expected to go on,
PATIENCE = 0.05  # and is waited for so long.


class Playback:
    """One thread adds messages, and another reads. Each sample follows the one before unless its time forbids that."""

    def __init__(self) -> None:
        self._blocks: deque[AudioBlock] = deque()
        self._arrived = Condition()
        self._end = self._stamp = self._cursor = -math.inf  # Of the last block, its own time, and of the last reading.
        self._lead = 0.0  # How far the sender is ahead of the player.

    def add(self, block: AudioBlock) -> None:
        """Sound that is sent faster than it plays queues up. A sender whose clock drifts is pulled back at times."""
        samples = to_float(block.samples)
        samples = samples if samples.shape[1] <= MAX_PLAYBACK else samples.mean(axis=1, keepdims=True)
        with self._arrived:
            if block.time < self._stamp - FLOWING:  # The clock has jumped back.
                self._blocks.clear()
            if block.time > self._end + SLACK or not self._blocks:
                self._end, self._lead = block.time, 0.0
            elif block.time < self._stamp + self._blocks[-1].duration / 2:
                self._lead = max(self._end - block.time, 0.0)
            elif self._end > block.time + self._lead + SLACK:
                self._end = block.time + self._lead
            self._blocks.append(AudioBlock(samples, block.sample_rate, self._end))
            self._end, self._stamp = self._end + block.duration, block.time
            while len(self._blocks) > 1 and self._blocks[0].time < self._end - KEPT:
                self._blocks.popleft()
            self._arrived.notify()

    def during(self, heard: AudioBlock) -> np.ndarray | None:
        """(samples, channels) that were played while this block was heard, or None until any has been."""
        start = self._cursor if abs(heard.time - self._cursor) < SLACK and not heard.after_gap else heard.time
        self._cursor = end = start + heard.duration
        with self._arrived:
            self._arrived.wait_for(lambda: not start - FLOWING < self._end < end, PATIENCE)
            while len(self._blocks) > 1 and self._blocks[1].time < start - SLACK:
                self._blocks.popleft()
            if not self._blocks:
                return None
            due = [
                each for each in self._blocks if start - SLACK < each.time + each.duration and each.time < end + SLACK
            ]
            latest = due[-1] if due else self._blocks[-1]
        if not due:
            return np.zeros((len(heard.samples), latest.samples.shape[1]), np.float32)
        return _resampled(due, latest, start, heard)


def _resampled(blocks: list[AudioBlock], like: AudioBlock, start: float, heard: AudioBlock) -> np.ndarray:
    rate, step = like.sample_rate, like.sample_rate / heard.sample_rate
    positions = (start - like.time) * rate + step * np.arange(len(heard.samples))
    first = math.floor(positions[0]) - reach(step)
    signal = np.zeros((math.ceil(positions[-1]) + reach(step) + 1 - first, like.samples.shape[1]), np.float32)
    for block in blocks:
        if (block.sample_rate, block.samples.shape[1]) == (rate, signal.shape[1]):
            at = round((block.time - like.time) * rate) - first
            part = block.samples[max(-at, 0) : max(len(signal) - at, 0)]
            signal[max(at, 0) :][: len(part)] = part
    return sampled_at(signal.T, positions - first, step).T
