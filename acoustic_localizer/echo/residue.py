"""How much of the echo the canceller leaves, so that the search can count it as interference."""

from bisect import bisect_left

import numpy as np

from ..constants import Tuned
from ..dsp.matrices import power, smoothed
from ..dsp.noise import TINY, Powers
from ..dsp.stft import FRAMES_PER_TICK, Frames

GROUP: Tuned[int] = 16  # So many bins share one leakage.
RINGING: Tuned[float] = 0.8  # The echo's power is held at this share from one frame to the next,
DISTORTION: Tuned[float] = 0.06  # and a loudspeaker spreads this share of its mean over all bins.
FALL: Tuned[float] = 0.15  # The leakage goes this share of the way down to a lower ratio, in logarithms,
RISE: Tuned[float] = 1.03  # and up by this factor toward a higher one, which may be somebody's voice.
SHARPNESS: Tuned[int] = 6  # The power of the cosine between a bin's error and its echo that says how alike they are.
MARGIN: Tuned[float] = 4.0
MISFIT: Tuned[float] = 2.5  # The factor on what the filter itself expects to miss.
MEMORY: Tuned[float] = 0.6  # The coherence's sums keep this share at each tick.
OVERLAP: Tuned[float] = 2.5  # Neighbouring bins and frames are so many times fewer than they seem.
WHOLE: Tuned[float] = 3.0  # A change is at most so many times its coherent part. The rest of the error is a talker.
CHANGED: Tuned[float] = 0.15  # An error this coherent with the predicted echo comes from a change of path.
STRICT: Tuned[tuple[float, float]] = (
    1.5,
    100.0,
)  # A new source must pass so many residues, if unlike the echo or like it,
LEAST_BINS: Tuned[int] = 12  # in so many bins of a tick.


def may_be_echo(frames: Frames, powers: Powers, time: float) -> bool:
    """Whether the tick at this time holds too little beyond the residue to show a source that is not yet known."""
    if frames.residue is None:
        return False
    first = FRAMES_PER_TICK * min(bisect_left(frames.times, time), len(frames.times) - 1)
    span = slice(first, first + FRAMES_PER_TICK)
    beyond = powers.signal[span] > 2 * powers.interference[span] + frames.residue[span, 1]
    return bool(frames.residue[span].any() and np.count_nonzero(beyond) < LEAST_BINS)


class Residue:
    """residue = MARGIN leakage Y + MISFIT misfit, where Y is the predicted echo's held power (after Valin 2007).

    The leakage follows the low end of |error|^2 / Y, since a talker only adds to the error. A talker is not coherent
    with the prediction over neighbouring bins, but a moved head or a changed volume is.
    """

    def __init__(self, microphones: int, bins: int) -> None:
        self._starts = np.arange(0, bins, GROUP)
        self._held, self._leakage = np.zeros(bins, np.float32), np.ones(len(self._starts), np.float32)
        self._cross = np.zeros((microphones, len(self._starts)), np.complex64)
        self._powers = np.zeros((2, len(self._starts)), np.float32)
        self._chance = np.zeros(len(self._starts), np.float32)  # What |cross|^2 would be for unrelated phases.
        self.change = 0.0  # The share of the path's energy by which it has just changed.

    def __call__(self, error: np.ndarray, echo: np.ndarray, misfit: np.ndarray) -> np.ndarray:
        """`Frames.residue`, from one tick's (frames, microphones, bins) of the error and of the predicted echo."""
        left, predicted = power(error).sum(axis=1), power(echo).sum(axis=1)
        held = np.empty_like(predicted)
        for frame, now in enumerate(smoothed(predicted.T).T + DISTORTION * predicted.mean(axis=1, keepdims=True)):
            held[frame] = self._held = np.maximum(now, RINGING * self._held)
        ratios = self._grouped(left) / (self._grouped(held) + np.float32(TINY)) + np.float32(1e-6)
        steps = np.where(ratios < self._leakage, (ratios / self._leakage) ** FALL, RISE)
        self._leakage = np.minimum(self._leakage * steps, 1)
        self.change = self._change(error, echo, left, predicted)
        self._leakage = np.maximum(self._leakage, self.change)
        residue = MARGIN * np.repeat(self._leakage, GROUP)[: held.shape[1]] * held + MISFIT * misfit
        # What is left comes from the loudspeaker's direction, so its phases across the microphones are the echo's.
        alike = (
            np.abs((error * echo.conj()).sum(axis=1)) / (np.sqrt(left) * np.sqrt(predicted) + np.float32(TINY))
        ) ** SHARPNESS
        return np.stack([residue, residue * (STRICT[0] + STRICT[1] * alike)], axis=1)

    def _grouped(self, values: np.ndarray) -> np.ndarray:
        """Summed over the frames, and the bins of each group."""
        return np.add.reduceat(values.sum(axis=0), self._starts, axis=-1)

    def _change(self, error: np.ndarray, echo: np.ndarray, left: np.ndarray, predicted: np.ndarray) -> float:
        weights = 1 / (left + predicted + np.float32(TINY))  # Without them a few harmonics would be all that counts.
        products = error * echo.conj() * weights[:, None]
        self._cross = MEMORY * self._cross + self._grouped(products)
        self._chance = MEMORY**2 * self._chance + self._grouped(power(products).sum(axis=1))
        self._powers = MEMORY * self._powers + [self._grouped(each * weights) for each in (left, predicted)]
        coherent = len(self._cross) * (power(self._cross).sum(axis=0) - OVERLAP * self._chance)
        errors, echoes = self._powers + 1e-6
        if (coherent / errors).sum() < CHANGED * echoes.sum():
            return 0.0
        return min(float(errors @ echoes / (echoes @ echoes)), float(WHOLE * (coherent / echoes).sum() / echoes.sum()), 1.0)
