"""What is new in the sound, band by band: phases at the microphones, and cues to whether it came straight here."""

from typing import NamedTuple

import numpy as np

from .frontend import BINS_PER_BAND, FRAMES_PER_HOP, Hops, Microphones

ECHO = np.float32([0.5, 0.2])  # how much of each average of past power is expected to ring on
NOISE = np.float32(1.5)  # the quietest period lies this far below the background's mean
SURPRISING = np.float32(2.0)  # times the expected power
LEAST_SURPRISES = 7  # a hop with fewer such bins holds only background and echoes
FRAMES = 2 * FRAMES_PER_HOP  # of a window
CELLS = FRAMES * BINS_PER_BAND  # of one band in one window
CUES = 3 * CELLS

_LEAST_CUE, _MOST_SURPRISE, _TINY = np.float32([0.01, 1e4, 1e-20])
_EACH_CELL = np.ones(CELLS, np.float32)


class Bands(NamedTuple):
    """Windows of two hops. A cell's surprise is its power over what echoes and background would have given it."""

    hops: list[int]  # the place in the batch of each window's last hop
    cells: np.ndarray  # (windows, bands, microphones, CELLS): phases, scaled by the root of the surprise
    surprise: np.ndarray  # (windows, bands), summed over the cells
    cues: np.ndarray  # (windows, bands, CUES): logarithms of ratios, so the level does not matter; surprises first


def by_band(values: np.ndarray, order: tuple[int, ...]) -> np.ndarray:
    """Transpose `values` as if each band's bins on the last axis were one item, which copies several times faster."""
    whole = values.view(f"V{BINS_PER_BAND * values.itemsize}")
    return np.ascontiguousarray(whole.transpose(order)).view(values.dtype)


def phase_cells(spectra: np.ndarray, scale: np.ndarray, frames: int) -> np.ndarray:
    """(windows * frames, microphones, bins) at the magnitudes in `scale`, as (windows, bands, microphones, cells)."""
    magnitudes = np.abs(spectra)
    magnitudes += _TINY
    phases = spectra * np.divide(scale[:, None], magnitudes, out=magnitudes)
    return by_band(phases.reshape(-1, frames, *spectra.shape[1:]), (0, 3, 2, 1))


class Onsets:
    """Picks the windows worth searching. A new sound gets one at once, and while it goes on they do not overlap."""

    def __init__(self) -> None:
        self._last: tuple[np.ndarray, ...] = ()  # the spectra, power and expected power of the hop before
        self._searched = True  # a window ended there
        self._waiting = False  # it was surprising, and is in no window yet

    def restart(self) -> None:
        self._searched, self._waiting = True, False

    def push(self, hops: Hops, microphones: Microphones) -> Bands | None:
        expected = ECHO @ hops.past
        expected += NOISE * hops.noise
        surprising = hops.power > SURPRISING * expected
        batch, chosen, parts = (hops.spectra, hops.power, expected), [], []
        for at in range(0, len(expected), FRAMES_PER_HOP):
            span = slice(at, at + FRAMES_PER_HOP)
            hop = batch[0][span], batch[1][span], batch[2][span]
            self._waiting = self._waiting or np.count_nonzero(surprising[span]) >= LEAST_SURPRISES
            self._searched = self._waiting and not self._searched
            if self._searched:
                chosen.append(at // FRAMES_PER_HOP)
                parts += self._last, hop
                self._waiting = False
            self._last = hop
        if not chosen:
            return None
        spectra, power, expected = map(np.concatenate, zip(*parts))
        return self._describe(chosen, spectra[:, microphones], power, expected, hops.noise)

    @staticmethod
    def _describe(
        hops: list[int], spectra: np.ndarray, power: np.ndarray, expected: np.ndarray, noise: np.ndarray
    ) -> Bands:
        count, bins = len(hops), power.shape[1]
        expected += power / _MOST_SURPRISE
        ratios = np.empty((3, *power.shape), np.float32)
        surprise = np.divide(power, expected, out=ratios[0])
        np.divide(noise, expected, out=ratios[1])
        power = power.reshape(count, -1)
        np.divide(power, np.add.reduce(power, 1, keepdims=True) / power.shape[1], out=ratios[2].reshape(count, -1))
        cells = phase_cells(spectra, np.sqrt(surprise), FRAMES)
        cues = by_band(ratios.reshape(3, count, FRAMES, bins), (1, 3, 0, 2)).reshape(count, -1, CUES)
        cues += _LEAST_CUE
        return Bands(hops, cells, cues[:, :, :CELLS] @ _EACH_CELL, np.log(cues, out=cues))
