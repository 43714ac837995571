"""Subtracts the robot's own sound from the frames. It lines the played sound up with its echo, and keeps it so."""

import math
from collections import deque

import numpy as np

from ..constants import Tuned
from ..dsp.framing import HUGE
from ..dsp.matrices import power
from ..dsp.resampling import reach, sampled_at
from ..dsp.stft import FRAMES_PER_TICK, Frames, Layout
from .lag import find_lag
from .path import EchoPath
from .residue import Residue
from .sounding import SILENT, Sounding

LONGEST_LAG: Tuned[int] = 18  # In ticks.
COMPARED: Tuned[int] = 12  # So many ticks are searched for the lag, and heard again once it is found.
DEAF: Tuned[int] = 24  # For so many ticks from the first sound played, all is taken for echo unless the lag is found.
SETTLE: Tuned[int] = 16  # No new source is believed for so many ticks after the filter starts.
LOOK: Tuned[tuple[int, int]] = 2, 12  # The ticks between searches for the lag, at first and later on.
CONFIRM: Tuned[tuple[int, int]] = 4, 6  # The ticks for which the first lag must hold, and a later one.
EARLY: Tuned[float] = 0.003  # The filter begins so many seconds before the direct sound,
JUMP: Tuned[float] = 0.002  # and starts anew if that has moved by so many.
PULL: Tuned[tuple[float, float]] = 0.3, 0.04  # The shares of a timing error that go to the delay and to its drift.
TIMED: Tuned[float] = 300.0  # They are halved at this precision, in samples^-2 at 16 kHz.
MOST_DRIFT: Tuned[float] = 1e-3
CHANGE: Tuned[float] = 0.1  # This share of a change of path is added to the filter's doubt at each tick that shows it.
POOR: Tuned[float] = 0.3  # While the filter leaves more than this share of the power, the lag is looked for.
FADE: Tuned[float] = 0.85  # Those powers keep this share at each tick.
WORSE: Tuned[float] = 2.0  # A filter that leaves so many times the power that it found is not used, and starts anew.
KEPT = LONGEST_LAG + COMPARED + 1


