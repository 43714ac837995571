"""`~/mute`, which is true while the robot speaks."""

import time

from std_msgs.msg import Bool

from ..diagnostics.findings import Finding, found
from .audio_topics import LATCHED
from .node import BaseNode

LOOK = 0.25  # Seconds between looks at who publishes.
ORPHANED = 30.0  # A mute ends once it has had no publisher for so many seconds,
REMARKED = 30.0  # which the diagnostics say for so many more.


class MuteInput:
    """A latched subscription cannot hear a plain publisher, so it is added once a latched one is there."""

    def __init__(self, node: BaseNode) -> None:
        self.muted, self._node, self._awaits_latch = False, node, True
        self._topic = node.create_subscription(Bool, "~/mute", self._on_mute, 10).topic_name
        self._looked_at = self._published_at = self._lapsed_at = -REMARKED

    def look(self) -> None:
        if (now := time.monotonic()) < self._looked_at + LOOK:
            return
        self._looked_at, publishers = now, self._node.get_publishers_info_by_topic(self._topic)
        if self._awaits_latch and any(each.qos_profile.durability == LATCHED.durability for each in publishers):
            self._awaits_latch = False
            self._node.create_subscription(Bool, "~/mute", self._on_mute, LATCHED)
        if publishers:
            self._published_at = now
        elif self.muted and now > self._published_at + ORPHANED:
            self.muted, self._lapsed_at = False, now

    def findings(self) -> list[Finding]:
        lately = time.monotonic() < self._lapsed_at + REMARKED
        return [found("mute lapsed", topic=self._topic, seconds=ORPHANED)] * lately

    def _on_mute(self, message: Bool) -> None:
        self._published_at, self._lapsed_at, self.muted = time.monotonic(), -REMARKED, message.data
