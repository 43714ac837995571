"""Where the array stands."""

import math
from typing import NamedTuple

import numpy as np


class Pose(NamedTuple):
    """The array's frame in a fixed one."""

    frame: str
    position: np.ndarray  # (3,), metres
    orientation: np.ndarray  # (3, 3): from the array's frame to the fixed one

    def distance(self, other: "Pose") -> float:
        """The radians of a small turn plus the metres between the two."""
        return math.dist(self.position, other.position) + turn(self.orientation, other.orientation)


def turn(first: np.ndarray, second: np.ndarray) -> float:
    """The angle between two rotation matrices, if it is small."""
    return math.dist(first.ravel().tolist(), second.ravel().tolist()) / math.sqrt(2)


HOME = Pose("", np.zeros(3), np.eye(3))  # The fixed frame is the array's own.
LOST = Pose("", np.full(3, np.nan), np.full((3, 3), np.nan))  # The array moves, and where it is now is not known.
