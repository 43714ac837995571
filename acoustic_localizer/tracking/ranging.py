"""A source's distance, from its bearings along the array's way. Everything here is on the floor of the fixed frame."""

import math
from typing import NamedTuple

import numpy as np

from ..array.directions import wrap
from ..constants import Tuned

NEARNESS = np.geomspace(0.1, 2.2, 96)  # The candidates for 1 / distance, in which parallax is linear.
USUAL: Tuned[tuple[float, float]] = 0.55, 0.3  # Its mean and deviation before any parallax is seen.
SPACING: Tuned[float] = 0.05  # Bearings within so many metres of their mean place make one station,
TURNED: Tuned[float] = math.radians(12)  # unless the source has moved by this much.
MEMORY: Tuned[float] = 30.0  # Seconds for which a station is kept.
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
MOST_DEVIATION: Tuned[float] = 0.4  # to the deviation, in metres. With more than this there is no fix.
KEEPING: Tuned[float] = 1.5  # The bounds are so many times wider for a fix that is already there.
LEAST_DOUBT: Tuned[float] = 0.02  # The bounds of the deviation of the nearness.
MOST_DOUBT: Tuned[float] = 0.5


class Station(NamedTuple):
    """The bearings from one short stretch of the way."""

    place: complex  # x + j y
    time: float
    azimuth: float
    precision: float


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
        self._stations: list[Station] = []
        self.nearness, self.doubt = USUAL  # The latter is its deviation.
        self._fix: Fix | None = None

    @property
    def fix(self) -> Fix | None:
        """There is none while the latest bearings miss it, since the source has then left."""
        if not self._fix:
            return None
        place, _, azimuth, precision = self._stations[-1]
        miss = math.remainder(azimuth - math.atan2(self._fix.y - place.imag, self._fix.x - place.real), math.tau)
        return self._fix if abs(miss) < TURNED + 2 * precision**-0.5 else None

    def approach(self, factor: float) -> None:
        """The array has come so many times nearer, if the estimate is right. One that is unsure stops short."""
        if self.nearness * factor < NEARNESS[-1] and (factor < 1 or self.doubt < MOST_DOUBT):
            self.nearness, self.doubt = self.nearness * factor, self.doubt * factor**2

    def add(self, x: float, y: float, azimuth: float, precision: float, time: float) -> None:
        """A bearing that was taken from x, y."""
        last = self._stations[-1] if self._stations else Station(complex(math.inf), 0, 0, 0)
        turn, place = math.remainder(azimuth - last.azimuth, math.tau), complex(x, y)
        if abs(place - last.place) < SPACING and abs(turn) < TURNED + precision**-0.5:
            share, total = precision / (last.precision + precision), last.precision + precision
            self._stations[-1] = Station(
                last.place + share * (place - last.place), time, last.azimuth + share * turn, total
            )
            if time - self._stations[0].time < MEMORY:
                return
        else:
            self._stations.append(Station(place, time, azimuth, precision))
        self._stations = [each for each in self._stations[-MOST_STATIONS:] if time - each.time < MEMORY]
        self._solve(*map(np.array, zip(*self._stations)))

    def _solve(self, places: np.ndarray, times: np.ndarray, azimuths: np.ndarray, precisions: np.ndarray) -> None:
        slack, self._fix = KEEPING if self._fix else 1.0, None
        if np.abs(offsets := places - places[-1]).max() < 2 * SPACING:
            return
        ahead, rays, misses, weights, costs = _fitted(offsets, azimuths, BIAS**2 + 1 / precisions)
        belief = costs / SHARED + 2 * np.log1p(((NEARNESS - USUAL[0]) / USUAL[1]) ** 2 / 2) - np.log(NEARNESS)
        best, belief = int(belief.argmin()), np.exp(belief.min() - belief)
        belief /= belief.sum()
        walking = _walking(rays[best], misses[best], weights[best], times) / SHARED
        if max(costs[best] / len(places) / MOST_MISFIT, walking / WALKS) > slack:
            self.nearness, self.doubt = USUAL
            return
        self.nearness = float(belief @ NEARNESS)
        spread = math.sqrt(belief @ (NEARNESS - self.nearness) ** 2)
        self.doubt, parallax = spread + LEAST_DOUBT, np.ptp(np.angle(rays[best] / ahead[best]))
        way = np.interp(np.arange(0, len(places) - 1, 0.1), np.arange(len(places)), rays[best] / NEARNESS[best])
        closest = np.abs(way).min()
        deviation = math.hypot(spread / self.nearness**2, BENDING * closest**2)
        is_clear = len(places) >= LEAST_STATIONS and slack * parallax > LEAST_PARALLAX
        if is_clear and deviation < slack * MOST_DEVIATION and closest > CLOSEST:
            source = places[-1] + belief @ ahead / self.nearness
            self._fix = Fix(float(source.real), float(source.imag), deviation)


def _fitted(offsets: np.ndarray, azimuths: np.ndarray, variances: np.ndarray) -> tuple[np.ndarray, ...]:
    """For each nearness, the direction from the latest station, by iteratively reweighted least squares.

    With it come each station's ray, miss and weight, as (nearness, stations), and the whole cost.
    """
    ahead = np.full((len(NEARNESS), 1), np.exp(1j * azimuths[-1]))
    for _ in range(4):
        rays = ahead - NEARNESS[:, None] * offsets + 1e-6
        misses, slopes = wrap(azimuths - np.angle(rays)), (ahead / rays).real
        weights = (FREEDOM + 1) / (FREEDOM * variances + misses**2)
        turns = (weights * slopes * misses).sum(axis=1) / (weights * slopes**2).sum(axis=1)
        ahead = ahead * np.exp(1j * turns)[:, None]
    costs = (FREEDOM + 1) / 2 * np.log1p(misses**2 / FREEDOM / variances).sum(axis=1)
    return ahead[:, 0], rays, misses, weights, costs


def _walking(rays: np.ndarray, misses: np.ndarray, weights: np.ndarray, times: np.ndarray) -> float:
    """A score test: the cost that a steady velocity would save, beyond what another place would.

    A walk along an array's own steady course looks like a still source at another distance, and no test can tell.
    """
    scale, across = np.sqrt(weights), 1j / rays.conj()
    place = scale[:, None] * np.column_stack([across.real, across.imag])
    models = place, np.hstack([place, place * (times - times.mean())[:, None]])
    still, moving = (model @ np.linalg.lstsq(model, scale * misses, rcond=1e-3)[0] for model in models)
    return float(moving @ moving - still @ still) / 2
