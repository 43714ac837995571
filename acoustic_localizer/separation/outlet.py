"""From one source's spectra to its samples, at the output's rate and within full scale."""

import numpy as np
from scipy import fft

from ..constants import Physics, Tuned
from ..dsp.resampling import sampled_at

CHUNK: Physics[int] = 512  # The samples of one tick, at about 16 kHz.
CEILING: Tuned[float] = 0.95
RECOVERY: Tuned[float] = 1.03  # The limiter's gain grows back by this factor at each tick.


def window(length: int) -> np.ndarray:
    """The square root of Hann's. Applied before and after, frames that overlap by half add up to the signal."""
    return np.sin(np.pi * (np.arange(length) + 0.5) / length).astype(np.float32)


_WINDOW = window(2 * CHUNK)


def ramp(samples: np.ndarray, was_on: bool, is_on: bool) -> np.ndarray:
    """Faded in or out, if it has just been switched."""
    return samples if was_on and is_on else samples * np.linspace(was_on, is_on, len(samples), dtype=np.float32)


class Outlet:
    def __init__(self) -> None:
        self.chunks: dict[int, np.ndarray] = {}  # By tick, until they are taken.
        self._tail, self._before = np.zeros((2, CHUNK), np.float32)
        self._gain, self._on = 1.0, False

    def add(self, spectra: np.ndarray, tick: int, first: int) -> None:
        """Overlap and add (bins, frames), which begin with `tick`. Those before the tick `first` come too late."""
        halves = (fft.irfft(spectra.T, 2 * CHUNK) * _WINDOW).reshape(-1, 2, CHUNK)
        chunks, self._tail = halves[:, 0] + np.vstack([self._tail, halves[:-1, 1]]), halves[-1, 1]
        self.chunks.update((number, chunk) for number, chunk in enumerate(chunks, tick) if number >= first)

    def take(self, tick: int, positions: np.ndarray | None, goes_on: bool) -> np.ndarray:
        """A tick's samples, or the signal at `positions` from its start."""
        samples = chunk = self.chunks.pop(tick)
        if positions is not None:
            samples = sampled_at(np.concatenate([self._before, chunk]), positions + CHUNK)
        samples, self._before, self._on = ramp(samples, self._on, goes_on), chunk, goes_on
        return self._limited(samples)

    def _limited(self, samples: np.ndarray) -> np.ndarray:
        """The gain falls as a peak rises, so the wave has no step, and then recovers slowly."""
        if not len(samples) or (self._gain == 1 and np.abs(samples).max() <= CEILING):
            return samples
        recovery = RECOVERY ** (np.arange(len(samples)) / len(samples))
        allowed = np.minimum(CEILING / (np.abs(samples) + 1e-9) / recovery, self._gain)
        gains = np.minimum(np.minimum.accumulate(allowed) * recovery, 1)
        self._gain = float(gains[-1])
        return (samples * gains).astype(np.float32)
