"""Audio in, directions out; and trained positions too when `model` is set."""

import math
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from geometry_msgs.msg import PointStamped, PoseArray, PoseStamped
from sensor_msgs.msg import PointCloud2
from std_msgs.msg import String
from visualization_msgs.msg import MarkerArray

from ..classification import LOST, Classifier, Decision, Place
from ..config import NODE_SETTINGS, InputConfig, LocalizerConfig, ModelConfig
from ..errors import InputError
from ..report import Report, Source
from ..robot.session import Heard
from ..robot.status import WARN, Status
from . import markers
from .conversions import to_cloud, to_header, to_point, to_pose
from .input_node import open_input
from .listener_node import ListenerNode
from .node import run

TRACK_FIELDS = ("x", "y", "z", "id", "confidence", "deviation", "activity")
MAP_FIELDS = ("x", "y", "z", "intensity")
DRAW = 0.09  # seconds, at least, between pictures for RViz
ORIGIN = (0.0, 0.0, 0.0)


class LocalizerNode(ListenerNode):
    """Each output is built only while it has a subscriber."""

    def __init__(self) -> None:
        super().__init__("acoustic_localizer", NODE_SETTINGS["localizer_node"])
        self._sources = self.create_publisher(PoseArray, "~/sources", 10)
        self._tracks = self.create_publisher(PointCloud2, "~/tracks", 10)
        self._target = self.create_publisher(PointStamped, "~/target", 10)
        self._markers = self.create_publisher(MarkerArray, "~/markers", 10)
        self._map = self.create_publisher(PointCloud2, "~/map", 2)
        self._model = self.settings[ModelConfig].model
        if self._model:
            self._position = self.create_publisher(String, "~/position", 10)
            self._position_pose = self.create_publisher(PoseStamped, "~/position_pose", 10)
        self._source_markers = markers.SourceMarkers()
        self._frame = ""
        self._origin: Sequence[float] = ORIGIN
        self._label: str | None = None
        self._drawn_label: str | None = None
        self._drawn_at = self._scenery_at = self._reloaded_at = -math.inf
        self._model_problem = ""
        self.input = open_input(self, self.settings[InputConfig])
        if self._model and self.input.array:  # A model that cannot serve is refused now, not when audio comes.
            Classifier(self._model, 16_000, self.settings[ModelConfig], array=self.input.array, missing_ok=True)

    def session_settings(self) -> tuple[LocalizerConfig, ModelConfig]:
        return self.settings[LocalizerConfig], self.settings[ModelConfig]

    @property
    def _places(self) -> dict[str, Place]:
        return self.session.classifier.model.places if self.session and self.session.classifier else {}

    def on_heard(self, heard: Heard) -> None:
        pose = None if heard.pose is LOST else heard.pose
        self._frame, self._origin = (pose.frame, pose.position.tolist()) if pose else (self.array_frame, ORIGIN)
        for report in heard.reports:
            self._publish(report)
        for decision in heard.decisions:
            self._name(decision)
        if heard.reports and abs(heard.reports[-1].time - self._drawn_at) >= DRAW:
            self._draw(heard.reports[-1])
            self._draw_map(heard.reports[-1].time)

    def on_silence(self) -> None:
        self._frame, nothing = self._frame or self.array_frame, Report(self.now(), [])
        self._publish(nothing)
        if self._model:
            self._name(Decision(nothing.time, None, 0.0, False))
        self._draw(nothing)
        self._map.publish(to_cloud(to_header(self.array_frame, nothing.time), MAP_FIELDS, []))

    def _point(self, source: Source) -> list[float]:
        scale, vector = (1.0, source.position) if source.position else (self.frames.radius, source.direction)
        return [start + scale * step for start, step in zip(self._origin, vector)]

    def _publish(self, report: Report) -> None:
        header = to_header(self._frame, report.time)
        if self._sources.get_subscription_count():
            poses = [to_pose(self._point(source), source.direction) for source in report.sources]
            self._sources.publish(PoseArray(header=header, poses=poses))
        if report.target and self._target.get_subscription_count():
            self._target.publish(PointStamped(header=header, point=to_point(self._point(report.target))))
        if self._tracks.get_subscription_count():
            rows = [[*self._point(s), s.id, s.confidence, s.deviation, s.activity] for s in report.sources]
            self._tracks.publish(to_cloud(header, TRACK_FIELDS, rows))

    def _name(self, decision: Decision) -> None:
        self._label = decision.label
        self._position.publish(String(data=decision.label or ""))
        place = self._places.get(decision.label or "")
        if place and (located := markers.locate(place, self.array_frame, self.frames.radius)):
            frame, point, direction = located
            self._position_pose.publish(
                PoseStamped(header=to_header(frame, decision.time), pose=to_pose(point, direction))
            )

    def _draw(self, report: Report) -> None:
        self._drawn_at, array = report.time, self.input.array
        if not (array and self._markers.get_subscription_count()):
            return
        header = to_header(self._frame, report.time)
        shown = self._source_markers.update(header, self._origin, [(s, self._point(s)) for s in report.sources])
        if abs(report.time - self._scenery_at) >= 1 or self._label != self._drawn_label:
            self._scenery_at, self._drawn_label = report.time, self._label
            shown.append(markers.microphones(self.array_frame, array.positions, array.aperture))
            shown += markers.places(self.array_frame, self._places, self.frames.radius, self._label)
        self._markers.publish(MarkerArray(markers=shown))

    def _draw_map(self, stamp: float) -> None:
        if self.session and self.session.localizer and self._map.get_subscription_count():
            points, values = self.session.localizer.likelihood()
            scale = self.frames.radius if self.session.array.box is None else 1.0
            rows = np.column_stack([scale * points, values])
            self._map.publish(to_cloud(to_header(self.array_frame, stamp), MAP_FIELDS, rows))

    def other_statuses(self) -> list[Status]:
        if not (self.session and self.session.classifier):
            return []
        if time.monotonic() > self._reloaded_at + 1:
            self._reloaded_at = time.monotonic()
            try:
                if self.session.classifier.reload():
                    self._model_problem = ""
                    self.get_logger().info(f"loaded {len(self._places)} trained positions from {self._model}")
            except InputError as error:
                self._model_problem = f"{error}; the model loaded before stays in use"
        if self._model_problem:
            return [Status(WARN, "bad model", self._model_problem)]
        if not self._places:
            detail = f"{Path(self._model).absolute()} has none yet; train some, or correct `model`"
            return [Status(WARN, "no trained positions", detail)]
        return []


def main() -> None:
    run(LocalizerNode)
