"""Poses from tf2, which is imported only by nodes that are asked to use it."""

import math
from collections.abc import Sequence
from threading import Lock
from time import monotonic
from typing import Any, NamedTuple

import numpy as np
from geometry_msgs.msg import Quaternion, TransformStamped
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.time import Time
from scipy.spatial.transform import Rotation

from ..audio.clock import JUMP
from ..errors import InputError
from ..pose import Pose
from .conversions import to_header, to_seconds
from .receiver import Receiver

AHEAD = 0.1  # seconds past the newest transform for which a turn is taken to go on
STALE = 0.6  # seconds past it after which the pose is unknown
HISTORY = 10.0  # seconds before its newest transform beyond which tf2 takes no other
STRAGGLE = 1.0  # seconds for which transforms from before a jump may still arrive
DEPTH = 500  # So many messages may wait.
STATIC = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class _Stamped(NamedTuple):
    time: float
    values: np.ndarray  # the position, and then the quaternion

    def pose(self, frame: str) -> Pose:
        return Pose(frame, self.values[:3], Rotation.from_quat(self.values[3:]).as_matrix())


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


class Transforms:
    """Looks up poses without ever waiting, from any thread.

    It takes the waiting transforms itself at each lookup. Through the executor, as tf2's own listener has it, each of
    a robot's many messages would cost more than a block of audio.
    """

    def __init__(self, node: Node) -> None:
        self._buffer, self._missing, self._lock = tf2().Buffer(), tf2().TransformException, Lock()
        from tf2_msgs.msg import TFMessage

        self._receiver = Receiver(node, most=2)
        self._receiver.subscribe("moving", TFMessage, "/tf", self._on_moving, QoSProfile(depth=DEPTH))
        self._receiver.subscribe("static", TFMessage, "/tf_static", self._on_static, STATIC)
        self._statics: dict[str, TransformStamped] = {}
        self._time, self._horizon, self._rewound_at = -math.inf, math.inf, -math.inf

    def update(self) -> None:
        """Take in the transforms that have come. A node that looks up seldom must call this in between."""
        with self._lock:
            self._receiver.receive(0.0)

    def pose(self, parent: str, child: str, time: float) -> Pose | None:
        """Of `child` in `parent`, or None if tf2 cannot say."""
        if time < self._time - JUMP:  # A bag has looped, and tf2 ignores transforms older than those that it holds.
            self._rewind(time)
        self._time = time
        self.update()
        found = self._lookup(parent, child, 0.0)
        if found and found.time:  # A chain of static transforms has no time.
            found = (
                self._lookup(parent, child, time) if time <= found.time else self._foresee(parent, child, found, time)
            )
        return found.pose(parent) if found else None

    def newest(self, parent: str, child: str) -> Pose | None:
        self.update()
        return found.pose(parent) if (found := self._lookup(parent, child, 0.0)) else None

    def _on_moving(self, message: Any) -> None:
        is_settled = monotonic() > self._rewound_at + STRAGGLE
        for transform in message.transforms:  # One straggler from before a jump would have tf2 ignore all that follow.
            if is_settled or to_seconds(transform.header.stamp) < self._horizon:
                self._buffer.set_transform(transform, "tf")

    def _on_static(self, message: Any) -> None:
        for transform in message.transforms:
            self._statics[transform.child_frame_id] = transform
            self._buffer.set_transform_static(transform, "tf")

    def _rewind(self, time: float) -> None:
        """Keeps the static transforms, which are sent only once. From Lyrical on, `clear` erases them too."""
        with self._lock:
            self._horizon, self._rewound_at = time + HISTORY, monotonic()
            self._buffer.clear()
            for transform in self._statics.values():
                self._buffer.set_transform_static(transform, "tf")

    def _foresee(self, parent: str, child: str, newest: _Stamped, time: float) -> _Stamped | None:
        """Audio is often newer than the newest transform, so the latest motion is carried on.

        Over so short a time a straight line serves for the quaternion too.
        """
        if time - newest.time >= STALE:
            return None
        if not (earlier := self._lookup(parent, child, newest.time - AHEAD / 2)):
            return newest
        now, before = newest.values, earlier.values
        before[3:] *= math.copysign(1, before[3:] @ now[3:])  # q and -q are one rotation.
        return _Stamped(time, now + min(time - newest.time, AHEAD) / (AHEAD / 2) * (now - before))

    def _lookup(self, parent: str, child: str, time: float) -> _Stamped | None:
        """Time 0 asks for the newest."""
        try:
            found = self._buffer.lookup_transform_core(parent, child, Time(nanoseconds=max(0, round(time * 1e9))))
        except self._missing:
            return None
        shift, turn = found.transform.translation, found.transform.rotation
        values = np.array([shift.x, shift.y, shift.z, turn.x, turn.y, turn.z, turn.w])
        return _Stamped(to_seconds(found.header.stamp), values)
