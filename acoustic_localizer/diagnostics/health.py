"""Which microphones can be trusted."""

import math
from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np

from ..array.geometry import MicrophoneArray
from ..dsp.noise import TINY
from ..dsp.stft import PERIOD, Frames
from .findings import Finding, found

DEAD_DB, NOISY_DB = -25.0, 15.0  # A microphone this far from the median of the others is at fault.
SAME = 1e-5  # Two copies of a channel differ by less than this share of their power; microphones' own noise is more.
PATIENCE = {"dead": 3, "noisy": 3, "duplicated": 8}  # A fault counts after so many checks in a row,
RECOVERY = 6  # and is over after so many clean ones.
LATELY = 8 * PERIOD  # Damaged audio is remembered for so many ticks.
DAMAGE = {"dropouts": "dropouts", "invalid": "invalid samples", "clipping": "clipping"}


class ChannelHealth:
    """Compares the microphones with each other twice a second, and four times while any is in doubt."""

    def __init__(self, array: MicrophoneArray) -> None:
        self._array = array
        self.faults: dict[int, str] = {}  # By microphone: "dead", "duplicated" or "noisy".
        self.working = self._everyone = tuple(range(len(array)))
        self.suffice = True  # Those working tell apart all the directions that the whole array does.
        self.twin: tuple[int, int] | None = None  # A microphone that is still used, and the one that equals it.
        self._originals: dict[int, int] = {}  # For each duplicated microphone, the earlier one that it equals.
        self._runs: dict[int, tuple[str | None, int]] = {}  # For each one in doubt, its latest verdict and how often.
        self._powers: deque[float] = deque(maxlen=4)
        self._damaged_at, self._tick = dict.fromkeys(DAMAGE, -math.inf), 0
        self._has_sounded = False
        self._earlier = np.tri(len(array), k=-1, dtype=bool)

    clipping = property(lambda self: self._lately("clipping"))
    dropouts = property(lambda self: self._lately("dropouts"))
    invalid = property(lambda self: self._lately("invalid"))

    @property
    def level_db(self) -> float:
        """Of full scale, over the last two seconds."""
        return 10 * math.log10(np.mean(self._powers)) if any(self._powers) else -math.inf

    def mask(self, frames: Frames) -> Frames:
        """The working microphones' part of a batch."""
        self._tick = frames.tick + len(frames.times)
        for kind in frames.damage:  # Many recordings begin with a few zeros, and that is no dropout.
            if kind != "dropouts" or self._has_sounded:
                self._damaged_at[kind] = self._tick
        self._has_sounded = self._has_sounded or bool(frames.spectra[-2].any())
        if frames.tick % (PERIOD if self._runs else 2 * PERIOD) == 0:
            before = dict(self.faults)
            self._compare(frames.band[1])
            if self.faults != before:
                self._choose()
        return frames if self.working == self._everyone else frames.of(self.working)

    def findings(self, channels: Sequence[int]) -> Iterator[Finding]:
        """`channels` has the stream channel of each microphone."""
        if self.dropouts:  # They make every other measure of health meaningless.
            yield found("dropouts")
        elif list(self.faults.values()).count("dead") == len(channels):
            yield found("dead microphones")
        else:
            for index, fault in sorted(self.faults.items()):
                original = channels[self._originals.get(index, 0)]
                yield found(f"{fault} microphone", index=index, channel=channels[index], original=original)
            if not self.suffice:
                yield found("too few microphones")
            yield from (found(state) for kind, state in DAMAGE.items() if self._lately(kind))

    def _lately(self, damage: str) -> bool:
        return self._damaged_at[damage] > self._tick - LATELY

    def _choose(self) -> None:
        """Nothing shows which of two equal channels is the copy, so both go where the array can spare them.

        In digital silence all are kept, since the first sound after it must be heard.
        """
        copies = [(self._originals[copy], copy) for copy, fault in self.faults.items() if fault == "duplicated"]
        for unused in {*self.faults, *(original for original, _ in copies)}, set(self.faults):
            self.working = tuple(each for each in self._everyone if each not in unused)
            self.suffice = bool(self.working) and self._array.keeps_shape(self.working)
            if self.suffice:
                break
        self.twin = next((pair for pair in copies if pair[0] in self.working and self.suffice), None)
        if not self.working:
            self.working, self.suffice = self._everyone, True

    def _compare(self, spectrum: np.ndarray) -> None:
        # The geometric mean over frequency is the background's level more than the talker's.
        levels = (20 / spectrum.shape[1] * np.add.reduce(np.log10(np.abs(spectrum) + math.sqrt(TINY)), 1)).tolist()
        products = (spectrum @ spectrum.conj().T).real
        powers = products.diagonal()
        copies = (products > (1 - SAME) / 2 * (powers[:, None] + powers)) & self._earlier
        silent = [level < 10 * math.log10(TINY) + 1 for level in levels]
        alive = sorted(level for level, none in zip(levels, silent) if not none)
        self._powers.append(sorted(powers.tolist())[len(powers) // 2] * 2 / 1.5)  # Hann's window is 1.5 bins wide.
        if alive and len(self.faults) == len(levels):
            self.faults, self._runs = {}, {}
        for microphone, (level, copied) in enumerate(zip(levels, copies.any(axis=1).tolist())):
            fault = None
            if silent[microphone] or level < alive[len(alive) // 2] + DEAD_DB:
                fault = "dead"
            elif copied:
                fault = "duplicated"
                self._originals[microphone] = int(copies[microphone].argmax())
            elif level > alive[(len(alive) - 1) // 2] + NOISY_DB and len(alive) > 2:
                fault = "noisy"
            if fault or microphone in self._runs:
                self._count(microphone, fault, certain=silent[microphone] and bool(alive))

    def _count(self, microphone: int, fault: str | None, certain: bool) -> None:
        before, run = self._runs.get(microphone, (None, 0))
        run = run + 1 if fault == before else 1
        self._runs[microphone] = fault, run
        if fault and (certain or run >= PATIENCE[fault]):
            self.faults[microphone] = fault
        elif fault is None and run >= RECOVERY:
            self.faults.pop(microphone, None)
            del self._runs[microphone]
