"""Where one source is. Plain floats are several times faster than numpy for so few numbers."""

import math

import numpy as np

from ..report import Vector
from ..search.detection import Detection

DRIFT = 2e-5  # variance a second of a source that stands still
ACCELERATION = 0.05  # variance a second of the velocity of one that walks
PACE = 0.06  # variance of a new source's velocity: 14 degrees a second
COAST = 0.8  # seconds for which a velocity is trusted
SWITCH = 0.08  # starts and stops a second
MEMORY = 20.0  # seconds over which a still source's direction is averaged
RESTLESS = 5.0  # times a second that the average of a walking one is forgotten
COURSE = 0.8  # seconds over which velocity is averaged into a course
COASTING = 0.01  # variance a second of a source that is taken to keep its course
WALKING = 0.2  # the share of new sources that move


def toward(start: Vector, end: Vector, share: float) -> Vector:
    (x, y, z), (u, v, w) = start, end
    return x + share * (u - x), y + share * (v - y), z + share * (w - z)


def advanced(start: Vector, velocity: Vector, seconds: float) -> Vector:
    (x, y, z), (u, v, w) = start, velocity
    return x + seconds * u, y + seconds * v, z + seconds * w


class MotionFilter:
    """Two Kalman filters, one for a still source and one with a velocity, each with the same variance on every axis.

    How well each predicts gives the probability that the source moves. That mixes the moving filter's point with an
    average, over the source's life, of the points that echoes bias least.
    """

    def __init__(self, detection: Detection, time: float) -> None:
        self.point = self._average = detection.unbiased or detection.point
        self._still = self._moving = detection.point
        self._worth, variance = detection.worth * detection.probability, detection.variance
        self._velocity: Vector = (0.0, 0.0, 0.0)
        self.course = self._velocity
        self.variance = self._still_variance = variance
        self._covariance = variance, 0.0, PACE  # of the moving point, between it and the velocity, of the velocity
        self.walking = WALKING  # the probability that it moves
        self.time = time

    def predict(self, time: float) -> tuple[Vector, float]:
        """The point at `time`, and its variance."""
        elapsed = time - self.time
        ahead = COAST * elapsed / (COAST + elapsed)
        growth = DRIFT * elapsed + self.walking * ahead * (ahead * self._covariance[2] + ACCELERATION * elapsed**2 / 3)
        return advanced(self.point, self._velocity, self.walking * ahead), self.variance + growth

    def update(self, detection: Detection, weight: float, time: float) -> None:
        """Take in a measurement that is this source's with probability `weight`."""
        elapsed, self.time = time - self.time, time
        ahead, switched = COAST * elapsed / (COAST + elapsed), min(SWITCH * elapsed, 0.1)
        walking = self.walking + switched * (1 - 2 * self.walking)
        stopped = switched * self.walking / (1 - walking)
        moving = advanced(self._moving, self._velocity, ahead)
        spread, shared, pace = self._covariance
        noise = ACCELERATION * ahead
        spread += ahead * (2 * shared + ahead * (pace + noise / 3))
        shared += ahead * (pace + noise / 2)
        pace += noise
        still = toward(self._still, moving, stopped)
        still_spread = self._still_variance + DRIFT * elapsed
        still_spread += stopped * (spread - still_spread + (1 - stopped) * math.dist(self._still, moving) ** 2 / 2)

        point, variance = detection.point, detection.variance / weight
        still_total, total = still_spread + variance, spread + variance
        misses = math.dist(point, still) ** 2 / still_total - math.dist(point, moving) ** 2 / total
        odds = walking / (1 - walking) * still_total / total * math.exp(max(min(misses / 2, 1.5), -1.5))
        self.walking = min(odds / (1 + odds), 0.999)

        self._still, self._still_variance = (
            toward(still, point, still_spread / still_total),
            still_spread * variance / still_total,
        )
        self._moving = toward(moving, point, spread / total)
        self._velocity = advanced(advanced(self._velocity, point, shared / total), moving, -shared / total)
        self._covariance = spread * variance / total, shared * variance / total, pace - shared * shared / total
        self._worth = (
            self._worth * math.exp(-elapsed * (1 / MEMORY + RESTLESS * self.walking**2)) + weight * detection.worth
        )
        self._average = toward(self._average, detection.unbiased or point, weight * detection.worth / self._worth)
        self.point = toward(self._average, self._moving, self.walking)
        self.course = toward(
            self.course, advanced((0, 0, 0), self._velocity, self.walking), elapsed / (COURSE + elapsed)
        )
        self.variance = self._still_variance + self.walking * (self._covariance[0] - self._still_variance)

    def coast(self, time: float) -> None:
        """Keep to the course, with no measurement."""
        elapsed, self.time = time - self.time, time
        self.point = self._still = self._moving = self._average = advanced(self.point, self.course, elapsed)
        self._velocity = self.course
        spread, shared, pace = self._covariance
        self._covariance = spread + COASTING * elapsed, shared, pace
        self.variance += COASTING * elapsed

    def turn(self, matrix: np.ndarray, shift: np.ndarray) -> None:
        """Change coordinates: points become `matrix @ point + shift`."""
        turned = np.array([self._still, self._moving, self._average, self.point, self._velocity, self.course])
        turned = turned @ matrix.T
        turned[:4] += shift
        self._still, self._moving, self._average, self.point, self._velocity, self.course = map(tuple, turned.tolist())
