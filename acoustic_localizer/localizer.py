"""The pipeline as Python programs use it: samples in, reports out."""

from dataclasses import fields

import numpy as np

from .config import LocalizerConfig
from .errors import InputError
from .pipeline import Pipeline
from .pose import HOME, Pose
from .report import Report


def _pose(orientation: np.ndarray | None, position: np.ndarray | None) -> Pose:
    orientation = HOME.orientation if orientation is None else np.array(orientation, float)
    position = HOME.position if position is None else np.array(position, float)
    if orientation.shape != (3, 3) or not abs(orientation @ orientation.T - HOME.orientation).max() < 1e-3:
        raise InputError(f"an orientation must be a 3 x 3 rotation matrix, not {orientation.tolist()}")
    if np.linalg.det(orientation) < 0:
        raise InputError(f"an orientation must be a rotation, but {orientation.tolist()} also mirrors")
    if position.shape != (3,) or not np.isfinite(position).all():
        raise InputError(f"a position must be x, y and z in metres, not {position.tolist()}")
    return Pose("", position, orientation)


class Localizer(Pipeline):
    """Finds sound sources in a stream of audio."""

    def process(
        self, samples: np.ndarray, orientation: np.ndarray | None = None, position: np.ndarray | None = None
    ) -> list[Report]:
        """Take (samples, channels), integer or float, and return about 31 reports for each second of them.

        `orientation` is the rotation matrix from the array's frame to a fixed one, and `position` is its origin there.
        With either, reports are in that frame. It raises, having taken the samples, whenever they contradict the
        array's geometry.
        """
        pose = None if orientation is None and position is None else _pose(orientation, position)
        reports = [report for result in self.checked(samples, pose) for report in result.reports]
        if reports and reports[0].time <= self.mended_at:
            return [
                Report(each.time, [], None, each.audio) if each.time <= self.mended_at else each for each in reports
            ]
        return reports

    def reconfigure(self, config: LocalizerConfig) -> None:
        """Change the settings that may change in mid-run."""
        for spec in fields(LocalizerConfig):
            if not spec.metadata["live"] and getattr(config, spec.name) != getattr(self.config, spec.name):
                raise InputError(f"{spec.name} cannot be changed in mid-run")
        self.config = config
