"""A node that takes audio: it works on each block in turn, and says why whenever there is none."""

import math
import time

from ..audio.block import AudioBlock
from ..config import InputConfig, Settings
from ..errors import InputError
from ..robot.inputs import DeviceInput, FileInput, LiveInput, SimulatedInput
from ..robot.status import ERROR, OK, WARN, Status
from .diagnostics import Diagnostics
from .node import BaseNode
from .topic_input import TopicInput

CHECK = 0.2  # seconds between looks at the node's own state
SILENCE = 1.0  # seconds without audio after which the outputs are cleared
LINGER = 5.0  # seconds for which a loss stays in the diagnostics
CATCH_UP = 0.25  # seconds of waiting audio that are worked on at once, which is cheaper


def open_input(node: BaseNode, config: InputConfig) -> LiveInput:
    if config.input == "topic":
        return TopicInput(node, config)
    return {"device": DeviceInput, "file": FileInput, "simulation": SimulatedInput}[config.input](config, node.now)


class InputNode(BaseNode):
    """A subclass sets `input` last in its constructor, and fills in the methods below `close`."""

    input: LiveInput

    def __init__(self, name: str, groups: tuple[type[Settings], ...]) -> None:
        super().__init__(name, groups)
        self._diagnostics = Diagnostics(self)
        self._refusal: Status | None = None
        self._flowing = False
        self._block_at = self._checked_at = self._reported_at = time.monotonic()
        self._silence = SILENCE
        self._busy = self._load = 0.0
        self._gaps, self._dropped = 0, 0.0
        self._gap_at = self._dropped_at = -math.inf

    def work(self) -> None:
        block = self.input.get(CHECK, CATCH_UP)
        started = time.monotonic()
        if block:
            try:
                self.on_block(block)
                self._refusal = None
            except InputError as error:
                self._refusal = Status(ERROR, "unusable audio", str(error))
            self._block_at, self._silence = time.monotonic(), SILENCE + block.duration
            self._busy += self._block_at - started
            self._flowing = True
        elif self._flowing and (self.input.problem or started - self._block_at > self._silence):
            self._flowing = False
            self.on_silence()
        if started - self._checked_at >= CHECK:
            self._checked_at = started
            self._report(started)

    def _report(self, now: float) -> None:
        queue = self.input.queue
        if queue.dropped > self._dropped:
            self._dropped_at = now
        elif queue.gaps > self._gaps:
            self._gap_at = now
        self._gaps, self._dropped = queue.gaps, queue.dropped
        statuses = self._input_statuses(now) + self.other_statuses()
        if self._diagnostics.is_due(statuses):
            if now - self._reported_at > 0.5:
                self._load, self._busy, self._reported_at = self._busy / (now - self._reported_at), 0.0, now
            values = {"gaps": str(queue.gaps), "dropped_s": f"{queue.dropped:.3f}", "load": f"{self._load:.3f}"}
            self._diagnostics.publish(statuses, self.input.name, values | self.values())

    def _input_statuses(self, now: float) -> list[Status]:
        if self.input.problem and not self._flowing:
            self._block_at = now  # Once it is mended, audio gets a moment to come.
        if problem := self.input.problem or (self._refusal if self._flowing else None):
            return [problem]
        if not self._flowing:
            if now - self._block_at < self._silence:
                return [Status(OK, "waiting for audio")]
            return [Status(ERROR, "no audio", f"{self.input.name} is there but sends nothing; check its source")]
        losses = []
        if now - self._dropped_at < LINGER:
            losses = [Status(WARN, "overloaded", "old audio is dropped to stay current; free some CPU")]
        elif now - self._gap_at < LINGER and not self.input.config.loop:
            losses = [Status(WARN, "gaps", "audio was lost on its way here; check the network and the sender's load")]
        return losses + self.audio_statuses()

    def close(self) -> None:
        self.input.close()

    def on_block(self, block: AudioBlock) -> None:
        raise NotImplementedError

    def on_silence(self) -> None:
        """Audio has stopped."""

    def audio_statuses(self) -> list[Status]:
        """At least one status, given that audio arrives."""
        return [Status(OK, "working")]

    def other_statuses(self) -> list[Status]:
        """Statuses that hold with or without audio."""
        return []

    def values(self) -> dict[str, str]:
        """More figures for the diagnostics."""
        return {}
