"""Where the array stood. A trained place sounds the same only from there."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

MOST_SHIFT = 0.1  # metres
MOST_TURN = math.radians(5)


class Pose(NamedTuple):
    """The array in a fixed frame."""

    frame: str
    position: np.ndarray  # (3,), metres
    orientation: np.ndarray  # (3, 3): from the array's frame to the fixed one


LOST = Pose("", np.full(3, np.nan), np.full((3, 3), np.nan))  # the array moves, and where it is now is not known


def _scaled(pose: Pose) -> np.ndarray:
    """Two poses are near when neither row of this differs by a length of more than one."""
    rows = np.zeros((2, 9))
    rows[0, :3] = np.asarray(pose.position) / MOST_SHIFT
    rows[1] = np.ravel(pose.orientation) / (math.sqrt(8) * math.sin(MOST_TURN / 2))
    return rows


class Poses:
    """The poses at which places were trained. None stands for an array whose pose is not tracked."""

    def __init__(self, poses: Sequence[Pose | None]) -> None:
        self._anywhere = np.array([pose is None for pose in poses], bool)
        self._frames = np.array([pose.frame if pose else "" for pose in poses], str)
        self._rows = np.array([_scaled(pose or LOST) for pose in poses]).reshape(-1, 2, 9)

    def hold_at(self, pose: Pose | None) -> np.ndarray:
        """Which of the places may be named from `pose`."""
        if pose is None or self._anywhere.all():
            return np.ones_like(self._anywhere)
        near = np.square(self._rows - _scaled(pose)).sum(axis=2).max(axis=1) <= 1
        return self._anywhere | (near & (self._frames == pose.frame))


def holds(trained: Pose | None, now: Pose | None) -> bool:
    return bool(Poses([trained]).hold_at(now)[0])
