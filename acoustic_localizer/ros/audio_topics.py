"""Audio in and out as audio_common_msgs, whichever of the two packages of that name is installed."""

import array
import math
import time
from typing import Any

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.validate_topic_name import validate_topic_name

from ..audio.block import AudioBlock
from ..audio.clock import ArrivalClock, PaceChecker, StampChecker
from ..audio.pcm import TYPED_FIELDS, StreamFormat, decode_typed
from ..config import ARRAY_FRAME, InputConfig
from ..errors import InputError
from ..robot.inputs import LiveInput
from ..robot.status import ERROR, WARN, Status
from .conversions import to_header, to_seconds
from .node import BaseNode
from .receiver import Receiver

DEPTH = 100  # messages; a second of audio_capture's
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
INFO_PERIOD = 2.0  # seconds between AudioInfo messages, for subscribers that are not latched
LOOK = 0.5  # seconds between looks at who publishes


def _messages() -> Any:
    try:
        from audio_common_msgs import msg
    except ImportError:
        raise InputError(
            "audio topics need audio_common_msgs: sudo apt install ros-$ROS_DISTRO-audio-common-msgs"
        ) from None
    return msg


def _is_typed(messages: Any) -> bool:
    """Whether it is mgonzs13's package, whose messages hold their own format, and not ros-drivers'."""
    return hasattr(messages, "AudioStamped")


class TopicInput(LiveInput):
    """Follows the best audio publisher there is, with its type and its reliability."""

    def __init__(self, node: BaseNode, config: InputConfig) -> None:
        super().__init__(config)
        validate_topic_name(config.audio_topic)
        validate_topic_name(config.info_topic)
        self._node, self._messages = node, _messages()
        typed = _is_typed(self._messages)
        names = ["AudioStamped"] if typed else ["AudioDataStamped", "AudioData"]  # best first
        self._types = {f"audio_common_msgs/msg/{name}": getattr(self._messages, name) for name in names}
        self._topic = self.name = node.resolve_topic_name(config.audio_topic)
        self._info_topic = node.resolve_topic_name(config.info_topic)
        self._choice: tuple[str, str, ReliabilityPolicy] | None = None
        self._receiver = Receiver(node, most=3)
        self._format: StreamFormat | None = None
        self._pace: PaceChecker | None = None  # only for a format that rests on the user's word
        self._no_format = Status(
            WARN,
            "no format yet",
            f"no AudioInfo on {self._info_topic}; "
            "set `audio_info_topic`, or `sample_rate`, `stream_channels` and `sample_format`",
        )
        self._stamps, self._clock, self._broken = StampChecker(), ArrivalClock(), True
        self._last_format: StreamFormat | None = None
        if config.sample_rate and config.stream_channels:
            self._format = StreamFormat(config.stream_channels, config.sample_rate, config.sample_format.upper())
            self._pace = PaceChecker()
        self._awaits_latch = not typed
        if not typed:
            self._subscribe_to_info("info", QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT))
        self._followed_at = -math.inf

    def get(self, timeout: float, longest: float) -> AudioBlock | None:
        if time.monotonic() > self._followed_at + LOOK:
            self._followed_at = time.monotonic()
            self._follow_publishers()
        self._receiver.receive(0.0 if self.queue else timeout)
        return self.queue.get(0.0, longest)

    def _subscribe_to_info(self, role: str, qos: QoSProfile) -> None:
        self._receiver.subscribe(role, self._messages.AudioInfo, self._info_topic, self._on_info, qos)

    def _follow_publishers(self) -> None:
        if self._awaits_latch:  # A latched subscriber cannot hear an old audio_capture, and a plain one may wait 5 s.
            infos = self._node.get_publishers_info_by_topic(self._info_topic)
            if any(info.qos_profile.durability == LATCHED.durability for info in infos):
                self._awaits_latch = False
                self._subscribe_to_info("latched info", LATCHED)
        topics = (f"{self._topic}_stamped", self._topic)
        offers = [(topic, offer) for topic in topics for offer in self._node.get_publishers_info_by_topic(topic)]
        usable = [(topic, offer) for kind in self._types for topic, offer in offers if offer.topic_type == kind]
        choice = None
        if usable:
            topic, kind = usable[0][0], usable[0][1].topic_type
            reliable = all(o.qos_profile.reliability == ReliabilityPolicy.RELIABLE for t, o in usable if t == topic)
            choice = (topic, kind, ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT)
        elif offers:
            wanted = " or ".join(self._types)
            detail = f"{offers[0][0]} carries {offers[0][1].topic_type}, but the installed messages allow only {wanted}"
            self.problem = Status(ERROR, "wrong message type", detail)
        else:
            known = self._node.get_topic_names_and_types()
            others = [name for name, types in known if self._types.keys() & types and name not in topics]
            advice = (
                f"set `audio_topic` to one of {', '.join(others)}"
                if others
                else "start audio_node or set `audio_topic`"
            )
            self.problem = Status(ERROR, "no publisher", f"nothing publishes {self._topic}; {advice}")
        if choice and choice != self._choice:
            self._choice, self.name, self._broken = choice, choice[0], True
            qos = QoSProfile(depth=DEPTH, reliability=choice[2])
            self._receiver.subscribe("audio", self._types[choice[1]], choice[0], self._on_audio, qos)
        if choice and self.problem and self.problem.state in ("no publisher", "wrong message type"):
            self.problem = None

    def _on_info(self, info: Any) -> None:
        self._pace = None
        try:
            self._format = StreamFormat.from_info(info)
        except InputError as error:
            self._format, self._no_format = None, Status(ERROR, "unusable audio", str(error))
            self.problem = self._no_format

    def _on_audio(self, message: Any) -> None:
        try:
            block = self._read(message)
        except InputError as error:
            block, self.problem = None, Status(ERROR, "unusable audio", str(error))
        if block is None:
            self._broken = True
        elif len(block.samples):
            self.problem, self._broken = None, False
            self.queue.put(block)

    def _read(self, message: Any) -> AudioBlock | None:
        audio, stamp = getattr(message, "audio", message), 0.0
        if audio is not message:
            stamp, self.frame_id = to_seconds(message.header.stamp), message.header.frame_id
        if hasattr(audio, "info"):
            samples, stream = decode_typed(audio)
        elif self._format:
            samples, stream = self._format.decode(audio.data), self._format
        else:
            self.problem = self._no_format
            return None
        duration, steady = len(samples) / stream.sample_rate, time.monotonic()
        if not duration:
            return AudioBlock(samples, stream.sample_rate, stamp)
        if self._pace and stream is self._format:
            self._pace.push(stamp or steady, duration)
            if self._pace.fits is None:
                return None
            if not self._pace.fits:
                raise InputError(
                    f"read as {stream}, the audio runs {'fast' if self._pace.ratio > 1 else 'slow'}; "
                    "check `stream_channels`, `sample_rate` and `sample_format`"
                )
        if stamp:
            gap = not self._stamps.follows(stamp, duration)
        else:
            stamp, gap = self._clock.time(duration, steady, self._node.now())
        gap, self._last_format = gap or self._broken or stream != self._last_format, stream
        return AudioBlock(samples, stream.sample_rate, stamp, gap)


