"""What is new in each band of a hop: its phase at every microphone, and cues to whether it came straight here."""

from typing import NamedTuple

import numpy as np

from .frontend import BINS_PER_BAND, FRAMES_PER_HOP, Hops, Microphones

ECHO = np.float32([0.5, 0.2])  # how much of each average of past power is expected to ring on
NOISE = np.float32(1.5)  # the quietest period lies this far below the background's mean
SURPRISING = np.float32(2.5)  # times the expected power
LEAST_SURPRISES = 6  # a hop with fewer such bins holds only background and echoes, and is not searched
CUES = 4 * FRAMES_PER_HOP * BINS_PER_BAND + 1

_BAND_SUM = np.ones(BINS_PER_BAND, np.complex64)
_LEAST_CUE, _TINY, _ONE = np.float32([0.01, 1e-30, 1])


class Bands(NamedTuple):
    """The hops of a batch that hold something new."""

    hops: list[int]  # their places in the batch
    phases: np.ndarray  # (hops, microphones, bands), of unit magnitude
    cues: np.ndarray  # (hops, bands, CUES): logarithms of ratios, so the level does not matter


def new_sound(hops: Hops, microphones: Microphones = slice(None)) -> Bands | None:
    """Merge each band's bins, each divided by the power that echoes and background would have given it anyway."""
    spectra, power, past = hops.spectra, hops.power, hops.past
    expected = ECHO @ past
    expected += NOISE * hops.noise
    surprising = (power > SURPRISING * expected).reshape(-1, FRAMES_PER_HOP * power.shape[1])
    chosen = [hop for hop, row in enumerate(surprising) if np.count_nonzero(row) >= LEAST_SURPRISES]
    if not chosen:
        return None
    if len(chosen) < len(surprising):
        frames = [FRAMES_PER_HOP * hop + frame for hop in chosen for frame in range(FRAMES_PER_HOP)]
        spectra, power, past, expected = spectra[frames], power[frames], past[frames], expected[frames]
    spectra = spectra[:, microphones]
    count, bands = len(chosen), power.shape[1] // BINS_PER_BAND
    expected += np.float32(1e-4) * power
    ratios = np.empty((4, *power.shape), np.float32)
    np.divide(power, expected, out=ratios[0])
    np.divide(past[:, 0], expected, out=ratios[1])
    np.divide(hops.noise, expected, out=ratios[2])
    by_hop = power.reshape(count, -1)
    np.multiply(by_hop, by_hop.shape[1] / by_hop.sum(axis=1, keepdims=True), out=ratios[3].reshape(count, -1))

    crossed = spectra * (spectra[:, :1].conj() * np.reciprocal(expected)[:, None])
    crossed = np.dot(crossed.reshape(-1, BINS_PER_BAND), _BAND_SUM).reshape(count, FRAMES_PER_HOP, -1, bands)
    merged = crossed[:, 0] + crossed[:, 1]
    sizes = np.abs(merged)
    sizes += _TINY

    cues = np.empty((count, bands, CUES), np.float32)
    cues[:, :, 1:] = ratios.reshape(4, count, FRAMES_PER_HOP, bands, -1).transpose(1, 3, 0, 2, 4).reshape(count, bands, -1)
    surprise = cues[:, :, 1 : 1 + FRAMES_PER_HOP * BINS_PER_BAND].sum(axis=2)
    coherence = np.square(sizes).sum(axis=1) / (sizes[:, 0] * surprise + _TINY)
    cues[:, :, 0] = np.abs(_ONE - coherence)
    cues += _LEAST_CUE
    return Bands(chosen, merged * np.reciprocal(sizes), np.log(cues, out=cues))
