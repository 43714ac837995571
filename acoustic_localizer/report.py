"""What the localizer says."""

import math
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # `--help` does not wait for numpy.
    import numpy as np

Vector = tuple[float, float, float]
AUDIO_RATE = 16_000  # Separated audio has this rate, which is what speech recognizers take.


class Source(NamedTuple):
    """One sound source, in the array's frame, or in the fixed frame when the audio came with a pose."""

    id: int
    direction: Vector  # of unit length; x forward, y left, z up
    confidence: float  # the probability that a source is there
    deviation: float  # angular standard deviation, radians
    activity: float  # 1 while it sounds, falling to 0 in a pause
    position: Vector | None = None  # metres; from microphones round a room, or from bearings taken while driving
    voice: float = 1.0  # the probability that it is speech
    position_deviation: float | None = None  # the standard deviation of `position` along the floor, in metres

    @property
    def azimuth(self) -> float:
        """Radians from +x toward +y."""
        return math.atan2(self.direction[1], self.direction[0])

    @property
    def elevation(self) -> float:
        """Radians above the xy plane."""
        return math.atan2(self.direction[2], math.hypot(self.direction[0], self.direction[1]))


class Audio(NamedTuple):
    """About 32 ms of separated sound. Each array is mono float32 at `AUDIO_RATE`, and all are equally long."""

    start: float  # the time of the first sample, on the reports' clock
    sources: dict[int, "np.ndarray"]  # by id, for those that are heard
    target: "np.ndarray"  # zeros while there is none


class Report(NamedTuple):
    """The sources at one moment."""

    time: float  # seconds from the first sample to the end of the audio used
    sources: list[Source]  # strongest first
    target: Source | None = None  # the one that a head should face
    audio: Audio | None = None  # with `separate`: the sound of 0.22 s before
