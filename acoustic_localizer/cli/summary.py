"""Where the sound in a recording came from, for a person."""

import numpy as np

from ..array.directions import to_angles
from ..array.geometry import MicrophoneArray
from ..report import Report

SAME_DIRECTION, SAME_POSITION = 0.26, 0.5  # a chord of 15 degrees; metres
CELLS = 6  # to the width of a place
MOST_ROWS = 8
LONGEST_STEP = 0.1  # seconds that one report may stand for


class Summary:
    """Time heard in each cell of a fixed lattice, so that memory does not grow with the recording."""

    def __init__(self, array: MicrophoneArray) -> None:
        self._in_room, self._line = array.box is not None, len(array.axes) == 1
        self._reach = SAME_POSITION if self._in_room else SAME_DIRECTION
        # A flat array is unsure of a low talker's elevation, so places are compared by what it measures.
        self._measured = array.projection if len(array.axes) == 2 and not self._in_room else np.eye(3)
        self._cells: dict[tuple[int, ...], list[float]] = {}  # seconds, x, y and z times seconds, first, last
        self._time = 0.0

    def add(self, report: Report) -> None:
        step, self._time, scale = min(report.time - self._time, LONGEST_STEP), report.time, CELLS / self._reach
        for source in report.sources:
            if source.activity >= 0.5:
                x, y, z = source.position or source.direction
                key = round(x * scale), round(y * scale), round(z * scale)
                seconds, sum_x, sum_y, sum_z, first, _ = self._cells.get(key) or (0, 0, 0, 0, self._time, 0)
                sums = sum_x + step * x, sum_y + step * y, sum_z + step * z
                self._cells[key] = [seconds + step, *sums, first, self._time]

    def places(self) -> list[tuple[np.ndarray, float, float, float]]:
        """Each place's mean point, seconds of sound, and first and last times; the most heard first."""
        cells, found = np.array(list(self._cells.values())), []
        while len(cells):
            points = cells[:, 1:4] / cells[:, :1] @ self._measured
            near = np.linalg.norm(points - points[cells[:, 0].argmax()], axis=1) < self._reach
            seconds = cells[near, 0].sum()
            found.append((cells[near, 1:4].sum(axis=0) / seconds, seconds, cells[near, 4].min(), cells[near, 5].max()))
            cells = cells[~near]
        return sorted(found, key=lambda place: -place[1])

    def _where(self, point: np.ndarray) -> dict[str, str]:
        x, y, z = point
        if self._in_room:
            return {"x": f"{x:.2f} m", "y": f"{y:.2f} m", "z": f"{z:.2f} m"}
        azimuth, elevation = np.degrees(to_angles(point)).round(1) + 0.0
        return {"azimuth": f"{azimuth:.1f} deg"} | ({} if self._line else {"elevation": f"{elevation:.1f} deg"})

    def __str__(self) -> str:
        places = self.places()
        if not places:
            return "No source was heard."
        rows = [
            self._where(point) | {"heard for": f"{seconds:.1f} s", "first": f"{first:.1f} s", "last": f"{last:.1f} s"}
            for point, seconds, first, last in places[:MOST_ROWS]
        ]
        lines = ["".join(f"{cell:>12}" for cell in row) for row in [list(rows[0]), *(row.values() for row in rows)]]
        if rest := places[MOST_ROWS:]:
            lines.append(f"and {sum(place[1] for place in rest):.1f} s from {len(rest)} other places")
        return "\n".join(lines)
