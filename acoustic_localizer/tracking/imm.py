"""Where one source is. Vectors are tuples, since plain floats are several times faster than numpy for so few."""

import math

import numpy as np

from ..constants import Tuned
from ..report import Vector
from ..search.detection import Detection

DRIFT: Tuned[float] = 2e-5  # The variance that a still source's point gains each second.
ACCELERATION: Tuned[float] = 0.05  # The variance that a moving source's velocity gains each second.
# A source that has lately moved fast is likelier to turn, stop and start. Its agility is its mean squared speed,
AGILITY_TIME: Tuned[float] = 3.0  # over so many seconds.
AGILE_ACCELERATION: Tuned[float] = 1.2  # Each unit of it adds so much to the acceleration,
AGILE_SWITCH: Tuned[float] = 5.0  # and so much to the rate of switching.
AGILE_LAG: Tuned[float] = 1.0  # Such a source may have been turning for so many seconds before the filter shows it.
FIRST_VELOCITY: Tuned[float] = 0.06  # The variance of a new source's velocity, which is 14 degrees a second.
FIRST_MOVING: Tuned[float] = 0.2  # The share of new sources that move.
HORIZON: Tuned[float] = 0.8  # A velocity is extrapolated for at most so many seconds.
SWITCH_RATE: Tuned[float] = 0.08  # Sources start or stop so many times a second,
MOST_SWITCH: Tuned[float] = 0.1  # but with at most this probability between two detections.
MOST_LOG_RATIO: Tuned[float] = 1.5  # One detection, which may be an outlier, moves the models' log odds this far.
AVERAGE_TIME: Tuned[float] = 20.0  # Seconds over which a still source's point is averaged.
RESTLESS: Tuned[float] = 6.0  # A moving source's average is forgotten so many times a second.
STALE_AVERAGE: Tuned[float] = 0.02  # So is that of any source, for each shift of this much that was not measured.
COURSE_TIME: Tuned[float] = 0.8  # Seconds over which velocity is averaged into a course.
COASTING: Tuned[float] = 0.01  # The variance gained each second by a source that is taken to keep its course.


def toward(start: Vector, end: Vector, share: float) -> Vector:
    (x, y, z), (u, v, w) = start, end
    return x + share * (u - x), y + share * (v - y), z + share * (w - z)


def advanced(start: Vector, velocity: Vector, seconds: float) -> Vector:
    (x, y, z), (u, v, w) = start, velocity
    return x + seconds * u, y + seconds * v, z + seconds * w


