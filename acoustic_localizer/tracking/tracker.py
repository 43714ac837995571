"""Detections become tracks by probabilistic association; a small network says which tracks are sources."""

import math

import numpy as np

from ..search.detection import Detection
from .space import Space
from .track import Evidence, Track

REMEMBER = 10.0  # seconds for which a silent source keeps its id
FORGET = 1.0  # the same for a track that was never reported
BIRTH = 0.025  # the chance that a true detection is of a new source
SLOP = 0.03**2  # variance by which a room's echoes move a source's detections together
SAME = 0.15**2  # separation within which two tracks are one source
CROSSING, PASSING = 0.33**2, 0.2  # two sources cross within this separation, if one passes the other so fast
CROSSING_PAUSE, ESTABLISHED = 2.0, 3.0  # and both were heard within so many seconds, and in so many detections
RIVAL = 0.25  # and neither is so much fainter than the other, as a walker's reflection is
LEAST_WEIGHT = 0.15
MOST_TRACKS = 24
FEATURES, HIDDEN = 27, 24
SHAPES = {"track": (FEATURES, HIDDEN), "track_bias": (4, HIDDEN), "belief": (HIDDEN, 2), "belief_bias": (2,)}

LEAST_FEATURE, _ZERO = np.float32(0.01), np.float32(0)


class Tracker:
    def __init__(self, space: Space, weights: dict[str, np.ndarray]) -> None:
        self.tracks: list[Track] = []
        self.heard: list[Track] = []  # those that the latest detections went to
        self._space, self._weights = space, weights
        self._bias = np.array([*space.traits, 1], np.float32) @ weights["track_bias"]
        self._belief_bias = weights["belief_bias"].tolist()
        self._everything = Evidence()

    def update(self, detections: list[Detection], time: float) -> None:
        """Take in one moment's detections."""
        self.tracks = [t for t in self.tracks if time - t.heard < (REMEMBER if t.id else FORGET)]
        self.heard = []
        for detection in detections:
            self._everything.add(detection.probability, detection.variance, time)
        for detection in detections:
            track, weight = self._associate(detection, time)
            if weight < LEAST_WEIGHT or track in self.heard:
                continue
            if track is None:
                if len(self.tracks) >= MOST_TRACKS:
                    self.tracks.remove(min(self.tracks, key=lambda other: other.evidence.strength(time)))
                track = Track(detection, time)
                self.tracks.append(track)
            else:
                self._follow(track, detection, weight, time)
            track.credit(detection, weight, time)
            track = self._merge(track, time)
            track.features = self._features(track, detection, weight, time)
            self._judge(track, time)
            self.heard.append(track)

    def turn(self, rotation: np.ndarray) -> None:
        """The array has turned: `rotation` takes its old coordinates to its new ones."""
        space = self._space
        for track in self.tracks:
            point = np.array(track.filter.point)
            lifted = np.array(space.lift(track.filter.point, track.side))
            track.filter.turn(space.shadow @ rotation, space.shadow @ rotation @ (lifted - point))
            track.side = -1.0 if rotation @ lifted @ space.front < -1e-6 else 1.0

    def _associate(self, detection: Detection, time: float) -> tuple[Track | None, float]:
        """The track most likely to have caused a detection, or None for a new one, and the probability of that."""
        space, best, most, total = self._space, None, BIRTH, BIRTH
        for track in self.tracks:
            point, variance = track.filter.predict(time)
            variance += detection.variance + SLOP
            miss = space.separation(point, detection.point) / variance
            if miss < 30:
                presence = min(0.03 + 0.3 * track.evidence.strength(time) + 0.1 * bool(track.id), 1)
                likelihood = presence * space.density * (1 + miss / 8) ** -5 / variance ** (space.dimensions / 2)
                total += likelihood
                if likelihood > most:
                    best, most = track, likelihood
        odds = detection.probability / (1.0001 - detection.probability)
        if best is None:
            return None, detection.probability * BIRTH / total
        return best, most / total * odds / (odds + 1 / max(total, 1) ** 0.25)

    def _follow(self, track: Track, detection: Detection, weight: float, time: float) -> None:
        """While two sources cross, a detection could be either's, so both go on as they were going."""
        for other in self.tracks:
            if other is not track and self._are_crossing(track, other, time):
                track.filter.coast(time)
                other.filter.coast(time)
                return
        track.filter.update(detection, weight, time)

    def _are_crossing(self, first: Track, second: Track, time: float) -> bool:
        return (
            math.dist(first.filter.course, second.filter.course) > PASSING
            and min(first.evidence.sums[2], second.evidence.sums[2]) > ESTABLISHED
            and RIVAL < first.evidence.sums[5] / second.evidence.sums[5] < 1 / RIVAL
            and time - min(first.heard, second.heard) < CROSSING_PAUSE
            and self._space.separation(first.filter.point, second.filter.point) < CROSSING
        )

    def _merge(self, track: Track, time: float) -> Track:
        """Of two tracks in one place the better established stays, unless they are two sources that cross."""
        for other in self.tracks:
            if other is not track and self._space.separation(track.filter.point, other.filter.point) < SAME:
                if self._are_crossing(track, other, time):
                    continue
                minor, major = sorted((track, other), key=lambda t: (bool(t.id), t.evidence.sums[2]))
                major.id = min(major.id, minor.id) or major.id
                self.tracks.remove(minor)
                return major
        return track

    def _features(self, track: Track, detection: Detection, weight: float, time: float) -> list[float]:
        """Positive numbers that tell a source from an echo, a side lobe or chance."""
        space, point = self._space, track.filter.point
        rival, strongest, nearest, near_strength = track, 0.0, 1.0, 0.0
        for other in self.tracks:
            if other is not track:
                strength = other.evidence.strength(time)
                if strength > strongest:
                    rival, strongest = other, strength
                if other.id and (separation := space.separation(point, other.filter.point)) < nearest:
                    nearest, near_strength = separation, strength
        return [
            *track.evidence.sums,
            *self._everything.sums,
            *(weight, 1 - weight, 1 - detection.probability, 100 * detection.variance, 1000 * track.filter.variance),
            *(time - track.born, time - track.heard, track.filter.walking),
            10 * space.separation(point, detection.point),
            0 if space.is_room else max(1 - math.hypot(*point), 0),
            0 if space.is_room else math.hypot(*point),
            *(strongest, min(space.separation(point, rival.filter.point), 4), 10 * nearest, near_strength),
        ]

    def _judge(self, track: Track, time: float) -> None:
        hidden = np.dot(np.log(np.array(track.features, np.float32) + LEAST_FEATURE), self._weights["track"])
        log_odds, deviation = np.dot(np.maximum(hidden + self._bias, _ZERO), self._weights["belief"]).tolist()
        track.log_odds = log_odds + self._belief_bias[0]
        track.deviation = min(math.exp(deviation + self._belief_bias[1]), math.pi / 2)
        track.hear(time)
