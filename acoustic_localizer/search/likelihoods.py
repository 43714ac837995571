"""Birchfield and Gillmor's three likelihoods: Bayes (eq. 1), beamforming (eq. 2) and the fast sum V'c."""

import numpy as np
from scipy import fft, sparse

from ..constants import SPEED_OF_SOUND, Physics

LAGS_PER_CYCLE: Physics[int] = 10  # At the highest frequency, a parabola through three such lags is right to 1.5%.
EXACT_RATE: Physics[int] = 700_000  # Hz. The exact forms shift signals in steps of under 1.5 microseconds.


def travel_times(points: np.ndarray, microphones: np.ndarray) -> np.ndarray:
    """(points, microphones) of seconds, less each point's mean. There is no plane-wave assumption."""
    times = np.linalg.norm(points[:, None] - microphones, axis=2) / SPEED_OF_SOUND
    return times - times.mean(axis=1, keepdims=True)


def bayes(correlation: np.ndarray, energy: np.ndarray, microphones: int) -> np.ndarray:
    """Equation 1, from V_C and V_E."""
    return (2 * correlation - (microphones - 1) * energy) / microphones


def beamform(correlation: np.ndarray, energy: np.ndarray) -> np.ndarray:
    """Equation 2, from V_C and V_E."""
    return 2 * correlation + energy


def exact_sums(
    signals: np.ndarray, sample_rate: float, times: np.ndarray, margin: int
) -> tuple[np.ndarray, np.ndarray]:
    """V_C and V_E for each row of `times`, over (microphones, samples) less `margin` samples at each end."""
    count, length = signals.shape
    phases = int(np.ceil(EXACT_RATE / sample_rate))
    fine = phases * fft.irfft(fft.rfft(signals), phases * length)
    staggered = np.ascontiguousarray(fine.reshape(count, length, phases).transpose(0, 2, 1))
    windows = np.lib.stride_tricks.sliding_window_view(staggered, length - 2 * margin, axis=2)
    starts, phase = np.divmod(np.rint((times * sample_rate + margin) * phases).astype(int), phases)
    beam, energy = np.empty((2, len(times)))
    for at in range(0, len(times), 16):
        rows = slice(at, at + 16)
        shifted = windows[np.arange(count), phase[rows], starts[rows]]
        beam[rows] = np.square(shifted.sum(axis=1)).sum(axis=1)
        energy[rows] = np.einsum("qmt,qmt->q", shifted, shifted)
    return (beam - energy) / 2, energy


class FastSum:
    """V'c: each pair is correlated once, at the lags that its spacing allows, and each place only looks them up."""

    def __init__(self, pairs: np.ndarray, longest: float, frequencies: np.ndarray) -> None:
        """`pairs` is (2, pairs) of microphones, at most `longest` metres apart."""
        self.pairs = pairs
        self.lag_step = 1 / (LAGS_PER_CYCLE * frequencies[-1])
        self._reach = int(longest / SPEED_OF_SOUND / self.lag_step) + 2
        self.lags = 2 * self._reach + 1
        turns = 2 * np.pi * frequencies[:, None] * np.arange(-self._reach, self._reach + 1) * self.lag_step
        self._basis = np.stack([np.cos(turns), -np.sin(turns)], axis=1).reshape(-1, turns.shape[1]).astype(np.float32)

    def correlate(self, spectra: np.ndarray) -> np.ndarray:
        """(microphones, frequencies) of complex64 to (pairs, lags)."""
        return (spectra[self.pairs[0]] * spectra[self.pairs[1]].conj()).view(np.float32) @ self._basis

    def differences(self, times: np.ndarray) -> np.ndarray:
        """(points, microphones) to (points, pairs)."""
        return times[:, self.pairs[0]] - times[:, self.pairs[1]]

    def table(self, times: np.ndarray) -> sparse.csr_matrix:
        """The matrix that takes flattened correlations to V'c at each row of `times`, between lags too."""
        lags, count = self.differences(times) / self.lag_step + self._reach, self._basis.shape[1]
        nearest = np.rint(lags).astype(np.int32)
        off = (lags - nearest).astype(np.float32)
        weights = np.stack([off * (off - 1) / 2, 1 - off**2, off * (off + 1) / 2], axis=2)
        columns = (nearest + count * np.arange(lags.shape[1], dtype=np.int32))[..., None] + np.arange(
            -1, 2, dtype=np.int32
        )
        starts = np.arange(len(lags) + 1) * 3 * lags.shape[1]
        return sparse.csr_matrix((weights.ravel(), columns.ravel(), starts), (len(lags), count * lags.shape[1]))
