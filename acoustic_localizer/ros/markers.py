"""The shapes that RViz draws. Every marker expires by itself, so a node that dies leaves nothing behind."""

import textwrap
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np
from geometry_msgs.msg import Vector3
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker

from .conversions import to_duration, to_point

Colour = tuple[float, float, float]
Point = Sequence[float] | np.ndarray
WHITE, GREY, LIT = (1.0, 1.0, 1.0), (0.62, 0.66, 0.74), (0.3, 1.0, 0.45)
LASTING = to_duration(2.5)


def rgba(colour: Colour, alpha: float = 1.0) -> ColorRGBA:
    return ColorRGBA(r=colour[0], g=colour[1], b=colour[2], a=float(alpha))


def shape(
    frame: str,
    name: tuple[str, int],
    kind: int,
    size: float | Point,
    colour: Colour,
    at: Point = (0, 0, 0),
    points: Iterable[Point] = (),
    alpha: float = 1.0,
) -> Marker:
    """A marker that moves with `frame`. `name` is its namespace and its id."""
    x, y, z = map(float, size if isinstance(size, Sequence) else [size] * 3)
    marker = Marker(header=Header(frame_id=frame), ns=name[0], id=name[1], type=kind, frame_locked=True)
    marker.scale, marker.color, marker.lifetime = Vector3(x=x, y=y, z=z), rgba(colour, alpha), LASTING
    marker.pose.position, marker.points = to_point(at), [to_point(point) for point in points]
    return marker


def text(frame: str, name: tuple[str, int], words: str, height: float, colour: Colour, at: Point) -> Marker:
    """Words that face the viewer. RViz takes the width of a space from the scale's x."""
    marker = shape(frame, name, Marker.TEXT_VIEW_FACING, (0.55 * height, height, height), colour, at)
    marker.text = words
    return marker


def legible(words: str, width: int, lines: int) -> str:
    """Wrapped, and in the ASCII that is all RViz's font has: accents are dropped, and other letters escaped."""
    letters = "".join(each for each in unicodedata.normalize("NFKD", words) if not unicodedata.combining(each))
    plain = "".join(each if each.isprintable() else " " for each in letters).encode("ascii", "backslashreplace")
    return "\n".join(textwrap.wrap(plain.decode(), width, max_lines=lines, placeholder="..."))


def above(point: Point, height: float) -> Point:
    return point[0], point[1], point[2] + height


def deleted(name: tuple[str, int], frame: str) -> Marker:
    return Marker(header=Header(frame_id=frame), ns=name[0], id=name[1], action=Marker.DELETE)
