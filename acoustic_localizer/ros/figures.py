"""The demo's robot and people, as RViz draws them. Sizes are in metres."""

import math
from collections.abc import Iterator

import numpy as np
from visualization_msgs.msg import Marker

from ..simulation import TALKERS, Talker
from .conversions import to_pose
from .markers import Colour, above, shape

HEIGHT = 0.9  # The robot's microphones are so far above the floor.
SHELL, DARK, EYES = (0.5, 0.56, 0.68), (0.1, 0.12, 0.17), (0.35, 1.0, 0.9)
SPEAKING, SILENT, SKIN = (0.35, 0.85, 0.5), (0.36, 0.39, 0.47), (0.87, 0.8, 0.72)


def robot(room: str, head: str) -> Iterator[Marker]:
    """A head with eyes and a nose, which hangs under the microphones, on a body that stands still."""
    parts: list[tuple[str, int, tuple[float, ...], Colour, tuple[float, ...]]] = [
        (room, Marker.CYLINDER, (0.5, 0.5, 0.08), SILENT, (0, 0, 0.04)),
        (room, Marker.CYLINDER, (0.14, 0.14, HEIGHT - 0.3), SILENT, (0, 0, HEIGHT / 2 - 0.15)),
        (head, Marker.CUBE, (0.4, 0.46, 0.3), SHELL, (0, 0, -0.18)),
        (head, Marker.CUBE, (0.08, 0.38, 0.2), DARK, (0.2, 0, -0.16)),
        *((head, Marker.SPHERE, (0.15, 0.15, 0.15), EYES, (0.25, y, -0.1)) for y in (-0.11, 0.11)),
        *((head, Marker.SPHERE, (0.07, 0.07, 0.07), DARK, (0.31, y, -0.1)) for y in (-0.11, 0.11)),
    ]
    return (shape(frame, ("robot", id), *rest) for id, (frame, *rest) in enumerate(parts))  # type: ignore[arg-type]


def people(room: str, talking: list[Talker]) -> Iterator[Marker]:
    """Each faces the robot with the mouth where the sound comes from, and lights up while speaking."""
    for id, talker in enumerate(TALKERS):
        mouth, colour = np.array(above(talker.position, HEIGHT)), SPEAKING if talker in talking else SILENT
        away = np.array([math.cos(talker.azimuth), math.sin(talker.azimuth), 0])
        head, tall = mouth + 0.13 * away, mouth[2] - 0.22
        yield shape(room, ("heads", id), Marker.SPHERE, 0.27, SKIN, above(head, 0.05))
        yield shape(room, ("bodies", id), Marker.CYLINDER, (0.27, 0.27, tall), colour, (*head[:2], tall / 2))
        shoulders = shape(room, ("shoulders", id), Marker.SPHERE, (0.3, 0.5, 0.3), colour)
        shoulders.pose = to_pose((*head[:2], tall - 0.03), away.tolist())
        yield shoulders
