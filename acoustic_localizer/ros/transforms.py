"""Poses from tf2, which is imported only by nodes that are asked to use it."""

import math
from collections.abc import Sequence
from threading import Lock
from time import monotonic
from typing import Any

import numpy as np
from geometry_msgs.msg import Quaternion, TransformStamped
from rclpy.node import Node
from rclpy.time import Time
from scipy.spatial.transform import Rotation

from ..audio.clock import JUMP
from ..errors import InputError
from ..pose import Pose
from .conversions import to_header, to_seconds

AHEAD = 0.1  # seconds past the newest transform for which a turn is taken to go on
STALE = 0.6  # seconds past it after which the pose is unknown
HISTORY = 10.0  # seconds before its newest transform beyond which tf2 takes no other
STRAGGLE = 1.0  # seconds for which transforms from before a jump may still arrive
Stamped = tuple[float, np.ndarray, Rotation]  # a time, a position and a rotation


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
    message.transform.rotation = Quaternion(**dict(zip("xyzw", Rotation.from_euler("xyz", rpy).as_quat().tolist())))
    return message


def _buffer() -> Any:
    class Buffer(tf2().Buffer):  # type: ignore[misc]
        """One that can go back in time."""

        def __init__(self) -> None:
            self._statics: dict[str, tuple[TransformStamped, str]] = {}
            self._rewinding = Lock()
            self._horizon, self._rewound_at = math.inf, -math.inf
            super().__init__()

        def set_transform(self, transform: TransformStamped, authority: str) -> None:
            with self._rewinding:  # One straggler from before the jump would have tf2 ignore all that follow.
                if monotonic() > self._rewound_at + STRAGGLE or to_seconds(transform.header.stamp) < self._horizon:
                    super().set_transform(transform, authority)

        def set_transform_static(self, transform: TransformStamped, authority: str) -> None:
            with self._rewinding:
                self._statics[transform.child_frame_id] = transform, authority
                super().set_transform_static(transform, authority)

        def rewind(self, time: float) -> None:
            """Keeps the static transforms, which are sent only once. From Lyrical on, `clear` erases them too."""
            with self._rewinding:
                self._horizon, self._rewound_at = time + HISTORY, monotonic()
                self.clear()
                for static in self._statics.values():
                    super().set_transform_static(*static)

    return Buffer()


class Transforms:
    """Looks up poses without ever waiting."""

    def __init__(self, node: Node) -> None:
        self._buffer = _buffer()
        self._listener = tf2().TransformListener(self._buffer, node)
        self._missing = tf2().TransformException
        self._time = -math.inf

    def pose(self, parent: str, child: str, time: float) -> Pose | None:
        """Of `child` in `parent`, or None if tf2 cannot say."""
        if time < self._time - JUMP:  # A bag has looped, and tf2 ignores transforms older than those that it holds.
            self._buffer.rewind(time)
        self._time = time
        found = self._lookup(parent, child, time) or self._foresee(parent, child, time)
        return Pose(parent, found[1], found[2].as_matrix()) if found else None

    def newest(self, parent: str, child: str) -> Pose | None:
        found = self._lookup(parent, child, 0.0)
        return Pose(parent, found[1], found[2].as_matrix()) if found else None

    def _foresee(self, parent: str, child: str, time: float) -> Stamped | None:
        """Audio is often newer than the newest transform, so the latest motion is carried on."""
        newest = self._lookup(parent, child, 0.0)
        if not newest or not 0 <= time - newest[0] < STALE:
            return None
        if not (earlier := self._lookup(parent, child, newest[0] - AHEAD / 2)):
            return newest
        (stamp, position, rotation), (_, former_position, former_rotation) = newest, earlier
        further = min(time - stamp, AHEAD) / (AHEAD / 2)
        turn = Rotation.from_rotvec(further * (rotation * former_rotation.inv()).as_rotvec())
        return time, position + further * (position - former_position), turn * rotation

    def _lookup(self, parent: str, child: str, time: float) -> Stamped | None:
        """Time 0 asks for the newest."""
        try:
            found = self._buffer.lookup_transform_core(parent, child, Time(nanoseconds=max(0, round(time * 1e9))))
        except self._missing:
            return None
        shift, turn = found.transform.translation, found.transform.rotation
        rotation = Rotation.from_quat([turn.x, turn.y, turn.z, turn.w])
        return to_seconds(found.header.stamp), np.array([shift.x, shift.y, shift.z]), rotation
