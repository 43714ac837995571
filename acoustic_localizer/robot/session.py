"""The localizer and the classifier on a live stream, whose format, clock and array pose may all change."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..audio.block import AudioBlock
from ..calibration.monitor import GeometryMonitor
from ..calibration.slots import SlotAligner
from ..classification import LOST, Classifier, Decision, Pose
from ..config import LocalizerConfig, ModelConfig
from ..dsp.frontend import FRAMES_PER_HOP, STEP
from ..errors import InputError
from ..geometry import MicrophoneArray
from ..localizer import Localizer
from ..report import Report, Source
from .reordering import Reordering
from .status import ERROR, OK, WARN, Status

FORGET = 60.0  # seconds of pretended gap, after which no track is left
RETRY = 2.0  # seconds
QUIET = 5.0  # seconds without a source that make a quiet room
PIECE = 0.04  # seconds of audio, at most, that share one pose
LAG = 0.024  # seconds from the middle of the audio behind a report to its end
FAULT_ADVICE = {
    "dead": "check its cable and `channels`",
    "duplicated": "open the hardware directly, not through a sound server, and check `channels`",
    "noisy": "restart the device, or check its cable",
}


class Heard(NamedTuple):
    """What came of one piece of audio. Times are on the input's clock."""

    block: AudioBlock  # with its channels put right
    pose: Pose | None  # None without a fixed frame; LOST while there is no transform
    reports: list[Report]
    decisions: list[Decision]


def _in_step(block: AudioBlock) -> AudioBlock:
    """The first block after a gap, cut so that reports fall due as blocks end, and not half a block before."""
    step = int(STEP * block.sample_rate)
    cut = 0 if len(block.samples) % (FRAMES_PER_HOP * step) else step
    return AudioBlock(block.samples[cut:], block.sample_rate, block.time + cut / block.sample_rate, True)


