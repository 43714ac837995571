"""The timing of separation: frames are gathered into blocks, and each report carries the audio of a moment before."""

import math
from collections import deque
from dataclasses import dataclass, field

import numpy as np
from scipy import fft

from ..array.geometry import MicrophoneArray
from ..constants import Tuned
from ..dsp.resampling import reach
from ..dsp.stft import FRAMES_PER_TICK, Frames, Layout
from ..pose import HOME, LOST, Pose
from ..report import AUDIO_RATE, Audio, Report
from .outlet import CHUNK, Outlet, ramp, window
from .unmixer import Cue, Unmixer

BLOCK: Tuned[int] = 6  # Filters are renewed once in so many ticks, and the audio lags by one more.
LINGER: Tuned[int] = 25  # A source's audio goes on for so many ticks after its last report.


@dataclass
class Stream:
    """One source that is being separated."""

    place: np.ndarray  # in the reports' frame: its direction, or its position in a room
    reported: int = 0  # the last tick at which it was
    activity: dict[int, float] = field(default_factory=dict)  # by tick
    outlet: Outlet = field(default_factory=Outlet)


class Separator:
    """Its frames are two ticks long. They are transformed at the input's rate, and back at about 16 kHz."""

    def __init__(self, array: MicrophoneArray, layout: Layout) -> None:
        self._array, self._length = array, FRAMES_PER_TICK * layout.hop
        self._seconds = self._length / layout.sample_rate
        self._frequencies = np.arange(min(CHUNK, self._length) + 1) / (2 * self._seconds)
        self._window = window(2 * self._length) * np.float32(CHUNK / self._length)
        self._is_exact = math.isclose(self._seconds * AUDIO_RATE, CHUNK)
        self._microphones, self._unmixer = tuple(range(len(array))), Unmixer(array, self._frequencies)
        self._ticks = [np.zeros((len(array), self._length), np.float32)]  # The samples of the unfinished block.
        self._tick, self._block = 0, range(0)  # The next tick, and those of the last block.
        self._times: deque[float] = deque()  # The ends of the ticks that are not yet handed out.
        self._streams: dict[int, Stream] = {}
        self._pose = self._block_pose = HOME
        self._poses = deque([HOME], BLOCK // 2 + 1)  # The oldest is that of the middle of a block.
        self._report = Report(0.0, [])  # The latest.
        self._ready: deque[Audio] = deque()
        self._target: int | None = None

    def push(self, frames: Frames, reports: list[Report], pose: Pose | None) -> list[Report]:
        """The reports of a batch, with their audio."""
        if frames.microphones != self._microphones:
            self._change_microphones(frames.microphones)
        if (pose := pose if pose and pose is not LOST else HOME) is HOME or self._pose is HOME:
            self._change_frame(pose)
        self._pose, ticks = pose, frames.samples[FRAMES_PER_TICK - 1 :: FRAMES_PER_TICK]
        for index, (samples, time) in enumerate(zip(ticks, frames.times)):
            self._report = next((each for each in reversed(reports) if each.time <= time), self._report)
            self._ready.append(self._step(samples * (index >= frames.muted), self._report._replace(time=time)))
        # Microphones round a room are reported on more often than there are ticks, so some reports get no samples.
        return [each._replace(audio=self._ready.popleft() if self._ready else self._nothing()) for each in reports]

    def flush(self) -> list[Audio]:
        """The audio that is still held back."""
        if not self._times:
            return []
        end, silence = self._times[-1], np.zeros_like(self._ticks[0])
        silent = (Report(end + k * self._seconds, [], self._report.target) for k in range(1, BLOCK + 1))
        return [*self._ready, *(self._step(silence, report) for report in silent)]

    def _nothing(self) -> Audio:
        return Audio(self._times[0] - self._seconds, {}, np.zeros(0, np.float32))

    def _change_microphones(self, microphones: tuple[int, ...]) -> None:
        if len(self._ticks) > 1:
            self._finish_block()
        kept = dict(zip(self._microphones, self._ticks[0]))
        self._ticks = [np.array([kept.get(each, 0 * self._ticks[0][0]) for each in microphones])]
        self._microphones, self._block = microphones, range(0)
        self._unmixer = Unmixer(self._array.subset(microphones), self._frequencies)

    def _change_frame(self, pose: Pose) -> None:
        """The reports' frame may have changed, while the array stayed where it was."""
        if pose is not self._pose:
            for stream in self._streams.values():
                stream.place = pose.orientation @ self._in_array_frame(stream.place, self._pose) + self._origin(pose)
            self._block_pose, self._poses = pose, deque([pose], self._poses.maxlen)

    def _origin(self, pose: Pose) -> np.ndarray:
        return pose.position * (self._array.box is not None)

    def _in_array_frame(self, place: np.ndarray, pose: Pose) -> np.ndarray:
        return (place - self._origin(pose)) @ pose.orientation

    def _step(self, samples: np.ndarray, report: Report) -> Audio:
        if not self._times:
            self._times.extend(report.time - self._seconds * np.arange(BLOCK, 0, -1))
        self._ticks.append(samples)
        self._poses.append(self._pose)
        self._times.append(report.time)
        self._follow(report)
        self._tick += 1
        if len(self._ticks) > BLOCK:
            self._finish_block()
        return self._hand_out(report.target.id if report.target else None)

    def _follow(self, report: Report) -> None:
        """A new source is separated from the last block too, which holds its first syllable."""
        for source in report.sources:
            place = np.array(source.direction if self._array.box is None else source.position)
            if is_new := source.id not in self._streams:
                self._streams[source.id] = Stream(place)
            stream = self._streams[source.id]
            stream.place, stream.reported = place, self._tick
            # A report tells of the two frames before it as well.
            stream.activity.update(dict.fromkeys(range(self._tick - 2, self._tick + 2), source.activity))
            if is_new:
                self._separate({source.id: stream})

    def _finish_block(self) -> None:
        ticks, self._ticks = np.array(self._ticks), self._ticks[-1:]
        spectra = fft.rfft(np.concatenate([ticks[:-1], ticks[1:]], axis=2) * self._window)[..., : CHUNK + 1]
        moved, self._block_pose = self._pose.distance(self._block_pose), self._pose
        self._block = range(self._tick - len(spectra), self._tick)
        self._unmixer.advance(spectra, len(spectra) * self._seconds, moved)
        self._separate(self._streams)

    def _separate(self, streams: dict[int, Stream]) -> None:
        cues = {id: self._cue(stream) for id, stream in streams.items()}
        for id, spectra in self._unmixer.separate(cues).items():
            streams[id].outlet.add(spectra, self._block.start - 1, self._tick - BLOCK - 1)

    def _cue(self, stream: Stream) -> Cue:
        activity = np.array([stream.activity.get(tick, 0) for tick in self._block], np.float32)
        stream.activity = {tick: value for tick, value in stream.activity.items() if tick >= self._block.stop}
        return Cue(self._in_array_frame(stream.place, self._poses[0]), activity)

    def _hand_out(self, target: int | None) -> Audio:
        """The oldest tick. The target's audio is a crossfade of the sources'."""
        tick, end = self._tick - BLOCK - 1, self._times.popleft()
        if self._is_exact:
            last, positions = max(round(end * AUDIO_RATE), 0), None
            first = max(last - CHUNK, 0)
        else:  # Resampling needs the samples that follow, so it runs a little late.
            first, last = (max(round(time * AUDIO_RATE) - reach() - 1, 0) for time in (end - self._seconds, end))
            positions = (np.arange(first, last) / AUDIO_RATE - end + self._seconds) * (CHUNK / self._seconds)
        sources, mixed = {}, np.zeros(last - first, np.float32)
        for id, stream in list(self._streams.items()):
            goes_on = self._tick - stream.reported < LINGER or id == target
            if tick in stream.outlet.chunks:
                samples = stream.outlet.take(tick, positions, goes_on)
                sources[id] = samples[len(samples) - len(mixed) :]  # Nothing is given from before the first sample.
                if id in (target, self._target):
                    mixed += ramp(sources[id], id == self._target, id == target)
            if not goes_on:
                del self._streams[id]
                self._unmixer.drop(id)
        self._target = target
        return Audio(first / AUDIO_RATE, sources, mixed)
