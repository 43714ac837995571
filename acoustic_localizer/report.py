"""What the localizer says."""

import math
from typing import NamedTuple

Vector = tuple[float, float, float]


class Source(NamedTuple):
    """One sound source, in the array's frame, or in the fixed frame when the audio came with an orientation."""

    id: int
    direction: Vector  # of unit length; x forward, y left, z up
    confidence: float  # the probability that a source is there
    deviation: float  # angular standard deviation, radians
    activity: float  # 1 while it sounds, falling to 0 in a pause
    position: Vector | None = None  # metres; only microphones spread round a room can measure it

    @property
    def azimuth(self) -> float:
        """Radians from +x toward +y."""
        return math.atan2(self.direction[1], self.direction[0])

    @property
    def elevation(self) -> float:
        """Radians above the xy plane."""
        return math.atan2(self.direction[2], math.hypot(self.direction[0], self.direction[1]))


class Report(NamedTuple):
    """The sources at one moment."""

    time: float  # seconds from the first sample to the end of the audio used
    sources: list[Source]  # strongest first
    target: Source | None = None  # the one that a head should face
