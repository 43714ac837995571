"""The default method: which trained place do the last few steps sound like, and is it really that one?"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..config import SPEED_OF_SOUND
from .confidence import probabilities
from .features import BINS, FREQUENCIES, drift
from .place import Place

KEEP, KEEP_IN_SILENCE = 0.75, 0.5  # the share of the evidence that outlasts a step
CHANGE = 0.5  # a step that scores the leader below this share of its own best has a new talker
CHANCE = 1.0  # by more than a faint step's scores scatter, for one pair
NAME_GIVEN, NAME_KEPT = 0.7, 0.3  # how sure it must be of a trained place to start naming it, and to go on
SMOOTH_PRIOR, DETAIL_PRIOR = 4.0, 2.0  # weights of sound that count as much as knowing nothing
WIDEST_SMOOTHING = 375.0  # Hz
BAND = 16  # bins


class Match(NamedTuple):
    spot: int
    rival: int  # the next best spot with another label, if there is one
    cues: list[float]
    known: float  # the probability that the sound comes from a trained place
    right: float  # the probability, if it does, that it is this one
    named: bool  # otherwise the place is unknown


def templates(sums: np.ndarray, spacing: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(spots, 4, pairs, bins) to two of (spots, 3, pairs, bins): the smooth part of each mean, and its detail.

    The direct sound is smooth over frequency, so neighbours stand in for bins that the training voice missed. The
    detail is the room's, and is believed as far as its own bin was heard.
    """
    smooth = np.empty_like(sums)
    for pair, width in enumerate(np.minimum(0.11 * SPEED_OF_SOUND / spacing, WIDEST_SMOOTHING)):
        kernel = np.exp(-0.5 * np.minimum(((FREQUENCIES[:, None] - FREQUENCIES) / width) ** 2, 60)).astype(np.float32)
        smooth[:, :, pair] = (sums[:, :, pair].reshape(-1, BINS) @ kernel).reshape(-1, 4, BINS)
    mean, weight = smooth[:, :3] / (smooth[:, 3:] + SMOOTH_PRIOR), sums[:, 3:]
    return mean, (sums[:, :3] - weight * mean) / (weight + DETAIL_PRIOR)