class Session:
    """Takes timed blocks as they arrive. `reorderable` says that they may have come through GStreamer."""

    def __init__(
        self, array: MicrophoneArray, config: LocalizerConfig, model: ModelConfig, reorderable: bool = False
    ) -> None:
        self.array, self.config, self._model, self._reorderable = array, config, model, reorderable
        self._level = array.box is None and array.facing is None and len(array.axes) == 2 and array.front[2] > 0.2
        self.muted = False
        self.localizer: Localizer | None = None
        self.classifier: Classifier | None = None
        self.format = (0, 0)  # sample rate and stream channels
        self._refusal = (self.format, 0.0, "")  # a format, when it was refused, and why
        self._end = 0.0  # of the last block, on the input's clock
        self._heard_at = -math.inf  # on the localizer's
        self._placed = self._withheld = False

    def reconfigure(self, config: LocalizerConfig) -> None:
        self.config = config
        if self.localizer:
            self.localizer.reconfigure(config)

    def hear(self, block: AudioBlock, pose_at: Callable[[float], Pose] | None = None) -> Iterator[Heard]:
        """Work on a block. `pose_at` gives the array's pose in the fixed frame at a time."""
        if self.format != (block.sample_rate, block.samples.shape[1]):
            self._try_to_start(block)
        aligned = None if self._reordering.shows_in(block) else self._aligner.align_block(block)
        if aligned is None:
            self._withheld = True
            return
        if aligned.after_gap or self._withheld:
            aligned, self._withheld = _in_step(aligned), False
            self._skip(aligned.time - self._end)
        self._end = aligned.time + aligned.duration
        size = round(PIECE * block.sample_rate) if pose_at else len(aligned.samples)
        for first in range(0, len(aligned.samples), size):
            time, gap = aligned.time + first / block.sample_rate, aligned.after_gap and not first
            piece = AudioBlock(aligned.samples[first : first + size], block.sample_rate, time, gap)
            yield self._process(piece, pose_at(piece.time + piece.duration - LAG) if pose_at else None)

    def _try_to_start(self, block: AudioBlock) -> None:
        """A start that fails may have been costly, so the same format is refused for a while without another."""
        wanted = block.sample_rate, block.samples.shape[1]
        refused, when, reason = self._refusal
        if refused == wanted and abs(block.time - when) < RETRY:
            raise InputError(reason)
        try:
            self._start(*wanted)
        except InputError as error:
            self._refusal = wanted, block.time, str(error)
            raise

    def _start(self, sample_rate: int, width: int) -> None:
        self.localizer, self.format = None, (0, 0)
        self._channels = self.array.channels_in(width)
        localizer = Localizer(self.array, sample_rate, self.config)
        if self._model.model:
            self.classifier = Classifier(
                self._model.model, sample_rate, self._model, array=self.array, localizer=localizer, missing_ok=True
            )
        self._aligner, self._monitor = SlotAligner(self.array), GeometryMonitor(self.array, sample_rate)
        self._reordering = Reordering(self._channels, width if self._reorderable else 0)
        self._withheld = True
        self.localizer, self.format, self._heard_at = localizer, (sample_rate, width), -math.inf

    def _skip(self, seconds: float) -> None:
        seconds = min(max(seconds, 0.0), FORGET) if seconds > -0.5 else FORGET  # A clock that ran back ends everything.
        assert self.localizer
        self.localizer.skip(seconds)
        if self.classifier:
            self.classifier.skip(seconds)

    def _process(self, block: AudioBlock, pose: Pose | None) -> Heard:
        localizer, placed = self.localizer, pose is not None and pose is not LOST
        assert localizer
        if placed != self._placed:  # Tracks of one frame mean nothing in the other.
            self._placed = placed
            self._skip(FORGET)
        offset = block.time - localizer.time
        localizer.muted = self.muted
        reports = localizer.process(block.samples, pose.orientation if pose and placed else None)
        decisions = []
        if self.classifier:
            self.classifier.muted = self.muted
            decisions = self.classifier.process(block.samples, pose)
        if reports and reports[-1].sources:
            self._heard_at = localizer.time
        if not self.muted and not localizer.health.faults:
            self._monitor.push(block.samples)
        return Heard(
            block,
            pose,
            [Report(time + offset, sources, self._faceable(target)) for time, sources, target in reports],
            [decision._replace(time=decision.time + offset) for decision in decisions],
        )

    def _faceable(self, target: Source | None) -> Source | None:
        """A flat array cannot tell above from below, so its target is level unless the user has said which."""
        if not (target and self._level):
            return target
        return target._replace(direction=(math.cos(target.azimuth), math.sin(target.azimuth), 0.0))

    def statuses(self) -> list[Status]:
        """What is wrong with the audio, if anything, and then whether anybody is heard."""
        if not self.localizer:
            return []
        if self._reordering.seen:
            return [Status(ERROR, "channels reordered", self._reordering.advice)]
        if self._aligner.offset is None and self._aligner.problem:
            return [Status(ERROR, "channels rotated", self._aligner.problem)]
        health, found = self.localizer.health, []
        if health.dropouts:  # which make every other measure of health meaningless
            return [Status(WARN, "dropouts", "stretches of the audio are exactly zero; plug the device in again")]
        if list(health.faults.values()).count("dead") == len(self.array):
            advice = "they are silent, which no room is; check `channels`, the mixer's mute switch and the firmware"
            return [Status(ERROR, "dead microphones", advice)]
        for index, fault in sorted(health.faults.items()):
            which = f"microphone {index} (channel {self._channels[index]})"
            found.append(Status(WARN, f"{fault} microphone", f"{which} is left out; {FAULT_ADVICE[fault]}"))
        if health.faults and not health.working(self.array):
            found.append(Status(ERROR, "too few microphones", "those left cannot tell directions apart"))
        if health.invalid:
            found.append(Status(WARN, "invalid samples", "the audio holds NaN or infinity; check its sample format"))
        if health.clipping:
            found.append(Status(WARN, "clipping", "turn the capture gain down"))
        if self._monitor.problem:
            found.append(Status(WARN, "geometry contradicted", self._monitor.problem))
        if self._reordering.advice and (self._monitor.problem or "dead" in health.faults.values()):
            found.append(Status(WARN, "channels may be reordered", self._reordering.advice))
        if self.muted:
            return [*found, Status(OK, "muted")]
        if self.localizer.time - self._heard_at > QUIET:
            return [*found, Status(OK, "quiet room", "audio arrives, and nothing stands out from the background")]
        return [*found, Status(OK, "working")]
