"""Our values as ROS messages, and back."""

import array
import math
from collections.abc import Sequence
from functools import cache

import numpy as np
from builtin_interfaces.msg import Duration, Time
from geometry_msgs.msg import Point, Pose
from sensor_msgs.msg import PointCloud2, PointField
from std_msgs.msg import Header

UNKNOWN_VARIANCE = 1e6  # It stands for a distance or an angle that was not measured.


def split(seconds: float) -> tuple[int, int]:
    """Into whole seconds and nanoseconds."""
    return divmod(max(0, round(seconds * 1e9)), 10**9)


def to_header(frame: str, seconds: float) -> Header:
    sec, nanosec = split(seconds)
    return Header(frame_id=frame, stamp=Time(sec=sec, nanosec=nanosec))


def to_duration(seconds: float) -> Duration:
    sec, nanosec = split(seconds)
    return Duration(sec=sec, nanosec=nanosec)


def to_seconds(time: Time | Duration) -> float:
    return time.sec + time.nanosec * 1e-9


def to_point(xyz: Sequence[float] | np.ndarray) -> Point:
    return Point(x=float(xyz[0]), y=float(xyz[1]), z=float(xyz[2]))


def to_pose(point: Sequence[float], direction: Sequence[float], into: Pose | None = None) -> Pose:
    """At `point`, with +x along `direction` and no roll.

    q = Rz(azimuth) Ry(-elevation), written out because scipy's Rotation would cost more than the rest of a report.
    """
    x, y, z = direction
    yaw, pitch = math.atan2(y, x) / 2, -math.atan2(z, math.hypot(x, y)) / 2
    cy, sy, cp, sp = math.cos(yaw), math.sin(yaw), math.cos(pitch), math.sin(pitch)
    pose = into or Pose()
    position, turn = pose.position, pose.orientation
    position.x, position.y, position.z = map(float, point)
    turn.x, turn.y, turn.z, turn.w = -sp * sy, sp * cy, cp * sy, cp * cy
    return pose


def to_covariance(direction: Sequence[float], along: float, across: float) -> list[float]:
    """Of a pose, from its position's variances along a ray and across it. Its angles are not measured."""
    covariance = np.diag([across] * 3 + [UNKNOWN_VARIANCE] * 3)
    covariance[:3, :3] += (along - across) * np.outer(direction, direction)
    return covariance.ravel().tolist()


@cache
def _point_fields(names: tuple[str, ...]) -> list[PointField]:
    return [PointField(name=name, offset=4 * k, datatype=PointField.FLOAT32, count=1) for k, name in enumerate(names)]


def to_cloud(header: Header, names: tuple[str, ...], rows: Sequence[Sequence[float]] | np.ndarray) -> PointCloud2:
    """One point for each row, with a float32 field for each name."""
    step = 4 * len(names)
    return PointCloud2(
        header=header,
        height=1,
        width=len(rows),
        fields=_point_fields(names),
        point_step=step,
        row_step=step * len(rows),
        is_dense=True,
        data=array.array("B", np.asarray(rows, "<f4").tobytes()),  # Any other type is checked byte by byte.
    )
