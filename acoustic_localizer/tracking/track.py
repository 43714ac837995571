"""One source over time, and the evidence that it is real."""

import math

from ..search.detection import Detection
from .filter import MotionFilter

MEMORIES = 0.12, 0.6, 4.0  # seconds
ANEW = 2.0  # seconds of quiet after which a sound here keeps the id, but is judged as a new one
PAUSE = 0.35  # seconds of quiet after which a sound counts as starting anew


class Evidence:
    """Fading sums, over each of `MEMORIES`, of detections' probabilities and of their precisions."""

    def __init__(self) -> None:
        self.sums = [0.0] * 6
        self._time = 0.0

    def add(self, weight: float, variance: float, time: float) -> None:
        elapsed, self._time = self._time - time, time
        quick, medium, slow = (
            math.exp(elapsed / MEMORIES[0]),
            math.exp(elapsed / MEMORIES[1]),
            math.exp(elapsed / MEMORIES[2]),
        )
        precision = weight**3 * 0.005 / (variance + 0.0005)
        a, b, c, d, e, f = self.sums
        self.sums = [
            *(a * quick + weight, b * medium + weight, c * slow + weight),
            *(d * quick + precision, e * medium + precision, f * slow + precision),
        ]

    def strength(self, time: float) -> float:
        return self.sums[4] * math.exp((self._time - time) / MEMORIES[1])


class Track:
    def __init__(self, detection: Detection, time: float) -> None:
        self.filter = MotionFilter(detection, time)
        self.evidence = Evidence()
        self.id = 0  # given when it is first reported
        self.born = self.onset = self.heard = time  # `onset` and `heard` bound its latest run of sound
        self.features: list[float] = []  # on which it was last judged
        self.log_odds = -math.inf  # that it is a source, when it was last heard
        self.deviation = math.pi
        self.side = 1.0  # -1 once a turn has put it behind a flat array or a line
        self.ignored = False  # it was last heard from an ignored sector
        self.voice = detection.voice
        self._votes = 0.0

    def credit(self, detection: Detection, weight: float, time: float) -> None:
        """Count a detection that is this source's with probability `weight`."""
        if time - self.heard > ANEW:
            self.evidence, self.born, self.heard, self.onset, self._votes = Evidence(), time, time, time, 0.0
        self.evidence.add(weight, detection.variance, time)
        self._votes = self._votes * math.exp((self.heard - time) / MEMORIES[2]) + weight
        self.voice += (detection.voice - self.voice) * weight / self._votes

    def hear(self, time: float) -> None:
        if time - self.heard > PAUSE:
            self.onset = time
        self.heard = time
