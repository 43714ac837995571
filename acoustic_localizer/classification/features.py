"""What a place sounds like: the phase and level between two microphones in each frequency bin.

A bin of a pair (a, b) is a point on a sphere, given by its Stokes parameters: in phase, in quadrature, and the
difference in power. Loudness and voice cancel out. The pair is first whitened by the coherence of a diffuse field,
which spreads reverberation evenly over the sphere, where it averages to nothing, and magnifies the small delays of a
small array. Model files hold weighted sums of these points, so the constants here are part of the file format.
"""

import numpy as np

from ..config import SPEED_OF_SOUND
from ..dsp.noise import TINY

RATE = 16_000  # Hz
FRAME = 512  # samples
FIRST_BIN, BINS = 8, 224  # 250 to 7250 Hz
FREQUENCIES = np.arange(FIRST_BIN, FIRST_BIN + BINS) * RATE / FRAME
DIFFUSE = 0.98  # the share of the background taken to be diffuse; the rest is the microphones' own

# These only weight an average, so they may change without spoiling stored models.
ABOVE_NOISE = 3.0  # a bin counts once it is this many times the background
ECHO_WEIGHT = 0.3  # of a bin that is dying away, beside 1 for an onset
LOUD, LOUD_BINS = 12.0, 6  # a hop has sound in it when this many bins are this many times the background

BEST_SPACING = 0.25  # metres: wider pairs resolve more, but soon stop hearing the same thing
PAIRS = 6  # or as many more as it takes to use every microphone


def choose_pairs(positions: np.ndarray) -> np.ndarray:
    """(pairs, 2): every pair of up to four microphones; of more, well-spaced pairs that point different ways."""
    first, second = np.triu_indices(len(positions), 1)
    baselines = positions[first] - positions[second]
    lengths = np.linalg.norm(baselines, axis=1)
    cost = np.abs(np.log(lengths / BEST_SPACING))
    chosen = []
    for _ in range(min(len(cost), max(PAIRS, -(-len(positions) // 2)))):
        best = int(np.argmin(cost.round(6)))
        chosen.append(best)
        for microphone in first[best], second[best]:
            cost += 10 * ((first == microphone) | (second == microphone))
        cost += 0.3 * (baselines @ baselines[best] / (lengths * lengths[best])) ** 2
        cost[best] = np.inf
    return np.column_stack([first, second])[sorted(chosen)]


def spacings(positions: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """(pairs,), metres."""
    return np.linalg.norm(positions[pairs[:, 0]] - positions[pairs[:, 1]], axis=1)


def diffuse_coherence(spacing: np.ndarray, frequencies: np.ndarray) -> np.ndarray:
    """(pairs, frequencies)."""
    return DIFFUSE * np.sinc(2 * frequencies * spacing[:, None] / SPEED_OF_SOUND)


def weigh(power: np.ndarray, past: np.ndarray, noise: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How far to trust each bin of (hops, frames, bins), and which hops have sound in them."""
    sounding = np.array([np.count_nonzero(hop) >= LOUD_BINS for hop in power > LOUD * noise])
    clear = np.maximum(power - ABOVE_NOISE * noise, 0)
    weights = np.maximum(clear - past, ECHO_WEIGHT * clear) / power
    weights[~sounding] = 0
    return weights, sounding


class Stokes:
    """Sums the points of each pair and bin over frames, in real arithmetic and buffers that stay in the cache."""

    def __init__(self, pairs: np.ndarray, spacing: np.ndarray, frames: int, bins: int = BINS) -> None:
        self._ends = np.ascontiguousarray(pairs.T)
        self._coherence = diffuse_coherence(spacing, FREQUENCIES[:bins]).astype(np.float32)
        self._by_frame = np.repeat(self._coherence[:, None], frames, axis=1)
        self._spread = np.sqrt(1 - self._coherence**2)
        self._ones = np.ones(frames, np.float32)
        self._parts = np.zeros((2, 2, len(pairs), frames, bins), np.float32)  # real and imaginary, of each end

    def sum(self, spectra: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """To (4, pairs, BINS): the three sums, then their weight.

        `spectra` is (2, microphones, frames, bins), the real and imaginary parts, and `weights` is (frames, bins).
        """
        (a, c), (b, d) = parts = spectra.take(self._ends, 1, self._parts, "clip")  # the pair is a + ib and c + id
        real, imaginary = a * c, b * c
        real += b * d
        imaginary -= a * d
        parts *= parts
        a += b
        c += d
        np.subtract(a, c, out=d)
        a += c
        np.add(real, real, out=c)
        np.add(imaginary, imaginary, out=b)  # `parts` now holds the four Stokes parameters
        scale = np.multiply(self._by_frame, c, out=real)
        np.subtract(a, scale, out=scale)
        scale += TINY
        parts *= np.divide(weights, scale, out=scale)
        (total, in_phase), (quadrature, level) = self._ones @ parts
        sums = np.zeros((4, len(total), BINS), np.float32)
        heard = sums[:, :, : weights.shape[1]]
        heard[0] = in_phase - self._coherence * total
        heard[1] = self._spread * quadrature
        heard[2] = self._spread * level
        heard[3] = self._ones @ weights
        return sums


def drift(points: np.ndarray, spacing: np.ndarray) -> np.ndarray:
    """How mean points, (..., 3, pairs, BINS), move as each pair's delay grows, per its longest possible delay."""
    coherence = diffuse_coherence(spacing, FREQUENCIES).astype(np.float32)
    length = np.linalg.norm(points, axis=-3) + 1e-6
    x, y, z = np.moveaxis(points, -3, 0) / length
    turn = 2 * np.pi * FREQUENCIES * spacing[:, None] / SPEED_OF_SOUND / np.sqrt(1 - coherence**2)
    tangent = [-y * (1 + coherence * x), x + coherence * (1 - y * y), -coherence * y * z]
    return np.stack([part * length * turn.astype(np.float32) for part in tangent], axis=-3)
