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
    sounding = np.add.reduce(power > LOUD * noise, (1, 2), int) >= LOUD_BINS
    clear = np.maximum(power - ABOVE_NOISE * noise, 0)
    weights = np.maximum(clear - past, ECHO_WEIGHT * clear) / power
    weights[~sounding] = 0
    return weights, sounding


class Stokes:
    """Sums the points of each pair and bin over frames."""

    def __init__(self, pairs: np.ndarray, spacing: np.ndarray, bins: int = BINS) -> None:
        self._ends = np.ascontiguousarray(pairs.T)
        self._coherence = diffuse_coherence(spacing, FREQUENCIES[:bins]).astype(np.float32)
        self._twice = 2 * self._coherence
        self._spread = np.sqrt(1 - self._coherence**2)

    def sum(self, spectra: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """(frames, microphones, bins) and (frames, bins) to (4, pairs, BINS): the three sums, then their weight."""
        by_microphone = spectra.transpose(1, 0, 2)
        first, second = self._ends
        conjugates = by_microphone.conj()
        cross = by_microphone[first] * conjugates[second]
        power = (by_microphone * conjugates).real + TINY
        one, other = power[first], power[second]
        scale = one + other
        scale -= self._twice[:, None] * cross.real
        np.divide(weights, scale, out=scale)
        sums = np.zeros((4, len(first), BINS), np.float32)
        in_phase, quadrature, level, weight = sums[:, :, : spectra.shape[2]]
        one, other = np.einsum("ptf,ptf->pf", one, scale), np.einsum("ptf,ptf->pf", other, scale)
        cross *= scale
        twice_cross = 2 * cross.sum(axis=1)
        np.subtract(twice_cross.real, self._coherence * (one + other), out=in_phase)
        np.multiply(twice_cross.imag, self._spread, out=quadrature)
        np.multiply(one - other, self._spread, out=level)
        weight[:] = weights.sum(axis=0)
        return sums


def drift(points: np.ndarray, spacing: np.ndarray) -> np.ndarray:
    """How mean points, (..., 3, pairs, BINS), move as each pair's delay grows, per its longest possible delay."""
    coherence = diffuse_coherence(spacing, FREQUENCIES).astype(np.float32)
    length = np.linalg.norm(points, axis=-3) + 1e-6
    x, y, z = np.moveaxis(points, -3, 0) / length
    turn = 2 * np.pi * FREQUENCIES * spacing[:, None] / SPEED_OF_SOUND / np.sqrt(1 - coherence**2)
    tangent = [-y * (1 + coherence * x), x + coherence * (1 - y * y), -coherence * y * z]
    return np.stack([part * length * turn.astype(np.float32) for part in tangent], axis=-3)
