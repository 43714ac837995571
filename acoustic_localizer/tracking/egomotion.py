"""The array's own motion, which is taken out of the tracks and gives their distances."""

import math

import numpy as np

from ..array.geometry import MicrophoneArray
from ..array.space import Space
from ..constants import Tuned
from ..pose import LOST, Pose, turn
from ..report import Vector
from ..search.detection import Detection
from .imm import advanced
from .track import Track

TURNING: Tuned[float] = math.radians(8)  # An array that turns by more in a second may be heard to,
DRIVING: Tuned[float] = 0.05  # and so may one that travels more metres.
UNSEEN_TURN: Tuned[float] = math.radians(3)  # Tracks outlast a lost pose if the array turned by less meanwhile,
UNSEEN_SHIFT: Tuned[float] = 1.0  # and any array's if it travelled fewer metres from one pose to the next.
LEVEL: Tuned[float] = 0.3  # A direction with less than this along the floor has no use for ranging.


class Egomotion:
    """Tracks are kept in the array's frame, and moved when it moves."""

    def __init__(self, array: MicrophoneArray, space: Space) -> None:
        self._space, self._offset = space, array.centre
        self.pose: Pose | None = None  # It gives the reports' frame.
        self.centre: Vector = tuple(array.centre.tolist())  # The array's, in that frame.
        self.moved_at = -math.inf
        self._last: tuple[Pose, Vector, float] | None = None  # The last pose known, with its centre and its time.

    def place(self, pose: Pose | None, time: float, tracks: list[Track]) -> bool:
        """Take the pose from now on. Returns whether the tracks still hold."""
        was_known, self.pose = self.pose is not None, None if pose is LOST else pose
        if not self.pose:
            self.centre = tuple(self._offset.tolist()) if was_known else self.centre
            return True
        orientation = self.pose.orientation
        self.centre = tuple((self.pose.position + orientation @ self._offset).tolist())
        before, centre, since = self._last or (self.pose, self.centre, time)
        self._last = self.pose, self.centre, time
        angle, shift = turn(orientation, before.orientation), math.dist(self.centre, centre)
        if angle > TURNING * (time - since) or shift > DRIVING * (time - since):
            self.moved_at = time
        if (angle > UNSEEN_TURN and not was_known) or shift > UNSEEN_SHIFT + 2 * (time - since):
            return False
        if tracks and (angle or shift):
            matrix = self._space.projection @ orientation.T @ before.orientation
            for track in tracks:
                self._carry(track, before.orientation, orientation, matrix, advanced(self.centre, centre, -1))
        return True

    def sight(self, track: Track, detection: Detection, weight: float, time: float) -> None:
        """Let a detection's bearing count toward its track's distance."""
        if self.pose and not self._space.is_room:
            direction = self._space.direction(detection.unbiased or detection.point, track.side)
            x, y, _ = (self.pose.orientation @ direction).tolist()
            if (level := math.hypot(x, y)) > LEVEL:
                track.ranging.add(*self.centre[:2], math.atan2(y, x), weight * level**2 / detection.variance, time)

    def _carry(self, track: Track, before: np.ndarray, now: np.ndarray, matrix: np.ndarray, shift: Vector) -> None:
        """A source along u, at the distance 1 / n, is along u - n s after a shift s. Doubt of n becomes doubt of u.

        `matrix` turns the space's coordinates from `before` to `now`.
        """
        space, ranging = self._space, track.ranging
        direction = x, y, z = before.dot(space.unproject(track.filter.point, track.side)).tolist()
        if any(shift) and not space.is_room:
            level = math.hypot(x, y)
            moved = advanced(direction, shift, -ranging.nearness * level)
            track.filter.blur(ranging.doubt * level * abs(x * shift[1] - y * shift[0]))
            ranging.approach(level / (math.hypot(*moved[:2]) + 1e-9) or 1.0)
            direction = advanced((0, 0, 0), moved, math.hypot(x, y, z) / (math.hypot(*moved) + 1e-9))
        turned = np.dot(direction, now)
        track.filter.transform(matrix, space.projection.dot(turned) - matrix.dot(track.filter.point))
        track.side = -1.0 if turned.dot(space.front) < -1e-6 else 1.0
