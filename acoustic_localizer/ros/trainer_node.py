"""Records the sound of one labelled place after another."""

import math
from collections.abc import Callable
from threading import Lock

from std_srvs.srv import Trigger

from ..classification import Place, Trainer
from ..config import NODE_SETTINGS, LocalizerConfig, TrainerConfig
from ..diagnostics.findings import Finding, found
from ..errors import InputError
from ..pipeline import Result
from .diagnostics import Diagnostics
from .ears import Ears
from .node import BaseNode, run
from .picture import FOOT, Picture

DEFAULTS = LocalizerConfig()


class TrainerNode(BaseNode):
    """The services answer at once. Progress and the result go to the log, the diagnostics and RViz."""

    def __init__(self) -> None:
        super().__init__("acoustic_trainer", NODE_SETTINGS["trainer_node"])
        self._lock = Lock()  # The services and the audio reach the trainer from different threads.
        self._trainer: Trainer | None = None
        self._places: dict[str, Place] = {}
        self._unsaved: Finding | None = None  # Why a finished recording could not be written.
        self._last = "set `label`, then call ~/record"
        for name, action in (
            ("record", self._record),
            ("cancel", self._cancel),
            ("forget", self._forget),
            ("list", self._list),
        ):
            self.create_service(Trigger, f"~/{name}", self._service(action))
        self._ears, self._diagnostics = Ears(self), Diagnostics(self)
        self._picture = Picture(self, self._ears)
        if self._ears.input.array:
            self._opened()

    def work(self) -> None:
        for result in self._ears.listen(DEFAULTS):
            with self._lock:
                self._learn(result)
        if self._diagnostics.is_due():
            self._diagnostics.update([*self._ears.findings(), self._state()], self._ears.input.name, self._ears.values)
        if self._picture.is_due():
            self._draw()

    def _opened(self) -> Trainer:
        """The trainer, which has to wait for the array where that is found by its device."""
        if not self._trainer:
            if not self._ears.input.array:
                raise InputError(str(self._ears.input.problem))
            self._trainer = Trainer(self.settings[TrainerConfig].model, self._ears.input.array)
            self._places = self._trainer.places()
        return self._trainer

    def _service(self, action: Callable[[Trainer], str]) -> Callable[..., Trigger.Response]:
        def serve(_: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
            try:
                with self._lock:
                    response.message, response.success = action(self._opened()), True
            except InputError as error:
                response.message = str(error)
            return response

        return serve

    def _record(self, trainer: Trainer) -> str:
        if self._unsaved:
            self._save(trainer)
            if self._unsaved:
                raise InputError(self._unsaved.detail)
            return self._last
        config = self.settings[TrainerConfig]
        for label, place in trainer.places().items():  # The parameter outlives the label that it was set for.
            if config.coordinates and label != config.label and place.coordinates == (*config.coordinates, 0.0)[:3]:
                raise InputError(f'`coordinates` are still those of {label!r}; set them for this place, or to ""')
        bearing = tuple(map(math.radians, config.bearing_deg))
        trainer.start(config.label, config.seconds, config.coordinates or None, bearing or None, config.replace)
        where = f" at the bearing {list(config.bearing_deg)}" if bearing else ""
        return f"recording {config.label!r}{where}: talk there until {config.seconds:g} s of sound have been heard"

    def _cancel(self, trainer: Trainer) -> str:
        label, self._unsaved = trainer.label, None
        if not trainer.cancel():
            raise InputError("nothing is being recorded")
        self._last = f"cancelled {label!r}; the model is as it was"
        return self._last

    def _forget(self, trainer: Trainer) -> str:
        label = self.settings[TrainerConfig].label
        trainer.forget(label)
        self._places, self._last = trainer.places(), f"forgot {label!r}"
        return self._last

    def _list(self, trainer: Trainer) -> str:
        self._places = trainer.places()
        return "\n".join(map(str, self._places.values())) or "no places are trained yet"

    def _learn(self, result: Result) -> None:
        try:
            trainer = self._opened()
        except InputError as error:
            self._last = str(error)
            return
        if not self._unsaved:
            trainer.learn(result)
            if trainer.refusal:
                self._last = f"dropped the recording of {trainer.label!r}: {trainer.refusal.state}"
                trainer.cancel()
            elif trainer.label is not None and trainer.progress >= 1:
                self._save(trainer)

    def _save(self, trainer: Trainer) -> None:
        try:
            outcome = trainer.finish()
        except InputError as error:
            self._unsaved = found("not saved", error=error)
            return
        self._unsaved, self._last, self._places = None, outcome.summary, trainer.places()
        for warning in outcome.warnings:
            self.get_logger().warning(warning)

    def _state(self) -> Finding:
        with self._lock:
            trainer = self._trainer
            if self._unsaved or not trainer or trainer.label is None:
                return self._unsaved or found("ready", last=self._last)
            state = "paused" if trainer.displaced else "recording"
            return found(state, label=trainer.label, progress=int(trainer.progress * 10) / 10)

    def _draw(self) -> None:
        with self._lock:
            label = self._trainer.label if self._trainer else None
            progress = round(self._trainer.progress, 2) if self._trainer and label else None
        report, depth = self._ears.report._replace(target=None), FOOT
        if self.count_publishers("acoustic_localizer/markers"):  # It draws the sources, and its state at the foot.
            report, depth = report._replace(sources=[]), FOOT / 3
        self._picture.draw(report, self._diagnostics.findings, self._places, label, progress, depth)


def main() -> None:
    run(TrainerNode)
