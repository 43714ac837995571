"""A pan and tilt head with microphones on it, among the demo's talkers. It closes the loop round `head_turn_node`."""

import math

import numpy as np
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory
from visualization_msgs.msg import MarkerArray

from ..audio.block import AudioBlock
from ..config import ARRAY_FRAME, AudioSourceConfig, HeadConfig
from ..simulation import talking_at
from . import figures
from .audio_topics import AudioPublisher
from .conversions import to_header, to_seconds
from .diagnostics import Diagnostics
from .head import Motion, joints
from .head_drivers import COMMANDS
from .inputs import SimulatedInput
from .intake import Intake
from .node import BaseNode, run
from .transforms import tf2, to_transform


class SimulatedHeadNode(BaseNode):
    """Takes trajectories. Publishes audio, joint states, the array's transform and the true talkers."""

    def __init__(self) -> None:
        super().__init__("simulated_head", (AudioSourceConfig, HeadConfig))
        source, self._config = self.settings[AudioSourceConfig], self.settings[HeadConfig]
        self._frame = source.frame_id or ARRAY_FRAME
        self._names, self._signs = joints(self._config)
        self._motions = [Motion(np.zeros(2), np.zeros(2))]
        self._audio, self._transforms = AudioPublisher(self, source), tf2().TransformBroadcaster(self)
        self._joints = self.create_publisher(JointState, "joint_states", 10)
        self._truth = self.create_publisher(MarkerArray, "~/markers", 10)
        self._talking = talking_at(self.now())
        self.create_subscription(JointTrajectory, COMMANDS, self._on_command, 10)
        self.create_timer(0.25, self._show_truth)
        self._intake = Intake(self, SimulatedInput(source, self.now, self._orientation))
        self._diagnostics = Diagnostics(self)

    def work(self) -> None:
        if block := self._intake.get():
            self._publish(block)
        self._intake.report(self._diagnostics)

    def _angles(self, time: float) -> np.ndarray:
        motions = self._motions  # Audio is rendered a little in the past, so recent motions are kept.
        return next((motion for motion in reversed(motions) if motion.start <= time), motions[0]).at(time)

    def _orientation(self, time: float) -> np.ndarray:
        return Rotation.from_euler("ZY", self._angles(time) * [1, -1]).as_matrix()

    def _on_command(self, message: JointTrajectory) -> None:
        if list(message.joint_names) == self._names and message.points:
            now, point, goal = self.now(), message.points[-1], np.zeros(2)
            goal[: len(self._names)] = point.positions * self._signs
            self._motions = [
                *self._motions[-9:],
                Motion(self._angles(now), goal, now, to_seconds(point.time_from_start)),
            ]

    def _publish(self, block: AudioBlock) -> None:
        end = block.time + block.duration
        pan, tilt = angles = self._angles(end)
        self._transforms.sendTransform(
            to_transform(self._config.base_frame, self._frame, end, (0, 0, figures.HEIGHT), (0, -tilt, pan))
        )
        positions = (angles[: len(self._names)] * self._signs).tolist()
        self._joints.publish(JointState(header=to_header("", end), name=self._names, position=positions))
        self._audio.publish(block)

    def _show_truth(self) -> None:
        now, base = self.now(), self._config.base_frame
        before, self._talking = self._talking, talking_at(now)
        for talker in set(before) - set(self._talking):
            azimuth, pan = math.degrees(talker.azimuth), math.degrees(self._angles(now)[0])
            self.get_logger().info(f"the talker at {azimuth:.0f} degrees has finished, with the head at {pan:.0f}")
        if self._truth.get_subscription_count():
            shown = [*figures.robot(base, self._frame), *figures.people(base, self._talking)]
            self._truth.publish(MarkerArray(markers=shown))


def main() -> None:
    run(SimulatedHeadNode)
