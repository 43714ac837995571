"""How much of the echo the canceller leaves, so that the search can count it as interference."""

from bisect import bisect_left

import numpy as np

from ..constants import Tuned
from ..dsp.matrices import power, smoothed
from ..dsp.noise import TINY, Powers
from ..dsp.stft import BINS_PER_SUBBAND, FRAMES_PER_TICK, Frames
from ..search.detection import Detection

GROUP: Tuned[int] = 16  # So many bins share one leakage.
RINGING: Tuned[float] = 0.8  # The echo's power is held at this share from one frame to the next,
DISTORTION: Tuned[float] = 0.06  # and a loudspeaker spreads this share of its mean over all bins.
FALL: Tuned[float] = 0.15  # The leakage goes this share of the way down to a lower ratio, in logarithms,
RISE: Tuned[float] = 1.012  # and up by this factor toward a higher one, which may be somebody's voice.
SHARPNESS: Tuned[int] = 6  # The power of the cosine between a bin's error and its echo that says how alike they are.
MARGIN: Tuned[float] = 3.0  # The factor on the leakage, which is a low estimate.
MISFIT: Tuned[float] = 1.5  # The factor on what the filter itself expects to miss.
MEMORY: Tuned[float] = 0.6  # The coherence's sums keep this share at each tick.
OVERLAP: Tuned[float] = 2.5  # Neighbouring bins and frames are so many times fewer than they seem.
WHOLE: Tuned[float] = 3.0  # A change is at most so many times its coherent part. The rest of the error is a talker.
CHANGED: Tuned[float] = 0.15  # An error this coherent with the predicted echo comes from a change of path.
UNLIKE: Tuned[float] = 1.0  # A new source must pass so many residues, and where it is like the echo,
ALIKE: Tuned[float] = 120.0  # so many more,
LEAST_EVIDENCE: Tuned[float] = 1.0  # in enough bins to give this evidence,
LEAST_BINS: Tuned[int] = 14  # or in so many bins of a tick, where a search does not say which are the source's.
MOST_EXCESS: Tuned[float] = 3000.0  # No bin counts as more than so many times its residue,
SHARPEST: Tuned[float] = 5e-4  # and no peak as sharper than this variance.


def may_be_echo(detection: Detection, frames: Frames, powers: Powers, time: float) -> bool:
    """Whether a detection's own bins hold too little beyond the residue to be sure of a source.

    evidence = (their count beyond it) (their geometric mean of power / residue) (the peak's variance)

    The variance counts because the robot's loudspeaker is so close that what is left of it makes a sharp peak.
    """
    first = FRAMES_PER_TICK * min(bisect_left(frames.times, time), len(frames.times) - 1)
    if frames.residue is None or not frames.residue[span := slice(first, first + FRAMES_PER_TICK)].any():
        return False
    signal, (expected, most) = powers.signal[span], frames.residue[span].swapaxes(0, 1)
    new = signal - 2 * powers.interference[span]
    if not detection.sound:
        return int(np.count_nonzero(new > most)) < LEAST_BINS
    own = np.repeat(detection.sound[1], BINS_PER_SUBBAND) * (new > 0)
    ratios = np.maximum(signal / (expected + signal / MOST_EXCESS + TINY), 1)
    excess = np.exp((own * np.log(ratios)).sum() / (own.sum() + 1e-3))
    return bool(own[new > most].sum() * excess * (detection.variance + SHARPEST) < LEAST_EVIDENCE)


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
        cosines = np.abs((error * echo.conj()).sum(axis=1)) / (np.sqrt(left) * np.sqrt(predicted) + np.float32(TINY))
        return np.stack([residue, residue * (UNLIKE + ALIKE * cosines**SHARPNESS)], axis=1)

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
        whole, coherent_part = errors @ echoes / (echoes @ echoes), (coherent / echoes).sum() / echoes.sum()
        return float(min(whole, WHOLE * coherent_part, 1))
