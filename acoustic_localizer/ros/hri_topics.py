"""Voices as ROS4HRI has them (REP 155). Each id becomes a person downstream, so only a sure voice gets one."""

import array
import math
import random
import string
from collections import Counter
from collections.abc import Callable
from typing import Any

from std_msgs.msg import Bool

from ..audio.pcm import StreamFormat
from ..errors import InputError
from ..pipeline import Result
from ..pose import LOST
from ..report import AUDIO_RATE, Audio, Report, Source
from ..tracking.attention import SURE_VOICE
from ..tracking.tracker import REMEMBER
from .audio_topics import DEPTH, audio_messages, is_typed
from .conversions import to_header
from .ears import Ears
from .node import BaseNode
from .transforms import tf2, to_transform

ROOT = "/humans/voices"
SURE = 0.8  # A source counts while it is sounding, as sure as this and a sure voice.
REPORTS = 10  # It gets an id after so many reports in which it counts.
SPEAKING = 0.2  # The least activity of a voice that is speaking.
REPEAT = 0.1  # Seconds between repeats of the state, which listeners that come late need.
FORMAT = StreamFormat(1, AUDIO_RATE)


class _Voice:
    def __init__(self, node: BaseNode, name: str, audio_type: Any) -> None:
        self.name, self.reported_at, self.point = name, -math.inf, [0.0] * 3
        self.speaking = node.create_publisher(Bool, f"{ROOT}/{name}/is_speaking", 10)
        self.audio = audio_type and node.create_publisher(audio_type, f"{ROOT}/{name}/audio", DEPTH)


class HriTopics:
    def __init__(self, node: BaseNode, ears: Ears) -> None:
        try:
            from hri_msgs.msg import IdsList
        except ImportError:
            raise InputError("`ros4hri` needs hri_msgs: sudo apt install ros-$ROS_DISTRO-hri-msgs") from None
        self._node, self._ears = node, ears
        self._tracked = node.create_publisher(IdsList, f"{ROOT}/tracked", 10)
        self._frames = self._if_possible("frames", lambda: tf2().TransformBroadcaster(node))
        self._audio_type = self._if_possible("audio", self._plain_audio)
        self._voices: dict[int, _Voice] = {}
        self._counts: Counter[int] = Counter()
        self._prefix = "".join(random.choices(string.ascii_lowercase, k=3))  # Track ids start again with each run.
        self._said_at, self._frame = -math.inf, ""
        node.closing.callback(self.clear)

    @property
    def wants_audio(self) -> bool:
        return any(voice.audio and voice.audio.get_subscription_count() for voice in self._voices.values())

    def publish(self, result: Result, offset: float) -> None:
        for report in result.reports:
            stamp, known = report.time + offset, len(self._voices)
            self._follow(report, stamp, result.pose is not LOST)
            if abs(stamp - self._said_at) >= REPEAT or len(self._voices) != known:
                self._say(report.sources, stamp)
            if report.audio and len(report.audio.target):
                self._send(report.audio)

    def _send(self, audio: Audio) -> None:
        for id, voice in self._voices.items():
            if voice.audio:
                data = FORMAT.encode(audio.sources.get(id, 0 * audio.target))
                voice.audio.publish(self._audio_type(data=array.array("B", data)))

    def clear(self) -> None:
        """Audio has stopped, or the node is ending."""
        for id in list(self._voices):
            self._drop(id)
        self._say([], self._node.now())

    def _if_possible(self, part: str, make: Callable[[], Any]) -> Any:
        try:
            return make()
        except InputError as error:
            self._node.get_logger().warning(f"voices have no {part}, since {error}")
            return None

    def _plain_audio(self) -> Any:
        if is_typed(audio_messages()):
            raise InputError("REP 155 takes the audio_common_msgs of ros-drivers, and mgonzs13's is installed")
        return audio_messages().AudioData

    def _follow(self, report: Report, stamp: float, is_placed: bool) -> None:
        counting = [s.id for s in report.sources if s.voice > SURE_VOICE and s.confidence > SURE and s.activity == 1]
        self._counts = Counter({s.id: self._counts[s.id] + (s.id in counting) for s in report.sources})
        for source in report.sources:
            if source.id not in self._voices and self._counts[source.id] >= REPORTS and is_placed:
                self._voices[source.id] = _Voice(self._node, f"{self._prefix}{source.id}", self._audio_type)
            if voice := self._voices.get(source.id):
                voice.reported_at, voice.point = stamp, self._ears.viewpoint.point(source) if is_placed else voice.point
        if is_placed:
            self._frame = self._ears.viewpoint.frame
        for id in [id for id, voice in self._voices.items() if not 0 <= stamp - voice.reported_at < REMEMBER]:
            self._drop(id)

    def _drop(self, id: int) -> None:
        voice = self._voices.pop(id)
        for publisher in filter(None, [voice.speaking, voice.audio]):
            self._node.destroy_publisher(publisher)

    def _say(self, sources: list[Source], stamp: float) -> None:
        self._said_at, speaking = stamp, {source.id for source in sources if source.activity > SPEAKING}
        names = [voice.name for voice in self._voices.values()]
        self._tracked.publish(self._tracked.msg_type(header=to_header("", stamp), ids=names))
        for id, voice in self._voices.items():
            voice.speaking.publish(Bool(data=id in speaking))
            if self._frames:
                self._frames.sendTransform(
                    to_transform(self._frame, f"voice_{voice.name}", stamp, voice.point, (0, 0, 0))
                )