class ImmFilter:
    """An interacting multiple model filter (Blom and Bar-Shalom 1988), with the same variances on every axis.

    One Kalman filter has a still point with the variance P. The other has a moving point and its velocity, with the
    covariance P_xx, P_xv, P_vv. The estimate mixes the moving point, by the probability mu of that mode, with an
    average over the source's life of the points that reflections bias least.
    """

    def __init__(self, detection: Detection, time: float) -> None:
        self.point = self._average = detection.unbiased or detection.point
        self._still = self._moving = detection.point
        self._velocity: Vector = (0.0, 0.0, 0.0)
        self.course = self._velocity
        self.variance = self._p = self._p_xx = detection.variance
        self._p_xv, self._p_vv = 0.0, FIRST_VELOCITY
        self._worth = detection.worth * detection.probability
        self.mu, self.agility, self.time, self._blur = FIRST_MOVING, 0.0, time, 0.0

    def extrapolate(self, time: float) -> tuple[Vector, float]:
        """The point at `time`, and its variance."""
        elapsed = time - self.time
        dt = HORIZON * elapsed / (HORIZON + elapsed)
        (x, y, z), (u, v, w), ahead = self.point, self._velocity, self.mu * dt
        growth = DRIFT * elapsed + ahead * (dt * self._p_vv + ACCELERATION * elapsed * elapsed / 3)
        growth += AGILE_ACCELERATION * self.agility * dt * dt * (dt + AGILE_LAG)
        return (x + ahead * u, y + ahead * v, z + ahead * w), self.variance + growth

    def update(self, detection: Detection, weight: float, time: float) -> None:
        """Take in a measurement that is this source's with probability `weight`, which widens its variance."""
        elapsed, self.time, variance = time - self.time, time, detection.variance / weight
        self._blur = 0.0
        self._predict(elapsed)
        self._mix(elapsed)
        self._weigh_modes(detection.point, variance)
        self._correct(detection.point, variance)
        self._combine(detection.unbiased or detection.point, weight * detection.worth, elapsed)

    def _predict(self, elapsed: float) -> None:
        """x += v dt and P = F P F^T + Q, for F = [[1, dt], [0, 1]] and Q = q [[dt^3 / 3, dt^2 / 2], [dt^2 / 2, dt]]."""
        dt = HORIZON * elapsed / (HORIZON + elapsed)
        q_dt = (ACCELERATION + AGILE_ACCELERATION * self.agility) * dt
        self._moving = advanced(self._moving, self._velocity, dt)
        self._p_xx += dt * (2 * self._p_xv + dt * (self._p_vv + q_dt / 3))
        self._p_xv += dt * (self._p_vv + q_dt / 2)
        self._p_vv += q_dt
        self._p += DRIFT * elapsed

    def _mix(self, elapsed: float) -> None:
        """The still filter takes on the moving one's state, as far as a source that is still now has just stopped."""
        switched = min((SWITCH_RATE + AGILE_SWITCH * self.agility) * elapsed, MOST_SWITCH)
        mu = self.mu + switched * (1 - 2 * self.mu)
        stopped, self.mu = switched * self.mu / (1 - mu), mu
        self._p += stopped * (self._p_xx - self._p + (1 - stopped) * math.dist(self._still, self._moving) ** 2 / 2)
        self._still = toward(self._still, self._moving, stopped)

    def _weigh_modes(self, z: Vector, r: float) -> None:
        """The odds of moving grow by N(z; moving, P_xx + r) / N(z; still, P + r), in two dimensions."""
        s_still, s_moving = self._p + r, self._p_xx + r
        exponent = (math.dist(z, self._still) ** 2 / s_still - math.dist(z, self._moving) ** 2 / s_moving) / 2
        ratio = s_still / s_moving * math.exp(max(min(exponent, MOST_LOG_RATIO), -MOST_LOG_RATIO))
        self.mu = min(self.mu * ratio / (self.mu * ratio + 1 - self.mu), 0.999)

    def _correct(self, z: Vector, r: float) -> None:
        """x += K (z - x) and P -= K H P, with the gain K = P H^T / (H P H^T + r)."""
        k, k_x, k_v = self._p / (self._p + r), self._p_xx / (self._p_xx + r), self._p_xv / (self._p_xx + r)
        self._velocity = advanced(self._velocity, advanced(z, self._moving, -1), k_v)
        self._still, self._moving = toward(self._still, z, k), toward(self._moving, z, k_x)
        self._p, self._p_xx, self._p_xv, self._p_vv = k * r, k_x * r, k_v * r, self._p_vv - k_v * self._p_xv

    def _combine(self, unbiased: Vector, worth: float, elapsed: float) -> None:
        self._worth = self._worth * math.exp(-elapsed * (1 / AVERAGE_TIME + RESTLESS * self.mu**2)) + worth
        self._average = toward(self._average, unbiased, worth / self._worth)
        self.point = toward(self._average, self._moving, self.mu)
        self.variance = self._p + self.mu * (self._p_xx - self._p)
        self.course = toward(
            self.course, advanced((0, 0, 0), self._velocity, self.mu), elapsed / (COURSE_TIME + elapsed)
        )
        self.agility += (math.hypot(*self.course) ** 2 - self.agility) * elapsed / (AGILITY_TIME + elapsed)

    def blur(self, shift: float) -> None:
        """The point may have moved by about this much, the same way as it may have since the last measurement."""
        growth, self._blur = shift * (2 * self._blur + shift), self._blur + shift
        self._p, self._p_xx, self.variance = self._p + growth, self._p_xx + growth, self.variance + growth
        self._worth *= math.exp(-shift / STALE_AVERAGE)

    def coast(self, time: float) -> None:
        """Keep to the course, with no measurement."""
        elapsed, self.time = time - self.time, time
        self.point = self._still = self._moving = self._average = advanced(self.point, self.course, elapsed)
        self._velocity = self.course
        self._p_xx += COASTING * elapsed
        self.variance += COASTING * elapsed

    def transform(self, matrix: np.ndarray, shift: np.ndarray) -> None:
        """Change coordinates: points become `matrix @ point + shift`."""
        turned = (
            np.array([self._still, self._moving, self._average, self.point, self._velocity, self.course]) @ matrix.T
        )
        turned[:4] += shift
        self._still, self._moving, self._average, self.point, self._velocity, self.course = map(tuple, turned.tolist())
