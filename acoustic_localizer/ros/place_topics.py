"""The localizer's topics of trained positions."""

from pathlib import Path

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from geometry_msgs.msg import PoseStamped
from std_msgs.msg import String

from ..classification import Classifier, Decision, Place
from ..config import FrameConfig, ModelConfig
from ..diagnostics.findings import Finding, found
from ..errors import InputError
from ..pipeline import Result
from .conversions import to_header, to_pose
from .ears import Ears
from .node import BaseNode


def _status(decision: Decision) -> DiagnosticStatus:
    outcome = "named" if decision.label else "unknown" if decision.heard else "silence"
    confidence = KeyValue(key="confidence", value=f"{decision.confidence:.3f}")
    return DiagnosticStatus(name=decision.label or "", message=outcome, values=[confidence])


class PlaceTopics:
    def __init__(self, node: BaseNode, ears: Ears) -> None:
        self._logger, self._ears, self._config = node.get_logger(), ears, node.settings[ModelConfig]
        self._radius = node.settings[FrameConfig].radius
        self._labels = node.create_publisher(String, "~/position", 10)
        self._poses = node.create_publisher(PoseStamped, "~/position_pose", 10)
        self._decisions = node.create_publisher(DiagnosticArray, "~/position_decision", 10)
        self.label: str | None = None  # The one now heard.
        self._problem: Finding | None = None
        self._classifier = self._opened()  # A model that cannot serve is refused now, not when audio comes.

    def _opened(self) -> Classifier | None:
        """It has to wait for the array where that is found by its device."""
        array, config = self._ears.input.array, self._config
        return None if array is None else Classifier(config.model, config=config, array=array, missing_ok=True)

    def publish(self, result: Result) -> None:
        if not (self._classifier and self._ears.pipeline):
            return
        model = self._classifier.model
        for decision in self._classifier.decide(result):
            self.label = decision.label
            self._labels.publish(String(data=decision.label or ""))
            stamp = decision.time + self._ears.pipeline.offset
            if self._decisions.get_subscription_count():
                self._decisions.publish(DiagnosticArray(header=to_header("", stamp), status=[_status(decision)]))
            place = model.places.get(decision.label or "")
            if place and (located := place.located(self._ears.frame, model.array.centre, self._radius)):
                header = to_header(located[0], stamp)
                self._poses.publish(PoseStamped(header=header, pose=to_pose(*located[1:])))

    def clear(self) -> None:
        self.label = None
        self._labels.publish(String(data=""))

    @property
    def trained(self) -> dict[str, Place]:
        return self._classifier.model.places if self._classifier else {}

    def reload(self) -> list[Finding]:
        """Take up the model's file if it has changed. Returns what is wrong with it."""
        try:
            if not self._classifier:
                self._classifier, self._problem = self._opened(), None
            elif self._classifier.reload():
                self._problem, count = None, len(self._classifier.model.places)
                self._logger.info(f"loaded {count} trained positions from {self._config.model}")
        except InputError as error:
            self._problem = found("bad model", error=error)
        if self._problem or not self._classifier or self._classifier.model.places:
            is_away = bool(self._classifier and self._classifier.is_away)
            return [self._problem] if self._problem else [found("away from training")] * is_away
        return [found("no trained positions", path=Path(self._config.model).absolute())]
