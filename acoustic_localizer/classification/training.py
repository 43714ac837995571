"""A training session: record one label after another into a model file."""

import math
from collections.abc import Sequence
from dataclasses import replace as changed
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..array.directions import to_direction
from ..array.geometry import MicrophoneArray
from ..audio.block import AudioBlock
from ..diagnostics.findings import Finding
from ..errors import InputError
from ..pipeline import Pipeline, Result
from ..pose import HOME, LOST, Pose
from ..report import Vector
from ..storage import check_writable
from .model import Model
from .place import Place, check_label, to_vector
from .pose import holds
from .steps import Steps
from .take import Take

DEFAULT_SECONDS = 10.0  # of sound for a label
LEAST_SECONDS = 1.0
MOST_SPOTS = 8  # for a label; further recordings join the spot that they sound most like
CONFUSED, POOR = 0.1, 0.8  # the confusion and the accuracy that are worth a warning


class Outcome(NamedTuple):
    """How a saved recording fares."""

    place: Place
    accuracy: float  # the share of decisions on held-out sound that named it
    confused: dict[str, float]  # labels that may be named in its stead, and how often
    warnings: list[str]

    @property
    def summary(self) -> str:
        return f"trained {self.place}; held-out accuracy {self.accuracy:.0%}"


def _numbers(values: Sequence[float], least: int, form: str) -> np.ndarray:
    """The numbers, with a zero in place of an optional last one."""
    if len(values) not in (least, least + 1) or not np.all(np.abs(values) < 1e9):
        raise InputError(f"{form}, not {np.asarray(values).tolist()}")
    return np.append(np.asarray(values, float), 0.0)[: least + 1]


def _direction(bearing: Sequence[float]) -> Vector:
    azimuth, elevation = _numbers(bearing, 1, "a bearing is an azimuth, with an elevation if wanted")
    if abs(elevation) > math.pi / 2 + 1e-9:
        raise InputError(f"an elevation is from -90 to 90 degrees, not {math.degrees(elevation):g}")
    return to_vector(to_direction(azimuth, elevation))


