"""The short-time Fourier transform that every later stage works on."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import fft

from ..config import MAX_SAMPLE_RATE, MIN_SAMPLE_RATE
from ..constants import Baked
from ..errors import InputError
from .framing import Framer, cleaned

HOP: Baked[float] = 0.016  # Seconds between frames, which are twice as long.
FRAMES_PER_TICK: Baked[int] = 2  # A tick is the 32 ms from one report to the next.
# Slow state, such as the noise floor, changes only once in so many ticks. A long block can therefore be handled in
# batches of that many, with the same result as short blocks give.
PERIOD: Baked[int] = 8
BAND: Baked[tuple[float, float]] = 250.0, 7250.0  # Hz. Sources are found from this part of the spectrum.
BINS_PER_SUBBAND: Baked[int] = 4


class Layout:
    """The frames and bins at one sample rate. Frames last 32 ms at any rate, so bins are about 31.25 Hz apart."""

    def __init__(self, sample_rate: float) -> None:
        if not MIN_SAMPLE_RATE <= sample_rate <= MAX_SAMPLE_RATE:
            raise InputError(f"the sample rate must be {MIN_SAMPLE_RATE} to {MAX_SAMPLE_RATE} Hz, not {sample_rate}")
        self.sample_rate, self.hop = sample_rate, int(HOP * sample_rate)
        self.size = fft.next_fast_len(2 * self.hop, real=True)
        self.spacing = sample_rate / self.size
        first = round(BAND[0] / self.spacing)
        subbands = round((min(BAND[1], 0.47 * sample_rate) - BAND[0]) / self.spacing) // BINS_PER_SUBBAND
        self.band = slice(first, first + subbands * BINS_PER_SUBBAND)
        self.frequencies = np.arange(first, self.band.stop) * self.spacing  # of the band's bins
        self._window = (np.sin(np.pi * np.arange(2 * self.hop) / (2 * self.hop)) ** 2 / self.hop).astype(np.float32)
        self._padded = self.size if self.size > 2 * self.hop else None

    def transform(self, frames: np.ndarray) -> np.ndarray:
        """X[..., k] = sum over n of w[n] x[..., n] exp(-2 pi j k n / size), for a periodic Hann window w."""
        return fft.rfft(frames * self._window, self._padded)


class Frames(NamedTuple):
    """A batch of whole ticks, all of one period."""

    layout: Layout
    samples: np.ndarray  # (frames, microphones, samples), before the window
    spectra: np.ndarray  # (frames, microphones, bins), from 0 Hz to half the sample rate
    band: np.ndarray  # the part of `spectra` at `layout.frequencies`
    microphones: tuple[int, ...]  # which of the array's these are
    tick: int  # the number of ticks before this batch
    times: list[float]  # the end of each tick, on the pipeline's clock
    muted: int  # how many ticks, from the first, hold the robot's own voice
    after_gap: bool
    damage: list[str]  # from `cleaned`
    played: np.ndarray | None = None  # (ticks, channels, samples): what the robot itself played, where that is known
    # (frames, 2, bins of the band): the power that is expected to be left of its echo, and the most that may be
    residue: np.ndarray | None = None

    def changed(self, samples: np.ndarray, spectra: np.ndarray) -> "Frames":
        return self._replace(samples=samples, spectra=spectra, band=spectra[:, :, self.layout.band])

    def of(self, microphones: tuple[int, ...]) -> "Frames":
        """These microphones' part of a batch that has them all."""
        part = self.changed(self.samples.take(microphones, 1), self.spectra.take(microphones, 1))
        return part._replace(microphones=microphones)

    def inverted(self, microphones: Sequence[int]) -> "Frames":
        """With these microphones' polarity turned round."""
        signs = np.array([[-1 if each in microphones else 1] for each in self.microphones], np.float32)
        return self.changed(signs * self.samples, signs * self.spectra)

    def equalized(self, factors: np.ndarray) -> "Frames":
        """With the spectra multiplied by (all the array's microphones, bins)."""
        return self.changed(self.samples, self.spectra * factors.take(self.microphones, 0))


class Stft:
    """Cuts a stream into batches of frames. Channels beyond the microphones' are what the robot played."""

    def __init__(self, microphones: int, sample_rate: float) -> None:
        self.layout = Layout(sample_rate)
        self._framer = Framer(2 * self.layout.hop, self.layout.hop, FRAMES_PER_TICK)
        self._microphones, self._tick = tuple(range(microphones)), 0
        self.restart()

    def restart(self) -> None:
        """Audio was lost: no frame may span the gap."""
        self._framer.clear()
        self._start: float | None = None  # The time of the first sample since the gap.
        self._framed = self.layout.hop  # Samples from there to the end of the last frame.

    def push(self, samples: np.ndarray, end: float, muted_until: float) -> Iterator[Frames]:
        """Take (samples, channels) of floats that end at the time `end`."""
        layout, framer, stride = self.layout, self._framer, FRAMES_PER_TICK * self.layout.hop
        if self._start is None and len(samples):
            self._start = round(end - len(samples) / layout.sample_rate, 9)
        while self._start is not None and len(samples):
            # While the first period is heard, the noise floor changes at every tick.
            tick, framed = self._tick, self._framed
            wanted = stride * (1 if tick < PERIOD else PERIOD - tick % PERIOD) - framer.pending
            frames, samples = framer.push(samples[:wanted]), samples[wanted:]
            if len(frames):
                played, count = None, len(self._microphones)
                if frames.shape[1] > count:
                    frames, played = frames[:, :count], frames[FRAMES_PER_TICK - 1 :: FRAMES_PER_TICK, count:]
                frames, damage = cleaned(frames)
                spectra = layout.transform(frames)
                self._tick, self._framed = tick + len(frames) // FRAMES_PER_TICK, framed + len(frames) * layout.hop
                times = [self._start + n / layout.sample_rate for n in range(framed + stride, self._framed + 1, stride)]
                band, muted, gap = spectra[:, :, layout.band], bisect_left(times, muted_until), framed == layout.hop
                yield Frames(layout, frames, spectra, band, self._microphones, tick, times, muted, gap, damage, played)
