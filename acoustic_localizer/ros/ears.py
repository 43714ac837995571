"""What the localizer and the trainer both hold: an input, its place on the robot, the robot's sound, and a pipeline."""

import math
from collections.abc import Iterator

from ..audio.block import AudioBlock
from ..config import ARRAY_FRAME, FrameConfig, InputConfig, LocalizerConfig, PlaybackConfig
from ..diagnostics.findings import ERROR, Finding, found
from ..errors import InputError
from ..pipeline import Pipeline, Result
from ..pose import LOST, Pose
from .intake import Intake, live_input
from .mute import MuteInput
from .node import BaseNode
from .playback_input import PlaybackInput
from .transforms import Transforms, tf2, to_transform

PIECE = 0.04  # At most so many seconds of audio share one pose.
LAG = 0.024  # Seconds from the middle of the audio behind a report to its end.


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
            yield from self.pipeline.push(piece, self._pose_at(piece.time + piece.duration - LAG), played)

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
