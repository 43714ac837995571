"""A listening node's picture for RViz. Nothing is drawn while nobody looks."""

import math
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from visualization_msgs.msg import Marker, MarkerArray

from ..classification import Place
from ..diagnostics.findings import Finding
from ..report import Report
from . import scenery
from .audio_topics import LATCHED
from .ears import Ears
from .markers import above, deleted
from .node import BaseNode
from .source_markers import SourceMarkers
from .transforms import to_transform
from .view import Extent, view_frame

DRAW = 0.09  # At least so many seconds pass between pictures,
REPEAT = 1.0  # and at most so many before the scenery is sent again, for a viewer that comes late.
FOOT = 2.55  # So many times the reach straight below the array is the foot of the picture, from any side.


class _Part(NamedTuple):
    """Of the scenery."""

    inputs: object
    markers: list[Marker]


class Picture:
    def __init__(self, node: BaseNode, ears: Ears) -> None:
        self._node, self._ears, self._sources = node, ears, SourceMarkers()
        self._publisher = node.create_publisher(MarkerArray, "~/markers", 10)
        self._frames: Any = None
        with suppress(ImportError):  # Without it there is no RViz on this computer either.
            from tf2_msgs.msg import TFMessage

            self._frames = node.create_publisher(TFMessage, "/tf_static", LATCHED)
        self._drawn_at = self._repeated_at = -math.inf
        self._shown: set[tuple[str, int]] = set()
        self._parts: dict[str, _Part] = {}

    def is_due(self) -> bool:
        if (now := time.monotonic()) < self._drawn_at + DRAW:
            return False
        self._drawn_at = now
        return bool(self._publisher.get_subscription_count())

    def draw(
        self,
        report: Report,
        findings: Sequence[Finding],
        places: Mapping[str, Place],
        lit: str | None,
        progress: float | None = None,
        depth: float = FOOT,
    ) -> None:
        """`lit` is the label of the place that is heard or trained. The state hangs `depth` below the array."""
        frame, array, viewpoint = self._ears.frame, self._ears.input.array, self._ears.viewpoint
        extent, before = Extent.of(array, viewpoint.radius), self._parts.copy()
        fixed, middle = self._ears.in_fixed_frame(extent.middle)
        self._part("array", (frame, array), self._array(extent))
        self._part("places", (frame, dict(places), lit), scenery.places(frame, places, array, viewpoint.radius, lit))
        self._part("progress", (frame, progress), scenery.progress(frame, extent, progress))
        under = above(middle, -depth * extent.reach)
        self._part("state", (fixed, under, findings), scenery.state(fixed, findings, under, extent.reach))
        if again := self._drawn_at > self._repeated_at + REPEAT:
            self._repeated_at = self._drawn_at
        sent = list(self._sources(report, viewpoint, extent.reach))
        shown = {(marker.ns, marker.id) for marker in sent}
        for name, part in self._parts.items():
            shown |= {(marker.ns, marker.id) for marker in part.markers}
            sent += part.markers if again or part is not before.get(name) else []
        sent += [deleted(name, frame) for name in self._shown - shown]
        self._shown = shown
        if sent:
            self._publisher.publish(MarkerArray(markers=sent))

    def _part(self, name: str, inputs: object, markers: Iterator[Marker]) -> None:
        """The generator is run only if its inputs have changed."""
        if name not in self._parts or self._parts[name].inputs != inputs:
            self._parts[name] = _Part(inputs, list(markers))

    def _array(self, extent: Extent) -> Iterator[Marker]:
        """The view's frame is hung on the array before it is drawn."""
        frame, array = self._ears.frame, self._ears.input.array
        if self._frames:
            view = to_transform(frame, view_frame(self._node.get_namespace()), 0.0, extent.middle.tolist(), (0, 0, 0))
            self._frames.publish(self._frames.msg_type(transforms=[view]))
        if array:
            yield scenery.microphones(frame, array, extent.reach)
            yield from (
                scenery.dial(frame, array, extent)
                if array.box is None
                else scenery.room(frame, array.box, extent.reach)
            )
