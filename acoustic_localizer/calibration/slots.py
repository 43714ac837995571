"""Undoing the rotation of a stream's slots that some drivers make at each start."""

import numpy as np

from ..audio.block import AudioBlock
from ..geometry import MicrophoneArray

WINDOW = 512  # samples over which the slots' levels are compared
QUIETER = 10.0  # times less power than every microphone makes a slot silent
PATIENCE = 64  # windows that may show nothing before that is a problem
PAIR = 2  # the bus carries stereo frames, so slots move in pairs


class SlotAligner:
    """Finds where the array's unused slots have landed, by their silence, and rolls the stream back.

    It holds audio back until it knows, since a bearing from rotated slots is wrong. It does nothing for an array
    whose device does not rotate or has no unused slot, nor for a stream of the microphones alone.
    """

    def __init__(self, array: MicrophoneArray) -> None:
        device = array.device
        self._width = device.channels if device and device.rotates and array.channels else None
        used = np.isin(range(self._width or 0), array.channels or ())
        self._layouts = {offset: np.roll(used, offset) for offset in range(0, len(used), PAIR) if not used.all()}
        self.offset: int | None = None  # slots by which the stream has come round; None until known
        self.restart()

    @property
    def problem(self) -> str | None:
        if self.offset is not None or self._windows < PATIENCE:
            return None
        return (
            "this board's channels rotate at each start, and no silent slots show by how much yet; "
            "stop any playback for a moment and make a sound"
        )

    def restart(self) -> None:
        """The stream may have started anew."""
        self.offset = None if self._layouts else 0
        self._held = np.zeros((0, self._width or 0))
        self._windows = 0

    def align(self, samples: np.ndarray) -> np.ndarray:
        """As much of the end of (frames, stream channels) as has a known order, in the device's proper order."""
        if not self._layouts or samples.shape[1:] != (self._width,):
            return samples
        if self.offset is None:
            samples = samples[self._search(samples) :]
        return np.roll(samples, -self.offset, axis=1) if self.offset else samples

    def align_block(self, block: AudioBlock) -> AudioBlock | None:
        """`align` for a block, or None while the order is unknown."""
        if block.after_gap:
            self.restart()
        waited, samples = self.offset is None, self.align(block.samples)
        if samples is block.samples:
            return block
        time = block.time + (len(block.samples) - len(samples)) / block.sample_rate
        return AudioBlock(samples, block.sample_rate, time, block.after_gap or waited) if len(samples) else None

    def _search(self, samples: np.ndarray) -> int:
        """Set `offset` if a window shows it. Returns how many of the samples went by before."""
        held, joined = len(self._held), np.concatenate([self._held, samples])
        for end in range(WINDOW, len(joined) + 1, WINDOW):
            power = np.nan_to_num(joined[end - WINDOW : end], posinf=0, neginf=0).var(axis=0)
            shown = [
                offset
                for offset, used in self._layouts.items()
                if np.sort(power[used])[1] > QUIETER * power[~used].max()  # one microphone may be dead
            ]
            if len(shown) == 1:
                self.offset = shown[0]
                return end - held
            self._windows += 1
        self._held = joined[len(joined) // WINDOW * WINDOW :]
        return len(samples)
