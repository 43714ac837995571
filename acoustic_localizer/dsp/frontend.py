"""The front end that the localizer and the classifier share: spectra, and how much of each bin is news."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import fft

from .framing import Framer, check_rate, cleaned
from .noise import PERIOD, TINY, NoiseFloor
from .smoothing import Averages

STEP = 0.016  # seconds between frames, which are twice as long
FRAMES_PER_HOP = 2
LOWEST, HIGHEST = 250.0, 7250.0  # Hz
BINS_PER_BAND = 4
ECHO_KEEPS = (0.5, 0.9)  # of the two averages of a bin's past power, from one frame to the next

Microphones = list[int] | slice  # those in use


class Hops(NamedTuple):
    """A batch of hops of 32 ms, each of two frames. Powers are summed over the microphones."""

    spectra: np.ndarray  # (frames, microphones, bins)
    power: np.ndarray  # (frames, bins)
    past: np.ndarray  # (frames, 2, bins): the power of about the last 30 and 160 ms, which still reverberates
    noise: np.ndarray  # (bins,): the steady background
    end: int  # samples taken, up to the end of the batch
    frames: np.ndarray  # (frames, microphones, samples), before the window


class FrontEnd:
    """Turns samples into `Hops`. The result does not depend on how the samples were split into blocks."""

    def __init__(self, microphones: int, sample_rate: float) -> None:
        check_rate(sample_rate)
        step = int(STEP * sample_rate)
        self.hop = FRAMES_PER_HOP * step  # samples
        size = fft.next_fast_len(2 * step, real=True)
        self._padded, spacing = size if size > 2 * step else None, sample_rate / size
        first = round(LOWEST / spacing)
        bands = round((min(HIGHEST, 0.47 * sample_rate) - LOWEST) / spacing) // BINS_PER_BAND
        self._bins = slice(first, first + bands * BINS_PER_BAND)
        self.frequencies = np.arange(first, self._bins.stop) * spacing
        self._real, self._imaginary = (np.s_[:, 2 * first + part : 2 * self._bins.stop : 2] for part in (0, 1))
        self._window = (np.sin(np.pi * np.arange(2 * step) / (2 * step)) ** 2 / step).astype(np.float32)
        self._framer = Framer(microphones, 2 * step, step, FRAMES_PER_HOP, PERIOD)
        self._past = Averages(ECHO_KEEPS, len(self.frequencies), FRAMES_PER_HOP * PERIOD)
        self._noise = NoiseFloor(len(self.frequencies))
        self._heard = np.ones(microphones, np.float32)
        self.taken = self.hops = 0  # samples and hops so far
        self.invalid_at = self.dropout_at = -np.inf  # samples taken when either was last met

    def listen_to(self, microphones: list[int]) -> None:
        """Count the power of these microphones alone."""
        self._heard = np.isin(np.arange(len(self._heard)), microphones).astype(np.float32)

    def restart(self) -> None:
        """Audio was lost: no frame may span the gap."""
        self._framer.clear()

    def push(self, samples: np.ndarray) -> Iterator[Hops]:
        """Take (samples, microphones) of floats."""
        while len(samples):
            taken, frames = self._framer.take(samples, self._noise.due)
            samples = samples[taken:]
            self.taken += taken
            if len(frames):
                hops = self._analyse(frames, self.taken - self._framer.pending)
                self.hops += len(frames) // FRAMES_PER_HOP
                self._noise.update(hops.power, len(frames) // FRAMES_PER_HOP)
                yield hops

    def _analyse(self, frames: np.ndarray, end: int) -> Hops:
        frames, invalid, dropout = cleaned(frames)
        if invalid:
            self.invalid_at = end
        if dropout:
            self.dropout_at = end
        spectra = fft.rfft(frames * self._window, self._padded)
        parts = self._heard @ np.square(spectra.view(np.float32))
        power = parts[self._real] + parts[self._imaginary]
        power += TINY
        return Hops(spectra[:, :, self._bins], power, self._past.push(power), self._noise.level, end, frames)
