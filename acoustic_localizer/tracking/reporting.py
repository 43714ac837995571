"""From detections to what the user is told: which sources, under which ids, and in which frame."""

import math
from itertools import count

import numpy as np

from ..config import LocalizerConfig
from ..errors import InputError
from ..geometry import MicrophoneArray
from ..report import Report, Source, Vector
from ..search.detection import Detection, logistic
from .attention import Attention
from .space import Space
from .track import Track
from .tracker import Tracker

HOLD = 1.3  # seconds for which a silent source is still reported
FADE = 0.5  # log odds that it loses in each second of silence
THRESHOLD, THRESHOLD_RANGE = 0.0, 8.0  # log odds at a sensitivity of 0.5, and from 0 to 1
ACTIVE = 0.15  # seconds that may pass between the detections of a source that is sounding
TURNING = math.radians(8)  # a second


class Reporter:
    """Tracks are kept in the array's frame and turned when it turns."""

    def __init__(self, array: MicrophoneArray, config: LocalizerConfig, weights: dict[str, np.ndarray]) -> None:
        self.config = config
        self.space = Space(array)
        self.tracker = Tracker(self.space, weights)
        self._attention = Attention()
        self._ids = count(1)
        self._orientation: np.ndarray | None = None
        self._oriented_at = 0.0

    def orient(self, orientation: np.ndarray | None, time: float) -> None:
        """From now on the array's frame is turned by `orientation`, a rotation matrix, from the fixed one."""
        before = self._orientation
        if orientation is not None:
            orientation = np.array(orientation, float)
            if orientation.shape != (3, 3) or not abs(orientation @ orientation.T - np.eye(3)).max() < 1e-3:
                raise InputError(f"an orientation must be a 3 x 3 rotation matrix, not {orientation.tolist()}")
            if before is not None and (before != orientation).any():
                self.tracker.turn(orientation.T @ before)
                if np.linalg.norm(orientation - before) / math.sqrt(2) > TURNING * (time - self._oriented_at):
                    self._attention.turned_at = time
        self._orientation, self._oriented_at = orientation, time

    def report(self, detections: list[Detection], time: float) -> Report:
        config = self.config
        if config.method != "default":
            return self._untracked(detections, time)
        if detections:
            self.tracker.update(detections, time)
            for track in self.tracker.heard:
                track.ignored = self._is_ignored(track.filter.point, track.side)
        threshold = THRESHOLD + THRESHOLD_RANGE * (0.5 - config.sensitivity)
        tracks = [
            track
            for track in self.tracker.tracks
            if time - track.heard < HOLD
            and track.log_odds - FADE * (time - track.heard) > threshold
            and not track.ignored
        ]
        if len(tracks) > 1:
            tracks.sort(key=lambda track: -track.evidence.strength(time))
            del tracks[config.max_sources :]
        sources = [self._source(track, time) for track in tracks]
        target = self._attention.choose(tracks, time, config)
        if target is None:
            return Report(time, sources)
        return Report(time, sources, sources[tracks.index(target)] if target in tracks else self._source(target, time))

    def _untracked(self, detections: list[Detection], time: float) -> Report:
        heard = [detection for detection in detections if not self._is_ignored(detection.point)]
        sources = [
            self._placed(rank, detection.point, 1.0, detection.probability, math.sqrt(detection.variance), 1.0)
            for rank, detection in enumerate(heard[: self.config.max_sources], 1)
        ]
        return Report(time, sources, sources[0] if sources else None)

    def _source(self, track: Track, time: float) -> Source:
        track.id = track.id or next(self._ids)
        point, variance = track.filter.predict(time)
        silence = time - track.heard
        deviation = math.sqrt(track.deviation**2 + variance - track.filter.variance)
        activity = 1.0 if silence < ACTIVE else math.exp(1 - silence / ACTIVE)
        return self._placed(track.id, point, track.side, logistic(track.log_odds - FADE * silence), deviation, activity)

    def _placed(
        self, id: int, point: Vector, side: float, confidence: float, deviation: float, activity: float
    ) -> Source:
        direction, position = self.space.direction(point, side), point if self.space.is_room else None
        if self._orientation is not None:
            direction = tuple((self._orientation @ direction).tolist())
            position = position and tuple((self._orientation @ position).tolist())
        return Source(id, direction, confidence, deviation, activity, position)

    def _is_ignored(self, point: Vector, side: float = 1.0) -> bool:
        sectors = self.config.ignored_sectors_deg
        if not sectors:
            return False
        x, y, _ = self.space.direction(point, side)
        azimuth = math.degrees(math.atan2(y, x))
        return any(
            (azimuth - start) % 360 <= (end - start) % 360 or end - start >= 360
            for start, end in zip(sectors[::2], sectors[1::2])
        )
