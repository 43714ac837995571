"""The three ways in which real heads take a command."""

import math
from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from geometry_msgs.msg import PointStamped, Vector3
from rcl_interfaces.srv import GetParameters
from rclpy.action import ActionClient
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from ..array.directions import to_direction
from ..config import HeadConfig
from ..errors import InputError
from .conversions import to_duration, to_header, to_point
from .head import Motion, joints
from .node import BaseNode

CONTROLLER = "head_controller"
COMMANDS = f"{CONTROLLER}/joint_trajectory"
FAR = 50.0  # A point so many metres away stands for a direction.


def _actions() -> Any:
    try:
        from control_msgs import action
    except ImportError:
        raise InputError("actions need control_msgs: sudo apt install ros-$ROS_DISTRO-control-msgs") from None
    return action


class Driver(ABC):
    """Sends by a topic or an action. `problem` says why the head would not move."""

    def __init__(self, node: BaseNode, config: HeadConfig, action: str) -> None:
        self._config, self._refused = config, False
        name = config.command_name or f"{CONTROLLER}/{config.command}"
        self._client = ActionClient(node, getattr(_actions(), action), name) if action else None
        self._publisher: Any = None if action else node.create_publisher(JointTrajectory, name, 10)
        self.name = node.resolve_topic_name(name)

    @property
    def is_heard(self) -> bool:
        return self._client.server_is_ready() if self._client else self._publisher.get_subscription_count() > 0

    def problem(self) -> str:
        if not self.is_heard:
            return f"nothing listens on {self.name}; start the head's controller, or set `command` and `command_name`"
        return f"{self.name} refused a goal; check the joints' names and limits" * self._refused

    @abstractmethod
    def send(self, motion: Motion, eye: np.ndarray, distance: float) -> None:
        """`eye` is where the head looks from in the base frame, and the target is `distance` from there."""

    def _send_goal(self, goal: Any) -> None:
        """Its outcome does not matter, since some servers abort a goal whenever a newer one comes."""
        assert self._client
        answer = self._client.send_goal_async(goal)
        answer.add_done_callback(lambda done: setattr(self, "_refused", not done.result().accepted))


class TrajectoryDriver(Driver):
    """A stock controller takes only commands that name all its joints and no others, so it is asked which they are."""

    def __init__(self, node: BaseNode, config: HeadConfig, positions: dict[str, float]) -> None:
        """`positions` is kept up to date with the joint states."""
        super().__init__(node, config, "FollowJointTrajectory" * (config.command == "follow_joint_trajectory"))
        self._asking = node.create_client(GetParameters, f"{self.name.rpartition('/')[0]}/get_parameters")
        self._positions = positions
        self._question: Any = None
        self._joints: list[str] = []

    def problem(self) -> str:
        self._ask()
        if self._joints and self._config.pan_joint not in self._joints:
            return f"the controller has {', '.join(self._joints)}, so set `pan_joint` and `tilt_joint`"
        return super().problem()

    def send(self, motion: Motion, eye: np.ndarray, distance: float) -> None:
        names, signs = joints(self._config)
        goals = dict(zip(names, (motion.goal[: len(names)] * signs).tolist()))
        idle = [name for name in [self._config.tilt_joint] if name in self._positions]
        names = self._joints or list(dict.fromkeys([*names, *idle]))
        positions = [goals.get(name, self._positions.get(name, 0.0)) for name in names]
        # The stamp stays zero, which tells the controller to start at once.
        point = JointTrajectoryPoint(positions=positions, time_from_start=to_duration(motion.duration))
        trajectory = JointTrajectory(joint_names=names, points=[point])
        if self._publisher:
            self._publisher.publish(trajectory)
        else:
            self._send_goal(_actions().FollowJointTrajectory.Goal(trajectory=trajectory))

    def _ask(self) -> None:
        if self._question and self._question.done():
            self._joints = [name for value in self._question.result().values for name in value.string_array_value]
        elif self._question:
            self._asking.remove_pending_request(self._question)
        asks = not self._joints and self._asking.service_is_ready()
        self._question = self._asking.call_async(GetParameters.Request(names=["joints"])) if asks else None


class PointHeadDriver(Driver):
    """The point is given in the base frame, since some servers ignore its stamp."""

    def __init__(self, node: BaseNode, config: HeadConfig) -> None:
        super().__init__(node, config, "PointHead")

    def send(self, motion: Motion, eye: np.ndarray, distance: float) -> None:
        config, point = self._config, eye + min(distance, FAR) * to_direction(*motion.goal)
        goal = _actions().PointHead.Goal(
            target=PointStamped(header=to_header(config.base_frame, 0), point=to_point(point)),
            pointing_frame=config.head_frame,
            pointing_axis=Vector3(**dict(zip("xyz", config.pointing_axis))),
            min_duration=to_duration(motion.duration),
            max_velocity=math.dist(motion.goal, motion.origin) / motion.duration + 0.1,
        )
        self._send_goal(goal)
