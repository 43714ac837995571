"""Everything that a stretch of audio shows of an array: its channels' levels and health, and its geometry's fit."""

from collections import Counter, defaultdict, deque
from dataclasses import replace

import numpy as np

from ..geometry import MicrophoneArray
from .arrivals import Arrivals, Snippets, measure
from .crosstalk import Crosstalk
from .diagnosis import Finding, diagnose, listed, other_slots
from .health import ChannelHealth

MOST_SOUNDS = 600
LASTING = 0.2  # of the time, for which a channel's fault must hold
SILENT_DB = 25.0  # below the usual channel
ADVICE = {
    "dead": "dead: silent while it should hear. Check the wiring, the firmware and the mixer's gain",
    "noisy": "noisy: far louder than the others, with sound of its own. Restart the device, and check the wiring",
    "duplicated": "a copy of channel {}. Record from the sound card itself, and not through a sound server",
}
STREAM_FAULTS = {
    "clipping": Finding("the audio clips at times. Lower the gain", fault=False),
    "dropouts": Finding("the audio cuts to zeros and back. Plug the device in again"),
    "invalid": Finding("the audio holds NaN or infinity. Check the sample format"),
}


class Inspection:
    """Give it each block of a stream, with the `ChannelHealth` of a localizer that has just heard that block."""

    def __init__(self, array: MicrophoneArray, width: int, sample_rate: int) -> None:
        self._array, self._rate, self.channels = array, sample_rate, array.channels_in(width)
        self._snippets, self._crosstalk = Snippets(len(array), sample_rate), Crosstalk(array, sample_rate)
        self._energy, self.peaks, self._frames = np.zeros(width), np.zeros(width), 0
        self._faults: Counter[tuple[int, str]] = Counter()  # frames for which each microphone had each
        self._originals: dict[int, int] = {}
        self._stream_faults: set[str] = set()
        self._sounds: defaultdict[tuple[int, ...], deque[Arrivals]] = defaultdict(lambda: deque(maxlen=MOST_SOUNDS))

    def push(self, samples: np.ndarray, health: ChannelHealth) -> None:
        """Take (frames, stream channels) of floats."""
        samples = np.nan_to_num(samples, posinf=0, neginf=0)
        self._energy += samples.var(axis=0, dtype=float) * len(samples)
        self.peaks = np.maximum(self.peaks, np.abs(samples).max(axis=0))
        self._frames += len(samples)
        heard = self._array.select(samples)
        if heard.any():  # Silence on every channel is a pause, unless there is nothing else.
            self._faults.update(dict.fromkeys(health.faults.items(), len(samples)))
            for copy in (index for index, fault in health.faults.items() if fault == "duplicated" and index):
                self._originals[copy] = int(np.abs(heard[:, :copy] - heard[:, [copy]]).sum(axis=0).argmin())
        self._stream_faults.update(name for name in STREAM_FAULTS if getattr(health, name))
        working = tuple(index for index in range(len(self._array)) if index not in health.faults)
        for snippet in self._snippets.push(heard):
            self._crosstalk.push(snippet)
            if len(working) > 1 and self._array.box is None:
                sound = measure(snippet[:, working], self._rate, self._array.aperture, steady_too=True)
                self._sounds[working].extend([sound] if sound else [])

    @property
    def levels_db(self) -> np.ndarray:
        """Of each stream channel; minus infinity for digital silence."""
        with np.errstate(divide="ignore"):
            return 10 * np.log10(self._energy / max(self._frames, 1))

    @property
    def faults(self) -> dict[int, str]:
        """By microphone. Those that last a few seconds count, however long the recording."""
        if not self._energy[list(self.channels)].any():
            return dict.fromkeys(range(len(self._array)), "dead")
        least = min(LASTING * self._frames, 2 * self._rate)
        return {index: fault for (index, fault), frames in self._faults.most_common()[::-1] if frames >= least}

    def channel_findings(self) -> list[Finding]:
        faults, channels = self.faults, self.channels
        findings = []
        for fault, advice in ADVICE.items():
            named = [index for index in sorted(faults) if faults[index] == fault]
            if fault == "duplicated":
                findings += [
                    Finding(f"channel {channels[index]} is {advice.format(channels[self._originals[index]])}")
                    for index in named
                ]
            elif named:
                subject = "channel {} is" if len(named) == 1 else "channels {} are"
                findings.append(Finding(f"{subject.format(listed([channels[index] for index in named]))} {advice}"))
        findings += self._moved_slots() if "dead" in faults.values() else []
        for pair in self._crosstalk.mixed():
            if not faults.keys() & set(pair):
                names = listed([channels[index] for index in pair])
                findings.append(Finding(f"channels {names} are mixed into each other, as a sound server may do"))
        return findings + [finding for name, finding in STREAM_FAULTS.items() if name in self._stream_faults]

    def _moved_slots(self) -> list[Finding]:
        levels = self.levels_db
        silent = np.flatnonzero(~(levels > np.median(levels) - SILENT_DB)).tolist()
        ways = list(other_slots(self.channels, silent, len(levels))) if set(silent) & set(self.channels) else []
        tries = ", or ".join(f"--channels {','.join(map(str, moved))} ({name})" for name, moved in ways[:3])
        return (
            [Finding(f"unused channels carry sound, so the slots may have moved. Try {tries}", False)] if ways else []
        )

    def geometry_findings(self) -> tuple[int, list[Finding] | None]:
        """How many clear sounds the working microphones heard, and what `diagnose` makes of them."""
        if not self._sounds:
            return 0, None
        working, sounds = max(self._sounds.items(), key=lambda item: len(item[1]))
        array = replace(self._array, positions=self._array.positions[list(working)], channels=None, device=None)
        return len(sounds), diagnose(array, [self.channels[index] for index in working], sounds)
