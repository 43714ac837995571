"""Where sound has lately come from: as numbers on `~/map`, and as colours for RViz on `~/heat_map`."""

import math

import numpy as np
from sensor_msgs.msg import PointCloud2

from ..pipeline import Result
from .conversions import to_cloud, to_header
from .ears import Ears
from .node import BaseNode

PERIOD = 0.09  # At least so many seconds of audio pass between maps.
FAINTEST = 0.15  # RViz is not shown weaker points, so that the map hides nothing.
# Blue, green, red and opacity, from the weakest to the strongest. RViz reads the four bytes of a float as a colour.
RAMP = [(150, 30, 130, 0), (90, 50, 235, 70), (40, 140, 255, 150), (200, 250, 255, 200)]
_STEPS = np.linspace(0, 1, 256)
_COLOURS = np.column_stack([np.interp(_STEPS, np.linspace(FAINTEST, 1, len(RAMP)), part) for part in zip(*RAMP)])
_PACKED = _COLOURS.astype(np.uint8).view("<f4").ravel()


class MapTopics:
    def __init__(self, node: BaseNode, ears: Ears) -> None:
        self._ears, self._stamp = ears, -math.inf
        self._numbers = node.create_publisher(PointCloud2, "~/map", 2)
        self._colours = node.create_publisher(PointCloud2, "~/heat_map", 2)

    def publish(self, result: Result) -> None:
        pipeline = self._ears.pipeline
        assert pipeline
        if not result.reports or abs((stamp := result.reports[-1].time + pipeline.offset) - self._stamp) < PERIOD:
            return
        self._stamp = stamp
        if self._numbers.get_subscription_count() or self._colours.get_subscription_count():
            (points, values), array = pipeline.likelihood(), pipeline.array
            self._send(array.centre + self._ears.viewpoint.radius * points if array.box is None else points, values)

    def clear(self, now: float) -> None:
        """Audio has stopped."""
        self._stamp = now
        self._send(np.zeros((0, 3)), np.zeros(0))

    def _send(self, points: np.ndarray, values: np.ndarray) -> None:
        header = to_header(self._ears.frame, self._stamp)
        if self._numbers.get_subscription_count():
            self._numbers.publish(to_cloud(header, ("x", "y", "z", "intensity"), np.column_stack([points, values])))
        if self._colours.get_subscription_count():
            shown = values > FAINTEST
            rows = np.column_stack([points[shown].astype("<f4"), _PACKED[(255 * values[shown]).astype(int)]])
            self._colours.publish(to_cloud(header, ("x", "y", "z", "rgba"), rows))