class Trainer:
    """Give it all the audio, and call `start` and `finish` round each place.

    `learn` takes the results of a pipeline that runs anyway. `push` takes blocks, for a pipeline of its own, which
    measures the bearing of a place unless `locate` is false.
    """

    def __init__(self, path: "str | PathLike[str]", array: MicrophoneArray, locate: object = True) -> None:
        self.path, self.array, self._locate = Path(path).expanduser(), array, bool(locate)
        self._steps = Steps(self._load(), paper=True)
        check_writable(self.path.resolve())
        self.muted = False
        self.displaced = False  # The array is away from where the recording began, so its audio does not count.
        self.refusal: Finding | None = None  # The audio of this recording cannot be believed.
        self._pipeline: Pipeline | None = None
        self._pose: Pose | None = None
        self._place: Place | None = None  # the one being recorded, as yet without sound
        self._take, self._wanted, self._replace = Take(), DEFAULT_SECONDS, False

    @property
    def label(self) -> str | None:
        """The one being recorded."""
        return self._place.label if self._place else None

    @property
    def heard(self) -> float:
        """Seconds of sound in the recording."""
        return self._take.seconds

    @property
    def progress(self) -> float:
        return min(self.heard / self._wanted, 1.0)

    def places(self) -> dict[str, Place]:
        return self._load().places

    def forget(self, label: object) -> None:
        with Model.edit(self.path, self.array) as model:
            model.forget(check_label(label))

    def start(
        self,
        label: object,
        seconds: float = DEFAULT_SECONDS,
        coordinates: Sequence[float] | None = None,
        bearing: Sequence[float] | None = None,
        replace: bool = False,
    ) -> None:
        """Record `seconds` of sound, which add to what the label has unless `replace` is set.

        `coordinates` are x, y and optionally z in metres; `bearing` is azimuth and optionally elevation in radians.
        """
        if self._place:
            raise InputError(f"already recording {self.label!r}; let it finish, or cancel it")
        if not seconds >= LEAST_SECONDS:
            raise InputError(f"a place needs at least {LEAST_SECONDS:g} s of sound, not {seconds:g}")
        place = Place(
            check_label(label),
            (),
            None if coordinates is None else to_vector(_numbers(coordinates, 2, "coordinates are x, y or x, y, z")),
            None if bearing is None else _direction(bearing),
        )
        model = self._load()
        model.check_room_for(place.label)
        if not replace and self._pose is not LOST:
            self._check_pose(model.find(place.label), self._pose)
        self._place, self._take, self._wanted, self._replace = place, Take(), seconds, replace

    def cancel(self) -> bool:
        """Drop the recording. Says whether there was one."""
        self.refusal = None
        recording, self._place, self._take, self.displaced = self._place is not None, None, Take(), False
        return recording

    def restart(self) -> None:
        """The audio that follows was recorded at another time, with its own background."""
        self._pipeline = None

    def push(self, block: AudioBlock, pose: Pose | None = None) -> None:
        """Between recordings, too: that is when it learns the background."""
        if not self._pipeline or self._pipeline.sample_rate != block.sample_rate:
            self._pipeline = Pipeline(self.array, block.sample_rate, locate=self._locate)
        self._pipeline.muted = self.muted
        for result in self._pipeline.push(block, pose):
            self.learn(result)

    def learn(self, result: Result) -> None:
        pose = self._pose = result.pose
        if result.frames.tick == 0:
            self._take.separate_tracks()
        if self._place and result.refusal:
            self.refusal, self._take = result.refusal, Take()
        if self._place and pose and pose is not LOST and not (self._place.pose and self.heard):
            self._place = changed(self._place, pose=pose)
        self.displaced = bool(self._place and (pose is LOST or not holds(self._place.pose, pose)))
        if not self._place or self.displaced or self.refusal or self.progress >= 1:
            self._steps.cut()
            return
        for step in self._steps.push(result):
            if not step.muted and self.progress < 1:
                self._take.add(step)
        for report in result.reports:
            self._take.locate(report, pose or HOME)

    def finish(self) -> Outcome:
        """Save the recording. If that fails it is kept, for another try or for `cancel`."""
        if not self._place:
            raise InputError("nothing is being recorded")
        if self.refusal:
            raise InputError(f"nothing was stored for {self.label!r}: {self.refusal}")
        if self.heard < LEAST_SECONDS:
            raise InputError(
                f"heard {self.heard:.1f} s of sound for {self.label!r}, and at least {LEAST_SECONDS:g} s is needed; "
                "a steady noise does not count, so speak from the place"
            )
        with Model.edit(self.path, self.array) as model:
            if not np.array_equal(model.pairs, self._steps.pairs):
                raise InputError(f"{self.path} was replaced by a model that compares other microphones; start again")
            place, spot, warnings = self._join(model, self._place)
            model.places[place.label] = place
        others = [each for each in model.places.values() if each is not place and holds(each.pose, place.pose)]
        accuracy, shares = self._take.hold_out(place, spot, others, model.spacing)
        self.cancel()
        confused = {
            label: shares[label] for label in sorted(shares, key=lambda k: -shares[k]) if shares[label] >= CONFUSED
        }
        for label, share in confused.items():
            warnings.append(
                f"{place.label!r} is confused with {label!r} about {share:.0%} of the time; "
                "move them further apart, or forget one"
            )
        if accuracy < POOR and not confused:
            warnings.append(f"{place.label!r} is often missed; train it for longer, keeping still, with less noise")
        return Outcome(place, accuracy, confused, warnings)

    def _load(self) -> Model:
        return Model.load(self.path, self.array, missing_ok=True)

    @staticmethod
    def _check_pose(old: Place | None, pose: Pose | None) -> None:
        if old and not holds(old.pose, pose):
            raise InputError(
                f"{old.label!r} was trained with the array at another pose; go back there, replace the label, "
                "or choose another"
            )

    def _join(self, model: Model, new: Place) -> tuple[Place, int, list[str]]:
        """The label with this recording in it, the spot that holds the recording, and what to tell the user."""
        model.check_room_for(new.label)
        old, statistics = model.find(new.label), self._take.statistics()
        if not old or self._replace:
            return changed(new, label=(old or new).label, spots=(statistics,)), 0, []
        self._check_pose(old, new.pose)
        spots, warnings = list(old.spots), []
        spot, share = self._take.resembles(old, model.spacing)
        if share < 0.5:
            warnings.append(
                f"this does not sound like the earlier {old.label!r}, so the label now covers both; "
                "to move it, train it again with replace"
            )
        if share < 0.5 and len(spots) < MOST_SPOTS:
            spot = len(spots)
            spots.append(statistics)
        else:
            spots[spot] = spots[spot].merge(statistics)
        where = old if new.measured else new
        return Place(old.label, tuple(spots), where.coordinates, where.bearing, old.pose or new.pose), spot, warnings
