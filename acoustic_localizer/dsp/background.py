"""The spatial covariance of the steady background: the room's diffuse noise, a fan, hum."""

import numpy as np

from .bands import phase_cells
from .frontend import Hops, Microphones
from .noise import PERIOD

QUIET = np.float32(3.0)  # times the noise floor, below which a bin counts as background
EARLY = 4  # each of the first periods is sampled
SOON, LATER = 5, 12  # periods to the next sample, after one that changed the whitening and one that did not
KEEP = 0.7  # of the older samples' weight, at each new one
TRUST = 0.9  # in what was measured, at most; the rest is the diffuse field
PRIOR = 8  # cells for each microphone that the diffuse field is worth
OWN_NOISE = 0.03  # of each microphone; it forgives small errors in the build of the array
STALE = 0.08  # share by which the whitened background has grown when the whitening is renewed


class Background:
    """Starts as a diffuse field, and learns from the bins that lie near the noise floor."""

    def __init__(self, diffuse: np.ndarray) -> None:
        """`diffuse` is the coherence of a diffuse field: (bands, microphones, microphones)."""
        self._diffuse, self._own = (
            diffuse.astype(np.complex64),
            np.float32(OWN_NOISE) * np.eye(diffuse.shape[1], dtype=np.float32),
        )
        self._sum = np.zeros_like(self._diffuse)
        self._held: list[Hops] = []
        self._next = 0  # the period to sample
        self._whiten(self._diffuse + self._own)

    def push(self, hops: Hops, microphones: Microphones, count: int) -> bool:
        """Take a batch that ends with hop number `count`. Returns whether `whitening` and `inverse` changed."""
        period = (count - 1) // PERIOD
        if EARLY <= period < self._next:
            return False
        self._held.append(hops)
        if count % PERIOD:
            return False
        held, self._held = self._held, []
        spectra, power = np.concatenate([h.spectra for h in held]), np.concatenate([h.power for h in held])
        quiet = (power < QUIET * hops.noise).astype(np.float32)
        spectra = spectra[None, :, microphones]
        cells = phase_cells(spectra, np.abs(spectra), quiet[None])[0]
        self._sum = np.float32(1 if period < EARLY else KEEP) * self._sum + cells @ cells.conj().transpose(0, 2, 1)
        size = cells.shape[1]
        counts = np.trace(self._sum, axis1=1, axis2=2).real[:, None, None] / size
        weight = TRUST / (counts + PRIOR * size)
        covariance = weight * self._sum + (1 - weight * counts) * self._diffuse + self._own
        stale = bool(np.vdot(self.inverse, covariance).real > (1 + STALE) * size * len(covariance))
        self._next = SOON if period < EARLY else period + (SOON if stale else LATER)
        if stale:
            self._whiten(covariance)
        return stale

    def _whiten(self, covariance: np.ndarray) -> None:
        self.whitening = np.linalg.inv(np.linalg.cholesky(covariance))
        self.inverse = self.whitening.conj().transpose(0, 2, 1) @ self.whitening
