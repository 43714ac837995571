"""Audio from a topic, as any of its publishers sends it."""

import time
from dataclasses import replace
from typing import Any

from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.validate_topic_name import validate_topic_name

from ..audio.block import AudioBlock
from ..audio.format_check import FormatCheck
from ..audio.messages import MessageReader, is_voice
from ..audio.pcm import StreamFormat
from ..config import InputConfig
from ..diagnostics.findings import Finding, found
from ..errors import InputError
from .audio_topics import DEPTH, LATCHED, audio_messages, is_typed
from .conversions import to_seconds
from .inputs import LiveInput
from .node import BaseNode
from .receiver import Receiver

LOOK = 0.5  # seconds between looks at who publishes
DISCOVERY = 2.0  # seconds that DDS may take to find a publisher that is there
STATED = "check `stream_channels`, `sample_rate` and `sample_format`"
ANNOUNCED = "the AudioInfo on {topic} may be stale, so restart whatever publishes it"
REPLAYED = ". To replay audio without stamps at another speed, use --clock and `use_sim_time`"


def _statements(config: InputConfig) -> dict[str, Any]:
    """Those fields of the format that the parameters set."""
    given = {"channels": config.stream_channels, "sample_rate": config.sample_rate}
    named = {"sample_format": config.sample_format.upper()} if config.sample_format != InputConfig.sample_format else {}
    return {name: value for name, value in given.items() if value} | named


class TopicInput(LiveInput):
    """Follows the best audio publisher there is, with its type and its reliability."""

    def __init__(self, node: BaseNode, config: InputConfig, receiver: Any = None) -> None:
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
        self._receiver = receiver or Receiver(node, most=3)
        self._reader = MessageReader()
        self._check = FormatCheck()
        self._publishers: set[bytes] = set()
        self._info: Any = None
        self._no_format = found("no format yet", topic=self._info_topic)
        self._statements = _statements(config)
        self._stated = StreamFormat(**self._statements) if config.sample_rate and config.stream_channels else None
        self._settle_format()
        self._awaits_latch = not typed
        if not typed:
            self._subscribe_to_info("info", QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT))
        self._started_at = self._followed_at = time.monotonic()

    def get(self, timeout: float, longest: float) -> AudioBlock | None:
        if not self._choice or time.monotonic() > self._followed_at + LOOK:
            self._look()
        self._receiver.receive(0.0 if self.queue else timeout)
        self._pass_on(self._check.overdue(time.monotonic()))
        return self.queue.get(0.0, longest)

    def _look(self) -> None:
        self._followed_at = time.monotonic()
        self._follow_publishers()
        self._settle_format()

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
            (topic, offer), wanted = offers[0], " or ".join(self._types)
            self.problem = found("wrong message type", topic=topic, type=offer.topic_type, wanted=wanted)
        elif time.monotonic() < self._started_at + DISCOVERY:
            self.problem = found("looking for a publisher")
        else:
            known = [(name, types) for name, types in self._node.get_topic_names_and_types() if not is_voice(name)]
            others = [name for name, types in known if self._types.keys() & types and name not in topics]
            advice = (
                f"set `audio_topic` to one of {', '.join(others)}"
                if others
                else "start audio_node or set `audio_topic`"
            )
            self.problem = found("no publisher", topic=self._topic, advice=advice)
        if choice and choice != self._choice:
            self._choice, self.name = choice, choice[0]
            self._reader.restart()
            qos = QoSProfile(depth=DEPTH, reliability=choice[2])
            self._receiver.subscribe("audio", self._types[choice[1]], choice[0], self._on_audio, qos)
        if (publishers := {bytes(offer.endpoint_gid) for _, offer in usable}) != self._publishers:
            self._publishers = publishers
            self._check.restart()
        if choice and self._alone:
            self.problem = None
        self._alone = choice is None

    def _on_info(self, info: Any) -> None:
        self._info = info
        self._settle_format()

    def _settle_format(self) -> None:
        """AudioInfo gives the format, unless the parameters contradict it. They take over once nobody publishes it."""
        stream, self._source = self._stated, STATED
        if self._info and (not stream or self._node.count_publishers(self._info_topic)):
            stream, self._source = self._announced(), ANNOUNCED.format(topic=self._info_topic)
        if stream != self._reader.format:
            self._reader.format = stream
            self._check.restart()

    def _announced(self) -> StreamFormat | None:
        try:
            stream = StreamFormat.from_info(self._info)
            stated = replace(stream, **self._statements)
        except InputError as error:
            self._no_format = found("unusable audio", error=error)
            return None
        if stated == stream:
            return stream
        self._no_format = found("format conflict", stated=stated, announced=stream, topic=self._info_topic)
        return None

    def _on_audio(self, message: Any) -> None:
        steady, now, stamp = time.monotonic(), self._node.now(), 0.0
        if hasattr(message, "header"):
            self.frame_id, stamp = message.header.frame_id, to_seconds(message.header.stamp)
        self.stamped = stamp > 0
        try:
            block = self._reader.read(message, steady, now)
        except InputError as error:
            misread = self._reader.format and str(self._reader.format) in str(error)
            self._refuse(found("unusable audio", error=f"{error}: {self._source}" if misread else error))
            return
        if not block:
            self._refuse(self._no_format)
        elif len(block.samples):
            self._pass_on([block] if is_typed(self._messages) else self._check.push(block, stamp, steady, now))
            if fault := self._check.fault:
                cause = f"read as {self._reader.format}, the audio runs {fault}: {self._source}"
                self.problem = found("unusable audio", error=cause + REPLAYED * (not self.stamped))

    def _refuse(self, problem: Finding) -> None:
        self.problem = problem
        self._reader.restart()

    def _pass_on(self, blocks: list[AudioBlock]) -> None:
        for block in blocks:
            self.problem = None
            self.queue.put(block)
