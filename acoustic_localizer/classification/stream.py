"""From samples at any rate to evidence about the place, an eighth of a second at a time."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..calibration.health import ChannelHealth
from ..calibration.slots import SlotAligner
from ..dsp.framing import Framer, check_rate, to_float
from ..dsp.frontend import FRAMES_PER_HOP, FrontEnd, Hops
from ..geometry import MicrophoneArray
from .features import FRAME, FREQUENCIES, RATE, Stokes, spacings, weigh
from .paper import Correlations
from .resampling import Resampler

HOP = FRAME / RATE  # seconds
SPACING = RATE / FRAME  # Hz
HOPS_PER_STEP = 4
STEP = HOP * HOPS_PER_STEP  # seconds
FRAMES = FRAMES_PER_HOP * HOPS_PER_STEP
PIECE = 1 << 15  # samples converted at a time
LOUDEST = 1e10  # beyond any integer format read as floats, and small enough to square


class Step(NamedTuple):
    """Four hops of 32 ms."""

    time: float  # seconds to their end
    sounding: np.ndarray  # (hops,): which have sound in them
    sums: np.ndarray | None  # (4, pairs, bins) from `Stokes`; None if no hop has sound
    correlations: np.ndarray | None  # (hops, features, lags): the paper's, if they were asked for


class Stream:
    """Makes `Step`s, from the spectra of `localizer` if there is one, and otherwise from its own.

    Frames last 32 ms at any rate, so spectra are resampled by taking the nearest bins. The `paper`'s features are
    lags in samples, so for them the audio itself is resampled.
    """

    def __init__(
        self, array: MicrophoneArray, pairs: np.ndarray, sample_rate: float, paper: bool = False, localizer: Any = None
    ) -> None:
        check_rate(sample_rate)
        self.sample_rate, self._array = sample_rate, array
        direct = sample_rate == RATE or not paper
        self._shared = not paper and localizer is not None
        if self._shared:
            localizer.listeners.append(self._hear)
        self._front_end = FrontEnd(len(array), sample_rate if direct else RATE)
        heard = self._front_end.frequencies
        self._bins = int(np.searchsorted(FREQUENCIES, min(heard[-1] + SPACING, 0.47 * sample_rate)))
        nearest = np.abs(heard[:, None] - FREQUENCIES[: self._bins]).argmin(axis=0)
        self._nearest = slice(self._bins) if np.array_equal(nearest, range(self._bins)) else nearest
        self._health = localizer.health if self._shared else ChannelHealth(self._front_end, len(array))
        self._aligner = SlotAligner(array)
        self._resampler = None if direct else Resampler(len(array), sample_rate, RATE)
        self._period = float(self._resampler.ratio if self._resampler else 1) / sample_rate
        self._framer = Framer(len(array), FRAME, FRAME, most=PIECE // FRAME)
        self._spectra = np.zeros((2, len(array), FRAMES, self._bins), np.float32)  # real and imaginary
        self._powers = np.zeros((3, FRAMES, self._bins), np.float32)  # now, just before, and of the background
        self._steps: list[Step] = []
        self._correlations: list[np.ndarray] = []
        self.time = 0.0  # seconds of audio so far, with gaps
        self._fed = 0  # samples given to the front end
        self._use(pairs, paper)
        self.cut()

    def _use(self, pairs: np.ndarray, paper: bool) -> None:
        spacing = spacings(self._array.positions, pairs)
        self._pairs, self._stokes = pairs, Stokes(pairs, spacing, FRAMES, self._bins)
        self._paper = Correlations(pairs, spacing) if paper else None

    def compare(self, pairs: np.ndarray) -> None:
        """Change the pairs of microphones."""
        if not np.array_equal(pairs, self._pairs):
            self._use(pairs, self._paper is not None)
            if self._paper:
                self.cut()

    def skip(self, seconds: float) -> None:
        """Audio was lost."""
        self.time += seconds
        self._aligner.restart()
        self.cut()

    def cut(self) -> None:
        """No step may span this moment."""
        self._origin = self.time - self._fed * self._period
        self._filled = 0
        self._lead = FRAME // 2  # the paper's frames do not overlap: each is the second of a hop's two
        self._correlations.clear()
        self._framer.clear()
        for part in self._front_end, self._resampler, self._paper:
            if part:
                part.restart()

    def push(self, samples: np.ndarray) -> Iterator[Step]:
        """Take (frames, stream channels)."""
        given, samples = len(samples), self._aligner.align(np.asarray(samples))
        self.time += given / self.sample_rate
        self._origin += (given - len(samples)) / self.sample_rate
        if self._shared:
            self._fed += len(samples)
            yield from self._drain()
            return
        for start in range(0, max(len(samples), 1), PIECE):
            piece = to_float(self._array.select(samples[start : start + PIECE]))
            piece = np.where(np.abs(piece) < LOUDEST, piece, np.float32(0))
            for audio in self._resampler.push(piece) if self._resampler else [piece]:
                self._fed += len(audio)
                self._correlate(audio)
                for hops in self._front_end.push(audio):
                    self._hear(hops)
                    if self._health.check(hops):
                        self._front_end.listen_to(self._working())
            yield from self._drain()

    def _drain(self) -> list[Step]:
        steps, self._steps = self._steps, []
        return steps

    def _working(self) -> list[int]:
        """The microphones to use. When all are silent, or two are all there is, nothing shows that any is at fault."""
        faults, everyone = self._health.faults, list(range(len(self._array)))
        sound = [each for each in everyone if each not in faults]
        return sound if sound and (len(sound) > 1 or "duplicated" not in faults.values()) else everyone

    def _correlate(self, audio: np.ndarray) -> None:
        audio, self._lead = audio[self._lead :], max(self._lead - len(audio), 0)
        while self._paper and len(audio):
            taken, frames = self._framer.take(audio, PIECE // FRAME)
            audio = audio[taken:]
            if len(frames):
                self._correlations.extend(self._paper.push(frames))

    def _hear(self, hops: Hops) -> None:
        start, count, bins = 0, len(hops.power), self._nearest
        while start < count:
            stop = min(count, start + FRAMES - self._filled)
            rows = slice(self._filled, self._filled + stop - start)
            spectra = hops.spectra[start:stop, :, bins].swapaxes(0, 1)
            self._spectra[0, :, rows], self._spectra[1, :, rows] = spectra.real, spectra.imag
            self._powers[0, rows] = hops.power[start:stop, bins]
            self._powers[1, rows] = hops.past[start:stop, 0, bins]
            self._powers[2, rows] = hops.noise[bins]
            start, self._filled = stop, rows.stop % FRAMES
            if not self._filled:
                end = hops.end - (count - stop) // FRAMES_PER_HOP * self._front_end.hop
                self._steps.append(self._measure(self._origin + end * self._period))

    def _measure(self, time: float) -> Step:
        weights, sounding = weigh(*self._powers.reshape(3, HOPS_PER_STEP, FRAMES_PER_HOP, -1))
        sums = self._stokes.sum(self._spectra, weights.reshape(FRAMES, -1)) if sounding.any() else None
        if sums is not None and self._health.faults:
            usable = np.isin(self._pairs, self._working()).min(axis=1, keepdims=True)
            sums, sounding = (sums * usable, sounding) if usable.any() else (None, sounding & False)
        correlations = np.array(self._correlations[:HOPS_PER_STEP]) if self._paper else None
        del self._correlations[:HOPS_PER_STEP]
        return Step(time, sounding, sums, correlations)
