"""The audio topics, in whichever of the two packages named audio_common_msgs is installed."""

import array
import time
from typing import Any

from rclpy.qos import DurabilityPolicy, QoSProfile

from ..audio.block import AudioBlock
from ..audio.pcm import TYPED_FIELDS, StreamFormat
from ..config import ARRAY_FRAME, InputConfig
from ..errors import InputError
from .conversions import to_header
from .node import BaseNode

DEPTH = 100  # messages; a second of audio_capture's
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
INFO_PERIOD = 2.0  # seconds between AudioInfo messages, for subscribers that are not latched


def audio_messages() -> Any:
    try:
        from audio_common_msgs import msg
    except ImportError:
        raise InputError(
            "audio topics need audio_common_msgs: sudo apt install ros-$ROS_DISTRO-audio-common-msgs"
        ) from None
    return msg


def is_typed(messages: Any) -> bool:
    """Whether it is mgonzs13's package, whose messages hold their own format, and not ros-drivers'."""
    return hasattr(messages, "AudioStamped")


class AudioPublisher:
    """Publishes blocks on the topics that `TopicInput` and audio_capture's other users expect."""

    def __init__(self, node: BaseNode, config: InputConfig) -> None:
        self._messages, self.frame = audio_messages(), config.frame_id or ARRAY_FRAME
        self._sample_format = StreamFormat(1, 1, config.sample_format.upper()).sample_format
        self._stamped: Any
        self._plain: Any = None
        self._announced: tuple[StreamFormat | None, float] = (None, 0.0)
        self._typed = {name: (code, field) for code, (field, name) in TYPED_FIELDS.items()}
        if is_typed(self._messages):
            if self._sample_format not in self._typed:
                raise InputError(f"the installed audio_common_msgs carries only {', '.join(self._typed)}")
            self._stamped = node.create_publisher(self._messages.AudioStamped, config.audio_topic, DEPTH)
        else:
            self._stamped = node.create_publisher(
                self._messages.AudioDataStamped, f"{config.audio_topic}_stamped", DEPTH
            )
            self._plain = node.create_publisher(self._messages.AudioData, config.audio_topic, DEPTH)
            self._info = node.create_publisher(self._messages.AudioInfo, config.info_topic, LATCHED)

    @property
    def is_wanted(self) -> bool:
        return any(each.get_subscription_count() for each in (self._stamped, self._plain) if each)

    def announce(self, channels: int, sample_rate: int) -> None:
        """Say the format before any audio, for subscribers that wait for it."""
        if self._plain:
            self._announce(StreamFormat(channels, sample_rate, self._sample_format))

    def publish(self, block: AudioBlock) -> None:
        stream = StreamFormat(block.samples.shape[1], block.sample_rate, self._sample_format)
        message = self._stamped.msg_type(header=to_header(self.frame, block.time))
        if is_typed(self._messages):
            info, (code, field) = message.audio.info, self._typed[stream.sample_format]
            info.format, info.rate, (info.chunk, info.channels) = code, stream.sample_rate, block.samples.shape
            getattr(message.audio.audio_data, field).frombytes(stream.encode(block.samples))
        else:
            self._announce(stream)
            message.audio.data = array.array("B", stream.encode(block.samples))
            if self._plain.get_subscription_count():
                self._plain.publish(message.audio)
        self._stamped.publish(message)

    def _announce(self, stream: StreamFormat) -> None:
        if stream != self._announced[0] or time.monotonic() > self._announced[1] + INFO_PERIOD:
            self._announced = stream, time.monotonic()
            self._info.publish(
                self._messages.AudioInfo(
                    channels=stream.channels,
                    sample_rate=stream.sample_rate,
                    sample_format=stream.sample_format,
                    coding_format="wave",
                )
            )
