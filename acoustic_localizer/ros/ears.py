"""What the localizer and the trainer both hold: an input, its place on the robot, the robot's sound, and a pipeline."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..array.geometry import MicrophoneArray
from ..audio.block import AudioBlock
from ..config import ARRAY_FRAME, FrameConfig, InputConfig, LocalizerConfig, PlaybackConfig
from ..diagnostics.findings import ERROR, Finding, found
from ..errors import InputError
from ..pipeline import Pipeline, Result
from ..pose import HOME, LOST, Pose
from ..report import Report, Source
from .intake import Intake, live_input
from .mute import MuteInput
from .node import BaseNode
from .playback_input import PlaybackInput
from .transforms import Transforms, tf2, to_transform

PIECE = 0.04  # At most so many seconds of audio share one pose.
LAG = 0.024  # Seconds from the middle of the audio behind a report to its end.


class Viewpoint(NamedTuple):
    """The array in the frame of a report."""

    frame: str
    centre: list[float]
    orientation: np.ndarray
    radius: float
    is_room: bool

    def point(self, source: Source) -> list[float]:
        """Its position, or else the point on its bearing at `radius`."""
        if source.position:
            return list(source.position)
        return [start + self.radius * step for start, step in zip(self.centre, source.direction)]


class Ears:
    def __init__(self, node: BaseNode) -> None:
        self._node, self._frames = node, node.settings[FrameConfig]
        self.transforms = Transforms(node) if self._frames.fixed_frame else None
        self._mount = tf2().StaticTransformBroadcaster(node) if self._frames.mount_frame else None
        self._mounted, self._mute, self._lost, self._width = "", MuteInput(node), False, 0
        self._refusal: Finding | None = None
        self.pipeline: Pipeline | None = None
        playback = node.settings[PlaybackConfig]
        self._played = PlaybackInput(node, playback, node.settings[InputConfig]) if playback.playback_topic else None
        self.input = live_input(node, node.settings[InputConfig])
        self.intake = Intake(node, self.input)
        self.report = Report(0.0, [])  # The latest, while audio flows.
        self._placed = HOME._replace(frame=self._frames.fixed_frame)  # The last pose that was known.
        self.viewpoint = Viewpoint(self._placed.frame or self.frame, [0.0] * 3, np.eye(3), self._frames.radius, False)

    @property
    def frame(self) -> str:
        """The array's."""
        return self.input.config.frame_id or self.input.frame_id or ARRAY_FRAME

    def listen(self, config: LocalizerConfig) -> Iterator[Result]:
        """The results of the next audio, if there is any. `pipeline.offset` turns their times into stamps."""
        self._publish_mount()
        self._mute.look()
        if block := self.intake.get():
            try:
                yield from self._hear(block, config)
                self._refusal = None
            except InputError as error:
                self._refusal = found("unusable audio", error=error)
        if self._refusal or not self.intake.flowing:
            self.report = Report(0.0, [])

    def in_fixed_frame(self, point: np.ndarray) -> tuple[str, list[float]]:
        """The fixed frame, or else the array's, and where in it a point of the array was last known to be."""
        frame, position, orientation = self._placed
        return frame or self.frame, (position + orientation @ point).tolist()

    def findings(self) -> list[Finding]:
        if self._refusal or not self.pipeline:
            return self.intake.findings([self._refusal or found("waiting for audio")])
        lost = [found("no transform", frame=self.frame, fixed=self._frames.fixed_frame)] * self._lost
        findings = self.pipeline.findings() + self._mute.findings() + (self._played.findings() if self._played else [])
        deaf = any(finding.level == ERROR for finding in findings)
        return self.intake.findings([*lost, *[self.pipeline.activity()] * (not deaf), *findings])

    def values(self) -> dict[str, str]:
        if not self.pipeline:
            return self.intake.values()
        level, rate = f"{self.pipeline.health.level_db:.1f}", str(self.pipeline.sample_rate)
        return self.intake.values() | {"level_dbfs": level, "sample_rate": rate, "channels": str(self._width)}

    def _hear(self, block: AudioBlock, config: LocalizerConfig) -> Iterator[Result]:
        assert self.input.array
        if not self.pipeline or (self.pipeline.sample_rate, self._width) != (block.sample_rate, block.samples.shape[1]):
            self.input.array.channels_in(block.samples.shape[1])
            self.pipeline, self._width = Pipeline(self.input.array, block.sample_rate, config), block.samples.shape[1]
        self.pipeline.config, self.pipeline.muted = config, self._mute.muted
        for piece in block.pieces(PIECE) if self.transforms else [block]:
            played = self._played.playback.during(piece) if self._played else None
            for result in self.pipeline.push(piece, self._pose_at(piece.time + piece.duration - LAG), played):
                self._note(result, self.pipeline.array)
                yield result

    def _note(self, result: Result, array: MicrophoneArray) -> None:
        frame, centre, orientation = self.frame, array.centre.tolist(), HOME.orientation
        if result.pose and result.pose is not LOST:
            self._placed, orientation = result.pose, result.pose.orientation
            frame, centre = self.in_fixed_frame(array.centre)
        self.viewpoint = Viewpoint(frame, centre, orientation, self._frames.radius, array.box is not None)
        self.report = result.reports[-1] if result.reports else self.report

    def _pose_at(self, time: float) -> Pose | None:
        if not self.transforms:
            return None
        pose = self.transforms.pose(self._frames.fixed_frame, self.frame, time)
        self._lost = pose is None
        return pose or LOST

    def _publish_mount(self) -> None:
        if self._mount and self._mounted != self.frame:
            self._mounted, parent, xyz = self.frame, self._frames.mount_frame, self._frames.mount_xyz
            rpy = [math.radians(angle) for angle in self._frames.mount_rpy_deg]
            self._mount.sendTransform(to_transform(parent, self.frame, self._node.now(), xyz, rpy))
