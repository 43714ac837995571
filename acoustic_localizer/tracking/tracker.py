"""From detections to tracks: greedy nearest-neighbour association with a soft weight, then merging and judging."""

import math

from ..array.space import Space
from ..constants import Tuned
from ..search.detection import Detection
from ..weights import Weights
from .egomotion import Egomotion
from .judge import Judge
from .track import Track
from .voice import listen

REMEMBER: Tuned[float] = 10.0  # Seconds for which a silent source keeps its id.
FORGET: Tuned[float] = 1.0  # The same for a track that was never reported.
MOST_TRACKS: Tuned[int] = 24
BIRTH: Tuned[float] = 0.025  # The prior probability that a true detection is of a new source.
PRIORS: Tuned[tuple[float, ...]] = 0.03, 0.3, 0.1  # That of a track: any, for each unit of strength, and if reported.
BIAS_VARIANCE: Tuned[float] = 0.03**2  # A room's reflections move a source's detections together by this much.
FREEDOM: Tuned[int] = 8  # The degrees of freedom of the Student's t that detections follow.
GATE: Tuned[float] = 30.0  # No track is considered beyond this squared Mahalanobis distance.
TEMPERING: Tuned[float] = 0.25  # The power of its fit to the tracks by which a detection's odds of being true grow.
LEAST_WEIGHT: Tuned[float] = 0.1
SAME: Tuned[float] = 0.15**2  # Two tracks within this separation are one source, unless they cross:
CROSSING: Tuned[float] = 0.33**2  # that is, they are within this separation,
PASSING: Tuned[float] = 0.2  # one passes the other this fast,
CROSSING_PAUSE: Tuned[float] = 2.0  # both were heard within so many seconds
ESTABLISHED: Tuned[float] = 3.0  # and in so many detections,
FAINTER: Tuned[float] = 0.25  # and neither is this much fainter than the other, as a walker's reflection is.
SLIGHT: Tuned[float] = 0.25  # A track with less than this share of a neighbour's detections is as good as new.
# A new track succeeds a neighbour that falls silent,
SUCCEEDING: Tuned[float] = 0.9  # once it has had about so many detections,
OVERLAP: Tuned[float] = 0.1  # if the other went on for no more than so many seconds,
BESIDE: Tuned[float] = 0.5  # and is within this distance,
SPRINT: Tuned[float] = 3.0  # or as much further as so many times its usual speed would have taken it.
WALKER: Tuned[float] = 0.01  # With this agility they are one walker. Otherwise the silent one is no longer reported.
STIRRING: Tuned[float] = 0.002  # Beside a source with this agility, a slight track is likely a stray part of it,
TRIAL: Tuned[float] = 3.0  # and is not reported before so many detections.


