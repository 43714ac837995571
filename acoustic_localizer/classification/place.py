"""A labelled place, and the sums that describe its sound."""

import math
import reprlib
import unicodedata
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..pose import HOME, Pose
from ..report import Vector

LONGEST_LABEL = 1_000  # characters


def check_label(label: object) -> str:
    """The label as text, exactly as given."""
    text = "" if label is None else str(label)
    if not text.strip():
        raise InputError("give the place a label, such as 'sofa'")
    if len(text) > LONGEST_LABEL:
        raise InputError(f"a label has at most {LONGEST_LABEL} characters, not {len(text)}")
    if any(unicodedata.category(character) == "Cs" for character in text):
        raise InputError(f"the label {reprlib.repr(text)} is not valid Unicode")
    return text


def to_vector(values: np.ndarray) -> Vector:
    x, y, z = map(float, values)
    return x, y, z


class Statistics(NamedTuple):
    """Sums over the frames with sound from one spot. Two recordings merge by adding them."""

    sums: np.ndarray  # (4, pairs, bins), from `features.stokes_sums`
    moments: np.ndarray  # (3, features, lags), from `paper.moments`
    seconds: float
    located: np.ndarray  # (2, 4): the localizer's directions and positions, each summed with its weight last

    def merge(self, other: "Statistics") -> "Statistics":
        return Statistics._make(mine + theirs for mine, theirs in zip(self, other))  # type: ignore[operator]


@dataclass(frozen=True, eq=False)
class Place:
    """What one label stands for. Coordinates and directions are in the array's frame as it stood in training."""

    label: str
    spots: tuple[Statistics, ...]  # more than one if it was trained from spots that sound different
    coordinates: Vector | None = None  # metres, as the user gave them
    bearing: Vector | None = None  # of unit length, as the user gave it
    pose: Pose | None = None

    @property
    def seconds(self) -> float:
        """Of sound."""
        return float(sum(spot.seconds for spot in self.spots))

    @property
    def measured(self) -> bool:
        """Whether `direction` comes from the localizer."""
        return self.coordinates is None and self.bearing is None

    @property
    def _located(self) -> np.ndarray:
        return max(self.spots, key=lambda spot: spot.seconds).located

    @property
    def direction(self) -> Vector | None:
        toward = np.array(self.bearing or self.coordinates or self._located[0, :3])
        return to_vector(toward / np.linalg.norm(toward)) if toward.any() else None

    def point(self, radius: float = 1.0, centre: np.ndarray | float = 0.0) -> Vector | None:
        """Its coordinates, given or measured, or else the point on its bearing at `radius` from `centre`."""
        if self.measured and self._located[1, 3]:
            return to_vector(self._located[1, :3] / self._located[1, 3])
        return self.coordinates or (self.direction and to_vector(centre + radius * np.array(self.direction)))

    def located(self, frame: str, centre: np.ndarray, radius: float) -> tuple[str, Vector, Vector] | None:
        """Its frame, its point, and the way to it from the array as that stood in training. `frame` is the array's."""
        if (point := self.point(radius, centre)) is None:
            return None
        frame, position, orientation = self.pose or HOME._replace(frame=frame)
        return frame, to_vector(position + orientation @ point), to_vector(orientation @ (point - centre))

    def __str__(self) -> str:
        parts = [f"{self.seconds:.1f} s of sound" + f" from {len(self.spots)} spots" * (len(self.spots) > 1)]
        if self.coordinates:
            parts.append("at ({:g}, {:g}, {:g}) m".format(*self.coordinates))
        elif self.direction:
            azimuth = round(math.degrees(math.atan2(self.direction[1], self.direction[0])))
            parts.append(f"azimuth {azimuth} deg" + " (measured)" * self.measured)
        if self.pose:
            parts.append(f"tied to a pose in {self.pose.frame}")
        return f"{self.label!r}: {', '.join(parts)}"
