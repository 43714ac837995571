"""The parts of the picture that seldom change: the array, its dial or its room, trained places, and the state."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product

import numpy as np
from visualization_msgs.msg import Marker

from ..array.directions import to_direction
from ..array.geometry import MicrophoneArray
from ..classification import Place
from ..diagnostics.findings import ERROR, OK, WARN, Finding
from .markers import GREY, LIT, WHITE, Point, above, legible, shape, text
from .view import Extent

LEVELS = {OK: WHITE, WARN: (1.0, 0.7, 0.2), ERROR: (1.0, 0.4, 0.35)}
SMALLEST = 0.24  # A narrower array is enlarged to this share of the reach.
STEP = 5  # The dial is made of arcs of so many degrees.
NAMES = {0: "FRONT", 90: "left", 180: "behind", 270: "right"}


def microphones(frame: str, array: MicrophoneArray, reach: float) -> Marker:
    zoom = max(1.0, SMALLEST * reach / array.aperture)
    size = min(0.05 * reach, max(0.7 * zoom * np.sort(array.distances)[:, 1].min(), 0.015 * reach))
    points = array.centre + zoom * (array.positions - array.centre)
    return shape(frame, ("microphones", 0), Marker.SPHERE_LIST, size, WHITE, points=points)


def dial(frame: str, array: MicrophoneArray, extent: Extent) -> Iterator[Marker]:
    """A ring with a tick every 30 degrees and a pointer to the front. It spans only the side that the array tells."""
    middle, reach = extent
    rim = {angle: reach * to_direction(math.radians(angle), 0.0) for angle in range(0, 360, STEP)}
    rim = {angle: point for angle, point in rim.items() if point[:2] @ array.front[:2] > -0.05 * reach}
    lines = [(point, rim[(angle + STEP) % 360]) for angle, point in rim.items() if (angle + STEP) % 360 in rim]
    lines += [(0.94 * point, point) for angle, point in rim.items() if angle % 30 == 0]
    yield shape(frame, ("dial", 0), Marker.LINE_LIST, 0.008 * reach, GREY, middle, np.concatenate(lines))
    yield _pointer(frame, middle + reach * np.eye(3)[0], reach)
    for angle, name in NAMES.items():
        if angle in rim or not angle:
            at = above(middle + 0.8 * reach * to_direction(math.radians(angle), 0.0), -0.08 * reach)
            yield text(frame, ("dial_labels", angle), name, 0.07 * reach, GREY if angle else WHITE, at)


def room(frame: str, box: np.ndarray, reach: float) -> Iterator[Marker]:
    """The box's edges, and a pointer along x on its floor."""
    corners = [box[choice, [0, 1, 2]] for choice in product((0, 1), repeat=3)]
    edges = [pair for pair in combinations(corners, 2) if np.count_nonzero(pair[0] != pair[1]) == 1]
    yield shape(frame, ("room", 0), Marker.LINE_LIST, 0.006 * reach, GREY, points=np.concatenate(edges))
    front = box[1, 0], box[:, 1].mean(), box[0, 2]
    yield _pointer(frame, front, reach)
    yield text(frame, ("dial_labels", 0), "FRONT", 0.07 * reach, WHITE, (front[0] - 0.2 * reach, *front[1:]))


def _pointer(frame: str, at: Point, reach: float) -> Marker:
    """A flat arrowhead along x. RViz does not shade triangles whose corners have colours."""
    corners = [(0.16, 0, 0), (-0.01, 0.07, 0), (-0.01, -0.07, 0)]
    pointer = shape(frame, ("front", 0), Marker.TRIANGLE_LIST, reach, WHITE, at, corners)
    pointer.colors = [pointer.color] * 3
    return pointer


def progress(frame: str, extent: Extent, share: float | None) -> Iterator[Marker]:
    """A ring round the array that fills clockwise from the front."""
    for id, (filled, colour, width) in enumerate(
        [(1.0, GREY, 0.012), (share, LIT, 0.045)] if share is not None else []
    ):
        arc = 0.38 * extent.reach * to_direction(np.linspace(0, -math.tau * max(filled, 0.01), 49), 0.0)
        yield shape(frame, ("progress", id), Marker.LINE_STRIP, width * extent.reach, colour, extent.middle, arc)


def places(
    frame: str, trained: Mapping[str, Place], array: MicrophoneArray | None, radius: float, lit: str | None
) -> Iterator[Marker]:
    """A block and a name for each place that has a position. `frame` is the array's."""
    reach = Extent.of(array, radius).reach
    for index, (label, place) in enumerate(trained.items()):
        if array and (located := place.located(frame, array.centre, radius)):
            (own_frame, point, _), colour = located, LIT if label == lit else WHITE
            yield shape(own_frame, ("places", index), Marker.CUBE, 0.07 * reach, colour, point)
            name, under = legible(label, 16, 2), above(point, -0.19 * reach)
            yield text(own_frame, ("place_labels", index), name, 0.08 * reach, colour, under)


def state(frame: str, findings: Sequence[Finding], at: Point, reach: float) -> Iterator[Marker]:
    """A caption with the worst of what is wrong, or else with the last of the findings."""
    if worst := max(reversed(findings), key=lambda finding: finding.level, default=None):
        yield text(frame, ("state", 0), legible(str(worst), 64, 5), 0.11 * reach, LEVELS[worst.level], at)
