"""What is new in the sound, band by band: phases at the microphones, and cues to whether it came straight here."""

from typing import NamedTuple

import numpy as np

from .frontend import BINS_PER_BAND, FRAMES_PER_HOP, Hops, Microphones

ECHO = np.array([0.5, 0.2], np.float32)  # how much of each average of past power is expected to ring on
NOISE = np.float32(1.5)  # the quietest period lies this far below the background's mean
SURPRISING = np.float32(2.0)  # times the expected power
LEAST_SURPRISES = 7  # a hop with fewer such bins holds only background and echoes
LEAST_SHARE = 0.3  # of the highest recent count of such bins, below which a hop is not searched either
MOST_KEEP = 0.95  # of that count, from hop to hop
ONE_SIDED = 3.0  # times the amplitude at any other microphone
FRAMES = 2 * FRAMES_PER_HOP  # of a window
CELLS = FRAMES * BINS_PER_BAND  # of one band in one window
CUES = 3 * CELLS

_LEAST_CUE, _MOST_SURPRISE, _TINY = np.float32(0.01), np.float32(1e4), np.float32(1e-20)
_LEAKAGE = np.float32(3e-9)  # of a window's whole power: what the taper and resamplers spill into any bin
_LEVEL = np.float32(100)  # lifts the cue of a cell's share of the power clear of the least
_EACH_CELL = np.ones(CELLS, np.float32)


class Bands(NamedTuple):
    """Windows of two hops. A cell's surprise is its power over what echoes and background would have given it."""

    hops: list[int]  # the place in the batch of each window's last hop
    one_sided: list[bool]  # only one microphone heard it, so it is a crackle or a tap and has no direction
    cells: np.ndarray  # (windows, bands, microphones, CELLS): phases, scaled by the root of the surprise
    surprise: np.ndarray  # (windows, bands), summed over the cells
    cues: np.ndarray  # (windows, bands, CUES): logarithms of ratios, so the level does not matter; surprises first


def by_band(values: np.ndarray, order: tuple[int, ...]) -> np.ndarray:
    """Transpose `values` as if each band's bins on the last axis were one item, which copies several times faster."""
    whole = np.ascontiguousarray(values).view(f"V{BINS_PER_BAND * values.itemsize}")
    return np.ascontiguousarray(whole.transpose(order)).view(values.dtype)


def phase_cells(spectra: np.ndarray, magnitudes: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """Spectra, (windows, frames, microphones, bins), rescaled to `scale`, as (windows, bands, microphones, cells)."""
    return by_band(spectra * (scale[:, :, None] / (magnitudes + _TINY)), (0, 3, 2, 1))


class Onsets:
    """Picks the windows worth searching. A new sound gets one at once, and while it goes on they do not overlap."""

    def __init__(self) -> None:
        self._last: tuple[np.ndarray, ...] = ()  # the spectra, power and expected power of the hop before
        self._searched = True  # a window ended there
        self._most = 0.0
        self._waiting = False  # it was surprising, and is in no window yet

    def restart(self) -> None:
        self._searched, self._waiting = True, False

    def push(self, hops: Hops, microphones: Microphones) -> Bands | None:
        expected = ECHO @ hops.past
        expected += NOISE * hops.noise
        surprising = hops.power > SURPRISING * expected
        chosen: list[int] = []
        parts: list[tuple[np.ndarray, ...]] = []
        for at in range(0, len(expected), FRAMES_PER_HOP):
            span = slice(at, at + FRAMES_PER_HOP)
            hop = hops.spectra[span], hops.power[span], expected[span]
            count = int(np.count_nonzero(surprising[span]))
            self._most = max(count, MOST_KEEP * self._most)
            self._waiting = self._waiting or count >= max(LEAST_SURPRISES, LEAST_SHARE * self._most)
            self._searched = self._waiting and not self._searched
            if self._searched:
                chosen.append(at // FRAMES_PER_HOP)
                parts += self._last, hop
                self._waiting = False
            self._last = hop
        if not chosen:
            return None
        spectra, power, expected = map(np.concatenate, zip(*parts))
        return _describe(chosen, spectra[:, microphones], power, expected, hops.noise)


def _describe(
    hops: list[int], spectra: np.ndarray, power: np.ndarray, expected: np.ndarray, noise: np.ndarray
) -> Bands:
    count = len(hops)
    power, expected = power.reshape(count, FRAMES, -1), expected.reshape(count, FRAMES, -1)
    total = np.add.reduce(power, (1, 2), keepdims=True)
    expected += _LEAKAGE * total
    ratios = np.empty((3, *power.shape), np.float32)
    surprise = np.divide(power, expected, out=ratios[0])
    np.divide(noise, expected, out=ratios[1])
    np.multiply(power, _LEVEL * power[0].size / total, out=ratios[2])
    np.minimum(surprise, _MOST_SURPRISE, out=surprise)
    spectra = spectra.reshape(count, FRAMES, *spectra.shape[1:])
    magnitudes = np.abs(spectra)
    news = np.add.reduce(magnitudes @ (surprise / np.sqrt(power))[..., None], 1)[:, :, 0].tolist()
    one_sided = [len(row) > 2 and row[-1] > ONE_SIDED * row[-2] for row in map(sorted, news)]
    cells = phase_cells(spectra, magnitudes, np.sqrt(surprise))
    cues = by_band(ratios, (1, 3, 0, 2)).reshape(count, -1, CUES)
    cues += _LEAST_CUE
    return Bands(hops, one_sided, cells, cues[:, :, :CELLS] @ _EACH_CELL, np.log(cues, out=cues))
