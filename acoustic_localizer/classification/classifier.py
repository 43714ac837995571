"""Names the trained place that is heard."""

from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..array.geometry import MicrophoneArray
from ..config import ClassifierConfig
from ..pipeline import Pipeline, Result
from ..pose import Pose
from ..storage import version_of
from .features import RATE
from .matching import Matcher
from .model import Model
from .paper import PaperScorer
from .pose import Poses
from .sightlines import Sightlines
from .steps import STEP, Step, Steps

HOLD = 2.5 * STEP  # A decision stands through so much silence, so that it does not flicker between words.


class Decision(NamedTuple):
    """The place heard at one moment."""

    time: float  # seconds from the first sample to the end of the audio used
    label: str | None = None  # None in silence, and for an untrained place
    confidence: float = 0.0  # the probability that `label` is right; 0 without one
    heard: bool = False  # whether there was sound


class Classifier:
    """Makes `Decision`s: one for every 128 ms, or with one of the paper's methods for every 32 ms.

    `decide` takes the results of a pipeline that runs anyway. `process` takes samples at `sample_rate`, for its own.
    """

    def __init__(
        self,
        model: "Model | str | PathLike[str]",
        sample_rate: float = RATE,
        config: ClassifierConfig | None = None,
        array: MicrophoneArray | None = None,
        missing_ok: bool = False,
    ) -> None:
        self.config, self.muted, self._sample_rate = config or ClassifierConfig(), False, sample_rate
        self._path = None if isinstance(model, Model) else Path(model).expanduser()
        self._version = version_of(self._path) if self._path else None
        self.model = model if isinstance(model, Model) else Model.load(model, array, missing_ok)
        self._array = array or self.model.array
        self.model.check(self._array)
        self._prepare()

    @cached_property
    def pipeline(self) -> Pipeline:
        return Pipeline(self._array, self._sample_rate, locate=False)

    def process(self, samples: np.ndarray, pose: Pose | None = None) -> list[Decision]:
        """Take (frames, stream channels). With `pose`, places trained from another are named by geometry."""
        if pose:
            self.pipeline.begin_locating()
        self.pipeline.muted = self.muted
        return [each for result in self.pipeline.checked(samples, pose) for each in self.decide(result)]

    def decide(self, result: Result) -> list[Decision]:
        decisions = []
        for step in self._steps.push(result):
            self._stand(result.pose)
            if step.muted or result.refusal:
                self._forget()
                decisions.append(Decision(step.times[-1]))
            else:
                by_sound = self._by_frame(step) if self._paper else [self._by_evidence(step)]
                decisions += [self._by_geometry(decision, result) for decision in by_sound]
        return decisions

    @property
    def is_away(self) -> bool:
        """Whether some places were trained from another pose than the latest."""
        return not self._allowed.all()

    def reload(self) -> bool:
        """Take up the model's file if it has changed. A bad one raises once, and the old model stays in use."""
        if not self._path or (version := version_of(self._path)) == self._version:
            return False
        self._version = version
        self.model = Model.load(self._path, self._array)
        self._prepare()
        return True

    def _prepare(self) -> None:
        places, self._paper = list(self.model.places.values()), self.config.classifier != "default"
        owners = places if self._paper else [place for place in places for _ in place.spots]
        if places and self._paper:
            moments = [np.sum([spot.moments for spot in place.spots], axis=0) for place in places]
            self._scorer = PaperScorer(self.config.classifier, np.array(moments))
        self._matcher = Matcher.of(places, self.model.spacing) if places and not self._paper else None
        self._steps, self._labels = Steps(self.model, self._paper), [place.label for place in owners]
        self._poses, self._allowed = Poses([place.pose for place in owners]), np.ones(len(owners), bool)
        self._sightlines = Sightlines(places, self._array)
        self._forget()

    def _forget(self) -> None:
        self._last = Decision(-np.inf)  # The latest with sound.

    def _stand(self, pose: Pose | None) -> None:
        if not np.array_equal(allowed := self._poses.hold_at(pose), self._allowed):
            self._allowed = allowed
            self._forget()

    def _by_geometry(self, decision: Decision, result: Result) -> Decision:
        """A place whose sound is known from here is named by that alone."""
        reports = [report for report in result.reports if report.time <= decision.time] or result.reports[:1]
        if decision.label or not (decision.heard and self.is_away and result.pose and reports):
            return decision
        named = self._sightlines.name(reports[-1], result.pose)
        if named and not self._allowed[self._labels.index(named[0])]:
            return Decision(decision.time, *named, True)
        return decision

    def _by_evidence(self, step: Step) -> Decision:
        time = step.times[-1]
        since = time - self._last.time
        if step.sums is None:
            return self._last._replace(time=time) if 0 < since < HOLD else Decision(time)
        self._last = Decision(time, heard=True)
        if self._matcher and self._allowed.any():
            self._matcher.pause(np.rint(since / STEP) - 1 if since > 0 else np.inf)
            if (match := self._matcher.push(step.sums, self._allowed)).named:
                self._last = Decision(time, self._labels[match.spot], match.known * match.right, True)
        return self._last

    def _by_frame(self, step: Step) -> list[Decision]:
        if step.correlations is None or not self._allowed.any():
            return [Decision(time, heard=heard) for time, heard in zip(step.times, step.sounding.tolist())]
        scores = np.where(self._allowed, self._scorer.score(step.correlations), -np.inf)
        posteriors = 1 / np.exp(scores - scores.max(axis=1, keepdims=True)).sum(axis=1)
        return [
            Decision(time, self._labels[best], float(posterior), True) if heard else Decision(time)
            for time, heard, best, posterior in zip(step.times, step.sounding, scores.argmax(axis=1), posteriors)
        ]
