"""From detections to what the user is told: which sources, under which ids, and in which frame."""

import math
from itertools import count

from ..array.directions import to_direction
from ..array.geometry import MicrophoneArray
from ..array.space import Space
from ..config import LocalizerConfig
from ..constants import SPEED_OF_SOUND, Baked, Tuned
from ..pose import Pose
from ..report import Report, Source, Vector
from ..search.detection import Detection, logistic
from ..weights import Weights
from .attention import Attention
from .egomotion import Egomotion
from .imm import advanced
from .track import Track
from .tracker import Tracker

HOLD: Baked[float] = 1.4  # Seconds for which a silent source is still reported.
FADE: Tuned[float] = 0.5  # The log odds that it loses in each second of silence.
SENSITIVITY_RANGE: Tuned[float] = 8.0  # The threshold of log odds falls by this much from a sensitivity of 0 to 1.
ACTIVE: Tuned[float] = 0.15  # Seconds that may pass between the detections of a source that is sounding.
ROOM_DEVIATION: Tuned[float] = 0.1  # Metres. No position in a room is surer than this.
BENEFIT: Tuned[float] = 3.0  # Seconds for which a source lives on detections that may be echo.
HELD_WITHIN: Tuned[float] = math.radians(15)  # A source this near a held bearing is the target.


def _is_within(sectors: tuple[float, ...], direction: Vector) -> bool:
    azimuth = math.degrees(math.atan2(direction[1], direction[0]))
    return any(
        (azimuth - start) % 360 <= (end - start) % 360 or end - start >= 360
        for start, end in zip(sectors[::2], sectors[1::2])
    )


