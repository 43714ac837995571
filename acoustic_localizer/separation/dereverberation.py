"""Weighted prediction error (Nakatani et al. 2010): what earlier frames predict of a frame is reverberation."""

import numpy as np

from ..constants import Tuned
from ..dsp.matrices import diagonal, hermitian, inverse, mean_power, smoothed
from ..dsp.noise import TINY

BINS: Tuned[int] = 224  # It works below 3.5 kHz, where rooms ring longest and most of the words are.
TAPS: Tuned[int] = 4  # So many earlier frames
BEAMS: Tuned[int] = 4  # of so many beams make the prediction.
PRIOR: Tuned[float] = 0.02  # The variance of a coefficient of the frame before,
DECAY: Tuned[float] = 0.7  # which shrinks by this factor with each frame further back.
LOADING: Tuned[float] = 0.02  # A beam with less than this share of a diffuse field holds mostly noise.
WORTH_FORGETTING: Tuned[float] = 0.03  # Smaller shares are saved up.
FLOOR: Tuned[float] = 0.003  # No frame is trusted to be quieter than this share of those before it.


class Dereverberation:
    """A Kalman filter of each bin's prediction G, with the covariance C (Braun and Habets 2016), a block at a time.

    The columns of X are frames, those of Z their pasts, and L holds the power of each frame's direct sound:

        E = X - G^H Z,    S = Z^H C Z + L,    K = C Z S^-1,    G += K E^H,    C -= K Z^H C

    The result is the error under the new G, which is E S^-1 L.
    """

    def __init__(self, shares: np.ndarray) -> None:
        """`shares` is (bins, beams): each beam's share of a diffuse field, the greatest first."""
        self._bins, beams = min(BINS, len(shares)), min(BEAMS, shares.shape[1])
        self._scale = (shares[: self._bins, :beams, None] + LOADING).astype(np.float32) ** -0.5
        self._prior = np.repeat(PRIOR * DECAY ** np.arange(TAPS), beams).astype(np.float32)
        self._covariance = np.tile(np.diag(self._prior).astype(np.complex64), (self._bins, 1, 1))
        self._adjoint = np.zeros((self._bins, shares.shape[1], TAPS * beams), np.complex64)  # This is G^H.
        self._owed = 0.0

    def forget(self, share: float) -> None:
        """Go this share of the way back to the prior's doubt. It also undoes the asymmetry that rounding leaves."""
        self._owed += share
        if self._owed < WORTH_FORGETTING:
            return
        share, self._owed = min(self._owed, 1.0), 0.0
        self._covariance += hermitian(self._covariance)
        self._covariance *= (1 - share) / 2
        diagonal(self._covariance)[:] += share * self._prior

    def __call__(self, frames: np.ndarray) -> np.ndarray:
        """(bins, beams, TAPS + block) to (bins, beams, block)."""
        result, low = frames[:, :, TAPS:].copy(), frames[: self._bins]
        beams = low[:, : self._scale.shape[1]] * self._scale
        past = np.concatenate([beams[:, :, TAPS - tap : -tap] for tap in range(1, TAPS + 1)], axis=1)
        error = low[:, :, TAPS:] - self._adjoint @ past
        variance = smoothed(mean_power(error)) + FLOOR * mean_power(past) + np.float32(TINY)
        # Each frame is scaled to L = I, which keeps single precision in range at any level.
        spread = np.sqrt(variance)[:, None]
        past, error = past * (scale := 1 / spread), error * scale
        reach = hermitian(past) @ self._covariance
        innovation = reach @ past
        diagonal(innovation)[:] += 1
        weights = inverse(innovation)
        error = error @ weights
        self._adjoint += error @ reach
        self._covariance -= hermitian(reach) @ (weights @ reach)
        result[: self._bins] = error * spread
        return result
