"""From blocks of any length to overlapping frames."""

import numpy as np

from ..constants import Physics, Tuned

HUGE: Physics[float] = 1e14  # No sample is this large, even among floats that were never scaled.
DROPOUT: Tuned[int] = 32  # No microphone that hears anything gives so many zeros in a row.
ABRUPT: Tuned[float] = 0.01  # Two channels at this share of a frame's peak beside a dropout were cut, and did not fade.


class Framer:
    """Gathers samples into frames of `length` every `step`, handed out in whole groups of `group` frames."""

    def __init__(self, length: int, step: int, group: int = 1) -> None:
        self.length, self.step, self._group = length, step, group
        self._held = np.zeros((0, 0), np.float32)

    @property
    def pending(self) -> int:
        """The samples taken since the end of the last frame handed out."""
        return self._held.shape[1] - (self.length - self.step)

    def clear(self) -> None:
        """Forget the held samples, so that no frame spans a gap."""
        self._held = self._held[:, :0]

    def push(self, samples: np.ndarray) -> np.ndarray:
        """(samples, channels) to (frames, channels, length), in which neighbouring frames share their memory."""
        channels, held = samples.shape[1], self._held.shape[1]
        if channels != len(self._held):  # A channel that joins has been silent.
            self._held = np.pad(self._held, ((0, channels), (0, 0)))[:channels]
        joined = np.empty((channels, held + len(samples)), np.float32)
        joined[:, :held], joined[:, held:] = self._held, samples.T
        count = max(held + len(samples) - self.length + self.step, 0) // (self.step * self._group) * self._group
        self._held = joined[:, count * self.step :]
        # frames[t, m, n] = joined[m, t step + n]. This is sliding_window_view without its cost for each call.
        return np.ndarray((count, channels, self.length), np.float32, joined, 0, (4 * self.step, *joined.strides))


def cleaned(frames: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """(frames, channels, length) with silence in place of what would be heard as a click, and the damage found.

    A channel's frame that holds NaN or infinity is "invalid". A frame that cuts to or from zeros has "dropouts".
    "clipping" is only noted.
    """
    # Overlapping frames are looked at through the samples that they share, which halves the work.
    damage, samples = [], frames if frames.base is None else frames.base[: frames.shape[1]]
    magnitudes = np.abs(samples)
    peak = magnitudes.item(magnitudes.argmax())
    if not peak < HUGE:
        frames = np.where(np.abs(frames).max(axis=2, keepdims=True) < HUGE, frames, np.float32(0))
        damage.append("invalid")
    elif 0.999 < peak <= 1:
        damage.append("clipping")
    if damage == ["invalid"] or 0 in samples[..., -1, ::DROPOUT].ravel().tolist():
        holed = ~np.all(frames[:, :, ::DROPOUT].any(axis=1), axis=1)
        cut = [index for index in np.flatnonzero(holed) if _is_cut(frames[index])]
        if cut:
            frames = frames.copy()
            frames[cut] = 0
            damage.append("dropouts")
    return frames, damage


def _is_cut(frame: np.ndarray) -> bool:
    sounding, magnitudes = np.flatnonzero(frame.any(axis=0)), np.abs(frame)
    bounds = np.r_[-1, sounding, frame.shape[1]]
    holes = np.flatnonzero(np.diff(bounds) > DROPOUT)
    edges = np.intersect1d(bounds[np.r_[holes, holes + 1]], sounding)
    return bool((np.sort(magnitudes[:, edges], axis=0)[-2] > ABRUPT * magnitudes.max()).any())
