"""What the microphones hear of a distant source, and of a diffuse field."""

from typing import Protocol

import numpy as np

from ..constants import SPEED_OF_SOUND, Baked, Tuned
from . import sphere
from .geometry import MicrophoneArray

# On a body, each bin keeps this power of its level differences. In free air they say nothing, and only phases count.
LEVEL_POWER: Baked[float] = 0.3
# Height changes fastest near the rim of a flat grid. With only a horizon measured, a slowness this long is level.
HORIZON: Tuned[float] = 0.95


def diffuse_coherence(frequencies: np.ndarray, distances: np.ndarray) -> np.ndarray:
    """sin(kd) / kd, between two points in free air with sound from all sides (Cook et al. 1955). It broadcasts."""
    return np.sinc(2 * frequencies * distances / SPEED_OF_SOUND)


def unprojected(array: MicrophoneArray, points: np.ndarray, rim: float = 1.0) -> np.ndarray:
    """(points, 3) of slowness, with the part that the array does not measure restored on its front side."""
    return points + np.sqrt(1 - np.square(points / rim).sum(axis=1, keepdims=True).clip(max=1)) * array.front


class Steering(Protocol):
    """The model of propagation through which the default search listens."""

    array: MicrophoneArray
    level_power: float

    def vectors(self, frequencies: np.ndarray, points: np.ndarray) -> np.ndarray:
        """(frequencies, microphones, points) of complex64, for (points, 3) in the array's `Space`."""

    def diffuse_coherence(self, frequencies: np.ndarray) -> np.ndarray:
        """(frequencies, microphones, microphones)."""


class PlaneWaves:
    """Microphones in free air."""

    level_power = 0.0

    def __init__(self, array: MicrophoneArray) -> None:
        self.array = array

    def vectors(self, frequencies: np.ndarray, points: np.ndarray) -> np.ndarray:
        """a[f, m, p] = exp(j k[f] r[m] . u[p]), for wavenumbers k, offsets r from the centre, and directions u."""
        points = unprojected(self.array, points)
        wavenumbers = (2 * np.pi * frequencies / SPEED_OF_SOUND).astype(np.float32)
        phases = wavenumbers[:, None, None] * ((self.array.positions - self.array.centre) @ points.T).astype(np.float32)
        return np.cos(phases) + 1j * np.sin(phases)

    def diffuse_coherence(self, frequencies: np.ndarray) -> np.ndarray:
        return diffuse_coherence(frequencies[:, None, None], self.array.distances)


class RigidSphere:
    """Microphones in the surface of a head. One that stands off the surface also hears earlier by that much."""

    level_power = LEVEL_POWER

    def __init__(self, array: MicrophoneArray) -> None:
        assert array.body
        self.array, self._radius, self._offsets = array, array.body.radius, array.positions - array.body.centre
        self._normals = self._offsets / np.linalg.norm(self._offsets, axis=1, keepdims=True)

    def vectors(self, frequencies: np.ndarray, points: np.ndarray) -> np.ndarray:
        """a = p(k radius, n . u) exp(j k (r . s - radius n . u)), for a microphone at r with the normal n.

        u is the direction of the slowness s. Past the rim of a grid, s is longer than u.
        """
        wavenumbers, slowness = 2 * np.pi * frequencies / SPEED_OF_SOUND, unprojected(self.array, points)
        cosines = self._normals @ (slowness / np.linalg.norm(slowness, axis=1, keepdims=True)).T
        beyond = wavenumbers[:, None, None] * (self._offsets @ slowness.T - self._radius * cosines)
        return sphere.pressure(wavenumbers * self._radius, cosines) * np.exp(1j * beyond.astype(np.float32))

    def diffuse_coherence(self, frequencies: np.ndarray) -> np.ndarray:
        ka = 2 * np.pi * frequencies / SPEED_OF_SOUND * self._radius
        return sphere.diffuse_coherence(ka, self._normals @ self._normals.T)


class Measured:
    """Microphones in a head of any shape, whose responses are known."""

    level_power = LEVEL_POWER

    def __init__(self, array: MicrophoneArray) -> None:
        assert array.responses
        self.array, self._responses = array, array.responses

    def vectors(self, frequencies: np.ndarray, points: np.ndarray) -> np.ndarray:
        rim = 1.0 if self._responses.plane is None else HORIZON
        return self._responses.vectors(frequencies, unprojected(self.array, points, rim))

    def diffuse_coherence(self, frequencies: np.ndarray) -> np.ndarray:
        return self._responses.diffuse_coherence(frequencies)


def steering_for(array: MicrophoneArray) -> Steering:
    if array.responses:
        return Measured(array)
    return RigidSphere(array) if array.body else PlaneWaves(array)
