"""From a direction to face to pan and tilt commands."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..config import HeadConfig

# A talker behind the head is about as near to either limit. A swing counts against its goal, by this share of its
# length but no more than this angle, so the head crosses over only when the talker has clearly done so.
SWING_SHARE, SWING_MOST = 0.2, math.radians(30)


class Motion(NamedTuple):
    """Both joints moving evenly from one pan and tilt to another, in radians."""

    origin: np.ndarray
    goal: np.ndarray
    start: float = 0.0
    duration: float = 0.0

    def at(self, time: float) -> np.ndarray:
        progress = (time - self.start) / self.duration if self.duration else 1.0
        return self.origin + min(max(progress, 0.0), 1.0) * (self.goal - self.origin)


class HeadController:
    """Decides when and where to move. Pan is positive to the left and tilt upward, whatever the joints' own signs."""

    def __init__(self, config: HeadConfig) -> None:
        self.config = config
        self._limits = np.radians([config.pan_limits_deg, config.tilt_limits_deg if config.tilts else (0, 0)]).T
        self._rest = np.clip(np.radians(config.rest_deg), *self._limits)
        self._motion: Motion | None = None
        self._measured: np.ndarray | None = None
        self._measured_at = self._heard_at = -math.inf

    def measure(self, angles: np.ndarray, now: float) -> None:
        """Take the joints' real angles. Without them, the head is taken to have followed its commands from rest."""
        self._measured, self._measured_at = angles, now

    def face(self, direction: Sequence[float], now: float) -> Motion | None:
        """The motion toward a direction in the base frame, or None if the head is to carry on as it is."""
        x, y, z = direction
        if not 0 < math.hypot(x, y, z) < math.inf:
            return None
        self._heard_at = now
        current = self._motion.goal if self._motion and now < self._ends() else self._position(now)
        overhead = math.hypot(x, y) < 0.05 * abs(z)  # where azimuth means nothing
        pan = current[0] if overhead else self._pan_toward(math.atan2(y, x), current[0])
        goal = np.clip([pan, math.atan2(z, math.hypot(x, y))], *self._limits)
        known = self._motion or self._measured is not None
        if known and np.abs(goal - current).max() <= math.radians(self.config.dead_band_deg):
            return None
        return self._move(goal, now)

    def idle(self, now: float) -> Motion | None:
        """The motion back to rest, once, when nobody has been heard for long enough."""
        self._heard_at = min(self._heard_at, now)  # the clock may have jumped back
        if self._motion is None or self._motion.goal is self._rest:
            return None
        return self._move(self._rest, now) if 0 < self.config.rest_after <= now - self._heard_at else None

    def forget_motion(self) -> None:
        """The last motion reached no controller."""
        self._motion = None

    def _ends(self) -> float:
        """When the last motion is over, with time for a real head to catch up."""
        assert self._motion
        return self._motion.start + self._motion.duration + 1.0

    def _position(self, now: float) -> np.ndarray:
        if self._measured is not None and abs(now - self._measured_at) < 0.5:
            return self._measured
        return self._motion.at(now) if self._motion else self._rest

    def _pan_toward(self, azimuth: float, current: float) -> float:
        wanted = azimuth + 2 * np.pi * np.array([0, -1, 1])
        reached = np.clip(wanted, *self._limits[:, 0])
        swing = np.abs(reached - current)
        cost = np.abs(reached - wanted) + np.minimum(SWING_SHARE * swing, SWING_MOST) + 1e-6 * swing
        return float(reached[cost.argmin()])

    def _move(self, goal: np.ndarray, now: float) -> Motion:
        origin = self._position(now)
        duration = np.abs(goal - origin).max() / math.radians(self.config.max_speed_deg)
        self._motion = Motion(origin, goal, now, max(float(duration), 0.1))
        return self._motion


def joints(config: HeadConfig) -> tuple[list[str], np.ndarray]:
    """The joints' names, and the sign between each one's position and its pan or tilt."""
    names = [config.pan_joint, config.tilt_joint] if config.tilts else [config.pan_joint]
    return names, np.where([config.invert_pan, config.invert_tilt], -1.0, 1.0)[: len(names)]
