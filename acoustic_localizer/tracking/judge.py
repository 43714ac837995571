"""A recurrent network that tells a source from a reflection, a side lobe or chance, and says how far off it may be."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..array.space import Space
from ..constants import Baked
from ..search.detection import Detection
from ..weights import Weights
from . import recurrent
from .track import Evidence, Track

LOG_OFFSET: Baked[float] = 0.01  # The network takes log(scale x + LOG_OFFSET) of each feature x.
OLD: Baked[float] = 6.0  # Beyond so many seconds, a track's age says no more.
SCALES: Baked[dict[str, int]] = {"detection_variance": 100, "track_variance": 1000, "innovation": 10, "neighbour": 10}


class Features(NamedTuple):
    """Of a track that has just been given a detection. Distances are `Space.separation`s."""

    count_quick: float  # The track's own `Evidence`.
    count_medium: float
    count_slow: float
    precision_quick: float
    precision_medium: float
    precision_slow: float
    all_count_quick: float  # The same of all detections together.
    all_count_medium: float
    all_count_slow: float
    all_precision_quick: float
    all_precision_medium: float
    all_precision_slow: float
    weight: float  # The probability that the detection is this track's, and that it is not.
    doubt: float
    false_alarm: float  # The probability that the detection is nobody's.
    detection_variance: float
    track_variance: float
    age: float
    silence: float  # Seconds since the detection before.
    moving: float
    innovation: float  # From the track to the detection.
    steepness: float  # 1 - |slowness|, and |slowness|.
    slowness: float
    rival_strength: float  # Of the strongest other track, and the distance to it.
    rival: float
    neighbour: float  # The distance to the nearest reported track, and its strength.
    neighbour_strength: float
    rival_azimuth: float  # 1 - the cosine between their azimuths: 0 for a ceiling's echo, and 2 for a far wall's.
    rival_steepness: float
    rival_silence: float  # An echo only ever sounds with its source, or just after.
    second: float  # The detection was the lesser peak of its window.
    voice: float  # The detection's.


HIDDEN: Baked[int] = 48
STATE: Baked[int] = 12
SHAPES = {
    "features_to_hidden": (len(Features._fields), HIDDEN),
    "array_to_hidden": (5, HIDDEN),
    **recurrent.shapes(HIDDEN, STATE, 2),
}
_SCALES = np.array([SCALES.get(name, 1) for name in Features._fields], np.float32)
_OFFSET, _FIRST = np.float32(LOG_OFFSET), np.zeros(STATE, np.float32)


def network_inputs(features: Sequence[float] | np.ndarray) -> np.ndarray:
    return np.log(_SCALES * np.array(features, np.float32) + _OFFSET)


def array_features(space: Space) -> list[float]:
    """The array's size, whether it is more than a line, solid, or on a body, and a bias."""
    size = math.log(space.aperture / 0.1) * (not space.is_room)
    return [size, space.dimensions - 1, space.is_sphere, space.has_body, 1]


class Judge:
    def __init__(self, space: Space, weights: Weights) -> None:
        self.everything = Evidence()  # The tracker adds every detection to it.
        self._space, self._weights = space, weights
        self._bias = np.array(array_features(space), np.float32) @ weights["array_to_hidden"]

    def features(
        self, track: Track, tracks: list[Track], detection: Detection, weight: float, rank: int, time: float
    ) -> Features:
        space, point = self._space, track.filter.point
        rival, rival_strength, neighbour, neighbour_strength = track, 0.0, 1.0, 0.0
        for other in tracks:
            if other is not track:
                if (strength := other.evidence.strength(time)) > rival_strength:
                    rival, rival_strength = other, strength
                if other.id and (separation := space.separation(point, other.filter.point)) < neighbour:
                    neighbour, neighbour_strength = separation, strength
        slowness = 0 if space.is_room else math.hypot(*point)
        latest = weight, 1 - weight, 1 - detection.probability, detection.variance, track.filter.variance
        age = min(time - track.born, OLD)
        motion = age, time - track.heard, track.filter.mu, space.separation(point, detection.point)
        place = 0 if space.is_room else max(1 - slowness, 0), slowness
        others = rival_strength, min(space.separation(point, rival.filter.point), 4), neighbour, neighbour_strength
        (x, y, _), (u, v, _) = point, rival.filter.point
        turn = max(1 - (x * u + y * v) / (math.hypot(x, y) * math.hypot(u, v) + 1e-9), 0)
        echo = (0.0, 0.0) if space.is_room else (turn, max(1 - math.hypot(u, v), 0))
        company = 2 if rival is track else min(time - rival.heard, 2), min(rank, 1), detection.voice
        sums = track.evidence.sums() + self.everything.sums()
        return Features._make(sums + latest + motion + place + others + echo + company)

    def __call__(self, track: Track) -> None:
        """Set the log odds that the track is a source, and its angular deviation, from its latest features."""
        drive = np.dot(network_inputs(track.features), self._weights["features_to_hidden"]) + self._bias
        outputs, track.memory = recurrent.step(
            self._weights, drive, _FIRST if track.memory is None else track.memory, np
        )
        track.log_odds, spread = outputs.tolist()
        track.deviation = math.exp(min(spread, math.log(math.pi / 2)))
