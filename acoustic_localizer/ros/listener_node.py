"""A node that localizes what it hears: the base of the localizer and the trainer."""

import math

from std_msgs.msg import Bool

from ..audio.block import AudioBlock
from ..classification import LOST, Pose
from ..config import ARRAY_FRAME, FrameConfig, InputConfig, LocalizerConfig, ModelConfig, Settings
from ..robot.session import Heard, Session
from ..robot.status import OK, WARN, Status
from .input_node import InputNode
from .transforms import Transforms, tf2, to_transform


class ListenerNode(InputNode):
    """Adds frames, `~/mute` and the health of the microphones."""

    def __init__(self, name: str, groups: tuple[type[Settings], ...]) -> None:
        super().__init__(name, groups)
        self.frames = self.settings[FrameConfig]
        self.session: Session | None = None
        self.muted = False
        self._lost = False
        self._transforms = Transforms(self) if self.frames.fixed_frame else None
        self._mount = tf2().StaticTransformBroadcaster(self) if self.frames.mount_frame else None
        self._mounted = ""
        self.create_subscription(Bool, "~/mute", self._on_mute, 10)

    @property
    def array_frame(self) -> str:
        return self.settings[InputConfig].frame_id or self.input.frame_id or ARRAY_FRAME

    def work(self) -> None:
        if self._mount and self._mounted != self.array_frame:
            self._mounted, frames = self.array_frame, self.frames
            rpy = [math.radians(angle) for angle in frames.mount_rpy_deg]
            self._mount.sendTransform(
                to_transform(frames.mount_frame, self._mounted, self.now(), frames.mount_xyz, rpy)
            )
        super().work()

    def on_block(self, block: AudioBlock) -> None:
        config, model = self.session_settings()
        if not self.session:
            assert self.input.array
            source = self.input.config
            self.session = Session(self.input.array, config, model, source.input == "topic" and not source.channels)
        if config is not self.session.config:
            self.session.reconfigure(config)
        self.session.muted = self.muted
        for heard in self.session.hear(block, self._pose_at if self._transforms else None):
            self.on_heard(heard)

    def _on_mute(self, message: Bool) -> None:
        self.muted = message.data

    def _pose_at(self, time: float) -> Pose:
        assert self._transforms
        found = self._transforms.pose(self.frames.fixed_frame, self.array_frame, time)
        self._lost = found is None
        return Pose(self.frames.fixed_frame, *found) if found else LOST

    def audio_statuses(self) -> list[Status]:
        statuses = (self.session and self.session.statuses()) or [Status(OK, "waiting for audio")]
        if self._lost:
            detail = (
                f"tf2 cannot place {self.array_frame} in {self.frames.fixed_frame} at the time of the sound, so "
                "results are in the array's frame; check `frame_id`, `fixed_frame`, `use_sim_time` and the clocks"
            )
            return [Status(WARN, "no transform", detail), *statuses]
        return statuses

    def values(self) -> dict[str, str]:
        if not (self.session and self.session.localizer):
            return {}
        (rate, width), level = self.session.format, self.session.localizer.health.level_db
        return {"level_dbfs": f"{level:.1f}", "sample_rate": str(rate), "channels": str(width)}

    def session_settings(self) -> tuple[LocalizerConfig, ModelConfig]:
        raise NotImplementedError

    def on_heard(self, heard: Heard) -> None:
        raise NotImplementedError