class Matcher:
    """Correlates fading evidence with each spot's mean, over the bins that were heard."""

    def __init__(self, sums: np.ndarray, labels: Sequence[str], spacing: np.ndarray) -> None:
        """`sums` is (spots, 4, pairs, bins), and `labels` has one for each spot."""
        smooth, detail = templates(sums, spacing)
        means = smooth + detail
        self._means = means.reshape(len(sums), -1)
        self._energies = np.square(means).sum(axis=1).reshape(len(sums), -1)
        self._parts, self._spacing = (smooth, detail), spacing
        self._trained = np.log(sums[:, 3].sum(axis=2).max(axis=1) + 1).tolist()
        self._labels = np.unique(np.array(labels, object), return_inverse=True)[1]
        self._evidence = np.zeros(sums.shape[1:], np.float32)
        self._totals = np.zeros((2, len(sums)), np.float32)  # each spot's product with the evidence, and its energy
        self._bands = np.repeat(np.eye(BINS // BAND, dtype=np.float32), BAND, axis=0)
        self._excluded = np.zeros(len(sums), np.float32)
        self._chance = CHANCE * math.sqrt(len(spacing))
        self._keep = 0.0
        self._leader, self._named = -1, False
        self._settled: Match | None = None
        self._waiting: np.ndarray | None = None

    @classmethod
    def of(cls, places: Sequence[Place], spacing: np.ndarray) -> "Matcher":
        sums, labels = zip(*[(spot.sums, place.label) for place in places for spot in place.spots])
        return cls(np.array(sums), labels, spacing)

    def allow(self, spots: np.ndarray) -> None:
        """Choose only among these, from now on."""
        self._excluded = np.where(spots, 0, -np.inf).astype(np.float32)
        self.clear()

    def clear(self) -> None:
        self.pause(math.inf)

    def pause(self, steps: float = 1) -> None:
        self._keep *= KEEP_IN_SILENCE**steps
        self._settled = self._waiting = None

    def push(self, sums: np.ndarray) -> Match:
        """Take a step's (4, pairs, bins). While one talker goes on, steps are scored in twos, at half the cost."""
        if self._settled and self._waiting is None:
            self._waiting = sums
            return self._settled
        keep = self._keep
        if self._waiting is not None:
            keep, sums, self._waiting = keep * KEEP, KEEP * self._waiting + sums, None
        latest = np.array([self._means @ sums[:3].ravel(), self._energies @ sums[3].ravel()])
        scores = self._scores(latest)
        if scores[self._leader] < CHANGE * scores[scores.argmax()] - self._chance:
            keep = 0.0
        self._keep, self._totals, self._evidence = KEEP, keep * self._totals + latest, keep * self._evidence + sums
        scores = self._scores(self._totals)
        best = int(scores.argmax())
        steady = best == self._leader and keep >= KEEP * KEEP_IN_SILENCE**2
        if best != self._leader:
            self._follow(best)
        others = scores + self._same_label
        rival = int(others.argmax())
        cues = self._cues(best, float(scores[best]), max(float(others[rival]), 0.0))
        known, right = probabilities(cues)
        self._named = known > (NAME_KEPT if self._named and steady else NAME_GIVEN)
        match = Match(best, rival, cues, known, right, self._named)
        self._settled = match if steady and not NAME_KEPT / 2 < known < NAME_GIVEN else None
        return match

    def _scores(self, totals: np.ndarray) -> np.ndarray:
        return totals[0] / np.sqrt(totals[1] + 1e-6) + self._excluded

    def _follow(self, spot: int) -> None:
        """Prepare what only the best spot needs."""
        self._leader = spot
        self._same_label = np.where(self._labels == self._labels[spot], -np.inf, 0).astype(np.float32)
        smooth, detail = (part[spot] for part in self._parts)
        tangent = drift(smooth, self._spacing)
        self._probes = np.stack([tangent, detail, smooth], axis=2)
        self._probe_energies = np.stack(
            [tangent * tangent, detail * detail, detail * smooth, smooth * smooth], axis=2
        ).sum(axis=0)
        self._mean = smooth + detail

    def _cues(self, spot: int, score: float, rival_score: float) -> list[float]:
        """What tells a trained place from one that merely resembles it. The network in `confidence` weighs them."""
        points, weights = self._evidence[:3], self._evidence[3]
        product, energy = self._totals[:, spot].tolist()
        energy += 1e-6

        heard = np.dot(self._evidence.reshape(-1, BINS), self._bands).reshape(4, len(weights), -1)
        expected = np.dot((weights * self._mean).reshape(-1, BINS), self._bands).reshape(3, len(weights), -1)
        bands = (np.array([heard[:3], expected]) / np.sqrt(heard[3] + 1e-3)).reshape(2, -1)
        (heard_power, shared), (_, expected_power) = np.dot(bands, bands.T).tolist()

        pushes, details, smooths = (self._probes @ points[..., None]).sum(axis=0)[..., 0].T.tolist()
        stiffness, detail_energy, overlap, smooth_energy = (self._probe_energies @ weights[..., None])[
            ..., 0
        ].T.tolist()
        shift = math.sqrt(sum(a * a / (b + 1e-6) for a, b in zip(pushes, stiffness)) / (sum(stiffness) + 1e-6))
        detail = (sum(details) - product / energy * sum(overlap)) / (sum(detail_energy) + 1e-6)

        pairs = max(sum(map(bool, stiffness)), 1)
        weight = float(heard[3].sum()) + 1e-3
        return [
            math.log(weight / pairs),  # how much has been heard
            self._trained[spot],  # and how much was in training
            math.log(pairs),
            math.log(energy / weight + 1e-3),  # how far the place's direct sound stands above its reverberation
            product / energy,  # and how far the sound's does, beside that
            math.log(sum(smooth_energy) / weight + 1e-3),  # the same two for the part that outlasts a small move
            sum(smooths) / (sum(smooth_energy) + 1e-6),
            math.log(1.003 - shared / math.sqrt(heard_power * expected_power + 1e-12)),  # their mismatch in wide bands
            math.log(1.003 - score / (math.sqrt(float(np.vdot(points, points / (weights + 1e-3)))) + 1e-6)),  # in bins
            math.log(shift + 0.01),  # the change in delays that would fit better
            math.log(sum(stiffness) / weight + 1e-3),  # and how plainly such a change shows
            min(max(detail, -1), 2),  # how much of the room's detail at that spot is there
            math.log(max(score - rival_score, 0) / math.sqrt(weight) + 0.002),  # the lead over the next label
        ]
