"""Names the trained place that is heard."""

from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..config import ClassifierConfig
from ..geometry import MicrophoneArray
from .matching import Matcher
from .model import Model
from .paper import PaperScorer
from .pose import Pose, Poses
from .storage import version_of
from .stream import HOP, STEP, Step, Stream

HOLD = 2  # silent steps through which a decision stands, so that it does not flicker between words
MUTE_TAIL = 3 * STEP  # the step in which muting ends, and the ringing of the robot's own voice


class Decision(NamedTuple):
    """The place heard at one moment."""

    time: float  # seconds from the first sample to the end of the audio used
    label: str | None = None  # None in silence, and for an untrained place
    confidence: float = 0.0  # the probability that `label` is right; 0 without one
    heard: bool = False  # whether there was sound


class Classifier:
    """Turns audio into `Decision`s: one for every 128 ms, or with one of the paper's methods for every frame.

    Given the `localizer` that hears the same audio, and made together with it, the default method uses that one's
    spectra. Call `process` and `skip` after the localizer's.
    """

    def __init__(
        self,
        model: "Model | str | PathLike[str]",
        sample_rate: float,
        config: ClassifierConfig | None = None,
        array: MicrophoneArray | None = None,
        localizer: Any = None,
        missing_ok: bool = False,
    ) -> None:
        self.config = config or ClassifierConfig()
        self.muted = False
        self._muted_until = -1.0
        self._path = None if isinstance(model, Model) else Path(model).expanduser()
        self._version = version_of(self._path) if self._path else None
        self.model = model if isinstance(model, Model) else Model.load(model, array, missing_ok)
        self._array = array or self.model.array
        self.model.check(self._array)
        self._paper = self.config.classifier != "default"
        self._stream = Stream(self._array, self.model.pairs, sample_rate, self._paper, localizer)
        self._prepare()

    @property
    def time(self) -> float:
        """Seconds of audio so far, with gaps."""
        return self._stream.time

    def reload(self) -> bool:
        """Take up the model's file if it has changed. A bad one raises once, and the old model stays in use."""
        if not self._path or (version := version_of(self._path)) == self._version:
            return False
        self._version = version
        self.model = Model.load(self._path, self._array)
        self._stream.compare(self.model.pairs)
        self._prepare()
        return True

    def _prepare(self) -> None:
        places = list(self.model.places.values())
        if self._paper:
            owners = places
            if places:
                moments = [np.sum([spot.moments for spot in place.spots], axis=0) for place in places]
                self._scorer = PaperScorer(self.config.classifier, np.array(moments))
        else:
            owners = [place for place in places for _ in place.spots]
        self._labels = [place.label for place in owners]
        self._matcher = Matcher.of(places, self.model.spacing) if places and not self._paper else None
        self._poses = Poses([place.pose for place in owners])
        self._allowed = self._poses.hold_at(None)
        self._any_allowed, self._posed = bool(places), False
        self._forget()

    def _forget(self) -> None:
        self._last, self._silent = Decision(0), HOLD
        if self._matcher:
            self._matcher.clear()

    def skip(self, seconds: float) -> None:
        """Audio was lost: no frame spans the gap, and evidence fades as in silence."""
        self._stream.skip(seconds)
        self._silent += int(max(seconds, 0) / STEP)
        if self._matcher:
            self._matcher.pause(max(seconds, 0) / STEP)

    def process(self, samples: np.ndarray, pose: Pose | None = None) -> list[Decision]:
        """Take (frames, stream channels). With `pose`, no place is named that was trained from another."""
        decisions = []
        if self.muted:
            self._muted_until = self.time + len(samples) / self._stream.sample_rate + MUTE_TAIL
        for step in self._stream.push(samples):
            if pose is not None or self._posed:
                self._stand(pose)
            if step.time < self._muted_until:
                self._forget()
                decisions.append(Decision(step.time))
            elif self._paper:
                decisions += self._by_frame(step)
            else:
                decisions.append(self._by_evidence(step))
        return decisions

    def _stand(self, pose: Pose | None) -> None:
        allowed, self._posed = self._poses.hold_at(pose), pose is not None
        if allowed.tobytes() != self._allowed.tobytes():
            self._allowed, self._any_allowed = allowed, bool(allowed.any())
            self._forget()
            if self._matcher:
                self._matcher.allow(allowed)

    def _by_evidence(self, step: Step) -> Decision:
        if step.sums is None:
            self._silent += 1
            if self._matcher:
                self._matcher.pause()
            return self._last._replace(time=step.time) if self._silent <= HOLD else Decision(step.time)
        self._last, self._silent = Decision(step.time, heard=True), 0
        if self._matcher and self._any_allowed:
            match = self._matcher.push(step.sums)
            if match.named:
                self._last = Decision(step.time, self._labels[match.spot], match.known * match.right, True)
        return self._last

    def _by_frame(self, step: Step) -> list[Decision]:
        times = (step.time - HOP * np.arange(len(step.sounding))[::-1]).tolist()
        if step.correlations is None or not self._any_allowed:
            return [Decision(time, heard=heard) for time, heard in zip(times, step.sounding.tolist())]
        scores = np.where(self._allowed, self._scorer.score(step.correlations), -np.inf)
        posteriors = 1 / np.exp(scores - scores.max(axis=1, keepdims=True)).sum(axis=1)
        return [
            Decision(time, self._labels[best], float(posterior), True) if heard else Decision(time)
            for time, heard, best, posterior in zip(times, step.sounding, scores.argmax(axis=1), posteriors)
        ]
