"""How well each band's phases fit a plane wave from each direction."""

import numpy as np

from ..config import SPEED_OF_SOUND
from ..geometry import MicrophoneArray
from .grids import slowness_grid

OWN_NOISE = 0.1  # of each microphone, as a share of the diffuse field; it also forgives small errors of the build
TOP_WAVENUMBER = 128.0  # radians a metre, at 7 kHz


class Steering:
    """Matched filters for a source in a diffuse field. Without that, reverberation pulls toward zero delay."""

    def __init__(self, array: MicrophoneArray, frequencies: np.ndarray) -> None:
        offsets = array.positions - array.centre
        spreads = (offsets @ array.axes.T).std(axis=0)
        finest, coarsest = [(0.01, 0.07), (0.05, 0.14), (0.1, 0.18)][len(spreads) - 1]
        self.grid = slowness_grid(array, np.clip(1.2 / (TOP_WAVENUMBER * spreads), finest, coarsest))
        wavenumbers = 2 * np.pi * frequencies / SPEED_OF_SOUND
        diffuse = np.sinc(wavenumbers[:, None, None] * array.distances / np.pi) + OWN_NOISE * np.eye(len(array))
        whiten = np.linalg.inv(np.linalg.cholesky(diffuse)).astype(np.float32)
        # Real tables, for phases given as (real, imaginary) pairs. The last columns give their whitened length.
        size, count = len(self.grid), len(array)
        self._table = np.zeros((len(frequencies), count, 2, 2, size + count), np.float32)
        leads = (offsets @ self.grid.points.T).astype(np.float32)
        for table, matrix, wavenumber in zip(self._table, whiten, wavenumbers.astype(np.float32)):
            waves = matrix @ np.stack([np.cos(wavenumber * leads), np.sin(wavenumber * leads)])
            real, imaginary = matrix.T @ (waves / np.sqrt(np.square(waves).sum(axis=(0, 1))))
            table[:, 0, 0] = table[:, 1, 1] = np.hstack([real, matrix.T])
            table[:, 1, 0, :size], table[:, 0, 1, :size] = imaginary, -imaginary
        self._table = self._table.reshape(len(frequencies), 2 * count, -1)
        self._ones = np.ones(count, np.float32)
        constants = [np.log(count / 4), len(spreads) == 1, len(spreads) == 3, 1]
        varying = [np.log(frequencies / 2000), np.log(wavenumbers * spreads[0])]
        self.traits = np.stack(np.broadcast_arrays(*varying, *constants), axis=1).astype(np.float32)  # (bands, 6)

    def fits(self, phases: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(hops, microphones, bands) to (hops, bands, points), and the (hops, bands) that a perfect fit would reach."""
        parts = np.ascontiguousarray(phases.transpose(2, 0, 1)).view(np.float32) @ self._table
        np.square(parts, out=parts)
        half, size = parts.shape[2] // 2, len(self.grid)
        powers = (parts[:, :, :half] + parts[:, :, half:]).transpose(1, 0, 2)
        return powers[:, :, :size], powers[:, :, size:] @ self._ones + np.float32(1e-6)
