"""What each bin would hold if no new sound came: the noise floor, and the reverberation of what went before."""

from typing import NamedTuple

import numpy as np

from ..config import MAX_MICROPHONES
from ..constants import Baked, Physics
from .stft import FRAMES_PER_TICK, PERIOD, Frames

FLOOR_PERIODS: Baked[int] = 6  # The quietest of so many periods, which make 1.5 s, is the noise floor.
FLOOR_BIAS: Baked[float] = 1.5  # The mean of the noise lies this far above its quietest period.
SMOOTHING: Baked[tuple[float, ...]] = 0.5, 0.9  # Of two averages of past power, over about 30 and 160 ms.
RINGING: Baked[tuple[float, ...]] = 0.5, 0.2  # The share of each average that is expected to ring on.
TINY: Physics[float] = 1e-18  # A power far below any converter's, which keeps ratios finite in digital silence.
UNHEARD: Physics[float] = 1e30  # The floor starts above any sound, so nothing stands out until some has been heard.
_ONES, _TINY = np.ones(MAX_MICROPHONES, np.float32), np.float32(TINY)


class Powers(NamedTuple):
    """Of the band's bins, summed over the microphones. The a-posteriori SNR is `signal` over `interference`."""

    signal: np.ndarray  # (frames, bins)
    recent: np.ndarray  # (frames, bins): the quicker average of the frames before
    noise: np.ndarray  # (bins,): the floor
    interference: np.ndarray  # (frames, bins): noise, late reverberation and what is left of an echo


class NoiseFloor:
    """Minimum statistics (Martin 2001): the least of each bin's mean powers over the last few periods.

    Speech leaves gaps in every bin, so a talker never becomes background; a steady sound does.
    """

    def __init__(self, bins: int) -> None:
        self.level: np.ndarray = np.full(bins, UNHEARD, np.float32)
        self._periods = np.full((FLOOR_PERIODS, bins), UNHEARD, np.float32)
        self._powers: list[np.ndarray] = []
        self._ticks = 0

    def update(self, power: np.ndarray, ticks: int) -> bool:
        """Take in `power`, (frames, bins), which covers so many ticks of one period. Says whether `level` changed."""
        self._powers.append(power)
        self._ticks += ticks
        if self._ticks > PERIOD and self._ticks % PERIOD:
            return False
        powers = np.concatenate(self._powers)
        self.level = np.add.reduce(powers) / len(powers)
        if self._ticks >= PERIOD:
            self._periods[self._ticks // PERIOD % FLOOR_PERIODS], self._powers = self.level, []
            self.level = np.minimum.reduce(self._periods)
        return True


def _unrolled(frames: int) -> np.ndarray:
    """The recursion of `Interference` over so many frames, as one matrix. It costs a fifth of scipy's lfilter.

    It takes the rows (floor, y, power[0], power[1], ...) to (the next y, the quicker y at each t, each interference).
    """
    count, a = len(SMOOTHING), np.array(SMOOTHING)[:, None]
    floor, *rows = np.eye(1 + count + frames)
    y = [np.array(rows[:count])]
    for power in rows[count:]:
        y.append(a * y[-1] + (1 - a) * power)
    past = np.array(y[:-1])
    return np.vstack([y[-1], past[:, 0], FLOOR_BIAS * floor + RINGING @ past]).astype(np.float32)


class Interference:
    """Noise, and late reverberation as a decayed copy of the past (Lebart, Boucher and Denbigh 2001):

    y[t + 1] = SMOOTHING y[t] + (1 - SMOOTHING) power[t],    interference[t] = FLOOR_BIAS floor + RINGING . y[t]
    """

    def __init__(self, bins: int) -> None:
        self._floor, self._first = NoiseFloor(bins), 1 + len(SMOOTHING)
        self._matrices = {
            n: _unrolled(n) for n in range(FRAMES_PER_TICK, FRAMES_PER_TICK * PERIOD + 1, FRAMES_PER_TICK)
        }
        self._rows = np.zeros((self._first + FRAMES_PER_TICK * PERIOD, bins), np.float32)
        self._rows[0] = self._floor.level

    def update(self, frames: Frames) -> Powers:
        # The power is Re^2 + Im^2, summed over the microphones. A real view of the spectra is the quickest way to it.
        (count, microphones, _), band, first, rows = frames.spectra.shape, frames.layout.band, self._first, self._rows
        squares = _ONES[:microphones] @ np.square(frames.spectra.view(np.float32))[:, :, 2 * band.start : 2 * band.stop]
        power, noise = squares[:, ::2] + squares[:, 1::2] + _TINY, self._floor.level
        rows[first : first + count] = power
        result = np.dot(self._matrices[count], rows[: first + count])
        rows[1:first] = result[: first - 1]
        if self._floor.update(power, len(frames.times)):
            rows[0] = self._floor.level
        interference = result[-count:] if frames.residue is None else result[-count:] + frames.residue[:, 0]
        return Powers(power, result[first - 1 : -count], noise, interference)
