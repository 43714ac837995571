"""The coordinates in which sources are searched for and tracked, which are those that the array can measure."""

import math

import numpy as np

from ..constants import Baked
from ..report import Vector
from .geometry import MicrophoneArray

# Floors and tables bend a flat array's elevation, so this share of a squared radial distance is forgiven.
RADIAL_SLACK: Baked[float] = 0.7
# The length or area over which a false detection may fall: on a line, a disc or a sphere, and on a room's floor.
EXTENTS: Baked[tuple[float, ...]] = 2.2, 3.8 * math.sqrt(1 - RADIAL_SLACK), 4 * math.pi, 40.0


class Space:
    """A point is a position in a room, or else a slowness vector, in units of 1 / (the speed of sound).

    That is the direction to the source, projected on the array's line or plane; for a solid array, the whole of it.
    """

    def __init__(self, array: MicrophoneArray) -> None:
        self.is_room = array.box is not None
        self.is_disc, self.is_sphere = (not self.is_room and len(array.axes) == rank for rank in (2, 3))
        self.dimensions = 2 if self.is_room else min(len(array.axes), 2)
        # This is the top of a Gaussian of unit variance, over the density of an even spread.
        self.density = EXTENTS[-1 if self.is_room else len(array.axes) - 1] / (2 * math.pi) ** (self.dimensions / 2)
        self.front: Vector = (0.0, 0.0, 0.0) if self.is_room else tuple(array.front.tolist())
        self.projection = np.eye(3) if self.is_room else array.projection
        self.has_body = array.on_a_body
        self.aperture, self._centre = array.aperture, array.centre.tolist()

    def separation(self, first: Vector, second: Vector) -> float:
        """The square of the distance that matters in telling two points apart."""
        distance, radial = math.dist(first, second), math.hypot(*first) - math.hypot(*second) if self.is_disc else 0.0
        return distance * distance - RADIAL_SLACK * radial * radial

    def unproject(self, point: Vector, side: float = 1.0) -> Vector:
        """u + side sqrt(1 - |u|^2) n: the unmeasured part restored, toward the front n or, for -1, away from it."""
        (x, y, z), (nx, ny, nz) = point, self.front
        left = 1 - x * x - y * y - z * z
        rest = side * math.sqrt(left) if left > 0 else 0.0
        return x + rest * nx, y + rest * ny, z + rest * nz

    def direction(self, point: Vector, side: float = 1.0) -> Vector:
        """The unit vector from the array's centre."""
        x, y, z = (a - b for a, b in zip(point, self._centre)) if self.is_room else self.unproject(point, side)
        length = math.hypot(x, y, z)
        return (x / length, y / length, z / length) if length else (1.0, 0.0, 0.0)
