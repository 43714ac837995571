"""Poses from tf2, which is imported only by nodes that are asked to use it."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from geometry_msgs.msg import TransformStamped
from rclpy.node import Node
from rclpy.time import Time

from ..audio.clock import JUMP
from ..errors import InputError
from .conversions import to_header, to_quaternion, to_seconds

AHEAD = 0.1  # seconds past the newest transform for which a turn is taken to go on
STALE = 0.6  # seconds past it after which the pose is unknown


def tf2() -> Any:
    try:
        import tf2_ros
    except ImportError:
        raise InputError("frames need tf2_ros: sudo apt install ros-$ROS_DISTRO-tf2-ros-py") from None
    return tf2_ros


def to_transform(parent: str, child: str, time: float, xyz: Sequence[float], rpy: Sequence[float]) -> TransformStamped:
    message = TransformStamped(header=to_header(parent, time), child_frame_id=child)
    shift = message.transform.translation
    shift.x, shift.y, shift.z = map(float, xyz)
    message.transform.rotation = to_quaternion(*rpy)
    return message


def _rotation(x: float, y: float, z: float, w: float) -> np.ndarray:
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + 2 * (w * cross + cross @ cross) / (x * x + y * y + z * z + w * w)


class Transforms:
    """Looks up poses without ever waiting."""

    def __init__(self, node: Node) -> None:
        self._buffer = tf2().Buffer()
        self._listener = tf2().TransformListener(self._buffer, node)
        self._missing = tf2().TransformException
        self._time = -math.inf

    def pose(self, parent: str, child: str, time: float) -> tuple[np.ndarray, np.ndarray] | None:
        """The position and the rotation matrix of `child` in `parent`, or None if tf2 cannot say."""
        if time < self._time - JUMP:  # A bag has looped, and tf2 ignores transforms older than those that it holds.
            self._buffer.clear()
        self._time = time
        found = self._lookup(parent, child, time) or self._foresee(parent, child, time)
        return found and (found[1][:3], _rotation(*found[1][3:]))

    def _foresee(self, parent: str, child: str, time: float) -> tuple[float, np.ndarray] | None:
        """Audio is often newer than the newest transform."""
        newest = self._lookup(parent, child, 0.0)
        if not newest or not 0 <= time - newest[0] < STALE:
            return None
        earlier = self._lookup(parent, child, newest[0] - AHEAD / 2)
        if not earlier:
            return newest
        earlier[1][3:] *= np.sign(earlier[1][3:] @ newest[1][3:])  # q and -q are one rotation
        return time, newest[1] + (newest[1] - earlier[1]) * min(time - newest[0], AHEAD) / (AHEAD / 2)

    def _lookup(self, parent: str, child: str, time: float) -> tuple[float, np.ndarray] | None:
        """The stamp, and x, y, z with the quaternion. Time 0 asks for the newest."""
        try:
            found = self._buffer.lookup_transform_core(parent, child, Time(nanoseconds=max(0, round(time * 1e9))))
        except self._missing:
            return None
        shift, turn = found.transform.translation, found.transform.rotation
        return to_seconds(found.header.stamp), np.array([shift.x, shift.y, shift.z, turn.x, turn.y, turn.z, turn.w])
