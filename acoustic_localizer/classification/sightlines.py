"""Naming a place by geometry, for when the array is away from where it was trained."""

import math
from collections.abc import Sequence

import numpy as np

from ..array.directions import wrap
from ..array.geometry import MicrophoneArray
from ..pose import Pose
from ..report import Report
from .place import Place

DISTANCES = np.geomspace(0.7, 6, 16)  # A place that has only a bearing is at any of these, in metres.
BEARING = math.radians(3.5)  # The deviation of a talker's bearing,
SWAY = 0.12  # and of where somebody at a place stands, in metres.
FITS = 2.7  # A place fits within so many deviations.
VAGUE = math.radians(20)  # A place that may lie anywhere in a wider sector is never named, but still is a rival.
STRANGERS = 0.05  # The density of callers from no trained place, for each radian, against one at each place.
SOUNDING = 0.2  # The least activity of the caller.


def _points(place: Place, array: MicrophoneArray) -> np.ndarray:
    """(distances, 3): where the place may be in its fixed frame. A line's measured bearing may be a mirror image."""
    assert place.pose
    points = np.array([place.point(distance, array.centre) or (np.nan,) * 3 for distance in DISTANCES])
    if place.measured and array.box is None and len(array.axes) == 1:
        points[::2] -= 2 * np.outer((points[::2] - array.centre) @ array.front, array.front)
    return place.pose.position + points @ place.pose.orientation.T


class Sightlines:
    """Compares the caller's ray with the line of sight to each place, in the one angle that the array is sure of."""

    def __init__(self, places: Sequence[Place], array: MicrophoneArray) -> None:
        self._array, self._places = array, [place for place in places if place.pose and place.direction]
        self._points = np.array([_points(place, array) for place in self._places])
        self._frames = np.array([place.pose and place.pose.frame for place in self._places])

    def name(self, report: Report, pose: Pose) -> tuple[str, float] | None:
        """The label and its probability, if exactly one place fits."""
        caller = next((source for source in report.sources if source.activity > SOUNDING), None)
        if not (caller and self._places and np.isfinite(pose.position).all()):
            return None
        sights = self._points - (pose.position + pose.orientation @ self._array.centre)
        misses = wrap(self._angle(sights, pose) - self._angle(np.array(caller.direction), pose))
        deviations = np.hypot(BEARING, SWAY / (np.linalg.norm(sights[..., :2], axis=2) + 1e-3))
        scores = np.where((self._frames == pose.frame)[:, None], np.abs(misses) / deviations, np.inf)
        fitting = np.flatnonzero(scores.min(axis=1) < FITS)
        if len(fitting) != 1 or min(np.ptp(misses[fitting[0], half::2]) for half in (0, 1)) > VAGUE:
            return None
        densities = (np.exp(-(scores**2) / 2) / (math.sqrt(2 * math.pi) * deviations)).mean(axis=1)
        return self._places[fitting[0]].label, float(densities[fitting[0]] / (densities.sum() + STRANGERS))

    def _angle(self, vectors: np.ndarray, pose: Pose) -> np.ndarray:
        """The azimuth, or for a line the angle from its broadside."""
        if self._array.box is not None or len(self._array.axes) > 1:
            return np.arctan2(vectors[..., 1], vectors[..., 0])
        along = vectors @ (pose.orientation @ self._array.axes[0]) / (np.linalg.norm(vectors, axis=-1) + 1e-9)
        return np.arcsin(np.clip(along, -1, 1))
