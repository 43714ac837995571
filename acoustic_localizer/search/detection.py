"""What a search hands to the tracker."""

import math
from typing import NamedTuple

import numpy as np

from ..report import Vector


def logistic(log_odds: float) -> float:
    """The probability. For one number this is several times faster than scipy's expit."""
    return (1 + math.tanh(log_odds / 2)) / 2


class Detection(NamedTuple):
    """One peak of one moment's likelihood."""

    point: Vector  # in the array's `Space`
    probability: float  # that a source is there
    variance: float  # of `point` along each axis, if one is
    voice: float = 1.0  # the probability, from this moment alone, that the sound is speech
    unbiased: Vector | None = None  # a noisier point that reflections move less, for long averages
    worth: float = 1.0  # its weight in them
    sound: tuple[np.ndarray, np.ndarray] | None = None  # each subband's features, and how well it fits the point


class Moment(NamedTuple):
    """The detections of one step of a search, strongest first."""

    time: float  # the end of the audio used
    detections: list[Detection]
