"""Turns the localizer's target into commands for a head."""

import math
import time

import numpy as np
from geometry_msgs.msg import Point, PointStamped, PoseWithCovarianceStamped
from rclpy.qos import qos_profile_sensor_data
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import JointState
from std_msgs.msg import Header

from ..config import NODE_SETTINGS, HeadConfig
from ..errors import InputError
from ..pose import HOME, Pose
from .conversions import UNKNOWN_VARIANCE, to_seconds
from .head import HeadController, Motion, joints
from .head_drivers import PointHeadDriver, TrajectoryDriver
from .node import BaseNode, run
from .transforms import Transforms

TARGET = "acoustic_localizer/target"
TICK = 0.2  # Seconds between looks at the controller, and at the time since the last target.
DISCOVERY = 6.0  # Seconds that DDS may take to find a controller or a frame, while a whole robot starts.


class HeadTurnNode(BaseNode):
    """The head stays still unless tf2, or the target's own frame, says where the target is from the base.

    The localizer's `target_pose` says whether a distance was measured. A bare point counts only in its absence.
    """

    def __init__(self) -> None:
        super().__init__("head_turn", NODE_SETTINGS["head_turn_node"])
        config = self.settings[HeadConfig]
        self._head, self._eye = HeadController(config), np.zeros(3)
        self._positions: dict[str, float] = {}
        self._lost = ""  # What tf2 could not place for the latest target.
        self._complaints: set[str] = set()
        self._transforms: Transforms | None = None
        try:
            self._transforms = Transforms(self)
        except InputError as error:  # A target in the base frame needs none.
            self.get_logger().warning(f"following only targets in {config.base_frame}, since other {error}")
        pointing = config.command == "point_head"
        self._driver = PointHeadDriver(self, config) if pointing else TrajectoryDriver(self, config, self._positions)
        self._pose_topic = self.create_subscription(PointStamped, TARGET, self._on_point, 1).topic_name + "_pose"
        self.create_subscription(PoseWithCovarianceStamped, self._pose_topic, self._on_pose, 1)
        self.create_subscription(JointState, "joint_states", self._on_joints, qos_profile_sensor_data)
        self.create_timer(TICK, self._on_timer)
        self._started_at, self._posed_at = time.monotonic(), -math.inf
        self._waiting: list[tuple[float, PointStamped]] = []  # The oldest point that may yet get a pose.

    def _on_joints(self, message: JointState) -> None:
        self._positions.update((name, x) for name, x in zip(message.name, message.position) if math.isfinite(x))
        (names, signs), angles = joints(self._head.config), np.zeros(2)
        if names[0] in message.name and names[0] in self._positions:
            angles[: len(names)] = [self._positions.get(name, 0.0) for name in names] * signs
            self._head.measure(angles, self.now())

    def _on_pose(self, message: PoseWithCovarianceStamped) -> None:
        self._posed_at, self._waiting, pose = time.monotonic(), [], message.pose.pose
        if sum(message.pose.covariance[:15:7]) < UNKNOWN_VARIANCE / 2:
            self._face(message.header, pose.position)
        else:
            turn = Rotation.from_quat([getattr(pose.orientation, part) for part in "xyzw"])
            self._face(message.header, pose.position, turn.apply([1, 0, 0]))

    def _on_point(self, message: PointStamped) -> None:
        if not self.count_publishers(self._pose_topic):
            self._face(message.header, message.point)
        elif time.monotonic() > self._posed_at + 2 * TICK:
            self._waiting = self._waiting or [(time.monotonic(), message)]

    def _face(self, header: Header, point: Point, direction: np.ndarray | None = None) -> None:
        """With a `direction` the point's distance means nothing, and the head looks the same way as the array does."""
        config, stamp = self._head.config, to_seconds(header.stamp)
        frame, head = self._in_base(header.frame_id, stamp), self._in_base(config.head_frame, stamp)
        lost = "" if frame and head else config.head_frame if frame else header.frame_id
        outcome = "only pans" if frame else "stays still"
        advice = "check `base_frame`, `head_frame` and tf"
        self._lost = lost and f"cannot place {lost} in {config.base_frame}, so the head {outcome}; {advice}"
        if frame is None:
            return
        self._eye, distance = head.position if head else self._eye, math.inf
        if direction is None:
            sight = frame.position + frame.orientation @ [point.x, point.y, point.z] - (head or HOME).position
            distance = math.hypot(*sight)
        else:
            sight = frame.orientation @ direction
        self._command(self._head.face(sight * [1, 1, head is not None], self.now()), distance)

    def _on_timer(self) -> None:
        self._head.config, now = self.settings[HeadConfig], time.monotonic()
        if self._transforms:
            self._transforms.update()
        complaints = {self._driver.problem(), self._lost} - {""}
        if now > self._started_at + DISCOVERY:
            self._complain(complaints)
        if self._waiting and now > self._waiting[0][0] + TICK:
            message = self._waiting.pop()[1]
            self._face(message.header, message.point)
        self._command(self._head.idle(self.now()), math.inf)

    def _in_base(self, frame: str, stamp: float) -> Pose | None:
        if frame == self._head.config.base_frame:
            return HOME
        return self._transforms.pose(self._head.config.base_frame, frame, stamp) if self._transforms else None

    def _complain(self, complaints: set[str]) -> None:
        """Each is logged once, when it arises."""
        for complaint in sorted(complaints - self._complaints):
            self.get_logger().warning(complaint)
        self._complaints = complaints

    def _command(self, motion: Motion | None, distance: float) -> None:
        if motion and self._driver.is_heard:
            self._driver.send(motion, self._eye, distance)
        elif motion:
            self._head.forget_motion()


def main() -> None:
    run(HeadTurnNode)
