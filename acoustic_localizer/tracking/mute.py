"""What the robot says while it is muted, which goes on for a moment after."""

import math
from collections import deque

from ..array.space import Space
from ..constants import Tuned
from ..report import Vector
from ..search.detection import Detection

TAIL: Tuned[float] = 0.25  # The robot's own voice rings on for so many seconds.
LAG: Tuned[float] = 1.0  # Playback may end so many seconds after the mute does.
KEPT: Tuned[int] = 24  # So many points of its voice are remembered.
OWN: Tuned[tuple[float, float]] = 0.25**2, 0.25  # A detection within this separation of this share of them is its own.


class Mute:
    def __init__(self) -> None:
        self.until = self._lifted = -math.inf
        self._points: deque[Vector] = deque(maxlen=KEPT)

    def hold(self, time: float) -> None:
        """The robot speaks up to this time."""
        if time > self._lifted + LAG:
            self._points.clear()
        self.until, self._lifted = time + TAIL, time

    def passed(self, detections: list[Detection], time: float, space: Space) -> list[Detection]:
        """None while the mute lasts, which it does for as long as sound comes from where it came from meanwhile."""
        if detections and time <= self._lifted:
            self._points.append(detections[0].point)
        elif detections and time < self._lifted + LAG:
            near = sum(space.separation(point, detections[0].point) < OWN[0] for point in self._points)
            self.until = max(self.until, time + TAIL) if near > OWN[1] * len(self._points) else self.until
        return detections if time >= self.until else []
