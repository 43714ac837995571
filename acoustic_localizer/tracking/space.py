"""The coordinates in which sources are tracked, which are those that the array can measure."""

import math

import numpy as np

from ..geometry import MicrophoneArray
from ..report import Vector
from .filter import advanced

RADIAL_SLACK = 0.7  # a flat array's errors lie mostly along the radius, as floors and tables bend the elevation


class Space:
    """A point is a position in a room, a unit vector for a solid array, or else its shadow on the plane or line."""

    def __init__(self, array: MicrophoneArray) -> None:
        self.is_room = array.box is not None
        self.dimensions = 2 if self.is_room else min(len(array.axes), 2)
        self.is_sphere = not self.is_room and len(array.axes) == 3
        self.is_disc = not self.is_room and len(array.axes) == 2
        extent = 40.0 if self.is_room else [2.2, 3.8 * math.sqrt(1 - RADIAL_SLACK), 4 * math.pi][len(array.axes) - 1]
        self.density = extent / (2 * math.pi) ** (self.dimensions / 2)  # of a unit Gaussian's top, over an even spread
        self.front: Vector = (0.0, 0.0, 0.0) if self.is_room else tuple(array.front.tolist())
        self.shadow = np.eye(3) if self.is_room else array.shadow
        self._centre: Vector = tuple(array.centre.tolist())
        self.traits = [math.log(array.aperture / 0.1) * (not self.is_room), self.dimensions - 1, self.is_sphere]

    def separation(self, first: Vector, second: Vector) -> float:
        """The square of the distance that matters in telling two points apart."""
        square = math.dist(first, second) ** 2
        if self.is_disc:
            return square - RADIAL_SLACK * (math.hypot(*first) - math.hypot(*second)) ** 2
        return square

    def lift(self, point: Vector, side: float = 1.0) -> Vector:
        """The point with its unmeasured part restored, on the front of the array or, for a `side` of -1, behind."""
        (x, y, z), (fx, fy, fz) = point, self.front
        rest = side * math.sqrt(max(1 - x * x - y * y - z * z, 0))
        return x + rest * fx, y + rest * fy, z + rest * fz

    def direction(self, point: Vector, side: float = 1.0) -> Vector:
        x, y, z = advanced(point, self._centre, -1) if self.is_room else self.lift(point, side)
        length = math.hypot(x, y, z)
        return (x / length, y / length, z / length) if length else (1.0, 0.0, 0.0)
