"""Audio that arrives in real time."""

import math
import time
from collections.abc import Callable, Iterator
from threading import Event, Thread

import numpy as np

from ..array.geometry import MicrophoneArray
from ..audio.block import AudioBlock
from ..audio.clock import ArrivalClock
from ..audio.device import BLOCK, Capture
from ..audio.file import AudioFile
from ..audio.queue import AudioQueue
from ..config import InputConfig
from ..diagnostics.findings import Finding, found
from ..errors import InputError
from ..simulation import DemoScene

RETRY = 0.7  # seconds between attempts to open a device
OPENING = 10.0  # seconds after which such an attempt has hung
Clock = Callable[[], float]


class LiveInput:
    """Fills `queue`, and keeps in `problem` the reason whenever it cannot."""

    def __init__(self, config: InputConfig) -> None:
        self.config, self.queue, self._closed = config, AudioQueue(), Event()
        self._thread: Thread | None = None
        self.problem: Finding | None = None
        self.name = ""  # of the device, file or topic
        self.frame_id = ""  # where the audio itself names one
        self.stamped = False  # The audio brings its own times, so it needs no clock.
        self.array: MicrophoneArray | None = None
        if config.array:
            self._use(MicrophoneArray.load(config.array))

    def get(self, timeout: float, longest: float) -> AudioBlock | None:
        """The next audio, up to `longest` seconds of it, or None if there is none by `timeout` or before."""
        if self._thread and self._thread.ident is None:  # A node that fails to start has then opened nothing.
            self._thread.start()
        return self.queue.get(timeout, longest)

    def close(self) -> None:
        self._closed.set()
        if self._thread and self._thread.is_alive():
            self._thread.join(timeout=1.0)  # PortAudio can wait for ever on a stalled device.

    def _use(self, array: MicrophoneArray) -> None:
        self.array = array.on_channels(self.config.channels) if self.config.channels else array

    def _fill_with(self, work: Callable[[], None]) -> None:
        self._thread = Thread(target=self._attempt, args=[work], daemon=True)

    def _attempt(self, work: Callable[[], None]) -> None:
        """Nobody would see an exception on this thread, so it becomes the problem."""
        try:
            work()
        except Exception as error:
            self.problem = found("input failed", kind=type(error).__name__, error=error)


class DeviceInput(LiveInput):
    """A sound card, which it looks for by name until it is there, and again whenever it is lost."""

    def __init__(self, config: InputConfig, now: Clock) -> None:
        super().__init__(config)
        self._now, self._due = now, math.inf
        self.problem = found("opening the device")
        self._fill_with(self._keep_open)

    def get(self, timeout: float, longest: float) -> AudioBlock | None:
        if time.monotonic() > self._due:
            self.problem = found("no device", error="the sound server or the driver does not answer; restart it")
        return super().get(timeout, longest)

    def _keep_open(self) -> None:
        while not self._closed.is_set():
            self._attempt(self._capture)
            self._closed.wait(RETRY)

    def _capture(self) -> None:
        try:
            with self._open() as capture:
                if capture.array is not None:
                    self._use(capture.array)
                elif self.config.needs_array:
                    raise InputError(f"{capture.name!r} is no known array, so set `array` to a preset or a file")
                self.name, self.problem = capture.name, None
                self._watch(capture)
        except InputError as error:
            self.problem = found("no device", error=error)

    def _open(self) -> Capture:
        config, self._due = self.config, time.monotonic() + OPENING
        try:
            return Capture(self.array, config.device, config.sample_rate, config.stream_channels, self.queue, self._now)
        finally:
            self._due = math.inf

    def _watch(self, capture: Capture) -> None:
        try:
            while not self._closed.wait(0.2):
                capture.check()
                self.problem = None  # `get` may have given up on the device just as it opened.
        except InputError as error:  # Said before the stream is closed, which can take as long as the stall lasts.
            self.problem = found("device lost", error=error)


class PacedInput(LiveInput):
    """Hands over each block when a microphone would have finished hearing it."""

    def _play(self, blocks: Iterator[AudioBlock], now: Clock) -> None:
        clock, due = ArrivalClock(), time.monotonic()
        try:
            for block in blocks:
                if block.after_gap:
                    due += BLOCK  # so that the stamps show the gap too
                    clock.restart()
                due += block.duration
                if self._closed.wait(due - time.monotonic()):
                    return
                start, gap = clock.time(block.duration, due, now() - (time.monotonic() - due))
                self.queue.put(block._replace(time=start, after_gap=gap))
            self.problem = found("file ended")
        except InputError as error:
            self.problem = found("bad file", error=error)


class FileInput(PacedInput):
    """A file, played in real time."""

    def __init__(self, config: InputConfig, now: Clock) -> None:
        super().__init__(config)
        self.name, file = config.file, AudioFile(config.file)
        if self.array:
            self.array.channels_in(file.channels)
        self._fill_with(lambda: self._play(self._blocks(file), now))

    def _blocks(self, file: AudioFile) -> Iterator[AudioBlock]:
        with file:
            while True:
                for block in file.blocks(BLOCK):
                    yield block._replace(after_gap=block.time == 0)
                if not self.config.loop:
                    return


class SimulatedInput(PacedInput):
    """The demo's talkers, as heard by an array whose orientation at each time `orientation` gives."""

    def __init__(
        self, config: InputConfig, now: Clock, orientation: Callable[[float], np.ndarray] = lambda _: np.eye(3)
    ) -> None:
        super().__init__(config)
        assert self.array
        self.name, scene = "simulation", DemoScene(self.array, config.sample_rate or 16_000)
        self._fill_with(lambda: self._play(scene.blocks(now(), BLOCK, orientation), now))
