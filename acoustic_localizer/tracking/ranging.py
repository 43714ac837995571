"""A source's distance, from its bearings along the array's way. Everything here is on the floor of the fixed frame."""

import math
from typing import NamedTuple

import numpy as np

from ..array.directions import wrap
from ..constants import Tuned

NEARNESS = np.linspace(0.08, 2.2, 64)  # The candidates for 1 / distance, in which parallax is linear.
USUAL: Tuned[tuple[float, float]] = 0.55, 0.3  # Its mean and deviation before any parallax is seen.
SPACING: Tuned[float] = 0.12  # Bearings within so many metres of the way make one station,
TURNED: Tuned[float] = math.radians(12)  # unless the source has moved by this much.
MEMORY: Tuned[float] = 30.0  # Seconds for which a station is kept,
MOST_STATIONS: Tuned[int] = 64
BIAS: Tuned[float] = math.radians(2)  # Reflections move all of a station's bearings by about this much.
FREEDOM: Tuned[int] = 4  # Of the Student's t that stations follow.
SHARED: Tuned[float] = 2.0  # About so many stations in a row share one bias.
LEAST_STATIONS: Tuned[int] = 6
LEAST_PARALLAX: Tuned[float] = math.radians(50)
MOST_MISFIT: Tuned[float] = 0.45  # The mean cost of a station, beyond which the source does not stand still.
WALKS: Tuned[float] = 1.2  # Nor does it if a steady walk costs this much less in all.
CLOSEST: Tuned[float] = 0.8  # Metres. What seems to pass more closely is likelier to be walking the other way.
BENDING: Tuned[float] = 0.03  # A wall can bend all the bearings alike, which adds this times the squared distance
MOST_DEVIATION: Tuned[float] = 0.35  # to the deviation, in metres. With more than this there is no fix.


class Fix(NamedTuple):
    """Where a still source is."""

    x: float
    y: float
    deviation: float  # along the axis on which it is least sure


class Ranging:
    """Bearings-only triangulation over inverse distance (Civera, Davison and Montiel 2008), from the latest station.

    A source at the azimuth a and the nearness n is seen from a station at the offset b along (cos a, sin a) - n b.
    """

    def __init__(self) -> None:
        self._stations: list[list[float]] = []  # Each has x, y, time, azimuth, and the precision of its bearings.
        self.nearness, self.doubt = USUAL  # The latter is its deviation.
        self.fix: Fix | None = None

    def add(self, x: float, y: float, azimuth: float, precision: float, time: float) -> None:
        """A bearing that was taken from x, y."""
        last = self._stations[-1] if self._stations else [math.inf] * 5
        if math.dist(last[:2], (x, y)) < SPACING / 2:
            turn, spread = math.remainder(azimuth - last[3], math.tau), precision**-0.5
            if abs(turn) < TURNED + spread:
                last[4] += precision
                last[2:4] = time, last[3] + turn * precision / last[4]
                if time - self._stations[0][2] < MEMORY:
                    return
        self._stations = [each for each in self._stations[1 - MOST_STATIONS :] if time - each[2] < MEMORY]
        self._stations.append([x, y, time, azimuth, precision])
        self._solve()

    def _solve(self) -> None:
        x, y, times, azimuths, precisions = np.transpose(self._stations)
        offsets, self.fix = (x - x[-1]) + 1j * (y - y[-1]), None
        if np.abs(offsets).max() < SPACING:
            return
        variances, ahead = (
            BIAS**2 + 1 / precisions,
            np.full((len(NEARNESS), 1), np.angle(np.exp(1j * azimuths[-3:]).sum())),
        )
        for _ in range(4):  # For each nearness, the azimuth is found by iteratively reweighted least squares.
            rays = np.exp(1j * ahead) - NEARNESS[:, None] * offsets
            misses, slopes = wrap(azimuths - np.angle(rays)), (np.exp(1j * ahead) / (rays + 1e-6)).real
            weights = (FREEDOM + 1) / (FREEDOM * variances + misses**2)
            ahead = ahead + ((weights * slopes * misses).sum(1) / (weights * slopes**2).sum(1))[:, None]
        costs = (FREEDOM + 1) / 2 * np.log1p(misses**2 / (FREEDOM * variances)).sum(axis=1)
        belief = costs / SHARED + np.log1p(((NEARNESS - USUAL[0]) / USUAL[1]) ** 2 / 2) * 2
        best, belief = int(belief.argmin()), np.exp(belief.min() - belief)
        belief /= belief.sum()
        nearness, distance = belief @ NEARNESS, belief @ (1 / NEARNESS)
        if costs[best] > MOST_MISFIT * len(x) or _walks(rays[best], misses[best], weights[best], times):
            self.nearness, self.doubt = USUAL
            return
        self.nearness, self.doubt = float(nearness), math.sqrt(belief @ (NEARNESS - nearness) ** 2) + 0.02
        deviation = math.hypot(math.sqrt(belief @ (1 / NEARNESS - distance) ** 2), BENDING * distance**2)
        parallax = np.ptp(np.angle(rays[best] * np.exp(-1j * ahead[best])))
        is_clear = len(x) >= LEAST_STATIONS and parallax > LEAST_PARALLAX and deviation < MOST_DEVIATION
        if is_clear and np.abs(rays[best]).min() / NEARNESS[best] > CLOSEST:
            toward = belief @ (np.exp(1j * ahead[:, 0]) / NEARNESS)
            self.fix = Fix(float(x[-1] + toward.real), float(y[-1] + toward.imag), deviation)


def _walks(rays: np.ndarray, misses: np.ndarray, weights: np.ndarray, times: np.ndarray) -> bool:
    """A score test of a steady velocity: how much of the misses it explains beyond what the place does.

    A walk along an array's own steady course looks like a still source at another distance, and no test can tell.
    """
    scale, across = np.sqrt(weights), 1j / (rays.conj() + 1e-6)
    place = scale[:, None] * np.column_stack([across.real, across.imag])
    fits = (
        np.linalg.lstsq(each, scale * misses, rcond=1e-3)[0] @ each.T
        for each in (place, np.hstack([place, place * (times - times.mean())[:, None]]))
    )
    still, walking = (float(fit @ fit) / 2 for fit in fits)
    return (walking - still) / SHARED > WALKS
