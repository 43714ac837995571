"""How well each band's phases fit a plane wave from each direction."""

import numpy as np

from ..config import SPEED_OF_SOUND
from ..dsp.background import Background
from ..dsp.bands import CELLS, Bands
from ..geometry import MicrophoneArray
from .grids import slowness_grid

TOP_WAVENUMBER = 128.0  # radians a metre, at 7 kHz
SPACINGS = (0.01, 0.07), (0.05, 0.15), (0.1, 0.2)  # finest and coarsest, for a line, a flat array and a solid one

_TINY = np.float32(1e-12)


def _powers(rows: np.ndarray) -> np.ndarray:
    """The squared length of each of (..., 1, length), as (..., 1, 1)."""
    parts = rows.view(np.float32)
    return parts @ parts.swapaxes(-1, -2) + _TINY


class Steering:
    """Matched filters for a source in the steady background, which would otherwise pull every bearing its way."""

    def __init__(self, array: MicrophoneArray, frequencies: np.ndarray) -> None:
        offsets = array.positions - array.centre
        spreads = (offsets @ array.axes.T).std(axis=0)
        self.grid = slowness_grid(array, np.clip(1.3 / (TOP_WAVENUMBER * spreads), *SPACINGS[len(spreads) - 1]))
        wavenumbers = 2 * np.pi * frequencies / SPEED_OF_SOUND
        self.background = Background(np.sinc(wavenumbers[:, None, None] * array.distances / np.pi))
        leads = wavenumbers[:, None, None].astype(np.float32) * (offsets @ self.grid.points.T).astype(np.float32)
        self._waves = np.cos(leads) + 1j * np.sin(leads)  # (bands, microphones, points)
        self.adapt()
        constants = [np.log(len(array) / 4), len(spreads) == 1, len(spreads) == 3, 1]
        varying = [np.log(frequencies / 2000), np.log(wavenumbers * spreads[0])]
        self.traits = np.stack(np.broadcast_arrays(*varying, *constants), axis=1).astype(np.float32)  # (bands, 6)
        self._bands = np.arange(len(frequencies))

    def adapt(self) -> None:
        """Follow a change of the background."""
        self._table = self.background.whitening @ self._waves
        parts = self._table.view(np.float32)
        squares = np.einsum("bmp,bmp->bp", parts, parts)
        parts *= (squares[:, ::2] + squares[:, 1::2]).repeat(2, axis=1)[:, None] ** np.float32(-0.5)

    def fits(self, bands: Bands) -> tuple[np.ndarray, np.ndarray]:
        """(windows, bands, points), from 0 to 1, and the coherence of each band's cells: (windows, bands, 1).

        The cells are merged by one step of the power method, which starts from the most surprising.
        """
        cells, background = bands.cells, self.background
        first = cells[np.arange(len(cells))[:, None], self._bands, None, :, bands.cues[:, :, :CELLS].argmax(axis=2)]
        shares = first.conj() @ background.inverse @ cells
        merged = (background.whitening @ (cells @ shares.conj().swapaxes(2, 3))).swapaxes(2, 3)
        power = _powers(merged)
        coherence = (power / _powers(shares))[:, :, 0] / (bands.surprise[:, :, None] * np.float32(cells.shape[2]))
        fits = np.abs((merged.conj() / np.sqrt(power))[:, :, 0].swapaxes(0, 1) @ self._table)
        return np.square(fits, out=fits).swapaxes(0, 1), coherence
