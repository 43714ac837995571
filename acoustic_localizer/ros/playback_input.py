"""What the robot plays, from a topic."""

from collections.abc import Callable
from dataclasses import astuple, dataclass, replace
from typing import Any

from rclpy.qos import QoSProfile

from ..audio.block import AudioBlock
from ..audio.messages import decoded
from ..audio.pcm import StreamFormat
from ..audio.playback import Playback
from ..config import InputConfig, PlaybackConfig
from ..diagnostics.findings import Finding, found
from ..errors import InputError
from .audio_topics import audio_messages, is_typed
from .conversions import to_seconds
from .node import BaseNode
from .topic_input import LOOK, TopicInput


@dataclass(frozen=True)
class _Config(InputConfig):
    @property
    def needs_array(self) -> bool:
        return False


class _ByTheExecutor:
    """Stands in for a `Receiver`. A plain message's only time is its arrival, so it is taken as it comes."""

    def __init__(self, node: BaseNode) -> None:
        self._node = node
        self._subscriptions: dict[str, Any] = {}

    def subscribe(self, role: str, kind: Any, topic: str, callback: Callable[[Any], None], qos: QoSProfile) -> None:
        if role in self._subscriptions:
            self._node.destroy_subscription(self._subscriptions.pop(role))
        self._subscriptions[role] = self._node.create_subscription(kind, topic, callback, qos)


def _config(config: PlaybackConfig, microphones: InputConfig) -> InputConfig:
    own = _Config("topic", audio_topic=(topic := config.playback_topic))
    if config.playback_format:  # No AudioInfo may then overrule it, least of all the microphones'.
        channels, rate, name = astuple(StreamFormat.parse(config.playback_format, "playback_format"))
        return replace(
            own, audio_info_topic=f"{topic}_info", stream_channels=channels, sample_rate=rate, sample_format=name
        )
    shares_info = microphones.input == "topic" and own.info_topic.lstrip("/") == microphones.info_topic.lstrip("/")
    if shares_info and not is_typed(audio_messages()):
        raise InputError(f"{own.info_topic} is the microphones' AudioInfo, so give `playback_format` for {topic}")
    return own


class PlaybackInput(TopicInput):
    """A speech synthesizer sends its audio in bursts and may come and go, so neither pace nor absence is a fault."""

    def __init__(self, node: BaseNode, config: PlaybackConfig, microphones: InputConfig) -> None:
        self.playback, self._unusable = Playback(), ""
        super().__init__(node, _config(config, microphones), _ByTheExecutor(node))
        node.create_timer(LOOK / 5, self._look)

    def findings(self) -> list[Finding]:
        wrong_type = self.problem and self.problem.state == "wrong message type"
        cause = self.problem.detail if self.problem and wrong_type else self._unusable
        return [found("playback unusable", cause=cause)] if cause else []

    def _on_audio(self, message: Any) -> None:
        stamp = to_seconds(message.header.stamp) if hasattr(message, "header") else 0.0
        try:
            audio = decoded(message, self._reader.format)
            self._unusable = "" if audio else f"no AudioInfo on {self._info_topic}; set `playback_format`"
        except InputError as error:
            audio, self._unusable = None, str(error)
        if audio and len(audio[0]):
            self.playback.add(AudioBlock(audio[0], audio[1].sample_rate, stamp or self._node.now()))
