"""The sources in the picture: who sounds from where, how sure that is, and who is the target."""

import math
from collections.abc import Iterator

import numpy as np
from visualization_msgs.msg import Marker

from ..array.directions import to_angles
from ..report import Report, Source
from ..tracking.attention import VOICE
from .conversions import to_duration, to_point
from .ears import Viewpoint
from .markers import Colour, Point, above, rgba, shape, text

TARGET, TALKER, SOUND = (1.0, 0.78, 0.15), (0.3, 0.85, 1.0), (0.85, 0.6, 1.0)
BRIEF = to_duration(0.5)
DEVIATIONS = 2  # The cone and the disc span so many standard deviations,
WIDEST = math.radians(45)  # and the cone at most this much to each side.
STEEP = 35  # A label gives an elevation of more than so many degrees.
LETTER = 0.075  # The height of a line of text, as a share of the reach.


def _whereabouts(source: Source, viewpoint: Viewpoint) -> str:
    """From the array's own front, or a room's coordinates."""
    if source.position and viewpoint.is_room:
        return "x {:.1f}, y {:.1f} m".format(*source.position)
    left, up = (round(math.degrees(angle)) for angle in to_angles(source.direction @ viewpoint.orientation))
    parts = [f"{abs(left)} deg {'left' if left > 0 else 'right'}" if left else "straight ahead"]
    if abs(up) > STEEP:
        parts.append(f"{abs(up)} {'up' if up > 0 else 'down'}")
    if source.position:
        parts.append(f"{math.dist(source.position, viewpoint.centre):.1f} m")
    return ", ".join(parts)


def caption(source: Source, is_target: bool, viewpoint: Viewpoint) -> str:
    sureness = f"{min(source.confidence, 0.99):.0%} sure" if source.activity > 0.1 else "silent"
    what = f"{'voice' if source.voice >= VOICE else 'sound'} {source.id}, {sureness}" if source.id else "held"
    return "\n".join(["TARGET"] * is_target + [what, _whereabouts(source, viewpoint)])


class SourceMarkers:
    """An arrow, its uncertainty and a label for each source. They are kept, since a Marker is slow to make."""

    def __init__(self) -> None:
        self._kept: dict[tuple[int, bool], tuple[Marker, Marker, Marker]] = {}

    def __call__(self, report: Report, viewpoint: Viewpoint, reach: float) -> Iterator[Marker]:
        """The target is drawn even while it is silent, and so no source."""
        sources = {each.id: each for each in filter(None, [report.target, *report.sources])}
        before, self._kept = self._kept, {}
        labels: list[Point] = []
        for id, source in sorted(sources.items()):
            key, is_target = (id, bool(source.position)), bool(report.target and report.target.id == id)
            arrow, doubt, label = self._kept[key] = before.get(key) or self._made(*key, reach)
            colour: Colour = TARGET if is_target else TALKER if source.voice >= VOICE else SOUND
            strength, tip = 0.4 + 0.6 * source.activity, viewpoint.point(source)
            start = above(tip, 0.3 * reach) if viewpoint.is_room and source.position else viewpoint.centre
            arrow.points, arrow.color = [to_point(start), to_point(tip)], rgba(colour, strength)
            arrow.scale.x = reach * (0.032 if is_target else 0.024)
            self._spread(doubt, source, viewpoint)
            doubt.color, label.color = rgba(colour, 0.2 * strength), rgba(colour, 0.3 + 0.7 * strength)
            labels.append(_clear_of(labels, self._beside(source, viewpoint, start, reach), reach))
            label.text, label.pose.position = caption(source, is_target, viewpoint), to_point(labels[-1])
            arrow.header.frame_id = doubt.header.frame_id = label.header.frame_id = viewpoint.frame
            yield from (arrow, doubt, label)

    @staticmethod
    def _made(id: int, is_placed: bool, reach: float) -> tuple[Marker, Marker, Marker]:
        markers = (
            shape("", ("sources", id), Marker.ARROW, (0, 0.085 * reach, 0.14 * reach), TALKER),
            shape("", ("uncertainty", id), Marker.CYLINDER if is_placed else Marker.ARROW, 0.002 * reach, TALKER),
            text("", ("source_labels", id), "", LETTER * reach, TALKER, (0, 0, 0)),
        )
        for marker in markers:
            marker.lifetime = BRIEF
        return markers

    @staticmethod
    def _spread(doubt: Marker, source: Source, viewpoint: Viewpoint) -> None:
        """A disc round a position. Round a bearing it is a cone, an arrow to the array that is all head."""
        if source.position:
            doubt.pose.position = to_point(source.position)
            doubt.scale.x = doubt.scale.y = 2.0 * DEVIATIONS * (source.position_deviation or 0.01)
        else:
            doubt.points = [to_point(viewpoint.point(source)), to_point(viewpoint.centre)]
            doubt.scale.y = 2 * viewpoint.radius * math.tan(min(max(DEVIATIONS * source.deviation, 0.01), WIDEST))
            doubt.scale.z = 0.999 * viewpoint.radius

    @staticmethod
    def _beside(source: Source, viewpoint: Viewpoint, start: Point, reach: float) -> Point:
        """Over a room's arrow, and otherwise just clear of the glow, so in view however far the source is."""
        if viewpoint.is_room:
            return above(start, 0.22 * reach)
        x, y, z = 1.25 * np.array(source.direction)
        return viewpoint.centre + reach * np.array([x, y, min(z + 0.48, 1.2)])


def _clear_of(others: list[Point], point: Point, reach: float) -> Point:
    """The point, lowered beneath the labels that it would be printed over."""
    for other in others:
        if math.dist(point[:2], other[:2]) < 0.55 * reach:
            point = point[0], point[1], min(point[2], other[2] - 0.7 * reach)
    return point
