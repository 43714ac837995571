"""The fixed beams in which separation works, so that a large array costs little more than a small one."""

from typing import NamedTuple

import numpy as np

from ..array.geometry import MicrophoneArray
from ..array.steering import steering_for
from ..constants import Tuned
from ..dsp.matrices import hermitian, power
from ..dsp.noise import TINY

MOST_BEAMS: Tuned[int] = 8
NEAREST: Tuned[float] = 0.1  # No mouth is nearer to a microphone than so many metres.


class Steering(NamedTuple):
    """How a source is heard, by geometry."""

    vector: np.ndarray  # (bins, beams, 1)
    reference: np.ndarray  # (bins, 1, beams): gives its sound at the centre, or at a room's nearest microphone


class Basis:
    """For each bin, the eigenvectors of a diffuse field's coherence that carry the most of it.

    Every distant source lies mostly in their span. Microphones round a room have no such few, and keep them all.
    """

    def __init__(self, array: MicrophoneArray, frequencies: np.ndarray) -> None:
        self._array, self._frequencies = array, np.maximum(frequencies, frequencies[1] / 2)
        self._steering, count = steering_for(array.in_air), MOST_BEAMS if array.box is None else len(array)
        values, vectors = np.linalg.eigh(self._steering.diffuse_coherence(self._frequencies))
        self.shares = (values[:, ::-1][:, :count].clip(0) / len(array)).astype(np.float32)  # (bins, beams)
        self._beams = np.ascontiguousarray(hermitian(vectors[:, :, ::-1][:, :, :count]), np.complex64)
        equalizer = array.equalizer(frequencies)
        self._from_microphones = self._beams if equalizer is None else self._beams * equalizer.T[:, None]
        self.phase_rates = (2 * np.pi * frequencies / array.speed_of_sound * array.spreads[0]).astype(np.float32)

    def project(self, spectra: np.ndarray) -> np.ndarray:
        """(frames, microphones, bins) to (bins, beams, frames)."""
        return self._from_microphones @ np.ascontiguousarray(spectra.T)

    def point(self, place: np.ndarray) -> np.ndarray:
        """What the array can measure of a direction, or a position in a room."""
        return self._array.projection @ place if self._array.box is None else place

    def toward(self, point: np.ndarray) -> Steering:
        if self._array.box is None:
            vector = self._beams @ self._steering.vectors(self._frequencies, point[None])
            return Steering(vector, hermitian(vector) / (power(vector).sum(axis=1, keepdims=True) + np.float32(TINY)))
        distances = np.linalg.norm(self._array.positions - point, axis=1) + NEAREST
        delays, nearest = (distances - distances.min()) / self._array.speed_of_sound, distances.argmin()
        waves = distances.min() / distances * np.exp(-2j * np.pi * self._frequencies[:, None] * delays)
        vector = self._beams @ waves[:, :, None].astype(np.complex64)
        return Steering(vector, hermitian(self._beams[:, :, nearest, None]))
