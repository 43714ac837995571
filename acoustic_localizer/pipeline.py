"""The one owner of the signal. Python, every verb, the nodes and the training scripts all run it."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .array.geometry import MicrophoneArray
from .array.steering import steering_for
from .audio.block import AudioBlock
from .audio.channels import PROPER, ChannelRepair
from .audio.clock import JUMP
from .config import LocalizerConfig
from .constants import SPEED_OF_SOUND
from .diagnostics.findings import Finding, found
from .diagnostics.health import ChannelHealth
from .diagnostics.watch import GeometryWatch
from .dsp.noise import Interference, Powers
from .dsp.stft import Frames, Stft
from .echo.canceller import EchoCanceller
from .echo.residue import may_be_echo
from .errors import InputError
from .pose import Pose
from .report import Audio, Report
from .search.paper import PaperSearch
from .search.room import PaperRoomSearch, RoomSearch
from .search.subbands import SubbandSearch
from .separation.separator import Separator
from .tracking.mute import Mute
from .tracking.reporting import Reporter
from .weights import shipped

QUIET = 5.0  # So many seconds without a source make a quiet room.
Search = SubbandSearch | PaperSearch | RoomSearch | PaperRoomSearch


class Result(NamedTuple):
    """What came of one batch of frames."""

    frames: Frames  # of the working microphones
    powers: Powers
    pose: Pose | None
    reports: list[Report]
    refusal: Finding | None  # while there is one, the frames are not to be believed


class Pipeline:
    """It is causal, and its results do not depend on the block size. Its clock counts seconds from the first sample.

    Without `locate` it makes no reports. Without `watch` it takes the geometry on trust, as a check of it must.
    """

    def __init__(
        self,
        array: MicrophoneArray,
        sample_rate: float,
        config: LocalizerConfig | None = None,
        locate: bool = True,
        watch: bool = True,
    ) -> None:
        self.array, self.sample_rate, self.config = array, sample_rate, config or LocalizerConfig()
        self.muted = False  # Set it while the robot speaks.
        self.offset = 0.0  # Adding it to a time gives that on the clock of the last block pushed.
        self.channels, self.health = ChannelRepair(array), ChannelHealth(array)
        self._stft = Stft(len(array), sample_rate)
        layout = self._stft.layout
        self._equalizer = array.equalizer(np.arange(layout.size // 2 + 1) * layout.spacing)
        self._echo, self._interference = EchoCanceller(layout), Interference(len(layout.frequencies))
        self._watch = GeometryWatch(array.in_air) if watch else None
        self._reporter: Reporter | None = None
        self._separator: Separator | None = None
        self._searched = self.health.working
        self._search: Search | None = None
        if locate:
            self.begin_locating()
        self._taken, self._lost, self._mute, self._heard_at = 0, 0.0, Mute(), -math.inf
        self.inverted: list[int] = []  # These microphones are wired the wrong way round, which is corrected.
        self.mended_at = -math.inf  # Bearings up to this time came from before that.

    @property
    def refusal(self) -> Finding | None:
        """Why the audio, as it is now, can give neither bearings nor places."""
        if self._watch and self._watch.fault:
            return found("geometry contradicted", cause=self._watch.fault.detail)
        return found("too few microphones") if len(self.health.working) < 2 else None

    @property
    def time(self) -> float:
        return self._taken / self.sample_rate + self._lost

    def begin_locating(self) -> None:
        if not self._reporter:
            self._reporter = Reporter(self.array, shipped("tracker"), shipped("voice"))
            self._search = self._search_through(self.array.in_air)

    def hear(self, samples: np.ndarray, pose: Pose | None = None, played: np.ndarray | None = None) -> Iterator[Result]:
        """Take the next (samples, stream channels), integer or float, heard with the array at `pose`.

        `played` is (samples, channels) of float32: what the robot played meanwhile, in place of the stream's own.
        """
        heard = self.channels.repair(samples)
        if played is not None:
            played = np.pad(played, ((len(heard), 0), (0, 0)))[len(played) :]  # Some of the stream may be withheld.
            heard = np.hstack([heard[:, : len(self.array)], played])
        if self._reporter:
            self._reporter.place(pose, self.time)
        self._taken += len(samples)
        if self.muted:
            self._mute.hold(self.time)
        for frames in self._stft.push(heard, self.time, self._mute.until):
            frames = self._corrected(self.health.mask(self._echo.cancel(frames)))
            powers = self._interference.update(frames)
            reports = self._separate(frames, self._locate(frames, powers), pose)
            yield Result(frames, powers, pose, reports, self.refusal)
            self._check(frames, powers)

    def checked(self, samples: np.ndarray, pose: Pose | None = None) -> Iterator[Result]:
        """`hear`, which ends in an error if any of the audio contradicted the geometry."""
        fault = None
        for result in self.hear(np.asarray(samples), pose):
            fault = fault or (self._watch and self._watch.fault)
            yield result
        if fault := fault or (self._watch and self._watch.fault):
            raise InputError(found("geometry contradicted", cause=fault.detail).detail)

    def push(self, block: AudioBlock, pose: Pose | None = None, played: np.ndarray | None = None) -> Iterator[Result]:
        """`hear` for a timed block. A gap lasts as long as its time says; a clock that ran back ends all tracks."""
        if block.after_gap and self._taken:
            lost = block.time - self.offset - self.time
            self.skip(max(lost, 0.0))
            if lost < -JUMP and self._reporter:
                self._reporter.forget()
        self.offset = block.time - self.time
        return self.hear(block.samples, pose, played)

    def skip(self, seconds: float) -> None:
        """So much audio was lost. No frame spans the gap, and sources age by it."""
        if not 0 <= seconds < math.inf:
            raise InputError(f"a gap lasts zero seconds or more, not {seconds}")
        self._lost += seconds
        self.channels.restart()
        self._stft.restart()

    def flush(self) -> list[Audio]:
        """The stream has ended. With `separate`, this is the last 0.2 s of audio, which no report has carried."""
        separator, self._separator = self._separator, None
        return separator.flush() if separator else []

    def likelihood(self) -> tuple[np.ndarray, np.ndarray]:
        """(points, 3) in the array's frame, unit vectors or a room's positions, and how loud each is, from 0 to 1."""
        assert self._search
        points, values = self._search.likelihood(self.time)
        return points if self.array.box is None else points * self.array.speed_of_sound / SPEED_OF_SOUND, values

    def findings(self) -> list[Finding]:
        """What is wrong with the audio now, and what has been put right."""
        repair = self.channels
        if repair.withholding:
            return [found("channels rotated")] * repair.stuck
        mended = [found("polarity corrected", channel=repair.channels[index]) for index in self.inverted]
        if repair.order != PROPER:
            mended.append(found("channels corrected", order=repair.order, channels=list(repair.channels)))
        return list(dict.fromkeys(filter(None, [*mended, *self.health.findings(repair.channels), self.refusal])))

    def activity(self) -> Finding:
        return found("muted" if self.muted else "quiet room" if self.time - self._heard_at > QUIET else "working")

    def _corrected(self, frames: Frames) -> Frames:
        frames = frames.inverted(self.inverted) if self.inverted else frames
        return frames if self._equalizer is None else frames.equalized(self._equalizer)

    def _separate(self, frames: Frames, reports: list[Report], pose: Pose | None) -> list[Report]:
        if not (self.config.separate and self._reporter):
            self._separator = None
            return reports
        self._separator = self._separator or Separator(self.array, frames.layout)
        return self._separator.push(frames, reports, pose)

    def _check(self, frames: Frames, powers: Powers) -> None:
        """The watch's verdict holds from the next batch on."""
        if self._watch and (flipped := self._watch.push(frames, powers, self.channels.channels, self.health.twin)):
            self.inverted, self.mended_at = sorted({*self.inverted} ^ {*flipped}), frames.times[-1]
            self._start_over()

    def _start_over(self) -> None:
        self._searched = ()
        if self._reporter:
            self._reporter.forget()

    def _search_through(self, array: MicrophoneArray) -> Search:
        if self.config.method != "default":
            return (PaperSearch if array.box is None else PaperRoomSearch)(array, self.sample_rate, self.config.method)
        if array.box is not None:
            return RoomSearch(array, self.sample_rate)
        return SubbandSearch(steering_for(array), self._stft.layout, shipped("search"))

    def _locate(self, frames: Frames, powers: Powers) -> list[Report]:
        if not (self._search and self._reporter):
            return []
        if not self.health.suffice or (self._watch and self._watch.fault):
            self._start_over()
            return [self._reporter.report([], time, self.config) for time in frames.times]
        if frames.microphones != self._searched:
            self._searched = frames.microphones
            self._search = self._search_through(self.array.in_air.subset(frames.microphones))
        reports = []
        for time, detections in self._search(frames, powers):
            if frames.residue is not None:
                admits = self._reporter.admits
                detections = [
                    each for each in detections if admits(each, may_be_echo(each, frames, powers, time), time)
                ]
            reports.append(
                self._reporter.report(self._mute.passed(detections, time, self._reporter.space), time, self.config)
            )
        if reports and reports[-1].sources:
            self._heard_at = reports[-1].time
        return reports
