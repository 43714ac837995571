"""Audio from a topic, as any of its publishers sends it."""

import time
from typing import Any

from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.validate_topic_name import validate_topic_name

from ..audio.block import AudioBlock
from ..audio.clock import ArrivalClock, PaceChecker, StampChecker
from ..audio.pcm import StreamFormat, decode_typed
from ..config import InputConfig
from ..errors import InputError
from ..robot.inputs import LiveInput
from ..robot.status import ERROR, OK, WARN, Status
from .audio_topics import DEPTH, LATCHED, audio_messages, is_typed
from .conversions import to_seconds
from .node import BaseNode
from .receiver import Receiver

LOOK = 0.5  # seconds between looks at who publishes
DISCOVERY = 2.0  # seconds that DDS may take to find a publisher that is there


class TopicInput(LiveInput):
    """Follows the best audio publisher there is, with its type and its reliability."""

    def __init__(self, node: BaseNode, config: InputConfig) -> None:
        super().__init__(config)
        validate_topic_name(config.audio_topic)
        validate_topic_name(config.info_topic)
        self._node, self._messages = node, audio_messages()
        typed = is_typed(self._messages)
        names = ["AudioStamped"] if typed else ["AudioDataStamped", "AudioData"]  # best first
        self._types = {f"audio_common_msgs/msg/{name}": getattr(self._messages, name) for name in names}
        self._topic = self.name = node.resolve_topic_name(config.audio_topic)
        self._info_topic = node.resolve_topic_name(config.info_topic)
        self._choice: tuple[str, str, ReliabilityPolicy] | None = None
        self._alone = True  # no usable publisher at the last look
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
        self._started_at = self._followed_at = time.monotonic()

    def get(self, timeout: float, longest: float) -> AudioBlock | None:
        if not self._choice or time.monotonic() > self._followed_at + LOOK:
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
        elif time.monotonic() < self._started_at + DISCOVERY:
            self.problem = Status(OK, "looking for a publisher")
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
        if choice and self._alone:
            self.problem = None
        self._alone = choice is None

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
