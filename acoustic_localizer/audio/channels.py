"""Taking the microphones from a stream, whichever slots a driver or a sound server has moved them to."""

from collections import Counter

import numpy as np

from ..array.geometry import MicrophoneArray
from ..errors import InputError
from .pcm import to_float

SURROUND_ORDER = 0, 1, 4, 5, 2, 3, 6, 7  # GStreamer, PulseAudio and Vorbis may deliver six or eight channels so.
PROPER, SURROUND = "in their proper order", "in surround order"
WINDOW = 512  # The slots' levels are compared over so many samples.
UNLIKE = 10.0  # A slot with so many times more or less power than the microphones is not one of them.
PATIENCE = 64  # windows


def rearrangements(channels: tuple[int, ...], width: int, step: int) -> dict[str, tuple[int, ...]]:
    """Where the microphones would be in surround order, and with the slots rotated by each multiple of `step`."""
    ways = {SURROUND: tuple(SURROUND_ORDER[channel] for channel in channels)} if width in (6, 8) else {}
    return ways | {f"rotated by {n}": tuple((c + n) % width for c in channels) for n in range(step, width, step)}


class ChannelRepair:
    """Tells the order of a stream from the slots that carry no microphone, such as a silent playback channel.

    Some drivers rotate the slots, in stereo pairs, by another amount at each start. Their audio is withheld until the
    unused slots fall silent and show by how much. Any other stream is in its proper order unless its first two seconds
    of sound show the surround order.
    """

    def __init__(self, array: MicrophoneArray) -> None:
        self._array, self._width = array, -1
        self._orders: dict[str, tuple[int, ...]] = {PROPER: array.channels or tuple(range(len(array)))}
        self._rotates, self.order = False, PROPER
        self.restart()

    @property
    def channels(self) -> tuple[int, ...]:
        """The stream channel of each microphone."""
        return self._orders[self.order]

    @property
    def stuck(self) -> bool:
        """Audio has been withheld for two seconds or more."""
        return self.withholding and self._windows >= PATIENCE

    def restart(self) -> None:
        """The stream may have started anew."""
        self.withholding = self._examining = len(self._orders) > 1
        self._partial = np.zeros((0, max(self._width, 0)), np.float32)
        self._windows = 0
        self._strikes: Counter[str] = Counter()

    def repair(self, samples: np.ndarray) -> np.ndarray:
        """(frames, stream channels) to (frames, microphones and playback) of float32, once their order is known."""
        if samples.ndim != 2:
            raise InputError(f"samples must be (frames, channels), not of shape {samples.shape}")
        if samples.shape[1] != self._width:
            self._prepare(samples.shape[1])
        if self._examining:
            samples = self._examine(to_float(samples))
        return to_float(samples[:, self._columns])

    def _prepare(self, width: int) -> None:
        proper, device = self._array.channels_in(width), self._array.device
        self._width, self._rotates = width, bool(device and device.rotates and width > len(proper))
        step = 2 if self._rotates else width
        others, playback = rearrangements(proper, width, step), self._array.playback_in(width)
        self._playback = {PROPER: playback} | rearrangements(playback, width, step)
        shown = {name: moved for name, moved in others.items() if set(moved) != set(proper)}
        if self._rotates or not set(proper) & set(shown.get(SURROUND, ())):
            shown.pop(SURROUND, None)
        self._orders = {PROPER: proper} | shown
        self._use(PROPER)
        self.restart()

    def _use(self, order: str) -> None:
        self.order, channels = order, [*self._orders[order], *self._playback[order]]
        in_a_row = channels == list(range(channels[0], channels[-1] + 1))  # A slice spares a copy.
        self._columns = slice(channels[0], channels[-1] + 1) if in_a_row else channels

    def _examine(self, samples: np.ndarray) -> np.ndarray:
        """Judge each whole window. Returns the samples to hand on."""
        joined = np.concatenate([self._partial, samples])
        self._partial = joined[len(joined) // WINDOW * WINDOW :]
        for start in range(0, len(joined) - WINDOW + 1, WINDOW):
            power = np.nan_to_num(joined[start : start + WINDOW], posinf=0, neginf=0).var(axis=0, dtype=float)
            if order := self._rotation(power) if self._rotates else self._surround(power):
                self._use(order)
                samples, self.withholding = joined[start:] if self.withholding else samples, False
            if not self._examining:
                break
        return samples[:0] if self.withholding else samples

    def _rotation(self, power: np.ndarray) -> str | None:
        """The one order whose unused slots are silent beside its microphones, of which one may be dead."""
        shown = [
            name
            for name, used in self._orders.items()
            if np.sort(power[list(used)])[1] > UNLIKE * np.delete(power, used).max()
        ]
        self._windows, self._examining = self._windows + 1, len(shown) != 1
        return None if self._examining else shown[0]

    def _surround(self, power: np.ndarray) -> str:
        """An order gets a strike if a slot that only it uses is unlike those that both use.

        A dead microphone counts against the proper order too, but then playback counts against the other.
        """
        proper, moved = (set(channels) for channels in self._orders.values())
        if usual := np.median(power[list(proper & moved)]):
            self._windows += 1
            for name, own in (PROPER, proper - moved), (SURROUND, moved - proper):
                self._strikes[name] += any(not usual / UNLIKE < power[slot] < usual * UNLIKE for slot in own)
        against_proper, against_surround = self._strikes[PROPER], self._strikes[SURROUND]
        self._examining = self._windows < PATIENCE and (against_proper > 0 or not against_surround)
        if against_proper > max(4 * against_surround, self._windows / 4):
            return SURROUND
        return PROPER if against_surround else self.order