class Tracker:
    """A track that has been reported, and so has an id, is kept longer and favoured in association."""

    def __init__(self, space: Space, motion: Egomotion, weights: Weights, voices: Weights) -> None:
        self.tracks: list[Track] = []
        self.held_id = 0  # This track is never forgotten, and keeps its id.
        self._motion, self._space, self._judge, self._voices = motion, space, Judge(space, weights), voices

    def update(self, detections: list[Detection], time: float) -> list[Track]:
        """Take in one moment's detections. Returns the tracks that they went to, each of which takes at most one."""
        self.tracks = [track for track in self.tracks if self._remembers(track, time)]
        heard: list[Track] = []
        for detection in detections:
            self._judge.everything.add(detection.probability, detection.variance, time)
        for rank, detection in enumerate(detections):
            track, weight = self.associate(detection, time)
            if weight < LEAST_WEIGHT or track in heard:
                continue
            track = self._follow(track, detection, weight, time) if track else self._begin(detection, time)
            track.credit(detection, weight, time)
            track = self._succeed(self._merge(track, time), time)
            track.features = self._judge.features(track, self.tracks, detection, weight, rank, time)
            self._judge(track)
            listen(self._voices, track, detection, time)
            self._motion.sight(track, detection, weight, time)
            track.hear(time)
            heard.append(track)
        return heard

    def held(self) -> Track | None:
        return next((track for track in self.tracks if self._is_held(track)), None)

    def associate(self, detection: Detection, time: float) -> tuple[Track | None, float]:
        """The track most likely to have caused a detection, or None for a new one, and the probability of that.

        For a track at the squared distance d, with the innovation variance S, in n dimensions:

            likelihood = prior (1 + d / (FREEDOM S))^-(FREEDOM / 2 + 1) / (2 pi S)^(n / 2), over an even spread
            probability = likelihood / (BIRTH + the sum of all likelihoods) P(the detection is true)
        """
        space, best, most, total = self._space, None, BIRTH, BIRTH
        for track in self.tracks:
            point, variance = track.filter.extrapolate(time)
            variance += detection.variance + BIAS_VARIANCE
            if (distance := space.separation(point, detection.point) / variance) < GATE:
                prior = min(PRIORS[0] + PRIORS[1] * track.evidence.strength(time) + PRIORS[2] * bool(track.id), 1)
                student = (1 + distance / FREEDOM) ** -(FREEDOM / 2 + 1) / variance ** (space.dimensions / 2)
                total += (likelihood := prior * space.density * student)
                if likelihood > most:
                    best, most = track, likelihood
        if best is None:
            return None, BIRTH / total * detection.probability
        odds = detection.probability / (1.0001 - detection.probability) * max(total, 1) ** TEMPERING
        return best, most / total * odds / (odds + 1)

    def _is_held(self, track: Track) -> bool:
        return 0 < track.id == self.held_id

    def _remembers(self, track: Track, time: float) -> bool:
        return time - track.heard < (REMEMBER if track.id else FORGET) or self._is_held(track)

    def _may_join(self, first: Track, second: Track, time: float) -> bool:
        """A held source takes in another only if that began while it was sounding. A passer-by must not take it off."""
        other, held = sorted((first, second), key=self._is_held)
        return not (self._is_held(held) and other.id) or (other.born > held.born and time - held.heard < CROSSING_PAUSE)

    def _begin(self, detection: Detection, time: float) -> Track:
        if len(self.tracks) >= MOST_TRACKS:
            spare = (track for track in self.tracks if not self._is_held(track))
            self.tracks.remove(min(spare, key=lambda track: track.evidence.strength(time)))
        self.tracks.append(Track(detection, time))
        return self.tracks[-1]

    def _follow(self, track: Track, detection: Detection, weight: float, time: float) -> Track:
        """While two sources cross, a detection could be either's, so both go on as they were going."""
        for other in self.tracks if track.evidence.count.slow > ESTABLISHED else ():
            if other is not track and self._are_crossing(track, other, time):
                track.filter.coast(time)
                other.filter.coast(time)
                return track
        track.filter.update(detection, weight, time)
        return track

    def _are_crossing(self, first: Track, second: Track, time: float) -> bool:
        return (
            math.dist(first.filter.course, second.filter.course) > PASSING
            and min(first.evidence.count.slow, second.evidence.count.slow) > ESTABLISHED
            and FAINTER < first.evidence.precision.slow / second.evidence.precision.slow < 1 / FAINTER
            and time - min(first.heard, second.heard) < CROSSING_PAUSE
            and self._space.separation(first.filter.point, second.filter.point) < CROSSING
        )

    def _succeed(self, track: Track, time: float) -> Track:
        """A walker who has outrun their track gets it back, and leaves none behind."""
        track.on_trial = False
        for other in self.tracks:
            if other is track or not other.id or track.onset - other.heard > CROSSING_PAUSE:
                continue
            agility, gap = max(track.filter.agility, other.filter.agility), track.onset - other.heard
            reach = BESIDE + SPRINT * math.sqrt(agility) * min(time - other.heard, 1)
            is_slight = track.evidence.count.slow < SLIGHT * other.evidence.count.slow
            is_new = is_slight or track.born > other.heard - OVERLAP
            if not is_new or self._space.separation(track.filter.point, other.filter.point) > reach**2:
                continue
            if is_slight and other.filter.agility > STIRRING and track.evidence.count.slow < TRIAL:
                track.on_trial = True
            has_ended = gap > -OVERLAP and time - other.heard > OVERLAP
            if has_ended and track.evidence.count.medium > SUCCEEDING:
                other.succeeded = True
                if agility > WALKER and not self._is_held(track) and self._may_join(track, other, time):
                    self.tracks.remove(track)
                    other.filter, other.filter.agility = track.filter, agility
                    return other
        return track

    def _merge(self, track: Track, time: float) -> Track:
        """Of two tracks in one place the better established stays, under the older id unless the other is slight."""
        for other in self.tracks:
            near = other is not track and self._space.separation(track.filter.point, other.filter.point) < SAME
            if near and self._may_join(track, other, time) and not self._are_crossing(track, other, time):
                minor, major = sorted((track, other), key=lambda each: (bool(each.id), each.evidence.count.slow))
                if self._is_held(minor) or self._is_held(major):
                    major.id = self.held_id
                elif minor.id and minor.evidence.count.slow > SLIGHT * major.evidence.count.slow:
                    major.id = min(major.id, minor.id)
                major.run, major.din_began = max(major.run, minor.run), min(major.din_began, minor.din_began)
                self.tracks.remove(minor)
                return major
        return track
