"""The echo path: a partitioned-block frequency-domain Kalman filter (Enzner and Vary 2006; Kuech et al. 2014)."""

import math

import numpy as np
from scipy import fft

from ..constants import Tuned
from ..dsp.matrices import power, smoothed
from ..dsp.noise import TINY

PARTITIONS: Tuned[int] = 10  # The filter is so many ticks long.
BINS: Tuned[int] = 513  # It ends at 8 kHz.
TURNS: Tuned[int] = 3  # All but the first partition take turns to be constrained, once in so many ticks.
DIRECT: Tuned[float] = 0.07  # A priori, the second partition holds this share of the first's energy,
DECAY: Tuned[float] = 0.5  # and each further one this share of the one before.
WANDER: Tuned[float] = 3e-5  # The path changes by this share of its energy at each tick.
LEARNT: Tuned[float] = 0.4  # A block's half window tells this share of what a whole one would.
SPILL: Tuned[float] = 0.03  # The rectangular window spills this share of the mean misfit into every bin.
NEAR_MEMORY: Tuned[float] = 0.8  # The power of the near end keeps this share at each tick.
BEND_MEMORY: Tuned[float] = 0.98  # What is known of the loudspeaker's bend keeps this share at each tick,
BEND_PRIOR: Tuned[float] = 300.0  # and starts at this precision, for a peak of 1.
MOST_BEND: Tuned[float] = 1.0  # This takes such a peak down to about half.


class EchoPath:
    """The microphones share one covariance C, which is full across the partitions, as recursive least squares has it.

    In each bin, x holds the spectra of the latest blocks, e the errors, and N the power of the near end:

        k = C x* / (x^T C x* + 2 N),    W += k e,    C -= LEARNT k x^T C

    A small loudspeaker compresses its peaks, so the filter is given tanh(d p) / d for the played p (a Hammerstein
    model). That is about p + b p^3, and the bend b = -d^2 / 3 is what is fitted.
    """

    def __init__(self, microphones: int, channels: int, length: int, gain: float) -> None:
        """Blocks have `length` samples. `gain` is the most that the echo's power can be, over the played."""
        self._length, bins, size = length, min(BINS, length + 1), PARTITIONS * channels
        self._profile = np.repeat(np.r_[1, DIRECT * DECAY ** np.arange(PARTITIONS - 1)], channels).astype(np.float32)
        self._weights = np.zeros((size, microphones, bins), np.complex64)
        self._covariance = np.zeros((size, size, bins), np.complex64)
        self._variances = np.einsum("iif->if", self._covariance)  # This is a view.
        self._variances += np.float32(gain) * self._profile[:, None]
        self._powers = np.zeros((2, size, bins), np.complex64)  # The spectra of its linear term, and of the cube.
        self._played, self._bend, self._bend_precision, self._peak = self._powers[0], 0.0, 0.0, 1e-5
        self._before, self._near = np.zeros((channels, length), np.float32), np.zeros(bins, np.float32)
        self.misfit = np.zeros(bins, np.float32)  # x^T C x*: twice the power of the echo that it expects to miss.
        self._padded = np.zeros((3, microphones, 2 * length), np.float32)  # The error, the echo, and the cube's echo.
        self._turn = 0
        self._slopes = (np.pi * np.arange(bins) / length).astype(np.float32)  # Radians for each sample of delay.

    def predict(self, played: np.ndarray) -> np.ndarray:
        """The echo, (microphones, samples), of the next (channels, samples), by overlap and save."""
        block, self._before = np.concatenate([self._before, played], axis=1), played
        self._peak = max(self._peak, float(np.abs(played).max()))
        self._bend = max(self._bend, -MOST_BEND / self._peak**2)
        drive = math.sqrt(1e-6 / self._peak**2 - 3 * self._bend)
        bent = np.tanh(np.float32(drive) * block) / np.float32(drive)
        cube = bent * bent * bent
        spectra = fft.rfft(np.array([bent - np.float32(self._bend) * cube, cube]))[:, :, : self._played.shape[1]]
        self._powers = np.concatenate([spectra, self._powers[:, : -len(played)]], axis=1)
        self._played = self._powers[0] + np.float32(self._bend) * self._powers[1]
        echoes = [(self._weights * each[:, None]).sum(axis=0) for each in (self._played, self._powers[1])]
        self._padded[1:, :, self._length :] = fft.irfft(echoes, 2 * self._length)[:, :, self._length :]
        return self._padded[1, :, self._length :].copy()

    def correct(self, heard: np.ndarray) -> tuple[float, float]:
        """Learn from what was heard. Returns by how many samples the echo came late, and the precision of that."""
        length, played = self._length, self._played
        self._padded[0, :, length:] = heard - self._padded[1, :, length:]
        error, predicted, cubed = fft.rfft(self._padded)[:, :, : played.shape[1]]
        self._near += (1 - NEAR_MEMORY) * (power(error).mean(axis=0) + np.float32(TINY) - self._near)
        reach = (self._covariance * played.conj()).sum(axis=1)
        self.misfit = np.abs((played * reach).sum(axis=0))
        gains = reach * (1 / (self.misfit + SPILL * self.misfit.mean() + 2 * self._near))
        self._covariance -= (LEARNT * gains)[:, None] * reach.conj()
        self._weights += gains[:, None] * error
        self._constrain(slice(0, len(self._before)))
        self._turn = (self._turn + 1) % TURNS
        self._constrain(slice(len(self._before) + self._turn, None, TURNS))
        self.doubt(WANDER)
        self._fit_bend(error, predicted, cubed)
        # A delay of d samples leaves the error -j slope d y, from which least squares gives d.
        weights = self._slopes / self._near
        precision = float(power(predicted).mean(axis=0) @ (weights * self._slopes)) + TINY
        return float((predicted * error.conj()).imag.mean(axis=0) @ weights) / precision, precision

    def _constrain(self, partitions: slice) -> None:
        """Keep their responses to one block, or the convolution would wrap round. The filter's band is enough."""
        responses = fft.irfft(self._weights[partitions])
        responses[:, :, responses.shape[2] // 2 :] = 0
        self._weights[partitions] = fft.rfft(responses)

    def _fit_bend(self, error: np.ndarray, predicted: np.ndarray, cubed: np.ndarray) -> None:
        """Recursive least squares, on the part of the cube's echo that a change of gain could not give."""
        weighted = predicted / self._near
        gain = np.vdot(weighted, cubed).real / (np.vdot(weighted, predicted).real + TINY)
        slope = (cubed - gain * predicted) * np.float32(self._peak**-2)
        weighted = slope / (len(slope) * self._near)
        self._bend_precision = BEND_MEMORY * self._bend_precision + np.vdot(weighted, slope).real
        step = float(np.vdot(weighted, error).real / (self._bend_precision + BEND_PRIOR)) / self._peak**2
        step = min(max(self._bend + step, -MOST_BEND / self._peak**2), 0.0) - self._bend
        self._bend += step
        self._weights *= np.float32(1 - step * gain)

    def doubt(self, share: float) -> None:
        """The path may have changed by this share of its energy."""
        energy = smoothed(power(self._weights[: len(self._before)]).mean(axis=(0, 1)))
        self._variances += np.float32(share) * self._profile[:, None] * energy
