"""The pipeline: samples, spectra, detections, tracks, reports."""

from collections.abc import Callable
from dataclasses import fields, replace
from functools import cache
from pathlib import Path

import numpy as np

from .calibration.health import ChannelHealth
from .calibration.slots import SlotAligner
from .config import LocalizerConfig
from .dsp.framing import to_float
from .dsp.frontend import FrontEnd, Hops, Microphones
from .errors import InputError
from .geometry import MicrophoneArray
from .report import Report
from .search.bands import BandSearch
from .search.paper import PaperSearch
from .search.room import RoomSearch
from .tracking.reporting import Reporter

MUTE_TAIL = 0.25  # seconds for which the robot's own voice still rings


@cache
def shipped_weights() -> dict[str, np.ndarray]:
    with np.load(Path(__file__).with_name("weights.npz")) as stored:
        return {name: stored[name].astype(np.float32) for name in stored}


class Localizer:
    """Finds sound sources in a stream of audio. It is causal, and its results do not depend on the block size."""

    def __init__(self, array: MicrophoneArray, sample_rate: float, config: LocalizerConfig | None = None) -> None:
        self.array, self.sample_rate = array, sample_rate
        self.muted = False  # set it while the robot speaks
        self.listeners: list[Callable[[Hops], None]] = []  # each is handed the spectra
        self._aligner = SlotAligner(array)
        self._front = FrontEnd(len(array), sample_rate)
        self.health = ChannelHealth(self._front, len(array))
        self._reporter = Reporter(array, config or LocalizerConfig(), shipped_weights())
        self._microphones: Microphones = slice(None)
        self._search = self._search_for(array)
        self._deaf = False  # too few microphones work
        self._skipped = self._muted_until = 0.0

    @property
    def config(self) -> LocalizerConfig:
        return self._reporter.config

    @property
    def time(self) -> float:
        """Seconds of audio so far, gaps included."""
        return self._front.taken / self.sample_rate + self._skipped

    def process(self, samples: np.ndarray, orientation: np.ndarray | None = None) -> list[Report]:
        """Take (samples, channels), integer or float, and return about 31 reports for each second of them.

        With an `orientation`, the rotation matrix from the array's frame to a fixed one, reports are in that frame.
        """
        samples = np.asarray(samples)
        aligned = self._aligner.align(samples)
        heard = to_float(self.array.select(aligned))
        self._skipped += (len(samples) - len(aligned)) / self.sample_rate
        self._reporter.orient(orientation, self.time)
        if self.muted:
            self._muted_until = self.time + len(heard) / self.sample_rate + MUTE_TAIL
        reports = []
        for hops in self._front.push(heard):
            for listener in self.listeners:
                listener(hops)
            if self.health.check(hops):
                self._leave_out_faults()
            for end, detections in self._search.push(hops, self._microphones):
                time = end / self.sample_rate + self._skipped
                reports.append(
                    self._reporter.report([] if self._deaf or time < self._muted_until else detections, time)
                )
        return reports

    def skip(self, seconds: float) -> None:
        """So much audio was lost. No frame spans the gap, and sources age by it."""
        if not 0 <= seconds < np.inf:
            raise InputError(f"a gap lasts zero seconds or more, not {seconds}")
        self._skipped += seconds
        for stage in self._aligner, self._front, self._search:
            stage.restart()

    def reconfigure(self, config: LocalizerConfig) -> None:
        """Change the settings that may change in mid-run."""
        for spec in fields(LocalizerConfig):
            if not spec.metadata["live"] and getattr(config, spec.name) != getattr(self.config, spec.name):
                raise InputError(f"{spec.name} cannot be changed in mid-run")
        self._reporter.config = config

    def likelihood(self) -> tuple[np.ndarray, np.ndarray]:
        """(points, 3) in the array's frame, unit vectors or a room's positions, and how loud each is, from 0 to 1."""
        return self._search.likelihood()

    def _search_for(self, array: MicrophoneArray) -> BandSearch | PaperSearch:
        if array.box is not None:
            return RoomSearch(array, self.sample_rate, self.config.method)
        if self.config.method != "default":
            return PaperSearch(array, self.sample_rate, self.config.method)
        return BandSearch(array, self._front, shipped_weights())

    def _leave_out_faults(self) -> None:
        working = self.health.working(self.array)
        self._deaf = not working
        if working:
            array, self._microphones = self.array, working
            part = replace(array, positions=array.positions[working], channels=None, device=None, room=array.box)
            self._search = self._search_for(part)
            self._front.listen_to(working)
