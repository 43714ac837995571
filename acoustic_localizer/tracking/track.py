"""One source over time, and the evidence that it is real."""

import math

import numpy as np

from ..constants import Baked, Tuned
from ..search.detection import Detection
from .imm import ImmFilter
from .ranging import Ranging


class Scales:
    """One value for each of three time scales."""

    __slots__ = "medium", "quick", "slow"

    def __init__(self) -> None:
        self.quick = self.medium = self.slow = 0.0


QUICK: Baked[float] = 0.12  # The time constants, in seconds.
MEDIUM: Baked[float] = 0.6
SLOW: Baked[float] = 4.0
USUAL_VARIANCE: Baked[float] = 0.005  # A sure detection with about this variance has a precision of 1.
LEAST_VARIANCE: Baked[float] = 0.0005
ANEW: Baked[float] = 2.0  # After so many seconds of quiet, a sound here keeps the id but is judged as a new one.
PAUSE: Tuned[float] = 0.35  # After so many, it counts as a new onset.
BREATH: Tuned[float] = 1.5  # A run of speech goes on through a pause of up to so many,
RESTING: Tuned[float] = 2.0  # and each second of a longer one takes so many off it.
LONGEST_RUN: Tuned[float] = 75.0
WANDERING: Tuned[float] = 0.1  # With this agility it would lose its run in a second.
LULL: Tuned[float] = 6.0  # A din goes on through a pause of up to so many seconds,
SPOKEN: Tuned[float] = 0.8  # unless the track is this likely to be speech.


class Evidence:
    """Exponentially fading sums over detections of weight w and variance r: `count` of w, `precision` of w^3 / r."""

    def __init__(self) -> None:
        self.count, self.precision = Scales(), Scales()
        self._time = 0.0

    def add(self, weight: float, variance: float, time: float) -> None:
        back, self._time = self._time - time, time
        quick, medium, slow = math.exp(back / QUICK), math.exp(back / MEDIUM), math.exp(back / SLOW)
        for sums, term in (
            (self.count, weight),
            (self.precision, weight**3 * USUAL_VARIANCE / (variance + LEAST_VARIANCE)),
        ):
            sums.quick, sums.medium, sums.slow = (
                sums.quick * quick + term,
                sums.medium * medium + term,
                sums.slow * slow + term,
            )

    def sums(self) -> tuple[float, ...]:
        count, precision = self.count, self.precision
        return count.quick, count.medium, count.slow, precision.quick, precision.medium, precision.slow

    def strength(self, time: float) -> float:
        """`precision.medium`, faded up to `time`."""
        return self.precision.medium * math.exp((self._time - time) / MEDIUM)


class Track:
    def __init__(self, detection: Detection, time: float) -> None:
        self.filter, self.evidence = ImmFilter(detection, time), Evidence()
        self.id = 0  # It is given when the track is first reported.
        self.born = self.onset = self.heard = time  # `onset` and `heard` bound its latest run of sound.
        self.features: tuple[float, ...] = ()  # It was last judged on these,
        self.log_odds, self.deviation = -math.inf, math.pi  # with this outcome.
        self.side = 1.0  # It is -1 once a turn has put the source behind a flat array or a line.
        self.succeeded = False  # Since it was last heard, another track has begun beside it.
        self.on_trial = False  # It is yet too slight to be told from a walker beside it.
        self.doubted_since = math.inf  # Since then, all its detections may have been the robot's own echo.
        self.ignored = False  # It was last heard from an ignored sector.
        self.voice, self.machine = detection.voice, 0.0  # The probabilities of speech, and of a motor.
        self.run = 0.0  # The seconds for which it has run on from one spot.
        self.break_began = self.din_began = time  # When it fell silent before `onset`, and since when it is a din.
        self._last_sound = time  # It is `heard`, but for a track that is judged anew.
        self.ranging = Ranging()
        self.memory: np.ndarray | None = None  # The state of the judge's network,
        self.timbre: np.ndarray | None = None  # and that of the network that listens for speech.

    def credit(self, detection: Detection, weight: float, time: float) -> None:
        """Count a detection that is this source's with probability `weight`."""
        if time - self.heard > ANEW:
            self.evidence, self.born, self.heard, self.onset = Evidence(), time, time, time
            self.memory = self.timbre = None
        self.evidence.add(weight, detection.variance, time)

    def hear(self, time: float) -> None:
        if (silence := time - self._last_sound) > PAUSE:
            self.onset, self.break_began = time, self._last_sound
        if silence > LULL or self.voice > SPOKEN:
            self.din_began = time
        run = self.run + (silence if silence < BREATH else -RESTING * silence)
        self.run = min(max(run, 0), LONGEST_RUN) * math.exp(-silence * self.filter.agility / WANDERING)
        self.heard, self._last_sound, self.succeeded = time, time, False
