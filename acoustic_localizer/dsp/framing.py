"""From blocks of any length and type to overlapping frames."""

import numpy as np

from ..config import MAX_SAMPLE_RATE, MIN_SAMPLE_RATE
from ..errors import InputError

HUGE = 1e14  # no sample is this large, even among floats that were never scaled
DROPOUT = 32  # samples of zero on every channel, which no microphone delivers while it hears anything
ABRUPT = 0.01  # of a frame's peak: two channels this loud beside a dropout were cut, and did not fade


def check_rate(sample_rate: float) -> None:
    if not MIN_SAMPLE_RATE <= sample_rate <= MAX_SAMPLE_RATE:
        raise InputError(f"the sample rate must be {MIN_SAMPLE_RATE} to {MAX_SAMPLE_RATE} Hz, not {sample_rate}")


def to_float(samples: np.ndarray) -> np.ndarray:
    """Integer or float samples as float32, with full scale at 1."""
    if samples.dtype == np.float32:
        return samples
    if samples.dtype.kind == "f":
        with np.errstate(over="ignore"):
            return samples.astype(np.float32)
    if samples.dtype.kind not in "iu":
        raise InputError(f"samples must be integers or floats, not {samples.dtype}")
    scaled = samples.astype(np.float32)
    scaled *= 2.0 ** (1 - 8 * samples.dtype.itemsize)
    return scaled - 1 if samples.dtype.kind == "u" else scaled


class Framer:
    """Gathers samples into frames of `length` every `step`, handed out in whole groups of `group` frames."""

    def __init__(self, channels: int, length: int, step: int, group: int = 1, most: int = 16) -> None:
        self._stride, self._overlap, self._group = step * group, length - step, group
        self._buffer = np.zeros((channels, self._overlap + most * self._stride), np.float32)
        windows = np.lib.stride_tricks.sliding_window_view(self._buffer, length, axis=1)
        self._frames = windows[:, ::step].transpose(1, 0, 2)
        self._filled = self._used = 0

    @property
    def pending(self) -> int:
        """Samples taken since the end of the last frame handed out."""
        return self._filled - self._used - self._overlap

    def clear(self) -> None:
        """Forget held samples, so that no frame spans a gap."""
        self._filled = self._used = 0

    def take(self, samples: np.ndarray, groups: int) -> tuple[int, np.ndarray]:
        """Take the start of (samples, channels), as far as completes `groups` groups, which is at most `most`.

        Returns how many samples it took, and (frames, channels, length), valid until the next call.
        """
        if self._used:
            self._buffer[:, : self._filled - self._used] = self._buffer[:, self._used : self._filled]
            self._filled -= self._used
        taken = min(len(samples), self._overlap + groups * self._stride - self._filled)
        self._buffer[:, self._filled : self._filled + taken] = samples[:taken].T
        self._filled += taken
        ready = max(self._filled - self._overlap, 0) // self._stride
        self._used = ready * self._stride
        return taken, self._frames[: ready * self._group]


def cleaned(frames: np.ndarray) -> tuple[np.ndarray, bool, bool]:
    """(frames, channels, length) with silence in place of what would be heard as a click.

    That is a channel's frame that holds NaN or infinity, and a whole frame in which the stream cuts to or from zeros.
    Also returns whether there was any of the first kind, and of the second.
    """
    frames = frames.copy()
    probe, invalid, dropout = frames[:, :, ::DROPOUT], not float(np.vdot(frames, frames)) < HUGE**2, False
    if invalid:
        frames[~(np.abs(frames).max(axis=2) < HUGE)] = 0
    if probe.size - np.count_nonzero(probe) < frames.shape[1]:
        return frames, invalid, dropout
    for index in np.flatnonzero(~np.all(np.any(probe, axis=1), axis=1)):
        sounding = np.flatnonzero(frames[index].any(axis=0))
        edges = np.r_[-1, sounding, frames.shape[2]]
        holes = np.flatnonzero(np.diff(edges) > DROPOUT)
        edges = np.intersect1d(edges[np.r_[holes, holes + 1]], sounding)
        magnitudes = np.abs(frames[index])
        if (np.sort(magnitudes[:, edges], axis=0)[-2] > ABRUPT * magnitudes.max()).any():
            frames[index], dropout = 0, True
    return frames, invalid, dropout
