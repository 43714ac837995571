"""A change of sample rate for a stream, which scipy offers only for whole signals."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from ..dsp.framing import Framer

ZEROS = 16  # crossings of the sinc on each side
BATCH = 64  # frames at a time


class Resampler:
    """Windowed-sinc interpolation. The ratio repeats every few samples, so it is one matrix applied to frames."""

    def __init__(self, channels: int, rate: float, new_rate: int) -> None:
        self.ratio = Fraction(rate / new_rate).limit_denominator(1000)  # samples in for each one out
        repeats = -(-32 // self.ratio.denominator)
        step, stretch = repeats * self.ratio.numerator, max(float(self.ratio), 1)
        reach = int(ZEROS * stretch)
        instants = reach + np.arange(repeats * self.ratio.denominator) * float(self.ratio)
        offsets = np.arange(step + 2 * reach)[:, None] - instants
        window = np.cos(np.pi / 2 * np.clip(offsets / reach, -1, 1)) ** 2
        self._matrix = (np.sinc(offsets / stretch) * window / stretch).astype(np.float32)
        self._framer = Framer(channels, len(offsets), step, most=BATCH)

    def restart(self) -> None:
        self._framer.clear()

    def push(self, samples: np.ndarray) -> Iterator[np.ndarray]:
        """(samples, channels), in and out."""
        while len(samples):
            taken, frames = self._framer.take(samples, BATCH)
            samples = samples[taken:]
            if len(frames):
                channels = frames.shape[1]
                resampled = frames.transpose(1, 0, 2).reshape(-1, frames.shape[2]) @ self._matrix
                yield resampled.reshape(channels, -1).T
