"""The localizer's topics of sources. Each is built only while it has a subscriber."""

from geometry_msgs.msg import PointStamped, Pose, PoseArray, PoseWithCovariance, PoseWithCovarianceStamped
from sensor_msgs.msg import PointCloud2

from ..pipeline import Result
from ..pose import LOST
from ..report import Report, Source
from .conversions import UNKNOWN_VARIANCE, split, to_cloud, to_covariance, to_pose
from .ears import Ears
from .node import BaseNode

TRACK_FIELDS = ("x", "y", "z", "id", "confidence", "deviation", "activity", "voice", "target", "position_deviation")


class SourceTopics:
    def __init__(self, node: BaseNode, ears: Ears) -> None:
        self._ears = ears
        self._sources = node.create_publisher(PoseArray, "~/sources", 10)
        self._tracks = node.create_publisher(PointCloud2, "~/tracks", 10)
        self._target = node.create_publisher(PointStamped, "~/target", 10)
        self._target_pose = node.create_publisher(PoseWithCovarianceStamped, "~/target_pose", 10)
        self._poses = PoseArray()
        self._point = PointStamped(header=self._poses.header)
        self._spare: list[Pose] = []

    def publish(self, result: Result) -> None:
        assert self._ears.pipeline
        for report in result.reports:  # A head must never be given a target in another frame than the one it expects.
            stamp = report.time + self._ears.pipeline.offset
            self._publish(report._replace(target=None) if result.pose is LOST else report, stamp)

    def clear(self, now: float) -> None:
        """Audio has stopped."""
        self._publish(Report(now, []), now)

    def _publish(self, report: Report, stamp: float) -> None:
        """The two messages that every robot takes are filled in again and again, which is half the work."""
        header, point, poses = self._poses.header, self._ears.viewpoint.point, self._spare
        header.frame_id, (header.stamp.sec, header.stamp.nanosec) = self._ears.viewpoint.frame, split(stamp)
        if self._sources.get_subscription_count():
            poses += [Pose() for _ in report.sources[len(poses) :]]
            self._poses.poses = [
                to_pose(point(each), each.direction, pose) for each, pose in zip(report.sources, poses)
            ]
            self._sources.publish(self._poses)
        if report.target and self._target.get_subscription_count():
            self._point.point.x, self._point.point.y, self._point.point.z = map(float, point(report.target))
            self._target.publish(self._point)
        if report.target and self._target_pose.get_subscription_count():
            self._target_pose.publish(PoseWithCovarianceStamped(header=header, pose=self._uncertain(report.target)))
        if self._tracks.get_subscription_count():
            self._tracks.publish(to_cloud(header, TRACK_FIELDS, [self._row(each, report) for each in report.sources]))

    def _row(self, source: Source, report: Report) -> list[float]:
        is_target = report.target is not None and report.target.id == source.id
        state = source.id, source.confidence, source.deviation, source.activity, source.voice
        return [*self._ears.viewpoint.point(source), *state, is_target, source.position_deviation or 0.0]

    def _uncertain(self, source: Source) -> PoseWithCovariance:
        viewpoint = self._ears.viewpoint
        along, across = UNKNOWN_VARIANCE, (viewpoint.radius * source.deviation) ** 2
        if source.position_deviation:
            along = across = source.position_deviation**2
        pose = to_pose(viewpoint.point(source), source.direction)
        return PoseWithCovariance(pose=pose, covariance=to_covariance(source.direction, along, across))
