"""What a search hands to the tracker."""

import math
from typing import NamedTuple

from ..report import Vector


class Detection(NamedTuple):
    """One peak of one moment's likelihood."""

    point: Vector  # on the search's grid: a direction, its shadow on the array, or a position
    probability: float  # that a source is there
    variance: float  # of `point` along each axis, if one is
    voice: float = 1.0  # the probability that the sound is speech
    unbiased: Vector | None = None  # a noisier point that echoes move less, for long averages
    worth: float = 1.0  # its weight in them


class Moment(NamedTuple):
    """The detections of one step of a search, strongest first."""

    end: int  # samples taken, up to the end of the audio used
    detections: list[Detection]


def logistic(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)