class AudioPublisher:
    """Publishes blocks on the topics that `TopicInput` and audio_capture's other users expect."""

    def __init__(self, node: BaseNode, config: InputConfig) -> None:
        self._messages, self._frame = _messages(), config.frame_id or ARRAY_FRAME
        self._sample_format = StreamFormat(1, 1, config.sample_format.upper()).sample_format
        self._stamped: Any
        self._announced: tuple[StreamFormat | None, float] = (None, 0.0)
        self._typed = {name: (code, field) for code, (field, name) in TYPED_FIELDS.items()}
        if _is_typed(self._messages):
            if self._sample_format not in self._typed:
                raise InputError(f"the installed audio_common_msgs carries only {', '.join(self._typed)}")
            self._stamped = node.create_publisher(self._messages.AudioStamped, config.audio_topic, DEPTH)
        else:
            self._stamped = node.create_publisher(
                self._messages.AudioDataStamped, f"{config.audio_topic}_stamped", DEPTH
            )
            self._plain = node.create_publisher(self._messages.AudioData, config.audio_topic, DEPTH)
            self._info = node.create_publisher(self._messages.AudioInfo, config.info_topic, LATCHED)

    def publish(self, block: AudioBlock) -> None:
        stream = StreamFormat(block.samples.shape[1], block.sample_rate, self._sample_format)
        message = self._stamped.msg_type(header=to_header(self._frame, block.time))
        if _is_typed(self._messages):
            info, (code, field) = message.audio.info, self._typed[stream.sample_format]
            info.format, info.channels, info.rate, info.chunk = (
                code,
                stream.channels,
                stream.sample_rate,
                len(block.samples),
            )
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
