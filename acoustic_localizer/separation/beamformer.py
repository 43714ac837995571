"""One source's mask and beamformer, which teach each other. Arrays are (bins, beams, frames)."""

import numpy as np

from ..constants import Tuned
from ..dsp.matrices import diagonal, hermitian, inverse, power, smoothed
from ..dsp.noise import TINY
from .basis import Steering

MEMORY: Tuned[float] = 4.0  # Seconds over which covariances are averaged.
LOUD: Tuned[float] = 10.0  # A bin so many times above the noise floor teaches the interference with half its weight,
OWN_EMPHASIS: Tuned[float] = 0.3  # and the source with that weight to this power.
FREEDOM: Tuned[float] = 2.0  # Of the Student's t that the interference follows.
STRENGTH: Tuned[float] = 1.0  # In a bin that it owns, a source is so many times stronger than the whitened rest.
TEMPERING: Tuned[float] = 0.6  # The weight of a bin's own log ratio, and of its neighbours'.
LEAST_ACTIVITY: Tuned[float] = 0.02  # A track that seems silent may yet be sounding.
GEOMETRY: Tuned[float] = 0.1  # The geometric steering vector is worth so many frames at the interference's level.
DIFFUSE: Tuned[float] = 2.0  # Until so many frames of interference are heard, it is taken to be diffuse.
SELF_NOISE: Tuned[float] = 0.03  # The share of that which is each microphone's own.
SETTLING: Tuned[float] = 0.75  # The doubt that a move leaves keeps this share at each block.
LOADING: Tuned[float] = 1e-4  # It keeps the inverse within single precision.


class Covariance:
    """The fading sum of w x x^H, and that of the weights w."""

    def __init__(self, bins: int, beams: int) -> None:
        self.sum, self.count = np.zeros((bins, beams, beams), np.complex64), np.zeros(bins, np.float32)

    def fade(self, kept: np.ndarray | float) -> None:
        """`kept` is one share, or one for each bin."""
        self.sum.view(np.float32)[:] *= np.reshape(np.float32(kept), (-1, 1, 1))
        self.count *= kept

    def add(self, frames: np.ndarray, adjoint: np.ndarray, weights: np.ndarray) -> None:
        self.sum += (frames * weights[:, None]) @ adjoint
        self.count += weights @ np.ones(weights.shape[1], np.float32)


class Beamformer:
    """MVDR, steered by the source's own covariance and not by geometry, which only starts it off.

    The interference V is all that the mask leaves, and P is what it keeps. One power iteration for each block follows
    their principal generalized eigenvector (covariance whitening; Markovich, Gannot and Cohen 2009):

        h = P w,    w = V^-1 h,    output = (r h) w^H x / (h^H w)

    The row r is the steering's reference, so the output is the source as it is heard there.
    """

    def __init__(self, interference: Covariance, shares: np.ndarray, steering: Steering) -> None:
        """`shares` is (bins, beams): each beam's share of a diffuse field."""
        self.own, self.interference, self.steering = Covariance(*shares.shape), interference, steering
        self._diffuse = shares * np.float32(shares.shape[1]) + np.float32(SELF_NOISE)
        self._doubt = np.zeros(len(shares), np.float32)
        self._whiten()
        self._filter = self._inverse @ steering.vector
        self._steer()

    def unsettle(self, kept: np.ndarray) -> None:
        """The source has moved against the array, so that each bin keeps only this share of what it knew of it.

        A filter that is steered slightly wrong would cancel its own source, so for a while it leans on geometry.
        """
        self.own.fade(kept)
        self._doubt = np.maximum(self._doubt, 1 - kept)

    def odds(self, frames: np.ndarray, activity: np.ndarray) -> np.ndarray:
        """(bins, frames): that the source is in each bin, for its track's activity at each frame.

        With q = x^H V^-1 x, of which the part y lies along h, the ratio of the two Student's t in M dimensions is

            ((q + FREEDOM) / (q + FREEDOM - y s / (1 + s)))^(M + FREEDOM) / (1 + s),    s = STRENGTH M
        """
        beams, level = frames.shape[1], self._level[:, None]
        whole = np.einsum("fbt,fbt->ft", frames.conj(), self._inverse @ frames).real / level + FREEDOM
        along, strength = power(hermitian(self._filter) @ frames)[:, 0] / level, STRENGTH * beams
        left = np.maximum(1 - strength / (1 + strength) * along / whole, 1 / (1 + strength))
        ratio = -(beams + FREEDOM) * np.log(left) - np.float32(np.log(1 + strength))
        return np.exp(np.minimum(TEMPERING * (ratio + smoothed(smoothed(ratio))), 30)) * (activity + LEAST_ACTIVITY)

    def learn(self, frames: np.ndarray, adjoint: np.ndarray, mask: np.ndarray, quietness: np.ndarray) -> None:
        self.own.add(frames, adjoint, mask * quietness**OWN_EMPHASIS)
        self.interference.add(frames, adjoint, (1 - mask) * quietness)
        self._whiten()
        self._steer()
        self._doubt *= SETTLING

    def __call__(self, frames: np.ndarray) -> np.ndarray:
        """(bins, frames)."""
        return (self._output @ frames)[:, 0]

    def _whiten(self) -> None:
        """V is kept at a mean diagonal of 1, with its level apart."""
        total, count = self.interference.sum, self.interference.count
        trace = np.einsum("fii->f", total.real) / total.shape[1] + np.float32(TINY)
        self._level, covariance = trace / (count + np.float32(1e-3)), total * (1 / trace)[:, None, None]
        unknown = np.square(DIFFUSE / (count + DIFFUSE)) + self._doubt
        diagonal(covariance)[:] += LOADING + unknown[:, None] * self._diffuse
        self._inverse = inverse(covariance)

    def _steer(self) -> None:
        """The filter is scaled to w^H V w = 1."""
        (a, reference), adjoint = self.steering, hermitian(self.steering.vector)
        h = (self.own.sum @ self._filter) * (1 / self._level)[:, None, None] + GEOMETRY * a * (adjoint @ self._filter)
        h = h * (1 / (np.einsum("fbi->f", np.abs(h)) + np.float32(TINY)))[:, None, None]
        if self._doubt[-1] > 0.01:
            h = h + self._doubt[:, None, None] * (a * (reference @ h) - h)
        w = self._inverse @ h
        response = np.abs(hermitian(h) @ w) + np.float32(TINY)
        self._filter = w * response**-0.5
        self._output = hermitian(w) * ((reference @ h) / response)
