"""The sources of the moment, drawn in a terminal."""

import math
import shutil
import sys

from ..report import Report

RADIUS = 7  # rows; a character is about half as wide as it is high
PERIOD = 0.09  # seconds between drawings


def draw(report: Report) -> list[str]:
    """The array from above, with forward up: a ray to each source, which ends in its id's last digit."""
    rows = [[" "] * (4 * RADIUS + 1) for _ in range(2 * RADIUS + 1)]

    def put(azimuth: float, reach: float, mark: str) -> None:
        rows[round(RADIUS - reach * math.cos(azimuth))][round(2 * (RADIUS - reach * math.sin(azimuth)))] = mark

    for step in range(36):
        put(math.radians(10 * step), RADIUS, ".")
    for source in reversed(report.sources):
        for reach in range(1, RADIUS):
            put(source.azimuth, reach, "*" if source.activity >= 0.5 else ".")
        put(source.azimuth, RADIUS, str(source.id % 10))
    put(0, 0, "+")
    notes = [
        f"{source.id:>3}: {math.degrees(source.azimuth):4.0f} deg, {math.degrees(source.elevation):3.0f} up  "
        + "#" * round(10 * source.confidence)
        for source in report.sources
    ] or ["  quiet"]
    notes += [""] * len(rows)
    lines = [
        f"{'90' * (number == RADIUS):>3} {''.join(row)} {'-90' * (number == RADIUS):<3}{notes[number]}"
        for number, row in enumerate(rows)
    ]
    indent = " " * (2 * RADIUS + 3)
    return [f"{indent} 0 (+x)", *lines, f"{indent}180"]


class Compass:
    """Draws over its last drawing. The cursor rests above it, so that other messages push it down."""

    def __init__(self) -> None:
        self._due = 0.0

    def add(self, report: Report) -> None:
        if report.time >= self._due:
            self._due = report.time + PERIOD
            columns, rows = shutil.get_terminal_size()
            lines = [line[: columns - 1] for line in draw(report)[: max(rows - 1, 1)]]
            sys.stdout.write("".join(f"{line}\x1b[K\n" for line in lines) + f"\x1b[J\x1b[{len(lines)}A")
            sys.stdout.flush()

    def clear(self) -> None:
        sys.stdout.write("\r\x1b[J")
