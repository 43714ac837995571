"""One recording of one place, and how it fares on sound that it was not trained on."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..pose import Pose
from ..report import Report
from .matching import Matcher
from .paper import moments
from .place import Place, Statistics
from .steps import TICK, Step

FOLDS = 4
MOST_TESTED = 240  # steps kept for testing; a longer take only adds to the sums
SAME_SOURCE = math.cos(math.radians(15))


class Take:
    """Sums the sound of a recording, and where the localizer placed it."""

    def __init__(self) -> None:
        self._total: Statistics | None = None
        self._tested: list[np.ndarray] = []
        self._tracks: dict[int, np.ndarray] = {}

    @property
    def seconds(self) -> float:
        return self._total.seconds if self._total else 0.0

    def add(self, step: Step) -> None:
        if step.sums is None or step.correlations is None:
            return
        frames = step.correlations[step.sounding]
        more = Statistics(step.sums.astype(float), moments(frames), len(frames) * TICK, np.zeros((2, 4)))
        self._total = self._total.merge(more) if self._total else more
        if len(self._tested) < MOST_TESTED:
            self._tested.append(step.sums)

    def locate(self, report: Report, pose: Pose) -> None:
        """`pose` takes the array's frame, in which places are kept, to the report's."""
        for source in report.sources:
            position = [*(source.position - pose.position) @ pose.orientation, 1] if source.position else [0] * 4
            sighting = [[*source.direction @ pose.orientation, 1], position]
            track = self._tracks.setdefault(source.id, np.zeros((2, 4)))
            track += source.activity * source.confidence * np.array(sighting)

    def separate_tracks(self) -> None:
        """Another pipeline follows, whose ids start again."""
        self._tracks = {-1 - index: track for index, track in enumerate(self._tracks.values())}

    def statistics(self) -> Statistics:
        """Its bearing is that of the longest track and those near it, so that a passing noise does not pull it."""
        assert self._total
        tracks = np.array([np.zeros((2, 4)), *self._tracks.values()])
        directions = tracks[:, 0, :3] / (np.linalg.norm(tracks[:, 0, :3], axis=1, keepdims=True) + 1e-12)
        near = directions @ directions[tracks[:, 0, 3].argmax()] > SAME_SOURCE
        return self._total._replace(sums=self._total.sums.astype(np.float32), located=tracks[near].sum(axis=0))

    def resembles(self, place: Place, spacing: np.ndarray) -> tuple[int, float]:
        """The spot of `place` that it sounds most like, and the share of it that would be named as `place`."""
        matcher = Matcher.of([place], spacing)
        matches = [matcher.push(sums) for sums in self._tested]
        spot = Counter(match.spot for match in matches).most_common(1)[0][0]
        return spot, sum(match.named for match in matches) / len(matches)

    def hold_out(
        self, place: Place, spot: int, others: Sequence[Place], spacing: np.ndarray
    ) -> tuple[float, dict[str, float]]:
        """Classify each quarter with `place`, whose `spot` holds this take, trained without that quarter.

        Returns the share of decisions that were right, and the share that each other label is expected to win.
        """
        labels = [each.label for each in (place, *others) for _ in each.spots]
        sums = np.array([each.sums for owner in (place, *others) for each in owner.spots])
        right, confused = 0, dict.fromkeys(labels, 0.0)
        for fold in np.array_split(np.array(self._tested), FOLDS):
            sums[spot] = place.spots[spot].sums - fold.sum(axis=0)
            matcher = Matcher(sums, labels, spacing)
            for match in map(matcher.push, fold):
                won = labels[match.spot] == place.label
                right += won and match.named
                if match.named:
                    confused[labels[match.rival if won else match.spot]] += 1 - match.right if won else 1
        del confused[place.label]
        return right / len(self._tested), {label: count / len(self._tested) for label, count in confused.items()}
