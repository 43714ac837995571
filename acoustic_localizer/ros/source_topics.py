"""The localizer's topics of sources, and their picture for RViz. Each is built only while it has a subscriber."""

import math

import numpy as np
from geometry_msgs.msg import PointStamped, PoseArray, PoseWithCovariance, PoseWithCovarianceStamped
from sensor_msgs.msg import PointCloud2
from visualization_msgs.msg import MarkerArray

from ..config import FrameConfig
from ..pipeline import Pipeline, Result
from ..pose import LOST
from ..report import Report, Source
from . import markers
from .conversions import UNKNOWN_VARIANCE, to_cloud, to_covariance, to_header, to_point, to_pose
from .ears import Ears
from .node import BaseNode
from .place_topics import PlaceTopics

TRACK_FIELDS = ("x", "y", "z", "id", "confidence", "deviation", "activity", "voice", "target", "position_deviation")
MAP_FIELDS = ("x", "y", "z", "intensity")
DRAW = 0.09  # At least so many seconds pass between pictures.


class SourceTopics:
    def __init__(self, node: BaseNode, ears: Ears, places: PlaceTopics | None) -> None:
        self._ears, self._places, self._radius = ears, places, node.settings[FrameConfig].radius
        self._sources = node.create_publisher(PoseArray, "~/sources", 10)
        self._tracks = node.create_publisher(PointCloud2, "~/tracks", 10)
        self._target = node.create_publisher(PointStamped, "~/target", 10)
        self._target_pose = node.create_publisher(PoseWithCovarianceStamped, "~/target_pose", 10)
        self._markers = node.create_publisher(MarkerArray, "~/markers", 10)
        self._map = node.create_publisher(PointCloud2, "~/map", 2)
        self._arrows, self._drawn_at, self._scenery_at = markers.SourceMarkers(), -math.inf, -math.inf
        self._drawn_label: str | None = None
        self.frame = node.settings[FrameConfig].fixed_frame or ears.frame  # That of the latest reports,
        self.centre = [0.0] * 3  # and the array's centre in it.

    def publish(self, result: Result) -> None:
        pipeline, pose = self._ears.pipeline, result.pose
        assert pipeline
        self.frame, self.centre = self._ears.frame, pipeline.array.centre.tolist()
        if pose and pose is not LOST:
            self.frame, self.centre = pose.frame, (pose.position + pose.orientation @ self.centre).tolist()
        for report in result.reports:  # A head must never be given a target in another frame than the one it expects.
            self._publish(
                report._replace(target=None) if pose is LOST else report, stamp := report.time + pipeline.offset
            )
        if result.reports and abs(stamp - self._drawn_at) >= DRAW:
            self._draw(result.reports[-1], stamp)
            self._draw_map(pipeline, stamp)

    def clear(self, now: float) -> None:
        """Audio has stopped."""
        self._publish(Report(now, []), now)
        self._draw(Report(now, []), now)
        self._map.publish(to_cloud(to_header(self._ears.frame, now), MAP_FIELDS, []))

    def point(self, source: Source) -> list[float]:
        """Its position, or else the point on its bearing at `radius`."""
        if source.position:
            return list(source.position)
        return [start + self._radius * step for start, step in zip(self.centre, source.direction)]

    def _publish(self, report: Report, stamp: float) -> None:
        header = to_header(self.frame, stamp)
        if self._sources.get_subscription_count():
            poses = [to_pose(self.point(source), source.direction) for source in report.sources]
            self._sources.publish(PoseArray(header=header, poses=poses))
        if report.target and self._target.get_subscription_count():
            self._target.publish(PointStamped(header=header, point=to_point(self.point(report.target))))
        if report.target and self._target_pose.get_subscription_count():
            self._target_pose.publish(PoseWithCovarianceStamped(header=header, pose=self._uncertain(report.target)))
        if self._tracks.get_subscription_count():
            self._tracks.publish(to_cloud(header, TRACK_FIELDS, [self._row(each, report) for each in report.sources]))

    def _row(self, source: Source, report: Report) -> list[float]:
        is_target = report.target is not None and report.target.id == source.id
        state = source.id, source.confidence, source.deviation, source.activity, source.voice
        return [*self.point(source), *state, is_target, source.position_deviation or 0.0]

    def _uncertain(self, source: Source) -> PoseWithCovariance:
        along, across = UNKNOWN_VARIANCE, (self._radius * source.deviation) ** 2
        if source.position_deviation:
            along = across = source.position_deviation**2
        pose = to_pose(self.point(source), source.direction)
        return PoseWithCovariance(pose=pose, covariance=to_covariance(source.direction, along, across))

    def _draw(self, report: Report, stamp: float) -> None:
        self._drawn_at, array, label = stamp, self._ears.input.array, self._places.label if self._places else None
        if not (array and self._markers.get_subscription_count()):
            return
        points = [(source, self.point(source)) for source in report.sources]
        shown = self._arrows.update(to_header(self.frame, stamp), self.centre, points)
        if abs(stamp - self._scenery_at) >= 1 or label != self._drawn_label:
            self._scenery_at, self._drawn_label = stamp, label
            shown.append(markers.microphones(self._ears.frame, array.positions, array.aperture))
            shown += self._places.markers() if self._places else []
        self._markers.publish(MarkerArray(markers=shown))

    def _draw_map(self, pipeline: Pipeline, stamp: float) -> None:
        if self._map.get_subscription_count():
            points, values = pipeline.likelihood()
            points = pipeline.array.centre + self._radius * points if pipeline.array.box is None else points
            rows = np.column_stack([points, values])
            self._map.publish(to_cloud(to_header(self._ears.frame, stamp), MAP_FIELDS, rows))