class Reporter:
    def __init__(self, array: MicrophoneArray, weights: Weights, voices: Weights) -> None:
        """The weights are those of the judge, and of the network that listens for speech."""
        self.space, self._scale = Space(array.in_air), array.speed_of_sound / SPEED_OF_SOUND
        self._motion, self._ids = Egomotion(array, self.space), count(1)
        self.tracker, self._attention = Tracker(self.space, self._motion, weights, voices), Attention(self._motion)
        self.heard: list[Track] = []  # The tracks that the latest detections went to.
        # A flat array cannot tell above from below, so its target is level unless the user has said which.
        self._levels = self.space.is_disc and array.facing is None and self.space.front[2] > 0.2

    def forget(self) -> None:
        """What was heard so far says nothing of what comes."""
        self.tracker.tracks, self._attention.target = [], None

    def place(self, pose: Pose | None, time: float) -> None:
        """Report in the pose's fixed frame from now on, or without one in the array's."""
        if not self._motion.place(pose, time, self.tracker.tracks):
            self.forget()

    def admits(self, detection: Detection, may_be_echo: bool, time: float) -> bool:
        """What may be the robot's own echo begins no source, and keeps a known one going only for a while."""
        if not ((track := self.tracker.associate(detection, time)[0]) and track.id):
            return not may_be_echo
        track.doubted_since = min(track.doubted_since, time) if may_be_echo else math.inf
        return time - track.doubted_since < BENEFIT

    def report(self, detections: list[Detection], time: float, config: LocalizerConfig) -> Report:
        if config.method != "default":
            return self._untracked(detections, time, config)
        self.tracker.held_id = config.held_id
        self.heard = self.tracker.update(detections, time) if detections else []
        for track in self.heard:
            track.ignored = self._is_ignored(config, track.filter.point, track.side)
        tracks, threshold = [], SENSITIVITY_RANGE * (0.5 - config.sensitivity)
        for track in self.tracker.tracks:
            if (
                (silence := time - track.heard) < HOLD
                and track.log_odds - FADE * silence > threshold
                and not (track.ignored or track.succeeded or track.on_trial)
            ):
                tracks.append(track)
        if len(tracks) > 1:
            tracks = sorted(tracks, key=lambda track: -track.evidence.strength(time))[: config.max_sources]
        sources = [self._source(track, time) for track in tracks]
        held = self.tracker.held() if config.held_id else None
        if config.held_bearing_deg and not held:
            return Report(time, sources, self._at_bearing(sources, *config.held_bearing_deg))
        if (target := self._attention.choose(tracks, held, time, config)) is None:
            return Report(time, sources)
        faced = sources[tracks.index(target)] if target in tracks else self._source(target, time)
        return Report(time, sources, self._faceable(faced))

    def _untracked(self, detections: list[Detection], time: float, config: LocalizerConfig) -> Report:
        heard = [detection for detection in detections if not self._is_ignored(config, detection.point)]
        sources = []
        for rank, (point, probability, variance, *_) in enumerate(heard[: config.max_sources], 1):
            position, spread = self._in_room(point, variance) if self.space.is_room else (None, None)
            sources.append(
                Source(rank, self._direction(point), probability, math.sqrt(variance), 1.0, position, 1.0, spread)
            )
        if config.held_bearing_deg:
            return Report(time, sources, self._at_bearing(sources, *config.held_bearing_deg))
        return Report(time, sources, self._faceable(sources[0]) if sources else None)

    def _source(self, track: Track, time: float) -> Source:
        track.id, silence = track.id or next(self._ids), time - track.heard
        point, variance = track.filter.extrapolate(time)
        direction = self._direction(point, track.side)
        deviation = math.sqrt(track.deviation**2 + variance - track.filter.variance)
        confidence = logistic(track.log_odds - FADE * silence)
        activity = 1.0 if silence < ACTIVE else math.exp(1 - silence / ACTIVE)
        position, spread = self._in_room(point, variance) if self.space.is_room else self._ranged(track, direction)
        return Source(track.id, direction, confidence, deviation, activity, position, track.voice, spread)

    def _direction(self, point: Vector, side: float = 1.0) -> Vector:
        direction, pose = self.space.direction(point, side), self._motion.pose
        return tuple((pose.orientation @ direction).tolist()) if pose else direction

    def _in_room(self, point: Vector, variance: float) -> tuple[Vector, float]:
        position, pose = advanced((0, 0, 0), point, self._scale), self._motion.pose
        position = tuple((pose.position + pose.orientation @ position).tolist()) if pose else position
        return position, math.sqrt(variance + ROOM_DEVIATION**2)

    def _ranged(self, track: Track, direction: Vector) -> tuple[Vector, float] | tuple[None, None]:
        """Its place on the floor comes from ranging, and its height from its elevation."""
        if not ((fix := track.ranging.fix) and self._motion.pose):
            return None, None
        x, y, z = self._motion.centre
        rise = math.hypot(fix.x - x, fix.y - y) * direction[2] / max(math.hypot(*direction[:2]), 0.3)
        return (fix.x, fix.y, z + rise), fix.deviation

    def _at_bearing(self, sources: list[Source], azimuth_deg: float, elevation_deg: float = 0.0) -> Source:
        """The source there, or else the bearing itself, under the id 0."""
        azimuth = math.radians(azimuth_deg)
        for source in sources:
            if abs(math.remainder(source.azimuth - azimuth, math.tau)) < HELD_WITHIN:
                return self._faceable(source)
        return Source(0, tuple(to_direction(azimuth, math.radians(elevation_deg)).tolist()), 0.0, 0.0, 0.0, voice=0.0)

    def _faceable(self, source: Source) -> Source:
        if not self._levels:
            return source
        (x, y, _), length = source.direction, math.hypot(*source.direction[:2])
        direction = (x / length, y / length, 0.0) if length else (1.0, 0.0, 0.0)
        position = source.position and (*source.position[:2], self._motion.centre[2])
        return Source._make((source.id, direction, *source[2:5], position, *source[6:]))

    def _is_ignored(self, config: LocalizerConfig, point: Vector, side: float = 1.0) -> bool:
        own, fixed = config.ignored_sectors_deg, config.ignored_fixed_sectors_deg
        return bool(own and _is_within(own, self.space.direction(point, side))) or bool(
            fixed and _is_within(fixed, self._direction(point, side))
        )