class EchoCanceller:
    def __init__(self, layout: Layout) -> None:
        self._layout, self._length = layout, FRAMES_PER_TICK * layout.hop
        self._heard: deque[np.ndarray] = deque(maxlen=COMPARED)
        self._played = np.zeros((0, 0), np.float32)  # The latest `KEPT` ticks.
        self._path: EchoPath | None = None
        self._residue = Residue(0, 0)
        self._lag: int | None = None  # In samples, as it was found.
        self._delay = self._slip = self._drift = 0.0  # Of the played sound, its change since, and its change each tick.
        self._sounding, self._age = Sounding(), 0  # The latter counts the ticks of playing.
        self._candidate = -math.inf, 0  # The lag that was found last, and since when.
        self._powers = np.zeros(2)  # Before and after cancelling.
        self._bins = np.rint(layout.frequencies * 2 * self._length / layout.sample_rate).astype(int)
        self._started = self._unsettled = 0  # The age at which the filter began, and the ticks that it has done poorly.
        self._tail = np.zeros(0, np.float32)  # The echo in the half tick that the next frame shares.

    def cancel(self, frames: Frames) -> Frames:
        """The frames without their echo, and with the power of what may be left of it."""
        if frames.played is None or min(quiet := self._sounding.quiet_for(frames.played)) >= KEPT:
            return frames
        if self._played.shape[0] != frames.played.shape[1]:
            self._played, self._path = np.zeros((frames.played.shape[1], KEPT * self._length), np.float32), None
            self._lag, self._age = None, 0
        ticks = [self._tick(frames, index, played, quiet[index]) for index, played in enumerate(frames.played)]
        samples, spectra, residue = map(np.concatenate, zip(*ticks))
        return frames.changed(samples, spectra)._replace(residue=residue)

    def _tick(self, frames: Frames, index: int, played: np.ndarray, quiet: float) -> tuple[np.ndarray, ...]:
        """The samples, the spectra and the residue of one tick's frames."""
        span = slice(FRAMES_PER_TICK * index, FRAMES_PER_TICK * (index + 1))
        samples, spectra, hop, band = frames.samples[span], frames.spectra[span], self._layout.hop, self._layout.band
        nothing = np.zeros((FRAMES_PER_TICK, 2, len(self._layout.frequencies)), np.float32)
        if quiet >= KEPT:
            return samples, spectra, nothing
        self._remember(samples[-1], played, quiet)
        if not self._path:
            return samples, spectra, nothing + power(spectra[:, :, band]).sum(axis=1, keepdims=True)
        echo = self._follow(self._path, samples[-1], 0)
        joined, self._tail = np.concatenate([self._tail, echo], axis=1), echo[:, hop:]
        cancelled = (samples - [joined[:, : 2 * hop], echo]) * samples.any(axis=2, keepdims=True)
        left = self._layout.transform(cancelled)
        # The path's blocks have a rectangular window, and the frames have Hann's.
        misfit = self._path.misfit[self._bins] * np.float32(len(echo) * 3 / (16 * hop * hop))
        residue = self._residue(left[:, :, band], spectra[:, :, band] - left[:, :, band], misfit)
        if self._age < self._started + SETTLE:
            residue[:, 1] += power(left[:, :, band]).sum(axis=1)
        before, after = np.square(samples).sum(), np.square(cancelled).sum()
        self._powers = FADE * self._powers + (before, after)
        self._unsettled = self._unsettled + 1 if self._powers[1] > POOR * self._powers[0] else 0
        if self._residue.change:
            self._path.doubt(CHANGE * self._residue.change)
        if self._powers[1] > WORSE * self._powers[0] and self._age > self._started + COMPARED:
            self._start(max(round(self._delay + self._slip), 0))
        return (cancelled, left, residue) if after < WORSE * before else (samples, spectra, residue)

    def _remember(self, heard: np.ndarray, played: np.ndarray, quiet: float) -> None:
        """Keep a tick, and look for the lag if it is not known or the path has changed."""
        self._heard.append(heard)
        played = np.where(np.abs(played) < HUGE, played, np.float32(0))
        self._played, self._age = np.concatenate([self._played[:, self._length :], played], axis=1), self._age + 1
        waited = self._unsettled if self._path else self._age
        if waited and waited % LOOK[waited > DEAF] == 0 and quiet < LONGEST_LAG:
            recent, rate = np.concatenate(self._heard, axis=1), self._layout.sample_rate
            lag = find_lag(recent, self._played[:, -recent.shape[1] - LONGEST_LAG * self._length :], rate)
            if lag is not None and self._is_confirmed(lag):
                self._start(max(lag - round(EARLY * rate), 0))
                self._lag, self._unsettled = lag, 0
        if not self._path and self._age >= DEAF:  # A pure tone shows no lag, and is cancelled at any.
            self._start(0)

    def _is_confirmed(self, lag: int) -> bool:
        """Whether a lag is a new one, and was the only one found for a while. Chance must not cost a filter."""
        (seen, since), tolerance = self._candidate, JUMP * self._layout.sample_rate
        if abs(lag - seen) > tolerance:
            self._candidate = _, since = lag, self._age
        is_new = self._lag is None or abs(lag - self._lag - self._slip) > tolerance
        return is_new and self._age - since >= CONFIRM[self._lag is not None]

    def _start(self, delay: int) -> None:
        """Begin a new filter, and let it learn from the ticks that were kept."""
        heard, microphones = np.array(self._heard), len(self._heard[0])
        played = self._played[:, : self._played.shape[1] - delay][:, -len(heard) * self._length :]
        gain = np.square(heard, dtype=float).mean() / (np.square(played, dtype=float).mean() + SILENT**2)
        self._path = EchoPath(microphones, len(played), self._length, gain)
        self._residue = Residue(microphones, len(self._layout.frequencies))
        self._lag = None if self._lag is None else self._lag + delay - round(self._delay)
        self._delay, self._slip, self._started = delay, 0.0, self._age
        self._tail = np.zeros((microphones, self._layout.hop), np.float32)
        for back, samples in zip(range(len(heard) - 1, 0, -1), heard):
            self._tail = self._follow(self._path, samples, back)[:, self._layout.hop :]

    def _follow(self, path: EchoPath, heard: np.ndarray, back: int) -> np.ndarray:
        """The echo of the tick so many before the latest. A phase-locked loop follows the drift of the clocks."""
        length, room = self._length, (KEPT - back - 1) * self._length
        delay = self._delay + self._slip
        if is_free := reach() + 1 < delay < room - reach() - 1:
            positions = room - delay + np.arange(length) * (1 - self._drift / length)
            echo = path.predict(sampled_at(self._played, positions))
        else:
            echo = path.predict(self._played[:, max(room - max(round(delay), 0), 0) :][:, :length])
        if heard.any():
            late, precision = path.correct(heard)
            late *= is_free * precision / (precision + TIMED * (512 / length) ** 2)
            self._drift = float(np.clip(self._drift + PULL[1] * late, -MOST_DRIFT * length, MOST_DRIFT * length))
            self._slip += PULL[0] * late + is_free * self._drift
        return echo
